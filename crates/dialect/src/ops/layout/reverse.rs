use spec::rule;

use super::LayoutOp;
use super::shared::{OPERAND, RESULT, dimensions_of, expect_result};
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Types, Vhlo};
use crate::verify::{RawOp, Report, Verdict};

#[derive(Clone, Debug)]
pub struct Reverse {
    pub dimensions: Vec<usize>,
}

const DIMENSIONS: Field = Field::required("dimensions", AttributeKind::I64_ARRAY);

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.reverse",
    Form::Keywords(&[("dims", DIMENSIONS)], Types::Shared),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify,
)
.operands(&[OPERAND])
.results(&[RESULT])
.attributes(&[DIMENSIONS]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    report.same_element_type(rule::reverse::C1, operand, result);
    let origin = (operand.span, || "the result has the type of this".to_owned());
    expect_result(op, report, rule::reverse::C1, &operand, origin);
    let rules = (rule::reverse::C3, rule::reverse::C2);
    let dimensions = dimensions_of(report, rules, op.integers(DIMENSIONS.name), operand)?;
    report.finish(LayoutOp::Reverse(Reverse { dimensions }))
}
