//! The `tensor` dialect.

use spec::rule;

use super::{INDEX, InteropOp, declared, is_any_tensor, same_types};
use crate::definition::{Definition, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo};
use crate::verify::{RawOp, Report, TensorValue, Typed, Verdict, shapes_compatible};
use ir::diagnostic::counted;
use ir::{Element, TensorType, Type};

const TENSOR: TypeClass = TypeClass::custom("a tensor", is_any_tensor);
const RANKED: TypeClass = TypeClass::custom("a ranked tensor", Type::is_tensor);
const STATIC: TypeClass =
    TypeClass::custom("a statically shaped tensor", |ty| ty.is_tensor() && ty.is_static());
const WITH_DIMENSIONS: TypeClass = TypeClass::custom("a tensor that is not of rank 0", |ty| {
    is_any_tensor(ty) && ty.as_tensor().is_none_or(|tensor| tensor.rank() > 0)
});

pub(super) const CAST: Definition =
    Definition::new("tensor.cast", Form::CAST, Vhlo::Absent, NumericClass::Exact, verify_cast)
        .operands(&[Slot::one("source", TENSOR)])
        .results(&[Slot::one("result", TENSOR)]);

pub(super) const DIM: Definition = Definition::new(
    "tensor.dim",
    Form::Own(Syntax::dim_form, " %x, %axis : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    |_, report| report.finish(InteropOp::Dim),
)
.operands(&[Slot::one("source", WITH_DIMENSIONS), Slot::one("index", INDEX)])
.results(&[Slot::one("result", INDEX)]);

pub(super) const EXTRACT: Definition = Definition::new(
    "tensor.extract",
    Form::Own(Syntax::extract_form, " %x[%indices] : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_extract,
)
.operands(&[Slot::one("tensor", RANKED), Slot::many("indices", INDEX)])
.results(&[Slot::one("result", TypeClass::ANY)]);

pub(super) const FROM_ELEMENTS: Definition = Definition::new(
    "tensor.from_elements",
    Form::Own(Syntax::from_elements_form, " %elements : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_from_elements,
)
.operands(&[Slot::many("elements", TypeClass::ANY)])
.results(&[Slot::one("result", STATIC)]);

fn verify_cast(op: &RawOp, report: &mut Report) -> Verdict {
    let (source, result) = (op.operands()[0], op.results()[0]);
    let shapes = source.ty.as_tensor().zip(result.ty.as_tensor());
    // MLIR ignores bounds here, but a run may not.
    let fits = |(from, to): (&TensorType, &TensorType)| match op.at_run_time() {
        true => shapes_compatible(from, to),
        false => from.shape.is_compatible_with(&to.shape),
    };
    if source.ty.element() != result.ty.element() || !shapes.is_none_or(fits) {
        let message = format!("cannot cast `{}` to `{}`", source.ty, result.ty);
        let help = "the element type stays, and only what is known of the shape may change";
        report.error(rule::interop::cast, result.span, message).help(help).emit();
    } else if let Some(source) = source.ty.as_tensor() {
        report.infer(0, &source.shape);
    }
    report.finish(InteropOp::Cast)
}

fn verify_extract(op: &RawOp, report: &mut Report) -> Verdict {
    let (tensor, count) = (op.tensor_operand(0), op.operands().len() - 1);
    if count != tensor.rank() {
        let message =
            format!("expected one index for each dimension, so {}, found {count}", tensor.rank());
        report.error(rule::interop::count, tensor.span, message).emit();
    }
    are_elements_of(report, tensor, [op.results()[0]]);
    report.finish(InteropOp::Extract)
}

fn verify_from_elements(op: &RawOp, report: &mut Report) -> Verdict {
    let (result, count) = (op.tensor_result(0), op.operands().len());
    if result.shape.element_count() != Some(count as i64) {
        let message = format!("shape {} does not hold {}", result.shape, counted(count, "element"));
        report.error(rule::interop::count, result.span, message).emit();
    }
    are_elements_of(report, result, (0..count).map(|index| declared(op, index)));
    report.finish(InteropOp::FromElements)
}

fn are_elements_of<'a>(
    report: &mut Report,
    tensor: TensorValue,
    numbers: impl IntoIterator<Item = Typed<'a>>,
) {
    let model = Typed { ty: &Type::Element(tensor.element.clone()), span: tensor.span };
    // A type of another dialect is held in one form inside a tensor, and in another outside.
    let is_foreign_element = |value: &Typed| matches!((value.ty, &tensor.element), (Type::Opaque(a), Element::Other(b)) if a == b);
    let numbers = numbers.into_iter().filter(|value| !is_foreign_element(value));
    same_types(report, model, numbers, "it is an element of this");
}
