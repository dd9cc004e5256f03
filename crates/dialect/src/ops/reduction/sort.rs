use spec::rule;

use super::reducer::{
    same_element_or_requantized, verify_arity, verify_element_parameter, verify_predicate_result,
};
use super::{ReductionOp, common_shape, verify_result_per_input, verify_some_input};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Unset, Vhlo,
};
use crate::verify::{RawOp, Report, Verdict};

#[derive(Clone, Debug)]
pub struct Sort {
    pub dimension: usize,
    pub is_stable: bool,
}

const DIMENSION: Field = Field::optional("dimension", AttributeKind::I64).unset(Unset::Integer(-1));
const IS_STABLE: Field = Field::optional("is_stable", AttributeKind::Bool);

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.sort",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Decision,
    verify,
)
.operands(&[Slot::many("inputs", TypeClass::TENSOR)])
.results(&[Slot::many("results", TypeClass::TENSOR)])
.attributes(&[DIMENSION, IS_STABLE])
.regions(&["comparator"]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    verify_some_input(op, report, rule::sort::C1)?;
    let (inputs, results) = (op.tensor_operands(), op.tensor_results());
    verify_result_per_input(op, report, rule::sort::C2, inputs.len())?;
    let shape = common_shape(report, rule::sort::C3, &[&inputs[..], &results].concat());
    for (index, (&input, &result)) in inputs.iter().zip(&results).enumerate() {
        same_element_or_requantized(report, rule::sort::C2, input, result);
        if shape.is_ok()
            && let Some(error) = report.result_type(rule::sort::C2, index, result, &input)
        {
            error.label(input.span, "the result has the type of this").emit();
        }
    }

    let attribute = op.attribute(DIMENSION.name);
    let (dimension, rank) = (attribute.integer().unwrap_or(-1), inputs[0].rank() as i64);
    if !(-rank..rank).contains(&dimension) {
        let message = match rank {
            0 => "a tensor of rank 0 has no dimension to sort along".to_owned(),
            _ => format!("expected a dimension from -{rank} to {}, found {dimension}", rank - 1),
        };
        report
            .error(rule::sort::C4, attribute.span, message)
            .label(inputs[0].span, format!("this has rank {rank}"))
            .emit();
    }

    let comparator = op.region(0);
    let parameters =
        (2 * inputs.len(), "two elements of the first input, then two of the next, and so on");
    verify_arity(report, rule::sort::C5, &comparator, parameters, 1)?;
    for (&input, pair) in inputs.iter().zip(comparator.arguments.chunks(2)) {
        verify_element_parameter(report, rule::sort::C5, input, pair[0]);
        if pair[1].ty != pair[0].ty {
            verify_element_parameter(report, rule::sort::C5, input, pair[1]);
        }
    }
    verify_predicate_result(report, rule::sort::C5, &comparator);

    report.checkpoint()?;
    let is_stable = op.attribute(IS_STABLE.name).is_set();
    report.finish(ReductionOp::Sort(Sort {
        dimension: dimension.rem_euclid(rank) as usize,
        is_stable,
    }))
}
