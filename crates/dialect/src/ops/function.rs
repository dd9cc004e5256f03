//! Modules, functions, calls and returns.

use spec::{Rule, rule};

use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo,
};
use crate::ops;
use crate::verify::{RawOp, Report, Typed, Verdict};
use ir::diagnostic::counted;
use ir::{Attribute, FunctionType, OpId, Operation, Span, Type};

#[derive(Clone, Copy, Debug)]
pub enum FunctionOp {
    Module,
    Function,
    Call { callee: OpId },
    Return,
}

const NAME: &str = "sym_name";
const VISIBILITY: Field = Field::optional("sym_visibility", AttributeKind::String);
const TYPE: Field = Field::required("function_type", AttributeKind::FunctionType);
const ARGUMENT_ATTRIBUTES: Field =
    Field::optional("arg_attrs", AttributeKind::ArrayOf(&AttributeKind::Dictionary));
const RESULT_ATTRIBUTES: Field =
    Field::optional("res_attrs", AttributeKind::ArrayOf(&AttributeKind::Dictionary));
const NO_INLINE: Field = Field::optional("no_inline", AttributeKind::Unit).late().outside_vhlo();
/// What MLIR knows about the target. It means nothing to StableHLO.
const TARGET: Field = Field::optional(
    "dlti",
    AttributeKind::Custom(
        "an attribute of the `dlti` dialect",
        |value| matches!(value, Attribute::Opaque(text) if text.starts_with("#dlti")),
    ),
)
.late()
.outside_vhlo();
const CALLEE: Field = Field::required("callee", AttributeKind::Symbol);
const OPERANDS: &[Slot] = &[Slot::many("operands", TypeClass::ANY)];

pub(crate) static DEFINITIONS: &[Definition] = &[
    Definition::new(
        "builtin.module",
        Form::Own(Syntax::module_form, " @name {...}"),
        Vhlo::Absent,
        NumericClass::Exact,
        verify_module,
    )
    .attributes(&[Field::optional(NAME, AttributeKind::String), VISIBILITY, TARGET])
    .free_regions(&["body"])
    .isolated(),
    Definition::new(
        "func.func",
        Form::Own(Syntax::function_form, " @name(%x: type) -> type {...}"),
        Vhlo::Versions(1),
        NumericClass::Exact,
        verify_function,
    )
    .attributes(&[
        Field::required(NAME, AttributeKind::String),
        TYPE,
        VISIBILITY,
        ARGUMENT_ATTRIBUTES,
        RESULT_ATTRIBUTES,
        NO_INLINE,
        TARGET,
    ])
    .free_regions(&["body"])
    .isolated(),
    Definition::new(
        "func.call",
        Form::Own(Syntax::call_form, " @function(%operands) : (types) -> types"),
        Vhlo::Versions(1),
        NumericClass::Exact,
        verify_call,
    )
    .operands(OPERANDS)
    .results(&[Slot::many("results", TypeClass::ANY)])
    .attributes(&[
        CALLEE,
        ARGUMENT_ATTRIBUTES.late().outside_vhlo(),
        RESULT_ATTRIBUTES.late().outside_vhlo(),
        NO_INLINE,
    ]),
    Definition::new(
        "func.return",
        Form::RETURN,
        Vhlo::Versions(1),
        NumericClass::Exact,
        verify_return,
    )
    .operands(OPERANDS)
    .terminator(),
];

/// The signature of a `func.func`.
pub fn function_type(function: &Operation) -> Option<&FunctionType> {
    match function.attribute(TYPE.name)?.as_type()? {
        Type::Function(ty) if function.name == "func.func" => Some(ty),
        _ => None,
    }
}

fn verify_module(op: &RawOp, report: &mut Report) -> Verdict {
    let module = op.module();
    if !matches!(module[op.operation().regions[0]].blocks[..], [block] if module[block].arguments.is_empty())
    {
        report
            .error(rule::module::body, op.span(), "a module has one block, without arguments")
            .emit();
    }
    for named in op
        .operation()
        .attributes
        .iter()
        .filter(|named| op.definition().field(&named.name).is_none())
    {
        require_dialect_prefix(
            rule::module::attributes,
            &named.name,
            named.span.or(op.span()),
            report,
        );
    }
    verify_visibility(op, report);
    report.finish(FunctionOp::Module)
}

