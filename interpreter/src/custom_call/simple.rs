//! Targets that need little or no computing: markers, buffers, assertions and checks.

use dialect::ops::check::Closeness;
use dialect::ops::control::BufferTarget;
use ir::diagnostic::Finding;
use scalar::{Number, Scalar, Unary};
use spec::rule;

use super::{BuiltIn, Call, TargetClass};
use crate::reference::check::require_close;
use crate::reference::collective::zeros;
use crate::reference::elementwise::unary;
use crate::runtime::value::one;
use crate::{Result, Tensor, Values};

/// Advice to a compiler about where or how a value is kept.
const MARKERS: &[&str] = &[
    "Sharding",
    "LayoutConstraint",
    "annotate_device_placement",
    "MoveToHost",
    "MoveToDevice",
    "xla.sdy.FuncResultSharding",
    "xla.sdy.PropagationBarrier",
    BufferTarget::Pin.name(),
    BufferTarget::Unpin.name(),
];

/// Functions that exporters wrap in a custom call.
const FUNCTIONS: &[(&str, Unary)] = &[
    ("cpu_lgamma_ffi", Unary::Lgamma),
    ("cpu_digamma_ffi", Unary::Digamma),
    ("mhlo.erf", Unary::Erf),
    ("mhlo.tan", Unary::Tan),
    ("mhlo.acos", Unary::Acos),
    ("mhlo.acosh", Unary::Acosh),
    ("mhlo.asin", Unary::Asin),
    ("mhlo.asinh", Unary::Asinh),
    ("mhlo.atanh", Unary::Atanh),
    ("mhlo.cosh", Unary::Cosh),
    ("mhlo.sinh", Unary::Sinh),
];

pub(super) fn find(target: &str) -> Option<BuiltIn> {
    use TargetClass::{Check, Function, Marker, Other};
    Some(match target {
        "shape_assertion" => (Check, shape_assertion),
        "check.expect_eq" => (Check, |call| check(Closeness::Equal, call)),
        "check.expect_almost_eq" => (Check, |call| check(Closeness::Absolute(1e-3), call)),
        "check.expect_close" => (Check, |call| check(Closeness::Ulps { least: 0, most: 3 }, call)),
        "check.eq" => {
            (Check, |call| check(Closeness::Absolute(Closeness::DEFAULT_TOLERANCE), call))
        }
        "dce_sink" | "xla.sdy.ShardingGroup" => (Marker, |_| Ok(Values::new())),
        "AllocateBuffer" => (Other, allocate),
        _ if target == BufferTarget::Create.name() => (Other, allocate),
        _ if MARKERS.contains(&target) => (Marker, |call| Ok(call.operands().into())),
        _ if function_of(target).is_some() => (Function, apply),
        _ => return None,
    })
}

pub(crate) fn function_of(target: &str) -> Option<Unary> {
    FUNCTIONS.iter().find(|(name, _)| *name == target).map(|&(_, function)| function)
}

fn apply(call: &mut Call) -> Result<Values> {
    let [operand] = call.tensors()?;
    let function = function_of(call.target()).filter(|function| function.accepts(operand.scalar()));
    Ok(one(unary(function.ok_or_else(|| call.mismatch("a tensor of floats"))?, &operand)))
}

fn allocate(call: &mut Call) -> Result<Values> {
    call.context.process.run.check_memory(call.result(0)?.byte_count())?;
    zeros(&call.result_types()[0]).map(one)
}

/// Returns `true` if the call wants a result at all.
fn check(closeness: Closeness, call: &mut Call) -> Result<Values> {
    let [found, expected] = call.tensors()?;
    require_close(call.target(), closeness, &found, &expected)?;
    let passed = || one(Tensor::from_number(Scalar::I1, Number::Integer(1)));
    Ok(if call.result_types().is_empty() { Values::new() } else { passed() })
}

/// The inputs break an assumption of a shape-polymorphic export. `{0}` in the message is the operand after the first.
fn shape_assertion(call: &mut Call) -> Result<Values> {
    let holds = call.tensor(0)?;
    if holds.scalar() != Scalar::I1 || holds.len() != 1 {
        return Err(call.mismatch("a `tensor<i1>` as its first operand"));
    } else if holds.is_true() {
        return Ok(Values::new());
    }
    let mut message = call.text("error_message").unwrap_or("a shape assertion failed").to_owned();
    for (index, operand) in call.operands()[1..].iter().enumerate() {
        if let Some(size) = operand.as_tensor().filter(|size| size.len() == 1) {
            message = message.replace(&format!("{{{index}}}"), &size.integer(0).to_string());
        }
    }
    Err(Finding::bad_data(rule::custom_call::shape_assertion, message))
}
