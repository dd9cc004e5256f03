//! Ops that have a kernel of their own, and the way from each typed op to that kernel.

mod bodies;
mod linalg;
mod products;
mod ragged;
mod random;
mod shortcuts;
#[cfg(test)]
mod tests;
mod windows;

use dialect::ops::Op;
use dialect::ops::indexing::{IndexingOp, Windows};
use dialect::ops::linalg::{LinalgOp, Ragged};
use dialect::ops::random::{RandomOp, RngAlgorithm};
use dialect::ops::reduction::{self, ReductionOp};
use dialect::verify::VerifiedModule;
use ir::{OpId, Type};
use kernels::budget::Charge;
use kernels::copy;
use kernels::elementwise::{self, BinaryKernel};
use kernels::fourier::Fourier;
use kernels::indexing::{Indexing, Indices};
pub(crate) use kernels::product::Epilogue;
use kernels::simd::Level;
use kernels::sort::{self, FloatOrder, Key, Payload};
use kernels::view::{View, row_major};
use kernels::window::{self, Window};
use scalar::{Direction, Scalar};

pub(crate) use self::bodies::binary_body;
use self::bodies::{SortKey, keeps_second, selection, sort_keys};
use self::products::Product;
use self::ragged::RaggedProduct;
pub(crate) use self::shortcuts::shortcut;
use self::windows::WindowReduction;
use crate::{Layout, Tensor};

/// One op, ready to run on operands in any layout.
pub(crate) struct Kernel {
    kind: Kind,
    operands: Vec<Scalar>,
    results: Vec<Layout>,
}

enum Kind {
    Product(Box<Product>),
    RaggedProduct(Box<RaggedProduct>),
    RandomBits(RngAlgorithm),
    ReduceWindow(Box<WindowReduction>),
    Sort { keys: Vec<SortKey>, dimension: usize },
    SelectAndScatter { direction: Direction, combine: BinaryKernel, windows: Vec<Window> },
    TopK { k: usize, greatest: bool },
    Gather(Windows),
    Scatter { windows: Windows, combine: Option<BinaryKernel> },
    Fourier(Fourier),
    Matrices(Box<crate::linalg::Batch>),
}

impl Kernel {
    /// The kernel for `op`, the typed form of `id`, if it has one at these types. The types may be those of a run.
    pub(crate) fn select(
        module: &VerifiedModule,
        id: OpId,
        op: &Op,
        operand_types: &[&Type],
        result_types: &[&Type],
    ) -> Option<Kernel> {
        let operands: Vec<Scalar> =
            operand_types.iter().copied().map(plain_scalar).collect::<Option<_>>()?;
        let layout = |&ty: &&Type| plain_scalar(ty).and_then(|_| Layout::of(ty).ok());
        let results: Vec<Layout> = result_types.iter().map(layout).collect::<Option<_>>()?;
        let (region, result) = (module[id].regions.first().copied(), results.first()?.scalar);
        let kind = match op {
            Op::Linalg(LinalgOp::DotGeneral(dot)) => {
                Kind::Product(Product::dot(dot, &operands, result)?.into())
            }
            Op::Linalg(LinalgOp::Convolution(convolution) | LinalgOp::DynamicConv(convolution)) => {
                Kind::Product(Product::convolution(convolution, &operands, result)?.into())
            }
            Op::Linalg(LinalgOp::RaggedDot(op)) => match op.ragged {
                Ragged::Batching => Kind::Product(Product::dot(&op.dot, &operands, result)?.into()),
                _ => Kind::RaggedProduct(RaggedProduct::new(op, &operands, result)?),
            },
            Op::Random(RandomOp::RngBitGenerator(algorithm))
                if random::accepts(operands[0], &results) =>
            {
                Kind::RandomBits(*algorithm)
            }
            Op::Reduction(ReductionOp::ReduceWindow(op)) => Kind::ReduceWindow(
                WindowReduction::new(module, region?, windows(&op.window), &operands, &results)?,
            ),
            Op::Reduction(ReductionOp::SelectAndScatter(window)) if operands == [result; 3] => {
                Kind::SelectAndScatter {
                    direction: selection(module, region?, result)?,
                    combine: elementwise::binary(
                        binary_body(module, module[id].regions[1], result)?,
                        result,
                    )?,
                    windows: windows(window),
                }
            }
            Op::Reduction(ReductionOp::Sort(op)) => {
                Kind::Sort { keys: sort_keys(module, region?)?, dimension: op.dimension }
            }
            Op::Reduction(ReductionOp::TopK(op)) => Kind::TopK { k: op.k, greatest: true },
            Op::Indexing(IndexingOp::Gather(op))
                if !op.slice_sizes.contains(&0) && operands[1].is_integer() =>
            {
                Kind::Gather(op.windows.clone())
            }
            Op::Indexing(IndexingOp::Scatter(op))
                if op.count == 1 && [operands[0], operands[2]] == [result; 2] =>
            {
                let combine = match keeps_second(module, region?, result) {
                    true => None,
                    false => {
                        Some(elementwise::binary(binary_body(module, region?, result)?, result)?)
                    }
                };
                Kind::Scatter { windows: op.windows.clone(), combine }
            }
            _ => linalg::select(op, operand_types, &results)?,
        };
        Some(Kernel { kind, operands, results })
    }

