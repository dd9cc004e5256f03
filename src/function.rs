//! The functions of a module, and the one that a run starts in.

use std::fmt;

use dialect::ops::function::function_type;
use ir::OpId;

use crate::{Error, Module, Type};

/// The name and type of a function. It displays as `@name : (inputs) -> results`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Without the `@`.
    pub name: String,
    /// The types of its arguments.
    pub inputs: Vec<Type>,
    /// The types of its results.
    pub results: Vec<Type>,
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |types: &[Type]| types.iter().map(|ty| ty.0.clone()).collect();
        let ty = ir::FunctionType { inputs: list(&self.inputs), results: list(&self.results) };
        write!(f, "@{} : {ty}", self.name)
    }
}

impl Module {
    /// The functions of the module, then those of the modules nested in it.
    pub fn functions(&self) -> Vec<Function> {
        self.program().function_ops().into_iter().map(|(_, op)| self.function_at(op)).collect()
    }

    /// The function that a run starts in: the one called `name`, or without a name `@main` or the only function.
    ///
    /// # Errors
    /// There is no such function.
    pub fn entry_function(&self, name: Option<&str>) -> Result<Function, Error> {
        self.entry(name).map(|op| self.function_at(op))
    }

    pub(crate) fn function_at(&self, op: OpId) -> Function {
        let op = &self.verified()[op];
        let ir::FunctionType { inputs, results } = function_type(op).cloned().unwrap_or_default();
        Function {
            name: op.symbol_name().unwrap_or_default().to_owned(),
            inputs: inputs.into_iter().map(Type).collect(),
            results: results.into_iter().map(Type).collect(),
        }
    }
}
