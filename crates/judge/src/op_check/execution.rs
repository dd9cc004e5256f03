//! One execution of an op, with the operands and results that the back end had.

use interpreter::{Freedom, ObservedOp, Result, Tensor, Value, Values};
use scalar::Scalar;

use super::bounds::Method;
use super::numbers::wide;
use crate::tensors_of;

pub(super) struct Execution<'a> {
    pub(super) op: &'a ObservedOp<'a>,
    pub(super) operands: Values,
    /// For each operand, whether the back end may have used a finer value than it showed.
    pub(super) is_loose: Vec<bool>,
    /// What we compute from those operands, in the op's own types.
    pub(super) ours: Vec<Tensor>,
    pub(super) given: Vec<Tensor>,
    /// For each result, the elements that are not judged; empty if there are none.
    pub(super) open: Vec<Vec<bool>>,
}

impl<'a> Execution<'a> {
    /// `None` if the run had other operands, and the op cannot be evaluated on these.
    pub(super) fn new(
        op: &'a ObservedOp<'a>,
        operands: Values,
        is_loose: Vec<bool>,
        results: &[Value],
        given: Vec<Tensor>,
    ) -> Option<Execution<'a>> {
        let mut open = vec![Vec::new(); given.len()];
        for found in op.open.iter().filter(|found| found.freedom != Freedom::Wraparound) {
            let mask = &mut open[found.result];
            mask.resize(found.mask.len(), false);
            mask.iter_mut().zip(&found.mask).for_each(|(is_open, also)| *is_open |= also);
        }
        let mut execution =
            Execution { op, operands, is_loose, ours: tensors_of(results), given, open };
        if execution.operands[..] != *op.operands {
            Method::can_evaluate(op.module, op.id).then_some(())?;
            execution.ours = execution.in_own_types(execution.operands.clone()).ok()?;
        }
        let shapes = execution.ours.iter().map(Tensor::shape);
        shapes.eq(execution.given.iter().map(Tensor::shape)).then_some(execution)
    }

    pub(super) fn is_open(&self) -> bool {
        self.open.iter().any(|mask| !mask.is_empty())
    }

    pub(super) fn in_own_types(&self, operands: Values) -> Result<Vec<Tensor>> {
        self.evaluate(operands, |scalar| scalar)
    }

    /// With float results in `f64`.
    pub(super) fn in_wide_types(&self, operands: Values) -> Result<Vec<Tensor>> {
        self.evaluate(operands, wide)
    }

    fn evaluate(&self, operands: Values, retype: fn(Scalar) -> Scalar) -> Result<Vec<Tensor>> {
        let scalars = Vec::from_iter(self.given.iter().map(|given| retype(given.scalar())));
        Ok(tensors_of(&self.op.evaluate(operands, &scalars)?))
    }

    /// The operands, with what `change` makes of each float tensor and its position.
    pub(super) fn changed(&self, mut change: impl FnMut(usize, &Tensor) -> Tensor) -> Values {
        let each = |(index, operand): (usize, &Value)| match super::numbers::float_tensor(operand) {
            Some(tensor) => change(index, tensor).into(),
            None => operand.clone(),
        };
        self.operands.iter().enumerate().map(each).collect()
    }
}
