use spec::rule;

use super::reducer::{
    rank_zero, same_element_or_requantized, verify_arity, verify_element_parameter,
};
use super::{ReductionOp, common_shape, verify_some_input};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Vhlo,
};
use crate::verify::{RawOp, Report, Verdict};

const DIMENSIONS: Field = Field::required("dimensions", AttributeKind::I64_ARRAY);

pub(super) const DEFINITION: Definition =
    Definition::new("stablehlo.map", Form::Generic, Vhlo::Versions(1), NumericClass::Exact, verify)
        .operands(&[Slot::many("inputs", TypeClass::TENSOR)])
        .results(&[Slot::one("result", TypeClass::TENSOR)])
        .attributes(&[DIMENSIONS])
        .regions(&["computation"])
        .terminated_by("stablehlo.return");

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    verify_some_input(op, report, rule::map::C2)?;
    let (inputs, result) = (op.tensor_operands(), op.tensor_result(0));
    let last = inputs[inputs.len() - 1];
    if common_shape(report, rule::map::C1, &[&inputs[..], &[result]].concat()).is_ok()
        && let Some(error) = report.result_shape(rule::map::C1, 0, result, &last.shape)
    {
        error.label(last.span, "the result has the shape of this").emit();
    }

    let dimensions = op.integers(DIMENSIONS.name);
    let all = 0..inputs[0].rank() as i64;
    if !dimensions.values.iter().copied().eq(all.clone()) {
        let message = format!("expected `dimensions` to be {:?}", all.collect::<Vec<_>>());
        report
            .error(rule::map::C3, dimensions.span, message)
            .help("list every dimension of the inputs, in order")
            .emit();
    }

    let computation = op.region(0);
    verify_arity(
        report,
        rule::map::C4,
        &computation,
        (inputs.len(), "one element of each input"),
        1,
    )?;
    for (&input, &parameter) in inputs.iter().zip(&computation.arguments) {
        verify_element_parameter(report, rule::map::C4, input, parameter);
    }
    let returned = rank_zero(report, rule::map::C4, computation.results[0])?;
    same_element_or_requantized(report, rule::map::C4, returned, result);
    report.finish(ReductionOp::Map)
}
