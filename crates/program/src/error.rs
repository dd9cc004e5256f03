//! Why there is no verified module, or no result.

use std::fmt;

use ir::diagnostic::{Finding, Kind};

use crate::{Diagnostic, Severity, Source};

/// The verdict behind an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The program is invalid, or a check or comparison failed. The commands exit with 1.
    Invalid,
    /// A wrong call, or data that cannot be used. The commands exit with 2.
    BadData,
    /// Not supported, or past a limit: the program may well be right. The commands exit with 3.
    CannotJudge,
}

impl ErrorKind {
    #[doc(hidden)]
    pub fn of(kind: Kind) -> Option<ErrorKind> {
        match kind {
            Kind::Notice | Kind::Warning | Kind::Unrunnable => None,
            Kind::CannotJudge => Some(ErrorKind::CannotJudge),
            Kind::Invalid => Some(ErrorKind::Invalid),
            Kind::BadData => Some(ErrorKind::BadData),
        }
    }
}

/// One or more errors, with any warnings found beside them. miette renders them all.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    /// The first error. A report leads with it.
    lead: usize,
}

impl Error {
    /// An error about the file or data called `name`, which has no text to show.
    #[doc(hidden)]
    pub fn about(name: impl Into<String>, finding: Finding) -> Error {
        Error::new(vec![Diagnostic::new(finding, &Source::new(name, ""), None)])
    }

    /// At least one of `diagnostics` is an error.
    #[doc(hidden)]
    pub fn new(diagnostics: Vec<Diagnostic>) -> Error {
        let lead =
            diagnostics.iter().position(|diagnostic| diagnostic.severity() == Severity::Error);
        Error { lead: lead.expect("an error has a diagnostic that is one"), diagnostics }
    }

    /// A sure fault outranks "cannot judge".
    pub fn kind(&self) -> ErrorKind {
        let worst = self.diagnostics.iter().map(|diagnostic| diagnostic.finding().kind).max();
        worst.and_then(ErrorKind::of).unwrap_or(ErrorKind::CannotJudge)
    }

    /// In the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn lead(&self) -> &dyn miette::Diagnostic {
        &self.diagnostics[self.lead]
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.lead(), f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.diagnostics).finish()
    }
}

impl std::error::Error for Error {}

impl miette::Diagnostic for Error {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.lead().code()
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.lead().help()
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        self.lead().source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = miette::LabeledSpan> + '_>> {
        self.lead().labels()
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        let others = self.diagnostics.iter().enumerate().filter(|(index, _)| *index != self.lead);
        Some(Box::new(others.map(|(_, diagnostic)| diagnostic as &dyn miette::Diagnostic)))
    }
}
