//! Tables that keep only the boards that good play meets.

use std::ops::ControlFlow;

use g2048_env::{Direction, Grid};
use g2048_tables::{Build, Endgame, Estimate, Guide, PatternTable};
use rand_pcg::Pcg32;

use crate::oracle::Oracle;
use crate::{endgame, file_with, joined, solved, win_rate};

/// Two steps of the 16 bits that a pruned table stores.
const ROUNDING: f64 = 6e-5;

/// Likes empty cells.
struct Roomy;

impl Guide for Roomy {
    fn points(&self, afterstates: &[Grid]) -> Vec<f32> {
        afterstates.iter().map(|board| 1000.0 * board.empty_cells().count() as f32).collect()
    }
}

fn corner() -> Endgame {
    endgame("XXX/X../...", 32, "")
}

fn least(table: &PatternTable, board: &Grid) -> [Option<f64>; 4] {
    let chances = table.chances(board, 0).unwrap().unwrap_or_default();
    chances.map(|chance| Some(chance?.least))
}

fn best(table: &PatternTable, board: &Grid) -> f64 {
    least(table, board).into_iter().flatten().fold(0.0, f64::max)
}

fn guided(endgame: Endgame) -> PatternTable {
    let build = Build { guide: Some(&Roomy), ..Build::default() };
    PatternTable::from_bytes(file_with(build, &endgame)).unwrap()
}

#[test]
fn each_chance_is_the_recursion_over_the_boards_that_were_kept_and_at_most_the_true_one() {
    let (mut random, mut oracle) = (Pcg32::new(2048, 1), Oracle::new(&corner()));
    let (table, mut below) = (guided(corner().pruned(30)), 0);
    assert!(table.afterstates() <= Estimate::of(table.endgame()).afterstates);
    for _ in 0..2000 {
        let board = oracle.random_board(&corner(), &mut random);
        for ((way, found), exact) in
            Direction::ALL.into_iter().zip(least(&table, &board)).zip(oracle.chances(board))
        {
            let (Some(found), Some(exact)) = (found, exact) else { continue };
            assert!(found <= exact + ROUNDING, "{found} is above {exact} on\n{board}");
            let afterstate = board.slide(way).unwrap().afterstate;
            if found > 0.0 && !afterstate.ranks().contains(&5) {
                let spawns = corner().rules().spawns(&afterstate).into_iter();
                let mean: f64 = spawns
                    .map(|one| {
                        one.probability * best(&table, &afterstate.with_rank(one.cell, one.rank))
                    })
                    .sum();
                assert!((found - mean).abs() < ROUNDING, "{found} against {mean} on\n{board}");
                below += usize::from(found < exact - 0.001);
            }
        }
    }
    assert!(below > 20, "it tests little");
}

#[test]
fn with_room_for_every_board_nothing_is_lost() {
    let (mut random, mut oracle) = (Pcg32::new(2048, 1), Oracle::new(&corner()));
    let table = guided(corner().pruned(100_000));
    for _ in 0..300 {
        let board = oracle.random_board(&corner(), &mut random);
        for (found, exact) in least(&table, &board).into_iter().zip(oracle.chances(board)) {
            assert_eq!(found.is_some(), exact.is_some());
            assert!(
                (found.unwrap_or(0.0) - exact.unwrap_or(0.0)).abs() < ROUNDING,
                "{found:?} on\n{board}"
            );
        }
    }
}

#[test]
fn following_a_whole_table_keeps_most_of_the_chance_in_under_half_the_boards() {
    let whole = endgame("XXXX/XXXX/X.../....", 128, "").with_slack(24);
    let start = "256 512 256 512/512 256 512 256/1024 2 0 0/0 0 0 2".parse().unwrap();
    let solve = |tables, keep| {
        let build = Build { guide: Some(&Roomy), tables };
        PatternTable::from_bytes(file_with(build, &whole.clone().pruned(keep))).unwrap()
    };
    let (exact, draft) = (joined([solved(&whole)]), joined([solve(None, 599)]));
    let tables = [solve(None, 600), solve(Some(&draft), 600), solve(Some(&exact), 600)];
    let [unaided, drafted, kept] = tables.each_ref().map(|table| best(table, &start));
    let exact = exact.tables().next().unwrap();
    let perfect = best(exact, &start);
    assert!(
        2.0 * unaided < drafted && 0.8 * perfect < kept,
        "{unaided}, {drafted}, {kept}, {perfect}"
    );
    let share = tables[2].afterstates() as f64 / exact.afterstates() as f64;
    assert!(share < 0.5, "{share}");
    assert!(win_rate(&tables[2], start, 0, 2000) > kept - 0.025);
}

#[test]
fn neither_threads_nor_breaks_change_a_table() {
    let endgame = endgame("XXXX/XX../..../....", 16, "").with_slack(8).pruned(9000);
    let build = Build { guide: Some(&Roomy), ..Build::default() };
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let (file, folder) =
        (pool(1).install(|| file_with(build, &endgame)), tempfile::tempdir().unwrap());
    let path = folder.path().join("t.table");
    pool(3)
        .install(|| while build.run(&endgame, &path, &mut |_| ControlFlow::Break(())).is_err() {});
    assert!(std::fs::read(path).unwrap() == file);
}
