//! Kernels whose operands have one type: vector loops for the ops that have them, and plain loops for the rest.

use bytemuck::Pod;
use num_complex::Complex;
use scalar::Scalar;

use super::loops::{map, zip};
use super::{Function, Kernel, Loop, Setting, Stage, convert, division};
use crate::math::{
    Binary, Comparison, Direction, Element, Float, Functions, Native, Predicate, Unary, codes,
    fma_to_odd, single,
};
use crate::simd::{Level, multiversion};
use crate::with_storage;

/// A value that a loop is compiled for.
trait Constant<T> {
    const VALUE: T;
}

/// The loop `$kernel` compiled for `$value`, if that is one of the listed variants.
macro_rules! specialized {
    ($kernel:ident $(<$type:ty>)?, $($rest:tt)+) => {
        specialized!(@match $kernel::<$($type,)? Fixed>, Fixed, $($rest)+)
    };
    (@match $kernel:expr, $fixed:ident, $level:expr, $value:expr, $enum:ident: $($variant:ident)+) => {
        match $value {
            $($enum::$variant => {
                struct $fixed;
                impl Constant<$enum> for $fixed {
                    const VALUE: $enum = $enum::$variant;
                }
                Some($kernel($level))
            })+
            #[allow(unreachable_patterns)]
            _ => None,
        }
    };
}

/// Runs an `f32` kernel on a narrow float type.
fn through_f32<const N: usize>(level: Level, scalar: Scalar, kernel: Kernel<N>) -> Kernel<N> {
    let writes_floats = kernel.main.setting.to == Scalar::F32;
    Kernel {
        before: Some(convert::stage(level, scalar, Scalar::F32)),
        after: writes_floats.then(|| convert::stage(level, Scalar::F32, scalar)),
        ..kernel
    }
}

pub(super) fn unary(level: Level, op: Unary, scalar: Scalar) -> Kernel<1> {
    let vector = match scalar {
        Scalar::F32 if op == Unary::Tanh => Some(tanh(level)),
        Scalar::F32 => float_unary::<f32>(level, op)
            .or_else(|| specialized!(unary_function<f32>, level, op, Unary: Erfc ErfInv)),
        Scalar::F64 => float_unary::<f64>(level, op)
            .or_else(|| specialized!(unary_function<f64>, level, op, Unary: Tanh)),
        _ if scalar.is_complex() && op == Unary::Abs => {
            let run = match scalar {
                Scalar::C64 => modulus::<f32>,
                Scalar::C128 => modulus::<f64>,
                _ => modulus::<u16>,
            };
            return Stage::new(run, scalar, scalar.part(), Function::Fixed).into();
        }
        Scalar::C64 => specialized!(unary_loop<Complex<f32>>, level, op, Unary: Negate Conj),
        Scalar::C128 => specialized!(unary_loop<Complex<f64>>, level, op, Unary: Negate Conj),
        Scalar::BC32 | Scalar::C32 => None,
        _ if scalar.is_narrow_float() => match op {
            Unary::Abs | Unary::Negate if scalar.size() == 2 => {
                specialized!(sign_of_half, level, op, Unary: Abs Negate)
            }
            Unary::Abs | Unary::Negate | Unary::Conj => None,
            _ => return through_f32(level, scalar, unary(level, op, Scalar::F32)),
        },
        _ => with_storage!(integer: scalar, T => {
            specialized!(unary_loop<T>, level, op, Unary: Abs Negate Sign Square Not Popcnt CountLeadingZeros)
        }),
    };
    let run = vector.unwrap_or(with_storage!(scalar, T => plain_unary::<T>));
    Stage::new(run, scalar, scalar, Function::Unary(op)).into()
}

fn float_unary<T: Functions>(level: Level, op: Unary) -> Option<Loop<1>> {
    specialized!(unary_loop<T>, level, op, Unary: Abs Negate Sign Square Ceil Floor RoundNearestAfz RoundNearestEven Sqrt)
        .or_else(|| {
            specialized!(unary_function<T>, level, op, Unary: Rsqrt Cbrt Exponential Exp2 ExponentialMinusOne Log Log2
                LogPlusOne Logistic Sine Cosine Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh Erf Lgamma Digamma)
        })
}

