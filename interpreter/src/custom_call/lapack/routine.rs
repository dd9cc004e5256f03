//! The routines as JAX calls them: their names, their options and their signatures. An error says what was expected.

use dialect::ops::control::CustomCall;
use ir::Attribute;

use crate::linalg::{Driver, Routine, Side, Transposition, Triangle, TriangularSystem, Vectors};
use crate::runtime::handler::typed_setting;

/// Each routine's name for real and for complex matrices, without the letter for its type.
pub(super) const NAMES: &[[&str; 2]] = &[
    ["getrf", "getrf"],
    ["potrf", "potrf"],
    ["trsm", "trsm"],
    ["gtsv", "gtsv"],
    ["geqrf", "geqrf"],
    ["geqp3", "geqp3"],
    ["orgqr", "ungqr"],
    ["ormqr", "unmqr"],
    ["sytrd", "hetrd"],
    ["syevd", "heevd"],
    ["gesdd", "gesdd"],
    ["gesvd", "gesvd"],
    ["gehrd", "gehrd"],
    ["gees", "gees"],
    ["geev", "geev"],
];

type Result<T> = std::result::Result<T, String>;

/// A setting that is given as the code of one of `letters`.
fn letter<T: Copy>(call: &CustomCall, name: &str, letters: &str, meanings: &[T]) -> Result<T> {
    let code = typed_setting(call, name, "an integer", Attribute::as_integer)?;
    let position = letters.bytes().position(|letter| code == i64::from(letter));
    let expected = || format!("the setting `{name}` to be the code of a letter in `{letters}`");
    position.map(|position| meanings[position]).ok_or_else(expected)
}

/// `name` is a real name of `NAMES`.
pub(super) fn named(name: &str, call: &CustomCall) -> Result<Routine> {
    let triangle = || letter(call, "uplo", "LU", &[Triangle::Lower, Triangle::Upper]);
    let wants_vectors = |name| letter(call, name, "NV", &[false, true]);
    let position = |name| {
        typed_setting(call, name, "an integer", Attribute::as_integer)
            .map(|value| usize::try_from(value).unwrap_or(usize::MAX))
    };
    let boolean = |name| typed_setting(call, name, "a boolean", Attribute::as_bool);
    Ok(match name {
        "getrf" => Routine::Getrf,
        "potrf" => Routine::Potrf(triangle()?),
        "trsm" => {
            let transpositions =
                [Transposition::None, Transposition::Transpose, Transposition::Adjoint];
            Routine::Trsm(TriangularSystem {
                side: letter(call, "side", "LR", &[Side::Left, Side::Right])?,
                triangle: triangle()?,
                transposition: letter(call, "trans_x", "NTC", &transpositions)?,
                unit_diagonal: letter(call, "diag", "NU", &[false, true])?,
            })
        }
        "gtsv" => Routine::Gtsv,
        "geqrf" => Routine::Geqrf,
        "geqp3" => Routine::Geqp3,
        "orgqr" => Routine::Orgqr,
        "ormqr" => {
            let side = if boolean("left")? { Side::Left } else { Side::Right };
            Routine::Ormqr { side, adjoint: boolean("transpose")? }
        }
        "sytrd" => Routine::Sytrd(triangle()?),
        "syevd" => Routine::Syevd { triangle: triangle()?, vectors: wants_vectors("mode")? },
        "gesdd" | "gesvd" => {
            let vectors =
                letter(call, "mode", "NSA", &[Vectors::None, Vectors::Thin, Vectors::Full])?;
            Routine::Svd(if name == "gesdd" { Driver::Gesdd } else { Driver::Gesvd }, vectors)
        }
        "gehrd" => Routine::Gehrd { low: position("low")?, high: position("high")? },
        "gees" => {
            letter(call, "sort", "N", &[()])?;
            Routine::Gees { vectors: wants_vectors("mode")? }
        }
        _ => Routine::Geev {
            left: wants_vectors("compute_left")?,
            right: wants_vectors("compute_right")?,
        },
    })
}

