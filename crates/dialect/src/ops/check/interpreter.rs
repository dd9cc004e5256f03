//! The ops of the `interpreter` dialect.

use spec::rule;

use super::CheckOp;
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo,
};
use crate::ops::control::{Agreement, Models};
use crate::verify::{Attr, Callee, RawOp, Report, Reported, Typed, Verdict, types_compatible};
use ir::diagnostic::counted;
use ir::{Attribute, OpId, Type};

#[derive(Clone, Debug)]
pub struct RunParallel {
    /// One function for each process, by flattened id.
    pub programs: Vec<OpId>,
    pub partitions: usize,
    /// The functions whose results are the infeed. With none, the run's own infeed serves.
    pub infeed: Vec<OpId>,
}

const SYMBOLS: AttributeKind = AttributeKind::ArrayOf(&AttributeKind::Symbol);
const PROBE_ID: Field =
    Field::required("probe_id", AttributeKind::String).rule(rule::interpreter::attributes);
const INFEED: Field = Field::optional("infeed", SYMBOLS).rule(rule::interpreter::attributes);
const PROGRAMS: Field = Field::required("programs", AttributeKind::ArrayOf(&SYMBOLS))
    .rule(rule::interpreter::attributes);
const OPERAND: &[Slot] =
    &[Slot::one("operand", TypeClass::TENSOR).rule(rule::interpreter::operands)];

pub(super) const PRINT: Definition = Definition::new(
    "interpreter.print",
    Form::Own(Syntax::consume_form, " %x : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    |_, report| report.finish(CheckOp::Print),
)
.operands(OPERAND);

pub(super) const PROBE: Definition = Definition::new(
    "interpreter.probe",
    Form::Own(Syntax::probe_form, " %x, probe_id = \"name\" : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_probe,
)
.operands(OPERAND)
.results(&[Slot::one("result", TypeClass::TENSOR).rule(rule::interpreter::operands)])
.attributes(&[PROBE_ID]);

pub(super) const RUN_PARALLEL: Definition = Definition::new(
    "interpreter.run_parallel",
    Form::Generic,
    Vhlo::Absent,
    NumericClass::Exact,
    verify_run_parallel,
)
.operands(&[Slot::many("inputs", TypeClass::TENSOR.or_token()).rule(rule::interpreter::operands)])
.results(&[Slot::many("results", TypeClass::TENSOR.or_token()).rule(rule::interpreter::operands)])
.attributes(&[INFEED, PROGRAMS]);

fn verify_probe(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    report.same_element_type(rule::interpreter::operands, operand, result);
    if let Some(error) = report.result_shape(rule::interpreter::operands, 0, result, &operand.shape)
    {
        error.label(operand.span, "a probe returns this").emit();
    }
    report.finish(CheckOp::Probe {
        id: op.attribute(PROBE_ID.name).text().unwrap_or_default().into(),
    })
}

fn verify_run_parallel(op: &RawOp, report: &mut Report) -> Verdict {
    let infeed = verify_infeed(op, report);
    let attribute = op.attribute(PROGRAMS.name);
    let rows = attribute.value.and_then(Attribute::as_array).unwrap_or(&[]);
    let rows: Vec<&[Attribute]> = rows.iter().filter_map(Attribute::as_array).collect();
    let partitions = rows.first().map_or(0, |row| row.len());
    let mut fail = |message| {
        let draft = report.error(rule::interpreter::programs, attribute.span, message);
        Err(draft
            .help("give a row for each replica, with a function for each partition: `[[@f], [@f]]`")
            .emit())
    };
    if partitions == 0 {
        return fail("expected at least one program, found none".to_owned());
    } else if let Some(row) = rows.iter().find(|row| row.len() != partitions) {
        let expected = counted(partitions, "function");
        return fail(format!(
            "expected {expected} in each row, as in the first, found {}",
            row.len()
        ));
    }
    let callee = |name| {
        op.callee(rule::interpreter::programs, Attr { value: Some(name), ..attribute }, report)
    };
    let programs = rows.into_iter().flatten().map(callee).collect::<Result<Vec<_>, _>>()?;

    let inputs = programs.iter().flat_map(|program| declared(program, &program.ty.inputs));
    verify_side(
        &inputs.collect::<Vec<_>>(),
        ("program argument", "operand"),
        op.operands(),
        op,
        report,
    );
    let results = programs.iter().flat_map(|program| declared(program, &program.ty.results));
    verify_side(
        &results.collect::<Vec<_>>(),
        ("program result", "result"),
        op.results(),
        op,
        report,
    );
    let programs = programs.iter().map(|program| program.id).collect();
    report.finish(CheckOp::RunParallel(Box::new(RunParallel {
        programs,
        partitions,
        infeed: infeed?,
    })))
}

fn declared<'a>(function: &Callee, types: &'a [Type]) -> impl Iterator<Item = Typed<'a>> + use<'a> {
    let span = function.span;
    types.iter().map(move |ty| Typed { ty, span })
}

fn verify_side(
    values: &[Typed],
    (model_noun, noun): (&str, &str),
    found: &[Typed],
    op: &RawOp,
    report: &mut Report,
) {
    let models =
        Models { values, span: op.span(), noun: model_noun, agreement: Agreement::Compatible };
    if !models.require_count(rule::interpreter::signature, noun, found.len(), op.span(), report) {
        return;
    }
    for (model, value) in
        values.iter().zip(found).filter(|(model, value)| !types_compatible(model.ty, value.ty))
    {
        let message = format!("expected `{}`, found `{}`", model.ty, value.ty);
        let draft = report.unrunnable(rule::interpreter::signature, value.span, message);
        draft.label(model.span, "this program declares it").emit();
    }
}

fn verify_infeed(op: &RawOp, report: &mut Report) -> Result<Vec<OpId>, Reported> {
    let attribute = op.attribute(INFEED.name);
    let Some(names) = attribute.value.and_then(Attribute::as_array) else { return Ok(Vec::new()) };
    if names.is_empty() {
        let draft =
            report.error(rule::interpreter::infeed, attribute.span, "`infeed` cannot be empty");
        return Err(draft.help("leave the attribute out").emit());
    }
    let function = |name| {
        let callee =
            op.callee(rule::interpreter::infeed, Attr { value: Some(name), ..attribute }, report)?;
        let message = || {
            format!(
                "expected `@{}` to take nothing and return one tensor, found `{}`",
                callee.name, callee.ty
            )
        };
        let draft = match callee.ty.results[..] {
            [Type::Tensor(_) | Type::Unranked(_) | Type::Buffer(_)]
                if callee.ty.inputs.is_empty() =>
            {
                return Ok(callee.id);
            }
            [Type::Tensor(_) | Type::Unranked(_) | Type::Buffer(_)] => {
                report.unrunnable(rule::interpreter::infeed, attribute.span, message())
            }
            _ => report.error(rule::interpreter::infeed, attribute.span, message()),
        };
        Err(draft.label(callee.span, "defined here").emit())
    };
    names.iter().map(function).collect::<Vec<_>>().into_iter().collect()
}
