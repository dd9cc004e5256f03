//! Holds one tensor against another, element by element.

use ir::diagnostic::{Finding, Kind};
use ir::display::write_element;
use scalar::{FloatFormat, Number};
use spec::rule;

use super::Tolerance;
use super::spread::{Spread, magnitude};
use interpreter::Tensor;

/// A back end's gap may be this many times that between our own runs.
const GAP_MULTIPLE: f64 = 8.0;
/// Back ends approximate functions in the wide types, and compute the narrow types in a wide one.
const WIDE_ULPS: f64 = 8.0;
const NARROW_ULPS: f64 = 1.0;

pub(super) enum Allowance {
    Stated(Tolerance),
    Derived(Spread),
}

/// How a tensor differs from ours.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// How many elements differ by more than is allowed, and how many there are.
    pub count: usize,
    pub total: usize,
    /// Of the element that is furthest past what is allowed for it.
    pub index: Vec<usize>,
    /// That element, as MLIR spells it.
    pub ours: String,
    pub theirs: String,
    pub difference: f64,
    pub allowed: f64,
    /// False where a change of rounding, or of a sign that is arbitrary, moves our own result as far.
    pub is_sure: bool,
}

impl Mismatch {
    /// `name` is that of the tensor, such as `result_0`.
    pub fn diagnostic(&self, name: &str) -> Finding {
        let Mismatch { count, total, index, ours, theirs, difference, allowed, is_sure } = self;
        let message = format!(
            "{name}: {count} of {total} elements differ; the worst is at {index:?}, where the program gives {ours} and {theirs} \
             was expected: off by {difference:.3e}, with {allowed:.3e} allowed"
        );
        match is_sure {
            true => Finding::new(Kind::Invalid, rule::expect::mismatch, message),
            false => Finding::cannot_judge(rule::expect::unstable, format!("cannot judge {message}"))
                .help("on these inputs rounding or an arbitrary sign can move this tensor as far; state a tolerance, or use other inputs"),
        }
    }
}

pub(super) fn compare(ours: &Tensor, theirs: &Tensor, allowance: &Allowance) -> Option<Mismatch> {
    if ours.bytes() == theirs.bytes() {
        return None;
    }
    let (mut count, mut worst) = (0, None::<(f64, usize, f64, f64)>);
    for (position, difference, allowed) in faults(ours, theirs, allowance) {
        count += 1;
        let excess = if allowed > 0.0 { difference / allowed } else { difference / f64::EPSILON };
        if worst.is_none_or(|worst| excess > worst.0) {
            worst = Some((excess, position, difference, allowed));
        }
    }
    let (_, position, difference, allowed) = worst?;
    let spelt = |tensor: &Tensor| {
        let mut text = String::new();
        write_element(&mut text, tensor.scalar(), tensor.element(position).bytes())
            .map_or(String::new(), |()| text)
    };
    let shape = ours.shape();
    let index = (0..shape.len())
        .map(|axis| position / shape[axis + 1..].iter().product::<usize>() % shape[axis])
        .collect();
    Some(Mismatch {
        count,
        total: ours.len(),
        index,
        ours: spelt(ours),
        theirs: spelt(theirs),
        difference,
        allowed,
        is_sure: true,
    })
}

/// Every element of `theirs` is within `spread` of ours, or is one that another of our runs gives.
pub(super) fn is_within(
    ours: &Tensor,
    theirs: &Tensor,
    spread: Spread,
    others: &[&Tensor],
) -> bool {
    let (scalar, mut rounded) = (ours.scalar(), [0; 16]);
    // A jump has a size, so it is not multiplied as noise is.
    let reach = Spread { absolute: spread.absolute * 2.0 / GAP_MULTIPLE, ..spread };
    faults(ours, theirs, &Allowance::Derived(reach)).all(|(position, ..)| {
        others.iter().any(|other| {
            scalar.write(other.number(position), &mut rounded);
            distance(scalar.read(&rounded), theirs.number(position)) == 0.0
        })
    })
}

