//! Kernels for the custom calls that sort or reduce windows.

use dialect::verify::VerifiedModule;
use scalar::Scalar;

use super::{Kernel, Kind, WindowReduction, sort_keys, windows};
use crate::fast::body::scalar_of;
use crate::fast::builder::is_runnable;
use crate::runtime::executor::Shortcut;
use crate::runtime::process::Process;
use crate::{Layout, Tensor};

pub(crate) fn shortcut(
    process: &Process,
    work: &Shortcut,
    operands: &[Tensor],
) -> Option<Vec<Tensor>> {
    let kernel = select(process.module(), work, operands)?;
    let allocate =
        |layout: &Layout| Tensor::from_pool(&process.run.pool, layout.scalar, &layout.shape);
    kernel.run_on_tensors(operands, kernel.results.iter().map(allocate).collect())
}

fn select(module: &VerifiedModule, work: &Shortcut, operands: &[Tensor]) -> Option<Kernel> {
    let first = operands.first().filter(|first| !first.is_empty())?;
    let scalars: Vec<Scalar> = operands.iter().map(Tensor::scalar).collect();
    let layouts = |scalars: &[Scalar], shape: &[usize]| {
        scalars.iter().map(|&scalar| Layout::new(scalar, shape).ok()).collect::<Option<Vec<_>>>()
    };
    let cut = |dimension: usize, kept: usize| {
        let mut shape = first.shape().to_vec();
        shape[dimension] = kept;
        shape
    };
    let (kind, results) = match *work {
        Shortcut::Sort { comparator, parameters, dimension, kept } => {
            let block =
                module.entry_block(comparator).filter(|_| is_runnable(module, comparator))?;
            let pairs = scalars.iter().flat_map(|&scalar| [Some(scalar); 2]).take(parameters);
            let fits = block.arguments.iter().map(|&value| scalar_of(module, value)).eq(pairs);
            let keys = sort_keys(module, comparator).filter(|_| fits)?;
            (Kind::Sort { keys, dimension }, layouts(&scalars, &cut(dimension, kept))?)
        }
        Shortcut::TopK { k, greatest } => {
            let shape = cut(first.rank() - 1, k);
            (Kind::TopK { k, greatest }, layouts(&[first.scalar(), Scalar::I32], &shape)?)
        }
        Shortcut::ReduceWindow { body, window, places } => {
            let results = layouts(&scalars[..scalars.len() / 2], places)?;
            let reduction =
                WindowReduction::new(module, body, windows(window), &scalars, &results)?;
            (Kind::ReduceWindow(reduction), results)
        }
    };
    Some(Kernel { kind, operands: scalars, results })
}
