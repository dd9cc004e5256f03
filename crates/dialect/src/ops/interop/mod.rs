//! The ops of MLIR's `arith`, `shape` and `tensor` dialects that exporters mix into StableHLO.
//!
//! Their rules concern declared types only. What depends on values is checked where they are evaluated.

mod arith;
pub(super) mod integers;
mod shape;
mod tensor;

use std::sync::Arc;

use scalar::Direction;
use spec::rule;

pub use integers::IntegerFunction;

use crate::definition::{Definition, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo};
use crate::verify::{RawOp, Report, Typed};
use ir::{Element, Elements, Type};

/// A bare number is a tensor of rank 0 to these ops, and a `!shape.shape` a vector of `index`.
#[derive(Clone, Debug)]
pub enum InteropOp {
    Constant(Arc<Elements>),
    Arithmetic {
        function: IntegerFunction,
        /// How the bits of the operands are read.
        signed: bool,
    },
    /// Extends each integer, by its sign or by zeros, or cuts it.
    Resize {
        signed: bool,
    },
    Compare {
        direction: Direction,
        unsigned: bool,
    },
    Select,
    /// `tensor.cast` and `builtin.unrealized_conversion_cast`.
    Cast,
    Dim,
    Extract,
    FromElements,
    ShapeOf,
    NumElements,
    Broadcast,
    RequireBroadcastable,
    RequireEqual,
    /// `shape.const_witness`, and `shape.assuming_all`, whose operands have all held if it is reached.
    Witness {
        holds: bool,
    },
    Assuming,
    Yield,
}

pub(crate) static DEFINITIONS: &[Definition] = &[
    arith::CONSTANT,
    arith::CMPI,
    arith::SELECT,
    shape::CONST_SHAPE,
    shape::SHAPE_OF,
    shape::NUM_ELEMENTS,
    shape::BROADCAST,
    shape::CSTR_BROADCASTABLE,
    shape::CSTR_EQ,
    shape::CONST_WITNESS,
    shape::ASSUMING_ALL,
    shape::ASSUMING,
    shape::ASSUMING_YIELD,
    tensor::CAST,
    tensor::DIM,
    tensor::EXTRACT,
    tensor::FROM_ELEMENTS,
    Definition::new(
        "builtin.unrealized_conversion_cast",
        Form::Own(Syntax::conversion_cast_form, " %operands : types to types"),
        Vhlo::Absent,
        NumericClass::Exact,
        |_, report| report.finish(InteropOp::Cast),
    )
    .operands(&[Slot::many("inputs", TypeClass::ANY)])
    .results(&[Slot::many("outputs", TypeClass::ANY)]),
];

const INDEX: TypeClass = TypeClass::custom("`index`", is_index);

fn is_index(ty: &Type) -> bool {
    *ty == Type::Element(Element::Index)
}

fn is_any_tensor(ty: &Type) -> bool {
    matches!(ty, Type::Tensor(_) | Type::Unranked(_))
}

/// An operand with the type that the program gives it, also at run time.
fn declared<'a>(op: &RawOp<'a>, index: usize) -> Typed<'a> {
    Typed { ty: op.module().type_of(op.operation().operands[index].value), ..op.operands()[index] }
}

fn with_element(ty: &Type, element: Element) -> Type {
    match ty {
        Type::Tensor(tensor) => ir::TensorType { element, ..tensor.clone() }.into(),
        Type::Unranked(_) => Type::Unranked(element),
        _ => Type::Element(element),
    }
}

/// Reports the first of `others` that lacks the very type of `model`.
fn same_types<'a>(
    report: &mut Report,
    model: Typed,
    others: impl IntoIterator<Item = Typed<'a>>,
    origin: &str,
) {
    if let Some(other) = others.into_iter().find(|other| other.ty != model.ty) {
        report.type_mismatch(rule::interop::same_type, model, other, origin).emit();
    }
}
