//! Steers an input to where a comparison inside a program is just equal, which chance would never do.

use std::sync::{Arc, OnceLock};

use interpreter::{ObservedOp, OpObserver, Settings, Tensor, Value};
use ir::OpId;
use ir::diagnostic::Finding;
use scalar::Number;
use spec::rule;

use super::draw::Draw;
use super::line::Line;
use super::pair::{Input, Pair};
use crate::Result;
use crate::generate::Dice;

/// The ops whose first two operands decide something as they pass each other.
const DECISIONS: [&str; 4] =
    ["stablehlo.compare", "stablehlo.maximum", "stablehlo.minimum", "stablehlo.clamp"];
/// A fault may need several conditions at once.
const MOST_TARGETS: usize = 4;
/// How many elements are tried, to find one on which a target depends.
const KNOBS: usize = 4;
/// Without a change of sign, the solver gives up after the first of these; with one, it needs at most the second.
const STEPS: (usize, usize) = (12, 140);
/// Aiming may take so many runs for each input that is drawn.
const RUNS_FOR_AN_INPUT: isize = 3;

pub(super) struct Aim<'a> {
    pair: &'a Pair<'a>,
    dice: Dice,
    /// With the side that each is in.
    targets: Vec<(usize, OpId)>,
    credit: isize,
}

/// What is turned: one element of a tensor, or all.
#[derive(Clone, Copy)]
struct Knob {
    tensor: usize,
    element: Option<usize>,
    line: Line,
}

/// With the knob at `position`, the target's operands were `gap` apart.
#[derive(Clone, Copy)]
struct Sample {
    position: i128,
    gap: f64,
}

impl<'a> Aim<'a> {
    pub(super) fn new(pair: &'a Pair<'a>, dice: Dice) -> Aim<'a> {
        let targets = pair.programs.iter().enumerate().flat_map(|(side, program)| {
            let module = program.module.verified();
            let decides = |&op: &OpId| DECISIONS.contains(&module[op].name.as_str());
            program.ops().filter(decides).map(move |op| (side, op))
        });
        Aim { pair, dice, targets: targets.collect(), credit: 0 }
    }

    /// Changes of `drawn` that hit some targets, and that just miss the last. Often none, to save work.
    pub(super) fn from(&mut self, drawn: &Input, draw: &mut Draw) -> Result<Vec<Input>> {
        self.credit += RUNS_FOR_AN_INPUT;
        let mut free = self.pair.free(drawn);
        free.retain(|&at| !drawn[at].scalar().is_complex());
        if self.credit < 0 || free.is_empty() {
            return Ok(Vec::new());
        }
        let mut targets = self.dice.shuffled(self.targets.clone());
        targets.truncate(self.dice.size(1, MOST_TARGETS));
        // One position in all tensors lets conditions on several arguments meet in one element.
        let (mut input, mut inputs, common) =
            (drawn.clone(), Vec::new(), self.dice.size(0, 1 << 20));
        for target in targets {
            for attempt in 0..KNOBS {
                let tensor = free[self.dice.size(0, free.len() - 1)];
                let watched = if attempt < KNOBS / 2 { common } else { self.dice.size(0, 1 << 20) };
                let element = self.dice.percent(70).then(|| watched % input[tensor].len());
                let knob = Knob { tensor, element, line: self.pair.line(&input, tensor) };
                let guess = knob.line.position(draw.special(knob.line));
                if let Some(hit) = self.solve(&input, knob, (target, watched), guess)? {
                    // Right at a float's limit, rounding could explain any difference.
                    let far = 1 << self.dice.size(2, 12);
                    inputs.extend([-far, far, -1, 1, 0].map(|it| knob.turned(&input, hit + it)));
                    input = knob.turned(&input, hit);
                    break;
                }
            }
        }
        Ok(inputs)
    }

    /// The position at which the gap is closed, or changes its sign.
    fn solve(
        &mut self,
        input: &Input,
        knob: Knob,
        target: ((usize, OpId), usize),
        guess: i128,
    ) -> Result<Option<i128>> {
        let line = knob.line;
        let start = line.position(input[knob.tensor].number(knob.element.unwrap_or(0)));
        let Some(operands) = self.probe(&knob.turned(input, start), target)? else {
            return Ok(None);
        };
        let first = Sample { position: start, gap: gap(operands) };
        // An operand is often the input itself, shifted, mirrored or masked.
        let mut guesses =
            vec![guess, moved(line, start, first.gap), moved(line, start, -first.gap)];
        if let (Number::Integer(a), Number::Integer(b), None) =
            (operands.0, operands.1, line.format)
        {
            guesses.push(line.scalar.wrap(start ^ a ^ b));
        }
        let mut samples = Vec::from_iter(Some(first).filter(|it| !it.gap.is_nan()));
        for step in 0..STEPS.1 {
            if let Some(hit) = samples.iter().find(|sample| sample.gap == 0.0) {
                return Ok(Some(hit.position));
            }
            let next = match (bracket(&samples), guesses.pop()) {
                (Some((low, high)), _) if high.position - low.position == 1 => {
                    return Ok(Some(low.position));
                }
                (Some((low, high)), None) => {
                    let middle = low.position.midpoint(high.position);
                    let along = secant(line, low, high).filter(|_| step % 2 == 0);
                    along.map_or(middle, |it| it.clamp(low.position + 1, high.position - 1))
                }
                (_, Some(guess)) => guess.clamp(line.least, line.greatest),
                (None, None) => match closest(&samples).and_then(|(a, b)| secant(line, a, b)) {
                    Some(next) if step < STEPS.0 => next,
                    _ => break,
                },
            };
            match self.probe(&knob.turned(input, next), target)?.map(gap) {
                Some(gap) if !gap.is_nan() => samples.push(Sample { position: next, gap }),
                _ if guesses.is_empty() => break,
                _ => {}
            }
        }
        Ok(None)
    }

    fn probe(
        &mut self,
        input: &Input,
        ((side, op), element): ((usize, OpId), usize),
    ) -> Result<Option<(Number, Number)>> {
        if self.pair.is_spent() {
            return Ok(None);
        }
        self.credit -= 1;
        let probe = Arc::new(Probe { op, element, operands: OnceLock::new() });
        let settings = Settings { op_observer: Some(probe.clone()), ..self.pair.patient() };
        self.pair.run(side, input, &settings).map(|_| probe.operands.get().copied())
    }
}

