//! Every limit on a program. Past one the verdict is "cannot judge", never "invalid".

use spec::rule;

use crate::Span;
use crate::diagnostic::Finding;

/// How deep regions, types, attributes, literals or locations may nest.
pub const MAX_NESTING: usize = 256;
pub const MAX_CALL_DEPTH: usize = 1024;
pub const MAX_RANK: usize = 64;
/// The parts of one type or attribute once its aliases are expanded, which can double them line by line.
pub const MAX_EXPANSION: usize = 1 << 20;
/// Spans are 32 bits wide.
pub const MAX_SOURCE_BYTES: usize = u32::MAX as usize;
/// Each process of a grid has a thread.
pub const MAX_PROCESSES: usize = 1024;

/// More stack than any one level of a recursion uses.
const RED_ZONE: usize = 512 << 10;
const STACK_PIECE: usize = 8 << 20;

/// A limit that a program went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Nesting,
    CallDepth,
    Rank,
    Expansion,
    SourceSize,
    Elements,
    Processes,
}

impl Limit {
    pub fn at(self, span: Span) -> Finding {
        self.diagnostic().at(span)
    }

    pub fn diagnostic(self) -> Finding {
        let (rule, message) = match self {
            Limit::Nesting => {
                (rule::limit::nesting, format!("this nests deeper than the limit of {MAX_NESTING}"))
            }
            Limit::CallDepth => {
                (rule::limit::call_depth, format!("calls nest past the limit of {MAX_CALL_DEPTH}"))
            }
            Limit::Rank => (
                rule::limit::rank,
                format!("this has more dimensions than the limit of {MAX_RANK}"),
            ),
            Limit::Expansion => (
                rule::limit::expansion,
                format!("this expands past the limit of {MAX_EXPANSION} parts"),
            ),
            Limit::SourceSize => (
                rule::limit::source_size,
                "the program is larger than the limit of 4 GiB".to_owned(),
            ),
            Limit::Elements => (
                rule::limit::elements,
                "this tensor is past the limit of what memory can address".to_owned(),
            ),
            Limit::Processes => (
                rule::limit::processes,
                format!("the grid is past the limit of {MAX_PROCESSES} processes"),
            ),
        };
        Finding::cannot_judge(rule, message)
    }
}

/// Counts the depth and the parts of a type or attribute, and stops at the first limit.
#[derive(Default)]
pub(crate) struct Measure {
    parts: usize,
}

impl Measure {
    pub(crate) fn part_at_depth(&mut self, depth: usize) -> Result<(), Limit> {
        self.parts += 1;
        match () {
            _ if depth > MAX_NESTING => Err(Limit::Nesting),
            _ if self.parts > MAX_EXPANSION => Err(Limit::Expansion),
            _ => Ok(()),
        }
    }
}

/// Runs one level of a recursion, on a fresh piece of stack if the thread's own is nearly used up.
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    let _charge =
        stacker::remaining_stack().is_none_or(|left| left < RED_ZONE).then(charge_for_stack);
    stacker::maybe_grow(RED_ZONE, STACK_PIECE, level)
}

/// Stack is mapped behind the allocator's back. An untouched block of the same size makes it count against a memory
/// limit, and asking for more at first lets the allocator be the one to find that the address space is used up.
#[cold]
fn charge_for_stack() -> Vec<u8> {
    let mut block = std::hint::black_box(Vec::with_capacity(2 * STACK_PIECE + RED_ZONE));
    block.shrink_to(STACK_PIECE);
    block
}
