//! What one op does to the errors that reach it, and which it adds.

use dialect::ops::Op;
use dialect::ops::chlo::ChloOp;
use dialect::ops::collective::CollectiveOp;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::{Binary, ElementwiseOp, Unary};
use dialect::ops::function::FunctionOp;
use dialect::ops::indexing::IndexingOp;
use dialect::ops::layout::LayoutOp;
use dialect::ops::linalg::LinalgOp;
use dialect::ops::reduction::ReductionOp;
use dialect::verify::{NumericClass, VerifiedModule};
use interpreter::{TargetClass, target_class};
use ir::{Element, OpId, Shape, ValueId};
use scalar::{Number, Scalar};

use crate::Profile;

/// A multiplication by a rounded reciprocal, or a scaling before a rounding to integers.
const TWO_ROUNDINGS: f64 = 1.5;
/// Products, quotients and roots of complex numbers are formulas of several steps.
const COMPLEX_ARITHMETIC: f64 = 3.0;
const UNKNOWN_FUNCTION: f64 = 4.0;
/// Back ends take less care over the last bits of `f64`: XLA's `log_plus_one` can be 100 ULPs off.
const LEAST_DOUBLE_ULPS: f64 = 32.0;
/// A narrow function is computed in `f32` and rounded, or is a short formula in its own type.
const NARROW_FUNCTION: f64 = 1.0;
const BATCH_NORM_TERMS: i64 = 64;
/// For a sum whose length only a run can tell.
const ASSUMED_TERMS: f64 = 4096.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// Its results are exact functions of its operands, and move no faster than they do.
    Exact,
    /// Exact too, but the least change of an operand can flip a result.
    Decision,
    RoundedOnce,
    /// Within `ulps`, of the result or of `least_scale` if that is larger.
    Function {
        ulps: f64,
        least_scale: f64,
    },
    Sum {
        terms: f64,
    },
    /// It errs as if its operands were a little off: each by its own size, or by that of the whole matrix.
    Factorization {
        is_normwise: bool,
    },
}

impl Role {
    pub(crate) fn of(module: &VerifiedModule, op: OpId, profile: &Profile) -> Role {
        let floats = module[op].results.iter().filter_map(|&result| computed_in(module, result));
        let Some(scalar) = floats.min_by_key(|scalar| scalar.part().bits()) else {
            return Role::Exact;
        };
        let role = Role::in_type(module, op, scalar);
        let Some(stated) = profile.accuracy(&module[op].name) else { return role };
        let usual = if let Role::Function { ulps, .. } = role { ulps } else { 0.5 };
        // A stated accuracy is that of `f32`, so it must not loosen a narrow type by its own ULPs.
        let finer = 2_f64.powi(mantissa_bits(scalar).min(23) - 23);
        let ulps =
            stated.ulps.map_or(usual, |ulps| if finer < 1.0 { usual + ulps * finer } else { ulps });
        let ulps = ulps.max(0.5);
        Role::Function { ulps, least_scale: stated.atol * 2_f64.powi(mantissa_bits(scalar)) / ulps }
    }