impl Knob {
    fn turned(self, input: &Input, position: i128) -> Input {
        let (mut input, value) =
            (input.clone(), Tensor::from_number(self.line.scalar, self.line.at(position)));
        let tensor = &mut input[self.tensor];
        match self.element {
            Some(element) => tensor.set_element(element, &value),
            None => *tensor = value.splat(tensor.shape()),
        }
        input
    }
}

fn gap(operands: (Number, Number)) -> f64 {
    match operands {
        (Number::Integer(a), Number::Integer(b)) => (a - b) as f64,
        (a, b) => a.parts().0 - b.parts().0,
    }
}

fn moved(line: Line, position: i128, by: f64) -> i128 {
    line.position(match line.at(position) {
        Number::Integer(value) => Number::Integer(value.saturating_add(by.round() as i128)),
        value => Number::Float(value.parts().0 + by),
    })
}

/// Where the straight line through two samples crosses zero.
fn secant(line: Line, a: Sample, b: Sample) -> Option<i128> {
    let run = gap((line.at(b.position), line.at(a.position)));
    let (from, slope) = (if a.gap.abs() < b.gap.abs() { a } else { b }, (b.gap - a.gap) / run);
    Some(-from.gap / slope).filter(|by| by.is_normal()).map(|by| moved(line, from.position, by))
}

/// The two neighbouring samples nearest to each other between which the gap changes its sign.
fn bracket(samples: &[Sample]) -> Option<(Sample, Sample)> {
    let mut sorted = samples.to_vec();
    sorted.sort_by_key(|sample| sample.position);
    let crossings = sorted.windows(2).filter(|pair| (pair[0].gap < 0.0) != (pair[1].gap < 0.0));
    let crossings = crossings.filter(|pair| pair[0].position < pair[1].position);
    crossings.map(|pair| (pair[0], pair[1])).min_by_key(|(low, high)| high.position - low.position)
}

/// The two with the smallest gaps that differ.
fn closest(samples: &[Sample]) -> Option<(Sample, Sample)> {
    let by_gap = |a: &&Sample, b: &&Sample| a.gap.abs().total_cmp(&b.gap.abs());
    let best = samples.iter().min_by(by_gap)?;
    Some((*best, *samples.iter().filter(|it| it.gap != best.gap).min_by(by_gap)?))
}

/// Notes one element of an op's first two operands, and ends the run there.
struct Probe {
    op: OpId,
    element: usize,
    operands: OnceLock<(Number, Number)>,
}

impl OpObserver for Probe {
    fn after(&self, op: &ObservedOp, _: &mut [Value]) -> Result<()> {
        if op.id != self.op {
            return Ok(());
        }
        let element = |operand: usize| {
            let tensor = op.operands[operand].as_tensor()?;
            Some(tensor.number(self.element.checked_rem(tensor.len())?))
        };
        if let Some(operands) = element(0).zip(element(1)) {
            self.operands.get_or_init(|| operands);
        }
        Err(Finding::cannot_judge(rule::conform::comparable, "the probe has seen enough"))
    }
}
