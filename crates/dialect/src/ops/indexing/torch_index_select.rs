use spec::rule;

use super::{Gather, IndexingOp, Windows};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Vhlo,
};
use crate::ops::layout::shared::{OPERAND, RESULT, element_fault};
use crate::verify::{RawOp, Report, Reported, Verdict};
use ir::diagnostic::Kind;
use ir::{Shape, TensorType};

const DIM: Field = Field::required("dim", AttributeKind::I64);
const BATCH_DIMS: Field = Field::required("batch_dims", AttributeKind::I64);

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.torch_index_select",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify,
)
.operands(&[OPERAND, Slot::one("index", TypeClass::TENSOR)])
.results(&[RESULT])
.attributes(&[DIM, BATCH_DIMS]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, index, result) =
        (op.tensor_operand(0), op.tensor_operand(1), op.tensor_result(0));
    if !index.element.as_scalar().is_some_and(|scalar| scalar.is_integer()) {
        let message = format!("expected an index of integers, found `{}`", index.element);
        report.unrunnable(rule::torch_index_select::integer_index, index.span, message).emit();
    }
    if operand.element != result.element {
        let rule = rule::torch_index_select::element_type;
        element_fault(report, Kind::Unrunnable, rule, operand, result);
    }
    let dim = counted_from_either_end(op, report, DIM, operand.rank(), operand.rank())?;
    let batch =
        counted_from_either_end(op, report, BATCH_DIMS, index.rank(), dim.min(index.rank()) + 1)?;

    let [expected, found]: [Shape; 2] =
        [operand, index].map(|tensor| tensor.shape[..batch].iter().copied().collect());
    if !expected.is_compatible_with(&found) {
        let message = format!("expected the batch sizes {expected}, found {found}");
        report
            .unrunnable(rule::torch_index_select::batch_sizes, index.span, message)
            .label(operand.span, format!("this has shape {}", operand.shape))
            .emit();
    }

    let parts = [&operand.shape[..dim], &index.shape[batch..], &operand.shape[dim + 1..]];
    let expected =
        TensorType::new(parts.into_iter().flatten().copied().collect(), operand.element.clone());
    if let Some(fault) =
        report.result_type(rule::torch_index_select::result_shape, 0, result, &expected)
    {
        let origin = format!("the index takes the place of dimension {dim} of this");
        fault.kind(Kind::Unrunnable).label(operand.span, origin).emit();
    }
    report.finish(operand.shape.sizes().map_or(IndexingOp::Deferred, |sizes| {
        IndexingOp::Gather(Box::new(as_gather(&sizes, index.rank(), dim, batch)))
    }))
}

/// The attribute, with `rank` added if it is negative. It must come out below `end`.
fn counted_from_either_end(
    op: &RawOp,
    report: &mut Report,
    field: Field,
    rank: usize,
    end: usize,
) -> Result<usize, Reported> {
    let attribute = op.attribute(field.name);
    let found = attribute.integer().unwrap_or(0);
    let counted = if found < 0 { found + rank as i64 } else { found };
    usize::try_from(counted).ok().filter(|&counted| counted < end).ok_or_else(|| {
        let message =
            format!("expected `{}` to be at least 0 and below {end}, found {found}", field.name);
        report.unrunnable(rule::torch_index_select::dimensions, attribute.span, message).emit()
    })
}

fn as_gather(operand: &[usize], index_rank: usize, dim: usize, batch: usize) -> Gather {
    let operand_dimensions: Vec<usize> =
        (batch..operand.len()).filter(|&axis| axis != dim).collect();
    let in_result = |&axis: &usize| if axis < dim { axis } else { axis - 1 + index_rank - batch };
    let size = |axis| {
        if operand_dimensions.contains(&axis) { operand[axis] } else { operand[axis].min(1) }
    };
    Gather {
        slice_sizes: (0..operand.len()).map(size).collect(),
        windows: Windows {
            stack_dimensions: operand_dimensions.iter().map(in_result).collect(),
            operand_dimensions,
            index_map: vec![dim],
            batching: (0..batch).map(|axis| (axis, axis)).collect(),
            index_vector_dim: index_rank,
            indices_are_sorted: false,
        },
    }
}
