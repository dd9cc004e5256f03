//! The ops that give booleans.

use scalar::Class;
use spec::{Rule, rule};

use super::agreement::{Bounds, Port, all_ports, one_baseline, one_shape};
use super::maps::FLOATS;
use super::{Comparison, Direction, ElementwiseOp, Predicate};
use crate::definition::elements::BOOLEAN;
use crate::definition::{
    AttributeKind, Definition, Enumeration, Field, Form, NumericClass, Slot, Syntax, TypeClass,
    Types, Unset, Vhlo,
};
use crate::verify::{RawOp, Report, Verdict};
use ir::diagnostic::alternatives;

pub(crate) const BOOLEANS: TypeClass = TypeClass::tensor(BOOLEAN);

pub(crate) const DIRECTIONS: Enumeration = Enumeration {
    name: "stablehlo.comparison_direction",
    code: Some(2),
    vhlo_code: Some(3),
    first: 0,
    cases: &["EQ", "NE", "GE", "GT", "LE", "LT"],
};

pub(crate) const COMPARISON_TYPES: Enumeration = Enumeration {
    name: "stablehlo.comparison_type",
    code: Some(3),
    vhlo_code: Some(4),
    first: 0,
    cases: &["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"],
};

pub(crate) const DIRECTION: Field =
    Field::required("comparison_direction", AttributeKind::Enum(&DIRECTIONS));
pub(crate) const COMPARE_TYPE: Field =
    Field::optional("compare_type", AttributeKind::Enum(&COMPARISON_TYPES))
        .unset(Unset::Case("NOTYPE"));

pub(super) const COMPARE: Definition = Definition::new(
    "stablehlo.compare",
    Form::Own(Syntax::compare_form, " LT, %x, %y : (types) -> type"),
    Vhlo::Versions(1),
    NumericClass::Decision,
    verify_compare,
)
.operands(&[Slot::one("lhs", TypeClass::TENSOR), Slot::one("rhs", TypeClass::TENSOR)])
.results(&[Slot::one("result", BOOLEANS)])
.attributes(&[DIRECTION, COMPARE_TYPE]);

pub(super) const IS_FINITE: Definition = Definition::new(
    "stablehlo.is_finite",
    Form::Plain(Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Decision,
    verify_is_finite,
)
.operands(&[Slot::one("x", FLOATS)])
.results(&[Slot::one("y", BOOLEANS)]);

fn verify_is_finite(op: &RawOp, report: &mut Report) -> Verdict {
    one_shape(rule::is_finite::C1, &all_ports(op), Bounds::OfResultAndFirst, report);
    report.finish(ElementwiseOp::Test(Predicate::IsFinite))
}

fn verify_compare(op: &RawOp, report: &mut Report) -> Verdict {
    let ports = all_ports(op);
    one_baseline(rule::compare::C1, &ports[..2], report);
    one_shape(rule::compare::C2, &ports, Bounds::OfResultAndFirst, report);
    report.checkpoint()?;
    Ok(ElementwiseOp::Compare(comparison(rule::compare::C3, op, report)).into())
}

/// Reads the two attributes of a comparison, and warns of a `compare_type` that does not fit the elements.
pub(crate) fn comparison(rule: &'static Rule, op: &RawOp, report: &mut Report) -> Comparison {
    let direction = match op.attribute(DIRECTION.name).text() {
        Some("EQ") => Direction::Eq,
        Some("NE") => Direction::Ne,
        Some("LT") => Direction::Lt,
        Some("LE") => Direction::Le,
        Some("GT") => Direction::Gt,
        // The readers know the six names, so this is `GE`.
        _ => Direction::Ge,
    };
    let (lhs, compare_type) = (Port::operand(op, 0), op.attribute(COMPARE_TYPE.name));
    let class = lhs.element.as_scalar().map(|scalar| scalar.class());
    let fitting: &[&str] = match class {
        Some(Class::Signed) => &["SIGNED"],
        Some(Class::Unsigned | Class::Boolean) => &["UNSIGNED"],
        Some(Class::Float) => &["FLOAT", "TOTALORDER"],
        Some(Class::Complex) => &["FLOAT"],
        // The spec does not say what fits quantized elements.
        None => &[],
    };
    let given = compare_type.text().filter(|&given| given != "NOTYPE");
    if let Some(given) = given.filter(|given| class.is_some() && !fitting.contains(given)) {
        let quoted: Vec<String> = fitting.iter().map(|name| format!("`{name}`")).collect();
        let message =
            format!("expected `compare_type` to be {}, found `{given}`", alternatives(&quoted));
        report
            .warning(rule, compare_type.span, message)
            .label(lhs.span, format!("`lhs` has `{}` elements", lhs.element))
            .help("the element type decides the order; to get another, convert or bitcast the operands")
            .emit();
    }
    Comparison {
        direction,
        total_order: class == Some(Class::Float) && given == Some("TOTALORDER"),
    }
}
