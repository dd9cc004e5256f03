use spec::rule;

use super::ReductionOp;
use super::reducer::{
    Reducer, rank_zero, same_element_or_floats, same_element_or_requantized, verify_arity,
    verify_predicate_result, warn_of_other_element,
};
use super::window::{Factors, PADDING, STRIDES, SlideRules, WindowReader, explain_places};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Vhlo,
};
use crate::verify::{RawOp, Report, Verdict};
use ir::TensorType;

const SIZES: Field = Field::optional("window_dimensions", AttributeKind::I64_ARRAY);

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.select_and_scatter",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify,
)
.operands(&[
    Slot::one("operand", TypeClass::TENSOR),
    Slot::one("source", TypeClass::TENSOR),
    Slot::one("init_value", TypeClass::TENSOR),
])
.results(&[Slot::one("result", TypeClass::TENSOR)])
.attributes(&[SIZES, STRIDES, PADDING])
.regions(&["select", "scatter"]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let [operand, source, init_value] = [0, 1, 2].map(|index| op.tensor_operand(index));
    let result = op.tensor_result(0);
    let source_type = same_element_or_floats(report, rule::select_and_scatter::C1, operand, source);

    let factors = |field, count, positive| Factors { field, count, positive };
    let sizes = factors(SIZES, rule::select_and_scatter::C4, rule::select_and_scatter::C5);
    let slides = SlideRules {
        strides: factors(STRIDES, rule::select_and_scatter::C6, rule::select_and_scatter::C7),
        dilations: None,
        padding: rule::select_and_scatter::C8,
    };
    let window = WindowReader::over_all_of(op, operand).window(report, &sizes, &slides);
    if let Ok(window) = &window
        && let places = window.places(&operand.shape)
        && !places.is_compatible_with(&source.shape)
    {
        let message = format!("expected `source` of shape {places}, found {}", source.shape);
        report
            .error(rule::select_and_scatter::C2, source.span, message)
            .label(operand.span, explain_places(window, &operand.shape, &source.shape))
            .help("`source` has one element for each place of the window")
            .emit();
    }

    let (select, rule) = (op.region(0), rule::select_and_scatter::C9);
    if verify_arity(report, rule, &select, (2, "two elements of `operand`"), 1).is_ok() {
        // A wrong type on both parameters is one mistake.
        let count = if select.arguments[0].ty == select.arguments[1].ty { 1 } else { 2 };
        for &parameter in &select.arguments[..count] {
            let _ = rank_zero(report, rule, parameter)
                .and_then(|parameter| same_element_or_floats(report, rule, operand, parameter));
        }
        verify_predicate_result(report, rule, &select);
    }

    let scatter = Reducer {
        rule: rule::select_and_scatter::C10,
        body: &op.region(1),
        init_rule: Some(rule::select_and_scatter::I3),
        allowed: &[],
    };
    if let Ok(returned) =
        source_type.and_then(|()| scatter.verify(report, &[source], &[init_value]))
    {
        warn_of_other_element(report, rule::select_and_scatter::C3, operand, init_value);
        same_element_or_requantized(report, rule::select_and_scatter::C12, returned[0], result);
    }

    let expected = TensorType { element: result.element.clone(), ..operand.ty.clone() };
    if let Some(error) = report.result_type(rule::select_and_scatter::C11, 0, result, &expected) {
        error.label(operand.span, "the result has the shape of this").emit();
    }
    report.finish(ReductionOp::SelectAndScatter(window?))
}
