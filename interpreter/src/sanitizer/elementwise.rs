//! Elements for which an elementwise op has no one right result.

use dialect::ops::Op;
use dialect::ops::chlo::ChloOp;
use dialect::ops::elementwise::ElementwiseOp;
use ndarray::{ArrayViewD, IxDyn, ShapeBuilder};
use scalar::{Binary, Number, Scalar, Specials, Unary};

use super::nan_sign::{UNSURE_SIGN, may_be_computed};
use super::{Freedom, Inspection, evaluate_on, index, strides};
use crate::{Result, Tensor, Value};

pub(super) fn inspect_chlo(op: &Op, chlo: &ChloOp, it: &mut Inspection) -> Result<()> {
    match chlo {
        ChloOp::Broadcast(broadcast) => inspect(op, &broadcast.op, &broadcast.dimensions, it),
        ChloOp::ConstantLike(_) => Ok(()),
    }
}

/// `op` applies `function`, after it has broadcast each operand along its `dimensions` if there are any.
pub(super) fn inspect(
    op: &Op,
    function: &ElementwiseOp,
    dimensions: &[Vec<usize>],
    it: &mut Inspection,
) -> Result<()> {
    let (result, operands) = (it.result(0), it.operands);
    if result.is_empty() || matches!(function, ElementwiseOp::Constant(_)) {
        return Ok(());
    } else if let Some(quantized) = it.context.result_element(0).as_quantized() {
        return quantized_nan(op, function, quantized.expressed, it);
    } else if it
        .context
        .operand_types
        .iter()
        .any(|ty| ty.element().is_some_and(|it| it.as_scalar().is_none()))
    {
        return Ok(());
    }
    let x = |index: usize| match dimensions.get(index) {
        Some(dimensions) => stretched(operands[index].tensor(), dimensions, result.shape()),
        None => operands[index].tensor().clone(),
    };
    let scalar = result.scalar();
    match *function {
        ElementwiseOp::Unary(function) => unary(function, &x(0), it),
        ElementwiseOp::Binary(function) if scalar.is_integer() => {
            integers(function, &x(0), &x(1), it)
        }
        ElementwiseOp::Binary(function) => floats(function, || [x(0), x(1)], it),
        ElementwiseOp::Convert => conversion(&x(0), it),
        ElementwiseOp::Iota { dimension } => iota(dimension, it),
        ElementwiseOp::BitcastConvert => bits_of_nan(&x(0), it),
        ElementwiseOp::ReducePrecision { mantissa_bits: 0, .. } => {
            let operand = x(0);
            let reason = "a NaN is left with no bits of mantissa";
            it.mark_where(0, Freedom::Limited, |at| is_nan(operand.number(at)), reason);
        }
        ElementwiseOp::Compare(comparison) if comparison.total_order => {
            total_order([x(0), x(1)], it)
        }
        ElementwiseOp::Test(_)
        | ElementwiseOp::Compare(_)
        | ElementwiseOp::Select
        | ElementwiseOp::Clamp
        | ElementwiseOp::Fma
        | ElementwiseOp::Complex
        | ElementwiseOp::Real
        | ElementwiseOp::Imag
        | ElementwiseOp::ReducePrecision { .. }
        | ElementwiseOp::Constant(_) => {}
    }
    Ok(())
}

fn stretched(operand: &Tensor, dimensions: &[usize], shape: &[usize]) -> Tensor {
    let mut steps = vec![0; shape.len()];
    for ((&to, stride), &size) in
        dimensions.iter().zip(strides(operand.shape())).zip(operand.shape())
    {
        steps[to] = if size == 1 { 0 } else { stride };
    }
    kernels::with_width!(operand.scalar().size(), T => {
        let view = ArrayViewD::from_shape(IxDyn(shape).strides(IxDyn(&steps)), operand.as_slice::<T>());
        Tensor::from_view(operand.scalar(), view.expect("the steps stay inside the operand"))
    })
}

fn is_nan(number: Number) -> bool {
    let (re, im) = number.parts();
    re.is_nan() || im.is_nan()
}

fn is_zero(number: Number) -> bool {
    number.parts() == (0.0, 0.0)
}

fn is_pole(number: Number) -> bool {
    let (x, _) = number.parts();
    x <= 0.0 && x.fract() == 0.0
}

/// `test` of each pair of integers.
fn each_pair(lhs: &Tensor, rhs: &Tensor, test: impl Fn(i128, i128) -> bool) -> Vec<bool> {
    macro_rules! as_type {
        ($T:ty) => {{
            let pairs = lhs.as_slice::<$T>().iter().zip(rhs.as_slice::<$T>());
            pairs.map(|(&lhs, &rhs)| test(lhs.into(), rhs.into())).collect()
        }};
    }
    match (lhs.scalar().is_signed(), lhs.scalar().size()) {
        (true, 1) => as_type!(i8),
        (true, 2) => as_type!(i16),
        (true, 4) => as_type!(i32),
        (true, _) => as_type!(i64),
        (false, 1) => as_type!(u8),
        (false, 2) => as_type!(u16),
        (false, 4) => as_type!(u32),
        (false, _) => as_type!(u64),
    }
}

