//! Compares two tensors for a check, and words its failure.

use dialect::ops::check::Closeness;
use ir::diagnostic::{Finding, counted};
use scalar::{FloatFormat, Number, Scalar};
use spec::rule;

use crate::{Result, Tensor};

/// How many differing elements a failure lists.
const MOST_SHOWN: usize = 3;

/// Fails in the name of `check` unless every element of `found` is near enough to that of `expected`.
pub(crate) fn require_close(
    check: &str,
    closeness: Closeness,
    found: &Tensor,
    expected: &Tensor,
) -> Result<()> {
    if found.scalar() != expected.scalar() || found.shape() != expected.shape() {
        let message =
            format!("`{check}` failed: expected a `{}`, found a `{}`", expected.ty(), found.ty());
        return Err(Finding::invalid(rule::check::operands, message));
    }
    let scalar = found.scalar();
    let pairs = found.numbers().zip(expected.numbers()).enumerate();
    let mut failures = pairs.filter(|&(_, (a, b))| !passes(closeness, scalar, a, b));
    let describe = |(position, (a, b)): (usize, (Number, Number))| {
        let place = if found.rank() == 0 {
            String::new()
        } else {
            format!("at {:?} ", index_of(position, found.shape()))
        };
        format!("{place}found {}, expected {}", spell(scalar, a), spell(scalar, b))
    };
    let shown: Vec<String> = failures.by_ref().take(MOST_SHOWN).map(describe).collect();
    if shown.is_empty() {
        return Ok(());
    }
    let demand = match closeness {
        _ if scalar.integer_range().is_some() => "equal".to_owned(),
        Closeness::Equal => "equal".to_owned(),
        Closeness::Absolute(tolerance) => format!("within {tolerance:e}"),
        Closeness::Ulps { least: 0, most } => format!("within {most} ULP"),
        Closeness::Ulps { least, most } => format!("{least} to {most} ULP apart"),
    };
    let (count, total) = (shown.len() + failures.count(), counted(found.len(), "element"));
    let message =
        format!("`{check}` failed, with {count} of {total} not {demand}: {}", shown.join("; "));
    Err(Finding::invalid(rule::check::holds, message))
}

fn passes(closeness: Closeness, scalar: Scalar, a: Number, b: Number) -> bool {
    let Some(format) = scalar.part().float_format() else {
        return a.as_integer() == b.as_integer();
    };
    let (a, b) = (a.parts(), b.parts());
    let parts = [(a.0, b.0), (a.1, b.1)];
    match closeness {
        Closeness::Equal => parts.iter().all(|&(a, b)| equal(a, b)),
        Closeness::Absolute(tolerance) => parts.iter().all(|&(a, b)| {
            equal(a, b) || a.is_finite() && b.is_finite() && (a - b).abs() <= tolerance
        }),
        Closeness::Ulps { least, most } => {
            let [real, imaginary] = parts.map(|(a, b)| ulps_apart(format, a, b));
            (least..=most).contains(&real.max(imaginary))
        }
    }
}

fn equal(a: f64, b: f64) -> bool {
    a == b || a.is_nan() && b.is_nan()
}

fn ulps_apart(format: FloatFormat, a: f64, b: f64) -> u64 {
    let ordinal = |value| format.ordinal(format.encode(value));
    match () {
        _ if equal(a, b) => 0,
        _ if a.is_finite() && b.is_finite() => ordinal(a).abs_diff(ordinal(b)),
        _ => u64::MAX,
    }
}

fn index_of(mut position: usize, shape: &[usize]) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    for (coordinate, size) in index.iter_mut().zip(shape).rev() {
        (*coordinate, position) = (position % size, position / size);
    }
    index
}

fn spell(scalar: Scalar, number: Number) -> String {
    let float = |value: f64| {
        if scalar.part() == Scalar::F64 {
            format!("{value:?}")
        } else {
            format!("{:?}", value as f32)
        }
    };
    match (number.as_integer(), number.parts()) {
        (Some(value), _) if scalar.is_boolean() => (value != 0).to_string(),
        (Some(value), _) => value.to_string(),
        (None, (real, imaginary)) if scalar.is_complex() => {
            format!("({}, {})", float(real), float(imaginary))
        }
        (None, (real, _)) => float(real),
    }
}
