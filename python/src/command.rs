//! The `g2048` command, in the Python package.

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs a command line, and returns its exit status.
#[pyfunction]
pub fn command(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| g2048_cli::run(words))
}
