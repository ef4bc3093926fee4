//! A day's counts of scores.
//!
//! They form a tree with 32 branches a node, whose four levels hold every score of a 4x4 game. So a
//! place is found from at most 124 rows, however many have played.

use rusqlite::{Connection, OptionalExtension, Result, params};
use serde::Serialize;

use crate::Day;
use crate::result::Verified;

const LEVELS: u32 = 4;
const BITS_A_LEVEL: u32 = 5;
/// Every merge pays a multiple of 4.
const SCORE_STEP: u32 = 4;
/// The level that holds the histogram, beside the tree.
const HISTOGRAM: u32 = LEVELS;
/// Where each bar of the histogram starts.
const BARS: [u32; 11] = [0, 500, 1000, 2000, 4000, 8000, 16_000, 32_000, 64_000, 128_000, 256_000];

/// A day's figures, with those of one result if there is one.
#[derive(Serialize)]
pub struct Standing {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_tile: Option<u32>,
    players: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    top_percent: Option<f64>,
    reached_2048: f64,
    scores: Vec<Bar>,
}

#[derive(Serialize)]
struct Bar {
    from: u32,
    /// The first score past it.
    to: Option<u32>,
    players: u32,
}

fn bucket(score: u32, level: u32) -> u32 {
    match level {
        HISTOGRAM => BARS.partition_point(|&from| from <= score) as u32 - 1,
        _ => (score / SCORE_STEP) >> (BITS_A_LEVEL * level),
    }
}

/// Counts a result unless its receipt is known, and gives the standing of the one that was counted.
pub fn enter(database: &Connection, result: &Verified) -> Result<Standing> {
    let earlier = database
        .prepare_cached("SELECT score, max_tile FROM receipts WHERE day = ?1 AND receipt = ?2")?
        .query_row(params![result.day, result.receipt], |row| <(u32, u32)>::try_from(row))
        .optional()?;
    if earlier.is_none() {
        count(database, result)?;
    }
    let (score, max_tile) = earlier.unwrap_or((result.score, result.max_tile));
    Ok(Standing { max_tile: Some(max_tile), ..standing(database, result.day, Some(score))? })
}

fn count(database: &Connection, result: &Verified) -> Result<()> {
    let Verified { day, receipt, score, max_tile, seconds } = result;
    database
        .prepare_cached("INSERT INTO receipts VALUES (?1, ?2, ?3, ?4)")?
        .execute(params![day, receipt, score, max_tile])?;
    database
        .prepare_cached(
            "INSERT INTO days VALUES (?1, 1, ?2, ?3) ON CONFLICT DO UPDATE
             SET players = players + 1, reached_2048 = reached_2048 + ?2, seconds = seconds + ?3",
        )?
        .execute(params![day, *max_tile >= 2048, seconds])?;
    let mut raise = database.prepare_cached(
        "INSERT INTO scores VALUES (?1, ?2, ?3, 1) ON CONFLICT DO UPDATE SET players = players + 1",
    )?;
    for level in 0..=HISTOGRAM {
        raise.execute(params![day, level, bucket(*score, level)])?;
    }
    Ok(())
}

pub fn standing(database: &Connection, day: Day, score: Option<u32>) -> Result<Standing> {
    let (players, reached) = database
        .prepare_cached("SELECT players, reached_2048 FROM days WHERE day = ?1")?
        .query_row([day], |row| <(u32, u32)>::try_from(row))
        .optional()?
        .unwrap_or_default();
    let share = |count: u32| f64::from(count) / f64::from(players.max(1));
    let above = score.map(|score| players_above(database, day, score)).transpose()?;
    Ok(Standing {
        score,
        max_tile: None,
        players,
        top_percent: above.map(|above| 100.0 * share(above + 1).min(1.0)),
        reached_2048: share(reached),
        scores: histogram(database, day)?,
    })
}

/// At each level, the later branches of the node that holds the score.
fn players_above(database: &Connection, day: Day, score: u32) -> Result<u32> {
    let mut later = database.prepare_cached(
        "SELECT coalesce(sum(players), 0) FROM scores
         WHERE day = ?1 AND level = ?2 AND bucket > ?3 AND bucket <= ?4",
    )?;
    let at_level = |level| {
        let own = bucket(score, level);
        let last = own | ((1 << BITS_A_LEVEL) - 1);
        later.query_row(params![day, level, own, last], |row| row.get::<_, u32>(0))
    };
    (0..LEVELS).map(at_level).sum()
}

fn histogram(database: &Connection, day: Day) -> Result<Vec<Bar>> {
    let empty = |bar: usize| Bar { from: BARS[bar], to: BARS.get(bar + 1).copied(), players: 0 };
    let mut bars: Vec<Bar> = (0..BARS.len()).map(empty).collect();
    let mut query = database
        .prepare_cached("SELECT bucket, players FROM scores WHERE day = ?1 AND level = ?2")?;
    for row in query.query_map(params![day, HISTOGRAM], |row| <(u32, u32)>::try_from(row))? {
        let (bucket, players) = row?;
        bars.get_mut(bucket as usize).into_iter().for_each(|bar| bar.players = players);
    }
    Ok(bars)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_place_is_that_of_plain_counting(
            quarters in prop::collection::vec(prop_oneof![0..70u32, 0..3000u32, 0..983_026u32], 1..150),
        ) {
            let database = super::super::schema::open(None).unwrap();
            let day = "2027-01-01".parse().unwrap();
            let scores: Vec<u32> = quarters.iter().map(|quarter| 4 * quarter).collect();
            for (number, &score) in (0u128..).zip(&scores) {
                let receipt = number.to_le_bytes();
                enter(&database, &Verified { day, receipt, score, max_tile: 4, seconds: 1 }).unwrap();
            }
            let within = |from, to| scores.iter().filter(|score| (from..to).contains(*score)).count();
            for &score in &scores {
                let above = players_above(&database, day, score).unwrap();
                prop_assert_eq!(above as usize, within(score + 1, u32::MAX));
            }
            for bar in histogram(&database, day).unwrap() {
                prop_assert_eq!(bar.players as usize, within(bar.from, bar.to.unwrap_or(u32::MAX)));
            }
        }
    }
}