pub(super) fn binary(level: Level, op: Binary, scalar: Scalar) -> Kernel<2> {
    let vector = match scalar {
        Scalar::F32 => float_binary::<f32>(level, op),
        Scalar::F64 => float_binary::<f64>(level, op),
        Scalar::C64 => {
            specialized!(binary_loop<Complex<f32>>, level, op, Binary: Add Subtract Multiply)
        }
        Scalar::C128 => specialized!(binary_loop<Complex<f64>>, level, op, Binary: Add Subtract),
        Scalar::BC32 | Scalar::C32 => None,
        _ if scalar.is_narrow_float() => match op {
            Binary::NextAfter => None,
            _ => return through_f32(level, scalar, binary(level, op, Scalar::F32)),
        },
        _ => integer_binary(level, op, scalar),
    };
    let run = vector.unwrap_or(with_storage!(scalar, T => plain_binary::<T>));
    Stage::new(run, scalar, scalar, Function::Binary(op)).into()
}

fn float_binary<T: Functions>(level: Level, op: Binary) -> Option<Loop<2>> {
    specialized!(binary_loop<T>, level, op, Binary: Add Subtract Multiply Divide Maximum Minimum)
        .or_else(|| specialized!(binary_function<T>, level, op, Binary: Power Atan2))
}

fn integer_binary(level: Level, op: Binary, scalar: Scalar) -> Option<Loop<2>> {
    fn signless<T: Native>(level: Level, op: Binary) -> Option<Loop<2>> {
        specialized!(binary_loop<T>, level, op, Binary: Add Subtract Multiply And Or Xor ShiftLeft
            ShiftRightArithmetic ShiftRightLogical)
    }
    let shared = match scalar.size() {
        _ if matches!(op, Binary::Divide | Binary::Remainder) => {
            division::select(level, op, scalar)
        }
        // A narrow integer is extended to its byte, by its sign or by zeros.
        1 if scalar.is_signed() => signless::<i8>(level, op),
        1 => signless::<u8>(level, op),
        2 => signless::<u16>(level, op),
        4 => signless::<u32>(level, op),
        _ => signless::<u64>(level, op),
    };
    shared.or_else(|| with_storage!(integer: scalar, T => specialized!(binary_loop<T>, level, op, Binary: Maximum Minimum)))
}

pub(super) fn predicate(level: Level, predicate: Predicate, scalar: Scalar) -> Kernel<1> {
    let run = match scalar {
        Scalar::F32 => predicate_loop::<f32>(level),
        Scalar::F64 => predicate_loop::<f64>(level),
        _ => return through_f32(level, scalar, self::predicate(level, predicate, Scalar::F32)),
    };
    Stage::new(run, scalar, Scalar::I1, Function::Predicate(predicate)).into()
}

pub(super) fn compare(level: Level, comparison: Comparison, scalar: Scalar) -> Kernel<2> {
    let Comparison { direction, total_order } = comparison;
    let vector = match scalar {
        Scalar::F32 if total_order => {
            specialized!(total_order_loop, level, direction, Direction: Eq Ne Lt Le Gt Ge)
        }
        _ if scalar.is_complex() || (scalar.is_float() && total_order) => None,
        _ if scalar.is_narrow_float() => {
            return through_f32(level, scalar, compare(level, comparison, Scalar::F32));
        }
        _ => {
            with_storage!(real: scalar, T => specialized!(compare_loop<T>, level, direction, Direction: Eq Ne Lt Le Gt Ge))
        }
    };
    let run = vector.unwrap_or(with_storage!(scalar, T => plain_compare::<T>));
    Stage::new(run, scalar, Scalar::I1, Function::Compare(comparison)).into()
}

