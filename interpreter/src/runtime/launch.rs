//! Starts a grid: many processes, each on a thread, of which one runs at a time.

use std::sync::Mutex;
use std::thread;

use ir::TensorType;
use ir::diagnostic::Finding;
use spec::rule;

use super::process::{Process, Run};
use crate::grid::{Grid, GridSize, Member, Origin, Turns, lock};
use crate::{Feeds, Infeed, Outfeed, Result, Tensor, Values};

/// Deep recursion grows the stack on its own.
const STACK_BYTES: usize = 1 << 20;

/// What each process of a grid does.
pub(crate) type Program<'a> = &'a (dyn Fn(&mut Process) -> Result<Values> + Sync);

/// A grid about to start.
pub(crate) struct Launch<'a> {
    pub(crate) run: &'a Run<'a>,
    pub(crate) size: GridSize,
    pub(crate) origin: Origin,
    pub(crate) call_depth: usize,
}

impl<'a> Launch<'a> {
    /// A grid that one op of `parent` starts.
    pub(crate) fn inside(
        parent: &Process<'a>,
        size: GridSize,
        origin: Origin,
    ) -> Result<Launch<'a>> {
        if parent.member.size() != GridSize::ONE {
            let message = "cannot start a process grid inside another";
            return Err(Finding::cannot_judge(rule::run::unsupported, message));
        }
        Ok(Launch { run: parent.run, size, origin, call_depth: parent.call_depth })
    }

    /// As `run`, with one pair of feeds for all processes.
    pub(crate) fn run_sharing(&self, feeds: Feeds, program: Program) -> Result<Vec<Values>> {
        let (infeed, outfeed) = (Mutex::new(feeds.infeed), Mutex::new(feeds.outfeed));
        let mut ends: Vec<_> = (0..self.size.processes()?).map(|_| (&infeed, &outfeed)).collect();
        self.run(
            ends.iter_mut().map(|(infeed, outfeed)| Feeds { infeed, outfeed }).collect(),
            program,
        )
    }

    /// Runs `program` once for each of `feeds`, and gives the results of all processes or the first fault.
    pub(crate) fn run(&self, feeds: Vec<Feeds>, program: Program) -> Result<Vec<Values>> {
        let grid = Grid::new(self.size, self.origin)?;
        let results: Vec<Option<Values>> = thread::scope(|scope| {
            let spawn = |(id, feeds)| {
                let member = Member { grid: grid.clone(), id };
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let thread =
                    builder.spawn_scoped(scope, move || self.run_one(member, feeds, program));
                let refusal = |error| {
                    let message = format!("past the system's limit on threads or memory: {error}");
                    grid.turns.fail(Finding::cannot_judge(rule::limit::processes, message));
                };
                thread.map_err(refusal).ok()
            };
            let threads: Vec<_> = feeds.into_iter().enumerate().map_while(spawn).collect();
            let join = |thread: thread::ScopedJoinHandle<_>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            threads.into_iter().map(join).collect()
        });
        grid.turns.fault().map_or_else(|| Ok(results.into_iter().flatten().collect()), Err)
    }

    fn run_one(&self, member: Member<Tensor>, feeds: Feeds, program: Program) -> Option<Values> {
        let _release_others = ReleaseOnPanic(&member.grid.turns);
        let mut process =
            Process::new(self.run, Feeds { infeed: feeds.infeed, outfeed: feeds.outfeed });
        process.member = member.clone();
        process.call_depth = self.call_depth;
        let results = member.start().and_then(|()| process.perform(program));
        match results {
            Ok(results) => {
                member.finish(process.module());
                Some(results)
            }
            Err(mut fault) => {
                if self.size != GridSize::ONE {
                    fault.message =
                        format!("on {}, {}", self.size.describe(member.id), fault.message);
                }
                member.grid.turns.fail(fault);
                None
            }
        }
    }
}

/// Without it, a panic in a user's handler would leave the other processes waiting for ever.
struct ReleaseOnPanic<'a>(&'a Turns<Tensor>);

impl Drop for ReleaseOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.fail(Finding::cannot_judge(rule::run::interrupted, "another process panicked"));
        }
    }
}

impl Infeed for &Mutex<&mut dyn Infeed> {
    fn take(&mut self, wanted: &[&TensorType]) -> Result<Vec<Tensor>> {
        Infeed::take(&mut **lock(self), wanted)
    }

    fn take_from(&mut self, channel: i64, wanted: &[&TensorType]) -> Result<Vec<Tensor>> {
        lock(self).take_from(channel, wanted)
    }
}

impl Outfeed for &Mutex<&mut dyn Outfeed> {
    fn send(&mut self, tensor: &Tensor, ty: &TensorType) -> Result<()> {
        lock(self).send(tensor, ty)
    }

    fn send_on(&mut self, channel: i64, tensor: &Tensor, ty: &TensorType) -> Result<()> {
        lock(self).send_on(channel, tensor, ty)
    }
}
