//! Why a file could not be read.

use spec::rule;

use ir::diagnostic::{Finding, Kind};
use ir::limits::Limit;

pub(super) type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug, PartialEq)]
pub(super) enum Fault {
    Damaged(String),
    /// Says which version the file has.
    TooNew(String),
    /// Names something that may be well formed, but whose encoding is not known here.
    Unsupported(String),
    /// Past a limit, or an entry's text cannot be judged.
    CannotJudge(Finding),
}

impl Fault {
    /// What the reader of text found in the text of an attribute or type. Its places mean nothing in the file.
    pub fn in_text(found: Finding) -> Self {
        match found.kind {
            Kind::CannotJudge => {
                Fault::CannotJudge(Finding::cannot_judge(found.rule, &found.message))
            }
            _ => Fault::Damaged(format!("in an attribute or type, {}", found.message)),
        }
    }
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Fault::CannotJudge(limit.diagnostic())
    }
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Damaged(what) => Finding::invalid(
                rule::bytecode::damaged,
                format!("the bytecode is damaged: {what}"),
            )
            .help("check that the file was written and copied whole, and in binary mode"),
            Fault::TooNew(message) => Finding::cannot_judge(rule::bytecode::version, message)
                .help("serialize the program for an older target version, or save it as text"),
            Fault::Unsupported(what) => Finding::cannot_judge(
                rule::bytecode::encoding,
                format!("cannot judge this bytecode: {what} is not supported"),
            )
            .help("save the program as text"),
            Fault::CannotJudge(diagnostic) => diagnostic,
        }
    }
}