/// The configuration also has a number of sweeps and a tolerance. We always iterate to full precision.
pub(super) fn eigh(call: &CustomCall) -> Result<Routine> {
    match typed_setting(call, "backend_config", "a string", Attribute::as_str)?
        .split(',')
        .map(str::trim)
        .collect::<Vec<_>>()[..]
    {
        [lower @ ("0" | "1"), sort @ ("0" | "1"), _, _] => Ok(Routine::Eigh {
            triangle: if lower == "1" { Triangle::Lower } else { Triangle::Upper },
            sorted: sort == "1",
        }),
        _ => Err("a `backend_config` of the form `lower,sort,sweeps,tolerance`".into()),
    }
}

/// The operands and the results, in the notation of `signature`.
pub(super) fn signature(routine: Routine, is_complex: bool) -> (&'static str, &'static str) {
    match routine {
        Routine::Getrf => ("Tmn", "Tmn Ik I"),
        Routine::Lu => ("Tmn", "Tmn Ik Im"),
        Routine::Potrf(_) => ("Tnn", "Tnn I"),
        Routine::Cholesky(_) => ("Tnn", "Tnn"),
        Routine::Trsm(TriangularSystem { side: Side::Left, .. }) => ("Tmm Tmn", "Tmn"),
        Routine::Trsm(_) => ("Tnn Tmn", "Tmn"),
        Routine::Gtsv => ("Tn Tn Tn Tnr", "Tn Tn Tn Tnr I"),
        Routine::PerturbedGtsv => ("Tn Tn Tn Tnr", "Tnr"),
        Routine::Geqrf => ("Tmn", "Tmn Tk"),
        Routine::Geqp3 => ("Tmn In", "Tmn In Tk"),
        Routine::Orgqr => ("Tmn Tr", "Tmn"),
        Routine::Ormqr { side: Side::Left, .. } => ("Tmn Tr Tmc", "Tmc"),
        Routine::Ormqr { .. } => ("Tmn Tr Tcm", "Tcm"),
        Routine::Sytrd(_) => ("Tnn", "Tnn Rn Re Te I"),
        Routine::Syevd { .. } => ("Tnn", "Tnn Rn I"),
        Routine::Eigh { .. } => ("Tnn", "Tnn Rn"),
        Routine::Svd(_, Vectors::None) => ("Tmn", "Tmn Rk Tmu Tvn I"),
        Routine::Svd(_, Vectors::Thin) => ("Tmn", "Tmn Rk Tmk Tkn I"),
        Routine::Svd(_, Vectors::Full) => ("Tmn", "Tmn Rk Tmm Tnn I"),
        Routine::Gehrd { .. } => ("Tnn", "Tnn Te I"),
        Routine::Gees { .. } if is_complex => ("Tnn", "Tnn Tnn Tn I I"),
        Routine::Gees { .. } => ("Tnn", "Tnn Tnn Tn Tn I I"),
        Routine::Geev { .. } if is_complex => ("Tnn", "Tn Cnn Cnn I"),
        Routine::Geev { .. } => ("Tnn", "Tn Tn Cnn Cnn I"),
    }
}

/// What the routine expects of the sizes in its signature, if they fall short of it.
pub(super) fn unmet_demand(routine: Routine, size: impl Fn(u8) -> usize) -> Option<&'static str> {
    let (m, n, reflectors) = (size(b'm'), size(b'n'), size(b'r'));
    match routine {
        Routine::Orgqr if m < n => Some("a matrix with no more columns than rows"),
        Routine::Orgqr | Routine::Ormqr { .. } if reflectors > m.min(n) => {
            Some("no more reflectors than the matrix has rows or columns")
        }
        Routine::Gehrd { low, high }
            if !(1..=n.max(1)).contains(&low) || !(low.min(n)..=n).contains(&high) =>
        {
            Some("`low` and `high` to be rows of the matrix, counted from 1 and in that order")
        }
        _ => None,
    }
}
