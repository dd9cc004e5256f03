//! From `reduce` to nodes: a row kernel for the usual bodies along trailing dimensions, else a fold.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::verify::VerifiedModule;
use ir::{OpId, RegionId, ValueId};
use kernels::reduce::{ColumnReducer, RowReducer};
use kernels::simd::Level;
use scalar::{Binary, Direction, Number, Scalar};
use smallvec::smallvec;

use super::body::Body;
use super::builder::{Builder, Operands};
use super::fold::Fold;
use super::kernel::binary_body;
use super::operand::Operand;
use super::plan::{Member, Work};
use super::registers::Function;
use super::schedule::MAX_FUSED_ROW;
use crate::Layout;

impl Builder<'_> {
    pub(super) fn reduce(
        &mut self,
        id: OpId,
        dimensions: &[usize],
        operands: &[Operand],
        results: &[Layout],
    ) -> Option<Operands> {
        let (module, region) = (self.module, self.module[id].regions[0]);
        let (inputs, inits) = operands.split_at(results.len());
        let scalars: Vec<Scalar> = results.iter().map(|result| result.scalar).collect();
        if !operands
            .iter()
            .map(|operand| operand.window().scalar)
            .eq(scalars.iter().chain(&scalars).copied())
        {
            return None;
        }
        let first = inputs[0].window();
        let kept: Vec<usize> =
            (0..first.shape.len()).filter(|axis| !dimensions.contains(axis)).collect();
        let as_rows = |input: &Operand| {
            input.through(input.window().select(&[&kept[..], dimensions].concat()))
        };
        let (rows, length) = (as_rows(&inputs[0]), first.count() / results[0].count());
        let runs_along_memory = length > 1 && first.select(dimensions).reader().row().1.abs() <= 1;
        let op = binary_body(module, region, scalars[0]);

        if let ([init], true) = (inits, runs_along_memory)
            && let Some(reducer) = op.and_then(|op| RowReducer::fold(Level::best(), op, scalars[0]))
        {
            return Some(smallvec![self.reduce_rows(id, reducer, &rows, init, &results[0])]);
        }

        let body = Body::compile(module, region, &scalars)?;
        let mut columns = |input: &Operand| {
            let columns = input.through(input.window().select(&[dimensions, &kept[..]].concat()));
            let shape = [&[length], &results[0].shape[..]].concat();
            match columns.window().reshape(&shape) {
                Some(window) => input.through(window),
                None => Operand::dense(
                    self.copy(id, &columns).var,
                    Some(&Layout { scalar: input.window().scalar, shape: shape.into() }),
                ),
            }
        };
        let fold_operands = inputs.iter().map(&mut columns).chain(inits.iter().cloned()).collect();
        let reducer = op.and_then(|op| ColumnReducer::new(Level::best(), op, scalars[0]));
        let mut folded = self.add(
            id,
            Work::Fold(Box::new(Fold::new(body, reducer, results))),
            fold_operands,
            results,
        );

        // Where only the position is used, as in an argmax, the fold is dead and is dropped.
        if let ([_, positions], true) = (inputs, runs_along_memory)
            && self.counts_along_rows(&as_rows(positions), length)
            && let Some(position) = self.position_of_extreme(id, &rows, inits, &results[1])
        {
            folded[1] = position;
        }
        Some(folded)
    }

    fn reduce_rows(
        &mut self,
        id: OpId,
        reducer: RowReducer,
        rows: &Operand,
        init: &Operand,
        result: &Layout,
    ) -> Operand {
        let length = rows.window().count() / result.count();
        let rows = if length > MAX_FUSED_ROW && !rows.window().is_contiguous() {
            self.copy(id, rows)
        } else {
            rows.clone()
        };
        self.add_one(
            id,
            Work::Member(Member::Reduce { reducer, length }, result.clone()),
            vec![rows, init.clone()],
            result,
        )
    }

    /// Each row is 0, 1, 2 and so on, in a type that holds them all.
    fn counts_along_rows(&self, rows: &Operand, length: usize) -> bool {
        let (window, reader) = (rows.window(), rows.window().reader());
        self.vars[rows.var.0].is_iota == Some(window.scalar)
            && matches!(window.scalar, Scalar::I32 | Scalar::I64 | Scalar::U32)
            && i32::try_from(length).is_ok()
            && (window.offset, reader.row()) == (0, (length, 1))
            && (reader.is_one_row() || reader.row_stride() == Some(0))
    }

    fn position_of_extreme(
        &mut self,
        id: OpId,
        rows: &Operand,
        inits: &[Operand],
        result: &Layout,
    ) -> Option<Operand> {
        let greatest =
            picks_first_extreme(self.module, self.module[id].regions[0])? == Direction::Gt;
        let number = |init: &Operand| {
            self.known(init.var)
                .filter(|known| known.scalar() == init.window().scalar)
                .map(|known| known.number(init.window().offset))
        };
        let neutral = if greatest { f64::NEG_INFINITY } else { f64::INFINITY };
        if (number(&inits[0])?, number(&inits[1])?) != (Number::Float(neutral), Number::Integer(0))
        {
            return None;
        }
        let reducer = RowReducer::position(Level::best(), greatest, rows.window().scalar)?;
        let widen = Function::of(&ElementwiseOp::Convert, &[Scalar::I32], result.scalar)?;
        let positions = self.reduce_rows(
            id,
            reducer,
            rows,
            &inits[0],
            &Layout { scalar: Scalar::I32, shape: result.shape.clone() },
        );
        Some(self.map(id, widen, &[positions], result))
    }
}

/// The direction of the body with which JAX spells argmax and argmin: a better value or a NaN wins, and of equal
/// values the one with the lower index.
fn picks_first_extreme(module: &VerifiedModule, region: RegionId) -> Option<Direction> {
    let block = module.entry_block(region)?;
    let [a, a_index, b, b_index] = block.arguments[..] else { return None };
    let definition =
        |value: ValueId| match module.definer(value).map(|id| (module.op(id), &module[id]))? {
            (Op::Elementwise(op), operation) => {
                Some((op, operation.operand_values().collect::<Vec<_>>()))
            }
            _ => None,
        };
    let selector = |value, choices: [ValueId; 2]| match definition(value)? {
        (ElementwiseOp::Select, operands) if operands[1..] == choices => Some(operands[0]),
        _ => None,
    };
    let sides = |value, wanted: Binary| match definition(value)? {
        (ElementwiseOp::Binary(op), operands) if *op == wanted => Some((operands[0], operands[1])),
        _ => None,
    };
    let direction = |value, compared: [ValueId; 2]| match definition(value)? {
        (ElementwiseOp::Compare(comparison), operands)
            if operands == compared && !comparison.total_order =>
        {
            Some(comparison.direction)
        }
        _ => None,
    };
    let [value, index] = module[*block.ops.last()?].operands[..] else { return None };
    let keeps_value = selector(value.value, [a, b])?;
    let (better, is_nan) = sides(keeps_value, Binary::Or)?;
    let (wins, breaks_tie) = sides(selector(index.value, [a_index, b_index])?, Binary::Or)?;
    let (equal, earlier) = sides(breaks_tie, Binary::And)?;
    let tests = [
        direction(is_nan, [a, a])?,
        direction(equal, [a, b])?,
        direction(earlier, [a_index, b_index])?,
    ];
    direction(better, [a, b])
        .filter(|found| matches!(found, Direction::Gt | Direction::Lt))
        .filter(|_| wins == keeps_value && tests == [Direction::Ne, Direction::Eq, Direction::Lt])
}
