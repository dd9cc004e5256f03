//! One op, run on its own: that gives its result shapes and values, and shows any open behaviour.

use arrays::Entries;
use interpreter::{Executable, Feeds, Settings, Tensor, Value};
use ir::{Shape, TensorType};
use scalar::Scalar;

use super::domain::{Domain, is_portable_result};
use super::text::{self, Typed};
use program::{Program, Source};

const MAX_ELEMENTS: usize = 2048;

/// A tensor in the program, with the value that it has when the case runs.
#[derive(Clone)]
pub(super) struct Var {
    pub(super) id: usize,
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
    pub(super) fn typed(&self) -> Typed {
        (format!("%v{}", self.id), self.tensor.ty().to_string())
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

/// An op whose regions see no outer value.
#[derive(Clone)]
pub(super) struct Step {
    name: &'static str,
    pub(super) operands: Vec<Operand>,
    attributes: Vec<String>,
    regions: Vec<String>,
    results: Vec<TensorType>,
    pub(super) rounds: bool,
}

impl Step {
    pub(super) fn new(name: &'static str, operands: impl Into<Vec<Operand>>) -> Step {
        let (attributes, regions, results) = Default::default();
        Step { name, operands: operands.into(), attributes, regions, results, rounds: false }
    }

    pub(super) fn with(mut self, attributes: impl Into<String>) -> Step {
        self.attributes.push(attributes.into());
        self
    }

    pub(super) fn integer(self, name: &str, value: usize) -> Step {
        self.with(format!("{name} = {value} : i64"))
    }

    pub(super) fn array<T: std::fmt::Display>(self, name: &str, values: &[T]) -> Step {
        self.with(format!("{name} = {}", text::array(values)))
    }

    pub(super) fn region(mut self, region: String) -> Step {
        self.regions.push(region);
        self
    }

    pub(super) fn rounding(self, rounds: bool) -> Step {
        Step { rounds, ..self }
    }

    pub(super) fn giving(mut self, scalar: Scalar, shape: &[usize]) -> Step {
        self.results.push(TensorType::new(Shape::of_sizes(shape), scalar));
        self
    }

    /// The verifier works out the sizes.
    pub(super) fn giving_rank(mut self, scalar: Scalar, rank: usize) -> Step {
        self.results.push(TensorType::new((0..rank).map(|_| None).collect(), scalar));
        self
    }

    pub(super) fn text(&self, operands: &[Typed], results: &[Typed]) -> String {
        text::op(self.name, operands, &self.regions, &text::list(&self.attributes), results)
    }

    /// The results, unless a right back end could give others.
    pub(super) fn evaluate(&self, edges: bool) -> Option<Vec<Tensor>> {
        let admitted = |Operand { var, domain }: &Operand| domain.admits(&var.tensor, var.is_exact);
        self.operands.iter().all(admitted).then_some(())?;
        let inputs: Vec<_> =
            self.operands.iter().map(|operand| operand.var.tensor.clone()).collect();
        let typed = |prefix: &str, (index, ty): (usize, TensorType)| {
            (format!("%{prefix}{index}"), ty.to_string())
        };
        let arguments: Vec<_> =
            inputs.iter().map(Tensor::ty).enumerate().map(|input| typed("in", input)).collect();
        let results: Vec<_> =
            self.results.iter().cloned().enumerate().map(|result| typed("out", result)).collect();
        let program =
            text::function("@main", &arguments, &self.text(&arguments, &results), &results);
        let (results, _) = run(&verified(program)?, &inputs, &[], &sanitized())?;
        let fits = |tensor: &Tensor| {
            tensor.len() <= MAX_ELEMENTS && is_portable_result(tensor, self.rounds, edges)
        };
        results.iter().all(fits).then_some(results)
    }
}

/// The module, if the verifier has nothing at all to say.
pub(super) fn verified(program: String) -> Option<Program> {
    let module = Program::parse(Source::new("program.mlir", program)).ok()?;
    module.warnings().is_empty().then_some(module)
}

pub(super) fn sanitized() -> Settings {
    Settings { sanitize: true, threads: 1, ..Settings::default() }
}

/// The results and the outfeed, if the run has nothing at all to say.
pub(super) fn run(
    module: &Program,
    inputs: &[Tensor],
    infeed: &[Tensor],
    settings: &Settings,
) -> Option<(Vec<Tensor>, Vec<Tensor>)> {
    let (mut outfeed, mut notices) = (Vec::new(), Vec::new());
    let feeds =
        Feeds { infeed: &mut Entries::new(infeed.iter().cloned().map(Ok)), outfeed: &mut outfeed };
    let arguments = inputs.iter().cloned().map(Value::from).collect();
    let results = Executable::new(module.verified().clone())
        .run(module.entry(None).ok()?, arguments, feeds, settings, &mut notices)
        .ok()?;
    let results = results.iter().filter_map(Value::as_tensor).cloned().collect();
    // The generator masks the other triangle of a `cholesky` in its next step.
    notices.retain(|notice| !notice.message.starts_with(interpreter::sanitizer::OTHER_TRIANGLE));
    notices.is_empty().then_some((results, outfeed))
}
