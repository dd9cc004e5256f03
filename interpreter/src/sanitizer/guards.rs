//! A quick way to learn that a run meets no open behaviour: a copy of the program that fails wherever it might.
//!
//! That copy runs fused and compiled, where the sanitizer goes op by op. It errs on the side of failing, and an op that
//! is not listed here leaves no copy at all.

use dialect::build::{Builder, NewOp};
use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::layout::LayoutOp;
use dialect::ops::linalg::LinalgOp;
use dialect::ops::reduction::ReductionOp;
use dialect::ops::sharding::ShardingOp;
use dialect::rewrite::Rewriter;
use dialect::verify::VerifiedModule;
use ir::{Attribute, OpId, Type, ValueId};
use scalar::{Binary, Number, Scalar, Unary};

use super::Body;
use super::elementwise::has_narrow_range;
use crate::{Layout, Result, Tensor};

/// No handler has this name.
const FAILING_TARGET: &str = "oracle.open";

/// What must hold, in `f64`, for the results of an op to be determined.
enum Guard {
    Nothing,
    /// The op itself gives a value well inside the range of this type.
    Fits(Scalar),
    /// The last operand lies within these bounds.
    Between(f64, f64),
}

/// `None` if some op could be open in a way that has no guard.
pub fn guarded(module: &VerifiedModule) -> Option<VerifiedModule> {
    let ops = module.children(module.root()).flat_map(|id| module.walk(id));
    let guards: Vec<_> = ops.map(|id| Some((id, guard(module, id)?))).collect::<Option<_>>()?;
    let mut rewriter = Rewriter::new(module);
    for (id, guard) in guards {
        let operands: Vec<ValueId> = module[id].operand_values().collect();
        let wide = |builder: &mut Builder, value| {
            builder.one(NewOp::new("convert", [value]).result_of(Scalar::F64))
        };
        match guard {
            Guard::Nothing => continue,
            Guard::Fits(scalar) => rewriter.before(id, |builder| {
                let operands = operands.iter().map(|&operand| wide(builder, operand));
                let op = NewOp::new(&module[id].name, operands.collect::<Result<Vec<_>>>()?);
                let exact = builder.one(op.result_of(Scalar::F64))?;
                require(builder, exact, inside(scalar))
            }),
            Guard::Between(least, greatest) => rewriter.before(id, |builder| {
                let last = wide(builder, operands[operands.len() - 1])?;
                require(builder, last, [least, greatest])
            }),
        }
        .ok()?;
    }
    rewriter.finish().ok()
}

/// Half the range of an integer type, which no rounding to `f64` can have brought a value into from outside.
fn inside(scalar: Scalar) -> [f64; 2] {
    let (least, greatest) = scalar.integer_range().unwrap_or_default();
    [least, greatest].map(|bound| (bound / 2) as f64)
}

fn guard(module: &VerifiedModule, id: OpId) -> Option<Guard> {
    let layout = |value| {
        let tensor =
            module.type_of(value).as_tensor().filter(|it| it.element.as_scalar().is_some());
        Layout::of_tensor(tensor?).ok()
    };
    let takes: Vec<Layout> = module[id].operand_values().map(layout).collect::<Option<_>>()?;
    let gives: Vec<Layout> =
        module[id].results.iter().copied().map(layout).collect::<Option<_>>()?;
    let is_closed = match module.op(id) {
        _ if module.needs_refining(id) => false,
        Op::Elementwise(op) => {
            return elementwise(op, takes.first().map(|it| it.scalar), &gives[0]);
        }
        Op::Function(_)
        | Op::Control(ControlOp::While | ControlOp::If | ControlOp::Case | ControlOp::Return)
        | Op::Sharding(ShardingOp::Identity | ShardingOp::Declaration) => true,
        Op::Layout(LayoutOp::Slice(_)) => takes.len() == 1,
        Op::Layout(op) => {
            use LayoutOp::*;
            matches!(
                op,
                Transpose(_) | Reshape | Broadcast(_) | Concatenate(_) | Pad(_) | Reverse(_)
            ) || matches!(op, DynamicSlice | DynamicUpdateSlice)
        }
        Op::Linalg(LinalgOp::DotGeneral(_)) => gives[0].scalar.is_float(),
        Op::Reduction(ReductionOp::Reduce(_)) => match Body::of(module, id, 0)?.symmetric? {
            Binary::Maximum | Binary::Minimum | Binary::And | Binary::Or => {
                !gives[0].scalar.is_complex()
            }
            Binary::Add => {
                gives[0].scalar.is_float() && is_zero(module, module[id].operands[1].value)
            }
            _ => false,
        },
        _ => false,
    };
    is_closed.then_some(Guard::Nothing)
}

fn is_zero(module: &VerifiedModule, value: ValueId) -> bool {
    match module.definer(value).map(|id| module.op(id)) {
        Some(Op::Elementwise(ElementwiseOp::Constant(elements))) => {
            Tensor::from_elements(elements).is_some_and(|it| it.number(0) == Number::Float(0.0))
        }
        _ => false,
    }
}

