//! `reduce_window`: a kernel where the body is one op, and otherwise a scan or a fold of the compiled body.

use dialect::verify::VerifiedModule;
use ir::RegionId;
use kernels::reduce::RUN;
use kernels::simd::Level;
use kernels::view::View;
use kernels::window::{ReduceWindow, Unfolded, Window, scanned_axis};
use scalar::{Binary, Scalar};

use super::binary_body;
use crate::Layout;
use crate::fast::body::Body;
use crate::fast::cumulative::Scan;
use crate::fast::fold::Fold;

pub(super) struct WindowReduction {
    op: Option<Binary>,
    fold: Fold,
    scalars: Vec<Scalar>,
    windows: Vec<Window>,
}

impl WindowReduction {
    pub(super) fn new(
        module: &VerifiedModule,
        body: RegionId,
        windows: Vec<Window>,
        operands: &[Scalar],
        results: &[Layout],
    ) -> Option<Box<WindowReduction>> {
        let scalars: Vec<Scalar> = results.iter().map(|result| result.scalar).collect();
        let compiled =
            Body::compile(module, body, &scalars).filter(|_| operands == scalars.repeat(2))?;
        let (op, fold) = (binary_body(module, body, scalars[0]), Fold::new(compiled, results));
        Some(Box::new(WindowReduction { op, fold, scalars, windows }))
    }

    /// Returns false if the padding is too large to be built.
    pub(super) fn run(&self, operands: &[View], outs: &mut [&mut [u8]]) -> bool {
        let ((inputs, inits), level) = (operands.split_at(outs.len()), Level::best());
        let (windows, shape) = (&self.windows[..], &self.fold.results[0].shape[..]);
        let init = |index: usize| {
            let width = self.scalars[index].size();
            &inits[index].bytes[inits[index].offset * width..][..width]
        };
        let kernel = self.op.map(|op| ReduceWindow { op, scalar: self.scalars[0], windows });
        if shape.contains(&0)
            || kernel.is_some_and(|it| it.run(level, inputs[0], init(0), shape, outs[0]))
        {
            return true;
        }
        // Short windows that are padded at the far end have no fold in common.
        let scanned = scanned_axis(windows, inputs[0].shape).filter(|&(axis, is_reversed)| {
            shape == inputs[0].shape && (!is_reversed || shape[axis] > RUN)
        });
        if let Some((axis, is_reversed)) = scanned {
            Scan { body: &self.fold.body, scalars: &self.scalars, axis, is_reversed }
                .run(inputs, inits, outs);
            return true;
        }
        let unfold = |(index, &input)| Unfolded::new(level, windows, input, init(index), shape);
        let Some(unfolded) = inputs.iter().enumerate().map(unfold).collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        let views: Vec<View> =
            unfolded.iter().map(Unfolded::view).chain(inits.iter().copied()).collect();
        self.fold.run(&views, outs);
        true
    }
}
