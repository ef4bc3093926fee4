//! The rules, against vectors from the original game and against each other.

mod environments;
mod logs;
mod notation;
mod packed;
mod records;
mod rules;
mod spawns;

use g2048_env::{Grid, Size};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

fn cases(lines: &str) -> Vec<Value> {
    let cases: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(cases.len() >= 30);
    cases
}

fn grid(rows: &Value) -> Grid {
    serde_json::from_value(rows.clone()).unwrap()
}

fn board(text: &str) -> Grid {
    text.parse().unwrap()
}

fn seeded() -> Config {
    Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Boards with sides up to `side`, whose ranks lie close enough to merge often.
fn boards(side: usize) -> impl Strategy<Value = Grid> {
    (2..=side, 2..=side, 0..=36u8).prop_flat_map(|(rows, columns, lowest)| {
        let rank = (0..=4u8).prop_map(move |rank| if rank == 0 { 0 } else { lowest + rank });
        prop::collection::vec(rank, rows * columns).prop_map(move |ranks| {
            Grid::from_ranks(Size::new(rows, columns).unwrap(), &ranks).unwrap()
        })
    })
}
