//! From a source to a verified module.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use dialect::content::Content;
use dialect::diagnostic::{Diagnostic as Finding, Kind};
use dialect::ir::{self, OpId, Span};
use dialect::verify::{self, VerifiedModule};
use spec::rule;

use crate::{Diagnostic, Error, Source};

/// How strictly to verify. The default gives the official verifier's verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// What only the spec forbids is an error too, not a warning.
    pub strict: bool,
    /// Ops of other dialects are accepted without being checked.
    pub allow_unregistered_dialects: bool,
}

/// A program that has passed the verifier. It displays as MLIR text, and is cheap to clone.
#[derive(Clone)]
pub struct Module {
    source: Source,
    verified: Arc<VerifiedModule>,
    warnings: Arc<[Diagnostic]>,
}

impl Module {
    /// Reads and verifies a program.
    ///
    /// # Errors
    /// Every independent fault of the program.
    pub fn parse(source: impl Into<Source>) -> Result<Module, Error> {
        Module::parse_with(source, VerifyOptions::default())
    }

    /// As [`Module::parse`], with options.
    ///
    /// # Errors
    /// Every independent fault of the program.
    pub fn parse_with(source: impl Into<Source>, options: VerifyOptions) -> Result<Module, Error> {
        let source = source.into();
        Module::parse_section(&source, 0..source.text().len(), options)
    }

    /// What the spec forbids and the official verifier accepts, and what is odd about the file.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub(crate) fn parse_section(
        source: &Source,
        section: Range<usize>,
        options: VerifyOptions,
    ) -> Result<Module, Error> {
        let mut findings: Vec<Finding> =
            source.finding().filter(|_| section.start == 0).cloned().into_iter().collect();
        let mut module = ir::Module::default();
        let Some(root) = read(source, section, &mut module, &mut findings) else {
            return Err(Error::of(source, None, findings));
        };
        let verify_options =
            verify::Options { allow_unregistered: options.allow_unregistered_dialects };
        let verdict = verify::verify(module, root, verify_options, &mut findings);
        findings.sort_by_key(|finding| finding.span.map(|span| span.start));
        for finding in findings.iter_mut().filter(|finding| {
            options.strict && matches!(finding.kind, Kind::Warning | Kind::Unrunnable)
        }) {
            finding.kind = Kind::Invalid;
        }
        match verdict {
            Err(module) => Err(Error::of(source, Some(&module), findings)),
            Ok(verified) if findings.iter().any(|finding| finding.kind.is_error()) => {
                Err(Error::of(source, Some(&verified), findings))
            }
            Ok(verified) => {
                let warnings = findings
                    .into_iter()
                    .map(|finding| Diagnostic::new(finding, source, Some(&verified)))
                    .collect();
                Ok(Module { source: source.clone(), verified: Arc::new(verified), warnings })
            }
        }
    }

    #[cfg(feature = "interpreter")]
    pub(crate) fn verified(&self) -> &Arc<VerifiedModule> {
        &self.verified
    }

    #[cfg(feature = "interpreter")]
    pub(crate) fn diagnostic(&self, finding: Finding) -> Diagnostic {
        Diagnostic::new(finding, &self.source, Some(&self.verified))
    }

    #[cfg(feature = "interpreter")]
    pub(crate) fn error(&self, finding: Finding) -> Error {
        Error::new(vec![self.diagnostic(finding)])
    }
}

fn read(
    source: &Source,
    section: Range<usize>,
    module: &mut ir::Module,
    findings: &mut Vec<Finding>,
) -> Option<OpId> {
    match source.content() {
        _ if findings.iter().any(|finding| finding.kind.is_error()) => None,
        Content::Refused => None,
        Content::Bytecode(bytes) => {
            dialect::bytecode::read(bytes, module).map_err(|fault| findings.push(fault)).ok()
        }
        Content::Text(text) => {
            let is_whole_file = section.len() == text.len();
            let root = dialect::text::read(text, section, module, findings)?;
            if is_whole_file
                && module.children(root).next().is_none()
                && !findings.iter().any(|finding| finding.kind.is_error())
            {
                findings.push(
                    Finding::notice(rule::file::empty, "the file is empty: it has no ops")
                        .at(Span::new(0..1)),
                );
            }
            Some(root)
        }
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&dialect::print::module(&self.verified, self.verified.root()))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.source.name()).finish()
    }
}
