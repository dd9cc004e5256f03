use spec::{Rule, rule};

use super::windows::{List, Numbers, Vocabulary};
use super::{IndexingOp, Windows};
use crate::definition::elements::{BOOLEAN, INDEX, INTEGER};
use crate::definition::{
    AttributeKind, Definition, Field, Form, Holds, InVhlo, Member, NumericClass, Order, Record,
    Slot, TypeClass, Vhlo,
};
use crate::ops::layout::shared::element_fault;
use crate::ops::reduction::{promotion_flaw, same_element_or_requantized, verify_reducer};
use crate::verify::{RawOp, Report, Reported, TensorValue, Typed, Verdict};
use ir::diagnostic::{Kind, counted};
use ir::{Element, TensorType, Type};

/// The operands are `count` inputs, the indices, and `count` updates.
#[derive(Clone, Debug)]
pub struct Scatter {
    pub windows: Windows,
    pub count: usize,
    pub unique_indices: bool,
}

const SCATTER_NUMBERS: Record = Record {
    name: "stablehlo.scatter",
    order: Order::Free,
    code: Some(11),
    vhlo: InVhlo::Spread,
    members: &[
        Member::new("update_window_dims", Holds::Integers),
        Member::new("inserted_window_dims", Holds::Integers),
        Member::new("input_batching_dims", Holds::Integers).since(2),
        Member::new("scatter_indices_batching_dims", Holds::Integers).since(2),
        Member::new("scatter_dims_to_operand_dims", Holds::Integers),
        Member::new("index_vector_dim", Holds::Integer),
    ],
};

const NUMBERS: Field =
    Field::required("scatter_dimension_numbers", AttributeKind::Record(&SCATTER_NUMBERS));
const SORTED: Field = Field::optional("indices_are_sorted", AttributeKind::Bool);
const UNIQUE: Field = Field::optional("unique_indices", AttributeKind::Bool);

/// `split_operands` sorts the operands out, because the official verifier lets one be left over.
pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.scatter",
    Form::Generic,
    Vhlo::Versions(2),
    NumericClass::Sum,
    verify,
)
.operands(&[Slot::many("operands", TypeClass::ANY)])
.results(&[Slot::many("results", TypeClass::TENSOR)])
.attributes(&[NUMBERS.rule(rule::scatter::I4), SORTED, UNIQUE])
.regions(&["update_computation"]);

/// Unlike `gather`, this op takes MLIR's integers of any width and sign.
const INDICES: TypeClass = TypeClass::custom("a tensor of integers or `index`", |ty| {
    TypeClass::tensor(BOOLEAN | INTEGER | INDEX).accepts(ty)
        || matches!(ty, Type::Tensor(TensorType { element: Element::Other(name), .. })
            if name.trim_start_matches(['s', 'u']).starts_with('i'))
});

static NAMES: Vocabulary = Vocabulary {
    window: List {
        name: "update_window_dims",
        in_range: rule::scatter::C8,
        distinct: rule::scatter::C7,
    },
    collapsed: List {
        name: "inserted_window_dims",
        in_range: rule::scatter::C11,
        distinct: rule::scatter::C9,
    },
    operand_batching: List {
        name: "input_batching_dims",
        in_range: rule::scatter::C13,
        distinct: rule::scatter::C9,
    },
    index_batching: List {
        name: "scatter_indices_batching_dims",
        in_range: rule::scatter::C15,
        distinct: rule::scatter::C14,
    },
    index_map: List {
        name: "scatter_dims_to_operand_dims",
        in_range: rule::scatter::C21,
        distinct: rule::scatter::C20,
    },
    rank: rule::scatter::C2,
    index_vector_dim: rule::scatter::C22,
    index_vector_length: rule::scatter::C19,
    collapsed_ascends: rule::scatter::C10,
    batching_ascends: rule::scatter::C12,
    batching_avoids_vector: rule::scatter::C16,
    batching_pairs: rule::scatter::C17,
    batching_sizes: rule::scatter::C18,
};

struct Operands<'a> {
    inputs: Vec<TensorValue<'a>>,
    indices: TensorValue<'a>,
    updates: Vec<TensorValue<'a>>,
}

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let Operands { inputs, indices, updates } = split_operands(op, report)?;
    verify_element_types(op, report, &inputs, &updates);
    let inputs_agree =
        inputs.iter().all(|&input| report.same_shape(rule::scatter::C1, inputs[0], input));
    let updates_agree =
        updates.iter().all(|&update| report.same_shape(rule::scatter::C3, updates[0], update));
    verify_result_shapes(op, report, &inputs);

    let windows_of = |report: &mut Report, operand| {
        let numbers =
            Numbers { names: &NAMES, record: op.attribute(NUMBERS.name), operand, indices };
        numbers.verify(report, op.attribute(SORTED.name).is_set())
    };
    let windows = windows_of(report, inputs[0])?;
    let agreeing = if inputs_agree && updates_agree { inputs.len() } else { 1 };
    for (&input, &update) in inputs.iter().zip(&updates).take(agreeing) {
        // An input may know a size that the first one does not.
        if input.shape != inputs[0].shape {
            windows_of(report, input)?;
        }
        verify_update_shape(report, &windows, input, indices, update)?;
    }
    let unique_indices = op.attribute(UNIQUE.name).is_set();
    report.finish(IndexingOp::Scatter(Box::new(Scatter {
        windows,
        count: inputs.len(),
        unique_indices,
    })))
}

