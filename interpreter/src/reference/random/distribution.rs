//! `rng`.

use dialect::ops::random::RngDistribution;
use kernels::random::{join, philox};
use scalar::{Number, Scalar};

use crate::runtime::context::OpContext;
use crate::{Result, Tensor};

pub(super) fn rng(distribution: RngDistribution, context: &mut OpContext) -> Result<Tensor> {
    let (a, b, result) =
        (context.tensor(0).number(0), context.tensor(1).number(0), context.result(0)?);
    let stream = u128::from(context.process.rng_executions) << 64;
    context.process.rng_executions += 1;
    let numbers = (0..result.count()).map(|position| {
        let block = philox(0, stream | position as u128);
        let words = [join(block[0], block[1]), join(block[2], block[3])];
        match distribution {
            RngDistribution::Uniform => uniform(result.scalar, a, b, words),
            RngDistribution::Normal => normal(a.parts().0, b.parts().0, words),
        }
    });
    Ok(Tensor::from_numbers(result.scalar, &result.shape, numbers))
}

fn uniform(scalar: Scalar, a: Number, b: Number, words: [u64; 2]) -> Number {
    if let (Number::Integer(a), Number::Integer(b)) = (a, b) {
        let bits = u128::from(words[0]) << 64 | u128::from(words[1]);
        return Number::Integer(a + (bits % (b - a).max(1) as u128) as i128);
    }
    let (low, high, share) = (a.parts().0, b.parts().0, fraction(words[0]));
    let value =
        Tensor::from_number(scalar, Number::Float(low * (1.0 - share) + high * share)).number(0);
    // What rounds up to `b` goes to `a`, which would otherwise get only half of its share.
    if (low..high).contains(&value.parts().0) { value } else { a }
}

/// The transform of Box and Muller.
fn normal(mean: f64, deviation: f64, words: [u64; 2]) -> Number {
    let radius = (-2.0 * pxfm::f_log(1.0 - fraction(words[0]))).sqrt();
    let value = mean + deviation * radius * pxfm::f_cospi(2.0 * fraction(words[1]));
    Number::Float(if value.is_nan() { f64::NAN } else { value })
}

/// From 0 up to, but not including, 1.
fn fraction(word: u64) -> f64 {
    (word >> (u64::BITS - f64::MANTISSA_DIGITS)) as f64 / (1_u64 << f64::MANTISSA_DIGITS) as f64
}
