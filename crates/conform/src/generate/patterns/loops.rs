//! Loops whose trips a compiler counts, to unroll them, drop them or work out what they leave.

use std::rc::Rc;

use dialect::build::{self, Builder, NewOp};
use interpreter::Tensor;
use ir::{Attribute, Type, ValueId};
use scalar::{Number, Scalar};

use crate::generate::graph::Graph;
use crate::generate::ops::{Reducer, mirrored};
use crate::generate::proposal::{Body, Proposal, Var};

const MOST_TRIPS: usize = 6;

/// It goes from `first` by `step`, while it is `direction` `limit`.
#[derive(Clone, Copy)]
struct Counter {
    scalar: Scalar,
    first: i128,
    step: i128,
    direction: &'static str,
    limit: i128,
    /// The limit stands on the left of the comparison.
    is_mirrored: bool,
    /// The step is written as the subtraction of its negative.
    subtracts: bool,
}

impl Counter {
    fn draw(graph: &mut Graph) -> Option<Counter> {
        let (scalar, dice) = (graph.index_type(), &mut graph.dice);
        let (least, greatest) = scalar.integer_range()?;
        let (step, trips) =
            (dice.pick(&[1, 1, 1, 2, 3, -1, -2])?, dice.size(0, MOST_TRIPS) as i128);
        let to_the_end = if step > 0 { greatest } else { least } - step * trips;
        let near_zero = dice.between(-3, 6);
        let first = dice.pick(&[0, 0, near_zero, near_zero, to_the_end])?;
        let (end, short) = (first + step * trips, dice.between(0, step.abs() - 1) * step.signum());
        let [strict, loose] = if step > 0 { ["LT", "LE"] } else { ["GT", "GE"] };
        let ends = [(strict, end - short), (loose, end - short - step.signum()), ("NE", end)];
        let (direction, limit) = dice.pick(&ends)?;
        let subtracts = if scalar.is_signed() { dice.percent(20) } else { step < 0 };
        let counter = Counter {
            scalar,
            first,
            step,
            direction,
            limit,
            is_mirrored: dice.percent(25),
            subtracts,
        };
        [first, end, limit].iter().all(|it| (least..=greatest).contains(it)).then_some(counter)
    }

    fn condition(self, types: Vec<Type>) -> Body {
        Rc::new(move |builder| {
            builder.region(&types, |builder, state| {
                let limit = builder.number(self.scalar, Number::Integer(self.limit))?;
                builder.add(match self.is_mirrored {
                    true => NewOp::compare(mirrored(self.direction), limit, state[0]),
                    false => NewOp::compare(self.direction, state[0], limit),
                })
            })
        })
    }

    fn next(self, builder: &mut Builder, now: ValueId) -> build::Result<ValueId> {
        let (name, step) =
            if self.subtracts { ("subtract", -self.step) } else { ("add", self.step) };
        let step = builder.number(self.scalar, Number::Integer(step))?;
        builder.one(NewOp::new(name, [now, step]))
    }
}

/// What a trip does to the two tensors of the state.
#[derive(Clone, Copy)]
enum Work {
    /// The second is combined into the first.
    Fold,
    /// The two change places.
    Swap,
    /// The first's row at the counter becomes the second's.
    CopyRow,
    /// The first's row at the counter is combined with the second's, and written to the next place.
    Scan,
}

/// The state is the counter, a count of the trips in steps of its own, and two tensors.
pub(super) fn draw(graph: &mut Graph, scalar: Scalar) -> Option<Var> {
    let (counter, shape) = (Counter::draw(graph)?, graph.nonempty_shape(1..=3)?);
    let work = graph.dice.pick(&[Work::Fold, Work::Swap, Work::CopyRow, Work::Scan])?;
    let reducer = Reducer::draw(graph, scalar, MOST_TRIPS + 1)?;
    let (name, tally_step) = (reducer.name, graph.dice.between(0, 3) as i32);
    let first_tally = graph.dice.between(-2, 2);
    let operands = [
        graph.constant(Tensor::from_number(counter.scalar, Number::Integer(counter.first)))?,
        graph.integers(&[], [first_tally])?,
        graph.operand(scalar, &shape, reducer.domain)?,
        graph.operand(scalar, &shape, reducer.domain)?,
    ];
    let types = Vec::from_iter(operands.iter().map(|operand| operand.var.ty()));
    let condition = counter.condition(types.clone());
    let row = Attribute::integers(&[&[1], &shape[1..]].concat());
    let body: Body = Rc::new(move |builder| {
        builder.region(&types, |builder, state| {
            let (now, next) = (state[0], counter.next(builder, state[0])?);
            let step = builder.integer(tally_step)?;
            let tally = builder.one(NewOp::new("add", [state[1], step]))?;
            let zero = builder.number(counter.scalar, Number::Integer(0))?;
            let at = |first| [first].into_iter().chain(vec![zero; shape.len() - 1]);
            let read = |of| {
                NewOp::new("dynamic_slice", [of]).operands(at(now)).with("slice_sizes", row.clone())
            };
            let write =
                |row, to| NewOp::new("dynamic_update_slice", [state[2], row]).operands(at(to));
            let first = match work {
                Work::Swap => return Ok(vec![next, tally, state[3], state[2]]),
                Work::Fold => NewOp::new(name, [state[2], state[3]]),
                Work::CopyRow => write(builder.one(read(state[3]))?, now),
                Work::Scan => {
                    let rows = [builder.one(read(state[2]))?, builder.one(read(state[3]))?];
                    write(builder.one(NewOp::new(name, rows))?, next)
                }
            };
            Ok(vec![next, tally, builder.one(first)?, state[3]])
        })
    });
    let op = Proposal::new("while", operands).region(condition).region(body);
    graph.emit(op.rounding(reducer.rounds))?;
    // A compiler drops the parts of the state that nothing reads.
    let results = graph.scope.pool[graph.scope.pool.len() - 4..].to_vec();
    for result in [&results[0], &results[1], &results[3]] {
        if graph.dice.percent(50) {
            graph.using(result);
        }
    }
    Some(results[2].clone())
}