/// The position, difference and allowance of each element that does not pass.
fn faults<'a>(
    ours: &'a Tensor,
    theirs: &'a Tensor,
    allowance: &'a Allowance,
) -> impl Iterator<Item = (usize, f64, f64)> + 'a {
    let format = ours.scalar().part().float_format();
    let typical = if matches!(allowance, Allowance::Derived(_)) && format.is_some() {
        typical_magnitude(ours)
    } else {
        0.0
    };
    ours.numbers().zip(theirs.numbers()).enumerate().filter_map(move |(position, (a, b))| {
        let difference = distance(a, b);
        let size = [a.parts().0, a.parts().1]
            .into_iter()
            .filter(|part| part.is_finite())
            .fold(0.0, |size, part| part.abs().max(size));
        let allowed = match (format.filter(|_| difference > 0.0), allowance) {
            (None, _) => 0.0,
            (Some(format), Allowance::Stated(Tolerance { ulp, .. }))
                if *ulp > 0 && is_within_ulps(format, a, b, *ulp) =>
            {
                return None;
            }
            (Some(format), Allowance::Stated(Tolerance { atol, rtol, ulp }))
                if difference > atol + rtol * size =>
            {
                return Some((
                    position,
                    difference,
                    (atol + rtol * size).max(*ulp as f64 * spacing(format, size)),
                ));
            }
            (Some(_), Allowance::Stated(_)) => return None,
            (Some(format), Allowance::Derived(spread)) => {
                // Some back ends flush subnormals, which costs the wide types and bf16 next to nothing.
                let flushed = if format.exponent_bits >= 8 {
                    format.decode(1 << format.mantissa_bits)
                } else {
                    0.0
                };
                let last_rounding = match format.mantissa_bits {
                    ..23 => NARROW_ULPS * spacing(format, size),
                    _ => WIDE_ULPS * spacing(format, size.max(typical)),
                };
                GAP_MULTIPLE * spread.at(size) + last_rounding + flushed
            }
        };
        (difference > allowed).then_some((position, difference, allowed))
    })
}

/// Zero for equal values and between NaNs; infinite between a number and what is none.
fn distance(a: Number, b: Number) -> f64 {
    let between = |a: f64, b: f64| match (a - b).abs() {
        _ if a == b || (a.is_nan() && b.is_nan()) => 0.0,
        gap if gap.is_nan() => f64::INFINITY,
        gap => gap,
    };
    match (a, b) {
        (Number::Integer(a), Number::Integer(b)) => a.abs_diff(b) as f64,
        _ => between(a.parts().0, b.parts().0).max(between(a.parts().1, b.parts().1)),
    }
}

fn is_within_ulps(format: FloatFormat, a: Number, b: Number, ulps: u64) -> bool {
    let near = |a: f64, b: f64| match a.is_finite() && b.is_finite() {
        true => format.ordinal(format.encode(a)).abs_diff(format.ordinal(format.encode(b))) <= ulps,
        false => a == b || (a.is_nan() && b.is_nan()),
    };
    near(a.parts().0, b.parts().0) && near(a.parts().1, b.parts().1)
}

/// The distance from a value of this magnitude to its neighbour.
fn spacing(format: FloatFormat, magnitude: f64) -> f64 {
    let code = format.encode(magnitude).min(format.max_code() - 1);
    format.decode(code + 1) - format.decode(code)
}

/// The lower quartile, so that masks and padding of huge values do not set the scale.
fn typical_magnitude(tensor: &Tensor) -> f64 {
    let mut sizes: Vec<f64> = tensor
        .numbers()
        .map(|number| magnitude(number.parts()))
        .filter(|size| size.is_finite())
        .collect();
    match sizes.len() {
        0 => 0.0,
        count => *sizes.select_nth_unstable_by((count - 1) / 4, f64::total_cmp).1,
    }
}
