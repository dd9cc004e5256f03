//! Kernels for `convert` and `reduce_precision`.

use bytemuck::Pod;
use num_complex::Complex;
use once_cell::race::OnceBox;
use scalar::Scalar;

use super::loops::{map, zip};
use super::{Function, Kernel, Loop, Setting, Stage};
use crate::math::encoding::{Encoder, shift_to_nearest};
use crate::math::{Comparison, Direction, Element, Float, Native, codes, single, unused_bits};
use crate::simd::narrow::{from_f16, to_f16};
use crate::simd::{Level, multiversion};
use crate::with_storage;

pub(super) fn kernel(level: Level, from: Scalar, to: Scalar) -> Kernel<1> {
    // Passing through a float that holds the operand exactly still rounds only once.
    let exact = match from {
        _ if from.is_complex() || to.is_complex() => None,
        _ if from.is_narrow_float() => Some(Scalar::F32),
        _ if from.is_float() || !to.is_narrow_float() => None,
        _ if from.size() <= 2 => Some(Scalar::F32),
        _ => (from.size() == 4).then_some(Scalar::F64),
    };
    match exact {
        Some(exact) if exact != to => Kernel {
            before: Some(stage(level, from, exact)),
            main: stage(level, exact, to),
            after: None,
        },
        _ => stage(level, from, to).into(),
    }
}

/// One loop from one type to another.
pub(super) fn stage(level: Level, from: Scalar, to: Scalar) -> Stage<1> {
    let run: Loop<1> = match (from, to) {
        (Scalar::BF16, Scalar::F32) => from_bf16(level),
        (Scalar::F16, Scalar::F32) => from_f16::<Setting>(level),
        (_, Scalar::F32) if from.is_narrow_float() => from_byte_float,
        (Scalar::F32, Scalar::BF16) => to_bf16(level),
        (Scalar::F32, Scalar::F16) => to_f16::<Setting>(level),
        (Scalar::F32, Scalar::F8E5M3FNU | Scalar::F8E8M0FNU) => to_narrow_float::<f32, u8>(level),
        (Scalar::F32, _) if to.is_narrow_float() => to_byte_float(level),
        (Scalar::F64, Scalar::BF16 | Scalar::F16) => to_narrow_float::<f64, u16>(level),
        (Scalar::F64, _) if to.is_narrow_float() => to_narrow_float::<f64, u8>(level),
        (Scalar::F32, Scalar::C64) => cast::<f32, Complex<f32>>(level),
        (Scalar::F64, Scalar::C128) => cast::<f64, Complex<f64>>(level),
        (Scalar::C64, Scalar::F32) => cast::<Complex<f32>, f32>(level),
        (Scalar::C128, Scalar::F64) => cast::<Complex<f64>, f64>(level),
        _ if [from, to].iter().any(|scalar| scalar.is_complex() || scalar.is_narrow_float()) => {
            with_storage!(to, T => plain::<T>)
        }
        (_, Scalar::I1) => with_storage!(real: from, T => to_boolean::<T>(level)),
        _ => with_storage!(real: from, T => with_storage!(real: to, U => cast::<T, U>(level))),
    };
    Stage::new(run, from, to, Function::Fixed)
}

pub(super) fn complex(level: Level, part: Scalar, whole: Scalar) -> Kernel<2> {
    multiversion! {
        fn pairs<T: Pod>(_setting: &Setting, operands: [&[u8]; 2], out: &mut [u8]) {
            zip!(operands, out, |re: T, im: T| -> [T; 2] { [re, im] })
        }
    }
    let run = match part.size() {
        2 => pairs::<u16>(level),
        4 => pairs::<u32>(level),
        _ => pairs::<u64>(level),
    };
    Stage::new(run, part, whole, Function::Fixed).into()
}

pub(super) fn reduce_precision(
    level: Level,
    scalar: Scalar,
    exponent_bits: u32,
    mantissa_bits: u32,
) -> Kernel<1> {
    let run = match scalar {
        Scalar::F32 => reduce_single(level),
        _ => with_storage!(real: scalar, T => plain_reduce::<T>),
    };
    Stage::new(run, scalar, scalar, Function::ReducePrecision { exponent_bits, mantissa_bits })
        .into()
}

/// A conversion from `T` to an element type of `bits` bits that is stored as `Self`.
trait CastFrom<T>: Pod {
    fn cast_from(x: T, bits: u32) -> Self;
}

