//! Noise for transforms and factorizations. They mix all elements, so equal ones must get noise of their own.

use interpreter::{Call, CustomCalls, Random, Result, Tensor, Value, Values};
use ir::{Attribute, Float, NamedAttribute, ValueId};
use kernels::elementwise::convert;
use scalar::Scalar;

use super::editor::Editor;
use super::noisy::Sample;
use super::role::mantissa_bits;

const TARGET: &str = "oracle.matrix_noise";
const CHUNK: usize = 1024;

/// Passes an operand or a result of the sample's op through the noise.
pub(super) fn shake(
    editor: &mut Editor,
    value: ValueId,
    sample: &Sample,
    is_normwise: bool,
    is_operand: bool,
) -> ValueId {
    let module = sample.model.module;
    let Some(scalar) = editor.scalar(value).filter(|scalar| scalar.part().is_float()) else {
        return value;
    };
    let first = module[sample.op]
        .operand_values()
        .next()
        .and_then(|value| module.type_of(value).as_tensor());
    let sizes = first.map_or(&[][..], |tensor| &tensor.shape[..]);
    let order = sizes.iter().rev().take(2).map(|size| size.unwrap_or(64)).max().unwrap_or(1) as f64;
    // An FFT has as many stages as the logarithm of its length.
    let steps =
        if module[sample.op].name == "stablehlo.fft" { 2.0 * order.max(2.0).log2() } else { order };
    let half_ulps = if is_operand || is_normwise { 2.0 + steps.sqrt() } else { 2.0 };
    let amplitude = sample.half_ulps(half_ulps, mantissa_bits(scalar)).amplitude;
    let attributes = [
        ("call_target_name", Attribute::string(TARGET)),
        ("seed", Attribute::i64(i64::from(sample.seed) * 2 + i64::from(is_operand))),
        ("amplitude", Attribute::Float(Float(amplitude.into()), Scalar::F64.into())),
        ("batch_rank", Attribute::i64(sizes.len().saturating_sub(2) as i64)),
        ("normwise", Attribute::Bool(is_normwise)),
        // A zero in a result is part of its form.
        ("moves_zeros", Attribute::Bool(is_normwise && is_operand)),
    ];
    let attributes = attributes.map(|(name, value)| NamedAttribute::new(name, value));
    editor.custom_call(&[value], attributes.into(), value)
}

pub(super) fn register(calls: &mut CustomCalls) {
    calls.register(TARGET, |call| Ok(Values::from_iter([Value::from(shaken(call)?)])));
}

fn shaken(call: &Call) -> Result<Tensor> {
    let (operand, amplitude) = (call.tensor(0)?, call.float("amplitude")?);
    let (mut random, mut result) = (
        Random::new(call.integer("seed")? as u64),
        Tensor::zeros(operand.scalar(), operand.shape()),
    );
    let (is_normwise, moves_zeros) = (call.boolean("normwise")?, call.boolean("moves_zeros")?);
    let (part, parts) =
        (operand.scalar().part(), if operand.scalar().is_complex() { 2 } else { 1 });
    let matrix: usize = operand.shape().iter().skip(call.integer("batch_rank")? as usize).product();
    let length = if is_normwise { matrix.max(1) } else { CHUNK } * parts;
    let [widen, narrow] = [(part, Scalar::F64), (Scalar::F64, part)]
        .map(|(from, to)| convert(from, to).expect("floats convert"));
    let largest = |numbers: &[f64]| {
        numbers.iter().map(|x| x.abs()).filter(|x| x.is_finite()).fold(0.0, f64::max)
    };
    let mut numbers = Vec::new();
    for (from, to) in operand
        .bytes()
        .chunks(length * part.size())
        .zip(result.bytes_mut().chunks_mut(length * part.size()))
    {
        numbers.resize(from.len() / part.size(), 0.0);
        widen.run(from, bytemuck::cast_slice_mut(&mut numbers));
        let norm = if is_normwise { largest(&numbers) } else { 0.0 };
        for element in numbers.chunks_exact_mut(parts) {
            let scale = amplitude * if is_normwise { norm } else { largest(element) };
            element
                .iter_mut()
                .filter(|x| moves_zeros || **x != 0.0)
                .for_each(|x| *x += scale * random.float());
        }
        narrow.run(bytemuck::cast_slice(&numbers), to);
    }
    Ok(result)
}
