//! Failures as Python's own exceptions, divided as the command's exit statuses divide them.

use std::fmt::Display;

use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PyValueError};

/// Bad input, refused before any work.
pub fn refused(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// A job that failed.
pub fn failed(cause: impl Display) -> PyErr {
    PyRuntimeError::new_err(cause.to_string())
}
