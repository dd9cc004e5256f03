//! The options of a run, with its infeed and custom calls in Python.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyTuple};
use stablehlo_oracle::{Call, Engine, Inputs, RunOptions, Tensor};

use crate::convert::{self, Object};
use crate::worker::Caller;

#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub(crate) struct Options {
    plain: RunOptions,
    infeed: Option<Arc<Py<PyIterator>>>,
    handlers: Vec<(String, Arc<Py<PyAny>>)>,
}

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (
        *, entry=None, infeed=None, custom_calls=None, engine="fast", threads=0, timeout=None, max_memory=None,
        sanitize=false,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        entry: Option<String>,
        infeed: Option<Object>,
        custom_calls: Option<BTreeMap<String, Py<PyAny>>>,
        engine: &str,
        threads: usize,
        timeout: Option<f64>,
        max_memory: Option<usize>,
        sanitize: bool,
    ) -> PyResult<Options> {
        let engine = match engine {
            "fast" => Engine::Fast,
            "reference" => Engine::Reference,
            _ => return Err(PyValueError::new_err("the engine is 'fast' or 'reference'")),
        };
        let timeout = timeout.map(Duration::try_from_secs_f64).transpose();
        let timeout = timeout.map_err(|_| {
            PyValueError::new_err("a timeout is a finite number of seconds from 0 up")
        })?;
        let plain = RunOptions::default().engine(engine).threads(threads).sanitize(sanitize);
        let plain = entry.into_iter().fold(plain, RunOptions::entry);
        let plain = timeout.into_iter().fold(plain, RunOptions::timeout);
        let handlers = custom_calls.into_iter().flatten();
        Ok(Options {
            plain: max_memory.into_iter().fold(plain, RunOptions::max_memory),
            infeed: infeed
                .map(|entries| entries.try_iter())
                .transpose()?
                .map(|entries| Arc::new(entries.unbind())),
            handlers: handlers.map(|(target, handler)| (target, Arc::new(handler))).collect(),
        })
    }
}

impl Options {
    pub(crate) fn for_run(
        self,
        caller: &Caller,
        arguments: Vec<Tensor>,
    ) -> (Inputs<'_>, RunOptions) {
        let mut options = self.plain.interrupt(&caller.interrupt);
        for (target, handler) in self.handlers {
            let caller = caller.clone();
            options = options.custom_call(target, move |call| {
                let (handler, call) = (handler.clone(), call.clone());
                caller
                    .ask(move |py| handle(handler.bind(py), &call))
                    .ok_or("it raised an exception".into())
            });
        }
        let next = move || {
            let entries = self.infeed.clone()?;
            caller.ask(move |py| next_entries(entries.bind(py).clone()))?
        };
        (Inputs::from(arguments).infeed(std::iter::from_fn(next).flatten()), options)
    }
}

/// A tuple holds an entry for each of its items, so that `zip(xs, ys)` feeds an `infeed` of two tensors.
fn next_entries(mut infeed: Bound<PyIterator>) -> PyResult<Option<Vec<Tensor>>> {
    infeed
        .next()
        .map(|item| item.and_then(|item| one_or_many(&item, item.is_instance_of::<PyTuple>())))
        .transpose()
}

fn handle(handler: &Object, call: &Call) -> PyResult<Vec<Tensor>> {
    match handler.call1((convert::call(handler.py(), call)?,))? {
        nothing if nothing.is_none() => Ok(Vec::new()),
        given => one_or_many(
            &given,
            given.is_instance_of::<PyTuple>() || given.is_instance_of::<PyList>(),
        ),
    }
}

fn one_or_many(arrays: &Object, is_many: bool) -> PyResult<Vec<Tensor>> {
    if is_many {
        convert::tensors(&arrays.extract::<Vec<Object>>()?)
    } else {
        Ok(vec![convert::tensor(arrays)?])
    }
}
