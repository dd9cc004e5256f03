//! A verified module, with what the engines work out about it once and keep for every run.

use std::sync::Arc;

use dialect::ops::sharding::with_manual_computations;
use dialect::verify::VerifiedModule;
use ir::OpId;
use ir::diagnostic::Finding;
use once_cell::race::OnceBox;

use crate::grid::{GridSize, Launch, Origin};
use crate::reference::Lifetimes;
use crate::runtime::process::{Process, Run};
use crate::runtime::tensor::Pools;
use crate::{Feeds, Result, Settings, Values};

pub struct Executable {
    module: Arc<VerifiedModule>,
    lifetimes: OnceBox<Lifetimes>,
    pub(crate) pools: Pools,
    pub(crate) sanitizer: crate::sanitizer::Context,
    pub(crate) fast: crate::fast::Cache,
}

impl Executable {
    pub fn new(module: Arc<VerifiedModule>) -> Executable {
        let module = with_manual_computations(&module).map_or(module, Arc::new);
        Executable {
            sanitizer: Default::default(),
            fast: crate::fast::Cache::new(&module),
            module,
            lifetimes: OnceBox::new(),
            pools: Pools::default(),
        }
    }

    pub fn module(&self) -> &VerifiedModule {
        &self.module
    }

    pub fn shared_module(&self) -> Arc<VerifiedModule> {
        self.module.clone()
    }

    pub(crate) fn lifetimes(&self) -> &Lifetimes {
        self.lifetimes.get_or_init(|| Box::new(Lifetimes::of(&self.module)))
    }

    /// Runs a function as one process, on arguments that conform to its type. Warnings go to `notices`.
    pub fn run(
        &self,
        function: OpId,
        arguments: Values,
        feeds: Feeds,
        settings: &Settings,
        notices: &mut Vec<Finding>,
    ) -> Result<Values> {
        let run = Run::new(self, settings);
        settings
            .statistics
            .iter()
            .for_each(|statistics| statistics.record_inputs(self, arguments.iter()));
        let feeds = Feeds { infeed: feeds.infeed, outfeed: feeds.outfeed };
        let results =
            Process::new(&run, feeds).perform(|process| process.call(function, arguments));
        run.finish(results, notices)
    }

    /// As `run`, on a grid of processes. Each has its own arguments and feeds, listed by flattened id, and its own
    /// results.
    ///
    /// # Panics
    /// Unless `processes` has one entry for each process of `size`.
    pub fn run_grid(
        &self,
        function: OpId,
        size: GridSize,
        processes: Vec<(Values, Feeds)>,
        settings: &Settings,
        notices: &mut Vec<Finding>,
    ) -> Result<Vec<Values>> {
        assert_eq!(processes.len(), size.processes()?, "each process has arguments and feeds");
        let run = Run::new(self, settings);
        let (arguments, feeds): (Vec<Values>, _) = processes.into_iter().unzip();
        settings
            .statistics
            .iter()
            .for_each(|statistics| statistics.record_inputs(self, arguments.iter().flatten()));
        let launch = Launch { run: &run, size, origin: Origin::Caller, call_depth: 0 };
        let results = launch
            .run(feeds, &|process| process.call(function, arguments[process.member.id].clone()));
        run.finish(results, notices)
    }

    /// Everything that a run of `function` could reach and could not run, each as "cannot judge".
    pub fn unsupported(&self, function: OpId, settings: &Settings) -> Vec<Finding> {
        crate::unsupported::find(&self.module, function, &settings.custom_calls)
    }
}
