//! The rules on quantized types that products and convolutions share.

use spec::Rule;

use crate::verify::{Report, TensorValue};
use ir::Element;

pub(super) struct QuantizationRules {
    pub(super) which_are_quantized: &'static Rule,
    pub(super) storage: &'static Rule,
    pub(super) expressed: &'static Rule,
    pub(super) granularity: &'static Rule,
    pub(super) hybrid: &'static Rule,
}

impl QuantizationRules {
    pub(super) fn verify(&self, report: &mut Report, [lhs, rhs, result]: [TensorValue; 3]) {
        match [lhs, rhs, result].map(|tensor| tensor.ty.element.as_quantized()) {
            [None, None, None] => {}
            [None, Some(weights), None] => {
                let expressed = Element::from(weights.expressed);
                if let Some(other) = [lhs, result].iter().find(|tensor| tensor.element != expressed)
                {
                    let message = format!(
                        "expected elements of type `{expressed}`, found `{}`",
                        other.element
                    );
                    let origin = format!("this expresses `{expressed}`");
                    report.error(self.hybrid, other.span, message).label(rhs.span, origin).emit();
                }
            }
            [Some(left), Some(right), Some(out)] => {
                if (left.storage.bits(), left.spelt_ui) != (right.storage.bits(), right.spelt_ui) {
                    let message =
                        format!("expected the storage type of `lhs`, found `{}`", rhs.element);
                    let origin = format!("this has `{}` elements", lhs.element);
                    report.error(self.storage, rhs.span, message).label(lhs.span, origin).emit();
                }
                let mut others = [(right, rhs), (out, result)].into_iter();
                if let Some((other, tensor)) =
                    others.find(|(other, _)| other.expressed != left.expressed)
                {
                    let message = format!(
                        "expected the expressed type `{}`, found `{}`",
                        left.expressed, other.expressed
                    );
                    let origin = format!("this expresses `{}`", left.expressed);
                    report
                        .error(self.expressed, tensor.span, message)
                        .label(lhs.span, origin)
                        .emit();
                }
                if out.is_per_axis() && !right.is_per_axis() {
                    report
                        .error(
                            self.granularity,
                            result.span,
                            "expected per-tensor quantization, found per-axis",
                        )
                        .label(rhs.span, "this is quantized per tensor")
                        .emit();
                }
            }
            [left, right, _] => {
                let (plain, quantized) = match (left, right) {
                    (Some(_), None) => (rhs, lhs),
                    (Some(_), Some(_)) => (result, lhs),
                    (None, _) => (lhs, result),
                };
                let message = format!("expected a quantized type, found `{}`", plain.element);
                report
                    .error(self.which_are_quantized, plain.span, message)
                    .label(quantized.span, "this is quantized")
                    .help("quantize `lhs`, `rhs` and the result, or only `rhs`")
                    .emit();
            }
        }
    }
}
