//! The finite values of an element type, counted in order with zero at 0.

use ir::Element;
use scalar::{FloatFormat, Number, Scalar};

/// For a complex type, the values of its parts.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) scalar: Scalar,
    pub(super) format: Option<FloatFormat>,
    pub(super) least: i128,
    pub(super) greatest: i128,
}

impl Line {
    pub(super) fn of(scalar: Scalar) -> Line {
        let format = scalar.part().float_format();
        let (least, greatest) = match format {
            Some(format) => {
                let top = i128::from(format.max_code());
                (if format.is_signed() { -top } else { 0 }, top)
            }
            None => scalar.integer_range().unwrap_or((0, 1)),
        };
        Line { scalar, format, least, greatest }
    }

    /// A quantized type may use only a part of its storage.
    pub(super) fn of_element(element: &Element) -> Option<Line> {
        let line = Line::of(element.storage()?);
        Some(element.as_quantized().map_or(line, |quantized| Line {
            least: quantized.storage_min.into(),
            greatest: quantized.storage_max.into(),
            ..line
        }))
    }

    /// Of the nearest value.
    pub(super) fn position(self, number: Number) -> i128 {
        let real = number.parts().0;
        let position = match (self.format, number) {
            (Some(format), _) => {
                let code = i128::from(format.encode(real.abs()).min(format.max_code()));
                if real < 0.0 { -code } else { code }
            }
            (None, Number::Integer(value)) => value,
            (None, _) => real.round() as i128,
        };
        position.clamp(self.least, self.greatest)
    }

    /// Past an end, that end.
    pub(super) fn at(self, position: i128) -> Number {
        let position = position.clamp(self.least, self.greatest);
        let Some(format) = self.format else { return Number::Integer(position) };
        let magnitude = format.decode(position.unsigned_abs() as u64);
        Number::Float(if position < 0 { -magnitude } else { magnitude })
    }

    /// The value that is `steps` on from the nearest one.
    pub(super) fn near(self, number: Number, steps: i128) -> Number {
        self.at(self.position(number) + steps)
    }

    pub(super) fn largest(self) -> f64 {
        self.at(self.greatest).parts().0
    }

    /// Zero for integers.
    pub(super) fn least_normal(self) -> f64 {
        self.format.map_or(0.0, |format| format.decode(1 << format.mantissa_bits))
    }
}

/// The real part, or both parts of a complex number.
pub(super) fn parts(number: Number) -> impl Iterator<Item = f64> {
    let (re, im) = number.parts();
    [re, im].into_iter().take(1 + usize::from(matches!(number, Number::Complex(..))))
}

pub(super) fn negated(number: Number) -> Number {
    match number {
        Number::Integer(value) => Number::Integer(-value),
        _ => Number::Float(-number.parts().0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_the_finite_values_of_every_type_in_order() {
        for line in Scalar::ALL.iter().map(|&scalar| Line::of(scalar)) {
            let mut positions = vec![line.least, 0, 1, line.greatest];
            positions.dedup();
            let values = Vec::from_iter(positions.iter().map(|&it| line.at(it).parts().0));
            assert!(values.is_sorted() && values.iter().all(|it| it.is_finite()), "{values:?}");
            for position in positions {
                assert_eq!(line.position(line.at(position)), position, "{}", line.scalar);
            }
            assert_eq!(line.position(Number::Float(f64::INFINITY)), line.greatest);
        }
    }
}
