//! From a source to a verified module.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use dialect::content::Content;
use dialect::verify::{self, VerifiedModule};
use ir::diagnostic::{Finding, Kind};
use ir::{OpId, Span};
use scalar::with_standard_mode;
use spec::rule;

use crate::sources::Sources;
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

impl VerifyOptions {
    /// Sets [`strict`](#structfield.strict).
    #[must_use]
    pub fn strict(self, strict: bool) -> VerifyOptions {
        VerifyOptions { strict, ..self }
    }

    /// Sets [`allow_unregistered_dialects`](#structfield.allow_unregistered_dialects).
    #[must_use]
    pub fn allow_unregistered_dialects(self, allow: bool) -> VerifyOptions {
        VerifyOptions { allow_unregistered_dialects: allow, ..self }
    }
}

/// A verified module with its sources. It is cheap to clone, and displays as MLIR text.
#[derive(Clone)]
pub struct Program {
    sources: Arc<Sources>,
    options: VerifyOptions,
    verified: Arc<VerifiedModule>,
    warnings: Arc<[Diagnostic]>,
    #[cfg(feature = "interpreter")]
    executable: Arc<once_cell::race::OnceBox<interpreter::Executable>>,
}

impl Program {
    /// Reads and verifies a program.
    pub fn parse(source: impl Into<Source>) -> Result<Program, Error> {
        Program::parse_with(source, VerifyOptions::default())
    }

    /// As [`Program::parse`], with options. They hold for later calls of [`Program::define`] too.
    pub fn parse_with(source: impl Into<Source>, options: VerifyOptions) -> Result<Program, Error> {
        let source = source.into();
        Program::parse_section(&source, 0..source.text().len(), options)
    }

    /// Adds the ops of `source`, which may call the functions that are there already, and returns the functions that
    /// it defined. A `module` around them is left out. Each call takes time in proportion to the whole module.
    pub fn define(&mut self, source: impl Into<Source>) -> Result<Vec<OpId>, Error> {
        let (mut module, root) = (ir::Module::clone(&self.verified), self.verified.root());
        let (source, first_op) = (source.into(), module.op_count());
        let (sources, offset) = self.sources.and(&source, &module)?;
        let (section, earlier) = (0..source.text().len(), module.extent());
        let (addition, mut findings) = with_standard_mode(|| read(&source, section, &mut module));
        module.move_spans(earlier, offset);
        findings.iter_mut().for_each(|finding| finding.move_spans(offset));
        let merged = addition.map(|addition| {
            let ops: Vec<OpId> = module.children(addition).collect();
            let body = module[module[root].regions[0]].blocks[0];
            module[body].ops.extend(ops);
            root
        });
        *self = Program::verify(sources, module, merged, self.options, findings, &self.warnings)?;
        let new = self.function_ops().into_iter().filter(|(_, op)| op.index() >= first_op);
        Ok(new.map(|(_, op)| op).collect())
    }

