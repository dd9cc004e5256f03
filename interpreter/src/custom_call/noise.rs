//! The target through which the judge adds noise to a program. The fast engine fuses it like an elementwise op.

use dialect::ops::control::CustomCall;
use ir::{Attribute, Float, NamedAttribute};
use kernels::noise::Noise;
use scalar::Scalar;

use super::{BuiltIn, Call, TargetClass};
use crate::runtime::value::one;
use crate::{Result, Tensor, Values};

const TARGET: &str = "oracle.noise";
const PARAMETERS: &str = "noise";

/// The attributes of a `custom_call` that adds `noise` to its operand.
pub fn noise_attributes(noise: Noise) -> Vec<NamedAttribute> {
    let Noise { seed, amplitude, bias, least_scale, exact_bits, flush } = noise;
    let flush = u8::from(flush);
    let numbers: [f64; 6] =
        [seed.into(), amplitude.into(), bias.into(), least_scale, exact_bits.into(), flush.into()];
    vec![
        NamedAttribute::new("call_target_name", Attribute::string(TARGET)),
        NamedAttribute::new(
            PARAMETERS,
            Attribute::FloatArray(Scalar::F64, numbers.map(Float).into()),
        ),
    ]
}

/// The noise that a call adds, if it is such a call.
pub(crate) fn noise_of(call: &CustomCall) -> Option<Noise> {
    (call.target == TARGET).then(|| parameters(&call.settings))?
}

fn parameters(settings: &[NamedAttribute]) -> Option<Noise> {
    let named = settings.iter().find(|named| named.name == PARAMETERS)?;
    let Attribute::FloatArray(_, numbers) = &named.value else { return None };
    let [seed, amplitude, bias, least_scale, exact_bits, flush] =
        <[Float; 6]>::try_from(&numbers[..]).ok()?.map(|number| number.0);
    Some(Noise {
        seed: seed as u32,
        amplitude: amplitude as f32,
        bias: bias as f32,
        least_scale,
        exact_bits: exact_bits as u8,
        flush: flush != 0.0,
    })
}

pub(super) fn find(target: &str) -> Option<BuiltIn> {
    (target == TARGET).then_some((TargetClass::Other, add_noise))
}

fn add_noise(call: &mut Call) -> Result<Values> {
    let operand = call.tensor(0)?;
    let noise = parameters(call.settings()).filter(|_| Noise::accepts(operand.scalar()));
    let noise = noise.ok_or_else(|| call.mismatch("a float tensor and its noise"))?;
    let mut result = Tensor::zeros(operand.scalar(), operand.shape());
    noise.run(operand.scalar(), operand.bytes(), result.bytes_mut());
    Ok(one(result))
}
