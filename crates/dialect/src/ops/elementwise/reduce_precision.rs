use spec::{Rule, rule};

use super::ElementwiseOp;
use super::agreement::one_type;
use super::maps::FLOATS;
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, Vhlo};
use crate::verify::{RawOp, Report, Reported, Verdict};

const EXPONENT_BITS: Field = Field::required("exponent_bits", AttributeKind::I32);
const MANTISSA_BITS: Field = Field::required("mantissa_bits", AttributeKind::I32);

pub(super) const REDUCE_PRECISION: Definition = Definition::new(
    "stablehlo.reduce_precision",
    Form::Own(Syntax::reduce_precision_form, " %x, format = e5m10 : type"),
    Vhlo::Versions(1),
    NumericClass::Decision,
    verify,
)
.operands(&[Slot::one("operand", FLOATS)])
.results(&[Slot::one("output", FLOATS)])
.attributes(&[EXPONENT_BITS, MANTISSA_BITS]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    one_type(rule::reduce_precision::C1, op, report);
    let exponent_bits = at_least(rule::reduce_precision::C2, op, EXPONENT_BITS.name, 1, report);
    let mantissa_bits = at_least(rule::reduce_precision::C3, op, MANTISSA_BITS.name, 0, report);
    report.finish(ElementwiseOp::ReducePrecision {
        exponent_bits: exponent_bits?,
        mantissa_bits: mantissa_bits?,
    })
}

fn at_least(
    rule: &'static Rule,
    op: &RawOp,
    name: &str,
    least: u32,
    report: &mut Report,
) -> Result<u32, Reported> {
    let attribute = op.attribute(name);
    let found = attribute.integer().unwrap_or(0);
    u32::try_from(found).ok().filter(|&bits| bits >= least).ok_or_else(|| {
        report
            .error(
                rule,
                attribute.span,
                format!("expected `{name}` to be at least {least}, found {found}"),
            )
            .emit()
    })
}
