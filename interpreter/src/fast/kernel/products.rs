//! `dot_general` and `convolution`.

use dialect::ops::linalg::{Convolution, DotGeneral};
use kernels::product::{self, Dot, Epilogue, Spatial, Types};
use kernels::simd::Level;
use kernels::view::View;
use scalar::Scalar;

pub(super) enum Product {
    Dot { op: DotGeneral, types: Types },
    Convolution { op: Convolution, spatial: Vec<Spatial>, types: Types },
}

impl Product {
    pub(super) fn dot(op: &DotGeneral, operands: &[Scalar], result: Scalar) -> Option<Product> {
        let op = op.algorithm.is_none().then(|| op.clone())?;
        Some(Product::Dot { op, types: Types::new(operands[0], operands[1], result)? })
    }

    pub(super) fn convolution(
        op: &Convolution,
        operands: &[Scalar],
        result: Scalar,
    ) -> Option<Product> {
        // The kernel holds positions in the dilated input as `isize`, which larger steps could overflow.
        for slide in &op.slides {
            i32::try_from(slide.base_dilation).ok()?;
        }
        let spatial = op.slides.iter().enumerate().map(|(axis, slide)| Spatial {
            input_dimension: op.input.spatial[axis],
            kernel_dimension: op.kernel.spatial[axis],
            output_dimension: op.output.spatial[axis],
            stride: slide.stride as usize,
            padding_low: slide.padding_low,
            lhs_dilation: slide.base_dilation as usize,
            rhs_dilation: slide.window_dilation as usize,
            reversed: op.reversal[axis],
        });
        let types = Types::new(operands[0], operands[1], result)?;
        Some(Product::Convolution { op: op.clone(), spatial: spatial.collect(), types })
    }

    pub(super) fn run(
        &self,
        operands: [View; 2],
        shape: &[usize],
        result: &mut [u8],
        epilogue: Option<Epilogue>,
    ) {
        let level = Level::best();
        match self {
            Product::Dot { op, types } => dot(op).run(level, types, operands, result, epilogue),
            Product::Convolution { op, spatial, types } => {
                convolution(op, spatial).run(level, types, operands, shape, result, epilogue);
            }
        }
    }
}

fn dot(op: &DotGeneral) -> Dot<'_> {
    Dot {
        lhs_batching_dimensions: &op.lhs.batching,
        rhs_batching_dimensions: &op.rhs.batching,
        lhs_contracting_dimensions: &op.lhs.contracting,
        rhs_contracting_dimensions: &op.rhs.contracting,
    }
}

fn convolution<'a>(op: &Convolution, spatial: &'a [Spatial]) -> product::Convolution<'a> {
    product::Convolution {
        input_batch_dimension: op.input.batch,
        input_feature_dimension: op.input.feature,
        kernel_input_feature_dimension: op.kernel.feature,
        kernel_output_feature_dimension: op.kernel.batch,
        output_batch_dimension: op.output.batch,
        output_feature_dimension: op.output.feature,
        spatial,
        feature_group_count: op.feature_group_count,
        batch_group_count: op.batch_group_count,
    }
}