pub(super) fn select(level: Level, scalar: Scalar) -> Kernel<3> {
    let run = match scalar {
        Scalar::BC32 | Scalar::C32 => select_loop::<[u16; 2]>(level),
        Scalar::C64 => select_loop::<[u32; 2]>(level),
        Scalar::C128 => select_loop::<[u64; 2]>(level),
        _ => match scalar.size() {
            1 => select_loop::<u8>(level),
            2 => select_loop::<u16>(level),
            4 => select_loop::<u32>(level),
            _ => select_loop::<u64>(level),
        },
    };
    Stage::new(run, scalar, scalar, Function::Fixed).into()
}

pub(super) fn clamp(level: Level, scalar: Scalar) -> Kernel<3> {
    let run = match scalar {
        _ if scalar.is_complex() => with_storage!(scalar, T => plain_clamp::<T>),
        _ if scalar.is_narrow_float() => {
            return through_f32(level, scalar, clamp(level, Scalar::F32));
        }
        _ => with_storage!(real: scalar, T => clamp_loop::<T>(level)),
    };
    Stage::new(run, scalar, scalar, Function::Fixed).into()
}

pub(super) fn fma(level: Level, scalar: Scalar) -> Kernel<3> {
    let kernel = |run, scalar| Stage::new(run, scalar, scalar, Function::Fixed).into();
    match scalar {
        Scalar::F32 => kernel(fma_loop::<f32>(level), scalar),
        Scalar::F64 => kernel(fma_loop::<f64>(level), scalar),
        _ => through_f32(level, scalar, kernel(narrow_fma_loop(level), Scalar::F32)),
    }
}

multiversion! {
    fn fma_loop<T: Float>(_setting: &Setting, operands: [&[u8]; 3], out: &mut [u8]) {
        zip!(operands, out, |a: T, b: T, c: T| -> T { T::fma(a, b, c) })
    }
}

multiversion! {
    fn narrow_fma_loop(_setting: &Setting, operands: [&[u8]; 3], out: &mut [u8]) {
        zip!(operands, out, |a: f32, b: f32, c: f32| -> f32 { fma_to_odd(a, b, c) })
    }
}

multiversion! {
    fn unary_loop<T: Native, Op: Constant<Unary>>(setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        let bits = setting.from.bits();
        map!(operands, out, |x: T| -> T { T::unary(Op::VALUE, bits, x) })
    }
}

multiversion! {
    fn tanh(_setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        map!(operands, out, |x: f32| -> f32 { single::tanh_divisor(x) });
        for (out, &x) in bytemuck::cast_slice_mut::<u8, f32>(out).iter_mut().zip(bytemuck::cast_slice(operands[0])) {
            *out = crate::simd::Accumulator::canonical(single::tanh_from(x, *out));
        }
    }
}

multiversion! {
    /// All elements by the usual form, and then by the exact one those for which that gave NaN.
    fn unary_function<T: Functions, Op: Constant<Unary>>(_setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        let mut has_rare = false;
        map!(operands, out, |x: T| -> T {
            let y = T::usual(Op::VALUE, x);
            has_rare |= y.is_nan();
            y
        });
        if has_rare {
            redo_rare::<T>(operands[0], operands[0], out, &|x, _| T::rare(Op::VALUE, x));
        }
    }
}

multiversion! {
    fn binary_function<T: Functions, Op: Constant<Binary>>(_setting: &Setting, operands: [&[u8]; 2], out: &mut [u8]) {
        let mut has_rare = false;
        zip!(operands, out, |a: T, b: T| -> T {
            let y = T::usual_of_two(Op::VALUE, a, b);
            has_rare |= y.is_nan();
            y
        });
        if has_rare {
            redo_rare::<T>(operands[0], operands[1], out, &|a, b| T::rare_of_two(Op::VALUE, a, b));
        }
    }
}

