use dialect::ops::linalg::{Fft, FftType};
use kernels::budget::Charge;
use ndarray::{ArrayView1, Axis};
use num_complex::Complex64;
use scalar::Scalar;

use super::widened;
use crate::linalg::dft::Dft;
use crate::reference::arrays::allocate;
use crate::reference::elementwise::convert;
use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

pub(super) fn evaluate(op: Fft, context: &mut OpContext, result: &Layout) -> Result<Tensor> {
    let mut values = widened(context, context.tensor(0), Scalar::C128)?;
    let last = values.rank() - 1;
    let mut axes: Vec<usize> = (values.rank() - op.rank..=last).collect();
    let is_forward = matches!(op.fft_type, FftType::Fft | FftType::Rfft);
    if is_forward {
        axes.reverse();
    }
    for axis in axes {
        let length = values.shape()[axis].max(result.shape[axis]);
        let _room = Charge::for_vectors(Dft::working_bytes(length));
        let (dft, mut shape) = (Dft::new(length), values.shape().to_vec());
        shape[axis] = result.shape[axis];
        let mut transformed = allocate(context, Scalar::C128, &shape)?;
        let (source, mut target) =
            (values.view::<Complex64>(), transformed.view_mut::<Complex64>());
        for (line, mut target) in
            source.lanes(Axis(axis)).into_iter().zip(target.lanes_mut(Axis(axis)))
        {
            context.process.poll()?;
            let line = match op.fft_type {
                FftType::Rfft if axis == last => half_spectrum(dft.forward(&line.to_vec())),
                FftType::Fft | FftType::Rfft => dft.forward(&line.to_vec()),
                FftType::Irfft if axis == last => {
                    dft.inverse(&whole_spectrum(line.to_vec(), length))
                }
                FftType::Ifft | FftType::Irfft => dft.inverse(&line.to_vec()),
            };
            target.assign(&ArrayView1::from(&line));
        }
        values = transformed;
    }
    Ok(convert(&values, result.scalar))
}

/// The part of a real line's spectrum from which the rest follows.
fn half_spectrum(mut spectrum: Vec<Complex64>) -> Vec<Complex64> {
    let length = spectrum.len();
    spectrum.truncate(length / 2 + 1);
    with_real_ends(spectrum, length)
}

fn whole_spectrum(half: Vec<Complex64>, length: usize) -> Vec<Complex64> {
    let half = with_real_ends(half, length);
    (0..length).map(|k| half.get(k).copied().unwrap_or_else(|| half[length - k].conj())).collect()
}

/// The elements that are their own mirror images have no imaginary part.
fn with_real_ends(mut half: Vec<Complex64>, length: usize) -> Vec<Complex64> {
    half[0].im = 0.0;
    if length.is_multiple_of(2) {
        half[length / 2].im = 0.0;
    }
    half
}