    fn in_type(module: &VerifiedModule, op: OpId, scalar: Scalar) -> Role {
        let function = |ulps: f64| Role::Function { ulps, least_scale: 0.0 };
        let is_quantized = module[op].results.iter().any(|&result| is_quantized(module, result));
        match (module.op(op), module.numeric_class(op)) {
            (Op::Control(ControlOp::CustomCall(call)), _) => {
                match target_class(&call.target).unwrap_or(TargetClass::Other) {
                    TargetClass::Marker | TargetClass::Check => Role::Exact,
                    TargetClass::Selection => Role::Decision,
                    TargetClass::Function => approximation(16.0, 1.0, scalar),
                    TargetClass::Sum => Role::Sum { terms: ASSUMED_TERMS },
                    TargetClass::Elimination => Role::Factorization { is_normwise: false },
                    TargetClass::Orthogonal => Role::Factorization { is_normwise: true },
                    TargetClass::Other => approximation(UNKNOWN_FUNCTION, 0.0, scalar),
                }
            }
            (
                Op::Linalg(LinalgOp::Fft(_) | LinalgOp::Cholesky(_) | LinalgOp::TriangularSolve(_)),
                _,
            ) => Role::Factorization { is_normwise: false },
            (Op::Reduction(ReductionOp::Sort(_)), _) => Role::Decision,
            _ if combines_elements(module, op) => of_combination(module, op),
            (Op::Reduction(ReductionOp::Map | ReductionOp::Scan(_)), _) => Role::Exact,
            (Op::Elementwise(ElementwiseOp::Convert), _) if is_quantized => function(TWO_ROUNDINGS),
            (Op::Elementwise(ElementwiseOp::Convert), _) => of_conversion(module, op, scalar),
            (
                Op::Elementwise(
                    ElementwiseOp::ReducePrecision { .. } | ElementwiseOp::BitcastConvert,
                ),
                _,
            ) => Role::Decision,
            (Op::Elementwise(ElementwiseOp::Iota { .. }), _) => Role::Exact,
            (typed, class) => match (elementwise(typed), class) {
                (Some(ElementwiseOp::Binary(Binary::Remainder)), _) => Role::Decision,
                (Some(ElementwiseOp::Unary(Unary::Abs | Unary::Sign)), _)
                    if has_complex_operand(module, op) =>
                {
                    function(COMPLEX_ARITHMETIC)
                }
                // Near its zeros, each of these is a difference of terms of about 1.
                (
                    Some(ElementwiseOp::Unary(Unary::Lgamma | Unary::Digamma)),
                    NumericClass::Function { ulps },
                ) => approximation(ulps.into(), 1.0, scalar),
                (_, NumericClass::Function { ulps }) => approximation(ulps.into(), 0.0, scalar),
                (_, NumericClass::Sum) => {
                    Role::Sum { terms: terms(module, op).unwrap_or(ASSUMED_TERMS) }
                }
                (_, NumericClass::RoundedOnce) if is_quantized => function(TWO_ROUNDINGS),
                (Some(arithmetic), NumericClass::RoundedOnce) => {
                    of_arithmetic(module, op, arithmetic, scalar)
                }
                (None, NumericClass::RoundedOnce) => Role::RoundedOnce,
                (_, NumericClass::Decision) => Role::Decision,
                (_, NumericClass::Exact | NumericClass::Open) => Role::Exact,
            },
        }
    }

    pub(crate) fn rounds(self) -> bool {
        !matches!(self, Role::Exact | Role::Decision)
    }
}

/// Whether a profile may state the accuracy of the op with this full name.
pub(crate) fn is_function(name: &str) -> bool {
    dialect::ops::definition(name).is_some_and(|op| {
        matches!(op.class, NumericClass::Function { .. } | NumericClass::RoundedOnce)
    })
}

pub(crate) fn approximation(ulps: f64, least_scale: f64, scalar: Scalar) -> Role {
    let ulps = match scalar.part() {
        Scalar::F64 => ulps.max(LEAST_DOUBLE_ULPS),
        Scalar::F32 => ulps,
        _ => NARROW_FUNCTION,
    };
    Role::Function { ulps, least_scale }
}

