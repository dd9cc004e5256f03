//! One op, run on its own before it joins a program: that gives its values, and shows any open behaviour.

use std::rc::Rc;
use std::sync::Arc;

use arrays::Entries;
use dialect::build::{self, Builder, NewOp};
use dialect::verify::VerifiedModule;
use interpreter::{Executable, Feeds, Settings, Tensor, Value};
use ir::{Attribute, OpId, RegionId, Type, ValueId};
use scalar::Scalar;

use super::domain::{Domain, is_portable_result};

const MAX_ELEMENTS: usize = 2048;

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

/// An op that may join the program.
#[derive(Clone)]
pub(super) struct Proposal {
    /// Without its operands and regions.
    op: NewOp,
    pub(super) operands: Vec<Operand>,
    regions: Vec<Body>,
    pub(super) rounds: bool,
}

impl Proposal {
    pub(super) fn new(name: &str, operands: impl Into<Vec<Operand>>) -> Proposal {
        let op = NewOp::new(name, []);
        Proposal { op, operands: operands.into(), regions: Vec::new(), rounds: false }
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
        let mut op = self.op.clone().operands(operands.iter().copied());
        for body in &self.regions {
            op = op.region(body(builder)?);
        }
        builder.add(op)
    }

    /// The results, unless a right back end could give others.
    pub(super) fn portable_results(&self, edges: bool) -> Option<Vec<Tensor>> {
        let admitted = |Operand { var, domain }: &Operand| domain.admits(&var.tensor, var.is_exact);
        self.operands.iter().all(admitted).then_some(())?;
        let is_portable = |tensor: &Tensor| is_portable_result(tensor, self.rounds, edges);
        self.results(&sanitized()).filter(|results| results.iter().all(is_portable))
    }

    /// The results, unless they are large.
    pub(super) fn results(&self, settings: &Settings) -> Option<Vec<Tensor>> {
        let inputs = Vec::from_iter(self.operands.iter().map(|operand| operand.var.tensor.clone()));
        let types = Vec::from_iter(self.operands.iter().map(|operand| operand.var.ty()));
        let mut builder = Builder::new().strict();
        let fill = |builder: &mut Builder, arguments: &[ValueId]| self.add_to(builder, arguments);
        let main = valid(builder.function("main", &types, fill))?;
        let (results, _) = run(&Arc::new(valid(builder.finish())?), main, &inputs, &[], settings)?;
        results.iter().all(|tensor| tensor.len() <= MAX_ELEMENTS).then_some(results)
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
    notices.is_empty().then_some((results, outfeed))
}
