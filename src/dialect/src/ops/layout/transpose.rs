use spec::rule;

use super::LayoutOp;
use crate::verify::{
    AttributeKind, Definition, Field, RawOp, Report, Slot, TypeClass, Verdict, permutation,
};

#[derive(Clone, Debug)]
pub struct Transpose {
    pub permutation: Vec<usize>,
}

const PERMUTATION: Field = Field::required("permutation", AttributeKind::I64_ARRAY);

pub(super) const DEFINITION: Definition = Definition::new("stablehlo.transpose", verify)
    .operands(&[Slot::one("operand", TypeClass::ANY_TENSOR)])
    .results(&[Slot::one("result", TypeClass::ANY_TENSOR)])
    .attributes(&[PERMUTATION]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    let axes = op.integers(PERMUTATION.name);
    report.compatible_element_type(rule::transpose::C1, operand, result);

    // C3 means nothing without a permutation, so this failure ends the op.
    let permutation = permutation(axes.values, operand.rank()).map_err(|flaw| {
        report
            .error(rule::transpose::C2, axes.span, flaw.to_string())
            .label(operand.span, format!("this has rank {}", operand.rank()))
            .emit()
    })?;

    if let Some(error) =
        report.result_shape(rule::transpose::C3, 0, result, &operand.shape.select(&permutation))
    {
        error.label(axes.span, format!("this reorders {}", operand.shape)).emit();
    }
    report.finish(LayoutOp::Transpose(Transpose { permutation }))
}
