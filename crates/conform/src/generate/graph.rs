//! A program that grows op by op. The value of every tensor is known all along, so an op gets only operands on which
//! it is defined. A draw that leads nowhere gives `None`, and is undone.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use dialect::build::{Builder, NewOp};
use dialect::rewrite::Rewriter;
use dialect::verify::VerifiedModule;
use interpreter::{Engine, Settings, Tensor};
use ir::{Attribute, BlockId, OpId, ValueId};
use scalar::Scalar;

use super::dice::Dice;
use super::filter::{Kind, Size, Without, short_name};
use super::operands::Constants;
use super::ops::{self, Recipe, Role};
use super::proposal::{self, Proposal, Var, valid};
use crate::suite::{Arrays, Contents, Description};

/// Draws for each op that is wanted.
const PATIENCE: usize = 24;

/// What a case may be made of.
#[derive(Clone)]
pub(super) struct Palette {
    /// For graphs and patterns, and for the bodies of control flow.
    pub(super) recipes: Vec<&'static Recipe>,
    /// A type is listed more often the more often it should be drawn.
    pub(super) types: Vec<Scalar>,
    pub(super) without: Without,
    pub(super) kind: Kind,
    pub(super) size: Size,
    /// Every right back end must agree on it. Our own engines must agree on far more.
    pub(super) is_portable: bool,
}

impl Palette {
    pub(super) fn has(&self, op: &str) -> bool {
        self.recipes.iter().any(|recipe| recipe.name == op)
    }
}

/// The block being written.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// What it can see.
    pub(super) pool: Vec<Var>,
    /// Its ops with their results, for a loop to run them again.
    pub(super) ops: Vec<(Proposal, Vec<ValueId>)>,
    pub(super) depth: usize,
    pub(super) in_function: bool,
    /// Its ops are run again for each trip, which only those without control flow can be.
    pub(super) in_loop: bool,
}

#[derive(Clone)]
pub(super) struct Graph<'a> {
    pub(super) dice: Dice,
    pub(super) palette: &'a Palette,
    /// Operands may hold NaN, infinities and the ends of their range.
    pub(super) edges: bool,
    pub(super) scope: Scope,
    pub(super) builder: Builder,
    pub(super) infeed: Vec<Tensor>,
    /// Orders the feeds.
    pub(super) token: Option<ValueId>,
    /// Of the mesh that the program needs.
    pub(super) partitions: usize,
    /// The name and element type of each recipe drawn.
    pub(super) drawn: Vec<(&'static str, Scalar)>,
    /// The tensors that the op being drawn must use, in the order in which its recipe asks for operands.
    pub(super) subjects: VecDeque<Var>,
    /// A new operand may be the result of a chain of up to so many ops.
    pub(super) producers: usize,
    pub(super) constants: Constants,
    pub(super) main: BlockId,
    pub(super) arguments: Vec<Var>,
    /// The program returns these.
    pub(super) unused: BTreeSet<ValueId>,
}

/// A finished program, with the data that it reads.
pub(super) struct Built {
    pub(super) module: Arc<VerifiedModule>,
    pub(super) main: OpId,
    pub(super) inputs: Vec<Tensor>,
    pub(super) infeed: Vec<Tensor>,
}

impl Built {
    /// The results and the outfeed, if the run has nothing at all to say.
    pub(super) fn run(&self, settings: &Settings) -> Option<(Vec<Tensor>, Vec<Tensor>)> {
        proposal::run(&self.module, self.main, &self.inputs, &self.infeed, settings)
    }

    pub(super) fn text(&self) -> String {
        dialect::print::module(&self.module, self.module.root())
    }

    /// Unless the program meets open behaviour.
    pub(super) fn case(self, description: Description) -> Option<Contents> {
        let (results, outfeed) = self.run(&proposal::sanitized())?;
        let program = self.text();
        let arrays = Arrays { inputs: self.inputs, infeed: self.infeed, results, outfeed };
        Some(Contents { program, description, arrays })
    }
}

