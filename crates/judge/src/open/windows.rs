//! The rules of the ops that read or write windows and lines of a tensor: gather, scatter, reductions and sorts.

use dialect::ops::indexing::{Gather, Scatter};
use dialect::ops::reduction::{ReductionOp, Sort, Window};
use interpreter::sanitizer::{scatter_targets, window_sums};
use interpreter::{Result, Tensor};
use ir::Block;
use ndarray::{ArrayD, Axis};
use scalar::Scalar;

use super::mask::{Mark, Mask, same, worst};
use super::rules::Flow;

impl Flow<'_> {
    fn body(&self) -> &Block {
        let module = self.op.module;
        module.entry_block(module[self.op.id].regions[0]).expect("a verified region has a block")
    }

    fn joined(&self, operands: std::ops::Range<usize>) -> Mask {
        self.masks[operands].iter().fold(Mask::DETERMINED, |all, mask| all.join(mask))
    }

    pub(super) fn gather(&self, op: &Gather) -> Result<Vec<Mask>> {
        if worst(&self.masks[2..]).is_open() {
            return Ok(self.everything());
        }
        let (windows, shape) = (&op.windows, self.result_shape(0));
        let read = match &self.masks[0] {
            Mask::Elements(_) => self.moved(1)?.swap_remove(0),
            uniform => uniform.clone(),
        };
        let of_indices =
            (0..self.operand(1).rank()).filter(|&axis| axis != windows.index_vector_dim);
        let picking = (0..shape.len()).filter(|axis| !windows.stack_dimensions.contains(axis));
        // An open index may also read other open elements than ours did.
        let other = self.masks[0].worst();
        let by_index = self.masks[1].along(of_indices.zip(picking), shape);
        let by_index = by_index.map(|mark| if mark.is_open() { mark.max(other) } else { mark });
        Ok(vec![read.join(&by_index).map(Mark::computed)])
    }

    pub(super) fn scatter(&self, op: &Scatter) -> Vec<Mask> {
        let (count, shape) = (op.count, self.result_shape(0));
        let targets =
            scatter_targets(op, shape, self.operand(count), self.operand(count + 1).shape());
        let updates = self.joined(count + 1..2 * count + 1);
        let (inputs, body) = (self.joined(0..count), self.body());
        let returned = self.op.module[body.ops[body.ops.len() - 1]].operand_values();
        let replaces = returned.eq(body.arguments[count..].iter().copied());

        let mut written: Vec<Option<Mark>> = vec![None; shape.iter().product()];
        for (update, target) in targets.iter().enumerate() {
            target.iter().for_each(|&target| {
                written[target] = written[target].max(Some(updates.at(update)))
            });
        }
        // An open index may send its window anywhere in its batch, and so also leave what ours has replaced.
        let batching =
            op.windows.batching.iter().map(|&(of_operand, of_indices)| (of_indices, of_operand));
        let (anywhere, any_update) = (self.masks[count].along(batching, shape), updates.worst());
        let result = |index: usize| {
            Mask::tabulate(shape, |at| match (written[at], anywhere.at(at)) {
                (_, moved) if moved.is_open() => {
                    moved.max(inputs.at(at)).max(any_update).computed()
                }
                (Some(update), _) if replaces => update.computed(),
                (Some(update), _) => update.max(inputs.at(at)).computed(),
                (None, _) => self.masks[index].at(at),
            })
        };
        (0..count).map(result).collect()
    }

    pub(super) fn reduction(&self, op: &ReductionOp) -> Result<Vec<Mask>> {
        let (count, shape) = (self.results.len(), self.result_shape(0));
        let with_init = |mask: Mask| mask.join(&self.joined(count..2 * count));
        let mask = match op {
            ReductionOp::Reduce(op) => {
                let kept = (0..self.operand(0).rank()).filter(|axis| !op.dimensions.contains(axis));
                with_init(self.joined(0..count).along(kept.zip(0..), shape)).map(Mark::combined)
            }
            ReductionOp::ReduceWindow(op) => with_init(covering(
                &op.window,
                &self.joined(0..count),
                self.operand(0).shape(),
                shape,
            )),
            ReductionOp::SelectAndScatter(window) => {
                let places = self.operand(1).shape();
                let sources = covering(window, &self.masks[0], shape, places).join(&self.masks[1]);
                covered(window, sources.array(places), shape).join(&self.masks[2])
            }
            ReductionOp::Map => self.joined(0..self.masks.len()),
            ReductionOp::Sort(op) => return self.sort(op),
            ReductionOp::TopK(_) => {
                self.masks[0].along(same(0..shape.len() - 1), shape).map(Mark::combined)
            }
            ReductionOp::Scan(_) => return Ok(self.everything()),
        };
        Ok(vec![mask.map(Mark::computed); count])
    }

    fn sort(&self, op: &Sort) -> Result<Vec<Mask>> {
        let (module, shape, parameters) =
            (self.op.module, self.result_shape(0), &self.body().arguments);
        let used: Vec<_> =
            module.walk(self.op.id).flat_map(|id| module[id].operand_values()).collect();
        let is_key = |index: usize| {
            parameters[2 * index..][..2].iter().any(|parameter| used.contains(parameter))
        };
        let lines = |mask: &Mask| {
            mask.along(same((0..shape.len()).filter(|&axis| axis != op.dimension)), shape)
        };
        let indices = 0..self.masks.len();
        let keys = indices.clone().filter(|&index| is_key(index));
        let keys = lines(&keys.fold(Mask::DETERMINED, |all, index| all.join(&self.masks[index])));

        // In a stable sort by determined keys, the mask of any other input goes where its elements go.
        let follows = |index: usize| {
            op.is_stable && !keys.is_open() && matches!(self.masks[index], Mask::Elements(_))
        };
        let mut masks: Vec<Mask> =
            self.masks.iter().map(|mask| lines(mask).join(&keys).map(Mark::combined)).collect();
        if indices.clone().any(follows) {
            let input = |index| {
                if follows(index) {
                    self.masks[index].tensor(shape)
                } else {
                    self.operand(index).clone()
                }
            };
            let inputs: Vec<Tensor> = indices.clone().map(input).collect();
            let scalars: Vec<Scalar> = inputs.iter().map(Tensor::scalar).collect();
            let sorted =
                self.op.evaluate(inputs.into_iter().map(Into::into).collect(), &scalars)?;
            for index in indices.filter(|&index| follows(index)) {
                masks[index] =
                    sorted[index].as_tensor().map_or(Mask::DETERMINED, Mask::from_tensor);
            }
        }
        Ok(masks)
    }
}

