//! For each op, which elements of its results depend on the open elements of its operands.

use dialect::ops::Op;
use dialect::ops::check::CheckOp;
use dialect::ops::chlo::ChloOp;
use dialect::ops::collective::{CollectiveOp, Pattern};
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::indexing::IndexingOp;
use dialect::ops::interop::InteropOp;
use dialect::ops::layout::LayoutOp;
use dialect::ops::sharding::ShardingOp;
use interpreter::sanitizer::{MatrixOp, combines};
use interpreter::{CustomCalls, Freedom, ObservedOp, Result, TargetClass, Tensor, Value};
use ndarray::{Axis, Slice};
use scalar::{Binary, Scalar};

use super::mask::{Kind, Mark, Mask, same, worst};

/// One op that has run. Tuples are flattened.
pub(super) struct Flow<'a> {
    pub(super) op: &'a ObservedOp<'a>,
    pub(super) calls: &'a CustomCalls,
    pub(super) operands: Vec<&'a Value>,
    /// One for each operand.
    pub(super) masks: Vec<Mask>,
    pub(super) results: Vec<&'a Value>,
}

fn shape(value: &Value) -> &[usize] {
    value.as_tensor().map_or(&[], Tensor::shape)
}

impl Flow<'_> {
    /// One mask for each result.
    pub(super) fn follow(&self) -> Result<Vec<Mask>> {
        let is_open = self.masks.iter().any(Mask::is_open);
        let is_empty = |value: &&Value| shape(value).contains(&0);
        let matrix_op = MatrixOp::of(self.op.op, self.op.operands, self.calls);
        Ok(match self.op.op {
            // Every member must come, whether or not it brings open elements.
            Op::Collective(op) => self.collective(op)?,
            _ if !is_open || self.results.iter().all(is_empty) => self.all(Mark::DETERMINED),
            _ if matrix_op.is_some() => matrix_op.iter().flat_map(|op| self.matrices(op)).collect(),
            Op::Elementwise(op) => vec![self.elementwise(op, &[])],
            Op::Chlo(ChloOp::Broadcast(op)) => vec![self.elementwise(&op.op, &op.dimensions)],
            Op::Chlo(ChloOp::ConstantLike(_))
            | Op::Layout(LayoutOp::GetDimensionSize { .. })
            | Op::Interop(InteropOp::ShapeOf) => self.of_shape(),
            Op::Layout(op) => self.layout(op)?,
            Op::Indexing(IndexingOp::Gather(op)) => self.gather(op)?,
            Op::Indexing(IndexingOp::Scatter(op)) => self.scatter(op),
            Op::Linalg(op) => self.linalg(op)?,
            Op::Reduction(op) => self.reduction(op)?,
            Op::Control(ControlOp::OptimizationBarrier)
            | Op::Check(CheckOp::Probe { .. })
            | Op::Interop(InteropOp::Cast)
            | Op::Sharding(ShardingOp::Identity) => self.unchanged(),
            Op::Control(ControlOp::CustomCall(call)) => match self.calls.class(&call.target) {
                Some(TargetClass::Marker) => self.unchanged(),
                Some(TargetClass::Function) => {
                    self.unchanged().iter().map(|it| it.map(Mark::computed)).collect()
                }
                _ => self.everything(),
            },
            Op::Indexing(IndexingOp::Deferred)
            | Op::Random(_)
            | Op::Control(_)
            | Op::Check(_)
            | Op::Interop(_)
            | Op::Sharding(_)
            | Op::Function(_)
            | Op::Unverified => self.everything(),
        })
    }

    pub(super) fn operand(&self, index: usize) -> &Tensor {
        self.operands[index].as_tensor().expect("the verifier admits only a tensor here")
    }

    pub(super) fn result_shape(&self, index: usize) -> &[usize] {
        shape(self.results[index])
    }

    pub(super) fn all(&self, mark: Mark) -> Vec<Mask> {
        vec![Mask::Uniform(mark); self.results.len()]
    }

    /// For an op without a rule.
    pub(super) fn everything(&self) -> Vec<Mask> {
        self.all(worst(&self.masks).computed())
    }

    fn unchanged(&self) -> Vec<Mask> {
        let shapes =
            |values: &[&Value]| values.iter().map(|it| shape(it).to_vec()).collect::<Vec<_>>();
        if shapes(&self.operands) == shapes(&self.results) {
            self.masks.clone()
        } else {
            self.everything()
        }
    }

    /// An open shape opens all the elements of its tensor.
    fn of_shape(&self) -> Vec<Mask> {
        let (module, id) = (self.op.module, self.op.id);
        let declared = module.type_of(module[id].operands[0].value).as_tensor();
        match self.masks[0] {
            Mask::Uniform(_) if declared.is_none_or(|ty| !ty.shape.is_static()) => {
                self.everything()
            }
            _ => self.all(Mark::DETERMINED),
        }
    }

    /// Has the op itself move the masks of its first `count` operands. The others keep their values.
    pub(super) fn moved(&self, count: usize) -> Result<Vec<Mask>> {
        let operand = |(index, (&value, mask)): (usize, (&&Value, &Mask))| match value.as_tensor() {
            Some(tensor) if index < count => mask.tensor(tensor.shape()).into(),
            _ => value.clone(),
        };
        let operands = self.operands.iter().zip(&self.masks).enumerate().map(operand).collect();
        let results = self.op.evaluate(operands, &vec![Scalar::U16; self.results.len()])?;
        Ok(results
            .iter()
            .map(|result| result.as_tensor().map_or(Mask::DETERMINED, Mask::from_tensor))
            .collect())
    }

    fn layout(&self, op: &LayoutOp) -> Result<Vec<Mask>> {
        let count = match op {
            LayoutOp::Concatenate(_) => self.masks.len(),
            LayoutOp::Pad(_) | LayoutOp::DynamicUpdateSlice => 2,
            LayoutOp::Transpose(_)
            | LayoutOp::Reshape
            | LayoutOp::Broadcast(_)
            | LayoutOp::Reverse(_)
            | LayoutOp::Slice(_)
            | LayoutOp::DynamicSlice
            | LayoutOp::SetDimensionSize => 1,
            LayoutOp::DynamicIota { .. }
            | LayoutOp::GetDimensionSize { .. }
            | LayoutOp::Deferred => 0,
        };
        if worst(&self.masks[count..]).is_open() {
            return Ok(self.everything());
        }
        let moved = match &self.masks[..count] {
            [uniform @ Mask::Uniform(_)] => uniform.clone(),
            _ => self.moved(count)?.swap_remove(0),
        };
        let copies = match op {
            LayoutOp::Broadcast(_) => {
                self.result_shape(0).iter().product::<usize>() > self.operand(0).len()
            }
            LayoutOp::Pad(_) => self.masks[1].is_open(),
            _ => false,
        };
        Ok(vec![if copies { moved.map(Mark::computed) } else { moved }])
    }

    /// Each operand is first broadcast along its `dimensions`, if there are any.
    fn elementwise(&self, op: &ElementwiseOp, dimensions: &[Vec<usize>]) -> Mask {
        let shape = self.result_shape(0);
        let stretched = |(index, mask): (usize, &Mask)| match (
            dimensions.get(index),
            self.operand(index).shape(),
        ) {
            (Some(dimensions), _) => {
                mask.along(dimensions.iter().copied().enumerate(), shape).map(Mark::computed)
            }
            (None, own) if own == shape => mask.clone(),
            // A scalar, or the operand of a `bitcast_convert` to another width.
            (None, own) => mask.along(same(0..own.len().min(shape.len())), shape),
        };
        let masks: Vec<Mask> = self.masks.iter().enumerate().map(stretched).collect();
        let scalar = self.results[0].as_tensor().map_or(Scalar::I1, Tensor::scalar);
        let is_plain = self
            .op
            .operand_types
            .iter()
            .all(|ty| ty.element().is_some_and(|it| it.as_scalar().is_some()));
        let has_values = is_plain && dimensions.is_empty();
        let joined = match absorbing(op, scalar).filter(|_| has_values) {
            _ if has_values && matches!(op, ElementwiseOp::Select) => return self.select(&masks),
            Some(absorbing) => {
                let absorbs = |side: usize, at| {
                    !masks[side].at(at).is_open()
                        && self.operand(side).number(at).as_integer() == Some(absorbing)
                };
                Mask::tabulate(shape, |at| match absorbs(0, at) || absorbs(1, at) {
                    true => Mark::DETERMINED,
                    false => masks[0].at(at).max(masks[1].at(at)),
                })
            }
            None => masks.iter().fold(Mask::DETERMINED, |all, mask| all.join(mask)),
        };
        let wrapped = match scalar.is_integer() {
            true if Freedom::means_wraparound(self.op.op) => Kind::Determined,
            true => Kind::Wrapped,
            false => Kind::Dependent,
        };
        joined.map(|mark| mark.computed().turning(Kind::Wrapped, wrapped))
    }

    fn select(&self, masks: &[Mask]) -> Mask {
        let (predicate, size) = (self.operand(0).bytes(), self.operand(1).scalar().size());
        let element = |side: usize, at: usize| &self.operand(side).bytes()[at * size..][..size];
        Mask::tabulate(self.result_shape(0), |at| {
            let [choice, on_true, on_false] = [0, 1, 2].map(|index| masks[index].at(at));
            match choice.is_open() {
                true if element(1, at) == element(2, at) => on_true.max(on_false).computed(),
                true => choice.max(on_true).max(on_false).computed(),
                false if predicate[at % predicate.len()] != 0 => on_true,
                false => on_false,
            }
        })
    }

    fn collective(&self, op: &CollectiveOp) -> Result<Vec<Mask>> {
        let (groups, pattern) = match op {
            CollectiveOp::Send(transfer) | CollectiveOp::Recv(transfer)
                if transfer.with_host || transfer.pairs.is_empty() =>
            {
                return Ok(self.all(Mark::DETERMINED));
            }
            CollectiveOp::ReplicaId | CollectiveOp::PartitionId => {
                return Ok(self.all(Mark::DETERMINED));
            }
            // The masks follow the values through the same channel.
            CollectiveOp::Send(_) | CollectiveOp::Recv(_) | CollectiveOp::Permute(_) => {
                return self.moved(self.masks.len());
            }
            CollectiveOp::Grouped(groups, pattern) => (groups, *pattern),
        };
        let count = self.results.len();
        let root = Mask::Uniform(worst(&self.masks[count..]));
        if !combines(pattern) {
            return Ok(self
                .moved(count)?
                .iter()
                .map(|mask| mask.join(&root).map(Mark::computed))
                .collect());
        }
        let own =
            (0..count).map(|index| self.masks[index].tensor(self.operand(index).shape())).collect();
        let Some((offers, place)) = self.op.exchange(groups, pattern, own)? else {
            return Ok(self.all(Mark::DETERMINED));
        };
        let result = |index: usize| {
            let all = offers
                .iter()
                .fold(root.clone(), |all, offer| all.join(&Mask::from_tensor(&offer[index])));
            match (pattern, &all) {
                (Pattern::ReduceScatter { dimension }, Mask::Elements(marks)) => {
                    let size = self.result_shape(index)[dimension];
                    let part = marks
                        .slice_axis(Axis(dimension), Slice::from(place * size..(place + 1) * size));
                    Mask::new(part.mapv(Mark::computed))
                }
                _ => all.map(Mark::computed),
            }
        };
        Ok((0..count).map(result).collect())
    }
}

/// The operand that decides the result of an op on integers or booleans alone. A float zero does not, since the other
/// operand may be infinite.
fn absorbing(op: &ElementwiseOp, scalar: Scalar) -> Option<i128> {
    match op {
        ElementwiseOp::Binary(Binary::Multiply | Binary::And) => scalar.integer_range().map(|_| 0),
        ElementwiseOp::Binary(Binary::Or) if scalar.is_boolean() => Some(1),
        _ => None,
    }
}
