//! The loops and branches of the code, and how values pass through them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Type};
use cranelift_frontend::Variable;

use super::elements::{Element, machine_type, vector_type};
use super::emitter::Emitter;
use super::memory::{Emitted, Held, LEAST_VECTORIZED, is_small};
use super::steps::Task;
use crate::Layout;

/// About how many instructions run between two polls.
const FUEL: u64 = 1 << 14;

/// Where a value is kept while paths part or meet.
enum Place {
    Registers(Layout, Vec<(Variable, Type)>),
    Buffer(Held),
}

impl Emitter<'_> {
    /// A loop that is entered if `enters` holds, and goes on while `test` does.
    pub(super) fn repeat(
        &mut self,
        enters: Element,
        state: &[Held],
        trip: &mut dyn FnMut(&mut Self, &[Held]) -> Emitted,
        test: &mut dyn FnMut(&mut Self, &[Held]) -> Option<Element>,
    ) -> Emitted {
        if enters == Element::Known(0) {
            return Some(state.to_vec());
        }
        let mut places = Vec::new();
        for held in state {
            let place = match held.is_small() {
                true => self.place(&held.window.layout())?,
                false => Place::Buffer(self.writable(held)?),
            };
            if let Place::Registers(..) = place {
                self.put(&place, held)?;
            }
            places.push(place);
        }
        let [body, after] = [(); 2].map(|()| self.builder.create_block());
        self.jump_if(enters, body, after);

        self.builder.switch_to_block(body);
        self.buffers.depth += 1;
        let (work, state) = (self.work(), self.fetch(&places));
        let next = trip(self, &state)?;
        self.put_all(&places, &next)?;
        let state = self.fetch(&places);
        let goes_on = test(self, &state)?;
        state.iter().try_for_each(|held| self.require_current(held))?;
        self.burn(self.work() - work)?;
        self.jump_if(goes_on, body, after);
        self.buffers.depth -= 1;

        self.builder.switch_to_block(after);
        Some(self.fetch(&places))
    }

    /// Runs the arm of the first condition that holds, or the one after the last.
    pub(super) fn choose(
        &mut self,
        conditions: &[Element],
        arm: &mut dyn FnMut(&mut Self, usize) -> Emitted,
    ) -> Emitted {
        let first = conditions.iter().take_while(|&&it| it == Element::Known(0)).count();
        if conditions.get(first).is_none_or(|condition| condition.known().is_some()) {
            return arm(self, first);
        }
        // Where a result is to be kept shows only once all arms are written, so each ends in a block that waits.
        let (before, mut ends) = (self.buffers.ended.clone(), Vec::new());
        for number in first..=conditions.len() {
            let rest = conditions.get(number).map(|&condition| {
                let [taken, rest] = [(); 2].map(|()| self.builder.create_block());
                self.jump_if(condition, taken, rest);
                self.builder.switch_to_block(taken);
                rest
            });
            let (results, end) = (arm(self, number)?, self.builder.create_block());
            results.iter().try_for_each(|result| self.require_current(result))?;
            self.builder.ins().jump(end, &[]);
            ends.push((end, results, std::mem::replace(&mut self.buffers.ended, before.clone())));
            rest.into_iter().for_each(|rest| self.builder.switch_to_block(rest));
        }
        let (mut places, mut shared) = (Vec::new(), Vec::new());
        for (at, result) in ends[0].1.iter().enumerate() {
            let buffer = result.version().map(|version| version.buffer);
            let stays = !result.is_small()
                && ends.iter().all(|(_, results, _)| results[at].lies_as(result));
            let is_unchanged = ends.iter().all(|end| end.1[at].version() == result.version());
            places.push(match stays {
                true if is_unchanged => None,
                true if !shared.contains(&buffer) => {
                    shared.push(buffer);
                    Some(Place::Buffer(result.clone()))
                }
                _ => Some(self.place(&result.window.layout())?),
            });
        }
        let (after, mut all_ended) = (self.builder.create_block(), before);
        for (end, results, ended) in &mut ends {
            self.builder.switch_to_block(*end);
            std::mem::swap(&mut self.buffers.ended, ended);
            for (place, result) in places.iter().zip(&*results) {
                place.iter().try_for_each(|place| self.put(place, result))?;
            }
            self.builder.ins().jump(after, &[]);
            all_ended.extend(self.buffers.ended.drain());
        }
        self.builder.switch_to_block(after);
        self.buffers.ended = all_ended;
        let result = |(place, first): (&Option<Place>, &Held)| {
            place.as_ref().map_or_else(|| first.clone(), |place| self.get(place))
        };
        Some(places.iter().zip(&ends[0].1).map(result).collect())
    }

    fn jump_if(&mut self, condition: Element, then: Block, otherwise: Block) {
        let condition = self.scalar(I8, condition);
        self.builder.ins().brif(condition, then, &[], otherwise, &[]);
    }

    fn work(&self) -> usize {
        self.builder.func.dfg.num_insts() + self.step_work
    }

    /// Counts the work of a trip, and polls when there has been enough.
    fn burn(&mut self, work: usize) -> Option<()> {
        let [poll, onward] = [(); 2].map(|()| self.builder.create_block());
        let fuel = self.builder.use_var(self.fuel);
        let left = self.builder.ins().iadd_imm_s(fuel, -1 - work as i64);
        self.builder.def_var(self.fuel, left);
        let is_out = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0);
        self.builder.ins().brif(is_out, poll, &[], onward, &[]);

        self.builder.set_cold_block(poll);
        self.builder.switch_to_block(poll);
        let (goes_on, full) = (self.step(Task::Poll, &[], &[])?, self.constant(I64, FUEL));
        self.builder.def_var(self.fuel, full);
        self.builder.ins().brif(goes_on, onward, &[], self.exit, &[]);
        self.builder.switch_to_block(onward);
        Some(())
    }

    fn place(&mut self, layout: &Layout) -> Option<Place> {
        if !is_small(layout) {
            return self.allocate(layout).map(Place::Buffer);
        }
        let vector = vector_type(layout.scalar).filter(|_| layout.count() >= LEAST_VECTORIZED);
        let (mut variables, mut left) = (Vec::new(), layout.count() as u32);
        while left > 0 {
            let ty = vector.filter(|ty| ty.lane_count() <= left);
            let ty = ty.unwrap_or(machine_type(layout.scalar));
            variables.push((self.builder.declare_var(ty), ty));
            left -= ty.lane_count();
        }
        Some(Place::Registers(layout.clone(), variables))
    }

    fn put(&mut self, place: &Place, held: &Held) -> Option<()> {
        match place {
            Place::Buffer(buffer) if held.lies_as(buffer) => self.require_current(held),
            Place::Buffer(buffer) => {
                let target = self.buffers.renewed(buffer);
                self.store(held, &target)
            }
            Place::Registers(layout, _) if held.window.layout() != *layout => None,
            Place::Registers(_, variables) => {
                let elements = self.elements(held)?;
                let mut rest = &self.exact(&elements)[..];
                for &(variable, ty) in variables {
                    let value = self.pack(ty, rest.split_off(..ty.lane_count() as usize)?);
                    self.builder.def_var(variable, value);
                }
                Some(())
            }
        }
    }

    /// As if at once: a value that lies in one of the places is first moved out of the way.
    fn put_all(&mut self, places: &[Place], values: &[Held]) -> Option<()> {
        let buffer_of = |held: &Held| held.version().map(|version| version.buffer);
        let mut safe = Vec::new();
        for (place, held) in places.iter().zip(values) {
            let holds_it =
                |it: &Place| matches!(it, Place::Buffer(it) if buffer_of(it) == buffer_of(held));
            safe.push(match place {
                Place::Registers(..) => self.settled(held)?,
                Place::Buffer(own) if held.lies_as(own) || !places.iter().any(holds_it) => {
                    held.clone()
                }
                Place::Buffer(_) => self.copy(held)?,
            });
        }
        places.iter().zip(&safe).try_for_each(|(place, held)| self.put(place, held))
    }

    fn get(&mut self, place: &Place) -> Held {
        match place {
            Place::Buffer(buffer) => self.buffers.renewed(buffer),
            Place::Registers(layout, variables) => {
                let mut elements = Vec::new();
                for &(variable, _) in variables {
                    let value = self.builder.use_var(variable);
                    elements.extend(self.unpack(value, false));
                }
                Held::new(layout.scalar, &layout.shape, &elements)
            }
        }
    }

    fn fetch(&mut self, places: &[Place]) -> Vec<Held> {
        places.iter().map(|place| self.get(place)).collect()
    }
}
