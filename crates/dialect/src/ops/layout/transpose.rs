use spec::rule;

use super::LayoutOp;
use super::quantization::{
    expect_quantization_dimension, quantization_dimensions, same_parameters,
};
use super::shared::{ANY_OPERAND, ANY_RESULT, expect_result};
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Types, Vhlo};
use crate::verify::{RawOp, Report, Verdict, permutation};
use ir::diagnostic::Kind;
use ir::{Shape, TensorType};

#[derive(Clone, Debug)]
pub struct Transpose {
    pub permutation: Vec<usize>,
}

const PERMUTATION: Field = Field::required("permutation", AttributeKind::I64_ARRAY);

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.transpose",
    Form::Keywords(&[("dims", PERMUTATION)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify,
)
.operands(&[ANY_OPERAND])
.results(&[ANY_RESULT])
.attributes(&[PERMUTATION]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    let axes = op.integers(PERMUTATION.name);
    if report.compatible_element_type(rule::transpose::C1, operand, result) {
        same_parameters(report, Kind::Invalid, rule::transpose::C1, operand, result);
    }

    // C3 and C4 mean nothing without a permutation, so this failure ends the op.
    let permutation = permutation(axes.values, operand.rank()).map_err(|flaw| {
        report
            .error(rule::transpose::C2, axes.span, flaw.to_string())
            .label(operand.span, format!("this has rank {}", operand.rank()))
            .emit()
    })?;

    let bounds: Shape = permutation.iter().map(|&axis| operand.bound(axis)).collect();
    let expected = TensorType::new(operand.shape.select(&permutation), result.element.clone());
    let origin = (axes.span, || format!("this reorders {}", operand.shape));
    expect_result(op, report, rule::transpose::C3, &expected.with_bounds(&bounds), origin);

    if let Some((from, to)) = quantization_dimensions(operand, result)
        && let Some(moved) = permutation.iter().position(|&axis| axis == from)
    {
        let rule = rule::transpose::C4;
        expect_quantization_dimension(report, rule, (operand, from), (result, to), moved);
    }
    report.finish(LayoutOp::Transpose(Transpose { permutation }))
}
