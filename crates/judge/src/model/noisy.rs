//! How much noise stands for the rounding of each kind of op.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use dialect::build::NewOp;
use dialect::ops::Op;
use dialect::ops::elementwise::{Binary, ElementwiseOp};
use dialect::ops::indexing::IndexingOp;
use dialect::ops::linalg::LinalgOp;
use dialect::ops::reduction::ReductionOp;
use dialect::verify::VerifiedModule;
use interpreter::{Random, noise_attributes};
use ir::{Attribute, OpId, ValueId};
use kernels::noise::Noise;
use scalar::Scalar;

use super::editor::Editor;
use super::flow::is_in_scalar_body;
use super::role::{Role, combines_elements, computed_in, elementwise, is_constant, mantissa_bits};
use super::{Model, factorization};
use crate::Profile;

/// With this for `exact_bits`, only a zero stays.
const ONLY_ZERO: u8 = u8::MAX;
/// A term of so few bits is most likely part of a count.
pub(super) const COUNT_BITS: i32 = 4;
/// A compiler's tree of partial sums has about so many terms in a row.
const TREE_TERMS: f64 = 32.0;
/// Winograd's method loses about so many times as much as a plain convolution.
const WINOGRAD: f32 = 5.0;

/// One op in one noisy run.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) op: OpId,
    pub(super) seed: u32,
    pub(super) gain: f32,
}

/// The error of a sum from left to right is that of its partial sums, and grows as a random walk does. Terms of both
/// signs then err by a share of the terms, and terms of one sign by a share of the result. Both are in half ULPs.
fn walk_of_terms(terms: f64) -> f64 {
    0.8 * (terms - 1.0).max(0.0).sqrt()
}

fn walk_of_result(terms: f64) -> f64 {
    1.0 + 0.6 * (terms - 1.0).max(0.0).sqrt()
}

