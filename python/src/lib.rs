//! The module `g2048._native`. `g2048/_native.pyi` describes it, and the package wraps it.
//!
//! Settings and reports cross as the JSON of the command line, and boards as NumPy arrays.

mod boards;
mod command;
mod environments;
mod errors;
mod evaluation;
mod files;
mod networks;
mod players;
mod records;
mod rows;
mod search;
mod training;
mod waiting;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        boards::afterstates,
        command::command,
        environments::{Batch, Game},
        evaluation::{Evaluation, evaluate_named},
        files::{export, plot},
        networks::Network,
        players::Player,
        records::{Record, analyse, positions},
        search::Search,
        training::{Sweep, plan_sweep, run_trial, train},
    };

    /// Python aligns an object to 16 bytes. A field that asks for more, as the vector tables do, needs a `Box`.
    const _: () = assert!(
        align_of::<(Batch, Game, Evaluation, Network, Player, Record, Search, Sweep)>() <= 16
    );

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const FIRST_TRAINING_GAME: u64 = g2048_env::FIRST_TRAINING_GAME;
    #[pymodule_export]
    const MAX_RANK: u8 = g2048_env::MAX_RANK;
    #[pymodule_export]
    const RANKS: &str = crate::boards::RANKS;
}
