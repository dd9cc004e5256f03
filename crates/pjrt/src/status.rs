//! Why a call failed, as it crosses the C API.

use std::fmt;

use ir::diagnostic::Finding;
use program::{Diagnostic, ErrorKind, Severity};
use spec::rule;

/// One of the status codes that PJRT shares with gRPC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Code(i32);

impl Code {
    pub const INVALID_ARGUMENT: Code = Code(3);
    pub const RESOURCE_EXHAUSTED: Code = Code(8);
    pub const UNIMPLEMENTED: Code = Code(12);
    pub const INTERNAL: Code = Code(13);

    fn of(finding: &Finding) -> Code {
        match ErrorKind::of(finding.kind) {
            _ if finding.rule == rule::limit::memory => Code::RESOURCE_EXHAUSTED,
            Some(ErrorKind::CannotJudge) => Code::UNIMPLEMENTED,
            _ => Code::INVALID_ARGUMENT,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub code: Code,
    pub message: String,
}

impl Status {
    pub(crate) fn invalid(message: impl Into<String>) -> Status {
        Status { code: Code::INVALID_ARGUMENT, message: message.into() }
    }

    pub(crate) fn unimplemented(message: impl Into<String>) -> Status {
        Status { code: Code::UNIMPLEMENTED, message: message.into() }
    }

    pub(crate) fn internal(message: impl Into<String>) -> Status {
        Status { code: Code::INTERNAL, message: message.into() }
    }
}

/// Each diagnostic with its help, its op and the line of the user's source that made the op.
pub(crate) fn describe<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> String {
    let lines = diagnostics.into_iter().flat_map(|diagnostic| {
        let line = diagnostic.position().map(|at| format!(" on line {}", at.line));
        let (severity, code) = (diagnostic.severity(), diagnostic.code());
        let head = format!("{severity}[{code}]{}: {diagnostic}", line.unwrap_or_default());
        std::iter::once(head).chain(diagnostic.notes().into_iter().map(|note| format!("  {note}")))
    });
    lines.collect::<Vec<_>>().join("\n")
}

impl From<program::Error> for Status {
    fn from(error: program::Error) -> Status {
        let errors = || error.diagnostics().iter().filter(|it| it.severity() == Severity::Error);
        let worst = errors().map(Diagnostic::finding).max_by_key(|finding| finding.kind);
        Status { code: worst.map_or(Code::INTERNAL, Code::of), message: describe(errors()) }
    }
}

/// For a fault that is about no op.
impl From<Finding> for Status {
    fn from(finding: Finding) -> Status {
        Status { code: Code::of(&finding), message: finding.message.to_string() }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Status {}