fn of_arithmetic(
    module: &VerifiedModule,
    op: OpId,
    arithmetic: &ElementwiseOp,
    scalar: Scalar,
) -> Role {
    let operand = |index: usize| module[op].operands[index].value;
    let scales_exactly = |index| is_power_of_two(module, operand(index));
    match arithmetic {
        ElementwiseOp::Binary(Binary::Add | Binary::Subtract) => Role::RoundedOnce,
        _ if scalar.is_complex() => Role::Function { ulps: COMPLEX_ARITHMETIC, least_scale: 0.0 },
        // Only `f16` and narrower types leave their range easily enough for that to matter.
        ElementwiseOp::Binary(Binary::Multiply)
            if has_wide_range(scalar) && (0..2).any(scales_exactly) =>
        {
            Role::Exact
        }
        ElementwiseOp::Binary(Binary::Divide) if has_wide_range(scalar) && scales_exactly(1) => {
            Role::Exact
        }
        // GPUs take a root from an estimate of its reciprocal.
        ElementwiseOp::Unary(Unary::Sqrt) if !scalar.is_narrow_float() => {
            Role::Function { ulps: TWO_ROUNDINGS, least_scale: 0.0 }
        }
        // Compilers multiply by the reciprocal of a divisor that is constant or repeated.
        ElementwiseOp::Binary(Binary::Divide) if !is_computed_anew(module, operand(1)) => {
            let ulps = if scalar.is_narrow_float() { NARROW_FUNCTION } else { TWO_ROUNDINGS };
            Role::Function { ulps, least_scale: 0.0 }
        }
        _ => Role::RoundedOnce,
    }
}

fn has_wide_range(scalar: Scalar) -> bool {
    scalar.float_format().is_some_and(|format| format.exponent_bits >= 8)
}

fn of_conversion(module: &VerifiedModule, op: OpId, to: Scalar) -> Role {
    let from = module.type_of(module[op].operands[0].value).element().and_then(Element::as_scalar);
    let Some((from, format)) = from.zip(to.part().float_format()) else { return Role::RoundedOnce };
    let is_exact = match from.part().float_format() {
        Some(from) => {
            from.mantissa_bits <= format.mantissa_bits && from.exponent_bits <= format.exponent_bits
        }
        None => from.bits() <= format.mantissa_bits + 1,
    };
    match () {
        _ if from == to || (is_exact && to.bits() > 8) => Role::Exact,
        // Rounding to so few bits is what the program is there for, so no back end may skip it.
        _ if to.bits() <= 8 => Role::Decision,
        _ => Role::RoundedOnce,
    }
}

/// A reduction or the like, whose body runs once for each element.
pub(super) fn combines_elements(module: &VerifiedModule, op: OpId) -> bool {
    match module.op(op) {
        Op::Reduction(ReductionOp::Map | ReductionOp::Scan(_)) => false,
        Op::Reduction(_)
        | Op::Indexing(IndexingOp::Scatter(_))
        | Op::Collective(CollectiveOp::Grouped(..)) => !module[op].regions.is_empty(),
        _ => false,
    }
}

fn of_combination(module: &VerifiedModule, op: OpId) -> Role {
    let inner = || module.walk(op).skip(1);
    let rounds = |inner: OpId| {
        matches!(module.op(inner), Op::Function(FunctionOp::Call { .. }))
            || Role::of(module, inner, &Profile::default()).rounds()
    };
    match module.op(op) {
        Op::Indexing(IndexingOp::Scatter(scatter))
            if scatter.unique_indices && inner().filter(|&inner| rounds(inner)).count() == 1 =>
        {
            Role::Sum { terms: 1.0 }
        }
        _ if inner().any(rounds) => Role::Sum { terms: terms(module, op).unwrap_or(ASSUMED_TERMS) },
        _ => Role::Exact,
    }
}

