//! The same program with a little noise wherever an op rounds. It serves where nothing is wider, and for ops that
//! back ends approximate.

use dialect::ops::Op;
use dialect::ops::chlo::ChloOp;
use dialect::ops::collective::CollectiveOp;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::{Binary, ElementwiseOp, Unary};
use dialect::ops::indexing::IndexingOp;
use dialect::ops::linalg::LinalgOp;
use dialect::ops::reduction::ReductionOp;
use dialect::verify::VerifiedModule;
use ir::{Attribute, NamedAttribute, OpId, Operation};
use scalar::Scalar;

use super::rewrite::Rewriter;
use interpreter::Random;
use interpreter::lapack;
use interpreter::{Call, Executable, Settings, Tensor};

const TARGET: &str = "oracle.perturb";
const ULPS: &str = "ulps";
const BY_POSITION: &str = "by_position";

/// The most ULPs of noise, by how exact back ends are at an op.
const ROUNDED: i64 = 1;
const APPROXIMATED: i64 = 4;
const SPECIAL: i64 = 16;
/// A sum errs by a share of its terms, not of its result, so its operands get this noise too.
const ACCUMULATED: i64 = 4;

pub(super) fn perturbed(
    original: &VerifiedModule,
    is_perturbed: &dyn Fn(Scalar) -> bool,
) -> Option<Executable> {
    let part = |value| Some(original.type_of(value).as_tensor()?.element.as_scalar()?.part());
    let is_noisy = |value| part(value).is_some_and(|part| part.is_float() && is_perturbed(part));
    Rewriter::apply(original, (**original).clone(), |rewriter, op| {
        // The body of a reduction runs once for each element, and its op has noise of its own.
        if original.parent(op).is_some_and(|parent| combines_elements(original, parent)) {
            return;
        }
        let by_position = mixes_elements(original.op(op));
        let accumulates = by_position || accumulates(original, op);
        let Some(ulps) =
            accumulates.then_some(ACCUMULATED).or_else(|| elementwise_ulps(original.op(op)))
        else {
            return;
        };
        // Back ends take less care over the last bits of `f64`: XLA's `log_plus_one` can be 100 ULPs off.
        let is_rough = !accumulates
            && ulps == APPROXIMATED
            && original[op].results.iter().any(|&value| part(value) == Some(Scalar::F64));
        let ulps = if is_rough { SPECIAL } else { ulps };
        for (index, value) in original[op]
            .operand_values()
            .enumerate()
            .filter(|&(_, value)| accumulates && is_noisy(value))
        {
            rewriter.filter_operand(op, index, noise(ulps, by_position), original[value].ty);
        }
        for (index, &value) in
            original[op].results.iter().enumerate().filter(|&(_, &value)| is_noisy(value))
        {
            rewriter.filter_result(op, index, noise(ulps, false), original[value].ty);
        }
    })
}

/// A filter that moves each float by up to `ulps`, in a run whose settings are [`with_noise`].
pub(super) fn noise(ulps: i64, by_position: bool) -> Operation {
    let attributes = vec![
        NamedAttribute::new("call_target_name", Attribute::string(TARGET)),
        NamedAttribute::new(ULPS, Attribute::i64(ulps)),
        NamedAttribute::new(BY_POSITION, Attribute::i64(i64::from(by_position))),
    ];
    Operation { name: "stablehlo.custom_call".into(), attributes, ..Operation::default() }
}

fn combines_elements(module: &VerifiedModule, op: OpId) -> bool {
    match module.op(op) {
        Op::Reduction(ReductionOp::Map | ReductionOp::Scan(_)) => false,
        op => matches!(
            op,
            Op::Reduction(_)
                | Op::Indexing(IndexingOp::Scatter(_))
                | Op::Collective(CollectiveOp::Grouped(..))
        ),
    }
}

