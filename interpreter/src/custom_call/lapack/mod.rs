//! The LAPACK routines that JAX calls on a CPU, such as `lapack_sgetrf_ffi`, and XLA's own, such as `Qr`.
//!
//! All compute in `f64`, and round each result once.

mod batch;
mod routine;
mod signature;

use num_complex::Complex64;
use scalar::Scalar;

use self::batch::Problem;
use self::routine::{NAMES, Routine};
use self::signature::Sizes;
use super::{BuiltIn, Call, TargetClass};
use crate::{Layout, Result, Tensor, Value, Values};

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
    use TargetClass::{Elimination, Orthogonal};
    Some(match target {
        "tridiagonal_solve_perturbed_ffi" => {
            (Elimination, |call| of_any_type(call, Routine::PerturbedGtsv, Storage::ByColumns))
        }
        "LuDecomposition" => (Elimination, |call| of_any_type(call, Routine::Lu, Storage::Any)),
        "Qr" => (Orthogonal, |call| of_any_type(call, Routine::Geqrf, Storage::Any)),
        "ProductOfElementaryHouseholderReflectors" => {
            (Orthogonal, |call| of_any_type(call, Routine::Orgqr, Storage::Any))
        }
        "Eigh" => (Orthogonal, |call| of_any_type(call, Routine::eigh(call)?, Storage::Any)),
        _ => match parse(target)?.1 {
            "getrf" | "potrf" | "trsm" | "gtsv" => (Elimination, named_routine),
            _ => (Orthogonal, named_routine),
        },
    })
}

fn named_routine(call: &mut Call) -> Result<Values> {
    let (scalar, name) = parse(call.target()).expect("`find` knows the target");
    evaluate(call, Routine::new(name, call)?, scalar, Storage::ByColumns)
}

/// For a target that has one name for all element types.
fn of_any_type(call: &mut Call, routine: Routine, storage: Storage) -> Result<Values> {
    match call.tensor(0)?.scalar() {
        scalar @ (Scalar::F32 | Scalar::F64 | Scalar::C64 | Scalar::C128) => {
            evaluate(call, routine, scalar, storage)
        }
        _ => Err(call.mismatch("tensors of `f32` or `f64`, real or complex")),
    }
}

/// The layouts that a target needs. LAPACK sees memory, and XLA's own routines see tensors.
#[derive(Clone, Copy, PartialEq)]
enum Storage {
    ByColumns,
    Any,
}

fn evaluate(call: &mut Call, routine: Routine, scalar: Scalar, storage: Storage) -> Result<Values> {
    let operands = (0..call.operands().len())
        .map(|index| call.tensor(index).cloned())
        .collect::<Result<Vec<_>>>()?;
    let layouts = (0..call.result_types().len())
        .map(|index| call.result(index))
        .collect::<Result<Vec<_>>>()?;
    let batch = check(call, routine, scalar, storage, &operands, &layouts)?;

    let mut results: Vec<Tensor> =
        layouts.iter().map(|layout| Tensor::zeros(layout.scalar, &layout.shape)).collect();
    let count = if results.iter().all(Tensor::is_empty) { 0 } else { batch.iter().product() };
    let epsilon = if scalar.part() == Scalar::F32 { f32::EPSILON.into() } else { f64::EPSILON };
    let run = if scalar.is_complex() { Routine::run::<Complex64> } else { Routine::run::<f64> };
    for position in 0..count {
        call.context.process.poll()?;
        run(
            routine,
            &mut Problem {
                operands: &operands,
                results: &mut results,
                batch_rank: batch.len(),
                position,
                epsilon,
            },
        );
    }
    Ok(results.into_iter().map(Value::from).collect())
}

/// Returns the batch dimensions.
fn check<'t>(
    call: &Call,
    routine: Routine,
    scalar: Scalar,
    storage: Storage,
    operands: &'t [Tensor],
    results: &[Layout],
) -> Result<&'t [usize]> {
    // Older releases of JAX give `trsm` a factor for its right-hand side.
    let operands = match (routine, operands) {
        (Routine::Trsm(_), [_, _, alpha]) if alpha.rank() == 0 && alpha.scalar() == scalar => {
            &operands[..2]
        }
        _ => operands,
    };
    let (operand_words, result_words) = routine.signature(scalar.is_complex());
    let mut sizes = Sizes::new(scalar, operand_words, operands.first().map_or(&[], Tensor::shape));
    let operands = operands
        .iter()
        .map(|tensor| Layout::new(tensor.scalar(), tensor.shape()))
        .collect::<Result<Vec<_>>>()?;
    for (role, words, found) in
        [("operand", operand_words, &operands[..]), ("result", result_words, results)]
    {
        sizes.check(role, words, found).map_err(|expected| call.mismatch(expected))?;
        if storage == Storage::ByColumns
            && !has_matrices_by_columns(call, role, found, sizes.batch.len())
        {
            return Err(call.mismatch(format!(
                "`{role}_layouts` to store each matrix by columns, and all else in order"
            )));
        }
    }
    match routine.unmet_demand(|letter| sizes.get(letter).unwrap_or(0)) {
        Some(expected) => Err(call.mismatch(expected)),
        None => Ok(sizes.batch),
    }
}

/// Under any other layout, LAPACK would work on other matrices.
fn has_matrices_by_columns(call: &Call, role: &str, values: &[Layout], batch_rank: usize) -> bool {
    let layouts = call
        .setting(&format!("{role}_layouts"))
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
