//! Joins the float ops of a tile program into chains, which keep what lies between their ops out of memory.

use kernels::simd::{Chain, Level, Link, MAX_PLACES};
use smallvec::SmallVec;

use super::tile_program::{Action, Instruction};

#[derive(Clone, Copy, PartialEq)]
enum Readers {
    None,
    /// Only members of the chain that ends in this instruction.
    Chain(usize),
    Other,
}

impl Instruction {
    /// With the size of its elements.
    fn link(&self) -> Option<(Link, usize)> {
        let Action::Apply(function) = &self.action else { return None };
        Some((function.link()?, function.result_size()))
    }

    /// As a member it may keep its result and bring each operand but the running one, and each of those takes a place.
    fn places(&self) -> usize {
        self.operands.len().max(2)
    }
}

/// A chain takes the place of its last member, the only one whose result is read outside it.
pub(super) fn join_chains(instructions: Vec<Instruction>) -> Vec<Instruction> {
    let members = group(&instructions);
    let chains: Vec<Option<Instruction>> = members
        .iter()
        .map(|members| (members.len() > 1).then(|| chain(&instructions, members)))
        .collect();
    let (mut kept, mut positions) = (Vec::new(), Vec::with_capacity(instructions.len()));
    for ((instruction, chain), members) in instructions.into_iter().zip(chains).zip(&members) {
        positions.push(kept.len());
        if !members.is_empty() {
            let mut instruction = chain.unwrap_or(instruction);
            instruction.operands.iter_mut().for_each(|operand| *operand = positions[*operand]);
            kept.push(instruction);
        }
    }
    kept
}

/// For each instruction, those that it stands for, last first: none if a chain has absorbed it.
fn group(instructions: &[Instruction]) -> Vec<SmallVec<[usize; 2]>> {
    let mut members = vec![SmallVec::new(); instructions.len()];
    let mut readers = vec![Readers::None; instructions.len()];
    for (index, instruction) in instructions.iter().enumerate().rev() {
        let size = |instruction: &Instruction| instruction.link().map(|(_, size)| size);
        let places = |members: &[usize]| {
            members.iter().map(|&member| instructions[member].places()).sum::<usize>()
        };
        let last = match readers[index] {
            Readers::Chain(last)
                if size(instruction) == size(&instructions[last])
                    && places(&members[last]) + instruction.places() < MAX_PLACES =>
            {
                last
            }
            _ => index,
        };
        members[last].push(index);
        let reader = instruction.link().map_or(Readers::Other, |_| Readers::Chain(last));
        for &operand in &instruction.operands {
            let is_alone = [Readers::None, reader].contains(&readers[operand]);
            readers[operand] = if is_alone { reader } else { Readers::Other };
        }
    }
    members
}

fn chain(instructions: &[Instruction], members: &[usize]) -> Instruction {
    // Each link, the instruction whose value is in its place, and the member that it finishes.
    let mut links = Vec::<(Link, usize, Option<usize>)>::new();
    let (mut running, mut size) = (None, 0);
    for &member in members.iter().rev() {
        let (link, operands);
        ((link, size), operands) = (
            instructions[member].link().expect("a member has a link"),
            &instructions[member].operands,
        );
        if !operands.iter().any(|&operand| running == Some(operand)) {
            links.push((Link::Load, operands[0], None));
            running = Some(operands[0]);
        }
        let (link, value) = match operands[..] {
            [a, b] if a == b && link == Link::Multiply => (Link::Square, member),
            [a, b] if running == Some(a) => (link, b),
            [a, _] => (link.reversed(), a),
            [a, b, c] => {
                let (factor, last) = match running {
                    Some(value) if value == a => (b, (link, c)),
                    Some(value) if value == b => (a, (link, c)),
                    _ => (a, (Link::AddProduct, b)),
                };
                links.push((Link::Factor, factor, None));
                last
            }
            _ => (link, member),
        };
        links.push((link, value, Some(member)));
        running = Some(member);
    }

    let mut values = SmallVec::<[usize; 3]>::new();
    for &(_, value, _) in &links {
        if !members.contains(&value) && !values.contains(&value) {
            values.push(value);
        }
    }
    let operands = values.clone();
    let mut place = |value| {
        values.iter().position(|&known| known == value).unwrap_or_else(|| {
            values.push(value);
            values.len() - 1
        })
    };
    let mut placed = Vec::with_capacity(2 * links.len());
    for (index, &(link, value, finished)) in links.iter().enumerate() {
        placed.push((link, place(value)));
        let is_read_later =
            |&member: &usize| links[index + 1..].iter().any(|&(_, value, _)| value == member);
        placed.extend(finished.filter(is_read_later).map(|member| (Link::Keep, place(member))));
    }
    let chain = Chain::new(Level::best(), size, &placed);
    Instruction { action: Action::Chain { chain, size }, operands, target: 0 }
}
