//! One op, run on its own before it joins a program: that gives its values, and shows any open behaviour.

use std::rc::Rc;
use std::sync::Arc;

use arrays::Entries;
use dialect::build::{self, Builder, NewOp};
use dialect::verify::VerifiedModule;
use interpreter::{Executable, Feeds, Settings, Tensor, Value};
use ir::{Attribute, OpId, RegionId, Type, ValueId};
use scalar::{Number, Scalar};

use super::domain::{Domain, is_calm, is_plain, is_portable_result};
use super::filter::Size;

/// A tensor in the program, with the value that it has when the case runs.
#[derive(Clone)]
pub(super) struct Var {
    pub(super) value: ValueId,
    pub(super) tensor: Tensor,
    /// Every right back end has these very bits.
    pub(super) is_exact: bool,
}

#[derive(Clone)]
pub(super) struct Operand {
    pub(super) var: Var,
    pub(super) domain: Domain,
}

impl Var {
    pub(super) fn new(value: ValueId, tensor: Tensor, is_exact: bool) -> Var {
        Var { value, is_exact: is_exact || tensor.scalar().integer_range().is_some(), tensor }
    }

    pub(super) fn ty(&self) -> Type {
        self.tensor.ty().into()
    }

    pub(super) fn is(&self, scalar: Scalar, shape: &[usize]) -> bool {
        self.tensor.scalar() == scalar && self.tensor.shape() == shape
    }
}

impl From<Var> for Operand {
    fn from(var: Var) -> Operand {
        Operand { var, domain: Domain::ANY }
    }
}

/// Builds a region that sees no outer value, in any program.
pub(super) type Body = Rc<dyn Fn(&mut Builder) -> build::Result<RegionId>>;

/// Adds an op, which lacks its operands, with other ops around it. It gets the proposal's operands, and gives its results.
type Surroundings = Rc<dyn Fn(&mut Builder, NewOp, &[ValueId]) -> build::Result<Vec<ValueId>>>;

/// An op that may join the program.
#[derive(Clone)]
pub(super) struct Proposal {
    pub(super) name: &'static str,
    /// Without its operands and regions.
    op: NewOp,
    pub(super) operands: Vec<Operand>,
    regions: Vec<Body>,
    surroundings: Option<Surroundings>,
    pub(super) rounds: bool,
}

impl Proposal {
    pub(super) fn new(name: &'static str, operands: impl Into<Vec<Operand>>) -> Proposal {
        let op = NewOp::new(name, []);
        Proposal {
            name,
            op,
            operands: operands.into(),
            regions: Vec::new(),
            surroundings: None,
            rounds: false,
        }
    }

    pub(super) fn with(self, name: &str, value: Attribute) -> Proposal {
        Proposal { op: self.op.with(name, value), ..self }
    }

    pub(super) fn integer(self, name: &str, value: usize) -> Proposal {
        self.with(name, Attribute::i64(value as i64))
    }

    pub(super) fn array<T: Copy + TryInto<i64>>(self, name: &str, values: &[T]) -> Proposal {
        self.with(name, Attribute::integers(values))
    }

    pub(super) fn flag(self, name: &str, value: bool) -> Proposal {
        self.with(name, Attribute::Bool(value))
    }

    /// A list of pairs, as `padding` is.
    pub(super) fn pairs(self, name: &str, pairs: &[[i64; 2]]) -> Proposal {
        self.dense(name, Tensor::from_vec(Scalar::I64, &[pairs.len(), 2], pairs.concat()))
    }

    pub(super) fn dense(self, name: &str, tensor: Tensor) -> Proposal {
        self.with(name, Attribute::dense(tensor.ty(), tensor.bytes()))
    }

    pub(super) fn region(mut self, body: Body) -> Proposal {
        self.regions.push(body);
        self
    }

    /// For an op whose own operands or results are no plain tensors, or that needs another op around it.
    pub(super) fn within(
        self,
        add: impl Fn(&mut Builder, NewOp, &[ValueId]) -> build::Result<Vec<ValueId>> + 'static,
    ) -> Proposal {
        Proposal { surroundings: Some(Rc::new(add)), ..self }
    }

    pub(super) fn rounding(self, rounds: bool) -> Proposal {
        Proposal { rounds, ..self }
    }

    /// For a result whose shape is not inferred.
    pub(super) fn giving(self, scalar: Scalar, shape: &[usize]) -> Proposal {
        Proposal { op: self.op.result(Type::tensor(shape, scalar)), ..self }
    }

    /// For a result whose element type is not inferred.
    pub(super) fn giving_elements(self, scalar: Scalar) -> Proposal {
        Proposal { op: self.op.result_of(scalar), ..self }
    }

    pub(super) fn add_to(
        &self,
        builder: &mut Builder,
        operands: &[ValueId],
    ) -> build::Result<Vec<ValueId>> {
        let mut op = self.op.clone();
        for body in &self.regions {
            op = op.region(body(builder)?);
        }
        match &self.surroundings {
            Some(add) => add(builder, op, operands),
            None => builder.add(op.operands(operands.iter().copied())),
        }
    }