fn range(scalar: Scalar) -> std::ops::RangeInclusive<i128> {
    let (least, greatest) = scalar.integer_range().expect("the elements are integers");
    least..=greatest
}

fn shown(tensor: &Tensor, position: usize) -> String {
    match tensor.number(position) {
        Number::Integer(integer) => integer.to_string(),
        number => format!("{:?}", number.parts().0),
    }
}

fn unary(function: Unary, x: &Tensor, it: &mut Inspection) {
    let scalar = x.scalar();
    match function {
        Unary::Abs | Unary::Negate | Unary::Square if scalar.is_integer() => {
            let range = range(scalar);
            let (what, exact): (_, fn(i128) -> i128) = match function {
                Unary::Abs => ("the absolute value of", i128::abs),
                Unary::Negate => ("the negation of", |x| -x),
                _ => ("the square of", |x| x.saturating_mul(x)),
            };
            // The spec defines the negation of an unsigned integer through its bits.
            if function != Unary::Negate || scalar.is_signed() {
                let mask = each_pair(x, x, |x, _| !range.contains(&exact(x)));
                it.mark_overflow(0, mask, |at| format!("{what} {}", shown(x, at)));
            }
        }
        Unary::Rsqrt if scalar.is_complex() => {
            let reason = "a complex zero has no reciprocal";
            it.mark_where(0, Freedom::Limited, |at| is_zero(x.number(at)), reason);
        }
        Unary::Digamma => {
            it.mark_where(0, Freedom::Limited, |at| is_pole(x.number(at)), "the operand is a pole")
        }
        _ => {}
    }
}

fn integers(function: Binary, lhs: &Tensor, rhs: &Tensor, it: &mut Inspection) {
    let (scalar, range) = (lhs.scalar(), range(lhs.scalar()));
    let (left, right) = (|at| shown(lhs, at), |at| shown(rhs, at));
    let spelt = |sign| move |at| format!("{} {sign} {}", left(at), right(at));
    let is_outside = |exact: i128| !range.contains(&exact);
    match function {
        Binary::Add => {
            it.mark_overflow(0, each_pair(lhs, rhs, |a, b| is_outside(a + b)), spelt("+"))
        }
        Binary::Subtract => {
            it.mark_overflow(0, each_pair(lhs, rhs, |a, b| is_outside(a - b)), spelt("-"))
        }
        Binary::Multiply => {
            let mask = each_pair(lhs, rhs, |a, b| is_outside(a.saturating_mul(b)));
            it.mark_overflow(0, mask, spelt("*"));
        }
        Binary::Power => {
            it.mark(0, Freedom::Limited, each_pair(lhs, rhs, |a, b| b < 0 && a.abs() != 1), |at| {
                format!("the integer {} is raised to the negative power {}", left(at), right(at))
            });
            let overflows = |a: i128, b: i128| is_outside(a.saturating_pow(b.clamp(0, 127) as u32));
            it.mark_overflow(0, each_pair(lhs, rhs, overflows), spelt("to the power"));
        }
        Binary::Divide | Binary::Remainder => {
            it.mark(0, Freedom::Any, each_pair(lhs, rhs, |_, b| b == 0), |at| {
                format!("integer division of {} by zero", left(at))
            });
            let mask = each_pair(lhs, rhs, |a, b| (a, b) == (*range.start(), -1));
            it.mark_overflow(0, mask, |at| format!("integer division of {} by -1", left(at)));
        }
        Binary::ShiftLeft | Binary::ShiftRightArithmetic | Binary::ShiftRightLogical => {
            let width = i128::from(scalar.bits());
            // JAX takes the high word of a seed like this, also if the seed has only one word.
            let takes_high_word = function == Binary::ShiftRightLogical
                && rhs.numbers().all(|count| count.as_integer() == Some(width));
            let freedom = if takes_high_word { Freedom::Wraparound } else { Freedom::Any };
            it.mark(0, freedom, each_pair(lhs, rhs, |_, b| !(0..width).contains(&b)), |at| {
                format!("the shift count {} is out of range for `{scalar}`", right(at))
            });
        }
        _ => {}
    }
}

