//! What a caller chooses about a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ir::TensorType;

use crate::{CustomCalls, Result, Tensor};

/// Both give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Fast,
    Reference,
}

#[derive(Clone, Default)]
pub struct Settings {
    pub engine: Engine,
    /// Zero is one for each core.
    pub threads: usize,
    /// Notes each op that meets behaviour which the spec leaves open. The run then goes op by op.
    pub sanitize: bool,
    /// A run that takes longer fails, in the middle of an op if need be.
    pub timeout: Option<Duration>,
    /// The most bytes of tensors and working memory that a run may hold at once.
    pub max_memory: Option<usize>,
    /// Another run follows at once, and gets this one's buffers.
    pub will_repeat: bool,
    pub custom_calls: CustomCalls,
    pub interrupt: Interrupt,
    pub statistics: Option<Arc<crate::Statistics>>,
    pub probes: Option<Arc<dyn ProbeSink>>,
    /// With one, the run goes op by op.
    pub op_observer: Option<Arc<dyn crate::OpObserver>>,
}

/// Lets another thread stop a run.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(pub(super) Arc<AtomicBool>);

impl Interrupt {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Receives what the `interpreter` dialect shows. The library itself never prints or writes.
pub trait ProbeSink: Send + Sync {
    /// `interpreter.print`
    fn print(&self, tensor: &Tensor, ty: &TensorType) -> Result<()>;

    /// `interpreter.probe`
    fn probe(&self, id: &str, tensor: &Tensor, ty: &TensorType) -> Result<()>;

    /// What an earlier run probed as `id` for the `iteration`th time, from 0: for `check.expect_serialized_eq`.
    fn probed(&self, id: &str, iteration: usize, ty: &TensorType) -> Result<Tensor>;
}

impl Settings {
    /// For a further run of the same program, of which nothing is to show.
    pub fn unobserved(&self) -> Settings {
        Settings { probes: None, op_observer: None, statistics: None, ..self.clone() }
    }
}
