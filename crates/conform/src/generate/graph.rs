//! A program that grows op by op. The value of every tensor is known all along, so an op gets only operands on which
//! it is defined. A draw that leads nowhere gives `None`, and is undone.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use interpreter::Tensor;
use scalar::{Number, Scalar};

use super::dice::Dice;
use super::domain::Domain;
use super::ops::{Recipe, Role};
use super::step::{self, Operand, Step, Var};
use super::text::{self, Typed};
use crate::suite::Arrays;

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
}

/// The block being written.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub(super) body: String,
    /// What it can see.
    pub(super) pool: Vec<Var>,
    /// Its ops with the ids of their results, for a loop to run them again.
    pub(super) steps: Vec<(Step, Vec<usize>)>,
    pub(super) depth: usize,
    pub(super) in_function: bool,
    pub(super) in_loop: bool,
}

#[derive(Clone)]
pub(super) struct Graph<'a> {
    pub(super) dice: Dice,
    pub(super) palette: &'a Palette,
    /// Operands may hold NaN, infinities and the ends of their range.
    pub(super) edges: bool,
    pub(super) scope: Scope,
    pub(super) functions: String,
    pub(super) infeed: Vec<Tensor>,
    /// Orders the feeds.
    pub(super) token: Option<Typed>,
    /// The name and element type of each recipe drawn.
    pub(super) drawn: Vec<(&'static str, Scalar)>,
    /// The tensor that the op being drawn must use.
    subject: Option<Var>,
    arguments: Vec<Var>,
    unused: BTreeSet<usize>,
    next_id: usize,
}

impl<'a> Graph<'a> {
    pub(super) fn new(dice: Dice, palette: &'a Palette, edges: bool) -> Graph<'a> {
        Graph {
            dice,
            palette,
            edges,
            scope: Scope::default(),
            functions: String::new(),
            infeed: Vec::new(),
            token: None,
            drawn: Vec::new(),
            subject: None,
            arguments: Vec::new(),
            unused: BTreeSet::new(),
            next_id: 0,
        }
    }

    /// The program, which returns all that no op uses, with its data.
    pub(super) fn finish(self) -> Option<(String, Arrays<Tensor>)> {
        let pool = &self.scope.pool;
        let mut results: Vec<_> =
            pool.iter().filter(|var| self.unused.contains(&var.id)).map(Var::typed).collect();
        if results.is_empty() {
            results.push(pool.last()?.typed());
        }
        let arguments: Vec<_> = self.arguments.iter().map(Var::typed).collect();
        let main = text::function("@main", &arguments, &self.scope.body, &results);
        let module = step::verified(main + &self.functions)?;
        let inputs: Vec<_> = self.arguments.into_iter().map(|var| var.tensor).collect();
        let (results, outfeed) = step::run(&module, &inputs, &self.infeed, &step::sanitized())?;
        Some((module.to_string(), Arrays { inputs, infeed: self.infeed, results, outfeed }))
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

    /// Writes a block of its own, which sees the tensors of this one.
    pub(super) fn nested<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (Scope, T) {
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
        let filled = fill(self);
        (std::mem::replace(&mut self.scope, outer), filled)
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
        let suits = |var: &Var| var.is(scalar, shape) && domain.admits(&var.tensor, var.is_exact);
        if let Some(var) = self.subject.take_if(|var| var.is(scalar, shape)) {
            return suits(&var).then_some(Operand { var, domain });
        }
        let reuses = !self.palette.is_single && self.dice.percent(80);
        let suitable: Vec<_> = self.scope.pool.iter().filter(|var| reuses && suits(var)).collect();
        let var = match self.dice.pick(&suitable) {
            Some(var) => var.clone(),
            None => {
                let tensor = domain.draw(&mut self.dice, scalar, shape, self.edges)?;
                let var = self.input(tensor).var;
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
    pub(super) fn input(&mut self, tensor: Tensor) -> Operand {
        if self.scope.in_function || self.dice.percent(if self.palette.is_single { 8 } else { 30 })
        {
            return self.constant(tensor);
        }
        let var = self.var(tensor, true);
        self.arguments.push(var.clone());
        var.into()
    }

    pub(super) fn constant(&mut self, tensor: Tensor) -> Operand {
        let value = format!("value = {}", text::literal(&tensor));
        let var = self.var(tensor, true);
        self.write("constant", &[], &[], &value, &[var.typed()]);
        var.into()
    }

    pub(super) fn sizes(&mut self, sizes: &[usize]) -> Operand {
        self.integers(&[sizes.len()], sizes.iter().map(|&size| size as i128))
    }

    pub(super) fn integers(
        &mut self,
        shape: &[usize],
        values: impl IntoIterator<Item = i128>,
    ) -> Operand {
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

    fn id(&mut self) -> usize {
        self.next_id += 1;
        self.next_id
    }

    pub(super) fn var(&mut self, tensor: Tensor, is_exact: bool) -> Var {
        let is_exact = is_exact || tensor.scalar().integer_range().is_some();
        Var { id: self.id(), tensor, is_exact }
    }

    /// A name for a value that is no tensor.
    pub(super) fn name(&mut self, ty: &str) -> Typed {
        (format!("%v{}", self.id()), ty.to_owned())
    }

    /// A tensor that the next op defines, for later ops to use.
    pub(super) fn result(&mut self, tensor: Tensor, is_exact: bool) -> Var {
        let var = self.var(tensor, is_exact);
        self.unused.insert(var.id);
        self.scope.pool.push(var.clone());
        var
    }

    pub(super) fn using(&mut self, var: &Var) -> Typed {
        self.unused.remove(&var.id);
        var.typed()
    }

    pub(super) fn write(
        &mut self,
        name: &str,
        operands: &[Typed],
        regions: &[String],
        attributes: &str,
        results: &[Typed],
    ) {
        self.scope.body += &text::op(name, operands, regions, attributes, results);
    }

    /// Returns the first result.
    pub(super) fn emit(&mut self, step: Step) -> Option<Var> {
        let is_exact = !step.rounds && step.operands.iter().all(|operand| operand.var.is_exact);
        let tensors = step.evaluate(self.edges)?;
        let results: Vec<_> =
            tensors.into_iter().map(|tensor| self.result(tensor, is_exact)).collect();
        let operands: Vec<_> =
            step.operands.iter().map(|operand| self.using(&operand.var)).collect();
        self.scope.body += &step.text(&operands, &Vec::from_iter(results.iter().map(Var::typed)));
        if self.scope.in_loop {
            self.scope.steps.push((step, results.iter().map(|var| var.id).collect()));
        }
        results.into_iter().next()
    }
}