fn floats(function: Binary, operands: impl Fn() -> [Tensor; 2], it: &mut Inspection) {
    match function {
        Binary::Divide | Binary::Power if it.result(0).scalar().is_complex() => {
            let operands = operands();
            let zero = &operands[usize::from(function == Binary::Divide)];
            let is_infinite = |x: &Tensor, at| super::magnitude(x.number(at)).is_infinite();
            let is_open =
                |at| is_zero(zero.number(at)) || operands.iter().any(|x| is_infinite(x, at));
            it.mark_where(0, Freedom::Limited, is_open, "a complex operand is zero or infinite");
        }
        Binary::Zeta | Binary::Polygamma => {
            let [_, x] = operands();
            it.mark_where(0, Freedom::Limited, |at| is_pole(x.number(at)), "the operand is a pole");
        }
        _ => {}
    }
}

fn total_order(sides: [Tensor; 2], it: &mut Inspection) {
    let Some(format) = sides[0].scalar().float_format() else { return };
    let (module, id) = (it.context.module(), it.context.id);
    let is_open = [0, 1].map(|side| {
        sides[side].numbers().any(is_nan)
            && (format.specials == Specials::UnsignedZero || may_be_computed(module, id, side))
    });
    let has_nan = |at| (0..2).any(|side| is_open[side] && is_nan(sides[side].number(at)));
    it.mark_where(0, Freedom::Limited, has_nan, UNSURE_SIGN);
}

fn conversion(x: &Tensor, it: &mut Inspection) {
    let (from, to) = (x.scalar(), it.result(0).scalar());
    if to.is_boolean() && from.is_complex() {
        let is_imaginary = |at| x.number(at).parts().0 == 0.0 && !is_zero(x.number(at));
        it.mark_where(0, Freedom::Limited, is_imaginary, "an imaginary number becomes a boolean");
    } else if has_narrow_range(to) {
        let (freedom, mask) = match from.is_integer() && to.is_integer() {
            true if to.is_unsigned() => (Freedom::Wraparound, outside(x, to)),
            true => (Freedom::Limited, outside(x, to)),
            false if to.is_integer() => (Freedom::Any, x.numbers().map(|x| !fits(x, to)).collect()),
            false => (Freedom::Limited, x.numbers().map(|x| !fits(x, to)).collect()),
        };
        it.mark(0, freedom, mask, |at| format!("{} is out of range for `{to}`", shown(x, at)));
    }
}

fn outside(integers: &Tensor, to: Scalar) -> Vec<bool> {
    let range = range(to);
    each_pair(integers, integers, |x, _| !range.contains(&x))
}

/// Overflow to an infinity is IEEE 754's rule; a type without infinities has no such rule.
pub(super) fn has_narrow_range(scalar: Scalar) -> bool {
    scalar.is_integer() || scalar.float_format().is_some_and(|it| it.specials != Specials::Ieee)
}

fn fits(number: Number, to: Scalar) -> bool {
    let real = number.parts().0;
    let Some(format) = to.float_format() else {
        return !real.is_nan() && range(to).contains(&number.as_integer().unwrap_or(real as i128));
    };
    let least = match format.specials {
        Specials::PowersOfTwo => f64::MIN_POSITIVE,
        _ if !format.is_signed() => 0.0,
        _ => f64::NEG_INFINITY,
    };
    let in_range = real >= least && real.abs() <= format.decode(format.max_code());
    in_range || (real.is_nan() && format.specials != Specials::Finite)
}

pub(super) fn iota(dimension: usize, it: &mut Inspection) {
    let (shape, scalar) = (it.result(0).shape(), it.result(0).scalar());
    let fits = |count: usize| fits(Number::Integer(count as i128), scalar);
    if scalar.is_integer() && !fits(shape[dimension].saturating_sub(1)) {
        let mask = (0..it.result(0).len()).map(|at| !fits(index(at, shape)[dimension])).collect();
        it.mark_overflow(0, mask, |_| "the index".to_owned());
    }
}

fn bits_of_nan(x: &Tensor, it: &mut Inspection) {
    let result = it.result(0);
    if x.scalar().integer_range().is_none() && x.scalar() != result.scalar() {
        let (pieces, joined) = ((result.len() / x.len()).max(1), (x.len() / result.len()).max(1));
        let has_nan = |at| (0..joined).any(|part| is_nan(x.number(at / pieces * joined + part)));
        it.mark_where(0, Freedom::Limited, has_nan, "the bits of a NaN are open");
    }
}

fn quantized_nan(
    op: &Op,
    function: &ElementwiseOp,
    expressed: Scalar,
    it: &mut Inspection,
) -> Result<()> {
    if !matches!(function, ElementwiseOp::BitcastConvert) {
        let (types, result) = (it.context.operand_types, it.result_type_of(expressed));
        let floats = evaluate_on(it.context, op, (it.operands.into(), Some(types)), &[result])?;
        let mask = floats.iter().map(Value::tensor).flat_map(Tensor::numbers).map(is_nan).collect();
        it.mark(0, Freedom::Any, mask, |_| {
            "a NaN is quantized, and no integer stands for it".into()
        });
    }
    Ok(())
}
