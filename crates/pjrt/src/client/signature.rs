//! Gives a program's entry a signature that every plugin passes alike: nothing but tensors of PJRT's element types.

use dialect::build::{Builder, Mapping, NewOp};
use dialect::ops::function::function_type;
use dialect::rewrite::Rewriter;
use interpreter::{Result, Tensor};
use ir::{Attribute, Module, NamedAttribute, OpId, TensorType, Type, ValueId};
use scalar::Scalar;

/// The type in which elements travel. PJRT has no complex numbers of 16-bit parts, and a wider type holds them all.
pub(super) fn carrier(scalar: Scalar) -> Scalar {
    if scalar.is_complex() && scalar.part().is_narrow_float() { Scalar::C64 } else { scalar }
}

pub(super) fn converted(tensor: &Tensor, to: Scalar) -> Tensor {
    match tensor.scalar() == to {
        true => tensor.clone(),
        false => Tensor::from_numbers(to, tensor.shape(), tensor.numbers()),
    }
}

/// `None` for a type that travels as it is.
fn carried(ty: &Type) -> Option<Type> {
    let (tensor, scalar) = (ty.as_tensor()?, ty.element()?.as_scalar()?);
    (carrier(scalar) != scalar)
        .then(|| TensorType { element: carrier(scalar).into(), ..tensor.clone() }.into())
}

pub(super) fn is_plain(module: &Module, entry: OpId) -> bool {
    let ty = function_type(&module[entry]).expect("a verified function has a type");
    let is_plain = |ty| !matches!(ty, &Type::Token | &Type::Tuple(_)) && carried(ty).is_none();
    let attributes =
        |name| module[entry].attribute(name).and_then(Attribute::as_array).unwrap_or_default();
    // We upload each argument whole and in the device's default layout, and read each result from one device.
    let has_layout = |it: &Attribute| {
        it.field("mhlo.layout_mode").is_some_and(|it| it.as_str() != Some("default"))
    };
    let has_sharding = |it: &Attribute| it.field("sdy.sharding").is_some();
    ty.inputs.iter().chain(&ty.results).all(is_plain)
        && !attributes("arg_attrs").iter().any(|it| has_layout(it) || has_sharding(it))
        && !attributes("res_attrs").iter().any(has_sharding)
}

/// Tuples are flattened, and tokens are made and dropped inside. The attributes of the signature go.
pub(super) fn make_plain(rewriter: &mut Rewriter, entry: OpId) -> Result<()> {
    let Some(&body) = rewriter[rewriter[entry].regions[0]].blocks.first() else { return Ok(()) };
    let (block, mut arguments, mut mapping) =
        (rewriter[body].clone(), Vec::new(), Mapping::default());
    rewriter.before(block.ops[0], |builder| {
        block.arguments.iter().try_for_each(|&old| {
            let mut receive = |builder: &mut Builder, ty: &Type| {
                builder.argument(body, ty).inspect(|&argument| arguments.push(argument))
            };
            let ty = builder.type_of(old).clone();
            unpack(builder, &ty, &mut receive).map(|new| mapping.insert(old, new))
        })
    })?;
    rewriter.replace_uses(entry, &mapping);

    let end = block.ops[block.ops.len() - 1];
    let (returned, mut results) = (Vec::from_iter(rewriter[end].operand_values()), Vec::new());
    rewriter.before(end, |builder| {
        returned.iter().try_for_each(|&it| pack(builder, it, &mut results))
    })?;
    let ops = rewriter[body].ops.clone();
    rewriter.set_body(entry, &arguments, &ops[..ops.len() - 1], &results)
}

/// States that each of so many devices has the whole of each argument and result. A compiler may cut what has no
/// sharding.
pub(super) fn keep_whole(rewriter: &mut Rewriter, entry: OpId, devices: usize) {
    let ty = function_type(&rewriter[entry]).expect("a verified function has a type").clone();
    let whole = |ty: &Type| {
        let dimensions = vec!["{}"; ty.as_tensor().map_or(0, TensorType::rank)].join(", ");
        let sharding = format!(r#"#sdy.sharding<mesh<["all"={devices}]>, [{dimensions}]>"#);
        Attribute::Dictionary(
            [NamedAttribute::new("sdy.sharding", Attribute::Opaque(sharding.into()))].into(),
        )
    };
    for (name, types) in [("arg_attrs", &ty.inputs), ("res_attrs", &ty.results)] {
        rewriter.set_attribute(entry, name, Attribute::Array(types.iter().map(whole).collect()));
    }
}

/// A value of type `ty`, made of the arguments that `receive` adds.
fn unpack(
    builder: &mut Builder,
    ty: &Type,
    receive: &mut dyn FnMut(&mut Builder, &Type) -> Result<ValueId>,
) -> Result<ValueId> {
    let op = match (ty, carried(ty)) {
        (Type::Token, _) => NewOp::new("after_all", []),
        (Type::Tuple(parts), _) => {
            let parts = parts.iter().map(|part| unpack(builder, part, receive));
            NewOp::new("tuple", parts.collect::<Result<Vec<_>>>()?)
        }
        (_, Some(wider)) => NewOp::new("convert", [receive(builder, &wider)?]),
        (_, None) => return receive(builder, ty),
    };
    builder.one(op.result(ty.clone()))
}

fn pack(builder: &mut Builder, value: ValueId, results: &mut Vec<ValueId>) -> Result<()> {
    let ty = builder.type_of(value).clone();
    match (&ty, carried(&ty)) {
        (Type::Token, _) => {}
        (Type::Tuple(parts), _) => {
            for (part, index) in parts.iter().zip(0..) {
                let op =
                    NewOp::new("get_tuple_element", [value]).with("index", Attribute::i32(index));
                let part = builder.one(op.result(part.clone()))?;
                pack(builder, part, results)?;
            }
        }
        (_, Some(wider)) => {
            results.push(builder.one(NewOp::new("convert", [value]).result(wider))?)
        }
        (_, None) => results.push(value),
    }
    Ok(())
}
