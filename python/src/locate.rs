//! Finding the ops that a Python function gets wrong.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use stablehlo_oracle::{Candidate, HandlerError, Tensor};

use crate::convert::{self, Object, each};
use crate::worker::Caller;

#[pyclass(frozen)]
pub(crate) struct Located(pub(crate) stablehlo_oracle::Located);

#[pymethods]
impl Located {
    fn verdict(&self) -> &'static str {
        convert::verdict(self.0.verdict())
    }

    fn summary(&self) -> String {
        self.0.to_string()
    }

    fn wrong<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        each(py, &self.0.wrong(), convert::diagnostic)
    }

    fn diagnostics<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        each(py, &self.0.diagnostics(), convert::diagnostic)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn to_html(&self, py: Python) -> String {
        py.detach(|| self.0.to_html())
    }

    fn write_case(&self, py: Python, folder: PathBuf) -> PyResult<bool> {
        py.detach(|| self.0.write_case(folder)).map_err(|error| convert::exception(py, &error))
    }
}

/// Calls `backend` on the caller's thread. An exception is the back end's failure, but Ctrl-C is not.
pub(crate) fn call(
    caller: &Caller,
    backend: &Arc<Py<PyAny>>,
    program: &str,
    data: [&[Tensor]; 2],
) -> Result<Candidate, HandlerError> {
    let (backend, program, [arguments, infeed]) =
        (backend.clone(), program.to_owned(), data.map(<[Tensor]>::to_vec));
    let answer = caller.ask(move |py| {
        let (arguments, infeed) =
            (each(py, &arguments, convert::array)?, each(py, &infeed, convert::array)?);
        let candidate = backend.bind(py).call1((program, arguments, infeed)).and_then(|answer| {
            let (results, outfeed): (Vec<Object>, Vec<Object>) = answer.extract()?;
            Ok(Candidate::new(convert::tensors(&results)?).outfeed(convert::tensors(&outfeed)?))
        });
        match candidate {
            Err(error) if error.is_instance_of::<PyException>(py) => Ok(Err(error.to_string())),
            other => other.map(Ok),
        }
    });
    Ok(answer.ok_or("it was interrupted")??)
}
