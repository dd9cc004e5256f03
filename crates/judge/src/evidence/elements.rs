//! Reads a tensor of any type as real numbers. The two parts of a complex number count as two.

use interpreter::Tensor;
use scalar::Scalar;

const CHUNK: usize = 1024;

#[derive(Clone, Copy)]
pub(crate) struct Elements<'a> {
    part: Scalar,
    bytes: &'a [u8],
    is_complex: bool,
}

impl<'a> Elements<'a> {
    pub(crate) fn of(tensor: &'a Tensor) -> Elements<'a> {
        Elements {
            part: tensor.scalar().part(),
            bytes: tensor.bytes(),
            is_complex: tensor.scalar().is_complex(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.bytes.len() / self.part.size()
    }

    /// The position of the element that the number at `at` belongs to.
    pub(crate) fn element(&self, at: usize) -> usize {
        at >> usize::from(self.is_complex)
    }

    #[inline]
    pub(crate) fn get(&self, at: usize) -> f64 {
        match self.part {
            Scalar::F32 => bytemuck::pod_read_unaligned::<f32>(&self.bytes[4 * at..][..4]).into(),
            Scalar::F64 => bytemuck::pod_read_unaligned(&self.bytes[8 * at..][..8]),
            other => other.read(&self.bytes[at * other.size()..]).parts().0,
        }
    }

    /// The magnitude that sets the precision of the number at `at`: that of the larger finite part.
    #[inline]
    pub(crate) fn size(&self, at: usize) -> f64 {
        let finite =
            |at: usize| Some(self.get(at).abs()).filter(|size| size.is_finite()).unwrap_or(0.0);
        if self.is_complex { finite(at).max(finite(at ^ 1)) } else { finite(at) }
    }

    /// Zero for equal numbers and between NaNs; infinite between a number and what is none.
    #[inline]
    pub(crate) fn minus(&self, other: &Elements, at: usize) -> f64 {
        if self.has_long_integers() {
            let integer = |bytes: &[u8]| self.part.read(&bytes[8 * at..]).as_integer().unwrap_or(0);
            return (integer(self.bytes) - integer(other.bytes)) as f64;
        }
        difference(self.get(at), other.get(at))
    }

    fn has_long_integers(&self) -> bool {
        matches!(self.part, Scalar::I64 | Scalar::U64)
    }

    /// Calls `visit` with the position of each run of numbers, those of `self`, and those of `other` less them.
    pub(crate) fn for_each_run(
        &self,
        other: &Elements,
        mut visit: impl FnMut(usize, &[f64], &[f64]),
    ) {
        let widen =
            kernels::elementwise::convert(self.part, Scalar::F64).expect("every type converts");
        let (size, length) = (self.part.size(), self.len().min(CHUNK));
        let (mut numbers, mut differences) = (vec![0.0; length], vec![0.0; length]);
        let runs = self.bytes.chunks(CHUNK * size).zip(other.bytes.chunks(CHUNK * size));
        for ((own, others), start) in runs.zip((0..).step_by(CHUNK)) {
            let (numbers, differences) =
                (&mut numbers[..own.len() / size], &mut differences[..own.len() / size]);
            widen.run(own, bytemuck::cast_slice_mut(numbers));
            if self.has_long_integers() {
                differences
                    .iter_mut()
                    .zip(start..)
                    .for_each(|(out, at)| *out = other.minus(self, at));
            } else {
                widen.run(others, bytemuck::cast_slice_mut(differences));
                differences
                    .iter_mut()
                    .zip(&*numbers)
                    .for_each(|(other, &own)| *other = difference(*other, own));
            }
            visit(start, numbers, differences);
        }
    }
}

#[inline]
fn difference(a: f64, b: f64) -> f64 {
    let gap = if (a - b).is_nan() { f64::INFINITY } else { a - b };
    if a == b || (a.is_nan() && b.is_nan()) { 0.0 } else { gap }
}

/// How fine a float type is. For integers all is zero.
#[derive(Clone, Copy, Default)]
pub(crate) struct Precision {
    epsilon: f64,
    least_normal: f64,
    /// What a back end loses by flushing subnormals. It computes the types of a smaller range in `f32`, and loses none.
    pub(crate) flushed: f64,
}

impl Precision {
    pub(crate) fn of(scalar: Scalar) -> Precision {
        scalar.part().float_format().map_or(Precision::default(), |format| {
            let least_normal = f64::from_bits(((1024 - format.bias) as u64) << 52);
            let flushed = if format.exponent_bits >= 8 { least_normal } else { 0.0 };
            Precision { epsilon: 0.5_f64.powi(format.mantissa_bits as i32), least_normal, flushed }
        })
    }

    /// The distance from a number of this finite magnitude to its neighbour.
    #[inline]
    pub(crate) fn ulp(&self, size: f64) -> f64 {
        f64::from_bits(size.to_bits() & f64::INFINITY.to_bits()).max(self.least_normal)
            * self.epsilon
    }
}
