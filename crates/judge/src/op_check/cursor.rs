//! Where in its calls, branches and loops a run is.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::function::FunctionOp;
use dialect::rewrite::Passage;
use dialect::verify::VerifiedModule;
use ir::{OpId, RegionId, SecondaryMap, ValueId};

/// The hash of a way from the entry to a region. It does not tell the trips of a loop apart.
pub(super) type Path = u64;
/// A value, as it is reached on one way.
pub(super) type Site = (ValueId, Path);
/// Positions are in the order of the run.
pub(super) type Position = Vec<(u32, usize)>;

pub(super) fn hash(key: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
}

pub(super) fn path_of(passages: &[Passage]) -> Path {
    passages.iter().fold(0, |outer, passage| match *passage {
        Passage::Call(op) | Passage::Loop(op, _) => hash((outer, op, 0_usize)),
        Passage::Branch(op, index) => hash((outer, op, index)),
    })
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Function,
    Branch,
    Body,
    /// A loop's condition, or anything in one. No program can return its values.
    Hidden,
}

pub(super) struct Frame {
    pub(super) kind: Kind,
    pub(super) region: RegionId,
    pub(super) path: Path,
    /// The op that runs the region, and how often it has run its body before.
    holder: Option<(OpId, usize)>,
}

pub(super) struct Cursor {
    module: Arc<VerifiedModule>,
    /// The place of each op in the text, and the region that defines each value.
    ordinals: SecondaryMap<OpId, u32>,
    homes: SecondaryMap<ValueId, Option<RegionId>>,
    pub(super) frames: Vec<Frame>,
    running: Vec<(OpId, usize)>,
    /// How many ops are running whose regions count as a part of them.
    opaque: usize,
}

impl Cursor {
    pub(super) fn new(module: Arc<VerifiedModule>) -> Cursor {
        let (mut ordinals, mut homes) = (SecondaryMap::new(), SecondaryMap::new());
        for (op, ordinal) in module.walk(module.root()).zip(0..) {
            ordinals[op] = ordinal;
            for &region in &module[op].regions {
                for block in module[region].blocks.iter().map(|&block| &module[block]) {
                    let results = block.ops.iter().flat_map(|&inner| &module[inner].results);
                    results.chain(&block.arguments).for_each(|&value| homes[value] = Some(region));
                }
            }
        }
        Cursor { module, ordinals, homes, frames: Vec::new(), running: Vec::new(), opaque: 0 }
    }

    pub(super) fn before(&mut self, op: OpId) {
        use ControlOp::{Case, Composite, If, While};
        match self.module.op(op) {
            Op::Function(FunctionOp::Call { .. })
            | Op::Control(If | Case | While | Composite { .. })
                if self.opaque == 0 =>
            {
                self.running.push((op, 0))
            }
            _ => self.opaque += 1,
        }
    }

    /// Whether a program can return the results of the op that has ended.
    pub(super) fn after(&mut self) -> bool {
        match self.opaque {
            0 => drop(self.running.pop()),
            _ => self.opaque -= 1,
        }
        self.opaque == 0 && !self.is_hidden()
    }

    fn is_hidden(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.kind == Kind::Hidden)
    }

    pub(super) fn enter(&mut self, region: RegionId) {
        if self.opaque > 0 {
            return;
        }
        let (holder, mut kind, mut path) = (self.running.last().copied(), Kind::Function, 0);
        if let Some(((op, _), outer)) = holder.zip(self.frames.last()) {
            let index = self.module[op].regions.iter().position(|&own| own == region);
            kind = match (self.module.op(op), index) {
                _ if self.is_hidden() => Kind::Hidden,
                (Op::Control(ControlOp::While), Some(0)) => Kind::Hidden,
                (Op::Control(ControlOp::While), _) => Kind::Body,
                (_, Some(_)) => Kind::Branch,
                (_, None) => Kind::Function,
            };
            path = hash((outer.path, op, index.filter(|_| kind == Kind::Branch).unwrap_or(0)));
        }
        self.frames.push(Frame { kind, region, path, holder });
    }

    pub(super) fn leave(&mut self) {
        if self.opaque == 0
            && self.frames.pop().is_some_and(|frame| frame.kind == Kind::Body)
            && let Some((_, trips)) = self.running.last_mut()
        {
            *trips += 1;
        }
    }

    pub(super) fn site(&self, value: ValueId) -> Site {
        let home = self.frames.iter().rfind(|frame| Some(frame.region) == self.homes[value]);
        (value, home.map_or(0, |frame| frame.path))
    }

    /// The loops that the run is in, the outermost first, each with its trip.
    pub(super) fn trips(&self) -> impl Iterator<Item = (OpId, usize)> {
        self.frames.iter().filter(|frame| frame.kind == Kind::Body).filter_map(|frame| frame.holder)
    }

    /// The branches and loop bodies that the run is in.
    pub(super) fn conditional(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.frames.iter().filter(|frame| matches!(frame.kind, Kind::Branch | Kind::Body))
    }

    /// That of the end of `op`.
    pub(super) fn position(&self, op: OpId) -> Position {
        let holders = self.frames.iter().filter_map(|frame| frame.holder);
        holders.chain([(op, usize::MAX)]).map(|(op, trip)| (self.ordinals[op], trip)).collect()
    }
}
