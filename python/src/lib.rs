//! `stablehlo_oracle._native`. The Python files beside it give it its public form, and `_native.pyi` has its types.
#![cfg(feature = "extension")]

mod case;
mod comparison;
mod convert;
mod equiv;
mod locate;
mod module;
mod options;
mod worker;

use stablehlo_oracle::commands;

/// It is the system's allocator until one of the commands starts.
#[global_allocator]
static ALLOCATOR: commands::Allocator = commands::Allocator;

/// JAX loads this module's file as a PJRT plugin too, so that the wheel holds the engine once.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn GetPjrtApi() -> &'static pjrt::Api {
    pjrt::api()
}

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::case::{Case, list_cases};
    use super::commands;
    #[pymodule_export]
    use super::equiv::Equivalence;
    #[pymodule_export]
    use super::locate::Located;
    #[pymodule_export]
    use super::module::Module;
    #[pymodule_export]
    use super::options::Options;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn verify_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| commands::verify(arguments))
    }

    #[pyfunction]
    fn interp_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| commands::interp(arguments))
    }

    #[pyfunction]
    fn conform_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| commands::conform(arguments))
    }
}
