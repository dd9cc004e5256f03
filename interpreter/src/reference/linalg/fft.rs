//! `fft`, by the kernel that the fast engine runs too: no plain formula has its speed, or could give its bits.

use dialect::ops::linalg::{Fft, FftType};
use kernels::fourier::Fourier;
use kernels::simd::Level;
use kernels::view::{View, row_major};

use super::{computed_in, widened};
use crate::reference::arrays::allocate;
use crate::reference::elementwise::convert;
use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

pub(crate) fn fourier(op: Fft) -> Fourier {
    Fourier {
        is_inverse: matches!(op.fft_type, FftType::Ifft | FftType::Irfft),
        is_real: matches!(op.fft_type, FftType::Rfft | FftType::Irfft),
        rank: op.rank,
    }
}

pub(super) fn evaluate(op: Fft, context: &mut OpContext, result: &Layout) -> Result<Tensor> {
    let operand = widened(context, context.tensor(0), computed_in(context.tensor(0).scalar()))?;
    let mut values = allocate(context, computed_in(result.scalar), &result.shape)?;
    let strides = row_major(operand.shape());
    let view = View::dense(operand.bytes(), operand.shape(), &strides);
    fourier(op).run(Level::best(), operand.scalar(), view, &result.shape, values.bytes_mut());
    Ok(if values.scalar() == result.scalar { values } else { convert(&values, result.scalar) })
}