fn split_operands<'a>(op: &RawOp<'a>, report: &mut Report) -> Result<Operands<'a>, Reported> {
    let operands = op.operands();
    let count = operands.len().saturating_sub(1) / 2;
    if count == 0 || operands.len().is_multiple_of(2) {
        let kind = if count == 0 { Kind::Invalid } else { Kind::Unrunnable };
        let message = format!(
            "expected one or more inputs, the indices, and as many updates, found {}",
            counted(operands.len(), "operand")
        );
        report.draft(kind, rule::scatter::C5, op.span(), message).emit();
        report.checkpoint()?;
    }
    let mut tensors =
        |rule: &'static Rule, name: &str, class: TypeClass, values: &[Typed<'a>]| match values
            .iter()
            .find(|value| !class.accepts(value.ty))
        {
            Some(value) => {
                let message = format!("expected `{name}` to be {class}, found `{}`", value.ty);
                Err(report.error(rule, value.span, message).emit())
            }
            None => Ok(values.iter().map(Typed::tensor).collect::<Vec<_>>()),
        };
    let inputs = tensors(rule::scatter::I1, "inputs", TypeClass::TENSOR, &operands[..count]);
    let indices = tensors(rule::scatter::I2, "scatter_indices", INDICES, &operands[count..=count]);
    let updates =
        tensors(rule::scatter::I3, "updates", TypeClass::TENSOR, &operands[count + 1..][..count]);
    Ok(Operands { inputs: inputs?, indices: indices?[0], updates: updates? })
}

fn verify_element_types(
    op: &RawOp,
    report: &mut Report,
    inputs: &[TensorValue],
    updates: &[TensorValue],
) {
    // An update of another type is one fault, however the region takes it.
    let Ok(returned) = verify_reducer(report, rule::scatter::C23, &op.region(0), inputs, inputs)
    else {
        return;
    };
    for ((&input, &update), returned) in inputs.iter().zip(updates).zip(&returned) {
        if update.element != input.element {
            let flaw = promotion_flaw(&update.element, &returned.element);
            element_fault(report, flaw.unwrap_or(Kind::Warning), rule::scatter::C6, input, update);
        }
    }
    for (&returned, result) in returned.iter().zip(op.tensor_results()) {
        same_element_or_requantized(report, rule::scatter::C25, returned, result);
    }
}

fn verify_result_shapes(op: &RawOp, report: &mut Report, inputs: &[TensorValue]) {
    let results = op.tensor_results();
    if results.len() != inputs.len() {
        let expected = counted(inputs.len(), "result");
        let message = format!("expected {expected}, one for each input, found {}", results.len());
        report.error(rule::scatter::C24, op.span(), message).emit();
        return;
    }
    for (index, (input, &result)) in inputs.iter().zip(&results).enumerate() {
        let expected = TensorType { element: result.element.clone(), ..input.ty.clone() };
        if let Some(error) = report.result_type(rule::scatter::C24, index, result, &expected) {
            error.label(input.span, "the result has the shape of this").emit();
        }
    }
}

fn verify_update_shape(
    report: &mut Report,
    windows: &Windows,
    input: TensorValue,
    indices: TensorValue,
    update: TensorValue,
) -> Result<(), Reported> {
    // The window that the update has, cut down to what the input can take.
    let window_size = |position: usize| {
        let room = input.shape[windows.operand_dimensions[position]];
        let found = update.shape.get(windows.stack_dimensions[position]).copied().unwrap_or(room);
        found.map(|found| room.map_or(found, |room| found.min(room)))
    };
    let expected = windows.stacked(indices.rank(), window_size, |axis| indices.shape[axis]);
    if update.shape.is_compatible_with(&expected) {
        return Ok(());
    }
    let message = format!("expected updates of a shape such as {expected}, found {}", update.shape);
    let mut error = report.error(rule::scatter::C4, update.span, message).label(
        indices.span,
        format!(
            "there is one window for each index vector, and the vectors run along dimension {}",
            windows.index_vector_dim
        ),
    );
    if !windows.stack_dimensions.is_empty() {
        let origin = format!(
            "dimensions {:?} of the updates can be no larger than dimensions {:?} of this",
            windows.stack_dimensions, windows.operand_dimensions
        );
        error = error.label(input.span, origin);
    }
    Err(error.emit())
}
