use rustc_hash::FxHashSet;
use scalar::Scalar;
use spec::rule;

use super::ControlOp;
use crate::definition::{
    AttributeKind, Definition, Field, Form, Holds, InVhlo, Member, NumericClass, Order, Record,
    Slot, Syntax, TypeClass, Unset, Vhlo,
};
use crate::verify::{RawOp, Report, Reported, Typed, Verdict, permutation};
use ir::diagnostic::{Kind, counted};
use ir::{Attribute, Element, Name, NamedAttribute, Shape, Type};

#[derive(Clone, Debug)]
pub struct CustomCall {
    pub target: Name,
    /// The entries of the call's configuration, wherever the exporter put them, and then the op's own attributes.
    /// The first of a name counts.
    pub settings: Vec<NamedAttribute>,
    /// The official verifier does not look these symbols up.
    pub called_computations: Vec<Name>,
}

/// The targets that StableHLO itself defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferTarget {
    Create,
    Pin,
    Unpin,
}

impl BufferTarget {
    const ALL: [BufferTarget; 3] = [BufferTarget::Create, BufferTarget::Pin, BufferTarget::Unpin];

    pub const fn name(self) -> &'static str {
        match self {
            BufferTarget::Create => "CreateBuffer",
            BufferTarget::Pin => "Pin",
            BufferTarget::Unpin => "Unpin",
        }
    }
}

/// The `api_version` whose `backend_config` is a dictionary.
const TYPED_FFI: i64 = 4;

const VALUE: TypeClass =
    TypeClass::ANY_TENSOR.or_unranked().or_token().or_tuple().or_buffer().or_future();
const INDEX_VECTOR: AttributeKind =
    AttributeKind::Custom("a `dense<...>` literal of `index` with rank 1", |attribute| {
        attribute.as_elements().is_some_and(|elements| {
            elements.ty.rank() == 1
                && elements.ty.element == Element::Index
                && elements.bytes().is_some()
        })
    });
const INDEX_VECTORS: AttributeKind = AttributeKind::ArrayOf(&INDEX_VECTOR);

const TARGET: Field = Field::required("call_target_name", AttributeKind::String);
const CONFIG: Field = Field::optional(
    "backend_config",
    AttributeKind::Custom("a string or a dictionary", |attribute| {
        matches!(attribute, Attribute::String(_) | Attribute::Dictionary(_))
    }),
);
const API_VERSION: Field = Field::optional(
    "api_version",
    AttributeKind::Custom("an `i32` from 0 to 4", |attribute| {
        matches!(attribute, Attribute::Integer(0..=4, Element::Scalar(Scalar::I32)))
    }),
)
.unset(Unset::Integer(1));
const COMPUTATIONS: Field =
    Field::optional("called_computations", AttributeKind::ArrayOf(&AttributeKind::Symbol));
const OPERAND_LAYOUTS: Field = Field::optional("operand_layouts", INDEX_VECTORS)
    .unset(Unset::EmptyLike("result_layouts"))
    .rule(rule::custom_call::layouts);
const RESULT_LAYOUTS: Field = Field::optional("result_layouts", INDEX_VECTORS)
    .unset(Unset::EmptyLike("operand_layouts"))
    .rule(rule::custom_call::layouts);
const ALIAS: Record = Record {
    name: "stablehlo.output_operand_alias",
    order: Order::Fixed,
    code: Some(14),
    vhlo: InVhlo::Code(10),
    members: &[
        Member::new("output_tuple_indices", Holds::Integers),
        Member::new("operand_index", Holds::Integer),
        Member::new("operand_tuple_indices", Holds::Integers),
    ],
};

