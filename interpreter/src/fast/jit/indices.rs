//! Indices, loops over them, and the elements that they pick. An index is an `i64`, and often known.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I64;
use kernels::math::Element as _;
use scalar::{Binary, Direction, Scalar};

use super::arithmetic::integer_condition;
use super::elements::{Element, machine_type};
use super::emitter::Emitter;
use super::memory::{Emitted, Held, Source, is_small};
use crate::Layout;
use crate::fast::operand::Window;

pub(super) fn index(position: usize) -> Element {
    Element::Known(position as u64)
}

impl Emitter<'_> {
    /// An integer of rank 0 as an index. One that is too large stays too large for any tensor.
    pub(super) fn index_in(&mut self, held: &Held) -> Option<Element> {
        let (element, scalar) = (self.element(held)?, held.window.scalar);
        if let Some(bits) = element.known() {
            let integer = scalar.read(&bits.to_le_bytes()).as_integer()?;
            return Some(Element::Known(integer.min(i64::MAX.into()) as u64));
        }
        let value = self.scalar(machine_type(scalar), element);
        Some(Element::of(match scalar {
            Scalar::U64 => {
                let most = self.constant(I64, i64::MAX as u64);
                self.builder.ins().umin(value, most)
            }
            _ => self.resized(value, scalar.is_signed(), I64),
        }))
    }

    /// Arithmetic that wraps. A divisor is positive, and what it divides counts as unsigned.
    pub(super) fn calculate(&mut self, op: Binary, a: Element, b: Element) -> Element {
        use Binary::{Add, Divide, Maximum, Minimum, Multiply, Remainder, Subtract};
        match (op, a.known(), b.known()) {
            (Add | Subtract, _, Some(0)) | (Multiply | Divide, _, Some(1)) => a,
            (Add, Some(0), _) => b,
            (Multiply, _, Some(0)) | (Remainder, _, Some(1)) => index(0),
            (Maximum | Minimum, Some(a), Some(b)) => {
                Element::Known(i64::binary(op, Scalar::I64, a as i64, b as i64) as u64)
            }
            (_, Some(a), Some(b)) => Element::Known(u64::binary(op, Scalar::U64, a, b)),
            _ => {
                let [a, b] = [a, b].map(|element| self.scalar(I64, element));
                Element::of(match op {
                    Divide => self.builder.ins().udiv(a, b),
                    Remainder => self.builder.ins().urem(a, b),
                    _ => self.integer_binary(op, Scalar::I64, a, b),
                })
            }
        }
    }

    /// `sum + index * factor`
    pub(super) fn add_scaled(&mut self, sum: Element, index: Element, factor: i64) -> Element {
        let product = self.calculate(Binary::Multiply, index, Element::Known(factor as u64));
        self.calculate(Binary::Add, sum, product)
    }

    pub(super) fn clamped(&mut self, position: Element, most: usize) -> Element {
        if most == 0 {
            return index(0);
        }
        let position = self.calculate(Binary::Maximum, position, index(0));
        self.calculate(Binary::Minimum, position, index(most))
    }

    /// A negative index counts as greater than all others.
    pub(super) fn compare(&mut self, direction: Direction, a: Element, b: Element) -> Element {
        if let (Some(a), Some(b)) = (a.known(), b.known()) {
            return Element::Known(direction.holds(a, b).into());
        }
        let [a, b] = [a, b].map(|element| self.scalar(I64, element));
        Element::of(self.builder.ins().icmp(integer_condition(direction, false), a, b))
    }

    /// Whether both booleans hold.
    pub(super) fn both(&mut self, a: Element, b: Element) -> Element {
        match (a.known(), b.known()) {
            (Some(0), _) | (_, Some(1)) => a,
            (Some(_), _) | (_, Some(_)) => b,
            _ => {
                let [a, b] = [a, b].map(|element| self.scalar(machine_type(Scalar::I1), element));
                Element::of(self.builder.ins().band(a, b))
            }
        }
    }

    /// `a` if the condition holds, and else `b`.
    pub(super) fn either(&mut self, condition: Element, a: Element, b: Element) -> Element {
        if let Some(holds) = condition.known() {
            return if holds != 0 { a } else { b };
        }
        let [a, b] = [a, b].map(|element| self.scalar(I64, element));
        let condition = self.scalar(machine_type(Scalar::I1), condition);
        Element::of(self.select(condition, a, b))
    }

    /// The index in `shape` of a row-major position.
    pub(super) fn unravel(&mut self, mut position: Element, shape: &[usize]) -> Vec<Element> {
        let mut at = vec![position; shape.len()];
        for (axis, &size) in shape.iter().enumerate().skip(1).rev() {
            at[axis] = self.calculate(Binary::Remainder, position, index(size));
            position = self.calculate(Binary::Divide, position, index(size));
            at[0] = position;
        }
        at
    }

    /// The view whose first element is at the index `start` of `held`, with the strides and shape of `window`.
    pub(super) fn moved(&mut self, held: &Held, start: &[Element], window: Window) -> Option<Held> {
        let known = start.iter().map(|position| position.known().unwrap_or(0) as usize);
        let mut distance = index(0);
        for (&position, &stride) in start.iter().zip(&held.window.strides) {
            if position.known().is_none() {
                let bytes = stride as i64 * window.scalar.size() as i64;
                distance = self.add_scaled(distance, position, bytes);
            }
        }
        let mut moved = held.through(Window { offset: held.window.offset_at(known), ..window });
        if distance != index(0) {
            let Source::Memory { address, .. } = &mut moved.source else { return None };
            let distance = self.scalar(I64, distance);
            *address = self.builder.ins().iadd(*address, distance);
        }
        Some(moved)
    }

    /// The value of the box of `shape` that starts at `start`, which must lie inside on every path.
    pub(super) fn part(&mut self, held: &Held, start: &[Element], shape: &[usize]) -> Option<Held> {
        let is_known = start.iter().all(|position| position.known().is_some());
        let held = if is_known { held.clone() } else { self.in_memory(held)? };
        let part =
            self.moved(&held, start, Window { shape: shape.into(), ..held.window.clone() })?;
        match part.version() {
            Some(_) if !part.is_small() => self.copy(&part),
            _ => self.settled(&part),
        }
    }

    /// The element at an index, with rank 0.
    pub(super) fn at(&mut self, held: &Held, index: &[Element]) -> Option<Held> {
        let part = self.part(held, index, &vec![1; index.len()])?;
        Some(part.through(part.window.select(&[])))
    }

    pub(super) fn each_at(&mut self, tensors: &[Held], index: &[Element]) -> Emitted {
        tensors.iter().map(|held| self.at(held, index)).collect()
    }

    /// Writes one element to each of some buffers.
    pub(super) fn set(&mut self, targets: &[Held], at: &[Element], values: &[Held]) -> Option<()> {
        targets.iter().zip(values).try_for_each(|(target, value)| {
            let place = self.moved(target, at, target.window.select(&[]))?;
            self.store(value, &place)
        })
    }

    /// Puts the operands of an op that loops where an index can reach them.
    pub(super) fn indexable(&mut self, operands: &[Held]) -> Emitted {
        match self.unrolls {
            true => Some(operands.to_vec()),
            false => operands.iter().map(|operand| self.in_memory(operand)).collect(),
        }
    }

    /// Folds `state` over the indices from `start` up to `end`.
    pub(super) fn count(
        &mut self,
        [start, end]: [Element; 2],
        state: &[Held],
        trip: &mut dyn FnMut(&mut Self, Element, &[Held]) -> Emitted,
    ) -> Emitted {
        if let (Some(start), Some(end)) = (start.known(), end.known())
            && (self.unrolls || end <= start + 1)
        {
            let mut counters = (start..end).map(Element::Known);
            return counters.try_fold(state.to_vec(), |state, counter| trip(self, counter, &state));
        }
        let counter = |position| Held::single(Scalar::I64, position);
        let enters = self.compare(Direction::Lt, start, end);
        let last = self.repeat(
            enters,
            &[&[counter(start)], state].concat(),
            &mut |this, state| {
                let position = this.element(&state[0])?;
                let mut state = trip(this, position, &state[1..])?;
                state.insert(0, counter(this.calculate(Binary::Add, position, index(1))));
                Some(state)
            },
            &mut |this, state| {
                this.element(&state[0]).map(|at| this.compare(Direction::Lt, at, end))
            },
        )?;
        Some(last[1..].to_vec())
    }

    /// Visits the indices of `shape` in row-major order.
    pub(super) fn for_each(
        &mut self,
        shape: &[usize],
        visit: &mut dyn FnMut(&mut Self, &[Element]) -> Option<()>,
    ) -> Option<()> {
        let Some((&size, inner)) = shape.split_first() else { return visit(self, &[]) };
        let rows = &mut |this: &mut Self, row, _: &[Held]| {
            this.for_each(inner, &mut |this, rest| visit(this, &[&[row], rest].concat()))?;
            Some(Vec::new())
        };
        self.count([index(0), index(size)], &[], rows).map(drop)
    }

    /// Tensors of one shape, whose elements at each index `values_at` gives.
    pub(super) fn tabulate(
        &mut self,
        layouts: &[Layout],
        values_at: &mut dyn FnMut(&mut Self, &[Element]) -> Emitted,
    ) -> Emitted {
        let shape = &layouts[0].shape;
        if !self.unrolls || !layouts.iter().all(is_small) {
            let results: Vec<Held> =
                layouts.iter().map(|it| self.allocate(it)).collect::<Option<_>>()?;
            self.for_each(shape, &mut |this, index| {
                let values = values_at(this, index)?;
                this.set(&results, index, &values)
            })?;
            return Some(results);
        }
        let mut lists = vec![Vec::new(); layouts.len()];
        self.for_each(shape, &mut |this, index| {
            for ((value, list), layout) in
                values_at(this, index)?.iter().zip(&mut lists).zip(layouts)
            {
                list.push(this.element(value).filter(|_| value.window.scalar == layout.scalar)?);
            }
            Some(())
        })?;
        Some(
            layouts
                .iter()
                .zip(lists)
                .map(|(it, list)| Held::new(it.scalar, shape, &list))
                .collect(),
        )
    }
}