    /// What the spec forbids and the official verifier accepts, and what is odd about the file.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn parse_section(
        source: &Source,
        section: Range<usize>,
        options: VerifyOptions,
    ) -> Result<Program, Error> {
        let (sources, mut module) = (Sources::new(source.clone()), ir::Module::default());
        let (root, findings) = with_standard_mode(|| read(source, section, &mut module));
        Program::verify(sources, module, root, options, findings, &[])
    }

    /// `findings` are the reader's on the last source, and `earlier` the warnings on those before it.
    fn verify(
        sources: Sources,
        module: ir::Module,
        root: Option<OpId>,
        options: VerifyOptions,
        mut findings: Vec<Finding>,
        earlier: &[Diagnostic],
    ) -> Result<Program, Error> {
        let allow_unregistered = options.allow_unregistered_dialects;
        let verdict = match root {
            Some(root) => with_standard_mode(|| {
                verify::verify(module, root, verify::Options { allow_unregistered }, &mut findings)
            }),
            None => Err(Box::new(module)),
        };
        findings.retain(|finding| finding.kind.is_error() || sources.last_holds(finding));
        findings.sort_by_key(|finding| finding.span.map(|span| span.start));
        for finding in findings.iter_mut().filter(|finding| {
            options.strict
                && (matches!(finding.kind, Kind::Warning | Kind::Unrunnable)
                    || finding.rule == spec::rule::structure::newer_op)
        }) {
            finding.kind = Kind::Invalid;
        }
        let is_valid = !findings.iter().any(|finding| finding.kind.is_error());
        let module = verdict.as_deref().unwrap_or_else(|module| module);
        let diagnostics: Vec<Diagnostic> =
            findings.into_iter().map(|finding| sources.diagnostic(finding, module)).collect();
        match verdict {
            Ok(verified) if is_valid => Ok(Program {
                sources: Arc::new(sources),
                options,
                verified: Arc::new(verified),
                warnings: earlier.iter().cloned().chain(diagnostics).collect(),
                #[cfg(feature = "interpreter")]
                executable: Arc::default(),
            }),
            _ => Err(Error::new(diagnostics)),
        }
    }

    pub fn verified(&self) -> &Arc<VerifiedModule> {
        &self.verified
    }

    #[cfg(feature = "interpreter")]
    pub fn executable(&self) -> &interpreter::Executable {
        self.executable
            .get_or_init(|| Box::new(interpreter::Executable::new(self.verified.clone())))
    }

    /// Lists at once all that stands in the way of running `function`.
    #[cfg(feature = "interpreter")]
    pub fn check_runnable(
        &self,
        function: OpId,
        settings: &interpreter::Settings,
    ) -> Result<(), Error> {
        let meaningless =
            self.warnings().iter().filter(|warning| warning.finding().kind == Kind::Unrunnable);
        let mut faults: Vec<_> = meaningless.cloned().map(Diagnostic::into_invalid).collect();
        if faults.is_empty() {
            let unsupported = self.executable().unsupported(function, settings);
            faults.extend(unsupported.into_iter().map(|finding| self.diagnostic(finding)));
        }
        if faults.is_empty() { Ok(()) } else { Err(Error::new(faults)) }
    }

    pub fn diagnostic(&self, finding: Finding) -> Diagnostic {
        self.sources.diagnostic(finding, &self.verified)
    }

    pub fn error(&self, finding: Finding) -> Error {
        Error::new(vec![self.diagnostic(finding)])
    }
}

/// Reads a section of a source into `module`. Without a root, one of the findings is an error.
fn read(
    source: &Source,
    section: Range<usize>,
    module: &mut ir::Module,
) -> (Option<OpId>, Vec<Finding>) {
    let mut findings = Vec::from_iter(source.finding().filter(|_| section.start == 0).cloned());
    let has_error = |findings: &[Finding]| findings.iter().any(|finding| finding.kind.is_error());
    let root = match source.content() {
        _ if has_error(&findings) => None,
        Content::Refused => None,
        Content::Bytecode(file, part) => dialect::bytecode::read(&file[part.clone()], module)
            .map_err(|fault| findings.push(fault))
            .ok(),
        Content::Text(text) => {
            let is_whole_file = section.len() == text.len();
            let root = dialect::text::read(text, section, module, &mut findings);
            // A module that the text does not spell has no span.
            let has_no_ops = root.is_some_and(|root| {
                !module[root].span.is_known() && module.children(root).next().is_none()
            });
            if is_whole_file && has_no_ops && !has_error(&findings) {
                findings.push(
                    Finding::notice(rule::file::empty, "the file is empty: it has no ops")
                        .at(Span::new(0..1)),
                );
            }
            root
        }
    };
    (root, findings)
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&with_standard_mode(|| {
            dialect::print::module(&self.verified, self.verified.root())
        }))
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&Vec::from_iter(self.sources.names())).finish()
    }
}
