//! `while`, `if` and `case`.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::verify::VerifiedModule;
use ir::{OpId, RegionId};
use scalar::{Direction, Scalar};

use super::elements::{Element, are_known};
use super::emitter::Emitter;
use super::guesses::Guess;
use super::indices::index;
use super::memory::{Emitted, Held};
use crate::fast::registers::Function;
use crate::fast::unroll::is_elementwise;

/// A loop that is known to end within so many trips is written out, as the rounds of threefry are.
const MOST_UNROLLED: u64 = 8;
/// So many ops, and instructions, take about as long as a branch that was mispredicted.
const MOST_SPECULATED: usize = 64;

/// Whether a trip of a `while` may change this part of its state.
pub(super) fn varies(module: &VerifiedModule, id: OpId, position: usize) -> Option<bool> {
    let body = module[id].regions[1];
    Some(module.returned_by(body)[position] != module.entry_block(body)?.arguments[position])
}

impl Emitter<'_> {
    pub(super) fn while_loop(&mut self, id: OpId, operands: &[Held]) -> Emitted {
        let module = self.module;
        let [cond, body] = module[id].regions[..] else { return None };
        let mut state = operands.to_vec();
        let mut goes_on = self.holds(cond, &state)?;
        for _ in 0..MOST_UNROLLED {
            if goes_on != Element::Known(1) || self.ends_soon(cond).is_none() {
                break;
            }
            state = self.inline(body, &state)?;
            goes_on = self.holds(cond, &state)?;
        }
        let varying = (0..state.len()).filter(|&at| varies(module, id, at) != Some(false));
        let varying: Vec<usize> = varying.collect();
        let part = |whole: &[Held]| varying.iter().map(|&at| whole[at].clone()).collect::<Vec<_>>();
        let whole = |part: &[Held]| {
            let mut whole = state.clone();
            varying.iter().zip(part).for_each(|(&at, held)| whole[at] = held.clone());
            whole
        };
        let last = self.repeat(
            goes_on,
            &part(&state),
            &mut |this, state| Some(part(&this.inline(body, &whole(state))?)),
            &mut |this, state| this.holds(cond, &whole(state)),
        )?;
        Some(whole(&last))
    }

    /// The boolean that a region returns.
    pub(super) fn holds(&mut self, region: RegionId, arguments: &[Held]) -> Option<Element> {
        let result = self.inline(region, arguments)?.pop()?;
        self.element(&result)
    }

    /// Whether the condition, as it was last emitted, compared two known integers that are close.
    fn ends_soon(&mut self, cond: RegionId) -> Option<()> {
        let module = self.module;
        let test = module.definer(module.returned_by(cond)[0])?;
        let Op::Elementwise(ElementwiseOp::Compare(_)) = module.op(test) else { return None };
        let mut side = |at: usize| {
            let held = self.values.get(&module[test].operands[at].value)?.clone();
            held.window.scalar.is_integer().then(|| self.element(&held)?.known())?
        };
        (side(0)?.abs_diff(side(1)?) <= MOST_UNROLLED && self.may_grow()).then_some(())
    }

    pub(super) fn branch(&mut self, id: OpId, selector: &Held) -> Emitted {
        let regions = &self.module[id].regions;
        let conditions = match selector.window.scalar.is_boolean() {
            true => vec![self.element(selector)?],
            false => {
                let chosen = self.index_in(selector)?;
                let is_chosen = |arm| self.compare(Direction::Eq, chosen, index(arm));
                (0..regions.len() - 1).map(is_chosen).collect()
            }
        };
        let mut room = MOST_SPECULATED;
        let is_short = regions.iter().all(|&it| is_elementwise(self.module, it, &mut room));
        match self.guesses.short(id).filter(|_| is_short && !are_known(&conditions)) {
            Some(guess) => self.speculate(guess, &conditions, regions),
            None => self.choose(&conditions, &mut |this, arm| this.inline(regions[arm], &[])),
        }
    }

    /// Computes all arms and selects among their results.
    fn speculate(&mut self, guess: Guess, conditions: &[Element], arms: &[RegionId]) -> Emitted {
        let (size, steps) = (self.builder.func.dfg.num_insts(), self.needs.steps.len());
        let results = self.selected(conditions, arms).filter(|_| {
            self.needs.steps.len() == steps
                && self.builder.func.dfg.num_insts() - size <= MOST_SPECULATED
        });
        self.guesses.wrong = results.is_none().then_some(guess);
        results
    }

    fn selected(&mut self, conditions: &[Element], arms: &[RegionId]) -> Emitted {
        let first = self.inline(arms[0], &[])?;
        let Some((&holds, conditions)) = conditions.split_first() else { return Some(first) };
        let others = self.selected(conditions, &arms[1..])?;
        let select = |(first, other): (Held, Held)| {
            let (op, scalar) = (&ElementwiseOp::Select, first.window.scalar);
            let function = Function::of(op, &[Scalar::I1, scalar, scalar], scalar)?;
            self.map(Some(op), function, &[Held::single(Scalar::I1, holds), first, other], scalar)
        };
        first.into_iter().zip(others).map(select).collect()
    }
}
