//! Small products of floats, written out in the order of spec/numerics.md with neighbouring results side by side.

use cranelift_codegen::ir::InstBuilder;
use dialect::ops::linalg::{DotAxes, DotGeneral};
use ir::OpId;
use rustc_hash::FxHashMap;
use scalar::Scalar;

use super::elements::{Element, machine_type, vector_type};
use super::emitter::Emitter;
use super::memory::{Held, is_small};
use crate::Layout;

/// A product with more terms in all is left to its kernel.
const MOST_TERMS: usize = 512;

impl Emitter<'_> {
    pub(super) fn dot(
        &mut self,
        id: OpId,
        op: &DotGeneral,
        operands: &[Held],
        result: &Layout,
    ) -> Option<Held> {
        let (scalar, [lhs, rhs]) = (result.scalar, operands) else { return None };
        let size = |held: &Held, axes: &[usize]| held.window.select(axes).count();
        let [rows, columns, terms] =
            [size(lhs, &op.lhs.free), size(rhs, &op.rhs.free), size(lhs, &op.lhs.contracting)];
        let is_written_out = matches!(scalar, Scalar::F32 | Scalar::F64)
            && [lhs.window.scalar, rhs.window.scalar] == [scalar; 2]
            && op.algorithm.is_none()
            && is_small(result)
            && terms <= MOST_TERMS / result.count();
        if !is_written_out {
            return self.escape(id, operands, std::slice::from_ref(result))?.pop();
        }
        let (lhs, rhs) = (self.factors(lhs, &op.lhs)?, self.factors(rhs, &op.rhs)?);
        let vector = vector_type(scalar)?;
        let (lanes, count) = (vector.lane_count() as usize, result.count());
        // Within a row, one factor is the same in all lanes.
        let run = if columns + 1 >= lanes.max(3) { columns } else { count };
        let (mut sums, mut packed) = (Vec::new(), FxHashMap::default());
        while sums.len() < count {
            let group = sums.len()..sums.len() + lanes.min(run - sums.len() % run);
            let ty = if group.len() > 1 { vector } else { machine_type(scalar) };
            let mut sum = self.constant(ty, 0);
            for term in 0..terms {
                let left = |at: usize| lhs[at / columns * terms + term];
                let right =
                    |at: usize| rhs[(at / columns / rows * columns + at % columns) * terms + term];
                let factors: [Vec<Element>; 2] =
                    [group.clone().map(left).collect(), group.clone().map(right).collect()];
                let [a, b] =
                    factors.map(|it| *packed.entry(it).or_insert_with_key(|it| self.pack(ty, it)));
                sum = self.builder.ins().fma(a, b, sum);
            }
            sums.extend(self.unpack(sum, true).take(group.len()));
        }
        Some(Held::new(scalar, &result.shape, &sums))
    }

    /// The elements by batch, then by free index, then by term.
    fn factors(&mut self, operand: &Held, axes: &DotAxes) -> Option<Vec<Element>> {
        // They are loaded in the order in which they lie, for the sake of vectors.
        let Layout { scalar, shape } = operand.window.layout();
        let loaded = Held::new(scalar, &shape, &self.elements(operand)?);
        let order = [&axes.batching[..], &axes.free, &axes.contracting].concat();
        self.elements(&loaded.through(loaded.window.select(&order)))
    }
}
