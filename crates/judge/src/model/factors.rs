//! The noise of a product's sums, which is put on its factors.

use dialect::build::NewOp;
use dialect::ops::linalg::{DotAlgorithm, DotGeneral, PrecisionType};
use interpreter::{Random, Tensor};
use ir::{Attribute, ValueId};
use kernels::noise::Noise;
use scalar::{Number, Scalar};

use super::editor::{Editor, constant};
use super::noisy::{Sample, shakable, shake};
use super::role::mantissa_bits;

/// A product's operand from this size on is left alone if the other is much smaller: it is a weight.
const LEAST_WEIGHT: i64 = 1 << 14;

impl Sample<'_> {
    pub(super) fn shake_factors(
        &self,
        editor: &mut Editor,
        dot: &DotGeneral,
        noise: Noise,
        operands: &mut [ValueId],
    ) {
        let size = |value: ValueId| {
            editor.type_of(value).as_tensor().and_then(|tensor| tensor.shape.element_count())
        };
        let sizes = [size(operands[0]), size(operands[1])];
        let smaller = match sizes {
            [Some(lhs), Some(rhs)]
                if lhs.max(rhs) >= LEAST_WEIGHT.max(lhs.min(rhs).saturating_mul(2)) =>
            {
                Some(usize::from(rhs < lhs))
            }
            _ => None,
        };
        let keeps_type = dot.algorithm.is_some_and(|it| !self.spell_out(editor, it, operands));
        for side in smaller.map_or(0..2, |side| side..side + 1) {
            // The noise of an `f32` sum would be rounded away in a narrow factor's own type.
            let stored = editor.scalar(operands[side]);
            let wide = editor.convert(operands[side], stored.map(shakable));
            let shaken = match smaller {
                Some(_) => {
                    let apart =
                        self.set_apart(editor, wide, &[&dot.lhs, &dot.rhs][side].contracting);
                    shake(editor, apart, noise)
                }
                None => shake(editor, wide, Noise { amplitude: noise.amplitude * 0.7, ..noise }),
            };
            operands[side] = editor.convert(shaken, stored.filter(|_| keeps_type));
        }
    }

    /// Puts conversions in the place of an algorithm that only rounds its factors, so that noise can come after them.
    fn spell_out(
        &self,
        editor: &mut Editor,
        algorithm: DotAlgorithm,
        operands: &mut [ValueId],
    ) -> bool {
        let is_single = |value: &ValueId| {
            editor.scalar(*value).is_some_and(|it| it.is_float() && it.bits() <= 32)
        };
        let mut values = operands[..2].iter().chain(&self.model.module[self.op].results);
        if algorithm.operations != 1
            || algorithm.accumulation != Scalar::F32
            || !values.all(is_single)
        {
            return false;
        }
        for (operand, precision) in operands.iter_mut().zip([algorithm.lhs, algorithm.rhs]) {
            *operand = match precision {
                PrecisionType::Float(scalar) => editor.convert(*operand, Some(scalar)),
                PrecisionType::Tf32 => {
                    let wide = editor.convert(*operand, Some(Scalar::F32));
                    let rounded = NewOp::new("reduce_precision", [wide])
                        .with("exponent_bits", Attribute::i32(8))
                        .with("mantissa_bits", Attribute::i32(10));
                    editor.derive(wide, |builder| builder.one(rounded))
                }
            };
        }
        editor.remove_attribute(self.op, "algorithm");
        true
    }

    /// Makes equal values along a contracted axis differ in their last bits, so that each gets noise of its own.
    fn set_apart(&self, editor: &mut Editor, value: ValueId, contracting: &[usize]) -> ValueId {
        let ty = editor.type_of(value).clone();
        let Some((tensor, scalar)) =
            ty.as_tensor().zip(editor.scalar(value).filter(|scalar| scalar.is_float()))
        else {
            return value;
        };
        let longest =
            contracting.iter().filter_map(|&axis| Some((tensor.shape[axis]? as usize, axis))).max();
        let Some((length, axis)) = longest else { return value };
        let (mut random, step) =
            (Random::new(self.seed.into()), 2_f64.powi(1 - mantissa_bits(scalar)));
        let factors =
            (0..length).map(|_| Number::Float(1.0 + f64::from(self.gain) * step * random.float()));
        let factors = Tensor::from_numbers(scalar, &[length], factors);
        editor.derive(value, |builder| {
            let spread = NewOp::new("broadcast_in_dim", [constant(builder, &factors)?]);
            let spread = builder.one(
                spread.with("broadcast_dimensions", Attribute::integers(&[axis])).result(ty),
            )?;
            builder.one(NewOp::new("multiply", [value, spread]))
        })
    }
}