const ALIASES: Field = Field::optional(
    "output_operand_aliases",
    AttributeKind::ArrayOf(&AttributeKind::Record(&ALIAS)),
);

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.custom_call",
    Form::Own(Syntax::custom_call_form, " @target(%operands) : (types) -> types"),
    Vhlo::Versions(2),
    NumericClass::Open,
    verify,
)
.operands(&[Slot::many("inputs", VALUE)])
.results(&[Slot::many("results", VALUE)])
.attributes(&[
    TARGET,
    Field::optional("has_side_effect", AttributeKind::Bool),
    CONFIG,
    API_VERSION,
    COMPUTATIONS,
    OPERAND_LAYOUTS,
    RESULT_LAYOUTS,
    ALIASES,
    Field::optional("result_tilings", AttributeKind::ArrayOf(&INDEX_VECTORS))
        .since(2)
        .rule(rule::custom_call::tilings),
]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let target = match op.attribute(TARGET.name).value {
        Some(Attribute::String(bytes)) => Name::from(String::from_utf8_lossy(bytes)),
        _ => Name::default(),
    };
    verify_config(op, report);
    verify_layouts(op, report);
    let aliases: Vec<_> =
        items(op, ALIASES).iter().map(|alias| verify_alias(op, alias, report)).collect();
    if let Some(target) = BufferTarget::ALL.into_iter().find(|known| known.name() == target) {
        verify_buffer_target(op, target, report);
    } else {
        verify_buffer_aliases(op, &aliases.into_iter().collect::<Result<Vec<_>, _>>()?, report);
    }

    let configs = [CONFIG.name, "mhlo.backend_config", "mhlo.attributes"];
    let entries =
        configs.iter().filter_map(|name| op.attribute(name).value).flat_map(Attribute::fields);
    report.finish(ControlOp::CustomCall(Box::new(CustomCall {
        target,
        settings: entries.chain(&op.operation().attributes).cloned().collect(),
        called_computations: items(op, COMPUTATIONS)
            .iter()
            .filter_map(Attribute::as_symbol)
            .map(Name::from)
            .collect(),
    })))
}

fn items<'a>(op: &RawOp<'a>, field: Field) -> &'a [Attribute] {
    op.attribute(field.name).value.and_then(Attribute::as_array).unwrap_or(&[])
}

fn verify_config(op: &RawOp, report: &mut Report) {
    let config = op.attribute(CONFIG.name);
    let typed = op.attribute(API_VERSION.name).integer() == Some(TYPED_FFI);
    let (message, help) = match config.value {
        Some(Attribute::String(_)) if typed => (
            "expected `backend_config` to be a dictionary when `api_version` is 4, found a string",
            "write the settings as `{name = value}`, or lower `api_version`",
        ),
        Some(Attribute::Dictionary(_)) if !typed => (
            "expected `backend_config` to be a string unless `api_version` is 4, found a dictionary",
            "set `api_version = 4 : i32`",
        ),
        _ => return,
    };
    report.error(rule::custom_call::backend_config, config.span, message).help(help).emit();
}

fn verify_layouts(op: &RawOp, report: &mut Report) {
    let is_given = |field: Field| op.attribute(field.name).value.is_some();
    let (given, missing) = match (is_given(OPERAND_LAYOUTS), is_given(RESULT_LAYOUTS)) {
        (false, false) => return,
        (true, false) => (OPERAND_LAYOUTS.name, RESULT_LAYOUTS.name),
        (false, true) => (RESULT_LAYOUTS.name, OPERAND_LAYOUTS.name),
        (true, true) => {
            let results = match *op.results() {
                [Typed { ty: Type::Tuple(parts), span }] => {
                    parts.iter().map(|ty| Typed { ty, span }).collect()
                }
                _ => op.results().to_vec(),
            };
            verify_layouts_of(op, OPERAND_LAYOUTS, "operand", op.operands(), report);
            return verify_layouts_of(op, RESULT_LAYOUTS, "result", &results, report);
        }
    };
    report
        .error(
            rule::custom_call::layouts,
            op.attribute(given).span,
            format!("`{given}` needs `{missing}` too"),
        )
        .help("give both or neither")
        .emit();
}

