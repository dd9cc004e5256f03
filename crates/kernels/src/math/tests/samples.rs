//! The `f64` and complex functions against exact values from `samples.py`.
//! `MATH_SAMPLES` may name a larger table than the one beside this file.

use std::collections::BTreeMap;

use num_complex::Complex;
use scalar::Scalar;

use super::Worst;
use crate::math::{Binary, Element, Unary};

fn bound(name: &str, kind: &str) -> f64 {
    match (name, kind) {
        ("Zeta" | "Polygamma", _) => 4.0,
        (_, "real") | ("Abs" | "Square" | "Multiply" | "Divide", _) => 1.0,
        ("Power", _) => 100.0,
        _ => 5.0,
    }
}

/// The functions whose error is measured in ULPs of the result's larger part.
fn may_cancel(name: &str) -> bool {
    matches!(name, "Power" | "Atan2" | "ExponentialMinusOne" | "Logistic")
}

fn evaluate<T: Element>(name: &str, scalar: Scalar, operands: &[T]) -> T {
    let is_named = |op: &dyn std::fmt::Debug| format!("{op:?}") == name;
    match *operands {
        [x] => T::unary(*Unary::ALL.iter().find(|op| is_named(op)).unwrap(), scalar, x),
        [a, b] => T::binary(*Binary::ALL.iter().find(|op| is_named(op)).unwrap(), scalar, a, b),
        _ => panic!("{name} has {} operands", operands.len()),
    }
}

fn spacing(x: f64) -> f64 {
    let size = x.abs().min(f64::MAX.next_down());
    size.next_up() - size
}

#[test]
fn wide_functions_keep_their_bounds() {
    let table = std::env::var_os("MATH_SAMPLES")
        .map_or(include_str!("samples.txt").into(), |path| std::fs::read_to_string(path).unwrap());
    let mut worst = BTreeMap::<_, Worst>::new();
    for line in table.lines() {
        let mut words = line.split(' ');
        let (name, kind) = (words.next().unwrap(), words.next().unwrap());
        let numbers: Vec<f64> = words.map(|word| word.parse().unwrap()).collect();
        let (operands, expected) =
            numbers.split_at(numbers.len() - if kind == "real" { 2 } else { 4 });
        let found = if kind == "real" {
            vec![evaluate(name, Scalar::F64, operands)]
        } else {
            let z: Complex<f64> = evaluate(name, Scalar::C128, bytemuck::cast_slice(operands));
            vec![z.re, z.im]
        };
        let larger_part =
            expected.iter().step_by(2).fold(0.0, |larger, part| part.abs().max(larger));
        for (&found, expected) in found.iter().zip(expected.chunks(2)) {
            let (nearest, offset) = (expected[0], expected[1]);
            let steps = if found == nearest { 0.0 } else { (found - nearest) / spacing(nearest) };
            let note = || format!("{operands:?}: {found:e}, not {nearest:e}");
            let weight =
                if may_cancel(name) { spacing(nearest) / spacing(larger_part) } else { 1.0 };
            worst.entry((kind, name)).or_default().note((steps - offset).abs() * weight, note);
        }
    }
    let kept = worst
        .iter()
        .filter(|((kind, name), worst)| worst.report(&format!("{kind} {name}"), bound(name, kind)));
    assert_eq!(kept.count(), worst.len());
}
