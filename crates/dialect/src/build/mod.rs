//! Makes a program op by op. Each op is verified as it is added, and its results are inferred.
//!
//! ```
//! # use stablehlo_oracle_dialect::build::{Builder, NewOp};
//! # use {ir::{Attribute, Type}, scalar::Scalar};
//! let mut builder = Builder::new();
//! builder.function("main", &[Type::tensor(&[2, 3], Scalar::F32)], |builder, arguments| {
//!     let order = Attribute::integers(&[1, 0]);
//!     let turned = builder.one(NewOp::new("transpose", [arguments[0]]).with("permutation", order))?;
//!     assert_eq!(builder.type_of(turned).to_string(), "tensor<3x2xf32>");
//!     Ok(vec![turned])
//! })?;
//! let module = builder.finish()?;
//! # Ok::<(), ir::diagnostic::Finding>(())
//! ```

mod constants;
mod copy;
mod infer;
mod new_op;
#[cfg(test)]
mod tests;

use std::ops::Deref;
use std::sync::Arc;

use ir::diagnostic::{Finding, Kind, counted};
use ir::limits::Limit;
use ir::{
    Attribute, Block, BlockId, FunctionType, Module, OpId, Operation, Region, RegionId, Type,
    TypeId, Value, ValueId,
};
use spec::rule;

pub use copy::Mapping;
pub use new_op::NewOp;
use new_op::Wanted;

use crate::ops;
use crate::verify::{self, Alone, Facts, VerifiedModule};

/// The error is what the verifier found first. It is always "cannot judge": a fault in a program that we made is no
/// verdict on the user's.
pub type Result<T> = std::result::Result<T, Finding>;

/// It dereferences to the IR so far.
#[derive(Clone)]
pub struct Builder {
    pub(crate) module: Module,
    pub(crate) facts: Facts,
    pub(crate) root: OpId,
    /// The `builtin.module` that new functions go into.
    pub(crate) home: OpId,
    /// The op whose place in the source, and whose location, new ops take.
    pub(crate) model: Option<OpId>,
    /// Ops go to the end of the last.
    pub(crate) open: Vec<BlockId>,
    /// The least finding that is refused.
    refused: Kind,
}

impl Builder {
    /// An empty module.
    pub fn new() -> Builder {
        let (mut module, mut facts) = (Module::default(), Facts::default());
        let blocks = [module.add_block(Block::default())].into_iter().collect();
        let body = module.add_region(Region { blocks, ..Region::default() });
        let root = module.add_op(NewOp::new("builtin.module", []).region(body).operation);
        facts.symbols.entry(root).or_default();
        Builder::within(module, facts, root)
    }

    pub(crate) fn within(module: Module, facts: Facts, root: OpId) -> Builder {
        let (model, open, refused) = (None, Vec::new(), Kind::Unrunnable);
        Builder { module, facts, root, home: root, model, open, refused }
    }

    /// Also refuses what only the spec forbids.
    #[must_use]
    pub fn strict(self) -> Builder {
        Builder { refused: Kind::Warning, ..self }
    }

    /// Adds an op to the open block, or else to the module, and returns its results. An op that is refused leaves the
    /// program as it was.
    pub fn add(&mut self, op: NewOp) -> Result<Vec<ValueId>> {
        let id = self.create(op.operation);
        let types = self.checked_results(id, op.results)?;
        let results = self.values(&types)?;
        self.module[id].results = results.iter().copied().collect();
        self.place(id);
        Ok(results)
    }

    /// As `add`, for an op that has one result.
    pub fn one(&mut self, op: NewOp) -> Result<ValueId> {
        match self.add(op)?[..] {
            [only] => Ok(only),
            ref all => Err(unfit(format!("the op has {}, not one", counted(all.len(), "result")))),
        }
    }

    /// A region of one block. `fill` gets its arguments, and gives what it returns.
    pub fn region(
        &mut self,
        arguments: &[Type],
        fill: impl FnOnce(&mut Builder, &[ValueId]) -> Result<Vec<ValueId>>,
    ) -> Result<RegionId> {
        let results = self.fill_block(arguments, fill)?;
        Ok(self.close_region(&results))
    }

    /// A function of the module, filled as a region is. All but `main` are private.
    pub fn function(
        &mut self,
        name: &str,
        arguments: &[Type],
        fill: impl FnOnce(&mut Builder, &[ValueId]) -> Result<Vec<ValueId>>,
    ) -> Result<OpId> {
        let results = self.fill_block(arguments, fill)?;
        Ok(self.close_function(name, &results))
    }

    /// Begins a block, for a caller that cannot fill it in a closure. Blocks nest.
    pub fn open_block(&mut self) -> BlockId {
        let block = self.module.add_block(Block::default());
        self.open.push(block);
        block
    }

    /// Gives a block one more argument.
    pub fn argument(&mut self, block: BlockId, ty: &Type) -> Result<ValueId> {
        let value = self.value(ty)?;
        self.module[block].arguments.push(value);
        Ok(value)
    }

    /// Ends the innermost open block as the region of an op to come.
    pub fn close_region(&mut self, results: &[ValueId]) -> RegionId {
        self.close_with("stablehlo.return", results)
    }

    /// Ends the innermost open block as the body of a function.
    pub fn close_function(&mut self, name: &str, results: &[ValueId]) -> OpId {
        let body = self.close_with("func.return", results);
        let mut function =
            NewOp::new("func.func", []).with("sym_name", Attribute::string(name)).region(body);
        if name != "main" {
            function = function.with("sym_visibility", Attribute::string("private"));
        }
        let id = self.create(function.operation);
        self.update_signature(id);
        self.place_in_module(id);
        id
    }

