//! Failures as Python's own exceptions, divided as the command's exit statuses divide them.

use std::fmt::Display;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PyValueError};

/// The libraries' advice, and the same for a caller in Python. Whole commands stay as they are.
const KEYWORDS: [(&str, &str); 24] = [
    (", or add --batch and give one a line", ""),
    ("as set on the command line", "as set by a keyword"),
    ("leave out --resume", "leave out resume"),
    (" with --resume", " with resume=True"),
    (" with --out", " with out="),
    (" with --init", " with init="),
    (" from --init", " from init"),
    (" --exponents", " exponents=True"),
    (" --size ", " size="),
    (" --size", " size"),
    (" --hex-order ", " hex_order="),
    (" --hex-order", " hex_order"),
    (" --keep model", " set={\"run.keep\": \"model\"}"),
    (" --max-size", " max_size"),
    (" --drop rows", " drop=\"rows\""),
    (" --drop downgrading", " drop=\"downgrading\""),
    (" --format", " format"),
    (" --set cannot", " set cannot"),
    ("--set ", "set: "),
    ("--csv", "csv"),
    ("--html", "html"),
    ("--table", "table"),
    ("--x: ", "x: "),
    ("--y: ", "y: "),
];

/// A message with keywords in place of the command's flags.
pub fn with_keywords(message: impl Display) -> String {
    KEYWORDS
        .iter()
        .fold(message.to_string(), |message, (flag, keyword)| message.replace(flag, keyword))
}

/// Bad input, refused before any work.
pub fn refused(cause: impl Display) -> PyErr {
    PyValueError::new_err(with_keywords(cause))
}

/// A job that failed.
pub fn failed(cause: impl Display) -> PyErr {
    PyRuntimeError::new_err(with_keywords(cause))
}

/// An output that names an input is bad input, and one that cannot be started is an `OSError`.
pub fn unstarted(error: io::Error) -> PyErr {
    if error.kind() == io::ErrorKind::InvalidInput { refused(error) } else { error.into() }
}