impl<'a> Graph<'a> {
    pub(super) fn new(mut dice: Dice, palette: &'a Palette, edges: bool) -> Graph<'a> {
        let mut builder = Builder::new().strict();
        let chance = if palette.kind == Kind::Single { 8 } else { 30 };
        Graph {
            constants: Constants::Some { chance, dice: dice.fork() },
            dice,
            palette,
            edges,
            scope: Scope::default(),
            main: builder.open_block(),
            builder,
            infeed: Vec::new(),
            token: None,
            partitions: 1,
            drawn: Vec::new(),
            subjects: VecDeque::new(),
            producers: 0,
            arguments: Vec::new(),
            unused: BTreeSet::new(),
        }
    }

    /// The program, which returns all that no op uses, with its data.
    pub(super) fn finish(mut self) -> Option<Built> {
        let pool = self.scope.pool.iter().map(|var| var.value);
        let mut results = Vec::from_iter(pool.filter(|value| self.unused.contains(value)));
        if results.is_empty() {
            results.push(self.scope.pool.last()?.value);
        }
        let main = self.builder.close_function("main", &results);
        let mut module = valid(self.builder.finish())?;
        if self.partitions > 1 {
            let mut rewriter = Rewriter::new(&module);
            let count = Attribute::i32(self.partitions as i32);
            rewriter.set_attribute(module.root(), "mhlo.num_partitions", count);
            module = valid(rewriter.finish())?;
        }
        (!self.palette.without.bars(&module, module.root())).then_some(())?;
        let inputs = self.arguments.into_iter().map(|var| var.tensor).collect();
        Some(Built { module: Arc::new(module), main, inputs, infeed: self.infeed })
    }

    /// Adds one op of `recipe`, and returns its first result.
    pub(super) fn draw(&mut self, recipe: &'static Recipe, scalar: Scalar) -> Option<Var> {
        let result = (recipe.draw)(self, recipe.name, scalar)?;
        self.subjects.clear();
        self.drawn.push((recipe.name, scalar));
        Some(result)
    }

    /// The ops of the entry's body other than constants, each with the type of its first result.
    pub(super) fn ops_of_main(&self) -> Vec<(&'static str, Scalar)> {
        let typed = |&op: &OpId| {
            let (op, builder) = (&self.builder[op], &self.builder);
            let recipe = ops::named(short_name(&op.name)).filter(|it| it.name != "constant")?;
            Some((recipe.name, builder.type_of(*op.results.first()?).element()?.storage()?))
        };
        self.builder[self.main].ops.iter().filter_map(typed).collect()
    }

    /// Adds about `count` ops, most of them on recent results.
    pub(super) fn grow(&mut self, count: usize) {
        for _ in 0..count * PATIENCE {
            let pool = &self.scope.pool;
            let recent = if self.dice.percent(75) { pool.len().saturating_sub(3) } else { 0 };
            let subject = self.dice.pick(&pool[recent..]).filter(|_| self.dice.percent(92));
            self.attempt(subject, |_| true);
            if self.drawn.len() >= count {
                break;
            }
        }
    }

    /// Sends `var` through a few ops that keep its type.
    pub(super) fn transform(&mut self, mut var: Var) -> Var {
        for _ in 0..self.dice.size(1, if self.palette.kind == Kind::Single { 1 } else { 3 }) {
            let keeps = |result: &Var| result.is(var.tensor.scalar(), var.tensor.shape());
            let next = (0..PATIENCE).find_map(|_| self.attempt(Some(var.clone()), keeps));
            var = next.unwrap_or(var);
        }
        var
    }

    fn attempt(&mut self, subject: Option<Var>, accept: impl Fn(&Var) -> bool) -> Option<Var> {
        let recipe = self.dice.pick(&self.palette.recipes)?;
        self.attempt_with(recipe, subject.as_slice(), accept)
    }

    /// Adds an op of `recipe` whose first operands are `subjects`, or leaves the program as it is.
    pub(super) fn attempt_with(
        &mut self,
        recipe: &'static Recipe,
        subjects: &[Var],
        accept: impl Fn(&Var) -> bool,
    ) -> Option<Var> {
        let scalar = match subjects.first() {
            Some(subject) => subject.tensor.scalar(),
            None => self.dice.pick(&self.palette.types)?,
        };
        let has_room = match recipe.role {
            Role::Plain | Role::Rare => true,
            Role::Alone | Role::OnRequest => false,
            Role::Nesting => !self.scope.in_loop && self.scope.depth < 2,
            Role::Feed => self.scope.depth == 0,
        };
        let has_type = self.palette.kind == Kind::Pattern || self.palette.types.contains(&scalar);
        (has_room && has_type && (recipe.takes)(scalar)).then_some(())?;
        self.tentatively(|graph| {
            graph.subjects = subjects.iter().cloned().collect();
            graph.draw(recipe, scalar).filter(accept)
        })
    }

    /// Keeps what `add` adds only if it succeeds, and holds nothing that is barred.
    pub(super) fn tentatively<T>(&mut self, add: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = self.clone();
        let before = self.builder[self.main].ops.len();
        let result = add(&mut trial).filter(|_| !trial.is_barred_after(before));
        match result {
            Some(_) => *self = Graph { edges: self.edges, ..trial },
            None => self.dice = trial.dice,
        }
        result
    }

    /// Whether the entry's body holds something barred, past so many of its ops.
    pub(super) fn is_barred_after(&self, skipped: usize) -> bool {
        let ops = &self.builder[self.main].ops[skipped..];
        ops.iter().any(|&op| self.palette.without.bars(&self.builder, op))
    }

    /// Opens a block that sees the tensors of this one. `fill` closes it.
    pub(super) fn nested<T>(
        &mut self,
        fill: impl FnOnce(&mut Self, BlockId) -> Option<T>,
    ) -> Option<(Scope, T)> {
        let Scope { pool, depth, in_function, in_loop, .. } = &self.scope;
        let (in_function, in_loop) = (*in_function, *in_loop);
        let inner = Scope {
            pool: pool.clone(),
            depth: depth + 1,
            in_function,
            in_loop,
            ..Scope::default()
        };
        let outer = std::mem::replace(&mut self.scope, inner);
        let block = self.builder.open_block();
        let filled = fill(self, block)?;
        Some((std::mem::replace(&mut self.scope, outer), filled))
    }

    /// No edge values for floats from here on: the spec does not say what the op makes of them.
    pub(super) fn calm(&mut self, scalar: Scalar) {
        self.edges &= scalar.integer_range().is_some();
    }

    pub(super) fn argument(
        &mut self,
        block: BlockId,
        tensor: Tensor,
        is_exact: bool,
    ) -> Option<Var> {
        let value = valid(self.builder.argument(block, &tensor.ty().into()))?;
        Some(Var::new(value, tensor, is_exact))
    }

    /// A tensor that an op has given, for later ops to use.
    pub(super) fn result(&mut self, value: ValueId, tensor: Tensor, is_exact: bool) -> Var {
        let var = Var::new(value, tensor, is_exact);
        self.unused.insert(value);
        self.scope.pool.push(var.clone());
        var
    }

    pub(super) fn using(&mut self, var: &Var) -> ValueId {
        self.unused.remove(&var.value);
        var.value
    }

    /// Adds an op whose values the caller works out.
    pub(super) fn add(&mut self, op: NewOp) -> Option<Vec<ValueId>> {
        valid(self.builder.add(op))
    }

    pub(super) fn one(&mut self, op: NewOp) -> Option<ValueId> {
        valid(self.builder.one(op))
    }

    /// Adds the op if its results suit the case, and returns the first.
    pub(super) fn emit(&mut self, op: Proposal) -> Option<Var> {
        let Palette { kind, size, is_portable, .. } = *self.palette;
        (kind != Kind::Pattern || self.palette.has(op.name)).then_some(())?;
        let tensors = match is_portable {
            true => op.portable_results(self.edges, size)?,
            false => {
                op.results(&Settings { engine: Engine::Reference, ..Settings::default() }, size)?
            }
        };
        (!self.edges || kind == Kind::Single || op.stays_in_range(&tensors)).then_some(())?;
        let is_exact = op.is_exact(&tensors);
        let operands = Vec::from_iter(op.operands.iter().map(|operand| self.using(&operand.var)));
        let values = valid(op.add_to(&mut self.builder, &operands))?;
        debug_assert!(values.iter().all(|&value| self.builder.type_of(value).is_static()));
        let results = values.iter().zip(tensors);
        let results = Vec::from_iter(results.map(|(&value, it)| self.result(value, it, is_exact)));
        if self.scope.in_loop {
            self.scope.ops.push((op, values));
        }
        results.into_iter().next()
    }
}