fn verify_function(op: &RawOp, report: &mut Report) -> Verdict {
    let ty = function_type(op.operation())
        .filter(|ty| !ty.is_damaged())
        .ok_or(Report::already_reported())?;
    verify_visibility(op, report);
    verify_value_attributes(op, ARGUMENT_ATTRIBUTES, "argument", ty.inputs.len(), report);
    verify_value_attributes(op, RESULT_ATTRIBUTES, "result", ty.results.len(), report);
    if let Some(parent) = op
        .parent()
        .filter(|parent| parent.name != "builtin.module" && ops::definition(&parent.name).is_some())
    {
        report
            .error(
                rule::func::parent,
                op.span(),
                format!("a function stands in a module, not in `{}`", parent.name),
            )
            .emit();
    }

    let (module, body) = (op.module(), op.operation().regions[0]);
    let Some(entry) = module.entry_block(body) else {
        if op.attribute(VISIBILITY.name).text().is_none_or(|visibility| visibility == "public") {
            report
                .error(
                    rule::func::declaration,
                    op.span(),
                    "a function without a body cannot be public",
                )
                .help("write `func.func private`")
                .emit();
        }
        return report.finish(FunctionOp::Function);
    };
    let typed =
        |&value| Typed { ty: module.type_of(value), span: module[value].type_span.or(op.span()) };
    let arguments: Vec<Typed> = entry.arguments.iter().map(typed).collect();
    let signature = Expected {
        types: &ty.inputs,
        span: op.attribute(TYPE.name).span,
        origin: "the function's type",
    };
    signature.require(rule::func::arguments, op, "argument", &arguments, report);

    for &block in &module[body].blocks {
        let last = module[block].ops.last().map(|&last| &module[last]);
        if !last.is_some_and(|last| {
            last.damaged || ops::definition(&last.name).is_none_or(|last| last.is_terminator)
        }) {
            let span = last.map_or(module[body].span, |last| last.span).or(op.span());
            let draft = report.error(
                rule::structure::terminator,
                span,
                "the function ends without a `return`",
            );
            draft
                .help("end the body with `return`, followed by the results and their types")
                .emit();
        }
    }
    report.finish(FunctionOp::Function)
}

fn verify_visibility(op: &RawOp, report: &mut Report) {
    let visibility = op.attribute(VISIBILITY.name);
    if let Some(found) =
        visibility.text().filter(|found| !["public", "private", "nested"].contains(found))
    {
        let message = format!("expected `public`, `private` or `nested`, found `{found}`");
        report.error(rule::structure::visibility, visibility.span, message).emit();
    }
}

fn verify_value_attributes(
    op: &RawOp,
    field: Field,
    noun: &str,
    count: usize,
    report: &mut Report,
) {
    let attribute = op.attribute(field.name);
    let Some(dictionaries) = attribute.value.and_then(Attribute::as_array) else { return };
    // MLIR takes an empty list for none among the results, though not among the arguments.
    let is_absent = dictionaries.is_empty() && field.name == RESULT_ATTRIBUTES.name;
    if dictionaries.len() != count && !is_absent {
        let message = format!(
            "expected attributes for {}, found {} lists",
            counted(count, noun),
            dictionaries.len()
        );
        report.error(rule::func::value_attributes, attribute.span, message).emit();
    }
    for named in dictionaries.iter().flat_map(Attribute::fields) {
        require_dialect_prefix(
            rule::func::value_attributes,
            &named.name,
            named.span.or(attribute.span),
            report,
        );
    }
}

fn require_dialect_prefix(rule: &'static Rule, name: &str, span: Span, report: &mut Report) {
    if !name.contains('.') {
        let draft =
            report.error(rule, span, format!("the attribute `{name}` needs a dialect prefix here"));
        draft.help(format!("give it a name such as `my.{name}`")).emit();
    }
}

fn verify_call(op: &RawOp, report: &mut Report) -> Verdict {
    let callee = op.callee(rule::call::callee, op.attribute(CALLEE.name), report)?;
    let expected =
        |types| Expected { types, span: callee.span, origin: "the function that is called" };
    expected(&callee.ty.inputs).require(rule::call::operands, op, "operand", op.operands(), report);
    expected(&callee.ty.results).require(rule::call::results, op, "result", op.results(), report);
    report.finish(FunctionOp::Call { callee: callee.id })
}

fn verify_return(op: &RawOp, report: &mut Report) -> Verdict {
    let Some(function) = op.parent().filter(|parent| parent.name == "func.func" || parent.damaged)
    else {
        let draft = report.error(
            rule::func::return_parent,
            op.span(),
            "`func.return` can only end a function",
        );
        return Err(draft.help("the region of a StableHLO op ends with `stablehlo.return`").emit());
    };
    let ty = function_type(function)
        .filter(|ty| !function.damaged && !ty.is_damaged())
        .ok_or(Report::already_reported())?;
    let expected = Expected {
        types: &ty.results,
        span: function.span,
        origin: "this function declares the results",
    };
    expected.require(rule::func::results, op, "returned value", op.operands(), report);
    report.finish(FunctionOp::Return)
}

/// One side of a function's type, which values must match exactly.
struct Expected<'a> {
    types: &'a [Type],
    span: Span,
    origin: &'a str,
}

impl Expected<'_> {
    fn require(
        &self,
        rule: &'static Rule,
        op: &RawOp,
        noun: &str,
        found: &[Typed],
        report: &mut Report,
    ) {
        if self.types.len() != found.len() {
            let message =
                format!("expected {}, found {}", counted(self.types.len(), noun), found.len());
            report.error(rule, op.span(), message).label(self.span, self.origin).emit();
            return;
        }
        for (ty, &value) in self
            .types
            .iter()
            .zip(found)
            .filter(|(ty, value)| *ty != value.ty && *value.ty != Type::Invalid)
        {
            report.type_mismatch(rule, Typed { ty, span: self.span }, value, self.origin).emit();
        }
    }
}
