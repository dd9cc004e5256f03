//! `--expect`: holds what a job gave against what was expected, and says what may explain a difference.

use interpreter::{Executable, Result, Settings, Tensor, Value};
use judge::{Judge, Tolerance};

use super::expect::{self, Expected};
use super::inputs::Inputs;
use super::job::{Job, Run};
use super::lock;
use judge::{open_behaviour, output_name, outputs_in_order};

/// What one process gave: its results, then its outfeed.
pub(super) struct Given {
    pub(super) tensors: Vec<Tensor>,
    pub(super) results: usize,
}

impl Job<'_> {
    pub(super) fn judge(
        &self,
        inputs: &[Inputs],
        given: &[Given],
        expected: &[Expected],
    ) -> Result<()> {
        let (options, mut all_pass) = (self.options, true);
        let is_stated = options.atol.is_some() || options.rtol.is_some() || options.ulp.is_some();
        let tolerance = Tolerance {
            atol: options.atol.unwrap_or(0.0),
            rtol: options.rtol.unwrap_or(0.0),
            ulp: options.ulp.unwrap_or(0),
        };
        for (process, (Given { tensors, results }, expected)) in
            given.iter().zip(expected).enumerate()
        {
            let mut rerun = |executable: &Executable,
                             settings: &Settings,
                             prepare: &dyn Fn(&Value) -> Value| {
                let mut outfeeds = vec![Vec::new(); inputs.len()];
                let results = self
                    .run_once(executable, settings, inputs, prepare, &mut outfeeds)
                    .results?
                    .swap_remove(process);
                Ok(outputs_in_order(&results, outfeeds.swap_remove(process)))
            };
            let mut judge = Judge {
                executable: self.executable,
                settings: &self.settings,
                tolerance: is_stated.then_some(tolerance),
                rerun: &mut rerun,
            };
            for (index, mismatch) in
                judge.mismatches(tensors, &expected.read(tensors, *results)?)?
            {
                let name = output_name(index, *results);
                let name = if given.len() > 1 { format!("process_{process}/{name}") } else { name };
                lock(self.console).report_mismatch(
                    &self.module.diagnostic(mismatch.diagnostic(&name)),
                    expect::as_json(&name, &mismatch),
                );
                all_pass = false;
            }
        }
        if !all_pass && !options.sanitize {
            let settings = Settings { sanitize: true, ..self.settings.unobserved() };
            let Run { notices, .. } = self.run_once(
                self.executable,
                &settings,
                inputs,
                &Value::clone,
                &mut vec![Vec::new(); inputs.len()],
            );
            self.report(open_behaviour(notices));
        }
        Ok(())
    }
}
