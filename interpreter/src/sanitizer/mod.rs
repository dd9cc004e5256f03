//! Finds the elements of an op's results that the spec leaves open. spec/choices.md lists the cases.
//!
//! It looks at an op after the op has run, so no engine knows of it.

mod arith;
mod body;
mod elementwise;
mod factorizations;
mod folds;
mod guards;
mod indexing;
mod matrix_op;
mod nan_sign;
mod notices;
mod others;
mod products;
mod sorts;

use dialect::ops::Op;
use ir::{Element, Type};
use scalar::Scalar;

use body::Body;
pub(crate) use body::{evaluate_alone, evaluate_in_body, evaluate_on};
pub use factorizations::OTHER_TRIANGLE;
pub use folds::window_sums;
pub use guards::guarded;
pub use indexing::scatter_targets;
pub use matrix_op::{MatrixOp, Routine, Triangle};
pub(crate) use notices::report;
pub use others::combines;

use crate::runtime::context::OpContext;
use crate::runtime::observer::{Freedom, OpenElements};
use crate::{Result, Tensor, Value};

/// One op that has run, and what has been found in it so far.
struct Inspection<'a, 's, 'p> {
    context: &'a mut OpContext<'s, 'p>,
    operands: &'a [Value],
    /// With tuples flattened.
    results: Vec<&'a Value>,
    found: Vec<OpenElements>,
}

pub(crate) fn inspect(
    op: &Op,
    context: &mut OpContext,
    operands: &[Value],
    results: &[Value],
) -> Result<Vec<OpenElements>> {
    let results = results.iter().flat_map(Value::leaves).collect();
    let mut inspection = Inspection { context, operands, results, found: Vec::new() };
    let it = &mut inspection;
    match op {
        Op::Elementwise(function) => elementwise::inspect(op, function, &[], it)?,
        Op::Chlo(chlo) => elementwise::inspect_chlo(op, chlo, it)?,
        Op::Layout(op) => others::layout(op, it),
        Op::Indexing(op) => indexing::inspect(op, it)?,
        Op::Linalg(linalg) => products::inspect(op, linalg, it)?,
        Op::Reduction(op) => folds::inspect(op, it)?,
        Op::Random(op) => others::random(op, it),
        Op::Control(op) => others::control(op, it)?,
        Op::Interop(op) => arith::inspect(op, it),
        Op::Collective(op) => others::collective(op, it)?,
        Op::Function(_) | Op::Check(_) | Op::Sharding(_) | Op::Unverified => {}
    }
    let calls = &it.context.process.run.settings.custom_calls;
    if let Some(matrix_op) = MatrixOp::of(op, operands, calls) {
        factorizations::inspect(&matrix_op, it);
    }
    Ok(inspection.found)
}

/// Whether the op has a region that cannot be run again, and whose ops must be inspected as they run.
pub(crate) fn must_watch_regions(op: &Op, context: &OpContext) -> bool {
    let (module, id) = (context.module(), context.id);
    matches!(op, Op::Reduction(dialect::ops::reduction::ReductionOp::Scan(_)))
        || (0..module[id].regions.len()).any(|region| Body::of(module, id, region).is_none())
}

impl<'a> Inspection<'a, '_, '_> {
    fn operand(&self, index: usize) -> &'a Tensor {
        self.operands[index].tensor()
    }

    fn result(&self, index: usize) -> &'a Tensor {
        self.results[index].tensor()
    }

    /// The element type of a result, if it is a plain integer.
    fn integer_result(&self, index: usize) -> Option<Scalar> {
        let element = self.context.result_types[index].element();
        element.and_then(Element::as_scalar).filter(|scalar| scalar.is_integer())
    }

    /// `reason` gets the position of the first open element, if there is one.
    fn mark(
        &mut self,
        result: usize,
        freedom: Freedom,
        mask: Vec<bool>,
        reason: impl FnOnce(usize) -> String,
    ) {
        if let Some(first) = mask.iter().position(|&is_open| is_open) {
            let mut reason = reason(first);
            if mask.contains(&false) {
                reason += &format!(", at index {:?}", index(first, self.result(result).shape()));
            }
            self.found.push(OpenElements { result, freedom, mask, reason });
        }
    }

    fn mark_where(
        &mut self,
        result: usize,
        freedom: Freedom,
        is_open: impl Fn(usize) -> bool,
        reason: &str,
    ) {
        let count = self.results[result].as_tensor().map_or(0, Tensor::len);
        self.mark(result, freedom, (0..count).map(is_open).collect(), |_| reason.to_owned());
    }

    fn mark_every_result(&mut self, freedom: Freedom, reason: &str) {
        (0..self.results.len())
            .for_each(|result| self.mark_where(result, freedom, |_| true, reason));
    }

    /// `what` is the subject of "overflows".
    fn mark_overflow(
        &mut self,
        result: usize,
        mask: Vec<bool>,
        what: impl FnOnce(usize) -> String,
    ) {
        let scalar = self.result(result).scalar();
        let freedom = if scalar.is_unsigned() { Freedom::Wraparound } else { Freedom::Limited };
        self.mark(result, freedom, mask, |first| format!("{} overflows `{scalar}`", what(first)));
    }

    /// The type of the first result, with other elements.
    fn result_type_of(&self, scalar: Scalar) -> Type {
        ir::TensorType { element: scalar.into(), ..self.result(0).ty() }.into()
    }
}

/// The index of a row-major position.
fn index(position: usize, shape: &[usize]) -> Vec<usize> {
    strides(shape).iter().zip(shape).map(|(stride, size)| position / stride % size).collect()
}

fn strides(shape: &[usize]) -> Vec<usize> {
    (0..shape.len()).map(|axis| shape[axis + 1..].iter().product()).collect()
}

/// The row-major positions of all elements whose index is 0 along every axis but `axes`.
fn positions_along(shape: &[usize], axes: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let strides = strides(shape);
    axes.into_iter().fold(vec![0], |positions, axis| {
        let stride = strides[axis];
        let line = |first: usize| (0..shape[axis]).map(move |context| first + context * stride);
        positions.into_iter().flat_map(line).collect()
    })
}

/// The elements at these positions, as a vector.
fn take(tensor: &Tensor, positions: &[usize]) -> Tensor {
    kernels::with_width!(tensor.scalar().size(), T => {
        let elements = tensor.as_slice::<T>();
        let taken = positions.iter().map(|&position| elements[position]).collect();
        Tensor::from_vec(tensor.scalar(), &[positions.len()], taken)
    })
}

fn magnitude(number: scalar::Number) -> f64 {
    let (re, im) = number.parts();
    re.hypot(im)
}

/// The spacing of a type's floats at 1; zero for integers.
pub fn epsilon(scalar: Scalar) -> f64 {
    scalar.part().float_format().map_or(0.0, |format| 0.5_f64.powi(format.mantissa_bits as i32))
}
