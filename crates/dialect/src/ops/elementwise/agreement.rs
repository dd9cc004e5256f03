//! The checks that the operands and the result of an elementwise op agree with each other.

use spec::Rule;

use crate::verify::{Draft, RawOp, Report, elements_compatible};
use ir::{Element, Span, TensorType, Type};

/// An operand or the result, with the name that its op gives it. It may be unranked.
#[derive(Clone, Copy)]
pub(crate) struct Port<'a> {
    pub(crate) name: &'static str,
    pub(crate) ty: &'a Type,
    pub(crate) element: &'a Element,
    pub(crate) span: Span,
    is_result: bool,
}

impl<'a> Port<'a> {
    pub(crate) fn operand(op: &RawOp<'a>, index: usize) -> Port<'a> {
        Port::new(op, index, false)
    }

    pub(crate) fn result(op: &RawOp<'a>) -> Port<'a> {
        Port::new(op, 0, true)
    }

    fn new(op: &RawOp<'a>, index: usize, is_result: bool) -> Port<'a> {
        let (slot, value) = if is_result {
            (&op.definition().results[index], op.results()[index])
        } else {
            (&op.definition().operands[index], op.operands()[index])
        };
        let element = value.ty.element().expect("the op's definition admits only numbers");
        Port { name: slot.name, ty: value.ty, element, span: value.span, is_result }
    }

    pub(crate) fn ranked(&self) -> Option<&'a TensorType> {
        self.ty.as_tensor()
    }

    /// This type with other elements.
    fn holding(&self, element: &Element) -> Type {
        match self.ranked() {
            Some(tensor) => TensorType { element: element.clone(), ..tensor.clone() }.into(),
            None if matches!(self.ty, Type::Unranked(_)) => Type::Unranked(element.clone()),
            None => Type::Element(element.clone()),
        }
    }
}

/// Whose bounds the official verifier holds static sizes to. It differs from op to op.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Bounds {
    Ignored,
    /// The result's, for the sizes of the first operand.
    OfResult,
    /// Also the first operand's, for the sizes of the result.
    OfResultAndFirst,
    /// Also those between each later operand and all the others.
    OfAll,
}

/// Checks that `ports`, which end with the result, can all have one shape, and infers it.
pub(crate) fn one_shape(rule: &'static Rule, ports: &[Port], bounds: Bounds, report: &mut Report) {
    let (first, result) = (ports[0], ports[ports.len() - 1]);
    if let Some(first) = first.ranked() {
        report.infer(0, &first.shape);
    }
    let mut pairs =
        (1..ports.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    if !pairs.all(|(earlier, later)| same_shape(rule, ports[earlier], ports[later], report)) {
        return;
    }
    let mut fits = |sized, bounded| within_bounds(rule, sized, bounded, report);
    let fit_so_far = (bounds < Bounds::OfResult || fits(first, result))
        && (bounds < Bounds::OfResultAndFirst || fits(result, first));
    if !fit_so_far || bounds < Bounds::OfAll {
        return;
    }
    for (index, &later) in ports[..ports.len() - 1].iter().enumerate().skip(1) {
        let all_fit =
            ports[..index].iter().all(|&earlier| fits(earlier, later) && fits(later, earlier))
                && fits(later, result)
                && fits(result, later);
        if !all_fit {
            return;
        }
    }
}

/// Reports unless the sizes of `found` can be those of `model`.
pub(crate) fn same_shape(
    rule: &'static Rule,
    model: Port,
    found: Port,
    report: &mut Report,
) -> bool {
    let Some((wanted, tensor)) = model.ranked().zip(found.ranked()) else { return true };
    if wanted.shape.is_compatible_with(&tensor.shape) {
        return true;
    }
    let message =
        format!("expected `{}` to have shape {}, found {}", found.name, wanted.shape, tensor.shape);
    let help = if found.is_result {
        let fitting = TensorType { element: found.element.clone(), ..wanted.clone() };
        format!("with that shape, its type is `{fitting}`")
    } else {
        "this op does not broadcast; `stablehlo.broadcast_in_dim` stretches an operand".to_owned()
    };
    report
        .error(rule, found.span, message)
        .label(model.span, format!("`{}` has shape {}", model.name, wanted.shape))
        .help(help)
        .emit();
    false
}

fn within_bounds(rule: &'static Rule, sized: Port, bounded: Port, report: &mut Report) -> bool {
    let Some((tensor, bounds)) = sized.ranked().zip(bounded.ranked().and_then(TensorType::bounds))
    else {
        return true;
    };
    for (axis, (&size, &bound)) in tensor.shape.iter().zip(bounds).enumerate() {
        if let Some((size, bound)) = size.zip(bound).filter(|(size, bound)| size > bound) {
            let message = format!(
                "expected dimension {axis} of `{}` to have a size of at most {bound}, found {size}",
                sized.name
            );
            report
                .error(rule, sized.span, message)
                .label(bounded.span, format!("`{}` has the bound {bound} there", bounded.name))
                .emit();
            return false;
        }
    }
    true
}

/// Reports the first of `ports` whose elements lack the baseline type of those of `ports[0]`.
pub(crate) fn one_baseline(rule: &'static Rule, ports: &[Port], report: &mut Report) -> bool {
    one_element(rule, ports, elements_compatible, report)
}

/// Reports the first of `ports` whose elements do not `agree` with those of `ports[0]`.
pub(crate) fn one_element(
    rule: &'static Rule,
    ports: &[Port],
    agree: fn(&Element, &Element) -> bool,
    report: &mut Report,
) -> bool {
    let model = ports[0];
    let Some(&found) = ports[1..].iter().find(|port| !agree(model.element, port.element)) else {
        return true;
    };
    element_mismatch(rule, model, model.element, found, report).emit();
    false
}

/// Reports unless `found` has the `expected` elements, which follow from those of `origin`.
pub(crate) fn derived_element(
    rule: &'static Rule,
    origin: Port,
    expected: &Element,
    found: Port,
    report: &mut Report,
) {
    if !elements_compatible(expected, found.element) {
        element_mismatch(rule, origin, expected, found, report).emit();
    }
}

fn element_mismatch<'r>(
    rule: &'static Rule,
    origin: Port,
    expected: &Element,
    found: Port,
    report: &'r mut Report,
) -> Draft<'r> {
    let message = format!(
        "expected `{}` to have `{expected}` elements, found `{}`",
        found.name, found.element
    );
    let help = match (found.is_result, expected.as_quantized(), found.element.as_quantized()) {
        (true, ..) => format!("with those elements, its type is `{}`", found.holding(expected)),
        (false, None, None) => "`stablehlo.convert` changes an operand's element type".to_owned(),
        (false, None, Some(_)) => "`stablehlo.uniform_dequantize` gives its floats".to_owned(),
        (false, Some(_), _) => "`stablehlo.uniform_quantize` changes an operand to it".to_owned(),
    };
    report
        .error(rule, found.span, message)
        .label(origin.span, format!("`{}` has `{}` elements", origin.name, origin.element))
        .help(help)
}

/// The operands of `op`, then its result.
pub(crate) fn all_ports<'a>(op: &RawOp<'a>) -> smallvec::SmallVec<[Port<'a>; 4]> {
    let operands = (0..op.operands().len()).map(|index| Port::operand(op, index));
    operands.chain([Port::result(op)]).collect()
}

/// Checks that the operands and the result have one baseline type.
pub(crate) fn one_type(rule: &'static Rule, op: &RawOp, report: &mut Report) {
    let ports = all_ports(op);
    one_baseline(rule, &ports, report);
    one_shape(rule, &ports, Bounds::OfAll, report);
}