/// A transform or a factorization rounds even whole numbers, and errs differently on equal ones.
fn mixes_elements(op: &Op) -> bool {
    match op {
        Op::Linalg(op) => {
            matches!(op, LinalgOp::Fft(_) | LinalgOp::Cholesky(_) | LinalgOp::TriangularSolve(_))
        }
        Op::Control(ControlOp::CustomCall(call)) => lapack::is_routine(&call.target),
        _ => false,
    }
}

pub(super) fn accumulates(module: &VerifiedModule, op: OpId) -> bool {
    match module.op(op) {
        Op::Linalg(_) => true,
        Op::Reduction(ReductionOp::Sort(_)) => false,
        _ => {
            combines_elements(module, op)
                && module.children(op).any(|inner| elementwise_ulps(module.op(inner)).is_some())
        }
    }
}

/// `None` for an op that is exact.
fn elementwise_ulps(op: &Op) -> Option<i64> {
    use Unary::{
        Abs, BesselI1e, Ceil, Conj, Digamma, ErfInv, Erfc, Floor, Lgamma, Negate, RoundNearestAfz,
        RoundNearestEven, Sign, Sqrt, Square,
    };
    let op = match op {
        Op::Elementwise(op) => op,
        Op::Chlo(ChloOp::Broadcast(broadcast)) => &broadcast.op,
        _ => return None,
    };
    match op {
        ElementwiseOp::Unary(
            Abs | Negate | Sign | Ceil | Floor | RoundNearestAfz | RoundNearestEven | Conj,
        ) => None,
        ElementwiseOp::Unary(Sqrt | Square)
        | ElementwiseOp::Fma
        | ElementwiseOp::Binary(
            Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide,
        ) => Some(ROUNDED),
        ElementwiseOp::Unary(Erfc | ErfInv | Lgamma | Digamma | BesselI1e)
        | ElementwiseOp::Binary(Binary::Polygamma | Binary::Zeta) => Some(SPECIAL),
        ElementwiseOp::Unary(_) | ElementwiseOp::Binary(Binary::Power | Binary::Atan2) => {
            Some(APPROXIMATED)
        }
        _ => None,
    }
}

pub(super) fn with_noise(settings: &Settings, seed: u64) -> Settings {
    let mut settings = settings.clone();
    settings.custom_calls.register(TARGET, move |call: &mut Call| {
        Ok(interpreter::Values::from_iter([interpreter::Value::from(add_noise(
            call.tensor(0)?.clone(),
            call.integer(ULPS)?,
            call.integer(BY_POSITION)? != 0,
            seed,
        ))]))
    });
    settings
}

/// Unless it goes `by_position`, the noise depends on an element's magnitude alone, so that ties stay ties and a symmetric
/// matrix stays symmetric.
fn add_noise(mut tensor: Tensor, ulps: i64, by_position: bool, seed: u64) -> Tensor {
    let part = tensor.scalar().part();
    let Some(format) = part.float_format() else { return tensor };
    let salt = Random::new(seed).word();
    for (bytes, position) in tensor.bytes_mut().chunks_exact_mut(part.size()).zip(0..) {
        let code = part.read_code(bytes);
        let magnitude = code & (format.sign_bit() - 1);
        // A value that ends in many zeros, such as a count or an index, has most likely not been rounded at all.
        let looks_exact = magnitude.trailing_zeros() >= format.mantissa_bits.div_ceil(2);
        if magnitude == 0 || magnitude > format.max_code() || (looks_exact && !by_position) {
            continue;
        }
        let draw = Random::new(salt ^ if by_position { position } else { magnitude }).word();
        let steps = (1 + (draw >> 1) % ulps.unsigned_abs().max(1)) as i64;
        let moved = magnitude
            .saturating_add_signed(if draw & 1 == 0 { steps } else { -steps })
            .clamp(1, format.max_code());
        bytes.copy_from_slice(&(code ^ magnitude | moved).to_le_bytes()[..part.size()]);
    }
    tensor
}
