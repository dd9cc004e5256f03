//! Does the work on another thread, while the caller's waits without the GIL.
//!
//! So Ctrl-C is heeded at once, and the work stops right after. Python code that the work needs, an infeed or a custom call, is
//! handed back to the caller's thread, and sees that thread's state.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use pyo3::prelude::*;
use stablehlo_oracle::{Error, Interrupt};

use crate::convert;

const TIME_BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);

type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

/// The waiting thread, as the work sees it.
#[derive(Clone)]
pub(crate) struct Caller {
    errands: Sender<Errand>,
    /// Raised once the caller has stopped waiting.
    pub(crate) interrupt: Interrupt,
}

impl Caller {
    /// `None` if the caller has left with an exception, this errand's or another.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = mpsc::sync_channel(1);
        let errand = move |py: Python| errand(py).map(|value| drop(answer.send(value)));
        self.errands.send(Box::new(errand)).ok()?;
        answered.recv().ok()
    }
}

pub(crate) fn perform<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&Caller) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let ((errands, inbox), interrupt) = (mpsc::channel(), Interrupt::default());
    let caller = Caller { errands, interrupt: interrupt.clone() };
    let worker = std::thread::Builder::new().spawn(move || work(&caller))?;
    let outcome = py.detach(move || {
        loop {
            let errand: Errand = match inbox.recv_timeout(TIME_BETWEEN_SIGNAL_CHECKS) {
                Ok(errand) => errand,
                Err(RecvTimeoutError::Timeout) => Box::new(|_| Ok(())),
                // The last `Caller` is gone, so the work has ended.
                Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(worker.join()),
            };
            Python::attach(|py| py.check_signals().and_then(|()| errand(py)))
                .inspect_err(|_| interrupt.raise())?;
        }
    })?;
    outcome
        .unwrap_or_else(|panic| resume_unwind(panic))
        .map_err(|error| convert::exception(py, &error))
}
