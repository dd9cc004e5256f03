//! From a source to a verified module.

use std::fmt;
use std::sync::Arc;

use dialect::verify::VerifiedModule;
use ir::OpId;
#[cfg(feature = "interpreter")]
use ir::diagnostic::Finding;
use program::Program;

use crate::{Diagnostic, Error, Function, Source, VerifyOptions};

/// Every error and warning of a program, in the order of its text. A program without an error is valid.
pub fn verify(source: impl Into<Source>) -> Vec<Diagnostic> {
    verify_with(source, VerifyOptions::default())
}

/// As [`verify()`], with options.
pub fn verify_with(source: impl Into<Source>, options: VerifyOptions) -> Vec<Diagnostic> {
    match Module::parse_with(source, options) {
        Ok(module) => module.warnings().to_vec(),
        Err(error) => error.diagnostics().to_vec(),
    }
}

/// A program that has passed the verifier. It displays as MLIR text.
///
/// It is cheap to clone, and threads may share it. It keeps what the engines work out about it, so load it once and
/// run it often. The default is a module with nothing in it.
#[derive(Clone)]
pub struct Module(pub(crate) Program);

impl Module {
    /// Reads and verifies a program.
    ///
    /// # Errors
    /// Every independent fault of the program.
    pub fn parse(source: impl Into<Source>) -> Result<Module, Error> {
        Module::parse_with(source, VerifyOptions::default())
    }

    /// As [`Module::parse`], with options. They hold for later calls of [`Module::define`] too.
    ///
    /// # Errors
    /// Every independent fault of the program.
    pub fn parse_with(source: impl Into<Source>, options: VerifyOptions) -> Result<Module, Error> {
        Program::parse_with(source, options).map(Module)
    }

    /// Adds the ops of `source`, which may call the functions that are there already, and returns the functions that
    /// it defined. A `module` around them is left out. Each call takes time in proportion to the whole module.
    ///
    /// # Errors
    /// Every independent fault of `source`, such as a name that is taken. The module then stays as it was.
    pub fn define(&mut self, source: impl Into<Source>) -> Result<Vec<Function>, Error> {
        let defined = self.0.define(source)?;
        Ok(defined.into_iter().map(|op| self.function_at(op)).collect())
    }

    /// What the spec forbids and the official verifier accepts, and what is odd about the file.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.0.warnings()
    }

    pub(crate) fn program(&self) -> &Program {
        &self.0
    }

    pub(crate) fn verified(&self) -> &Arc<VerifiedModule> {
        self.0.verified()
    }

    pub(crate) fn entry(&self, name: Option<&str>) -> Result<OpId, Error> {
        self.0.entry(name)
    }
}

#[cfg(feature = "interpreter")]
impl Module {
    pub(crate) fn executable(&self) -> &interpreter::Executable {
        self.0.executable()
    }

    pub(crate) fn diagnostic(&self, finding: Finding) -> Diagnostic {
        self.0.diagnostic(finding)
    }

    pub(crate) fn error(&self, finding: Finding) -> Error {
        self.0.error(finding)
    }
}

impl Default for Module {
    fn default() -> Module {
        Module::parse("module {}").expect("an empty module is valid")
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}
