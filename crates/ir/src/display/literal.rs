//! Tensor data as `dense<...> : tensor<...>`.

use std::fmt::{self, Write};

use scalar::{Number, Scalar};

use crate::{Float, TensorType};

/// A shortened literal leaves out the middle of each dimension once it has more elements than this.
const MAX_SHOWN: usize = 1000;
/// How many items it keeps at each end of a dimension.
const EDGE: usize = 3;

/// Displays stored elements as an MLIR literal with its type.
#[derive(Clone, Copy)]
pub struct Literal<'a> {
    /// Of static shape.
    pub ty: &'a TensorType,
    /// All elements in row-major order, or one for a splat.
    pub bytes: &'a [u8],
    /// Puts `...` for most elements of a large tensor. Such text cannot be read back.
    pub shortened: bool,
}

impl fmt::Display for Literal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("dense<")?;
        let is_empty = self.bytes.is_empty() || self.ty.shape.element_count() == Some(0);
        if let (Some(scalar), Some(sizes), false) =
            (self.ty.element.storage(), self.ty.shape.sizes(), is_empty)
        {
            let count = self.bytes.len() / scalar.size();
            let is_splat = count == 1 && sizes.iter().any(|&size| size > 1);
            let budget = (self.shortened && count > MAX_SHOWN).then_some(MAX_SHOWN);
            Lists { scalar, budget }.write(f, if is_splat { &[] } else { &sizes }, self.bytes)?;
        }
        write!(f, "> : {}", self.ty)
    }
}

struct Lists {
    scalar: Scalar,
    /// How many more elements a shortened literal may show.
    budget: Option<usize>,
}

impl Lists {
    fn write(&mut self, f: &mut fmt::Formatter<'_>, sizes: &[usize], bytes: &[u8]) -> fmt::Result {
        let Some((&size, inner)) = sizes.split_first() else {
            self.budget = self.budget.map(|left| left.saturating_sub(1));
            return write_element(f, self.scalar, bytes);
        };
        let stride = bytes.len() / size;
        f.write_char('[')?;
        let mut position = 0;
        while position < size {
            f.write_str(if position == 0 { "" } else { ", " })?;
            if self.budget == Some(0) {
                f.write_str("...")?;
                break;
            }
            if self.budget.is_some() && position == EDGE && size > 2 * EDGE {
                f.write_str("..., ")?;
                position = size - EDGE;
            }
            self.write(f, inner, &bytes[position * stride..][..stride])?;
            position += 1;
        }
        f.write_char(']')
    }
}

/// Writes the stored element at the start of `bytes`, so that it reads back with the same bits.
pub fn write_element(out: &mut dyn Write, scalar: Scalar, bytes: &[u8]) -> fmt::Result {
    match scalar.read(bytes) {
        Number::Integer(value) if scalar.is_boolean() => write!(out, "{}", value != 0),
        Number::Integer(value) => write!(out, "{value}"),
        Number::Float(_) => write_float(out, scalar, scalar.read_code(bytes)),
        Number::Complex(..) => {
            out.write_char('(')?;
            write_element(out, scalar.part(), bytes)?;
            out.write_str(", ")?;
            write_element(out, scalar.part(), &bytes[scalar.part().size()..])?;
            out.write_char(')')
        }
    }
}

pub(super) fn write_float(out: &mut dyn Write, scalar: Scalar, code: u64) -> fmt::Result {
    let Some(format) = scalar.float_format().filter(|format| format.decode(code).is_finite())
    else {
        return write!(out, "0x{code:0digits$X}", digits = 2 * scalar.size());
    };
    let exact = format.decode(code);
    // The digits that tell one `f32` from the next are enough, unless rounding them twice goes astray.
    let brief =
        format!("{:e}", exact as f32).parse().ok().filter(|&brief| format.encode(brief) == code);
    write!(out, "{}", Float(brief.unwrap_or(exact)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    fn shown(sizes: &[usize], scalar: Scalar, bytes: &[u8]) -> String {
        Literal { ty: &TensorType::new(Shape::of_sizes(sizes), scalar), bytes, shortened: true }
            .to_string()
    }

    #[test]
    fn floats_have_few_digits_and_specials_are_bits() {
        let values = [0.1_f32, -0.0, 1e30, f32::NEG_INFINITY];
        assert_eq!(
            shown(&[2, 2], Scalar::F32, bytemuck::cast_slice(&values)),
            "dense<[[0.1, -0.0], [1.0e30, 0xFF800000]]> : tensor<2x2xf32>"
        );
    }

    #[test]
    fn a_large_tensor_keeps_its_ends() {
        let values: Vec<i32> = (0..2000).collect();
        assert_eq!(
            shown(&[2, 1000], Scalar::I32, bytemuck::cast_slice(&values)),
            "dense<[[0, 1, 2, ..., 997, 998, 999], [1000, 1001, 1002, ..., 1997, 1998, 1999]]> : tensor<2x1000xi32>"
        );
    }

    #[test]
    fn many_small_dimensions_are_shortened_too() {
        assert!(shown(&[2; 16], Scalar::I8, &[0; 1 << 16]).len() < 8 * MAX_SHOWN);
    }
}
