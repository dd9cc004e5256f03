//! What a caller chooses about a run.

use std::fmt;
use std::time::Duration;

use interpreter::Settings;

use super::custom_call::{Call, HandlerError, serve};
use crate::Tensor;

/// What computes the results. Both give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Fused loops, SIMD and threads.
    #[default]
    Fast,
    /// Plain code that reads like the spec.
    Reference,
}

/// Lets another thread stop a run. Clones share one flag, which stays raised.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(interpreter::Interrupt);

impl Interrupt {
    /// Ends each run that heeds this flag at once, in the middle of an op too, with "cannot judge".
    pub fn raise(&self) {
        self.0.raise();
    }
}

/// How to run. The default is `@main` or the only function, on the fast engine and all cores, with no timeout.
#[derive(Clone)]
#[must_use]
pub struct RunOptions {
    pub(super) entry: Option<String>,
    pub(super) settings: Settings,
}

impl Default for RunOptions {
    fn default() -> RunOptions {
        let max_memory = interpreter::default_max_memory();
        RunOptions { entry: None, settings: Settings { max_memory, ..Settings::default() } }
    }
}

impl RunOptions {
    /// The function to run.
    pub fn entry(mut self, name: impl Into<String>) -> RunOptions {
        self.entry = Some(name.into());
        self
    }

    /// The engine to run on.
    pub fn engine(mut self, engine: Engine) -> RunOptions {
        self.settings.engine = match engine {
            Engine::Fast => interpreter::Engine::Fast,
            Engine::Reference => interpreter::Engine::Reference,
        };
        self
    }

    /// The most threads to use. Zero is one for each core.
    pub fn threads(mut self, threads: usize) -> RunOptions {
        self.settings.threads = threads;
        self
    }

    /// A longer run ends with "cannot judge". That holds in the middle of a long op too.
    pub fn timeout(mut self, timeout: Duration) -> RunOptions {
        self.settings.timeout = Some(timeout);
        self
    }

    /// A run whose tensors and working memory take more bytes than this at once ends with "cannot judge". Its inputs
    /// and the program's constants do not count. The default is most of what the machine or its control group allows.
    pub fn max_memory(mut self, bytes: usize) -> RunOptions {
        self.settings.max_memory = Some(bytes);
        self
    }

    /// Gives a warning for each op that meets behaviour which the spec leaves open. It uses the reference engine.
    pub fn sanitize(mut self, sanitize: bool) -> RunOptions {
        self.settings.sanitize = sanitize;
        self
    }

    /// The flag that stops the run.
    pub fn interrupt(mut self, interrupt: &Interrupt) -> RunOptions {
        self.settings.interrupt = interrupt.0.clone();
        self
    }

    /// Adds a target for `stablehlo.custom_call`, or replaces one, a built-in one too.
    ///
    /// The handler returns a tensor for each of [`Call::result_types`], converted as an argument is. If it fails, the
    /// run ends with its message and "cannot judge".
    pub fn custom_call(
        mut self,
        target: impl Into<String>,
        handler: impl Fn(&Call) -> Result<Vec<Tensor>, HandlerError> + Send + Sync + 'static,
    ) -> RunOptions {
        self.settings.custom_calls.register(target, move |call| serve(call, &handler));
        self
    }
}

impl fmt::Debug for RunOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings { engine, threads, sanitize, timeout, max_memory, .. } = &self.settings;
        f.debug_struct("RunOptions")
            .field("entry", &self.entry)
            .field("engine", engine)
            .field("threads", threads)
            .field("sanitize", sanitize)
            .field("timeout", timeout)
            .field("max_memory", max_memory)
            .finish_non_exhaustive()
    }
}
