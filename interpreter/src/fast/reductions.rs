//! From `reduce` to nodes: part of a fusion for the usual bodies, else a fold of the body's ops.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::verify::VerifiedModule;
use ir::{OpId, RegionId, ValueId};
use kernels::reduce::{ColumnReducer, RUN, RowReducer};
use kernels::simd::Level;
use scalar::{Binary, Direction, Number, Scalar};
use smallvec::smallvec;

use super::body::Body;
use super::builder::{Builder, Operands};
use super::fold::Fold;
use super::kernel::binary_body;
use super::operand::{Operand, Var, Window};
use super::plan::{Member, Work};
use super::registers::Function;
use super::runs::{Reducer, Runs};
use super::schedule::fuses_rows;
use crate::{Layout, Tensor};

/// What makes two folds the same: the op, the terms, how they are cut, and the bytes of the initial value.
pub(super) type FoldKey = (Binary, Var, Window, [usize; 2], Vec<u8>);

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
        if let ([input], [init]) = (inputs, inits)
            && let Some(op) = binary_body(module, region, scalars[0])
            && let Some(result) = self.reduce_by(id, op, dimensions, [input, init], &results[0])
        {
            return Some(smallvec![result]);
        }
        let (kept, length) = (kept_axes(first, dimensions), first.count() / results[0].count());
        let as_rows = |input: &Operand| {
            input.through(input.window().select(&[&kept[..], dimensions].concat()))
        };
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
        let mut folded =
            self.add(id, Work::Fold(Box::new(Fold::new(body, results))), fold_operands, results);

        // Where only the position is used, as in an argmax, the fold is dead and is dropped.
        if let ([_, positions], true) = (inputs, runs_along_memory(first, dimensions))
            && self.counts_along_rows(&as_rows(positions), length)
            && let Some(position) =
                self.position_of_extreme(id, &as_rows(&inputs[0]), inits, &results[1])
        {
            folded[1] = position;
        }
        Some(folded)
    }

    /// `None` unless there is a kernel for `op`.
    fn reduce_by(
        &mut self,
        id: OpId,
        op: Binary,
        dimensions: &[usize],
        [input, init]: [&Operand; 2],
        result: &Layout,
    ) -> Option<Operand> {
        let (window, scalar) = (input.window(), result.scalar);
        // Only an op that rounds would see the difference.
        if matches!(scalar, Scalar::BF16 | Scalar::F16)
            && matches!(op, Binary::Maximum | Binary::Minimum)
        {
            let [input, init] = [input, init].map(|it| self.convert(id, it, Scalar::F32));
            let wide = Layout { scalar: Scalar::F32, shape: result.shape.clone() };
            let wide = self.reduce_by(id, op, dimensions, [&input, &init], &wide)?;
            return Some(self.convert(id, &wide, scalar));
        }
        let (kept, length) = (kept_axes(window, dimensions), window.count() / result.count());
        let is_rows = result.count() == 1 || runs_along_memory(window, dimensions);
        // Columns stay in the order that they have, where that leaves more than one side by side.
        let before = kept.partition_point(|axis| Some(axis) < dimensions.iter().min());
        let inner = |outer: usize| result.shape[outer..].iter().product::<usize>();
        let outer = if is_rows {
            kept.len()
        } else if inner(before) > 1 {
            before
        } else {
            0
        };
        let terms =
            input.through(window.select(&[&kept[..outer], dimensions, &kept[outer..]].concat()));
        let reducer = match is_rows {
            true => Reducer::Rows(RowReducer::fold(Level::best(), op, scalar)?),
            false => Reducer::Columns(ColumnReducer::new(Level::best(), op, scalar)?),
        };
        Some(match reducer {
            Reducer::Rows(reducer) if fuses_rows(result.count(), length) => {
                self.reduce_rows(id, reducer, &terms, init, result)
            }
            _ => self.fold_once(
                id,
                op,
                Runs { reducer, length, inner: inner(outer) },
                [&terms, init],
                result,
            ),
        })
    }

    fn convert(&mut self, id: OpId, operand: &Operand, scalar: Scalar) -> Operand {
        let Window { scalar: from, shape, .. } = operand.window();
        let function =
            Function::of(&ElementwiseOp::Convert, &[*from], scalar).expect("all types convert");
        self.map(
            id,
            function,
            std::slice::from_ref(operand),
            &Layout { scalar, shape: shape.clone() },
        )
    }

    /// A fold is a pass of its own, and JAX asks for the same one again and again, as for a mean and a variance.
    fn fold_once(
        &mut self,
        id: OpId,
        op: Binary,
        runs: Runs,
        [terms, init]: [&Operand; 2],
        result: &Layout,
    ) -> Operand {
        let start = self.known_element(init).map(<[u8]>::to_vec);
        let key = start
            .map(|start| (op, terms.var, terms.window().clone(), [runs.length, runs.inner], start));
        if let Some(&earlier) = key.as_ref().and_then(|key| self.folds.get(key)) {
            return Operand::dense(earlier, Some(result));
        }
        let neutral = self.constant(Tensor::from_number(result.scalar, neutral(op, result.scalar)));
        let (mut runs, mut terms, mut init) = (runs, terms.clone(), init.clone());
        loop {
            let count = runs.length.div_ceil(RUN);
            let partial =
                Layout { scalar: result.scalar, shape: smallvec![result.count() * count] };
            let layout = if count == 1 { result } else { &partial };
            let work = Work::Member(Member::Fold(runs), layout.clone());
            terms = self.add_one(id, work, vec![terms, init, neutral.clone()], layout);
            if count == 1 {
                self.folds.extend(key.map(|key| (key, terms.var)));
                return terms;
            }
            (runs.length, init) = (count, neutral.clone());
        }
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
        let rows = if !fuses_rows(result.count(), length) && !rows.window().is_contiguous() {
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
        let positions = self.reduce_rows(
            id,
            reducer,
            rows,
            &inits[0],
            &Layout { scalar: Scalar::I32, shape: result.shape.clone() },
        );
        Some(self.convert(id, &positions, result.scalar))
    }
}

fn kept_axes(window: &Window, dimensions: &[usize]) -> Vec<usize> {
    (0..window.shape.len()).filter(|axis| !dimensions.contains(axis)).collect()
}

fn runs_along_memory(window: &Window, dimensions: &[usize]) -> bool {
    let reduced = window.select(dimensions);
    reduced.count() > 1 && reduced.reader().row().1.abs() <= 1
}

/// Starting a run from this is the same as starting it from its first element.
fn neutral(op: Binary, scalar: Scalar) -> Number {
    match (op, scalar.integer_range()) {
        (Binary::Add, None) => Number::Float(-0.0),
        (Binary::Maximum, None) => Number::Float(f64::NEG_INFINITY),
        (_, None) => Number::Float(f64::INFINITY),
        (Binary::Add, _) => Number::Integer(0),
        (Binary::Maximum | Binary::Or, Some((least, _))) => Number::Integer(least),
        (_, Some((_, greatest))) => Number::Integer(greatest),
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
