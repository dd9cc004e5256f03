//! Looking for inputs on which two modules differ.

use std::path::PathBuf;

use pyo3::prelude::*;
use stablehlo_oracle::{Outputs, Tensor};

use crate::convert::{self, Object, each};

type List<'py> = Vec<Object<'py>>;
/// Arguments and infeed, or results and outfeed.
type Data<'py> = (List<'py>, List<'py>);

#[pyclass(frozen)]
pub(crate) struct Equivalence(pub(crate) stablehlo_oracle::Equivalence);

#[pymethods]
impl Equivalence {
    fn verdict(&self) -> &'static str {
        convert::verdict(self.0.verdict())
    }

    fn tried(&self) -> usize {
        self.0.tried()
    }

    fn summary(&self) -> String {
        self.0.to_string()
    }

    fn diagnostic<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.0.diagnostic().map(|it| convert::diagnostic(py, &it)).transpose()
    }

    /// The inputs, and the outputs before and after.
    fn counterexample<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<Option<(Data<'py>, Data<'py>, Option<Data<'py>>)>> {
        let data = |first: &[Tensor], second: &[Tensor]| -> PyResult<Data<'py>> {
            Ok((each(py, first, convert::array)?, each(py, second, convert::array)?))
        };
        let outputs = |it: &Outputs| data(&it.results, &it.outfeed);
        let Some(found) = self.0.counterexample() else { return Ok(None) };
        let after = found.after.as_ref().map(outputs).transpose()?;
        Ok(Some((data(&found.arguments, &found.infeed)?, outputs(&found.before)?, after)))
    }

    fn write_case(&self, py: Python, folder: PathBuf) -> PyResult<bool> {
        py.detach(|| self.0.write_case(folder)).map_err(|error| convert::exception(py, &error))
    }
}
