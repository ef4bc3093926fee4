//! The `g2048` binary. The Python package runs the same command from the library.

use std::process::ExitCode;

fn main() -> ExitCode {
    g2048_cli::run(std::env::args_os()).into()
}
