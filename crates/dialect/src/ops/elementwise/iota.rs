use spec::rule;

use super::ElementwiseOp;
use super::maps::NUMBERS;
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Slot, Types, Vhlo};
use crate::verify::{RawOp, Report, Verdict, distinct_axes};

const DIMENSION: Field = Field::required("iota_dimension", AttributeKind::I64);

pub(super) const IOTA: Definition = Definition::new(
    "stablehlo.iota",
    Form::Keywords(&[("dim", DIMENSION)], Types::Result),
    Vhlo::Versions(1),
    NumericClass::RoundedOnce,
    verify,
)
.results(&[Slot::one("output", NUMBERS.static_shape())])
.attributes(&[DIMENSION]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (dimension, output) = (op.attribute(DIMENSION.name), op.tensor_result(0));
    let axes =
        distinct_axes(&[dimension.integer().unwrap_or(0)], output.rank()).map_err(|flaw| {
            report
                .error(rule::iota::C1, dimension.span, flaw.to_string())
                .label(output.span, format!("`output` has rank {}", output.rank()))
                .emit()
        })?;
    report.finish(ElementwiseOp::Iota { dimension: axes[0] })
}
