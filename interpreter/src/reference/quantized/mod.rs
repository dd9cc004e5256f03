//! Quantized tensors: to floats and back, and any op computed on those floats.

use ir::diagnostic::Finding;
use ir::{Element, Quantized, TensorType, Type};
use scalar::{FloatFormat, Number};
use spec::rule;

use super::elementwise::convert;
use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor, Value, Values};

/// Dequantizes each quantized operand, runs `compute` in a context that has floats in place of all quantized types,
/// and quantizes each result that should be. Other operands and results pass as they are.
pub(crate) fn in_floats(
    context: &mut OpContext,
    compute: impl FnOnce(&mut OpContext) -> Result<Values>,
) -> Result<Values> {
    let (operand_types, result_types) = (context.operand_types, context.result_types);
    if operand_types.iter().chain(result_types).all(|ty| quantization(ty).is_none()) {
        return compute(context);
    }
    let float_types: Vec<Type> =
        operand_types.iter().chain(result_types).map(|ty| expressed(ty)).collect();
    for tensor in
        float_types.iter().filter_map(Type::as_tensor).filter(|tensor| tensor.shape.is_static())
    {
        context.process.run.check_memory(Layout::of_tensor(tensor)?.byte_count())?;
    }
    let float_types: Vec<&Type> = float_types.iter().collect();
    let (float_operands, float_results) = float_types.split_at(operand_types.len());

    let operands = each_quantized(context.take_operands(), operand_types, dequantize)?;
    let results = compute(&mut context.retyped(operands, float_operands, float_results))?;
    each_quantized(results, result_types, quantize)
}

pub(crate) fn quantization(ty: &Type) -> Option<&Quantized> {
    ty.element()?.as_quantized()
}

/// `ty` with floats in place of quantized elements.
pub(crate) fn expressed(ty: &Type) -> Type {
    match (ty, quantization(ty).map(|quantized| Element::from(quantized.expressed))) {
        (Type::Tensor(tensor), Some(element)) => TensorType { element, ..tensor.clone() }.into(),
        (Type::Unranked(_), Some(element)) => Type::Unranked(element),
        (Type::Element(_), Some(element)) => Type::Element(element),
        _ => ty.clone(),
    }
}

fn each_quantized(
    values: Values,
    types: &[&Type],
    change: fn(&Tensor, &Quantized) -> Result<Tensor>,
) -> Result<Values> {
    let changed = |(value, ty): (Value, &&Type)| match quantization(ty) {
        Some(quantized) => change(value.tensor(), quantized).map(Value::from),
        None => Ok(value),
    };
    values.into_iter().zip(types).map(changed).collect()
}

/// The same numbers in another type. Both types are quantized, or neither is.
pub(crate) fn promote(tensor: &Tensor, from: &Element, to: &Element) -> Result<Tensor> {
    match (from, to) {
        _ if from == to => Ok(tensor.clone()),
        (Element::Quantized(from), Element::Quantized(to)) => {
            quantize(&dequantize(tensor, from)?, to)
        }
        _ => Ok(convert(tensor, to.storage().expect("a verified element type can be stored"))),
    }
}

/// The floats that the stored integers stand for.
pub(crate) fn dequantize(stored: &Tensor, quantized: &Quantized) -> Result<Tensor> {
    let expressed = Rounding::of(quantized);
    let values = stored.numbers().zip(parameters(stored, quantized)?).map(
        |(integer, (scale, zero_point))| {
            // Storage types have at most 32 bits, so the difference is exact.
            let steps = expressed.round(integer.parts().0 - zero_point);
            Number::Float(steps * expressed.round(scale))
        },
    );
    Ok(Tensor::from_numbers(quantized.expressed, stored.shape(), values))
}

/// The integers that stand for the floats most nearly.
pub(crate) fn quantize(floats: &Tensor, quantized: &Quantized) -> Result<Tensor> {
    let expressed = Rounding::of(quantized);
    let (least, greatest) = (quantized.storage_min, quantized.storage_max);
    let (floor, ceiling) = (expressed.round(least as f64), expressed.round(greatest as f64));
    let integers =
        floats.numbers().zip(parameters(floats, quantized)?).map(|(value, (scale, zero_point))| {
            let steps = expressed.round(value.parts().0 / expressed.round(scale));
            let shifted = expressed.round(steps + expressed.round(zero_point));
            let nearest = if shifted.is_nan() {
                0.0
            } else {
                shifted.max(floor).min(ceiling).round_ties_even()
            };
            // The expressed type may have rounded the ends of the range outward.
            Number::Integer((nearest as i64).clamp(least, greatest).into())
        });
    Ok(Tensor::from_numbers(quantized.storage, floats.shape(), integers))
}

/// Rounds to the expressed type. A sum, product or quotient may be rounded to `f64` first and still come out right.
struct Rounding(FloatFormat);

impl Rounding {
    fn of(quantized: &Quantized) -> Rounding {
        Rounding(quantized.expressed.float_format().expect("an expressed type is a float"))
    }

    fn round(&self, value: f64) -> f64 {
        self.0.decode(self.0.encode(value))
    }
}

/// The scale and the zero point of each element, in row-major order and without end.
fn parameters<'q>(
    tensor: &Tensor,
    quantized: &'q Quantized,
) -> Result<impl Iterator<Item = (f64, f64)> + use<'q>> {
    let count = quantized.scales.len();
    let run = match quantized.dimension.map(|dimension| dimension as usize) {
        None => 1,
        Some(axis) if tensor.shape().get(axis) == Some(&count) => {
            tensor.shape()[axis + 1..].iter().product()
        }
        Some(axis) => {
            let message = format!(
                "at run time, expected dimension {axis} to have size {count}, the number of scales, found shape {:?}",
                tensor.shape()
            );
            return Err(Finding::invalid(rule::quant::per_axis, message));
        }
    };
    let pairs = quantized.scales.iter().zip(&quantized.zero_points).cycle();
    Ok(pairs.flat_map(move |(scale, &zero_point)| {
        std::iter::repeat_n((scale.0, zero_point as f64), run.max(1))
    }))
}
