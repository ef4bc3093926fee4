//! Distilled tables.

use g2048_env::{Direction, Grid};
use g2048_tables::{DistilError, Endgames, PatternTable};

use crate::{best_chance, endgame, joined, solved, win_rate};

const VERSION_1: &[u8] = include_bytes!("../data/corner-16-v1.endgames");

fn start() -> Grid {
    "256 512 256 512/512 256 512 256/1024 64 2 0/0 0 0 2".parse().unwrap()
}

fn whole() -> Endgames {
    Endgames::of(solved(&endgame("XXXX/XXXX/XT../....", 128, "")), "whole")
}

#[test]
fn a_small_file_keeps_most_of_the_chance_and_never_overstates_it() {
    let whole = whole();
    let table = whole.tables().next().unwrap();
    let limit = table.bytes() / 8;
    let file = whole.distil(&[start()], limit).unwrap();
    assert!(file.len() as u64 <= limit);
    let small = Endgames::read(&file).unwrap();

    let (exact, bounds) = [&whole, &small].map(|one| one.outlook(&start(), 500).unwrap()).into();
    for way in Direction::ALL.map(Direction::index) {
        let Some(exact) = exact.unwrap().chances[way] else { continue };
        let bounds = bounds.unwrap().chances[way].unwrap();
        assert!(bounds.least - 0.001 <= exact.least && exact.least <= bounds.most + 0.001);
    }
    let rate = win_rate(small.tables().next().unwrap(), start(), 200, 500);
    assert!(rate > 0.8 * best_chance(table, &start()), "{rate}");
}

#[test]
fn too_few_bytes_and_no_visits_are_refused() {
    let whole = whole();
    assert!(matches!(whole.distil(&[start()], 50), Err(DistilError::TooSmall(50))));
    let outside = "2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0".parse().unwrap();
    assert!(matches!(whole.distil(&[outside], 50_000), Err(DistilError::Unvisited)));
}

#[test]
fn a_version_1_file_opens_and_any_damage_to_it_is_refused() {
    let board = "32 64 32/64 32 2/0 0 2".parse().unwrap();
    let kept = best_least(&Endgames::read(VERSION_1).unwrap(), &board);
    let exact = best_chance(&solved(&endgame("XXX/XX./...", 16, "")), &board);
    assert!(exact > 0.01 && (kept - exact).abs() < 0.001, "{kept} against {exact}");
    for place in 0..VERSION_1.len() {
        let mut flipped = VERSION_1.to_vec();
        flipped[place] ^= 1 << (place % 8);
        assert!(Endgames::read(&flipped).is_err() && Endgames::read(&VERSION_1[..place]).is_err());
    }
}

fn best_least(tables: &Endgames, board: &Grid) -> f64 {
    let chances = tables.outlook(board, 0).unwrap().unwrap().chances;
    chances.iter().flatten().map(|chance| chance.least).fold(0.0, f64::max)
}

#[test]
fn an_extract_is_carried_into_a_larger_one_as_it_is() {
    let board = "32 64 32/64 32 2/0 0 2".parse().unwrap();
    let (old, entry) =
        (Endgames::read(VERSION_1).unwrap(), "32 64 32/64 2 0/0 0 2".parse().unwrap());
    let both = old.clone().and(joined([solved(&endgame("XXX/X../...", 32, ""))])).unwrap();
    let larger = Endgames::read(&both.distil(&[entry], 100_000).unwrap()).unwrap();
    assert_eq!(best_least(&larger, &board), best_least(&old, &board));
    assert!(best_least(&larger, &entry) > 0.1);
}

#[test]
fn a_version_1_table_is_distilled() {
    let table =
        PatternTable::from_bytes(&include_bytes!("../data/corner-16-v1.table")[..]).unwrap();
    let (whole, board) = (joined([table]), "32 64 32/64 32 2/0 0 2".parse().unwrap());
    let extract = Endgames::read(&whole.distil(&[board], 100_000).unwrap()).unwrap();
    assert!((best_least(&extract, &board) - best_least(&whole, &board)).abs() < 0.001);
}