fn verify_layouts_of(op: &RawOp, field: Field, noun: &str, values: &[Typed], report: &mut Report) {
    let (layouts, span) = (items(op, field), op.attribute(field.name).span);
    if layouts.len() != values.len() {
        let expected = counted(values.len(), "layout");
        let message = format!("expected {expected}, one for each {noun}, found {}", layouts.len());
        report.error(rule::custom_call::layouts, span, message).emit();
        return;
    }
    for (index, (value, layout)) in values.iter().zip(layouts).enumerate() {
        let axes = layout.as_elements().and_then(|layout| layout.integers());
        let flaw = match (value.ty, shape_of(value.ty), axes) {
            (Type::Unranked(_), ..) => continue,
            (Type::Tuple(_), ..) => "a tuple cannot have a layout".to_owned(),
            (_, Some(shape), Some(axes)) => match permutation(&axes, shape.rank()) {
                Ok(_) => continue,
                Err(flaw) => flaw.to_string(),
            },
            (_, Some(_), None) => "it is longer than any rank".to_owned(),
            (_, None, Some(axes)) if axes.is_empty() => continue,
            (_, None, _) => "it must be empty, as this has no dimensions".to_owned(),
        };
        report
            .error(
                rule::custom_call::layouts,
                span,
                format!("in the layout of {noun} #{index}, {flaw}"),
            )
            .label(value.span, format!("this is `{}`", value.ty))
            .emit();
    }
}

fn shape_of(ty: &Type) -> Option<&Shape> {
    match ty {
        Type::Tensor(tensor) => Some(&tensor.shape),
        Type::Buffer(buffer) => Some(&buffer.shape),
        _ => None,
    }
}

struct Alias<'a> {
    operand: (i64, &'a [i64]),
    output: &'a [i64],
    is_buffer: bool,
}

/// The results as aliases see them: several count as one tuple.
fn output_type(op: &RawOp) -> Type {
    match op.results() {
        [only] => only.ty.clone(),
        results => Type::Tuple(results.iter().map(|result| result.ty.clone()).collect()),
    }
}

fn part_at<'a>(whole: &'a Type, path: &[i64]) -> Option<&'a Type> {
    path.iter().try_fold(whole, |ty, &index| match ty {
        Type::Tuple(parts) => parts.get(usize::try_from(index).ok()?),
        _ => None,
    })
}

fn output_at<'a>(op: &RawOp<'a>, path: &[i64]) -> Option<Type> {
    match (op.results(), path) {
        ([], _) => None,
        ([only], _) => part_at(only.ty, path).cloned(),
        (_, []) => Some(output_type(op)),
        (results, [first, rest @ ..]) => {
            part_at(results.get(usize::try_from(*first).ok()?)?.ty, rest).cloned()
        }
    }
}

fn verify_alias<'a>(
    op: &RawOp,
    alias: &'a Attribute,
    report: &mut Report,
) -> Result<Alias<'a>, Reported> {
    let path = |name| alias.field(name).and_then(Attribute::as_integer_array).unwrap_or(&[]);
    let (operand_path, output) = (path("operand_tuple_indices"), path("output_tuple_indices"));
    let index = alias.field("operand_index").and_then(Attribute::as_integer).unwrap_or_default();
    let mut fail = |message| {
        report.error(rule::custom_call::alias, op.attribute(ALIASES.name).span, message).emit()
    };

    let operand = usize::try_from(index)
        .ok()
        .and_then(|index| op.operands().get(index))
        .ok_or_else(|| {
            fail(format!(
                "an alias names operand {index}, but the call has {}",
                counted(op.operands().len(), "operand")
            ))
        })?;
    let from = part_at(operand.ty, operand_path).ok_or_else(|| {
        fail(format!(
            "`operand_tuple_indices = {operand_path:?}` names no part of `{}`",
            operand.ty
        ))
    })?;
    let to = output_at(op, output).ok_or_else(|| {
        fail(format!(
            "`output_tuple_indices = {output:?}` names no part of the results, `{}`",
            output_type(op)
        ))
    })?;
    if *from != to {
        return Err(fail(format!(
            "an alias needs one type, but operand {index} gives `{from}` and the results give `{to}`"
        )));
    }
    Ok(Alias { operand: (index, operand_path), output, is_buffer: matches!(from, Type::Buffer(_)) })
}

