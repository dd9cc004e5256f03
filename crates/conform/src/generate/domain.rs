//! The values on which every right back end agrees about an op, and how to make some up.

use interpreter::Tensor;
use scalar::{Number, Scalar, Specials};

use super::dice::Dice;

/// How far from zero an operand stays where its op is singular there.
const GAP: f64 = 0.25;
/// Without edge values floats stay below this, so that rounding errors stay far below [`GAP`].
const CALM_LIMIT: f64 = 1024.0;
const NARROW_CALM_LIMIT: f64 = 64.0;
/// The spacing of floats whose sums must be exact, and how many such steps a new one is from zero at most.
const STEP: f64 = 0.25;
const USUAL_STEPS: i128 = 8;

/// What an op asks of one operand.
#[derive(Clone, Copy)]
pub(super) struct Domain {
    /// The op jumps, so the operand must not depend on how a back end rounds.
    exact: bool,
    nan: bool,
    negative_zero: bool,
    /// Edge values include the greatest and the least normal float.
    extremes: bool,
    gap: bool,
    /// New floats are halves, which make ties and equal elements.
    coarse: bool,
    range: Option<(i128, i128)>,
    /// Floats are whole multiples of [`STEP`], and no further from zero than so many steps.
    steps: Option<i128>,
}

impl Domain {
    pub(super) const ANY: Domain = Domain {
        exact: false,
        nan: true,
        negative_zero: true,
        extremes: true,
        gap: false,
        coarse: false,
        range: None,
        steps: None,
    };
    pub(super) const EXACT: Domain = Domain::ANY.exact();
    /// For comparisons that must be a total order, and for ops that would show the bits of a NaN.
    pub(super) const ORDERED: Domain = Domain { nan: false, ..Domain::EXACT };
    /// For complex numbers that are ordered. The spec does not say which of two is the lesser if only a zero's sign differs.
    pub(super) const LEXICOGRAPHIC: Domain = Domain { negative_zero: false, ..Domain::EXACT };
    /// For ops that round: an extreme would overflow, or widen the tolerance of the other elements.
    pub(super) const MODERATE: Domain = Domain { extremes: false, ..Domain::ANY };
    pub(super) const NONZERO: Domain = Domain { gap: true, ..Domain::MODERATE };
    pub(super) const POSITIVE: Domain = Domain::NONZERO.within(0, i128::MAX);

    pub(super) const fn exact(self) -> Domain {
        Domain { exact: true, ..self }
    }

    pub(super) const fn coarse(self) -> Domain {
        Domain { coarse: true, ..self }
    }

    /// Whether it has no room for any number but zero, as for a long sum in a narrow type.
    pub(super) fn is_only_zero(self) -> bool {
        self.steps == Some(0) || self.range == Some((0, 0))
    }

    pub(super) const fn within(self, least: i128, greatest: i128) -> Domain {
        Domain { range: Some((least, greatest)), nan: false, ..self }
    }

    /// A sum of `terms` products of `factors` such values fits `scalar`, in any order. The spec leaves integer
    /// overflow open.
    pub(super) fn for_sums(scalar: Scalar, terms: usize, factors: usize) -> Domain {
        let Some((_, greatest)) = scalar.integer_range().filter(|_| scalar.is_integer()) else {
            return Domain::MODERATE;
        };
        let limit = greatest_factor(greatest, terms, factors);
        Domain::ANY.within(-limit, limit)
    }

    /// The same for a sum that a back end may keep in `scalar` or in a wider type. In a narrow float the two would lie
    /// far apart, so there it must be exact.
    pub(super) fn for_accumulation(scalar: Scalar, terms: usize, factors: usize) -> Domain {
        match scalar.float_format().filter(|_| scalar.is_narrow_float()) {
            Some(format) => {
                let steps = greatest_factor(2 << format.mantissa_bits, terms, factors);
                Domain { steps: Some(steps), ..Domain::MODERATE.exact() }
            }
            None => Domain::for_sums(scalar, terms, factors),
        }
    }

    pub(super) fn admits(self, tensor: &Tensor, is_exact: bool) -> bool {
        (is_exact || !self.exact) && tensor.numbers().all(|number| self.holds(number))
    }

    fn holds(self, number: Number) -> bool {
        if let Number::Integer(value) = number {
            return !(self.gap && value == 0)
                && self.range.is_none_or(|(least, greatest)| (least..=greatest).contains(&value));
        }
        parts(number).all(|x| {
            (self.nan || !x.is_nan())
                && (self.negative_zero || x != 0.0 || x.is_sign_positive())
                && !(self.gap && x.abs() < GAP)
                && self.steps.is_none_or(|most| x % STEP == 0.0 && x.abs() <= most as f64 * STEP)
                && self.range.is_none_or(|(low, high)| (low as f64..=high as f64).contains(&x))
        })
    }

