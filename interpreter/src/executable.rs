//! A verified module, with what the engines work out about it once and keep for every run.

use std::sync::{Arc, OnceLock};

use dialect::diagnostic::Diagnostic;
use dialect::ir::OpId;
use dialect::verify::VerifiedModule;

use crate::process::{Process, Run};
use crate::reference::Lifetimes;
use crate::{Feeds, Result, Settings, Values};

pub struct Executable {
    module: Arc<VerifiedModule>,
    lifetimes: OnceLock<Lifetimes>,
}

impl Executable {
    pub fn new(module: Arc<VerifiedModule>) -> Executable {
        Executable { module, lifetimes: OnceLock::new() }
    }

    pub fn module(&self) -> &VerifiedModule {
        &self.module
    }

    pub(crate) fn lifetimes(&self) -> &Lifetimes {
        self.lifetimes.get_or_init(|| Lifetimes::of(&self.module))
    }

    /// Runs a function as one process, on arguments that conform to its type. Warnings go to `notices`.
    pub fn run(
        &self,
        function: OpId,
        arguments: Values,
        feeds: Feeds,
        settings: &Settings,
        notices: &mut Vec<Diagnostic>,
    ) -> Result<Values> {
        let run = Run::new(self, settings);
        let feeds = Feeds { infeed: feeds.infeed, outfeed: feeds.outfeed };
        let results = kernels::parallel::with_threads(settings.threads, || {
            Process::new(&run, feeds).call(function, arguments)
        });
        notices.extend(run.into_notices());
        results
    }
}
