//! The plain figures of a comparison, which need no allowance.

use interpreter::Tensor;
use scalar::Scalar;

use super::Elements;

/// An error is infinite between a number and what is none. The other figures leave such elements out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    pub largest_error: f64,
    /// The position of the element that has it.
    pub largest_at: usize,
    /// The L2 norm of the error, as a share of that of our tensor.
    pub relative_error: f64,
    /// Pearson's. It is 1 for equal tensors, and otherwise absent if either is constant.
    pub correlation: Option<f64>,
}

impl Figures {
    pub fn between(ours: &Tensor, theirs: &Tensor) -> Figures {
        let mut figures = Figures {
            largest_error: 0.0,
            largest_at: 0,
            relative_error: 0.0,
            correlation: Some(1.0),
        };
        if ours.bytes() == theirs.bytes() {
            return figures;
        }
        let elements = Elements::of(ours);
        // Squares of `f64` must not leave its range, nor may a large mean drown the variance.
        let largest =
            || (0..elements.len()).map(|at| elements.size(at)).fold(f64::MIN_POSITIVE, f64::max);
        let unit = if ours.scalar().part() == Scalar::F64 { largest().recip() } else { 1.0 };
        let origin =
            (0..elements.len()).map(|at| elements.get(at)).find(|x| x.is_finite()).unwrap_or(0.0)
                * unit;
        let [mut count, mut x, mut d, mut xx, mut xd, mut dd, mut norm] = [0.0; 7];
        elements.for_each_run(&Elements::of(theirs), |start, numbers, differences| {
            for (at, (&number, &difference)) in (start..).zip(numbers.iter().zip(differences)) {
                if difference.abs() > figures.largest_error {
                    (figures.largest_error, figures.largest_at) =
                        (difference.abs(), elements.element(at));
                }
                if number.is_finite() && difference.is_finite() {
                    let (shifted, difference) = (number * unit - origin, difference * unit);
                    (count, x, d) = (count + 1.0, x + shifted, d + difference);
                    (xx, xd, dd) = (
                        xx + shifted * shifted,
                        xd + shifted * difference,
                        dd + difference * difference,
                    );
                    norm += (shifted + origin) * (shifted + origin);
                }
            }
        });
        if dd > 0.0 {
            let (own, shared, other) = (xx - x * x / count, xd - x * d / count, dd - d * d / count);
            let correlation = (own + shared) / (own * (own + 2.0 * shared + other)).sqrt();
            figures.relative_error = (dd / norm).sqrt();
            figures.correlation = correlation.is_finite().then(|| correlation.clamp(-1.0, 1.0));
        }
        figures
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(ours: &[f64], theirs: &[f64]) -> Figures {
        let tensor =
            |values: &[f64]| Tensor::from_vec(Scalar::F64, &[values.len()], values.to_vec());
        Figures::between(&tensor(ours), &tensor(theirs))
    }

    #[test]
    fn figures_are_those_of_the_textbook_at_any_scale() {
        for unit in [1.0, 1e-200, 1e200] {
            let found = figures(
                &[1.0, 2.0, 3.0, 4.0].map(|x| x * unit),
                &[1.0, 3.0, 2.0, 4.0].map(|x| x * unit),
            );
            assert!((found.correlation.unwrap() - 0.8).abs() < 1e-12);
            assert!((found.relative_error - (2.0_f64 / 30.0).sqrt()).abs() < 1e-12);
        }
    }

    #[test]
    fn a_nan_is_the_largest_error_and_a_constant_has_no_correlation() {
        let found = figures(&[1.0, 1.0, 1.0], &[1.0, 2.0, f64::NAN]);
        assert_eq!(
            (found.largest_error, found.largest_at, found.correlation),
            (f64::INFINITY, 2, None)
        );
    }
}
