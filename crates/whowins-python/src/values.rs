//! Python's integers, strings, tuples and lists as the library's values, and back.

use num_bigint::BigInt;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyList, PyString, PyTuple};
use whowins::{Integer, Value};

/// A list may hold itself, and the caller's stack may be small.
const DEEPEST: usize = 64;
/// No value of the rules is larger, and an iterator may be endless.
const MOST_MEMBERS: usize = 1 << 26;
const MOST_BITS: u64 = 1 << 20;

pub fn integer(object: &Bound<'_, PyAny>) -> PyResult<Integer> {
    if object.is_instance_of::<PyFloat>() {
        return Err(PyTypeError::new_err(format!(
            "{object} is a float, which may have lost digits; write an int such as 10**18"
        )));
    }
    if let Ok(small) = object.extract::<i64>() {
        return Ok(small.into());
    }
    let large: BigInt = object.extract()?;
    let parsed = (large.bits() <= MOST_BITS).then(|| large.to_string().parse().ok()).flatten();
    parsed.ok_or_else(|| PyValueError::new_err(format!("a number may have up to {MOST_BITS} bits")))
}

/// `room` is how many more members there may be.
fn nested(object: &Bound<'_, PyAny>, depth: usize, room: &mut usize) -> PyResult<Value> {
    if let Ok(text) = object.cast::<PyString>() {
        return Ok(Value::Text(text.extract()?));
    }
    if object.is_instance_of::<PyDict>() || object.is_instance_of::<PyBytes>() {
        return Err(PyTypeError::new_err(format!(
            "expected an int, a str, a tuple or a list, not {}",
            object.get_type().name()?
        )));
    }
    let Ok(iterator) = object.try_iter() else { return integer(object).map(Value::Number) };
    let mut members = Vec::new();
    for member in iterator {
        let left = room.checked_sub(1).filter(|_| depth < DEEPEST);
        *room = left.ok_or_else(|| PyValueError::new_err("this value is too large, or nested too deeply"))?;
        object.py().check_signals()?;
        members.push(nested(&member?, depth + 1, room)?);
    }
    Ok(if object.is_instance_of::<PyTuple>() { Value::Tuple(members) } else { Value::List(members) })
}

/// Any other iterable, such as a range, a set or an array, is a list.
pub fn value(object: &Bound<'_, PyAny>) -> PyResult<Value> {
    nested(object, 0, &mut { MOST_MEMBERS })
}

pub fn integers(objects: &[Bound<'_, PyAny>]) -> PyResult<Vec<Integer>> {
    objects.iter().map(integer).collect()
}

pub fn int<'py>(py: Python<'py>, number: &Integer) -> PyResult<Bound<'py, PyAny>> {
    if let Some(small) = number.to_i64() {
        return small.into_bound_py_any(py);
    }
    // Python refuses to read long decimals.
    let large: BigInt = number.to_string().parse().map_err(|_| PyValueError::new_err("not a number"))?;
    large.into_bound_py_any(py)
}

pub fn maybe_int<'py>(py: Python<'py>, number: &Option<Integer>) -> PyResult<Option<Bound<'py, PyAny>>> {
    number.as_ref().map(|number| int(py, number)).transpose()
}

fn objects<'py>(py: Python<'py>, values: &[Value]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    values.iter().map(|value| object(py, value)).collect()
}

pub fn tuple<'py>(py: Python<'py>, values: &[Value]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, objects(py, values)?)
}

pub fn object<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Number(number) => int(py, number),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Tuple(members) => tuple(py, members).map(Bound::into_any),
        Value::List(members) => PyList::new(py, objects(py, members)?).map(Bound::into_any),
        other => other.to_string().into_bound_py_any(py),
    }
}

/// One value as itself, and several as a tuple, as the rules write a position.
pub fn position<'py>(py: Python<'py>, values: &[Value]) -> PyResult<Bound<'py, PyAny>> {
    if let [only] = values { object(py, only) } else { tuple(py, values).map(Bound::into_any) }
}
