//! Common kinds of fault, which their errors give away.

use std::fmt;

use dialect::ops::Op;
use dialect::ops::linalg::LinalgOp;
use interpreter::Tensor;

use super::execution::Execution;
use super::numbers::{converted, float_tensor, mapped, sample};
use crate::evidence::Elements;
use crate::model::role::mantissa_bits;

/// Fewer wrong numbers show no pattern.
const LEAST_WRONG: usize = 8;
const MOST_SAMPLES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// The results have only so many bits of mantissa.
    FewBits(u32),
    /// They are too large by this share of themselves.
    Scaled(f64),
    MissingTerm {
        is_last: bool,
    },
}

impl Cause {
    pub(super) fn of(it: &Execution, result: usize, truth: &Tensor, wrong: usize) -> Option<Cause> {
        let scalar = it.given[result].scalar();
        (wrong >= LEAST_WRONG && scalar.is_float()).then_some(())?;
        let [truth, ours, given] = [truth, &it.ours[result], &it.given[result]].map(Elements::of);
        let is_number = |&at: &usize| truth.get(at).is_normal() && given.get(at).is_normal();
        let positions = Vec::from_iter(sample(truth.len(), MOST_SAMPLES).filter(is_number));
        (positions.len() >= LEAST_WRONG).then_some(())?;

        let bits = |numbers: &Elements| {
            let all = positions.iter().fold(1 << 52, |all, &at| all | numbers.get(at).to_bits());
            52 - all.trailing_zeros()
        };
        if bits(&given) + 1 < bits(&ours) && bits(&ours) == mantissa_bits(scalar) as u32 {
            return Some(Cause::FewBits(bits(&given)));
        }

        let mut shares =
            Vec::from_iter(positions.iter().map(|&at| given.get(at) / truth.get(at) - 1.0));
        shares.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 5, 9].map(|tenths| shares[shares.len() * tenths / 10]);
        if high - low < median.abs() / 3.0 {
            return Some(Cause::Scaled(median));
        }

        let distance = |other: &Elements| {
            positions.iter().map(|&at| given.minus(other, at).powi(2)).sum::<f64>()
        };
        let is_without = |&is_last: &bool| {
            without_a_term(it, is_last)
                .any(|short| distance(&Elements::of(&short)) < distance(&truth) / 10.0)
        };
        [true, false].into_iter().find(is_without).map(|is_last| Cause::MissingTerm { is_last })
    }

    /// Cutting operands short, or keeping a narrow sum, makes results smaller.
    pub(super) fn may_be_rounding(self) -> bool {
        matches!(self, Cause::Scaled(share) if share < 0.0)
    }

    pub fn name(self) -> &'static str {
        match self {
            Cause::FewBits(_) => "few-bits",
            Cause::Scaled(_) => "scaled",
            Cause::MissingTerm { .. } => "missing-term",
        }
    }
}

/// For each contracted axis of a product, its result without the first or the last index there.
fn without_a_term(it: &Execution, is_last: bool) -> impl Iterator<Item = Tensor> {
    let axes = match it.op.op {
        Op::Linalg(LinalgOp::DotGeneral(dot)) => &dot.lhs.contracting[..],
        _ => &[],
    };
    axes.iter().filter_map(move |&axis| {
        let lhs = float_tensor(&it.operands[0]).filter(|lhs| !lhs.is_empty())?;
        let (size, stride) = (lhs.shape()[axis], lhs.shape()[axis + 1..].iter().product::<usize>());
        let (left_out, mut position) = (if is_last { size - 1 } else { 0 }, 0);
        let short = mapped(lhs, |element| {
            if position / stride % size == left_out {
                element.fill(0.0);
            }
            position += 1;
        });
        let mut operands = it.operands.clone();
        operands[0] = converted(&short, lhs.scalar()).into();
        it.in_own_types(operands).ok()?.pop()
    })
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Cause::FewBits(bits) => write!(f, "the results keep only {bits} bits of mantissa"),
            Cause::Scaled(share) => {
                let digits = (2.0 - share.abs().log10().floor()).clamp(0.0, 17.0) as usize;
                write!(f, "the results are {:.digits$} times what they should be", 1.0 + share)
            }
            Cause::MissingTerm { is_last } => {
                write!(f, "each sum lacks its {} term", if is_last { "last" } else { "first" })
            }
        }
    }
}
