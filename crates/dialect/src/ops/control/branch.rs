//! `if` and `case`.

use spec::{Rule, rule};

use super::{Agreement, ControlOp, Models, RETURN};
use crate::definition::{Definition, Form, NumericClass, Slot, TypeClass, Vhlo, elements};
use crate::verify::{RawOp, RawRegion, Report, Reported, Typed, Verdict, types_compatible};
use ir::{Dim, Element, TensorType, Type};

const RESULTS: &[Slot] = &[Slot::many("results", TypeClass::ANY_TENSOR.or_token())];
const INDEX: TypeClass = TypeClass::custom("a `tensor<i32>`", |ty| {
    ty.as_tensor()
        .is_some_and(|ty| ty.rank() == 0 && ty.element == Element::from(scalar::Scalar::I32))
});

pub(super) const IF: Definition = Definition::new(
    "stablehlo.if",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_if,
)
.operands(&[Slot::one("pred", TypeClass::tensor(elements::BOOLEAN).rank(0))])
.results(RESULTS)
.regions(&["true_branch", "false_branch"])
.terminated_by(RETURN);

pub(super) const CASE: Definition = Definition::new(
    "stablehlo.case",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_case,
)
.operands(&[Slot::one("index", INDEX)])
.results(RESULTS)
.variadic_regions(&["branches"])
.terminated_by(RETURN);

fn verify_if(op: &RawOp, report: &mut Report) -> Verdict {
    verify_branches([rule::r#if::C1, rule::r#if::C2, rule::r#if::C3], op, report)?;
    report.finish(ControlOp::If)
}

fn verify_case(op: &RawOp, report: &mut Report) -> Verdict {
    if op.region_count() == 0 {
        let message = "expected at least one branch, found none";
        return Err(report.error(rule::case::C1, op.span(), message).emit());
    }
    verify_branches([rule::case::C2, rule::case::C3, rule::case::C4], op, report)?;
    report.finish(ControlOp::Case)
}

fn verify_branches(
    [no_arguments, same_types, results]: [&'static Rule; 3],
    op: &RawOp,
    report: &mut Report,
) -> Result<(), Reported> {
    let branches: Vec<RawRegion> = (0..op.region_count()).map(|index| op.region(index)).collect();
    for branch in branches.iter().filter(|branch| !branch.arguments.is_empty()) {
        let message =
            format!("expected a branch without arguments, found {}", branch.arguments.len());
        report
            .error(no_arguments, branch.arguments[0].span, message)
            .help("a branch can use the values around the op directly")
            .emit();
    }

    let first = &branches[0];
    let returned = |values| Models {
        values,
        span: first.terminator_span,
        noun: "first branch's returned value",
        agreement: Agreement::Compatible,
    };
    let mut alike = true;
    for branch in &branches[1..] {
        let (found, span) = (&branch.results, branch.terminator_span);
        alike &=
            returned(&first.results).require(same_types, "returned value", found, span, report);
    }
    if !alike {
        return report.checkpoint();
    }

    let loosest: Vec<Type> = (0..first.results.len())
        .map(|index| {
            let others = branches[1..].iter().map(|branch| branch.results[index].ty);
            others.fold(first.results[index].ty.clone(), loosen)
        })
        .collect();
    let models: Vec<Typed> =
        loosest.iter().zip(&first.results).map(|(ty, value)| Typed { ty, ..*value }).collect();
    let models = Models { noun: "returned value", ..returned(&models) };
    if models.require(results, "result", op.results(), op.span(), report) {
        let pairs = branches.iter().flat_map(|branch| branch.results.iter().zip(op.results()));
        for (value, result) in
            pairs.filter(|(value, result)| !types_compatible(value.ty, result.ty))
        {
            let message =
                format!("a branch returns `{}`, which can never be `{}`", value.ty, result.ty);
            report.warning(results, result.span, message).label(value.span, "returned here").emit();
        }
    }
    Ok(())
}

/// The type of a value that may come from either of two compatible types.
fn loosen(a: Type, b: &Type) -> Type {
    let (Type::Tensor(left), Type::Tensor(right)) = (&a, b) else { return a };
    if left == right {
        return a;
    }
    let size = |axis: usize| left.shape[axis].and(right.shape[axis]);
    let largest = |ty: &TensorType, axis: usize| ty.shape[axis].or(ty.bound(axis));
    let bound = |axis| match size(axis) {
        Some(_) => None,
        None => Some(largest(left, axis)?.max(largest(right, axis)?)),
    };
    let bounds: Vec<Dim> = (0..left.rank()).map(bound).collect();
    TensorType::new((0..left.rank()).map(size).collect(), left.element.clone())
        .with_bounds(&bounds)
        .into()
}
