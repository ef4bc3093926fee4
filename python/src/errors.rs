//! Failures as Python's own exceptions, divided as the command's exit statuses divide them.

use std::fmt::Display;
use std::io;

use g2048_eval::EvalError;
use g2048_files::spelled;
use g2048_train::JobError;
use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PyValueError};

/// A library's message, with keywords for the settings that it names.
pub fn with_keywords(message: impl Display) -> String {
    spelled(&message.to_string(), |name, value| match value {
        None => format!("{name}="),
        Some("true") => format!("{name}=True"),
        Some(number) if number.parse::<u64>().is_ok() => format!("{name}={number}"),
        Some(value) => format!("{name}={value:?}"),
    })
}

/// Bad input, refused before any work.
pub fn refused(cause: impl Display) -> PyErr {
    PyValueError::new_err(with_keywords(cause))
}

/// A job that failed.
pub fn failed(cause: impl Display) -> PyErr {
    PyRuntimeError::new_err(with_keywords(cause))
}

/// A file that cannot be written is an `OSError` at any stage.
pub fn raised(error: JobError) -> PyErr {
    match error {
        // An output that names an input is bad input.
        JobError::Unstarted(error) if error.kind() != io::ErrorKind::InvalidInput => error.into(),
        JobError::Unwritten(error) | JobError::Eval(EvalError::Results(error)) => error.into(),
        JobError::Eval(error) => failed(error),
        error => refused(error),
    }
}
