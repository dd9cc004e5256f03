use spec::rule;

use super::{Agreement, ControlOp, Models};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Unset, Vhlo,
};
use crate::verify::{RawOp, Report, Typed, Verdict};
use ir::Type;

const VALUE: TypeClass = TypeClass::ANY_TENSOR.or_token().or_tuple();
const NAME: Field = Field::required("name", AttributeKind::String);
const DECOMPOSITION: Field = Field::required("decomposition", AttributeKind::Symbol);

pub(super) const DEFINITION: Definition = Definition {
    // Any number of regions, with any number of blocks.
    variadic_regions: true,
    ..Definition::new(
        "stablehlo.composite",
        Form::Own(
            Syntax::composite_form,
            " \"name\" %operands {decomposition = @f} : (types) -> types",
        ),
        Vhlo::Versions(2),
        NumericClass::Exact,
        verify,
    )
    .operands(&[Slot::many("inputs", VALUE)])
    .results(&[Slot::many("results", VALUE)])
    .attributes(&[
        NAME,
        Field::optional("composite_attributes", AttributeKind::Dictionary),
        DECOMPOSITION,
        Field::optional("version", AttributeKind::I32).unset(Unset::Integer(0)),
    ])
    .free_regions(&["regions"])
};

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let name = op.attribute(NAME.name);
    if !name.text().is_some_and(is_namespaced) {
        let found = name.text().unwrap_or_default();
        report
            .error(rule::composite::C1, name.span, format!("expected a name with a namespace, found {found:?}"))
            .help("join two or more words of letters, digits and `_` with dots, as in \"mylib.my_op\"")
            .emit();
    }
    verify_terminators(op, report);

    let callee = op.callee(rule::composite::C2, op.attribute(DECOMPOSITION.name), report)?;
    let mut require = |rule, declared: &[Type], declared_noun, noun, found| {
        let values: Vec<Typed> =
            declared.iter().map(|ty| Typed { ty, span: callee.span }).collect();
        let models = Models {
            values: &values,
            span: callee.span,
            noun: declared_noun,
            agreement: Agreement::Exact,
        };
        models.require(rule, noun, found, op.span(), report);
    };
    require(
        rule::composite::C3,
        &callee.ty.inputs,
        "decomposition argument",
        "operand",
        op.operands(),
    );
    require(
        rule::composite::C4,
        &callee.ty.results,
        "decomposition result",
        "result",
        op.results(),
    );
    report.finish(ControlOp::Composite { decomposition: callee.id })
}

fn is_namespaced(name: &str) -> bool {
    let is_word = |part: &str, signs: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
    };
    name.split_once('.').is_some_and(|(first, rest)| {
        first.starts_with(|c: char| c.is_ascii_alphabetic())
            && is_word(first, "_")
            && rest.split('.').all(|part| is_word(part, "_$"))
    })
}

fn verify_terminators(op: &RawOp, report: &mut Report) {
    let module = op.module();
    for &block in op.operation().regions.iter().flat_map(|&region| &module[region].blocks) {
        let last = module[block].ops.last().map(|&last| &module[last]);
        if !last.is_some_and(|last| {
            last.damaged || crate::ops::definition(&last.name).is_none_or(|last| last.is_terminator)
        }) {
            let span = last.map_or(op.span(), |last| last.span);
            report
                .error(
                    rule::structure::terminator,
                    span,
                    "the region ends without a `stablehlo.return`",
                )
                .emit();
        }
    }
}
