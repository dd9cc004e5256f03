//! A comparison as JSON. JSON has no infinity, so such a figure is null.

use judge::{Comparison, Element, Figures, Mismatch, TensorComparison};
use serde_json::{Value, json};

const FORMAT_VERSION: u32 = 1;

/// The file of `--report`.
pub(super) fn whole(comparison: &Comparison, profile: Option<&str>) -> Value {
    json!({
        "format_version": FORMAT_VERSION,
        "verdict": comparison.verdict().name(),
        "profile": profile.unwrap_or("ieee"),
        "runs": comparison.runs,
        "tensors": Vec::from_iter(comparison.tensors.iter().map(tensor)),
    })
}

fn tensor(tensor: &TensorComparison) -> Value {
    let Figures { largest_error, relative_error, correlation, .. } = tensor.figures;
    json!({
        "tensor": tensor.name,
        "verdict": tensor.verdict.name(),
        "elements": tensor.elements,
        "largest_error": largest_error,
        "relative_l2_error": relative_error,
        "correlation": correlation,
        "allowance_used": tensor.allowance_used,
        "mismatch": mismatch(tensor),
    })
}

/// Null for a tensor that passes.
pub(super) fn mismatch(tensor: &TensorComparison) -> Value {
    let Some(Mismatch { reason, count, furthest, allowed, largest, profile }) = &tensor.mismatch
    else {
        return Value::Null;
    };
    let element = |Element { index, ours, theirs, difference }: &Element| json!({"index": index, "computed": ours, "expected": theirs, "difference": difference});
    let mut fields = json!({"tensor": tensor.name, "reason": reason.name(), "count": count, "total": tensor.elements});
    for more in [
        element(furthest),
        json!({"allowed": allowed, "largest": element(largest), "profile": profile}),
    ] {
        more.as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| fields[name] = value.clone());
    }
    fields
}