    pub(crate) fn results(&self) -> &[Layout] {
        &self.results
    }

    /// Whether `run` always does the work, and into fresh results.
    #[cfg(feature = "jit")]
    pub(crate) fn never_declines(&self) -> bool {
        use Kind::{ReduceWindow, Scatter, SelectAndScatter, Sort, TopK};
        !matches!(
            self.kind,
            ReduceWindow(_) | Sort { .. } | SelectAndScatter { .. } | TopK { .. } | Scatter { .. }
        )
    }

    /// The operand whose elements must be in the first result before the run. Its view is not read.
    pub(crate) fn in_place_operand(&self) -> Option<usize> {
        matches!(self.kind, Kind::Scatter { .. }).then_some(0)
    }

    /// Whether `run` calls an epilogue. Such a kernel has two operands, and never declines.
    pub(crate) fn takes_epilogue(&self) -> bool {
        matches!(self.kind, Kind::Product(_)) && self.operands.len() == 2
    }

    /// Fills the dense `results`, or returns false to leave these operands to the reference engine.
    /// An operand that was put in place is then unchanged.
    #[must_use]
    pub(crate) fn run(
        &self,
        operands: &[View],
        results: &mut [&mut [u8]],
        epilogue: Option<Epilogue>,
    ) -> bool {
        let Layout { scalar, shape } = &self.results[0];
        let indices = || Indices { values: operands[1], scalar: self.operands[1] };
        match &self.kind {
            Kind::Product(product) => {
                product.run([operands[0], operands[1]], shape, results[0], epilogue)
            }
            Kind::RaggedProduct(product) => {
                product.run([0, 1, 2].map(|at| operands[at]), results[0])
            }
            Kind::RandomBits(algorithm) => {
                random::generate(*algorithm, operands[0], &self.results, results)
            }
            Kind::ReduceWindow(reduction) => return reduction.run(operands, results),
            Kind::SelectAndScatter { direction, combine, windows } => {
                return self
                    .select_and_scatter(*direction, *combine, windows, operands, results[0]);
            }
            Kind::Sort { keys, dimension } => {
                return self.sort(keys, *dimension, shape[*dimension], operands, results);
            }
            Kind::TopK { k, greatest } => return self.top_k(*k, *greatest, operands[0], results),
            Kind::Fourier(transform) => {
                transform.run(Level::best(), self.operands[0], operands[0], shape, results[0])
            }
            Kind::Matrices(batch) => batch.run(operands, results),
            Kind::Gather(windows) => {
                indexing(windows).gather(scalar.size(), operands[0], indices(), shape, results[0])
            }
            Kind::Scatter { windows, combine } => {
                return indexing(windows).scatter(
                    scalar.size(),
                    *combine,
                    indices(),
                    operands[2],
                    shape,
                    results[0],
                );
            }
        }
        true
    }

