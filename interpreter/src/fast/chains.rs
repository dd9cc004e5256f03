//! Joins the ops of a tile program into chains, which keep what lies between their ops out of memory.

use kernels::simd::{Chain, Lanes, Level, Link};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::tile_program::{Action, Instruction};

/// Bounds the values that a chain keeps, and so the cache that it needs.
const MAX_MEMBERS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Readers {
    None,
    /// Only members of the chain that ends in this instruction.
    Chain(usize),
    Other,
}

impl Instruction {
    fn link(&self) -> Option<(Link, Lanes)> {
        match &self.action {
            Action::Apply(function) => function.link(),
            &Action::Round(link) => Some((link, Lanes::F32)),
            _ => None,
        }
    }
}

/// A chain takes the place of its last member, the only one whose result is read outside it. The other members, and
/// instructions that neither `result` nor a side result needs, become `None`.
pub(super) fn join_chains(
    instructions: Vec<Instruction>,
    result: usize,
) -> Vec<Option<Instruction>> {
    let members = group(&instructions, result);
    let needs_chain = |members: &[usize]| match members {
        &[only] => matches!(instructions[only].action, Action::Round(_)),
        _ => !members.is_empty(),
    };
    let chains: Vec<Option<Instruction>> = members
        .iter()
        .map(|members| needs_chain(members).then(|| chain(&instructions, members)))
        .collect();
    (instructions.into_iter().zip(chains).zip(&members))
        .map(|((instruction, chain), members)| {
            (!members.is_empty()).then(|| chain.unwrap_or(instruction))
        })
        .collect()
}

/// For each instruction, those that it stands for, last first.
fn group(instructions: &[Instruction], result: usize) -> Vec<SmallVec<[usize; 2]>> {
    let mut members = vec![SmallVec::new(); instructions.len()];
    let mut readers = vec![Readers::None; instructions.len()];
    readers[result] = Readers::Other;
    let kind = |it: &Instruction| it.link().map(|(_, lanes)| (lanes, it.is_uniform));
    for (index, instruction) in instructions.iter().enumerate().rev() {
        let last = match readers[index] {
            Readers::None if !matches!(instruction.action, Action::Store(_)) => continue,
            Readers::Chain(last)
                if kind(instruction) == kind(&instructions[last])
                    && members[last].len() < MAX_MEMBERS =>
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

/// A link, the instruction whose value it reads, and the member that it finishes.
type Step = (Link, Option<usize>, Option<usize>);

fn chain(instructions: &[Instruction], members: &[usize]) -> Instruction {
    let steps = steps(instructions, members);
    let (mut operands, mut places) = (SmallVec::<[usize; 3]>::new(), FxHashMap::default());
    let mut last_reads = FxHashMap::default();
    for (index, &(_, value, _)) in steps.iter().enumerate() {
        let Some(value) = value else { continue };
        if last_reads.insert(value, index).is_none() && !members.contains(&value) {
            places.insert(value, operands.len());
            operands.push(value);
        }
    }
    // After the operands comes the place that functions overwrite, and then those of the values that are kept.
    let (scratch, mut free, mut links) = (operands.len(), Vec::new(), Vec::new());
    let mut unused = scratch + 1..;
    for (index, &(link, value, finished)) in steps.iter().enumerate() {
        let place = value.map_or(scratch, |value| places[&value]);
        links.push((link, place));
        if place > scratch && value.is_some_and(|value| last_reads[&value] == index) {
            free.push(place);
        }
        if let Some(member) = finished.filter(|member| last_reads.contains_key(member)) {
            let place = free.pop().or_else(|| unused.next()).unwrap_or_default();
            places.insert(member, place);
            links.push((Link::Keep, place));
        }
    }
    let last = &instructions[members[0]];
    let (_, lanes) = last.link().expect("a member has a link");
    let action =
        Action::Chain { chain: Chain::new(Level::best(), lanes, &links), size: lanes.size() };
    Instruction { action, operands, target: 0, is_uniform: last.is_uniform }
}

fn steps(instructions: &[Instruction], members: &[usize]) -> Vec<Step> {
    let (mut steps, mut running) = (Vec::new(), None);
    for &member in members.iter().rev() {
        let (link, lanes) = instructions[member].link().expect("a member has a link");
        let operands = &instructions[member].operands;
        let usable = if link.reversed().is_some() { &operands[..] } else { &operands[..1] };
        if !usable.iter().any(|&operand| running == Some(operand)) {
            steps.push((Link::Load, Some(operands[0]), None));
            running = Some(operands[0]);
        }
        let (link, value) = match operands[..] {
            [a, b] if a == b && link == Link::Multiply && lanes != Lanes::Words => {
                (Link::Square, None)
            }
            [a, b] if running == Some(a) => (link, Some(b)),
            [a, _] => (link.reversed().unwrap_or(link), Some(a)),
            [a, b, c] => {
                let (factor, last) = match running {
                    Some(value) if value == a => (b, (link, Some(c))),
                    Some(value) if value == b => (a, (link, Some(c))),
                    _ => (a, (Link::AddProduct, Some(b))),
                };
                steps.push((Link::Factor, Some(factor), None));
                last
            }
            _ => (link, None),
        };
        steps.push((link, value, Some(member)));
        running = Some(member);
    }
    steps
}