fn verify_buffer_aliases(op: &RawOp, aliases: &[Alias], report: &mut Report) {
    let span = op.attribute(ALIASES.name).span;
    let mut fail = |kind, message| {
        let draft = report.draft(kind, rule::custom_call::buffer_alias, span, message);
        draft.help("in `output_operand_aliases`, pair each buffer result with a buffer operand of its own").emit();
    };
    let (mut operands, mut outputs) = (FxHashSet::default(), FxHashSet::default());
    for Alias { operand, output, .. } in aliases.iter().filter(|alias| alias.is_buffer) {
        if !outputs.insert(*output) {
            fail(
                Kind::Warning,
                format!("the buffer at {output:?} of the results is in two aliases"),
            );
        }
        if !operands.insert(*operand) {
            fail(
                Kind::Warning,
                format!("the buffer at {:?} of operand {} is in two aliases", operand.1, operand.0),
            );
        }
    }
    let is_buffer = |ty: &Type| matches!(ty, Type::Buffer(_));
    if !op.results().iter().any(|result| result.ty.leaves().any(is_buffer)) {
        return;
    }
    let whole = output_type(op);
    let mut pending = vec![(&whole, Vec::new())];
    while let Some((ty, path)) = pending.pop() {
        if let Type::Tuple(parts) = ty {
            let inner = parts.iter().enumerate().rev();
            pending
                .extend(inner.map(|(index, part)| (part, [&path[..], &[index as i64]].concat())));
        } else if is_buffer(ty) && !outputs.contains(&path[..]) {
            let place = if path.is_empty() { String::new() } else { format!(" at {path:?}") };
            fail(
                Kind::Invalid,
                format!("the result `{ty}`{place} is a buffer, but is in no alias"),
            );
        }
    }
}

fn verify_buffer_target(op: &RawOp, target: BufferTarget, report: &mut Report) {
    let is_tensor = |value: &Typed| matches!(value.ty, Type::Tensor(_) | Type::Unranked(_));
    let is_buffer = |value: &Typed| matches!(value.ty, Type::Buffer(_));
    let alike = |a: &Typed, b: &Typed| {
        a.ty.element() == b.ty.element()
            && shape_of(a.ty).zip(shape_of(b.ty)).is_none_or(|(a, b)| a.is_compatible_with(b))
    };
    let expected = match (target, op.operands(), op.results()) {
        (BufferTarget::Create, [], [result]) if is_buffer(result) => return,
        (BufferTarget::Pin, [from], [to])
            if is_tensor(from) && is_buffer(to) && alike(from, to) =>
        {
            return;
        }
        (BufferTarget::Unpin, [from], [to])
            if is_buffer(from) && is_tensor(to) && alike(from, to) =>
        {
            return;
        }
        (BufferTarget::Create, ..) => "take nothing and return one `memref`",
        (BufferTarget::Pin, ..) => {
            "turn one tensor into a `memref` of the same shape and element type"
        }
        (BufferTarget::Unpin, ..) => {
            "turn one `memref` into a tensor of the same shape and element type"
        }
    };
    let types = |values: &[Typed]| values.iter().map(|value| value.ty.clone()).collect();
    let found = ir::FunctionType { inputs: types(op.operands()), results: types(op.results()) };
    let message = format!("expected `{}` to {expected}, found `{found}`", target.name());
    report.error(rule::custom_call::buffer_target, op.span(), message).emit();
}
