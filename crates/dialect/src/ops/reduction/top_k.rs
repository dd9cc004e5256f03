use scalar::Scalar;
use spec::rule;

use super::ReductionOp;
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo,
};
use crate::verify::{RawOp, Report, Typed, Verdict};
use ir::{Attribute, Shape, TensorType, Type};

#[derive(Clone, Debug)]
pub struct TopK {
    pub k: usize,
    pub is_stable: bool,
}

const TENSOR: TypeClass = TypeClass::ANY_TENSOR.or_unranked();
const K: Field = Field::required("k", AttributeKind::I64).rule(rule::top_k::inputs);
const IS_STABLE: Field =
    Field::optional("is_stable", AttributeKind::Bool).late().rule(rule::top_k::inputs);

pub(super) const DEFINITION: Definition = Definition::new(
    "chlo.top_k",
    Form::Own(Syntax::top_k_form, "(%x, k = 1) : type -> (types)"),
    Vhlo::Absent,
    NumericClass::Decision,
    verify,
)
.operands(&[Slot::one("operand", TENSOR).rule(rule::top_k::inputs)])
.results(&[Slot::one("values", TENSOR), Slot::one("indices", TENSOR)])
.attributes(&[K, IS_STABLE]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, attribute) = (op.operands()[0], op.attribute(K.name));
    let k = attribute.integer().unwrap_or(0);
    let mut values = operand.ty.clone();
    if k < 0 {
        let message = format!("expected `k` to be at least 0, found {k}");
        report.unrunnable(rule::top_k::k, attribute.span, message).emit();
    }
    if let Some(operand) = operand.as_tensor() {
        let Some(last) = operand.rank().checked_sub(1) else {
            let message = "expected a tensor of rank 1 or more, found rank 0";
            return Err(report.error(rule::top_k::rank, operand.span, message).emit());
        };
        if let Some(size) = operand.shape[last].filter(|&size| size < k) {
            let message = format!("expected `k` to be at most {size}, found {k}");
            let origin = format!("the last dimension of this has size {size}");
            return Err(report
                .error(rule::top_k::k, attribute.span, message)
                .label(operand.span, origin)
                .emit());
        }
        let mut shape = operand.shape.clone();
        shape[last] = Some(k);
        let bounds: Shape =
            (0..=last).map(|axis| operand.bound(axis).filter(|_| axis < last)).collect();
        (0..2).for_each(|result| report.infer(result, &shape));
        values = TensorType::new(shape, operand.element.clone()).with_bounds(&bounds).into();
    }
    let indices = match &values {
        Type::Tensor(values) => TensorType { element: Scalar::I32.into(), ..values.clone() }.into(),
        _ => Type::Unranked(Scalar::I32.into()),
    };
    let expected = [(rule::top_k::values, &values), (rule::top_k::indices, &indices)];
    for ((rule, ty), &found) in expected.into_iter().zip(op.results()) {
        let origin = "the results have the shape of this, with `k` as the last size";
        report.compatible_type(rule, Typed { ty, ..operand }, found, origin);
    }
    let is_stable = op.attribute(IS_STABLE.name).value.and_then(Attribute::as_bool).unwrap_or(true);
    report.finish(ReductionOp::TopK(TopK { k: k.max(0) as usize, is_stable }))
}