    /// The results, unless a right back end could give others.
    pub(super) fn portable_results(&self, edges: bool, size: Size) -> Option<Vec<Tensor>> {
        let admitted = |Operand { var, domain }: &Operand| domain.admits(&var.tensor, var.is_exact);
        self.operands.iter().all(admitted).then_some(())?;
        let is_portable = |tensor: &Tensor| is_portable_result(tensor, self.rounds, edges);
        self.results(&sanitized(), size).filter(|results| results.iter().all(is_portable))
    }

    /// Whether every right back end has these very `results`. Arithmetic on plain numbers may have nothing to round.
    pub(super) fn is_exact(&self, results: &[Tensor]) -> bool {
        let operand = |index: usize, at| self.operands[index].var.tensor.number(at).parts().0;
        let is_true = |(at, number): (usize, Number)| {
            let exact = match self.name {
                "convert" => operand(0, at),
                "add" => operand(0, at) + operand(1, at),
                "subtract" => operand(0, at) - operand(1, at),
                "multiply" => operand(0, at) * operand(1, at),
                _ => return false,
            };
            let is_same = number == Number::Float(exact) || exact.is_nan();
            is_same && (0..self.operands.len()).all(|index| is_plain(operand(index, at)))
        };
        self.operands.iter().all(|operand| operand.var.is_exact)
            && (!self.rounds || results[0].numbers().enumerate().all(is_true))
    }

    /// Whether later ops can build on `results`: an infinity must be no overflow, which a wider type would not have.
    pub(super) fn stays_in_range(&self, results: &[Tensor]) -> bool {
        let has_pole = |result: &Tensor, at: usize| {
            let operands = self.operands.iter().map(|operand| &operand.var.tensor);
            let mut elements = operands.filter(|it| it.len() == result.len());
            elements.any(|it| [0.0, 1.0, f64::INFINITY].contains(&it.number(at).parts().0.abs()))
        };
        let is_in_range = |result: &Tensor| {
            result.numbers().enumerate().all(|(at, number)| match number.parts().0 {
                x if x.is_infinite() => has_pole(result, at),
                x => x.is_nan() || is_calm(result.scalar(), number),
            })
        };
        !self.rounds || results.iter().all(is_in_range)
    }

    /// The results, unless they are too large.
    pub(super) fn results(&self, settings: &Settings, size: Size) -> Option<Vec<Tensor>> {
        let inputs = Vec::from_iter(self.operands.iter().map(|operand| operand.var.tensor.clone()));
        let types = Vec::from_iter(self.operands.iter().map(|operand| operand.var.ty()));
        let mut builder = Builder::new().strict();
        let fill = |builder: &mut Builder, arguments: &[ValueId]| self.add_to(builder, arguments);
        let main = valid(builder.function("main", &types, fill))?;
        let given = builder.types_of(&builder.returned_by(builder[main].regions[0]));
        let mut counts = given.iter().filter_map(|ty| ty.as_tensor()?.shape.element_count());
        counts.all(|count| count as usize <= size.most_elements()).then_some(())?;
        Some(run(&Arc::new(valid(builder.finish())?), main, &inputs, &[], settings)?.0)
    }
}

/// A recipe must make valid ops. Tests fail on one that does not, and a user gets another draw.
#[track_caller]
pub(super) fn valid<T>(built: build::Result<T>) -> Option<T> {
    debug_assert!(built.is_ok(), "{:?}", built.err());
    built.ok()
}

pub(super) fn sanitized() -> Settings {
    Settings { sanitize: true, threads: 1, ..Settings::default() }
}

/// The results and the outfeed, if the run has nothing at all to say.
pub(super) fn run(
    module: &Arc<VerifiedModule>,
    main: OpId,
    inputs: &[Tensor],
    infeed: &[Tensor],
    settings: &Settings,
) -> Option<(Vec<Tensor>, Vec<Tensor>)> {
    let (mut outfeed, mut notices) = (Vec::new(), Vec::new());
    let feeds =
        Feeds { infeed: &mut Entries::new(infeed.iter().cloned().map(Ok)), outfeed: &mut outfeed };
    let arguments = inputs.iter().cloned().map(Value::from).collect();
    let results =
        Executable::new(module.clone()).run(main, arguments, feeds, settings, &mut notices).ok()?;
    let results = results.iter().filter_map(Value::as_tensor).cloned().collect();
    // The generator masks the other triangle of a `cholesky` with its next op.
    notices.retain(|notice| !notice.message.starts_with(interpreter::sanitizer::OTHER_TRIANGLE));
    // And it compares random bits only with others from the same state, unless it is asked for ours.
    notices.retain(|notice| !notice.message.contains("`rng_bit_generator`"));
    notices.is_empty().then_some((results, outfeed))
}
