//! A program that grows op by op. The value of every tensor is known all along, so an op gets only operands on which
//! it is defined. A draw that leads nowhere gives `None`, and is undone.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use dialect::build::{Builder, NewOp};
use dialect::verify::VerifiedModule;
use interpreter::{Engine, Settings, Tensor};
use ir::{BlockId, OpId, ValueId};
use scalar::{Number, Scalar};

use super::dice::Dice;
use super::domain::Domain;
use super::ops::{Recipe, Role};
use super::proposal::{self, Operand, Proposal, Var, valid};

/// Draws for each op that is wanted.
const PATIENCE: usize = 24;

/// What a case may be made of.
pub(super) struct Palette {
    /// For graphs, and for the bodies of control flow.
    pub(super) recipes: Vec<&'static Recipe>,
    /// A type is listed more often the more often it should be drawn.
    pub(super) types: Vec<Scalar>,
    /// The case tests one op, on operands of its own.
    pub(super) is_single: bool,
    /// Every right back end must agree on it. Our own engines must agree on far more.
    pub(super) is_portable: bool,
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
    /// The name and element type of each recipe drawn.
    pub(super) drawn: Vec<(&'static str, Scalar)>,
    /// The tensor that the op being drawn must use.
    subject: Option<Var>,
    main: BlockId,
    arguments: Vec<Var>,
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
}

impl<'a> Graph<'a> {
    pub(super) fn new(dice: Dice, palette: &'a Palette, edges: bool) -> Graph<'a> {
        let mut builder = Builder::new().strict();
        Graph {
            dice,
            palette,
            edges,
            scope: Scope::default(),
            main: builder.open_block(),
            builder,
            infeed: Vec::new(),
            token: None,
            drawn: Vec::new(),
            subject: None,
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
        let module = Arc::new(valid(self.builder.finish())?);
        let inputs = self.arguments.into_iter().map(|var| var.tensor).collect();
        Some(Built { module, main, inputs, infeed: self.infeed })
    }

    /// Adds one op of `recipe`, and returns its first result.
    pub(super) fn draw(&mut self, recipe: &'static Recipe, scalar: Scalar) -> Option<Var> {
        let result = (recipe.draw)(self, recipe.name, scalar)?;
        self.subject = None;
        self.drawn.push((recipe.name, scalar));
        Some(result)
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
        for _ in 0..self.dice.size(1, if self.palette.is_single { 1 } else { 3 }) {
            let keeps = |result: &Var| result.is(var.tensor.scalar(), var.tensor.shape());
            let next = (0..PATIENCE).find_map(|_| self.attempt(Some(var.clone()), keeps));
            var = next.unwrap_or(var);
        }
        var
    }

    fn attempt(&mut self, subject: Option<Var>, accept: impl Fn(&Var) -> bool) -> Option<Var> {
        let recipe = self.dice.pick(&self.palette.recipes)?;
        self.attempt_with(recipe, subject, accept)
    }

    /// Adds an op of `recipe` on `subject`, or leaves the program as it is.
    pub(super) fn attempt_with(
        &mut self,
        recipe: &'static Recipe,
        subject: Option<Var>,
        accept: impl Fn(&Var) -> bool,
    ) -> Option<Var> {
        let scalar = match &subject {
            Some(subject) => subject.tensor.scalar(),
            None => self.dice.pick(&self.palette.types)?,
        };
        let has_room = match recipe.role {
            Role::Plain | Role::Rare => true,
            Role::Nesting => !self.scope.in_loop && self.scope.depth < 2,
            Role::Feed => self.scope.depth == 0,
        };
        (has_room && (recipe.takes)(scalar) && self.palette.types.contains(&scalar))
            .then_some(())?;
        let mut trial = Graph { subject, ..self.clone() };
        let result = trial.draw(recipe, scalar).filter(accept);
        match result {
            Some(_) => *self = trial,
            None => self.dice = trial.dice,
        }
        result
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

    /// The subject's shape, or a new one.
    pub(super) fn shape(&mut self, ranks: RangeInclusive<usize>) -> Option<Vec<usize>> {
        if let Some(Var { tensor, .. }) = &self.subject {
            return ranks.contains(&tensor.rank()).then(|| tensor.shape().to_vec());
        }
        let usual = [0, 1, 1, 2, 2, 2, 3, 3, 4, 5].into_iter().filter(|rank| ranks.contains(rank));
        let rank = self.dice.pick(&usual.collect::<Vec<_>>())?;
        let mut shape = self.dice.sizes(rank, 1, [1, 9, 6, 4, 4, 3][rank]);
        if let Some(axis) = self.dice.pick(&Vec::from_iter(0..rank)) {
            match self.dice.size(0, 99) {
                0..6 if self.palette.is_single => shape[axis] = 0,
                // Past the width of a vector register, and seldom a multiple of it.
                6..18 if rank < 4 => shape[axis] = self.dice.size(15, 70),
                _ => {}
            }
        }
        Some(shape)
    }

    pub(super) fn nonempty_shape(&mut self, ranks: RangeInclusive<usize>) -> Option<Vec<usize>> {
        self.shape(ranks).filter(|shape| !shape.contains(&0))
    }

    /// The subject if it has this type, else a tensor that is there already, else a new one.
    pub(super) fn operand(
        &mut self,
        scalar: Scalar,
        shape: &[usize],
        domain: Domain,
    ) -> Option<Operand> {
        let admits =
            |var: &Var| !self.palette.is_portable || domain.admits(&var.tensor, var.is_exact);
        let suits = |var: &Var| var.is(scalar, shape) && admits(var);
        if let Some(var) = self.subject.take_if(|var| var.is(scalar, shape)) {
            return suits(&var).then_some(Operand { var, domain });
        }
        let reuses = !self.palette.is_single && self.dice.percent(80);
        let suitable: Vec<_> = self.scope.pool.iter().filter(|var| reuses && suits(var)).collect();
        let var = match self.dice.pick(&suitable) {
            Some(var) => var.clone(),
            None => {
                let tensor = domain.draw(&mut self.dice, scalar, shape, self.edges)?;
                let var = self.input(tensor)?.var;
                self.scope.pool.push(var.clone());
                var
            }
        };
        Some(Operand { var, domain })
    }

    /// An operand of any shape with a rank in `ranks`, and that shape.
    pub(super) fn any_operand(
        &mut self,
        scalar: Scalar,
        ranks: RangeInclusive<usize>,
        domain: Domain,
    ) -> Option<(Operand, Vec<usize>)> {
        let shape = self.shape(ranks)?;
        Some((self.operand(scalar, &shape, domain)?, shape))
    }

    /// Mostly an argument, which no compiler can fold.
    pub(super) fn input(&mut self, tensor: Tensor) -> Option<Operand> {
        if self.scope.in_function || self.dice.percent(if self.palette.is_single { 8 } else { 30 })
        {
            return self.constant(tensor);
        }
        let var = self.argument(self.main, tensor, true)?;
        self.arguments.push(var.clone());
        Some(var.into())
    }

    pub(super) fn constant(&mut self, tensor: Tensor) -> Option<Operand> {
        let value = valid(self.builder.constant(&tensor.ty(), tensor.bytes()))?;
        Some(Var::new(value, tensor, true).into())
    }

    pub(super) fn sizes(&mut self, sizes: &[usize]) -> Option<Operand> {
        self.integers(&[sizes.len()], sizes.iter().map(|&size| size as i128))
    }

    pub(super) fn integers(
        &mut self,
        shape: &[usize],
        values: impl IntoIterator<Item = i128>,
    ) -> Option<Operand> {
        self.constant(Tensor::from_numbers(
            Scalar::I32,
            shape,
            values.into_iter().map(Number::Integer),
        ))
    }

    pub(super) fn index_type(&mut self) -> Scalar {
        let usable = |scalar: &&Scalar| scalar.is_integer() && scalar.bits() >= 8;
        let types: Vec<_> = self.palette.types.iter().filter(usable).copied().collect();
        self.dice.pick(&types).unwrap_or(Scalar::I32)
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
        let is_exact = !op.rounds && op.operands.iter().all(|operand| operand.var.is_exact);
        let tensors = match self.palette.is_portable {
            true => op.portable_results(self.edges)?,
            false => op.results(&Settings { engine: Engine::Reference, ..Settings::default() })?,
        };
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
