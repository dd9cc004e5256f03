//! Ops on quantized tensors, as the same ops on floats between a dequantization and a quantization.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use ir::{Quantized, Type};
use scalar::{Binary, Number, Scalar, Unary};
use smallvec::smallvec;

use super::Steps;
use crate::Layout;
use crate::fast::builder::{Operands, plain_layout};
use crate::fast::lower::Typed;
use crate::fast::operand::Operand;
use crate::reference::quantized::{expressed, quantization};

impl Steps<'_, '_> {
    pub(super) fn in_floats(&mut self, op: &Typed, operands: &[Operand]) -> Option<Operands> {
        use ElementwiseOp::{BitcastConvert, Constant, Test};
        let all = || op.operand_types.iter().chain(op.result_types);
        let has_infinities = |it: &Quantized| {
            matches!(it.expressed, Scalar::F16 | Scalar::BF16 | Scalar::F32 | Scalar::F64)
        };
        if !matches!(op.op, Op::Elementwise(_) | Op::Linalg(_))
            || matches!(op.op, Op::Elementwise(BitcastConvert | Constant(_) | Test(_)))
            || !all().filter_map(|ty| quantization(ty)).all(has_infinities)
        {
            return None;
        }
        let types: Vec<Type> = all().map(|ty| expressed(ty)).collect();
        let layouts: Vec<Layout> = types.iter().map(plain_layout).collect::<Option<_>>()?;
        let floats: Operands = (operands.iter().zip(op.operand_types).zip(&layouts))
            .map(|((operand, ty), layout)| match quantization(ty) {
                Some(quantized) => {
                    let stored = Layout { scalar: quantized.storage, ..layout.clone() };
                    self.dequantize(&Operand::dense(operand.var, Some(&stored)), quantized)
                }
                None => operand.clone(),
            })
            .collect();

        let types = Vec::from_iter(&types);
        let (operand_types, result_types) = types.split_at(operands.len());
        let results =
            match self.builder.lower(&Typed { operand_types, result_types, ..*op }, &floats) {
                Some(results) => results,
                None => smallvec![self.product(op.op, &floats, layouts.last()?)?],
            };
        let stored = |(result, ty): (Operand, &&Type)| match quantization(ty) {
            Some(quantized) => self.quantize(&result, quantized),
            None => result,
        };
        Some(results.into_iter().zip(op.result_types).map(stored).collect())
    }

    fn dequantize(&mut self, stored: &Operand, quantized: &Quantized) -> Operand {
        let mut steps = stored.clone();
        if quantized.zero_points.iter().any(|&zero_point| zero_point != 0) {
            let wide = self.convert(stored, wide_integer(quantized));
            let zero_points = self.zero_points(quantized, &wide);
            steps = self.binary(Binary::Subtract, &wide, &zero_points);
        }
        let steps = self.convert(&steps, quantized.expressed);
        let scales = self.scales(quantized, &steps);
        self.binary(Binary::Multiply, &steps, &scales)
    }

    fn quantize(&mut self, floats: &Operand, quantized: &Quantized) -> Operand {
        let (scales, zero_points) =
            (self.scales(quantized, floats), self.zero_points(quantized, floats));
        let steps = self.binary(Binary::Divide, floats, &scales);
        let shifted = self.binary(Binary::Add, &steps, &zero_points);
        let inside = self.clamp_to_storage(&shifted, quantized);
        let nearest = self.map(
            ElementwiseOp::Unary(Unary::RoundNearestEven),
            &[&inside],
            quantized.expressed,
        );
        // A NaN is now zero, and the expressed type may have rounded the ends of the range outward.
        let integers = self.convert(&nearest, wide_integer(quantized));
        let integers = self.clamp_to_storage(&integers, quantized);
        let mut stored = self.convert(&integers, quantized.storage);
        // Nothing but its variable describes a quantized value, so that must not be one repeated element.
        if self.builder.known(stored.var).is_some() {
            stored = self.builder.copy(self.id, &stored);
        }
        Operand::dense(stored.var, None)
    }

    fn clamp_to_storage(&mut self, operand: &Operand, quantized: &Quantized) -> Operand {
        let [least, greatest] = [quantized.storage_min, quantized.storage_max]
            .map(|end| self.numbers([Number::Integer(end.into())], None, operand));
        let raised = self.binary(Binary::Maximum, operand, &least);
        self.binary(Binary::Minimum, &raised, &greatest)
    }

    fn scales(&mut self, quantized: &Quantized, like: &Operand) -> Operand {
        self.numbers(
            quantized.scales.iter().map(|scale| Number::Float(scale.0)),
            axis(quantized),
            like,
        )
    }

    fn zero_points(&mut self, quantized: &Quantized, like: &Operand) -> Operand {
        let numbers = quantized.zero_points.iter().map(|&point| Number::Integer(point.into()));
        self.numbers(numbers, axis(quantized), like)
    }
}

fn axis(quantized: &Quantized) -> Option<usize> {
    quantized.dimension.map(|dimension| dimension as usize)
}

/// A type that holds the difference between any two stored integers.
fn wide_integer(quantized: &Quantized) -> Scalar {
    if quantized.storage.bits() <= 16 { Scalar::I32 } else { Scalar::I64 }
}