/// For each of the window's `places`, whether it covers an open element.
fn covering(window: &Window, mask: &Mask, shape: &[usize], places: &[usize]) -> Mask {
    if !mask.is_open() {
        return Mask::DETERMINED;
    }
    let counts =
        window_sums(window, mask.array(shape).mapv(|mark| f64::from(mark.is_open())), places);
    let worst = mask.worst();
    Mask::new(counts.mapv(|count| if count > 0.0 { worst } else { Mark::DETERMINED }))
}

/// For each element of `shape`, the worst of the marks of the window's places that cover it.
fn covered(window: &Window, mut marks: ArrayD<Mark>, shape: &[usize]) -> Mask {
    for (axis, (slide, &size)) in window.slides.iter().zip(&window.sizes).enumerate() {
        let mut next =
            Mask::DETERMINED.array(&[&shape[..=axis], &marks.shape()[axis + 1..]].concat());
        for (places, mut line) in
            marks.lanes(Axis(axis)).into_iter().zip(next.lanes_mut(Axis(axis)))
        {
            for (place, &mark) in places.iter().enumerate().filter(|(_, mark)| mark.is_open()) {
                for at in (0..size).filter_map(|offset| slide.source(place, offset, shape[axis])) {
                    line[at] = line[at].max(mark);
                }
            }
        }
        marks = next;
    }
    Mask::new(marks)
}