impl Sample<'_> {
    pub(super) fn shake_operands(&self, editor: &mut Editor, role: Role, operands: &mut [ValueId]) {
        let (module, op) = (self.model.module, self.op);
        let Some(scalar) =
            module[op].results.iter().find_map(|&result| computed_in(module, result))
        else {
            return;
        };
        match role {
            Role::Sum { terms } if terms > 1.0 => {
                let (bits, terms) = self.accumulator(scalar, terms);
                let mut noise = self.half_ulps(walk_of_terms(terms), bits);
                if bits >= 23
                    && matches!(
                        module.op(op),
                        Op::Linalg(LinalgOp::Convolution(_) | LinalgOp::DynamicConv(_))
                    )
                {
                    noise.amplitude *= WINOGRAD;
                }
                if let Op::Linalg(LinalgOp::DotGeneral(dot)) = module.op(op)
                    && self.product_bits().is_none()
                {
                    return self.shake_factors(editor, dot, noise, operands);
                }
                if combines_elements(module, op) {
                    noise.exact_bits = (mantissa_bits(scalar).max(23) - COUNT_BITS) as u8;
                }
                for operand in &mut operands[term_positions(module, op)] {
                    *operand = shake(editor, *operand, noise);
                    if let Some(bits) = self.product_bits() {
                        *operand = shake(editor, *operand, self.half_ulps(1.0, bits));
                    }
                }
            }
            Role::Sum { .. } => {
                if let Some(bits) = self.product_bits() {
                    operands.iter_mut().take(2).for_each(|operand| {
                        *operand = shake(editor, *operand, self.half_ulps(1.0, bits))
                    });
                }
            }
            Role::Factorization { is_normwise } => {
                for operand in operands {
                    *operand = factorization::shake(editor, *operand, self, is_normwise, true);
                }
            }
            // Equal values have equal noise, which would cancel. Their roundings do not, if one product is fused.
            Role::RoundedOnce if let Some(side) = self.fused_into_difference() => {
                let half = self.half_ulps(0.5, mantissa_bits(scalar)).amplitude;
                let noise = match mantissa_bits(scalar) {
                    ..23 => Noise { seed: !self.seed, amplitude: half, ..self.rounding(scalar) },
                    // In its own type so little noise would often round to none, so each element moves by as much.
                    bits => Noise { bias: half.copysign(self.draw()), ..self.half_ulps(0.0, bits) },
                };
                operands[side] = shake(editor, operands[side], noise);
            }
            _ => {}
        }
    }

    /// The operand of a `subtract` that is a product, if the other is computed too.
    fn fused_into_difference(&self) -> Option<usize> {
        let module = self.model.module;
        let is = |op: OpId, wanted: Binary| matches!(elementwise(module.op(op)), Some(ElementwiseOp::Binary(it)) if *it == wanted);
        let is_product = |op: OpId| match self.model.flow.roles[op] {
            Some(Role::Sum { terms }) => terms <= 1.0 && matches!(module.op(op), Op::Linalg(_)),
            role => role.is_some_and(Role::rounds) && is(op, Binary::Multiply),
        };
        is(self.op, Binary::Subtract).then_some(())?;
        let computed = |value| module.definer(value).filter(|_| !is_constant(module, value));
        let sides: Vec<OpId> =
            module[self.op].operand_values().map(computed).collect::<Option<_>>()?;
        sides.into_iter().position(is_product)
    }

    pub(super) fn shake_result(
        &self,
        editor: &mut Editor,
        role: Role,
        index: usize,
        result: ValueId,
        operands: &[ValueId],
    ) -> ValueId {
        let (module, op) = (self.model.module, self.op);
        let Some(scalar) = computed_in(module, module[op].results[index]) else { return result };
        let bits = mantissa_bits(scalar);
        match role {
            Role::Exact | Role::Decision => result,
            Role::RoundedOnce => {
                // A compiler may fold two constants into one, whose rounding moves all elements alike.
                let may_fold = module[op].operand_values().any(|value| is_constant(module, value));
                let bias =
                    if may_fold { self.half_ulps(0.5, bits).amplitude * self.draw() } else { 0.0 };
                shake(editor, result, Noise { bias, ..self.rounding(scalar) })
            }
            Role::Function { ulps, least_scale } => {
                // An approximation errs alike on many values, so a part of its error does not average out.
                let noise = Noise {
                    bias: self.half_ulps(2.0 * ulps / 3.0, bits).amplitude * self.draw(),
                    least_scale: least_scale.max(least_normal(scalar)),
                    exact_bits: if least_scale > 0.0 { 0 } else { ONLY_ZERO },
                    ..self.half_ulps(4.0 * ulps / 3.0, bits)
                };
                shake(editor, result, noise)
            }
            Role::Sum { terms } => {
                let (summed_bits, terms) = self.accumulator(scalar, terms);
                let mut noise = self.rounding(scalar);
                if summed_bits <= bits {
                    noise.amplitude *= walk_of_result(terms) as f32;
                }
                if self.product_bits() == Some(10) {
                    // Some GPUs cut operands off, which shrinks every product.
                    noise.bias = self.half_ulps(1.5, 10).amplitude * self.draw();
                }
                let shaken = shake(editor, result, noise);
                match module.op(op) {
                    Op::Indexing(_) if shaken != result => {
                        where_changed(editor, result, operands[index], shaken)
                    }
                    _ => shaken,
                }
            }
            Role::Factorization { is_normwise } => {
                factorization::shake(editor, result, self, is_normwise, false)
            }
        }
    }

    /// The bits of mantissa in which the op's sums may be kept, and how many terms then stand in a row.
    fn accumulator(&self, result: Scalar, terms: f64) -> (i32, f64) {
        let (module, op, bits) = (self.model.module, self.op, mantissa_bits(result));
        match () {
            _ if bits >= 23 => (bits, terms),
            // Our own sum has no such error, so only one of the two walks counts.
            _ if self.model.profile.narrow_sums => (bits, (terms / 2.0).max(terms.min(TREE_TERMS))),
            // The program itself spells out each narrow addition.
            _ if combines_elements(module, op) => (bits, terms.min(TREE_TERMS)),
            _ => (23, terms),
        }
    }

    fn product_bits(&self) -> Option<i32> {
        product_bits(self.model.module, self.op, self.model.profile)
    }

    pub(super) fn half_ulps(&self, count: f64, bits: i32) -> Noise {
        let amplitude = self.gain * (count * 2_f64.powi(-bits - 1)) as f32;
        Noise { seed: self.seed, amplitude, exact_bits: ONLY_ZERO, ..Noise::default() }
    }

    fn rounding(&self, scalar: Scalar) -> Noise {
        let (module, bits) = (self.model.module, mantissa_bits(scalar));
        let only_adds = combines_elements(module, self.op)
            || matches!(
                elementwise(module.op(self.op)),
                Some(
                    ElementwiseOp::Binary(Binary::Add | Binary::Subtract) | ElementwiseOp::Convert
                )
            );
        // A narrow value is held in `f32`, where it shows whether it needs rounding. Of a wide one that can only be
        // guessed: a sum with few bits has most likely lost none.
        let exact_bits = match bits {
            ..23 if matches!(module.op(self.op), Op::Linalg(_)) => ONLY_ZERO,
            ..23 => (23 - bits) as u8,
            _ if only_adds => (bits as u8).div_ceil(2),
            _ => ONLY_ZERO,
        };
        Noise { exact_bits, least_scale: least_normal(scalar), ..self.half_ulps(1.0, bits) }
    }

    /// From -1 to 1, and the same for all ops of one name, as they share an implementation.
    fn draw(&self) -> f32 {
        let mut hasher = rustc_hash::FxHasher::default();
        self.model.module[self.op].name.bytes().for_each(|byte| byte.hash(&mut hasher));
        Random::new(hasher.finish() ^ u64::from(self.seed)).float() as f32
    }
}