#[inline(never)]
fn redo_rare<T: Functions>(a: &[u8], b: &[u8], out: &mut [u8], rare: &dyn Fn(T, T) -> T) {
    let [a, b]: [&[T]; 2] = [a, b].map(bytemuck::cast_slice);
    for (at, out) in bytemuck::cast_slice_mut::<u8, T>(out).iter_mut().enumerate() {
        if out.is_nan() {
            *out = rare(a[at.min(a.len() - 1)], b[at.min(b.len() - 1)]);
        }
    }
}

multiversion! {
    fn sign_of_half<Op: Constant<Unary>>(_setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        // `f16` and `bf16` keep their signs alike.
        let change = if Op::VALUE == Unary::Abs { codes::abs } else { codes::negate };
        map!(operands, out, |x: u16| -> u16 { change(codes::F16, x.into()) as u16 })
    }
}

multiversion! {
    fn binary_loop<T: Native, Op: Constant<Binary>>(setting: &Setting, operands: [&[u8]; 2], out: &mut [u8]) {
        let bits = setting.from.bits();
        zip!(operands, out, |a: T, b: T| -> T { T::binary(Op::VALUE, bits, a, b) })
    }
}

multiversion! {
    fn predicate_loop<T: Float>(setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        let Function::Predicate(predicate) = setting.function else { unreachable!() };
        map!(operands, out, |x: T| -> u8 { predicate.holds(x.into()).into() })
    }
}

multiversion! {
    fn compare_loop<T: Native, Op: Constant<Direction>>(_setting: &Setting, operands: [&[u8]; 2], out: &mut [u8]) {
        let comparison = Comparison { direction: Op::VALUE, total_order: false };
        zip!(operands, out, |a: T, b: T| -> u8 { T::compare(comparison, a, b).into() })
    }
}

multiversion! {
    fn total_order_loop<Op: Constant<Direction>>(_setting: &Setting, operands: [&[u8]; 2], out: &mut [u8]) {
        let comparison = Comparison { direction: Op::VALUE, total_order: true };
        zip!(operands, out, |a: f32, b: f32| -> u8 { Native::compare(comparison, a, b).into() })
    }
}

multiversion! {
    fn select_loop<T: Pod>(_setting: &Setting, operands: [&[u8]; 3], out: &mut [u8]) {
        zip!(operands, out, |choice: u8, a: T, b: T| -> T { std::hint::select_unpredictable(choice != 0, a, b) })
    }
}

multiversion! {
    fn clamp_loop<T: Native>(setting: &Setting, operands: [&[u8]; 3], out: &mut [u8]) {
        let bits = setting.from.bits();
        zip!(operands, out, |min: T, x: T, max: T| -> T { T::clamp_between(bits, min, x, max) })
    }
}

fn plain_unary<T: Element>(setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
    let Function::Unary(op) = setting.function else { unreachable!() };
    map!(operands, out, |x: T| -> T { T::unary(op, setting.from, x) })
}

fn plain_binary<T: Element>(setting: &Setting, operands: [&[u8]; 2], out: &mut [u8]) {
    let Function::Binary(op) = setting.function else { unreachable!() };
    zip!(operands, out, |a: T, b: T| -> T { T::binary(op, setting.from, a, b) })
}

fn plain_clamp<T: Element>(setting: &Setting, operands: [&[u8]; 3], out: &mut [u8]) {
    zip!(operands, out, |min: T, x: T, max: T| -> T { T::clamp_between(setting.from, min, x, max) })
}

fn plain_compare<T: Element>(setting: &Setting, operands: [&[u8]; 2], out: &mut [u8]) {
    let Function::Compare(comparison) = setting.function else { unreachable!() };
    zip!(operands, out, |a: T, b: T| -> u8 { T::compare(comparison, setting.from, a, b).into() })
}

fn modulus<T: Pod>(setting: &Setting, operands: [&[u8]; 1], out: &mut [u8])
where
    Complex<T>: Element,
{
    map!(operands, out, |z: Complex<T>| -> T { Element::unary(Unary::Abs, setting.from, z).re })
}