    /// `None` if the type has too few values in this domain.
    pub(super) fn draw(
        self,
        dice: &mut Dice,
        scalar: Scalar,
        shape: &[usize],
        edges: bool,
    ) -> Option<Tensor> {
        let is_coarse = dice.percent(25) || self.coarse;
        let float = |dice: &mut Dice| match edges && dice.percent(40) {
            _ if let Some(most) = self.steps.map(|most| most.min(USUAL_STEPS)) => {
                Some(dice.between(-most, most) as f64 * STEP)
            }
            true => self.edge_float(dice, scalar.part()),
            false if is_coarse => Some(dice.between(-5, 5) as f64 / 2.0),
            false => Some(dice.float() * 2.0),
        };
        let mut candidate = || {
            let number = match scalar.integer_range() {
                Some(range) => Number::Integer(self.integer(dice, range, edges)?),
                None => Number::Complex(float(dice)?, float(dice)?),
            };
            let mut stored = [0; 16];
            scalar.write(number, &mut stored);
            let number = scalar.read(&stored);
            (self.holds(number) && is_portable(scalar, number, edges)).then_some(number)
        };
        let numbers = (0..shape.iter().product()).map(|_| (0..64).find_map(|_| candidate()));
        Some(Tensor::from_numbers(scalar, shape, numbers.collect::<Option<Vec<_>>>()?))
    }

    fn integer(self, dice: &mut Dice, of_type: (i128, i128), edges: bool) -> Option<i128> {
        let range = self.range.unwrap_or(of_type);
        let (least, greatest) = (range.0.max(of_type.0), range.1.min(of_type.1));
        let middle = 0.max(least).min(greatest);
        (least <= greatest).then(|| match if edges { dice.size(0, 5) } else { 5 } {
            0 => least,
            1 => greatest,
            2 | 3 => dice.between(least, greatest),
            _ => dice.between(least.max(middle - 8), greatest.min(middle + 8)),
        })
    }

    fn edge_float(self, dice: &mut Dice, scalar: Scalar) -> Option<f64> {
        let format = scalar.float_format()?;
        let mut edges = vec![0.0, 0.0, 0.5, 1.0, 2.5];
        edges.extend((format.specials == Specials::Ieee).then_some(f64::INFINITY));
        edges.extend((format.specials != Specials::Finite).then_some(f64::NAN));
        if self.extremes && format.is_signed() {
            edges.extend([format.max_code(), 1 << format.mantissa_bits].map(|x| format.decode(x)));
        }
        let edge = dice.pick(&edges)?;
        Some(if !edge.is_nan() && dice.percent(50) { -edge } else { edge })
    }
}

/// The greatest number of which `terms` products of `factors` add up to no more than `greatest`.
fn greatest_factor(greatest: i128, terms: usize, factors: usize) -> i128 {
    let fits = |limit: i128| {
        limit.checked_pow(factors as u32).is_some_and(|x| x <= greatest / terms.max(1) as i128)
    };
    let widen =
        |limit: i128, bit: u32| if fits(limit | 1 << bit) { limit | 1 << bit } else { limit };
    (0..64).rev().fold(0, widen)
}

fn parts(number: Number) -> impl Iterator<Item = f64> {
    let (re, im) = number.parts();
    std::iter::once(re).chain(matches!(number, Number::Complex(..)).then_some(im))
}

/// Many back ends flush subnormals, though not those of the types that they only emulate.
fn is_portable(scalar: Scalar, number: Number, edges: bool) -> bool {
    let Some(format) = scalar.part().float_format() else { return true };
    let least_normal = format.decode(1 << format.mantissa_bits);
    let is_subnormal = |x: f64| x != 0.0 && x.abs() < least_normal;
    parts(number).all(|x| {
        let is_emulated = scalar.bits() < 16 && format.is_signed();
        is_emulated || !is_subnormal(x)
    }) && (edges || is_calm(scalar, number))
}

pub(super) fn is_calm(scalar: Scalar, number: Number) -> bool {
    let limit = if scalar.part().bits() < 32 { NARROW_CALM_LIMIT } else { CALM_LIMIT };
    number.as_integer().is_some() || parts(number).all(|x| x.abs() <= limit)
}

/// So short that a sum or a product of two is exact in `f64`.
pub(super) fn is_plain(x: f64) -> bool {
    !x.is_finite() || (x.abs() <= CALM_LIMIT && (x * CALM_LIMIT).fract() == 0.0)
}

/// Whether every back end must come to this result. A rounded one at the end of its type's range may have overflowed.
pub(super) fn is_portable_result(tensor: &Tensor, is_rounded: bool, edges: bool) -> bool {
    let format = tensor.scalar().float_format().filter(|_| is_rounded);
    let greatest = format.map(|format| format.decode(format.max_code()));
    tensor.numbers().all(|number| {
        is_portable(tensor.scalar(), number, edges) && Some(number.parts().0.abs()) != greatest
    })
}