/// The operands of a sum that hold its terms, or their factors.
pub(super) fn term_positions(module: &VerifiedModule, op: OpId) -> Range<usize> {
    let count = module[op].operands.len();
    match module.op(op) {
        Op::Linalg(LinalgOp::BatchNorm(_)) => 0..count,
        Op::Linalg(_) => 0..count.min(2),
        Op::Indexing(IndexingOp::Scatter(scatter)) => scatter.count + 1..count,
        Op::Reduction(ReductionOp::SelectAndScatter(_)) => 1..2,
        _ => 0..module[op].results.len().min(count),
    }
}

/// The bits of mantissa to which the profile lets a product round its operands, if it does.
pub(crate) fn product_bits(module: &VerifiedModule, op: OpId, profile: &Profile) -> Option<i32> {
    let is_product =
        matches!(module.op(op), Op::Linalg(op) if !matches!(op, LinalgOp::BatchNorm(_)));
    let is_single = module[op]
        .operand_values()
        .take(2)
        .any(|value| computed_in(module, value).map(Scalar::part) == Some(Scalar::F32));
    let precisions =
        module[op].attribute("precision_config").and_then(Attribute::as_array).unwrap_or_default();
    let asks = |word: &str| precisions.iter().any(|precision| precision.as_enum() == Some(word));
    match (is_product
        && is_single
        && !asks("HIGHEST")
        && module[op].attribute("algorithm").is_none())
    .then_some(profile)?
    {
        profile if profile.bf16 && !asks("HIGH") => Some(7),
        profile if profile.tf32 => Some(10),
        profile => profile.bf16.then_some(15),
    }
}

/// Whether each of the profile's names allows something that this program could show.
pub(crate) fn is_affected(module: &VerifiedModule, profile: &Profile) -> bool {
    let is_sum = |&op: &OpId| {
        matches!(Role::of(module, op, profile), Role::Sum { .. }) && !is_in_scalar_body(module, op)
    };
    let sums = || module.walk(module.root()).filter(is_sum);
    let is_narrow = |op: OpId| {
        let mut floats = module[op].results.iter().filter_map(|&it| computed_in(module, it));
        floats.any(|scalar| scalar.part().bits() < 32)
    };
    (!(profile.tf32 || profile.bf16)
        || sums().any(|op| product_bits(module, op, profile).is_some()))
        && (!profile.narrow_sums || sums().any(is_narrow))
}

/// Below it the spacing of a type is even. That of a type with the range of `f32` is too fine to matter.
fn least_normal(scalar: Scalar) -> f64 {
    let format = scalar.part().float_format().filter(|format| format.exponent_bits < 8);
    format.map_or(0.0, |format| 2_f64.powi(1 - format.bias))
}

pub(super) fn shakable(scalar: Scalar) -> Scalar {
    match () {
        _ if Noise::accepts(scalar) || !scalar.part().is_float() => scalar,
        _ if scalar.is_complex() => Scalar::C64,
        _ => Scalar::F32,
    }
}

/// The value with noise, in its own type.
pub(super) fn shake(editor: &mut Editor, value: ValueId, noise: Noise) -> ValueId {
    let Some(scalar) = editor.scalar(value).filter(|scalar| scalar.part().is_float()) else {
        return value;
    };
    let wide = editor.convert(value, Some(shakable(scalar)));
    let shaken = editor.custom_call(&[wide], noise_attributes(noise), wide);
    editor.convert(shaken, Some(scalar))
}

/// Only the types with the range of `f32` or more are flushed: the others are computed in `f32`.
pub(super) fn flush(editor: &mut Editor, value: ValueId) -> ValueId {
    match editor.scalar(value).map(Scalar::part) {
        Some(Scalar::BF16 | Scalar::F32 | Scalar::F64) => {
            shake(editor, value, Noise { flush: true, exact_bits: ONLY_ZERO, ..Noise::default() })
        }
        _ => value,
    }
}

/// `shaken` where `result` differs from `before`, so that what a scatter leaves alone stays exact.
fn where_changed(
    editor: &mut Editor,
    result: ValueId,
    before: ValueId,
    shaken: ValueId,
) -> ValueId {
    let before = editor.convert(before, editor.scalar(result));
    editor.derive(result, |builder| {
        let is_same = builder.one(NewOp::compare("EQ", result, before))?;
        builder.one(NewOp::new("select", [is_same, result, shaken]))
    })
}
