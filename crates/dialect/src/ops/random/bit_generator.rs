use scalar::Scalar;
use spec::rule;

use super::RandomOp;
use crate::definition::elements::{FLOAT, INTEGER};
use crate::definition::{
    AttributeKind, Definition, Enumeration, Field, Form, NumericClass, Slot, TypeClass, Types, Vhlo,
};
use crate::ops::reduction::warn_of_other_element;
use crate::verify::{RawOp, Report, Verdict};
use ir::diagnostic::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RngAlgorithm {
    ThreeFry,
    /// Also `DEFAULT`.
    Philox,
}

impl RngAlgorithm {
    /// From the case of `#stablehlo<rng_algorithm ...>`.
    pub fn named(case: &str) -> RngAlgorithm {
        if case == "THREE_FRY" { RngAlgorithm::ThreeFry } else { RngAlgorithm::Philox }
    }

    /// Whether the algorithm can use a state of this many bits.
    pub fn takes_state_of(self, bits: i64) -> bool {
        bits == 128 || (self, bits) == (RngAlgorithm::Philox, 192)
    }
}

const NUMBERS: TypeClass = TypeClass::tensor(INTEGER | FLOAT);
const ALGORITHMS: Enumeration = Enumeration {
    name: "stablehlo.rng_algorithm",
    code: Some(9),
    vhlo_code: Some(12),
    first: 0,
    cases: &["DEFAULT", "THREE_FRY", "PHILOX"],
};

const ALGORITHM: Field = Field::required("rng_algorithm", AttributeKind::Enum(&ALGORITHMS));

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.rng_bit_generator",
    Form::Keywords(&[("algorithm", ALGORITHM)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify,
)
.operands(&[Slot::one("initial_state", NUMBERS)])
.results(&[Slot::one("output_state", NUMBERS), Slot::one("output", NUMBERS.static_shape())])
.attributes(&[ALGORITHM]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (state, next, attribute) =
        (op.tensor_operand(0), op.tensor_result(0), op.attribute(ALGORITHM.name));
    let algorithm = RngAlgorithm::named(attribute.text().unwrap_or_default());
    let sizes = if algorithm == RngAlgorithm::ThreeFry { "2" } else { "2 or 3" };
    report.infer(0, &state.shape);
    if report.same_shape(rule::rng_bit_generator::C1, state, next) {
        warn_of_other_element(report, rule::rng_bit_generator::C1, state, next);
    }

    let bits = state.element.storage().map_or(0, Scalar::bits);
    let fits =
        |count: i64| bits >= 8 && algorithm.takes_state_of(count.saturating_mul(bits.into()));
    let is_usable = !state.shape.is_static() || state.shape.element_count().is_some_and(fits);
    if state.rank() != 1 || state.element != Scalar::U64.into() {
        let kind = if is_usable { Kind::Warning } else { Kind::Unrunnable };
        let message = format!("expected a state of {sizes} `ui64` in a row, found `{}`", state.ty);
        report.draft(kind, rule::rng_bit_generator::I2, state.span, message).emit();
    } else if !is_usable {
        let message = format!("expected a state of size {sizes}, found shape {}", state.shape);
        report
            .unrunnable(rule::rng_bit_generator::C2, state.span, message)
            .label(attribute.span, "for this algorithm")
            .emit();
    }
    report.finish(RandomOp::RngBitGenerator(algorithm))
}
