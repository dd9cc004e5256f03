//! Makes a counterexample plain: as many zeros as can be, and short numbers for the rest.

use interpreter::Tensor;
use scalar::Number;

use super::difference::{Counterexample, Outcome};
use super::line::Line;
use super::pair::Pair;
use crate::Result;

/// The plainest first. A divisor needs the second, and a tensor of one sign may need the third.
const FILLERS: [i128; 3] = [0, 1, -1];
/// So many other elements of a tensor are given shorter numbers.
const MOST_SHORTENED: usize = 32;

struct Shrinker<'a> {
    pair: &'a Pair<'a>,
    best: Counterexample,
}

pub(super) fn shrink(pair: &Pair, best: Counterexample) -> Result<Counterexample> {
    let mut shrinker = Shrinker { pair, best };
    let tensors = pair.free(&shrinker.best.input);
    for filler in 0..FILLERS.len() {
        tensors.iter().try_for_each(|&tensor| shrinker.fill(tensor, filler))?;
    }
    tensors.iter().try_for_each(|&tensor| shrinker.shorten(tensor))?;
    Ok(shrinker.best)
}

impl Shrinker<'_> {
    /// The elements of a tensor that are none of these fillers. A shorter run may have left an infeed entry out.
    fn others(&self, tensor: usize, fillers: &[i128]) -> Vec<usize> {
        let Some(tensor) = self.best.input.get(tensor) else { return Vec::new() };
        let plain = Vec::from_iter(
            fillers.iter().map(|&it| Tensor::from_number(tensor.scalar(), Number::Integer(it))),
        );
        let elements = tensor.bytes().chunks_exact(tensor.scalar().size()).enumerate();
        let is_plain = |bytes: &[u8]| plain.iter().any(|it| it.bytes() == bytes);
        elements.filter(|(_, bytes)| !is_plain(bytes)).map(|(at, _)| at).collect()
    }

    /// Tries a filler in all other elements, then in each half of them, and so on.
    fn fill(&mut self, tensor: usize, filler: usize) -> Result<()> {
        let mut length = usize::MAX;
        while length > 1 && !self.pair.is_spent() {
            let others = self.others(tensor, &FILLERS[..=filler]);
            length = length.div_ceil(2).min(others.len());
            for run in others.chunks(length.max(1)).rev() {
                self.attempt(tensor, run, Number::Integer(FILLERS[filler]))?;
            }
        }
        Ok(())
    }

    fn shorten(&mut self, tensor: usize) -> Result<()> {
        for element in self.others(tensor, &FILLERS).into_iter().take(MOST_SHORTENED) {
            let Some(held) = self.best.input.get(tensor) else { break };
            for shorter in shorter(Line::of(held.scalar()), held.number(element)) {
                if self.attempt(tensor, &[element], shorter)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Keeps the change if the programs still differ in the same way.
    fn attempt(&mut self, tensor: usize, elements: &[usize], number: Number) -> Result<bool> {
        if self.pair.is_spent() || tensor >= self.best.input.len() {
            return Ok(false);
        }
        let (mut input, line) = (self.best.input.clone(), self.pair.line(&self.best.input, tensor));
        let value = Tensor::from_number(line.scalar, line.near(number, 0));
        elements.iter().for_each(|&element| input[tensor].set_element(element, &value));
        match self.pair.examine(&input)? {
            Outcome::Differs(found) if found.kind == self.best.kind => self.best = *found,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Numbers that are smaller or have fewer digits, the plainest first.
fn shorter(line: Line, number: Number) -> Vec<Number> {
    let real = number.parts().0;
    if !real.is_normal() {
        return Vec::new();
    }
    let small = [2.0, 3.0, 4.0, 10.0, 100.0].into_iter().filter(|&it| it < real.abs());
    let rounded = (0..3).filter_map(|digits| format!("{real:.digits$e}").parse().ok());
    let all = small.map(|it: f64| it.copysign(real)).chain(rounded);
    all.map(|it| line.near(Number::Float(it), 0)).take_while(|&it| it != number).collect()
}