    /// Verifies the whole.
    pub fn finish(self) -> Result<VerifiedModule> {
        // `add` takes no unknown op, so any that is here was accepted before.
        let (options, mut findings) = (verify::Options { allow_unregistered: true }, Vec::new());
        let verdict = verify::verify(self.module, self.root, options, &mut findings);
        refuse(findings, self.refused)?;
        verdict.map_err(|_| unreachable!("the verifier refuses only with an error"))
    }

    fn fill_block(
        &mut self,
        arguments: &[Type],
        fill: impl FnOnce(&mut Builder, &[ValueId]) -> Result<Vec<ValueId>>,
    ) -> Result<Vec<ValueId>> {
        let (arguments, depth) = (self.values(arguments)?, self.open.len());
        let block = self.open_block();
        self.module[block].arguments.clone_from(&arguments);
        fill(self, &arguments).inspect_err(|_| self.open.truncate(depth))
    }

    /// As `close_region`, for an op of another dialect, which has a terminator of its own.
    pub fn close_with(&mut self, terminator: &str, results: &[ValueId]) -> RegionId {
        let terminator = self.create(NewOp::new(terminator, results.iter().copied()).operation);
        self.place(terminator);
        let block = self.open.pop().expect("a block is open");
        self.module
            .add_region(Region { blocks: [block].into_iter().collect(), ..Region::default() })
    }

    /// An op that stands in no block yet. It sees the module's symbols.
    fn create(&mut self, mut op: Operation) -> OpId {
        if let Some(model) = self.model {
            (op.span, op.location) = (self.module[model].span, self.module[model].location);
        }
        let id = self.module.add_op(op);
        self.facts.parents[id] = self.home.into();
        id
    }

    fn checked_results(&self, id: OpId, mut wanted: Vec<Wanted>) -> Result<Vec<Type>> {
        let op = self.alone(id)?;
        if wanted.is_empty() {
            wanted = infer::usual_results(&op);
        }
        let types = infer::result_types(&op, &wanted);
        let findings = op.findings(&types).into_iter().map(|finding| finding.in_op(self, id));
        refuse(findings, self.refused).map(|()| types)
    }

    /// The types that the op's rule gives to its results now, with the elements that they have.
    pub(crate) fn inferred_again(&self, id: OpId) -> Vec<Type> {
        self.alone(id).map_or(Vec::new(), |op| infer::again(&op))
    }

    fn alone(&self, id: OpId) -> Result<Alone<'_>> {
        let (module, facts, name) = (&self.module, &self.facts, &self.module[id].name);
        let definition =
            ops::definition(name).ok_or_else(|| unfit(format!("there is no op `{name}`")))?;
        Ok(Alone { module, facts, id, definition })
    }

    fn place(&mut self, id: OpId) {
        let Some(&block) = self.open.last() else { return self.place_in_module(id) };
        self.module[block].ops.push(id);
        self.record_parts(id);
    }

    fn place_in_module(&mut self, id: OpId) {
        let body = self.module.blocks(self.home).next().expect("a module has a block");
        // Readers look for the entry at the top.
        let is_main = self[id].symbol_name() == Some("main");
        let ops = &mut self.module[body].ops;
        ops.insert(if is_main { 0 } else { ops.len() }, id);
        self.record_parts(id);
        if let Some(name) = self.module[id].symbol_name() {
            self.facts.symbols.entry(self.home).or_default().insert(name.into(), id);
        }
    }

    /// Notes that the op defines its results, and holds the ops of its regions.
    pub(crate) fn record_parts(&mut self, id: OpId) {
        let (module, facts) = (&self.module, &mut self.facts);
        module[id].results.iter().for_each(|&result| facts.definers[result] = id.into());
        module.children(id).for_each(|child| facts.parents[child] = id.into());
    }

    /// Makes a function's type that of its body.
    pub(crate) fn update_signature(&mut self, function: OpId) {
        let body = self[function].regions[0];
        let Some(block) = self.entry_block(body) else { return };
        let (inputs, results) =
            (self.types_of(&block.arguments), self.types_of(&self.returned_by(body)));
        let ty = Type::Function(Arc::new(FunctionType { inputs, results }));
        self.module[function].set_attribute("function_type", Attribute::Type(Arc::new(ty)));
    }

    pub(crate) fn intern(&mut self, ty: &Type) -> Result<TypeId> {
        self.module.intern(ty.clone()).map_err(Limit::diagnostic)
    }

    pub(crate) fn value(&mut self, ty: &Type) -> Result<ValueId> {
        let ty = self.intern(ty)?;
        Ok(self.module.add_value(Value::of_type(ty)))
    }

    pub(crate) fn values(&mut self, types: &[Type]) -> Result<Vec<ValueId>> {
        types.iter().map(|ty| self.value(ty)).collect()
    }
}

fn refuse(findings: impl IntoIterator<Item = Finding>, least: Kind) -> Result<()> {
    findings.into_iter().find(|finding| finding.kind >= least).map_or(Ok(()), |mut finding| {
        finding.kind = Kind::CannotJudge;
        finding.message.insert_str(0, "in a program that was built or rewritten, ");
        Err(finding)
    })
}

/// For a request that no program could meet.
pub(crate) fn unfit(message: impl Into<String>) -> Finding {
    Finding::cannot_judge(rule::run::unsupported, message)
}

impl Default for Builder {
    fn default() -> Builder {
        Builder::new()
    }
}

impl Deref for Builder {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.module
    }
}
