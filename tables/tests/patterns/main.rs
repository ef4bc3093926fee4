//! Pattern tables against a plain recursive solver and against play, and their files.

mod chained;
mod choice;
mod distilled;
mod files;
mod oracle;
mod pruned;

use std::ops::ControlFlow;

use g2048_env::{Direction, Grid, SpawnTable};
use g2048_tables::{Build, Endgame, Endgames, PatternTable};
use rand_core::Rng;
use rand_pcg::Pcg32;

fn endgame(patterns: &str, goal: u64, spawns: &str) -> Endgame {
    let patterns: Vec<_> = patterns.split('+').map(|pattern| pattern.parse().unwrap()).collect();
    let spawns = if spawns.is_empty() { SpawnTable::default() } else { spawns.parse().unwrap() };
    Endgame::new(&patterns, goal, spawns).unwrap()
}

fn file_of(endgame: &Endgame) -> Vec<u8> {
    file_with(Build::default(), endgame)
}

fn file_with(build: Build, endgame: &Endgame) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.table");
    build.run(endgame, &path, &mut |_| ControlFlow::Continue(())).unwrap();
    std::fs::read(path).unwrap()
}

fn solved(endgame: &Endgame) -> PatternTable {
    PatternTable::from_bytes(file_of(endgame)).unwrap()
}

fn joined(tables: impl IntoIterator<Item = PatternTable>) -> Endgames {
    let add = |all: Endgames, table| all.and(Endgames::of(table, "a table")).unwrap();
    tables.into_iter().fold(Endgames::default(), add)
}

/// Plays the move with the best known chance until the goal tile is made or the endgame is lost.
fn wins(table: &PatternTable, mut board: Grid, nodes: u64, random: &mut Pcg32) -> bool {
    let goal = table.endgame().goal();
    loop {
        let Some(chances) = table.chances(&board, nodes).unwrap() else { return false };
        let chance = |way: &Direction| chances[way.index()].map_or(0.0, |chance| chance.least);
        let best =
            Direction::ALL.into_iter().max_by(|a, b| chance(a).total_cmp(&chance(b))).unwrap();
        if chance(&best) == 0.0 {
            return false;
        }
        let after = board.slide(best).unwrap().afterstate;
        if after.ranks().contains(&(goal.ilog2() as u8)) {
            return true;
        }
        let empty: Vec<usize> =
            (0..after.size().cells()).filter(|&c| after.ranks()[c] == 0).collect();
        let cell = empty[random.next_u32() as usize % empty.len()];
        board = after.with_rank(cell, if random.next_u32().is_multiple_of(10) { 2 } else { 1 });
    }
}

fn win_rate(table: &PatternTable, start: Grid, nodes: u64, games: u32) -> f64 {
    let mut random = Pcg32::new(2048, 1);
    (0..games).filter(|_| wins(table, start, nodes, &mut random)).count() as f64 / f64::from(games)
}

fn best_chance(table: &PatternTable, board: &Grid) -> f64 {
    let chances = table.chances(board, 1_000_000).unwrap().unwrap();
    chances.iter().flatten().map(|chance| chance.exact().unwrap()).fold(0.0, f64::max)
}

#[test]
fn play_wins_as_often_as_the_table_says() {
    const GAMES: u32 = 4000;
    for (patterns, goal, start) in [
        ("XXXX/XXXX/X.../X...", 32, "256 512 256 512/512 256 512 256/128 2 0 0/256 0 0 2"),
        ("XXXX/XXXX/XT../....", 128, "256 512 256 512/512 256 512 256/1024 64 2 0/0 0 0 2"),
    ] {
        let (table, start) = (solved(&endgame(patterns, goal, "")), start.parse().unwrap());
        let (chance, rate) = (best_chance(&table, &start), win_rate(&table, start, 0, GAMES));
        assert!((0.02..0.98).contains(&chance), "{patterns}: {chance} tests little");
        let error = (chance * (1.0 - chance) / f64::from(GAMES)).sqrt();
        assert!((rate - chance).abs() < 4.0 * error, "{patterns}: {rate} against {chance}");
    }
}

#[test]
fn endgames_that_cannot_be_solved_are_refused_by_name() {
    let refusal = |patterns: &str, goal| {
        let patterns: Result<Vec<_>, _> = patterns.split('+').map(str::parse).collect();
        match patterns {
            Ok(patterns) => {
                Endgame::new(&patterns, goal, Default::default()).unwrap_err().to_string()
            }
            Err(error) => error.to_string(),
        }
    };
    for (patterns, goal, cause) in [
        ("XX./X?./...", 16, "'?'"),
        ("XX./X./...", 16, "row 2"),
        ("XX/XX", 16, "no free cell"),
        ("TT./.../...", 16, "one T"),
        ("", 16, "no board"),
        ("XX./.../...+X../.../...", 16, "differ"),
        ("XX./.../...", 24, "not 24"),
        ("XX./.../...", 4, "not 4"),
        ("X......./......../......../........", 2048, "too many"),
    ] {
        assert!(refusal(patterns, goal).contains(cause), "{}", refusal(patterns, goal));
    }
}
