//! Tensors as `f64`, in which an op's true value is computed. A complex element is two numbers.

use interpreter::{Tensor, Value};
use kernels::elementwise::convert;
use scalar::Scalar;

pub(super) fn is_float(scalar: Scalar) -> bool {
    scalar.part().is_float()
}

pub(super) fn float_tensor(value: &Value) -> Option<&Tensor> {
    value.as_tensor().filter(|tensor| is_float(tensor.scalar()))
}

pub(super) fn wide(scalar: Scalar) -> Scalar {
    match scalar {
        _ if scalar.is_complex() => Scalar::C128,
        _ if scalar.is_float() => Scalar::F64,
        _ => scalar,
    }
}

/// Between float types that are both real or both complex.
pub(super) fn converted(tensor: &Tensor, to: Scalar) -> Tensor {
    if tensor.scalar() == to {
        return tensor.clone();
    }
    let mut result = Tensor::zeros(to, tensor.shape());
    let kernel = convert(tensor.scalar().part(), to.part()).expect("floats convert");
    kernel.run(tensor.bytes(), result.bytes_mut());
    result
}

/// A wide copy of a float tensor, in which `change` has seen the one or two numbers of each element.
pub(super) fn mapped(tensor: &Tensor, change: impl FnMut(&mut [f64])) -> Tensor {
    let mut result = converted(tensor, wide(tensor.scalar()));
    let parts = 1 + usize::from(tensor.scalar().is_complex());
    bytemuck::cast_slice_mut(result.bytes_mut()).chunks_exact_mut(parts).for_each(change);
    result
}

pub(super) fn magnitude(element: &[f64]) -> f64 {
    if let [re, im] = *element { re.hypot(im) } else { element[0].abs() }
}

/// The largest finite magnitude among a tensor's numbers.
pub(super) fn largest(tensor: &Tensor) -> f64 {
    let numbers = crate::evidence::Elements::of(tensor);
    (0..numbers.len()).map(|at| numbers.size(at)).fold(0.0, f64::max)
}

pub(super) fn greatest_finite(scalar: Scalar) -> f64 {
    scalar.part().float_format().map_or(f64::INFINITY, |format| format.decode(format.max_code()))
}

/// Up to `most` positions below `count`, spread so that they follow no axis.
pub(super) fn sample(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    const PRIME: u64 = 2_654_435_761;
    (0..count.min(most) as u64).map(move |step| (step * PRIME % count as u64) as usize)
}

/// Few values make up the tensor, so that their roundings need not cancel.
pub(super) fn is_repetitive(tensor: &Tensor) -> bool {
    let numbers = crate::evidence::Elements::of(tensor);
    let values = sample(numbers.len(), 256).map(|at| numbers.get(at).abs());
    let mut values: Vec<f64> = values.filter(|&value| value != 0.0).collect();
    let count = values.len();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values.len() <= (count / 16).max(1)
}
