//! The cases of a conformance suite.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use stablehlo_oracle::suite::{CaseSummary, LoadedCase};

use crate::comparison;
use crate::convert::{self, Object, each};
use crate::worker::perform;

/// The name, program, description, tags and expected exit code of a case.
type Fields = (String, PathBuf, String, Vec<String>, u8);

#[pyfunction]
pub(crate) fn list_cases(py: Python, suite: PathBuf) -> PyResult<Vec<Fields>> {
    let fields =
        |CaseSummary { name, program, about, tags, exit, .. }| (name, program, about, tags, exit);
    Ok(perform(py, move |_| CaseSummary::list(&suite))?.into_iter().map(fields).collect())
}

#[pyclass(frozen)]
pub(crate) struct Case(Arc<LoadedCase>);

#[pymethods]
impl Case {
    #[new]
    fn new(py: Python, folder: PathBuf) -> PyResult<Case> {
        perform(py, move |_| LoadedCase::open(&folder)).map(|case| Case(Arc::new(case)))
    }

    fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        each(py, self.0.arguments(), convert::array)
    }

    fn infeed<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        each(py, &self.0.infeed(), convert::array)
    }

    fn judge<'py>(
        &self,
        py: Python<'py>,
        results: Vec<Object>,
        outfeed: Vec<Object>,
        profile: Option<String>,
    ) -> PyResult<Object<'py>> {
        let (case, results, outfeed) =
            (self.0.clone(), convert::tensors(&results)?, convert::tensors(&outfeed)?);
        comparison::passed(
            py,
            perform(py, move |_| case.judge(results, outfeed, comparison::profile(profile)?))?,
        )
    }
}
