//! What the builder makes and a frame runs.

use ir::OpId;
use kernels::reduce::RowReducer;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::fold::Fold;
use super::fusion::Fusion;
use super::hot::Site;
use super::kernel;
use super::movement::Movement;
use super::operand::{Operand, Var, Window};
use super::registers::Function;
use super::runs::Runs;
use crate::{Layout, Value};

pub(super) struct Plan {
    /// Nested regions come first, and the function's own body last.
    pub(super) routines: Vec<Routine>,
    pub(super) vars: usize,
    /// The read-only pool. These share the module's memory, and no node writes or frees them.
    pub(super) constants: Vec<(Var, Value)>,
    /// The longest chain of calls that was inlined.
    pub(super) inlined_depth: usize,
}

/// One region. All regions of a plan share one frame, so outer values are simply there.
#[derive(Default)]
pub(super) struct Routine {
    pub(super) arguments: Vec<Var>,
    /// Arguments that nothing uses.
    pub(super) unused: Vec<Var>,
    pub(super) nodes: Vec<Node>,
    pub(super) results: Vec<Operand>,
    /// What is left to free once the results have been read.
    pub(super) dying: SmallVec<[Var; 2]>,
    /// The variables of enclosing routines that it reads.
    pub(super) captures: Vec<Var>,
    /// On the first region of an op that may be compiled.
    pub(super) site: Option<Box<Site>>,
}

pub(super) struct Node {
    pub(super) id: OpId,
    pub(super) work: Work,
    pub(super) operands: Vec<Operand>,
    pub(super) results: SmallVec<[Var; 2]>,
    /// Indices into the plan's routines.
    pub(super) regions: SmallVec<[usize; 2]>,
    /// Its regions read these, so they live as long as it runs.
    pub(super) captures: Vec<Var>,
    /// Freed after it has run.
    pub(super) dying: SmallVec<[Var; 2]>,
    /// How many inlined calls it stands in.
    pub(super) call_depth: usize,
}

pub(super) enum Work {
    /// Scheduling makes each of these part of a `Fused`.
    Member(Member, Layout),
    Fused(Box<Fusion>),
    /// A product whose operands come first, and the ops that are applied to its output while that is in the cache.
    FusedProduct(Box<kernel::Kernel>, Box<Fusion>),
    Kernel(Box<kernel::Kernel>),
    Fold(Box<Fold>),
    Move(Movement, Layout),
    /// Its two routines share their arguments, so the state stays where it is from trip to trip.
    While(Box<Carry>),
    /// The first operand chooses a routine. Each has here the positions of the operands that are its arguments.
    Branch(Vec<Vec<usize>>),
    Reference,
}

/// How the results of a loop's body become its next arguments.
#[derive(Default)]
pub(super) struct Carry {
    /// The positions of the results that are read as any operand is.
    pub(super) read: Vec<usize>,
    /// What is left to free after that.
    pub(super) dying: Vec<Var>,
    /// Results that die here, each with its argument. An argument that is returned as it came is in no list.
    pub(super) moved: Vec<(Var, Var)>,
}

impl Carry {
    pub(super) fn of(body: &Routine) -> Carry {
        let (mut carry, mut staying) = (Carry::default(), FxHashSet::default());
        let arguments: FxHashSet<Var> = body.arguments.iter().copied().collect();
        for (position, (result, &argument)) in body.results.iter().zip(&body.arguments).enumerate()
        {
            let is_free =
                result.is_last_use && result.window.as_deref().is_none_or(Window::is_whole);
            if is_free && (result.var == argument || !arguments.contains(&result.var)) {
                carry.moved.extend((result.var != argument).then_some((result.var, argument)));
                staying.insert(result.var);
            } else {
                carry.read.push(position);
            }
        }
        carry.dying.extend(body.dying.iter().filter(|var| !staying.contains(var)));
        carry
    }
}

#[derive(Clone, Copy)]
pub(super) enum Member {
    Map(Function),
    /// Its operands are the rows and the initial value.
    Reduce {
        reducer: RowReducer,
        length: usize,
    },
    /// Only ever the last member. Its operands are the terms, the initial value, and a value that changes no result.
    Fold(Runs),
    /// A concatenation that is read in place of being made.
    Join {
        dimension: usize,
    },
}

impl Work {
    /// Running it shows in its results alone.
    pub(super) fn is_pure(&self) -> bool {
        !matches!(self, Work::While(_) | Work::Branch(_) | Work::Reference)
    }
}
