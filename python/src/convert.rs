//! Between the library's values and those of the Python files.

use pyo3::IntoPyObjectExt;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyTuple};
use stablehlo_oracle::{
    Attribute, Call, Diagnostic, ElementType, Error, ErrorKind, Function, Label, Tensor, Type,
};

pub(crate) type Object<'py> = Bound<'py, PyAny>;

const ARRAYS: &str = "stablehlo_oracle._arrays";
const DIAGNOSTICS: &str = "stablehlo_oracle._diagnostics";
const TYPES: &str = "stablehlo_oracle._types";

pub(crate) fn each<'py, T>(
    py: Python<'py>,
    items: &[T],
    convert: fn(Python<'py>, &T) -> PyResult<Object<'py>>,
) -> PyResult<Vec<Object<'py>>> {
    items.iter().map(|item| convert(py, item)).collect()
}

/// Copies the elements, since another thread may change them once the GIL is released.
pub(crate) fn tensor(array: &Object) -> PyResult<Tensor> {
    static ENCODE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = array.py();
    let (name, shape, bytes): (String, Vec<usize>, PyBuffer<u8>) =
        ENCODE.import(py, ARRAYS, "encode")?.call1((array,))?.extract()?;
    let element_type = ElementType::from_name(&name).ok_or_else(|| PyTypeError::new_err(name))?;
    let mut copy = Vec::new();
    copy.try_reserve_exact(bytes.item_count())
        .map_err(|error| PyMemoryError::new_err(error.to_string()))?;
    copy.resize(bytes.item_count(), 0);
    bytes.copy_to_slice(py, &mut copy)?;
    Tensor::from_bytes(element_type, &shape, copy).map_err(|error| exception(py, &error))
}

pub(crate) fn tensors(arrays: &[Object]) -> PyResult<Vec<Tensor>> {
    arrays.iter().map(tensor).collect()
}

pub(crate) fn array<'py>(py: Python<'py>, tensor: &Tensor) -> PyResult<Object<'py>> {
    static DECODE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let (name, elements) = (tensor.element_type().to_string(), tensor.as_bytes());
    // Unlike `new`, this raises `MemoryError` instead of panicking.
    let bytes = PyByteArray::new_with(py, elements.len(), |bytes| {
        bytes.copy_from_slice(elements);
        Ok(())
    })?;
    DECODE.import(py, ARRAYS, "decode")?.call1((name, tensor.shape(), bytes))
}

fn ty<'py>(py: Python<'py>, ty: &Type) -> PyResult<Object<'py>> {
    let shape = ty.shape().map(|shape| PyTuple::new(py, shape)).transpose()?;
    let name = ty.element_type().map(|element_type| element_type.to_string());
    let dtype = py.import(ARRAYS)?.getattr("DTYPES")?.call_method1("get", (name,))?;
    py.import(TYPES)?.call_method1("Type", (ty.to_string(), dtype, shape))
}

pub(crate) fn function<'py>(py: Python<'py>, function: &Function) -> PyResult<Object<'py>> {
    let flat = |types: &[Type]| {
        let tensors: Vec<Type> = types.iter().flat_map(Type::tensors).collect();
        PyTuple::new(py, each(py, &tensors, ty)?)
    };
    let fields = (&function.name, flat(&function.inputs)?, flat(&function.results)?);
    py.import(TYPES)?.call_method1("Function", fields)
}

pub(crate) fn call<'py>(py: Python<'py>, call: &Call) -> PyResult<Object<'py>> {
    let attributes = attribute(py, &Attribute::Dictionary(call.attributes.clone()))?;
    let (operands, results) = (each(py, &call.operands, array)?, each(py, &call.result_types, ty)?);
    py.import(TYPES)?.call_method1("Call", (&call.target, operands, results, attributes))
}

fn attribute<'py>(py: Python<'py>, value: &Attribute) -> PyResult<Object<'py>> {
    match value {
        Attribute::Bool(value) => value.into_bound_py_any(py),
        Attribute::Integer(value) => value.into_bound_py_any(py),
        Attribute::Float(value) => value.into_bound_py_any(py),
        Attribute::String(text) | Attribute::Other(text) => text.into_bound_py_any(py),
        Attribute::Bytes(bytes) => Ok(PyBytes::new(py, bytes).into_any()),
        Attribute::Tensor(tensor) => array(py, tensor),
        Attribute::List(items) => each(py, items, attribute)?.into_bound_py_any(py),
        Attribute::Dictionary(entries) => {
            let dictionary = PyDict::new(py);
            for (name, value) in entries {
                dictionary.set_item(name, attribute(py, value)?)?;
            }
            Ok(dictionary.into_any())
        }
        other => Err(PyTypeError::new_err(format!("no Python value stands for {other:?}"))),
    }
}

fn label<'py>(
    py: Python<'py>,
    Label { file, start, end, message, .. }: &Label,
) -> PyResult<Object<'py>> {
    let fields = (start.line, start.column, end.line, end.column, message, file);
    py.import(DIAGNOSTICS)?.call_method1("Label", fields)
}

pub(crate) fn diagnostic<'py>(py: Python<'py>, found: &Diagnostic) -> PyResult<Object<'py>> {
    let fields = PyDict::new(py);
    fields.set_item("severity", found.severity().to_string())?;
    fields.set_item("code", found.code())?;
    fields.set_item("message", found.message())?;
    fields.set_item("file", found.file())?;
    fields.set_item("line", found.position().map(|position| position.line))?;
    fields.set_item("column", found.position().map(|position| position.column))?;
    fields.set_item("op", found.op())?;
    fields.set_item("origin", found.origin())?;
    fields.set_item("labels", PyTuple::new(py, each(py, &found.labels(), label)?)?)?;
    fields.set_item("help", found.help())?;
    fields.set_item("report", found.report().trim_end())?;
    py.import(DIAGNOSTICS)?.call_method("Diagnostic", (), Some(&fields))
}

pub(crate) fn exception(py: Python, error: &Error) -> PyErr {
    let is_mismatch = error.diagnostics().iter().any(|found| found.code() == "expect.mismatch");
    let class = match error.kind() {
        ErrorKind::Invalid if is_mismatch => "MismatchError",
        ErrorKind::Invalid => "InvalidError",
        ErrorKind::BadData => "BadDataError",
        _ => "CannotJudgeError",
    };
    let made = each(py, error.diagnostics(), diagnostic)
        .and_then(|diagnostics| py.import(DIAGNOSTICS)?.call_method1(class, (diagnostics,)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub(crate) fn verdict(verdict: stablehlo_oracle::Verdict) -> &'static str {
    match verdict {
        stablehlo_oracle::Verdict::Pass => "pass",
        stablehlo_oracle::Verdict::Unjudged => "unjudged",
        stablehlo_oracle::Verdict::Wrong => "wrong",
    }
}