macro_rules! casts {
    ($($to:ty)*) => {$(
        casts!(@wrap $to: i8 i16 i32 i64 u8 u16 u32 u64);
        casts!(@saturate $to: f32 f64);
        casts!(@round $to: f32 f64);
    )*};
    (@wrap $to:ty: $($from:ty)*) => {$(
        impl CastFrom<$from> for $to {
            #[inline(always)]
            fn cast_from(x: $from, bits: u32) -> Self {
                let unused = unused_bits(Self::BITS, bits);
                (x as Self) << unused >> unused
            }
        }
    )*};
    (@saturate $to:ty: $($from:ty)*) => {$(
        impl CastFrom<$from> for $to {
            #[inline(always)]
            fn cast_from(x: $from, bits: u32) -> Self {
                let unused = unused_bits(Self::BITS, bits);
                if Self::BITS == 64 {
                    return x as Self;
                }
                // `as` saturates too, but one element at a time.
                let (least, greatest) = ((Self::MIN >> unused) as f64, (Self::MAX >> unused) as f64);
                let whole = f64::from(x.trunc()).max(least).min(greatest);
                if x.is_nan() { 0 } else { (whole + single::WIDE_ROUNDER).to_bits() as Self }
            }
        }
    )*};
    (@round $from:ty: $($to:ty)*) => {$(
        impl CastFrom<$from> for $to {
            #[inline(always)]
            fn cast_from(x: $from, _: u32) -> Self {
                x as Self
            }
        }
    )*};
}

casts!(i8 i16 i32 i64 u8 u16 u32 u64);

macro_rules! float_casts {
    ($($type:ty)*) => {$(
        impl<T: Float> CastFrom<T> for $type {
            #[inline(always)]
            fn cast_from(x: T, _: u32) -> Self {
                Self::rounded(x.into())
            }
        }

        impl CastFrom<Complex<$type>> for $type {
            #[inline(always)]
            fn cast_from(z: Complex<$type>, _: u32) -> Self {
                z.re.canonical()
            }
        }

        impl CastFrom<$type> for Complex<$type> {
            #[inline(always)]
            fn cast_from(x: $type, _: u32) -> Self {
                Self::new(x.canonical(), 0.0)
            }
        }
    )*};
}

float_casts!(f32 f64);

multiversion! {
    fn cast<T: Pod, U: CastFrom<T>>(setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        let bits = setting.to.bits();
        map!(operands, out, |x: T| -> U { U::cast_from(x, bits) })
    }
}

multiversion! {
    fn to_boolean<T: Native>(_setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        let differs = Comparison { direction: Direction::Ne, total_order: false };
        map!(operands, out, |x: T| -> u8 { T::compare(differs, x, T::zeroed()).into() })
    }
}

multiversion! {
    fn from_bf16(_setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        map!(operands, out, |code: u16| -> f32 { f32::from_bits(u32::from(code) << 16).canonical() })
    }
}

multiversion! {
    fn to_bf16(_setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        map!(operands, out, |x: f32| -> u16 {
            if x.is_nan() { codes::BF16.nan_code() as u16 } else { shift_to_nearest(x.to_bits(), 16) as u16 }
        })
    }
}

multiversion! {
    fn to_byte_float(setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        let Some(encoder) = setting.to.float_format().map(Encoder::new) else { unreachable!() };
        map!(operands, out, |x: f32| -> u8 { encoder.encode(x) as u8 })
    }
}

/// The value of each code of each one-byte float, by the type's place in [`Scalar::ALL`].
static BYTE_FLOATS: [OnceBox<[f32; 256]>; Scalar::ALL.len()] = [const { OnceBox::new() }; _];

fn from_byte_float(setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
    let values = BYTE_FLOATS[setting.from as usize].get_or_init(|| {
        Box::new(std::array::from_fn(|code| {
            f32::from_number(Scalar::F32, setting.from.read(&[code as u8]))
        }))
    });
    map!(operands, out, |code: u8| -> f32 { values[usize::from(code)] })
}

multiversion! {
    fn to_narrow_float<T: Float, Code: CastFrom<u64>>(setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        let Some(format) = setting.to.float_format() else { unreachable!() };
        map!(operands, out, |x: T| -> Code { Code::cast_from(format.encode(x.into()), 8) })
    }
}

multiversion! {
    fn reduce_single(setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
        let Function::ReducePrecision { exponent_bits, mantissa_bits } = setting.function else { unreachable!() };
        map!(operands, out, |code: u32| -> u32 {
            codes::reduce_precision(codes::F32, code.into(), exponent_bits, mantissa_bits) as u32
        })
    }
}

fn plain_reduce<T: Element>(setting: &Setting, operands: [&[u8]; 1], out: &mut [u8]) {
    let Function::ReducePrecision { exponent_bits, mantissa_bits } = setting.function else {
        unreachable!()
    };
    map!(operands, out, |x: T| -> T {
        T::reduce_precision(setting.from, x, exponent_bits, mantissa_bits)
    })
}

fn plain<T: Element>(setting: &Setting, [operand]: [&[u8]; 1], out: &mut [u8]) {
    for (out, x) in
        bytemuck::cast_slice_mut(out).iter_mut().zip(operand.chunks_exact(setting.from.size()))
    {
        *out = T::from_number(setting.to, setting.from.read(x));
    }
}
