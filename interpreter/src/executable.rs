//! A verified module, with what the engines work out about it once and keep for every run.

use std::sync::Arc;

use dialect::ops::sharding::with_manual_computations;
use dialect::verify::VerifiedModule;
use ir::OpId;
use ir::diagnostic::Finding;

use crate::fast::Fast;
use crate::grid::{GridSize, Origin};
use crate::observed::Observed;
use crate::reference::Reference;
use crate::runtime::executor::Executor;
use crate::runtime::launch::Launch;
use crate::runtime::loaded::LoadedModule;
use crate::runtime::process::{Process, Run};
use crate::{Engine, Feeds, Result, Settings, Values, custom_call};

pub struct Executable {
    loaded: LoadedModule,
    fast: Fast,
}

impl Executable {
    pub fn new(module: Arc<VerifiedModule>) -> Executable {
        let module = with_manual_computations(&module).map_or(module, Arc::new);
        Executable { fast: Fast::new(&module), loaded: LoadedModule::new(module) }
    }

    pub fn module(&self) -> &VerifiedModule {
        &self.loaded.module
    }

    pub fn shared_module(&self) -> Arc<VerifiedModule> {
        self.loaded.module.clone()
    }

    fn executor(&self, settings: &Settings) -> Observed<'_> {
        let engine: &dyn Executor = match settings.engine {
            Engine::Fast => &self.fast,
            Engine::Reference => &Reference,
        };
        Observed(engine)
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
        let executor = self.executor(settings);
        let run = Run::new(&self.loaded, &executor, custom_call::evaluate, settings);
        settings
            .statistics
            .iter()
            .for_each(|statistics| statistics.record_inputs(self.module(), arguments.iter()));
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
        let executor = self.executor(settings);
        let run = Run::new(&self.loaded, &executor, custom_call::evaluate, settings);
        let (arguments, feeds): (Vec<Values>, _) = processes.into_iter().unzip();
        settings.statistics.iter().for_each(|statistics| {
            statistics.record_inputs(self.module(), arguments.iter().flatten())
        });
        let launch = Launch { run: &run, size, origin: Origin::Caller, call_depth: 0 };
        let results = launch
            .run(feeds, &|process| process.call(function, arguments[process.member.id].clone()));
        run.finish(results, notices)
    }

    /// Everything that a run of `function` could reach and could not run, each as "cannot judge".
    pub fn unsupported(&self, function: OpId, settings: &Settings) -> Vec<Finding> {
        crate::unsupported::find(self.module(), function, &settings.custom_calls)
    }
}
