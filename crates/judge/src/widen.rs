//! The same program in `f64`. Ops that depend on a format's bits keep their types, between conversions.

use std::sync::Arc;

use dialect::ops::Op;
use dialect::ops::collective::CollectiveOp;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::{Binary, ElementwiseOp};
use dialect::verify::VerifiedModule;
use ir::limits::with_stack;
use ir::{
    Attribute, Bytes, Element, Elements, FunctionType, Module, OpId, Operation, Payload,
    TensorType, Type,
};
use scalar::{Class, Scalar};

use super::rewrite::Rewriter;
use interpreter::{Executable, Tensor, Value};

fn wide_scalar(scalar: Scalar) -> Scalar {
    match scalar.class() {
        Class::Float => Scalar::F64,
        Class::Complex => Scalar::C128,
        _ => scalar,
    }
}

fn wide_type(ty: &Type) -> Type {
    let all = |types: &[Type]| with_stack(|| types.iter().map(wide_type).collect::<Vec<_>>());
    match ty {
        Type::Tensor(tensor @ TensorType { element: Element::Scalar(scalar), .. }) => {
            TensorType { element: wide_scalar(*scalar).into(), ..tensor.clone() }.into()
        }
        Type::Tuple(parts) => Type::Tuple(all(parts).into()),
        Type::Future(parts) => Type::Future(all(parts).into()),
        Type::Function(function) => Type::Function(Arc::new(FunctionType {
            inputs: all(&function.inputs),
            results: all(&function.results),
        })),
        _ => ty.clone(),
    }
}

fn wide_bytes(scalar: Scalar, bytes: &[u8], out: &mut [u8]) {
    kernels::elementwise::convert(scalar, wide_scalar(scalar))
        .expect("every type converts")
        .run(bytes, out);
}

pub(super) fn widened_value(value: &Value) -> Value {
    match value {
        Value::Tensor(tensor) if wide_scalar(tensor.scalar()) != tensor.scalar() => {
            let mut wide = Tensor::zeros(wide_scalar(tensor.scalar()), tensor.shape());
            wide_bytes(tensor.scalar(), tensor.bytes(), wide.bytes_mut());
            wide.into()
        }
        Value::Tuple(parts) => {
            Value::Tuple(with_stack(|| parts.iter().map(widened_value).collect()))
        }
        _ => value.clone(),
    }
}

/// `None` if there is nothing to widen, or the wide program would not be valid.
pub(super) fn widened(original: &VerifiedModule) -> Option<Executable> {
    let (mut copy, mut has_changed): (Module, bool) = ((**original).clone(), false);
    for op in original.walk(original.root()) {
        let blocks = original[op].regions.iter().flat_map(|&region| &original[region].blocks);
        for &value in
            original[op].results.iter().chain(blocks.flat_map(|&block| &original[block].arguments))
        {
            copy[value].ty = copy.intern(wide_type(original.type_of(value))).ok()?;
            has_changed |= copy[value].ty != original[value].ty;
        }
    }
    has_changed.then_some(())?;
    Rewriter::apply(original, copy, |rewriter, op| match keeps_its_types(original, op) {
        true => keep_types(original, rewriter, op),
        false => {
            let attributes = &mut rewriter.module[op].attributes;
            // A back end may multiply more precisely than a product's algorithm asks.
            attributes.retain(|named| named.name != "algorithm");
            attributes.iter_mut().for_each(|named| widen_attribute(&named.name, &mut named.value));
        }
    })
}

fn keeps_its_types(module: &VerifiedModule, op: OpId) -> bool {
    let mut values = module[op].operand_values().chain(module[op].results.iter().copied());
    match module.op(op) {
        Op::Elementwise(
            ElementwiseOp::BitcastConvert | ElementwiseOp::Binary(Binary::NextAfter),
        )
        | Op::Random(_) => true,
        // Rounding to so few bits is what the program is there for, not an error of it.
        Op::Elementwise(ElementwiseOp::Convert)
            if module[op]
                .results
                .iter()
                .any(|&result| has_eight_bits_or_fewer(module.type_of(result))) =>
        {
            true
        }
        Op::Control(ControlOp::Infeed)
        | Op::Collective(CollectiveOp::Send(_) | CollectiveOp::Recv(_)) => true,
        Op::Control(ControlOp::CustomCall(call)) => call.called_computations.is_empty(),
        Op::Function(_) | Op::Control(_) => false,
        _ if module[op].name.ends_with("next_after") => true,
        _ => values
            .any(|value| matches!(module.type_of(value).element(), Some(Element::Quantized(_)))),
    }
}

fn has_eight_bits_or_fewer(ty: &Type) -> bool {
    ty.element()
        .and_then(Element::as_scalar)
        .is_some_and(|scalar| scalar.is_float() && scalar.bits() <= 8)
}

fn keep_types(original: &VerifiedModule, rewriter: &mut Rewriter, op: OpId) {
    let convert = || Operation { name: "stablehlo.convert".into(), ..Operation::default() };
    for (index, value) in original[op].operand_values().enumerate() {
        if rewriter.module[value].ty != original[value].ty {
            rewriter.filter_operand(op, index, convert(), original[value].ty);
        }
    }
    for (index, &value) in original[op].results.iter().enumerate() {
        if rewriter.module[value].ty != original[value].ty {
            rewriter.filter_result(op, index, convert(), original[value].ty);
        }
    }
}

fn widen_attribute(name: &str, attribute: &mut Attribute) {
    let wide = match (name, &*attribute) {
        ("function_type", Attribute::Type(ty)) => Some(Attribute::Type(Arc::new(wide_type(ty)))),
        ("value", Attribute::Float(value, _)) => Some(Attribute::Float(*value, Scalar::F64.into())),
        ("value", Attribute::Elements(elements)) => {
            wide_elements(elements).map(|elements| Attribute::Elements(Arc::new(elements)))
        }
        _ => None,
    };
    if let Some(wide) = wide {
        *attribute = wide;
    }
}

fn wide_elements(elements: &Elements) -> Option<Elements> {
    let (scalar, bytes) = (
        elements.ty.element.as_scalar().filter(|&scalar| wide_scalar(scalar) != scalar)?,
        elements.bytes()?,
    );
    let fill = |out: &mut [u8]| {
        wide_bytes(scalar, bytes, out);
        Ok::<(), ()>(())
    };
    let bytes =
        Bytes::try_filled(bytes.len() / scalar.size() * wide_scalar(scalar).size(), fill).ok()?;
    Some(Elements {
        ty: TensorType { element: wide_scalar(scalar).into(), ..elements.ty.clone() },
        payload: Payload::Inline(bytes),
    })
}
