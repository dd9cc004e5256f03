use spec::{Rule, rule};

use super::agreement::{Bounds, Port, all_ports, one_baseline, one_shape};
use super::casts::storage_as_written;
use super::{Binary, ElementwiseOp};
use crate::definition::{Definition, Form, NumericClass, Slot, TypeClass, Types, Vhlo};
use crate::verify::{RawOp, Report, Reported, Verdict};
use ir::Quantized;
use ir::diagnostic::Kind;

pub(super) const ADD: Definition = Definition::new(
    "stablehlo.add",
    Form::Plain(Types::Shared),
    Vhlo::Versions(1),
    NumericClass::RoundedOnce,
    verify,
)
.operands(&[Slot::one("lhs", TypeClass::ANY_TENSOR), Slot::one("rhs", TypeClass::ANY_TENSOR)])
.results(&[Slot::one("result", TypeClass::ANY_TENSOR)])
.commutative();

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let ports = all_ports(op);
    match ports.iter().find(|port| port.element.as_quantized().is_some()) {
        None => _ = one_baseline(rule::add::C1, &ports, report),
        Some(model) => _ = verify_quantized(*model, [ports[0], ports[1], ports[2]], report),
    }
    one_shape(rule::add::C1, &ports, Bounds::OfAll, report);
    report.finish(ElementwiseOp::Binary(Binary::Add))
}

type QuantizedPort<'a> = (Port<'a>, &'a Quantized);

fn verify_quantized<'a>(
    model: Port,
    ports: [Port<'a>; 3],
    report: &mut Report,
) -> Result<(), Reported> {
    let mut quantized = |port: Port<'a>| match port.element.as_quantized() {
        Some(quantized) => Ok((port, quantized)),
        None => {
            let message = format!(
                "expected `{}` to be quantized, found `{}` elements",
                port.name, port.element
            );
            Err(report
                .error(rule::add::C2, port.span, message)
                .label(model.span, format!("`{}` is quantized", model.name))
                .help("either all of `lhs`, `rhs` and `result` are quantized, or none is")
                .emit())
        }
    };
    let (lhs, rhs, result) = (quantized(ports[0])?, quantized(ports[1])?, quantized(ports[2])?);

    let stored_otherwise =
        |(_, other): &QuantizedPort| storage_as_written(other) != storage_as_written(lhs.1);
    if let Some(other) = [rhs, result].into_iter().find(stored_otherwise) {
        differ(Kind::Invalid, rule::add::C3, "storage type", storage_name, lhs, other, report);
    } else if result.1.storage != lhs.1.storage {
        differ(Kind::Invalid, rule::add::C3, "storage type", storage_name, lhs, result, report);
    } else if rhs.1.storage != lhs.1.storage {
        differ(Kind::Warning, rule::add::C3, "storage type", storage_name, lhs, rhs, report);
    }
    if let Some(other) =
        [rhs, result].into_iter().find(|other| other.1.expressed != lhs.1.expressed)
    {
        let expressed = |quantized: &Quantized| format!("`{}`", quantized.expressed);
        differ(Kind::Invalid, rule::add::C4, "expressed type", expressed, lhs, other, report);
    }
    verify_dimensions(lhs, rhs, result, report);
    report.checkpoint()?;

    let rule = rule::add::result_like_lhs;
    if result.1.is_per_axis() && !lhs.1.is_per_axis() {
        report
            .error(rule, lhs.0.span, "expected `lhs` to be quantized per axis, as `result` is")
            .help("swap the operands, so that the per-axis one comes first")
            .emit();
    } else if !result.1.has_baseline_of(lhs.1) {
        let range = |quantized: &Quantized| {
            format!("<{}:{}>", quantized.storage_min, quantized.storage_max)
        };
        differ(Kind::Invalid, rule, "storage range", range, lhs, result, report);
    }
    report.checkpoint()
}

fn verify_dimensions(
    lhs: QuantizedPort,
    rhs: QuantizedPort,
    result: QuantizedPort,
    report: &mut Report,
) {
    let per_axis = [lhs, rhs].into_iter().find(|operand| operand.1.is_per_axis());
    match (per_axis, result.1.is_per_axis()) {
        (Some((operand, _)), false) => {
            report
                .error(
                    rule::add::C5,
                    result.0.span,
                    "expected `result` to be quantized per axis, found one scale for all",
                )
                .label(operand.span, format!("`{}` is quantized per axis", operand.name))
                .emit();
        }
        (None, true) => {
            let message = "expected `result` to be quantized per tensor, as both operands are";
            report.error(rule::add::C5, result.0.span, message).emit();
        }
        _ => {
            let dimension = |quantized: &Quantized| quantized.dimension.unwrap_or(0).to_string();
            for (rule, operand) in [(rule::add::C6, lhs), (rule::add::C7, rhs)] {
                if operand.1.is_per_axis() && operand.1.dimension != result.1.dimension {
                    differ(
                        Kind::Invalid,
                        rule,
                        "quantization dimension",
                        dimension,
                        result,
                        operand,
                        report,
                    );
                }
            }
        }
    }
}

fn storage_name(quantized: &Quantized) -> String {
    match quantized.storage {
        storage if storage.is_signed() || quantized.spelt_ui => format!("`{storage}`"),
        storage => format!("`u{}`", storage.bits()),
    }
}

fn differ(
    kind: Kind,
    rule: &'static Rule,
    property: &str,
    show: fn(&Quantized) -> String,
    model: QuantizedPort,
    found: QuantizedPort,
    report: &mut Report,
) {
    let expected = show(model.1);
    let message = format!(
        "expected `{}` to have the {property} {expected}, found {}",
        found.0.name,
        show(found.1)
    );
    report
        .draft(kind, rule, found.0.span, message)
        .label(model.0.span, format!("`{}` has the {property} {expected}", model.0.name))
        .emit();
}
