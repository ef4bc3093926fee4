//! The module `g2048._native`. `g2048/_native.pyi` describes it, and the package wraps it.
//!
//! Settings and reports cross as the JSON of the command line, and boards as NumPy arrays.

mod boards;
mod environments;
mod errors;
mod evaluation;
mod players;
mod records;
mod training;
mod waiting;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::boards::afterstates;
    #[pymodule_export]
    use crate::environments::{Batch, Game};
    #[pymodule_export]
    use crate::evaluation::Evaluation;
    #[pymodule_export]
    use crate::players::Player;
    #[pymodule_export]
    use crate::records::Record;
    #[pymodule_export]
    use crate::training::{Sweep, run_trial, train};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const FIRST_TRAINING_GAME: u64 = g2048_env::FIRST_TRAINING_GAME;
    #[pymodule_export]
    const MAX_RANK: u8 = g2048_env::MAX_RANK;
}
