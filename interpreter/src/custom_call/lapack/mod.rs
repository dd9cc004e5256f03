//! The LAPACK routines that JAX calls on a CPU, such as `lapack_sgetrf_ffi`, and XLA's own, such as `Qr`.
//!
//! All compute in `f64`, and round each result once.

mod routine;
mod signature;

use dialect::ops::control::CustomCall;
use scalar::Scalar;

use self::routine::NAMES;
use self::signature::Sizes;
use super::{BuiltIn, Call, TargetClass};
use crate::linalg::{Batch, Routine};
use crate::runtime::handler::setting;
use crate::{Layout, Result, Value, Values};

/// The element type that a target's name gives, and the routine's name for real matrices.
fn parse(target: &str) -> Option<(Scalar, &'static str)> {
    let (letter, name) =
        target.strip_prefix("lapack_")?.strip_suffix("_ffi")?.split_at_checked(1)?;
    let scalar = match letter {
        "s" => Scalar::F32,
        "d" => Scalar::F64,
        "c" => Scalar::C64,
        "z" => Scalar::C128,
        _ => return None,
    };
    let names = NAMES.iter().find(|names| names[usize::from(scalar.is_complex())] == name)?;
    Some((scalar, names[0]))
}

pub(super) fn find(target: &str) -> Option<BuiltIn> {
    let class = match target {
        "tridiagonal_solve_perturbed_ffi" | "LuDecomposition" => TargetClass::Elimination,
        "Qr" | "ProductOfElementaryHouseholderReflectors" | "Eigh" => TargetClass::Orthogonal,
        _ => match parse(target)?.1 {
            "getrf" | "potrf" | "trsm" | "gtsv" => TargetClass::Elimination,
            _ => TargetClass::Orthogonal,
        },
    };
    Some((class, evaluate))
}

fn evaluate(call: &mut Call) -> Result<Values> {
    let tensors = (0..call.operands().len())
        .map(|index| call.tensor(index).cloned())
        .collect::<Result<Vec<_>>>()?;
    let operands = tensors
        .iter()
        .map(|tensor| Layout::new(tensor.scalar(), tensor.shape()))
        .collect::<Result<Vec<_>>>()?;
    let results = (0..call.result_types().len())
        .map(|index| call.result(index))
        .collect::<Result<Vec<_>>>()?;
    let batch =
        checked(call.op, &operands, &results).map_err(|expected| call.mismatch(expected))?;
    Ok(batch.on_tensors(&tensors).into_iter().map(Value::from).collect())
}

/// What a call asks for, if it is one of these routines in the form that the routine expects.
pub(crate) fn batch_of(
    call: &CustomCall,
    operands: &[Layout],
    results: &[Layout],
) -> Option<Batch> {
    find(&call.target).and_then(|_| checked(call, operands, results).ok())
}

/// An error says what was expected.
fn checked(
    call: &CustomCall,
    operands: &[Layout],
    results: &[Layout],
) -> std::result::Result<Batch, String> {
    let first = operands.first().ok_or("a tensor as operand 0")?;
    // LAPACK sees memory, and XLA's own routines see tensors. These have one name for all element types.
    let (routine, scalar, sees_memory) = match (call.target.as_str(), parse(&call.target)) {
        (_, Some((scalar, name))) => (routine::named(name, call)?, scalar, true),
        ("tridiagonal_solve_perturbed_ffi", _) => (Routine::PerturbedGtsv, first.scalar, true),
        ("LuDecomposition", _) => (Routine::Lu, first.scalar, false),
        ("Qr", _) => (Routine::Geqrf, first.scalar, false),
        ("Eigh", _) => (routine::eigh(call)?, first.scalar, false),
        _ => (Routine::Orgqr, first.scalar, false),
    };
    if !Batch::takes(scalar) {
        return Err("tensors of `f32` or `f64`, real or complex".into());
    }
    // Older releases of JAX give `trsm` a factor for its right-hand side.
    let matrices = match (routine, operands) {
        (Routine::Trsm(_), [_, _, alpha]) if alpha.shape.is_empty() && alpha.scalar == scalar => {
            &operands[..2]
        }
        _ => operands,
    };
    let (operand_words, result_words) = routine::signature(routine, scalar.is_complex());
    let mut sizes = Sizes::new(scalar, operand_words, &first.shape);
    for (role, words, found) in
        [("operand", operand_words, matrices), ("result", result_words, results)]
    {
        sizes.check(role, words, found)?;
        if sees_memory && !has_matrices_by_columns(call, role, found, sizes.batch.len()) {
            return Err(format!(
                "`{role}_layouts` to store each matrix by columns, and all else in order"
            ));
        }
    }
    match routine::unmet_demand(routine, |letter| sizes.get(letter).unwrap_or(0)) {
        Some(expected) => Err(expected.into()),
        None => Ok(Batch::new(routine, sizes.batch.len(), operands, results)),
    }
}

/// Under any other layout, LAPACK would work on other matrices.
fn has_matrices_by_columns(
    call: &CustomCall,
    role: &str,
    values: &[Layout],
    batch_rank: usize,
) -> bool {
    let layouts = setting(call, &format!("{role}_layouts"))
        .and_then(|layouts| layouts.as_array())
        .unwrap_or_default();
    values.iter().enumerate().all(|(index, value)| {
        let mut minor_to_major: Vec<i64> = (0..value.shape.len() as i64).rev().collect();
        let given = layouts
            .get(index)
            .and_then(|layout| layout.as_elements()?.integers())
            .unwrap_or(minor_to_major.clone());
        if value.shape.len() == batch_rank + 2 {
            minor_to_major.swap(0, 1);
        }
        given == minor_to_major
    })
}
