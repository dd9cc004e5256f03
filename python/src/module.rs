//! A verified module.

use pyo3::prelude::*;
use stablehlo_oracle::{Candidate, Search, Source, Tolerance, VerifyOptions};

use crate::comparison;
use crate::convert::{self, Object, each};
use crate::equiv::Equivalence;
use crate::locate::{self, Located};
use crate::options::Options;
use crate::worker::perform;

type List<'py> = Vec<Object<'py>>;
/// `atol`, `rtol` and `ulp`; the least correlation; the profile.
type Criteria = (Option<(f64, f64, u64)>, Option<f64>, Option<String>);
/// `finite`, the seed, the effort and the profile.
type Manner = (bool, u64, usize, Option<String>);

#[pyclass(frozen)]
pub(crate) struct Module(stablehlo_oracle::Module);

#[pymethods]
impl Module {
    #[new]
    fn new(
        py: Python,
        name: String,
        content: Vec<u8>,
        strict: bool,
        allow_unregistered_dialects: bool,
    ) -> PyResult<Module> {
        let options = VerifyOptions::default()
            .strict(strict)
            .allow_unregistered_dialects(allow_unregistered_dialects);
        perform(py, move |_| {
            stablehlo_oracle::Module::parse_with(Source::new(name, content), options)
        })
        .map(Module)
    }

    /// A module with the source added, and the functions that are new in it.
    fn extended<'py>(
        &self,
        py: Python<'py>,
        name: String,
        content: Vec<u8>,
    ) -> PyResult<(Module, List<'py>)> {
        let mut module = self.0.clone();
        let (defined, module) =
            perform(py, move |_| Ok((module.define(Source::new(name, content))?, module)))?;
        Ok((Module(module), each(py, &defined, convert::function)?))
    }

    fn functions<'py>(&self, py: Python<'py>) -> PyResult<List<'py>> {
        each(py, &self.0.functions(), convert::function)
    }

    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<List<'py>> {
        each(py, self.0.warnings(), convert::diagnostic)
    }

    fn text(&self, py: Python) -> String {
        py.detach(|| self.0.to_string())
    }

    /// The results, the outfeed and the warnings.
    fn run<'py>(
        &self,
        py: Python<'py>,
        arguments: Vec<Object>,
        options: Options,
    ) -> PyResult<(List<'py>, List<'py>, List<'py>)> {
        let (module, arguments) = (self.0.clone(), convert::tensors(&arguments)?);
        let outputs = perform(py, move |caller| {
            let (inputs, options) = options.for_run(caller, arguments);
            module.run_with(inputs, &options)
        })?;
        Ok((
            each(py, &outputs.results, convert::array)?,
            each(py, &outputs.outfeed, convert::array)?,
            each(py, &outputs.warnings, convert::diagnostic)?,
        ))
    }

    fn locate(
        &self,
        py: Python,
        arguments: Vec<Object>,
        backend: Py<PyAny>,
        profile: Option<String>,
        options: Options,
    ) -> PyResult<Located> {
        let (module, arguments) = (self.0.clone(), convert::tensors(&arguments)?);
        let backend = std::sync::Arc::new(backend);
        perform(py, move |caller| {
            let (inputs, options) = options.for_run(caller, arguments);
            let call = |program: &str, arguments: &[_], infeed: &[_]| {
                locate::call(caller, &backend, program, [arguments, infeed])
            };
            module
                .locate(inputs, call, comparison::profile(profile)?.as_ref(), &options)
                .map(Located)
        })
    }

    fn equiv(
        &self,
        py: Python,
        after: &Module,
        positions: Vec<usize>,
        fixed: Vec<Object>,
        manner: Manner,
        options: Options,
    ) -> PyResult<Equivalence> {
        let (before, after, (finite, seed, effort, profile)) =
            (self.0.clone(), after.0.clone(), manner);
        let search = Search::default().finite(finite).seed(seed).effort(effort);
        let fixed = positions.into_iter().zip(convert::tensors(&fixed)?);
        let search = fixed.fold(search, |search, (position, tensor)| search.fix(position, tensor));
        perform(py, move |caller| {
            let (_, options) = options.for_run(caller, Vec::new());
            let search = search.profile(comparison::profile(profile)?);
            before.equiv(&after, &search, &options).map(Equivalence)
        })
    }

    fn compare<'py>(
        &self,
        py: Python<'py>,
        arguments: Vec<Object>,
        results: Vec<Object>,
        outfeed: Option<Vec<Object>>,
        criteria: Criteria,
        options: Options,
    ) -> PyResult<Object<'py>> {
        let (module, arguments) = (self.0.clone(), convert::tensors(&arguments)?);
        let (tolerance, pcc, profile) = criteria;
        let tolerance = tolerance
            .map_or(Tolerance::Derived, |(atol, rtol, ulp)| Tolerance::Stated { atol, rtol, ulp });
        let mut candidate = Candidate::new(convert::tensors(&results)?).tolerance(tolerance);
        if let Some(outfeed) = outfeed {
            candidate = candidate.outfeed(convert::tensors(&outfeed)?);
        }
        let found = perform(py, move |caller| {
            let (inputs, options) = options.for_run(caller, arguments);
            let candidate = candidate.least_correlation(pcc).profile(comparison::profile(profile)?);
            module.assess(inputs, &candidate, &options)
        })?;
        comparison::passed(py, found)
    }
}
