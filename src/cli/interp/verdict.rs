//! `--expect`: holds what a job gave against what was expected, and says how that went.

use std::time::Duration;

use arrays::AtomicFile;
use dialect::mapping::check_watched_files;
use indicatif::{ProgressBar, ProgressStyle};
use interpreter::{Executable, Result, Settings, Tensor};
use judge::{Comparison, Criteria, Output, Subject, Tolerance, tensors_of};

use super::expect::Expected;
use super::files::each_process;
use super::inputs::Inputs;
use super::job::Job;
use super::{lock, report};

/// A comparison that is over sooner shows no progress.
const QUIET_TIME: Duration = Duration::from_secs(1);

/// What one process gave: its results, then its outfeed.
pub(super) struct Given {
    pub(super) tensors: Vec<Tensor>,
    pub(super) results: usize,
}

impl Job<'_> {
    /// `time` is that of the run that gave `given`.
    pub(super) fn judge(
        &self,
        inputs: &[Inputs],
        given: &[Given],
        expected: &[Expected],
        time: Duration,
    ) -> Result<()> {
        let (mut outputs, mut theirs) = (Vec::new(), Vec::new());
        for ((process, Given { tensors, results }), expected) in
            each_process(given.len()).zip(given).zip(expected)
        {
            outputs.extend(Output::list(process, tensors, *results));
            theirs.extend(expected.read(tensors, *results)?.into_iter().map(Some));
            theirs.resize(outputs.len(), None);
        }
        let replay = |executable: &Executable, settings: &Settings| {
            let mut outfeeds = vec![Vec::new(); inputs.len()];
            let run = self.run_once(executable, settings, inputs, &mut outfeeds);
            let outputs = run
                .results?
                .into_iter()
                .zip(outfeeds)
                .flat_map(|(results, outfeed)| [tensors_of(&results), outfeed]);
            Ok(judge::Run { outputs: outputs.flatten().collect(), notices: run.notices })
        };
        let style =
            ProgressStyle::with_template("judging {bar:24} run {pos} of at most {len}, {elapsed}");
        let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
        let progress = |done: usize| {
            if bar.elapsed() + time > QUIET_TIME {
                bar.update(|state| {
                    state.set_len((done + 1).next_multiple_of(judge::MOST_RUNS) as u64);
                    state.set_pos(done as u64 + 1);
                });
            }
        };
        let (executable, function, settings) = (self.executable, self.function, &self.settings);
        let subject = Subject {
            executable,
            function,
            settings,
            outputs,
            replay: &replay,
            time,
            progress: Some(&progress),
        };
        let comparison = judge::judge(&subject, &theirs, &self.criteria());
        bar.finish_and_clear();
        check_watched_files()?;
        self.show(comparison?)
    }

    fn criteria(&self) -> Criteria {
        let options = self.options;
        let is_stated = options.atol.is_some() || options.rtol.is_some() || options.ulp.is_some();
        let (atol, rtol, ulp) =
            (options.atol.unwrap_or(0.0), options.rtol.unwrap_or(0.0), options.ulp.unwrap_or(0));
        Criteria {
            tolerance: is_stated.then_some(Tolerance { atol, rtol, ulp }),
            least_correlation: options.pcc,
            profile: options.profile.profile(),
        }
    }

    fn show(&self, mut comparison: Comparison) -> Result<()> {
        let mut console = lock(self.console);
        for tensor in &comparison.tensors {
            if self.options.shows_values() {
                console.say(&tensor.to_string());
            }
        }
        for (tensor, finding) in
            comparison.tensors.iter().filter_map(|tensor| Some((tensor, tensor.finding()?)))
        {
            console.report_mismatch(&self.module.diagnostic(finding), report::mismatch(tensor));
        }
        drop(console);
        // A sanitized run has named the open behaviour already.
        comparison.notices.retain(|notice| {
            !(self.options.sanitize && notice.rule == spec::rule::run::open_behaviour)
        });
        self.report(std::mem::take(&mut comparison.notices));
        let Some(path) = &self.options.report else { return Ok(()) };
        let profile = self.options.profile.text();
        AtomicFile::write(path, |file| writeln!(file, "{:#}", report::whole(&comparison, profile)))
    }
}
