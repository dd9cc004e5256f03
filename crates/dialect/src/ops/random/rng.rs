use scalar::Scalar;
use spec::rule;

use super::RandomOp;
use crate::definition::elements::{BOOLEAN, FLOAT, INDEX, INTEGER};
use crate::definition::{
    AttributeKind, Definition, Enumeration, Field, Form, NumericClass, Slot, TypeClass, Types, Vhlo,
};
use crate::verify::{RawOp, Report, Verdict};
use ir::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RngDistribution {
    Uniform,
    Normal,
}

const REAL: TypeClass = TypeClass::tensor(BOOLEAN | INTEGER | FLOAT);
const DISTRIBUTIONS: Enumeration = Enumeration {
    name: "stablehlo.rng_distribution",
    code: Some(10),
    vhlo_code: Some(13),
    first: 1,
    cases: &["UNIFORM", "NORMAL"],
};

const DISTRIBUTION: Field =
    Field::required("rng_distribution", AttributeKind::Enum(&DISTRIBUTIONS));

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.rng",
    Form::Keywords(&[("distribution", DISTRIBUTION)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Open,
    verify,
)
.operands(&[
    Slot::one("a", REAL.rank(0)),
    Slot::one("b", REAL.rank(0)),
    Slot::one("shape", TypeClass::tensor(INTEGER | INDEX).rank(1).static_shape()),
])
.results(&[Slot::one("result", REAL)])
.attributes(&[DISTRIBUTION])
.reads_operand_values();

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let [a, b, shape] = [0, 1, 2].map(|index| op.tensor_operand(index));
    let (result, attribute) = (op.tensor_result(0), op.attribute(DISTRIBUTION.name));
    if report.same_element_type(rule::rng::C1, a, b) {
        report.same_element_type(rule::rng::C1, a, result);
    }
    let is_normal = attribute.text() == Some("NORMAL");
    if is_normal && !a.element.as_scalar().is_some_and(Scalar::is_float) {
        report
            .error(rule::rng::C2, a.span, format!("expected a float, found `{}`", a.element))
            .label(attribute.span, "this distribution is only for floats")
            .emit();
    }

    if let Some(length) = shape.shape[0].filter(|&length| length != result.rank() as i64) {
        let message = format!("expected a result of rank {length}, found rank {}", result.rank());
        let origin = "this has one element for each dimension";
        return Err(report
            .error(rule::rng::C3, result.span, message)
            .label(shape.span, origin)
            .emit());
    }
    if let Some(sizes) = op.operand_values(2) {
        let expected: Shape = sizes.iter().copied().map(Some).collect();
        if let Some(error) = report.result_shape(rule::rng::C3, 0, result, &expected) {
            error.label(shape.span, format!("this holds {expected}")).emit();
        } else if sizes.iter().any(|&size| size < 0) {
            report
                .unrunnable(
                    rule::rng::C3,
                    shape.span,
                    format!("the shape {expected} has a negative size"),
                )
                .emit();
        }
    }
    report.finish(RandomOp::Rng(if is_normal {
        RngDistribution::Normal
    } else {
        RngDistribution::Uniform
    }))
}
