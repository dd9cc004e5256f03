//! Finding the ops that another back end gets wrong.

use std::fmt;
use std::path::Path;

use conform::locate::{Failure, Inquiry, Reply, Runner};
use conform::verdict::Status;
use ir::diagnostic::Finding;
use judge::{Criteria, Slot};
use spec::rule;

use super::{Candidate, HandlerError, Inputs, Profile, RunOptions, Tensor, Verdict};
use crate::{Diagnostic, Error, Module};

/// What [`Module::locate`] found. It displays as one line that sums it up.
pub struct Located(conform::locate::Located);

impl Located {
    /// `Wrong` if some op is; else `Unjudged` if anything is in doubt.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.0.verdict())
    }

    /// One diagnostic for each op at fault, in the order of the run. An op that only passes an error on has none.
    pub fn wrong(&self) -> Vec<Diagnostic> {
        self.0.wrong()
    }

    /// What `stablehlo-conform locate` prints: one for all ops that are wrong in the same way, then the doubts.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.0.diagnostics()
    }

    /// The report of `--json`.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// The page of `--html`.
    pub fn to_html(&self) -> String {
        self.0.to_html()
    }

    /// Writes the first wrong op, with its real operands, as a case in a new or empty folder. Says if there was one.
    ///
    /// # Errors
    /// The folder is not empty, or cannot be written.
    pub fn write_case(&self, folder: impl AsRef<Path>) -> Result<bool, Error> {
        let folder = folder.as_ref();
        let written = self.0.case.as_ref().map(|case| case.write(folder)).transpose();
        written
            .map(|it| it.is_some())
            .map_err(|fault| Error::about(folder.display().to_string(), fault))
    }
}

impl fmt::Display for Located {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Located {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Located").field(&self.diagnostics()).finish()
    }
}

struct Function<F>(F);

impl<F: FnMut(&str, &[Tensor], &[Tensor]) -> Result<Candidate, HandlerError>> Runner
    for Function<F>
{
    fn run(
        &mut self,
        program: &str,
        inputs: &[interpreter::Tensor],
        infeed: &[interpreter::Tensor],
    ) -> interpreter::Result<Reply> {
        let [inputs, infeed] =
            [inputs, infeed].map(|it| Vec::from_iter(it.iter().cloned().map(Tensor)));
        let candidate = match (self.0)(program, &inputs, &infeed) {
            Ok(candidate) => candidate,
            Err(error) => return Ok(Err(Failure::new(Status::Crashed, error.to_string()))),
        };
        Ok(Ok(Box::new(move |slot, ty| {
            let tensor = match slot {
                Slot::Result(index) => candidate.results.get(index),
                Slot::Outfeed(index) => candidate.outfeed.as_ref().and_then(|it| it.get(index)),
            };
            let missing = || Finding::bad_data(rule::expect::files, format!("{slot} is missing"));
            arrays::conform(&slot.to_string(), tensor.ok_or_else(missing)?.0.clone(), ty)
        })))
    }
}

impl Module {
    /// Judges each op on the operands that a back end itself computed, as `stablehlo-conform locate` does.
    ///
    /// `backend` is given a program as text, whose entry is `@main`, then its arguments and its infeed. It returns the
    /// results and any outfeed; a tolerance on that [`Candidate`] is not used. If it fails, the op that it fails on
    /// is looked for.
    ///
    /// # Errors
    /// As [`Module::run`], or if the back end fails even on a program that has no op. A wrong op is no error.
    pub fn locate<'a>(
        &self,
        inputs: impl Into<Inputs<'a>>,
        backend: impl FnMut(&str, &[Tensor], &[Tensor]) -> Result<Candidate, HandlerError>,
        profile: Option<&Profile>,
        options: &RunOptions,
    ) -> Result<Located, Error> {
        let (function, settings) = (self.runnable_entry(options)?, &options.settings);
        let criteria = &Criteria { profile: profile.map(|it| it.0.clone()), ..Criteria::default() };
        let located = self.baseline(function, inputs.into(), settings).and_then(|baseline| {
            let (program, baseline) = (self.program(), &baseline);
            let inquiry = Inquiry { program, baseline, settings, criteria, progress: &|_| {} };
            conform::locate::locate(&inquiry, &mut Function(backend))
        });
        located.map(Located).map_err(|fault| self.error(fault))
    }
}