fn elementwise(op: &ElementwiseOp, from: Option<Scalar>, result: &Layout) -> Option<Guard> {
    use ElementwiseOp as E;
    let to = result.scalar;
    let is_plain = |it: Scalar| !it.is_complex() && (it.is_integer() || !has_narrow_range(it));
    if !from.into_iter().chain([to]).all(is_plain) {
        return None;
    }
    Some(match *op {
        E::Unary(Unary::Digamma) | E::Binary(Binary::Zeta | Binary::Polygamma) => return None,
        E::BitcastConvert | E::ReducePrecision { .. } => return None,
        _ if !to.is_integer() => Guard::Nothing,
        E::Constant(_) | E::Select | E::Clamp | E::Unary(Unary::Sign | Unary::Not) => {
            Guard::Nothing
        }
        E::Binary(Binary::Maximum | Binary::Minimum | Binary::And | Binary::Or | Binary::Xor) => {
            Guard::Nothing
        }
        E::Iota { dimension } if result.shape[dimension] as f64 <= inside(to)[1] => Guard::Nothing,
        E::Convert if from?.is_boolean() || from? == to => Guard::Nothing,
        E::Convert => Guard::Between(inside(to)[0], inside(to)[1]),
        // The difference of two huge unsigned integers may round to zero.
        E::Binary(Binary::Subtract) if to == Scalar::U64 => return None,
        E::Unary(Unary::Abs | Unary::Negate)
        | E::Binary(Binary::Add | Binary::Subtract | Binary::Multiply) => Guard::Fits(to),
        E::Binary(Binary::Divide | Binary::Remainder) => Guard::Between(1.0, f64::INFINITY),
        _ => return None,
    })
}

/// Adds ops that fail the run unless all elements lie within the bounds.
fn require(builder: &mut Builder, value: ValueId, bounds: [f64; 2]) -> Result<()> {
    let [least, greatest] = bounds.map(|bound| builder.number(Scalar::F64, Number::Float(bound)));
    let clamped = builder.one(NewOp::new("clamp", [least?, value, greatest?]))?;
    let fits = builder.one(NewOp::compare("EQ", clamped, value))?;
    let axes: Vec<usize> = (0..Layout::of(builder.type_of(value))?.shape.len()).collect();
    let both = builder.region(&vec![Type::tensor(&[], Scalar::I1); 2], |builder, pair| {
        builder.add(NewOp::new("and", pair.iter().copied()))
    })?;
    let all = NewOp::new("reduce", [fits, builder.number(Scalar::I1, Number::Integer(1))?]);
    let all = builder.one(all.with("dimensions", Attribute::integers(&axes)).region(both))?;
    let call =
        NewOp::new("custom_call", []).with("call_target_name", Attribute::string(FAILING_TARGET));
    let goes_on = builder.region(&[], |_, _| Ok(Vec::new()))?;
    let fails = builder.region(&[], |builder, _| builder.add(call))?;
    builder.add(NewOp::new("if", [all]).region(goes_on).region(fails)).map(drop)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::testing::{Entries, load};
    use crate::{Executable, Feeds, Settings, Values};

    /// Whether the guarded program runs to its end, and whether the sanitizer has nothing to say of the original.
    fn are_quiet(op: &str, [a, b]: [&str; 2], from: &str, to: &str) -> [bool; 2] {
        let (operands, types) = match op {
            "convert" | "abs" | "negate" => ("%a", "!from"),
            _ => ("%a, %b", "!from, !from"),
        };
        let (original, main) = load(&format!(
            "!from = tensor<2x{from}>
             func.func @main() -> tensor<2x{to}> {{
               %a = stablehlo.constant dense<{a}> : !from
               %b = stablehlo.constant dense<{b}> : !from
               %r = \"stablehlo.{op}\"({operands}) : ({types}) -> tensor<2x{to}>
               return %r : tensor<2x{to}>
             }}"
        ));
        let is_quiet = |executable: &Executable, sanitize| {
            let feeds = Feeds { infeed: &mut Entries::default(), outfeed: &mut Vec::new() };
            let (settings, mut notices) =
                (Settings { sanitize, ..Settings::default() }, Vec::new());
            executable.run(main, Values::new(), feeds, &settings, &mut notices).is_ok()
                && notices.is_empty()
        };
        let copy = guarded(original.module()).map(|module| Executable::new(Arc::new(module)));
        [copy.is_some_and(|copy| is_quiet(&copy, false)), is_quiet(&original, true)]
    }

    #[test]
    fn the_copy_fails_wherever_the_sanitizer_finds_something() {
        let (most, least) = ("[1, 9223372036854775807]", "[1, -9223372036854775808]");
        for (op, operands, from, to) in [
            ("add", [most, "1"], "i64", "i64"),
            ("subtract", [least, "1"], "i64", "i64"),
            ("subtract", ["[2, 0]", "1"], "ui32", "ui32"),
            ("multiply", ["[1, 16]", "8"], "i8", "i8"),
            ("abs", [least, "1"], "i64", "i64"),
            ("negate", [least, "1"], "i64", "i64"),
            ("divide", ["1", "[1, 0]"], "i32", "i32"),
            ("remainder", ["1", "[1, 0]"], "i32", "i32"),
            ("shift_left", ["1", "[1, 32]"], "i32", "i32"),
            ("convert", [most, "1"], "i64", "i32"),
            ("convert", ["[1.0, 0x7FC00000]", "1.0"], "f32", "i32"),
            ("convert", ["[1.0, 1.0e3]", "1.0"], "f32", "f8E4M3FN"),
        ] {
            assert_eq!(are_quiet(op, operands, from, to), [false; 2], "{op} of {operands:?}");
        }
        for op in ["add", "subtract", "multiply", "negate", "divide", "convert"] {
            assert_eq!(are_quiet(op, ["[-7, 1000]", "3"], "i32", "i32"), [true; 2], "{op}");
        }
    }
}
