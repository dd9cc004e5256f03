//! Ops that move elements. Most only change a view.

use dialect::ops::layout::{Kept, LayoutOp, Pad};
use ir::OpId;
use scalar::Binary;

use super::elements::Element;
use super::emitter::Emitter;
use super::indices::index;
use super::memory::{Held, Source, is_small, positions};
use super::steps::Task;
use crate::Layout;
use crate::fast::operand::Window;

/// Less is not worth a step, and past a page the processor fetches ahead by itself.
const WARMED_BYTES: std::ops::RangeInclusive<usize> = 512..=4096;

impl Emitter<'_> {
    pub(super) fn layout(
        &mut self,
        id: OpId,
        op: &LayoutOp,
        operands: &[Held],
        result: &Layout,
    ) -> Option<Held> {
        let (operand, shape) = (operands.first()?, &result.shape[..]);
        let source = &operand.window;
        Some(match op {
            LayoutOp::Transpose(op) => operand.through(source.select(&op.permutation)),
            LayoutOp::Broadcast(op) => operand.through(source.broadcast(&op.dimensions, shape)),
            LayoutOp::Reverse(op) => operand.through(source.reverse(&op.dimensions)),
            LayoutOp::Slice(op) => operand.through(source.slice(&op.starts, &op.strides, shape)),
            LayoutOp::Reshape => self.reshaped(operand, shape)?,
            LayoutOp::Concatenate(op) => {
                let (mut starts, steps) = (vec![0; shape.len()], vec![1; shape.len()]);
                let part = |part: &Held| {
                    let place = (part.clone(), starts.clone(), steps.clone());
                    starts[op.dimension] += part.window.shape[op.dimension];
                    place
                };
                self.assemble(result, &operands.iter().map(part).collect::<Vec<_>>())?
            }
            LayoutOp::Pad(op) => self.pad(op, operand, &operands[1], result)?,
            LayoutOp::DynamicSlice => {
                let start = self.start(&operands[1..], &source.shape, shape)?;
                self.warm_next(operand, &start, shape)?;
                self.part(operand, &start, shape)?
            }
            LayoutOp::DynamicUpdateSlice => self.update_slice(operands, result)?,
            _ => self.escape(id, operands, std::slice::from_ref(result))?.pop()?,
        })
    }

    pub(super) fn reshaped(&mut self, held: &Held, shape: &[usize]) -> Option<Held> {
        Some(match held.window.reshape(shape) {
            Some(window) => held.through(window),
            None if held.is_small() => Held::new(held.window.scalar, shape, &self.elements(held)?),
            None => self.copy(held)?.reinterpreted(held.window.scalar, shape),
        })
    }

    /// A tensor that `parts` cover, later ones on top. Each comes with its first index and its steps.
    fn assemble(
        &mut self,
        layout: &Layout,
        parts: &[(Held, Vec<usize>, Vec<usize>)],
    ) -> Option<Held> {
        let whole = match is_small(layout) {
            true => Held::new(layout.scalar, &layout.shape, &[]),
            false => self.allocate(layout)?,
        };
        let mut elements =
            vec![Element::Known(0); if is_small(layout) { layout.count() } else { 0 }];
        for (part, starts, steps) in parts {
            let place = whole.window.slice(starts, steps, &part.window.shape);
            if !is_small(layout) {
                self.store(part, &whole.through(place))?;
                continue;
            }
            for (position, element) in positions(&place).into_iter().zip(self.elements(part)?) {
                elements[position] = element;
            }
        }
        Some(if is_small(layout) {
            Held { source: Source::Elements(elements.into()), ..whole }
        } else {
            whole
        })
    }

    fn pad(&mut self, op: &Pad, operand: &Held, padding: &Held, result: &Layout) -> Option<Held> {
        let [origin, ones] = [0, 1].map(|number| vec![number; result.shape.len()]);
        let padding = padding.through(padding.window.broadcast(&[], &result.shape));
        let mut parts = vec![(padding, origin, ones.clone())];
        if let Some(kept) = op.kept(&operand.window.shape, &result.shape) {
            let field = |field: fn(&Kept) -> usize| kept.iter().map(field).collect::<Vec<_>>();
            let part = operand.window.slice(&field(|it| it.first), &ones, &field(|it| it.count));
            parts.push((operand.through(part), field(|it| it.target), field(|it| it.stride)));
        }
        self.assemble(result, &parts)
    }

    /// The indices, moved so that a box of `inner` that starts there lies inside `outer`.
    fn start(
        &mut self,
        indices: &[Held],
        outer: &[usize],
        inner: &[usize],
    ) -> Option<Vec<Element>> {
        let start = |(axis, index): (usize, &Held)| {
            let index = self.index_in(index)?;
            Some(self.clamped(index, outer[axis] - inner[axis]))
        };
        indices.iter().enumerate().map(start).collect()
    }

    fn update_slice(&mut self, operands: &[Held], result: &Layout) -> Option<Held> {
        let [operand, update, indices @ ..] = operands else { return None };
        let start = self.start(indices, &result.shape, &update.window.shape)?;
        let known = start.iter().map(|position| position.known().map(|it| it as usize));
        if let Some(known) = known.collect::<Option<Vec<_>>>().filter(|_| is_small(result)) {
            let [origin, ones] = [0, 1].map(|number| vec![number; known.len()]);
            let parts = [(operand.clone(), origin, ones.clone()), (update.clone(), known, ones)];
            return self.assemble(result, &parts);
        }
        let target = self.writable(operand)?;
        let window = Window { shape: update.window.shape.clone(), ..target.window.clone() };
        let place = self.moved(&target, &start, window)?;
        self.store(update, &place)?;
        self.warm_next(&target, &start, &update.window.shape).map(|()| target)
    }

    /// The next trip of a loop most likely wants the rows that follow this box.
    fn warm_next(&mut self, whole: &Held, start: &[Element], shape: &[usize]) -> Option<()> {
        let window = Window { shape: shape.into(), ..whole.window.clone() };
        let pays = WARMED_BYTES.contains(&window.layout().byte_count())
            && window.is_contiguous()
            && matches!(whole.source, Source::Memory { .. });
        if !pays || start[0].known().is_some() {
            return Some(());
        }
        let row = self.calculate(Binary::Add, start[0], index(shape[0]));
        let row = self.clamped(row, whole.window.shape[0] - shape[0]);
        let next = self.moved(whole, &[&[row], &start[1..]].concat(), window)?;
        self.step(Task::Warm, &[next], &[]).map(drop)
    }
}
