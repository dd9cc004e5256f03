//! Runs program text, for the tests of this crate.

use std::collections::VecDeque;
use std::sync::Arc;

use dialect::verify::{Options, verify};
use ir::{Module, OpId, TensorType};
use scalar::Scalar;

use crate::{Executable, Feeds, Infeed, Result, Settings, Tensor, Values};

/// The module, which must be valid, and its `@main`.
pub(crate) fn load(text: &str) -> (Executable, OpId) {
    let (mut module, mut diagnostics) = (Module::default(), Vec::new());
    let root = dialect::text::read(text, 0..text.len(), &mut module, &mut diagnostics);
    let root = root.unwrap_or_else(|| panic!("{diagnostics:?}"));
    let verified = verify(module, root, Options { allow_unregistered: true }, &mut diagnostics);
    let module = verified.unwrap_or_else(|_| panic!("{diagnostics:?}"));
    let main = module.children(root).find(|&op| module[op].symbol_name() == Some("main")).unwrap();
    (Executable::new(Arc::new(module)), main)
}

/// Runs a `@main` that takes no arguments and uses no feeds.
pub(crate) fn run_with(text: &str, settings: &Settings) -> Result<Values> {
    let (executable, main) = load(text);
    let feeds = Feeds { infeed: &mut Entries::default(), outfeed: &mut Vec::new() };
    executable.run(main, Values::new(), feeds, settings, &mut Vec::new())
}

pub(crate) fn run(text: &str) -> Result<Values> {
    run_with(text, &Settings::default())
}

pub(crate) fn integer(value: i32) -> Tensor {
    Tensor::from_vec(Scalar::I32, &[], vec![value])
}

/// An infeed that holds just what the program takes.
#[derive(Default)]
pub(crate) struct Entries(pub(crate) VecDeque<Tensor>);

impl Infeed for Entries {
    fn take(&mut self, wanted: &[&TensorType]) -> Result<Vec<Tensor>> {
        Ok(self.0.drain(..wanted.len()).collect())
    }
}