/// About how many terms make one element of the result; `None` where a size is dynamic.
fn terms(module: &VerifiedModule, op: OpId) -> Option<f64> {
    let of = |value: ValueId| module.type_of(value).as_tensor().map(|tensor| &tensor.shape);
    let shape = |index: usize| -> Option<&Shape> { of(module[op].operands.get(index)?.value) };
    let count = match module.op(op) {
        Op::Linalg(LinalgOp::DotGeneral(dot)) => {
            shape(0)?.select(&dot.lhs.contracting).element_count()?
        }
        Op::Linalg(LinalgOp::Convolution(convolution) | LinalgOp::DynamicConv(convolution)) => {
            let kernel = &convolution.kernel;
            shape(1)?.select(&[&kernel.spatial[..], &[kernel.feature]].concat()).element_count()?
        }
        // The steps after its sums round about as much as a sum of `BATCH_NORM_TERMS`.
        Op::Linalg(LinalgOp::BatchNorm(norm)) => {
            BATCH_NORM_TERMS + shape(0)?.element_count()? / shape(0)?[norm.feature_index]?.max(1)
        }
        Op::Reduction(ReductionOp::Reduce(reduce)) => {
            shape(0)?.select(&reduce.dimensions).element_count()?
        }
        Op::Reduction(ReductionOp::ReduceWindow(_) | ReductionOp::SelectAndScatter(_)) => {
            let sizes = module[op].attribute("window_dimensions")?;
            let sizes = sizes
                .as_integer_array()
                .map(<[i64]>::to_vec)
                .or_else(|| sizes.as_elements()?.integers())?;
            sizes.into_iter().fold(1, i64::saturating_mul)
        }
        // All updates may meet in one place.
        Op::Indexing(IndexingOp::Scatter(scatter)) => shape(scatter.count)?.element_count()?,
        Op::Collective(_) => 8,
        _ => shape(0)?.sizes()?.into_iter().max()? as i64,
    };
    Some(count as f64)
}

pub(crate) fn elementwise(op: &Op) -> Option<&ElementwiseOp> {
    match op {
        Op::Elementwise(op) => Some(op),
        Op::Chlo(ChloOp::Broadcast(broadcast)) => Some(&broadcast.op),
        _ => None,
    }
}

/// The float or complex type of a tensor, or the one that a quantized tensor stands for.
pub(crate) fn computed_in(module: &VerifiedModule, value: ValueId) -> Option<Scalar> {
    let mut elements = module.type_of(value).leaves().filter_map(|leaf| leaf.element());
    elements.find_map(|element| {
        let scalar =
            element.as_scalar().or(element.as_quantized().map(|quantized| quantized.expressed));
        scalar.filter(|scalar| scalar.part().is_float())
    })
}

pub(crate) fn is_quantized(module: &VerifiedModule, value: ValueId) -> bool {
    matches!(module.type_of(value).element(), Some(Element::Quantized(_)))
}

pub(crate) fn mantissa_bits(scalar: Scalar) -> i32 {
    scalar.part().float_format().map_or(0, |format| format.mantissa_bits as i32)
}

fn has_complex_operand(module: &VerifiedModule, op: OpId) -> bool {
    module[op]
        .operand_values()
        .any(|value| computed_in(module, value).is_some_and(Scalar::is_complex))
}

/// An argument of a callee may be anything, once the call is inlined.
fn is_computed_anew(module: &VerifiedModule, value: ValueId) -> bool {
    match module.definer(value) {
        Some(op) => !matches!(
            module.op(op),
            Op::Elementwise(ElementwiseOp::Constant(_)) | Op::Layout(_) | Op::Chlo(_)
        ),
        None => module.children(module.root()).any(|function| {
            let is_public = module[function]
                .attribute("sym_visibility")
                .is_none_or(|word| word.as_str() == Some("public"));
            let body =
                module[function].regions.first().and_then(|&region| module.entry_block(region));
            is_public && body.is_some_and(|body| body.arguments.contains(&value))
        }),
    }
}

pub(super) fn is_constant(module: &VerifiedModule, value: ValueId) -> bool {
    splat(module, value).is_some()
}

fn is_power_of_two(module: &VerifiedModule, value: ValueId) -> bool {
    matches!(splat(module, value), Some(Number::Float(x)) if x.is_normal() && x.to_bits() << 12 == 0)
}

/// The one number that a constant holds everywhere.
fn splat(module: &VerifiedModule, mut value: ValueId) -> Option<Number> {
    loop {
        let op = module.definer(value)?;
        match module.op(op) {
            Op::Layout(LayoutOp::Broadcast(_)) => value = module[op].operands[0].value,
            Op::Elementwise(ElementwiseOp::Constant(elements))
                if elements.is_splat() || elements.ty.rank() == 0 =>
            {
                return Some(elements.ty.element.as_scalar()?.read(elements.bytes()?));
            }
            _ => return None,
        }
    }
}
