//! A comparison, as Python sees it.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use stablehlo_oracle::{Comparison, Error, Profile, TensorComparison};

use crate::convert::{self, Object, each};

const MODULE: &str = "stablehlo_oracle._comparison";

pub(crate) fn profile(text: Option<String>) -> Result<Option<Profile>, Error> {
    text.map(|text| text.parse()).transpose()
}

/// The comparison if it is a pass, and otherwise an exception that holds it.
pub(crate) fn passed(py: Python<'_>, comparison: Comparison) -> PyResult<Object<'_>> {
    let tensors = PyTuple::new(py, each(py, &comparison.tensors, tensor)?)?;
    let diagnostics = PyTuple::new(py, each(py, &comparison.diagnostics, convert::diagnostic)?)?;
    let object = py.import(MODULE)?.call_method1("Comparison", (tensors, diagnostics))?;
    let Err(error) = comparison.passed() else { return Ok(object) };
    let exception = convert::exception(py, &error);
    exception.value(py).setattr("comparison", object)?;
    Err(exception)
}

fn tensor<'py>(py: Python<'py>, found: &TensorComparison) -> PyResult<Object<'py>> {
    let verdict = convert::verdict(found.verdict);
    let TensorComparison {
        tensor,
        largest_error,
        relative_l2_error,
        correlation,
        allowance_used,
        ..
    } = found;
    let fields = (
        tensor,
        verdict,
        largest_error,
        relative_l2_error,
        correlation,
        allowance_used,
        found.to_string(),
    );
    py.import(MODULE)?.call_method1("TensorComparison", fields)
}