    /// The same for dense operands, and into the given tensors.
    fn run_on_tensors(&self, operands: &[Tensor], mut results: Vec<Tensor>) -> Option<Vec<Tensor>> {
        let strides: Vec<_> = operands.iter().map(|operand| row_major(operand.shape())).collect();
        let views: Vec<View> = (operands.iter().zip(&strides))
            .map(|(operand, strides)| View::dense(operand.bytes(), operand.shape(), strides))
            .collect();
        let mut outs: Vec<&mut [u8]> = results.iter_mut().map(Tensor::bytes_mut).collect();
        self.run(&views, &mut outs, None).then_some(results)
    }

    fn select_and_scatter(
        &self,
        direction: Direction,
        combine: BinaryKernel,
        windows: &[Window],
        operands: &[View],
        result: &mut [u8],
    ) -> bool {
        let (level, layout, [operand, source, init]) =
            (Level::best(), &self.results[0], [0, 1, 2].map(|at| operands[at]));
        let Some(chosen) =
            window::select(level, layout.scalar, direction, operand, windows, source.shape)
        else {
            return false;
        };
        let (width, flat) = (layout.scalar.size(), [layout.count()]);
        copy::to_dense(level, width, View { shape: &flat, strides: &[0], ..init }, result);
        let strides = row_major(source.shape);
        let values = View {
            bytes: bytemuck::cast_slice(&chosen),
            offset: 0,
            shape: source.shape,
            strides: &strides,
        };
        let by_position = Indexing {
            window_dims: &[],
            operand_dims: &[],
            batching: &[],
            index_map: &[0],
            index_vector_dim: source.shape.len(),
        };
        by_position.scatter(
            width,
            Some(combine),
            Indices { values, scalar: Scalar::I64 },
            source,
            &flat,
            result,
        )
    }

    fn sort(
        &self,
        keys: &[SortKey],
        axis: usize,
        kept: usize,
        inputs: &[View],
        results: &mut [&mut [u8]],
    ) -> bool {
        let key = |&SortKey { operand, order, descending }: &SortKey| Key {
            values: inputs[operand],
            scalar: self.operands[operand],
            order,
            descending,
        };
        let mut payloads: Vec<Payload> = (inputs.iter().zip(&self.results).zip(results))
            .map(|((&values, layout), result)| Payload {
                values,
                width: layout.scalar.size(),
                result,
            })
            .collect();
        sort::sort(&keys.iter().map(key).collect::<Vec<_>>(), axis, kept, &mut payloads)
    }

    fn top_k(&self, k: usize, greatest: bool, operand: View, results: &mut [&mut [u8]]) -> bool {
        let last = operand.shape.len() - 1;
        let _room = Charge::for_vectors(operand.shape[last] * size_of::<u32>());
        let positions: Vec<u32> =
            (0..if operand.is_empty() { 0 } else { operand.shape[last] as u32 }).collect();
        let strides: Vec<isize> = (0..=last).map(|axis| isize::from(axis == last)).collect();
        let positions = View {
            bytes: bytemuck::cast_slice(&positions),
            offset: 0,
            shape: operand.shape,
            strides: &strides,
        };
        let key = SortKey { operand: 0, order: FloatOrder::Total, descending: greatest };
        self.sort(&[key], last, k, &[operand, positions], results)
    }
}

/// The element type of a tensor that is not quantized.
fn plain_scalar(ty: &Type) -> Option<Scalar> {
    ty.as_tensor()?.element.as_scalar()
}

fn windows(window: &reduction::Window) -> Vec<Window> {
    let dimension = |(&size, slide): (&usize, &reduction::Slide)| Window {
        size,
        stride: slide.stride as usize,
        base_dilation: slide.base_dilation as usize,
        window_dilation: slide.window_dilation as usize,
        padding_low: slide.padding_low,
    };
    window.sizes.iter().zip(&window.slides).map(dimension).collect()
}

fn indexing(windows: &Windows) -> Indexing<'_> {
    Indexing {
        window_dims: &windows.stack_dimensions,
        operand_dims: &windows.operand_dimensions,
        batching: &windows.batching,
        index_map: &windows.index_map,
        index_vector_dim: windows.index_vector_dim,
    }
}
