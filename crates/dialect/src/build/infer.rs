//! The types of an op's results. Shapes come from the op's verifier, which also has the last word on the rest.

use ir::{Element, Operation, TensorType, Type};
use scalar::Scalar;

use super::new_op::Wanted;
use crate::definition::Slot;
use crate::ops::function::function_type;
use crate::verify::Alone;

/// The types for `wanted`. A shape that the op's rule does not give stays dynamic.
pub(super) fn result_types(op: &Alone, wanted: &[Wanted]) -> Vec<Type> {
    let of_rank = |rank: usize| -> Vec<Type> {
        let ty = |(index, wanted): (usize, &Wanted)| match wanted {
            Wanted::Type(ty) => ty.clone(),
            Wanted::Elements(element) => {
                let slot = op.definition.results.get(index);
                let fitting = slot.and_then(|slot| admitted(slot, element, rank));
                fitting.unwrap_or_else(|| dynamic(element, rank))
            }
        };
        wanted.iter().enumerate().map(ty).collect()
    };
    let is_open = |index: usize| matches!(wanted[index], Wanted::Elements(_));
    if !(0..wanted.len()).any(is_open) {
        return of_rank(0);
    }
    let operands = op.module[op.id].operand_values();
    let ranks = operands.filter_map(|value| Some(op.module.type_of(value).as_tensor()?.rank()));
    let likely = ranks.clone().max().unwrap_or(0);
    // Some rules stop at a result of the wrong rank before they say its shape, and some admit only one rank.
    let inferred = [likely].into_iter().chain(0..=ranks.sum()).find_map(|rank| {
        let types = of_rank(rank);
        let shapes = op.shapes(&types);
        (!shapes.is_empty() || op.findings(&types).is_empty()).then_some((types, shapes))
    });
    let (mut types, shapes) = inferred.unwrap_or_else(|| (of_rank(likely), Vec::new()));
    for (index, shape) in shapes.into_iter().filter(|(index, _)| is_open(*index)) {
        if let Type::Tensor(tensor) = &mut types[index] {
            tensor.shape = shape;
        }
    }
    types
}

fn dynamic(element: &Element, rank: usize) -> Type {
    TensorType::new(std::iter::repeat_n(None, rank).collect(), element.clone()).into()
}

/// Of the `likely` rank, unless the slot takes only scalars or vectors.
fn admitted(slot: &Slot, element: &Element, likely: usize) -> Option<Type> {
    [likely, 0, 1].into_iter().map(|rank| dynamic(element, rank)).find(|ty| slot.class.accepts(ty))
}

/// What the results are when the caller says nothing of them.
pub(super) fn usual_results(op: &Alone) -> Vec<Wanted> {
    match handed_on(op) {
        Some(types) => types.into_iter().map(Wanted::Type).collect(),
        None => computed(op),
    }
}

/// The types for the results that an op has, with their shapes worked out anew.
pub(super) fn again(op: &Alone) -> Vec<Type> {
    let types = op.module.types_of(&op.module[op.id].results);
    let keeps_elements =
        |new: &Vec<Type>| new.iter().map(Type::element).eq(types.iter().map(Type::element));
    handed_on(op).filter(keeps_elements).unwrap_or_else(|| {
        let open = |ty: Type| match ty {
            Type::Tensor(tensor) => Wanted::Elements(tensor.element),
            other => Wanted::Type(other),
        };
        result_types(op, &Vec::from_iter(types.into_iter().map(open)))
    })
}

/// The types of results that repeat those of operands, regions or attributes.
fn handed_on(&Alone { module, facts, id, .. }: &Alone) -> Option<Vec<Type>> {
    let op = &module[id];
    let operands = || module.types_of(&Vec::from_iter(op.operand_values()));
    let results_of = |attribute| {
        let callee = facts.symbols_seen_by(id)?.get(op.attribute(attribute)?.as_symbol()?)?;
        Some(function_type(&module[*callee])?.results.clone())
    };
    match op.name.trim_start_matches("stablehlo.") {
        "while" | "optimization_barrier" => Some(operands()),
        "if" | "case" => Some(module.types_of(&module.returned_by(*op.regions.first()?))),
        "func.call" => results_of("callee"),
        "composite" => results_of("decomposition"),
        "constant" => Some(vec![op.attribute("value")?.as_elements()?.ty.clone().into()]),
        "tuple" => Some(vec![Type::Tuple(operands().into())]),
        "get_tuple_element" => {
            let Type::Tuple(parts) = operands().pop()? else { return None };
            let index = usize::try_from(op.attribute("index")?.as_integer()?).ok()?;
            Some(vec![parts.get(index)?.clone()])
        }
        _ => None,
    }
}

/// A result has the elements of the operand that goes with it, unless its slot admits only others.
fn computed(&Alone { module, id, definition, .. }: &Alone) -> Vec<Wanted> {
    let op: &Operation = &module[id];
    let variadic = definition.operands.iter().filter(|slot| slot.variadic).count();
    let spare = op.operands.len().saturating_sub(definition.operands.len() - variadic);
    // The inputs, indices and updates of `scatter` share one slot.
    let runs = if op.name == "stablehlo.scatter" { 2 } else { variadic };
    let run = spare.checked_div(runs).unwrap_or(0);
    let slots = definition.results.iter();
    let positions =
        slots.flat_map(|slot| (0..if slot.variadic { run } else { 1 }).map(move |at| (slot, at)));
    let skipped = usize::from(op.name == "stablehlo.select");
    let wanted = positions.map(|(slot, position)| {
        let operand = op.operands.get(position + skipped);
        let own = operand.and_then(|operand| module.type_of(operand.value).element()).cloned();
        let scalar = own.as_ref().and_then(Element::as_scalar);
        let related = [scalar.map(Scalar::part), scalar.and_then(Scalar::complex)];
        let others = related.into_iter().flatten().chain([Scalar::I1, Scalar::I32, Scalar::U32]);
        let mut elements = own.into_iter().chain(others.map(Element::from));
        let fitting = elements.find(|element| admitted(slot, element, 0).is_some());
        fitting.map_or(Wanted::Type(Type::Token), Wanted::Elements)
    });
    wanted.collect()
}
