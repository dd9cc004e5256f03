//! The attribute `#stablehlo.dot_algorithm`.

use scalar::Scalar;
use spec::rule;

use crate::verify::{Attr, Report, Reported};
use ir::{Element, Type};

#[derive(Clone, Copy, Debug)]
pub struct DotAlgorithm {
    pub lhs: PrecisionType,
    pub rhs: PrecisionType,
    pub accumulation: Scalar,
    /// How many products of parts stand in for one product: 1, 3, 4, 6 or 9.
    pub operations: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrecisionType {
    Float(Scalar),
    /// The range of `f32` with the precision of `f16`.
    Tf32,
}

pub(super) fn verify(report: &mut Report, attribute: Attr) -> Result<DotAlgorithm, Reported> {
    let counts = [
        (rule::dot_general::C22, "lhs_component_count"),
        (rule::dot_general::C23, "rhs_component_count"),
        (rule::dot_general::C24, "num_primitive_operations"),
    ];
    let [lhs_components, rhs_components, operations] = counts.map(|(rule, name)| {
        let field = attribute.field(name);
        let count = field.integer().unwrap_or(0);
        if count < 1 {
            let message = format!("expected `{name}` to be at least 1, found {count}");
            return Err(report.error(rule, field.span, message).emit());
        }
        Ok(count as usize)
    });
    let (components, operations) = ((lhs_components?, rhs_components?), operations?);
    let imprecise = attribute.field("allow_imprecise_accumulation").is_set();
    let types = ["lhs_precision_type", "rhs_precision_type", "accumulation_type"]
        .map(|name| precision_type(attribute.field(name)));
    if let [Some(lhs), Some(rhs), Some(PrecisionType::Float(accumulation))] = types
        && let algorithm = (DotAlgorithm { lhs, rhs, accumulation, operations })
        && components == (1, 1)
        && algorithm.is_known(imprecise)
    {
        return Ok(algorithm);
    }
    Err(report
        .error(rule::dot_general::known_algorithm, attribute.span, "no hardware is known to have this algorithm")
        .help("both component counts must be 1; `--explain dot_general.known_algorithm` lists the types")
        .emit())
}

fn precision_type(field: Attr) -> Option<PrecisionType> {
    match field.value?.as_type()? {
        Type::Element(Element::Scalar(scalar)) if scalar.is_float() => {
            Some(PrecisionType::Float(*scalar))
        }
        Type::Element(Element::Other(name)) if **name == *"tf32" => Some(PrecisionType::Tf32),
        _ => None,
    }
}

impl DotAlgorithm {
    fn is_known(&self, imprecise: bool) -> bool {
        use PrecisionType::{Float, Tf32};
        use Scalar::{BF16, F8E4M3FN, F16, F32, F64};
        let is_signed_8_bit =
            |ty| matches!(ty, Float(scalar) if scalar.bits() == 8 && !scalar.name().ends_with('U'));
        if is_signed_8_bit(self.lhs) && is_signed_8_bit(self.rhs) && self.operations == 1 {
            return self.accumulation == F32;
        }
        let listed = matches!(
            (self.lhs, self.accumulation, self.operations),
            (Float(F8E4M3FN), F32, 3 | 4)
                | (Float(F16), F16 | F32, 1)
                | (Float(BF16), BF16, 1)
                | (Float(BF16), F32, 1 | 3 | 6 | 9)
                | (Tf32, F32, 1 | 3)
                | (Float(F32), F32, 1)
                | (Float(F64), F64, 1)
        );
        listed && self.lhs == self.rhs && !imprecise
    }
}
