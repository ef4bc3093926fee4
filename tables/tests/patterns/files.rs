//! Building, resuming, and damaged files.

use std::fs;
use std::ops::ControlFlow;

use g2048_tables::{BuildError, Endgame, Estimate, PatternTable, TableError, build, building_path};

use crate::{best_chance, endgame, file_of};

const VERSION_1: &[u8] = include_bytes!("../data/corner-16-v1.table");
const VERSION_2: &[u8] = include_bytes!("../data/corner-16-v2.table");

fn corner() -> Endgame {
    endgame("XXX/X../...", 32, "")
}

fn verified(file: Vec<u8>) -> Result<(), TableError> {
    PatternTable::from_bytes(file)?.verify()
}

#[test]
fn files_of_each_version_open() {
    let today = PatternTable::from_bytes(file_of(&endgame("XXX/XX./...", 16, ""))).unwrap();
    let board = "32 64 32/64 32 2/0 0 2".parse().unwrap();
    for file in [VERSION_1, VERSION_2] {
        let table = PatternTable::from_bytes(file).unwrap();
        assert_eq!(table.endgame(), today.endgame());
        let chance = best_chance(&table, &board);
        // Version 1 keeps six more bits of a chance.
        assert!(chance > 0.01 && (chance - best_chance(&today, &board)).abs() < 4e-6);
    }
}

#[test]
fn every_flipped_bit_and_every_cut_is_refused() {
    for file in [VERSION_1, VERSION_2] {
        for place in 0..file.len() {
            let mut flipped = file.to_vec();
            flipped[place] ^= 1 << (place % 8);
            assert!(verified(flipped).is_err(), "a bit of byte {place}");
            let cut = verified(file[..place].to_vec());
            assert!(
                matches!(cut, Err(TableError::CutShort | TableError::Empty)),
                "{place}: {cut:?}"
            );
        }
    }
}

#[test]
fn a_build_that_version_1_left_unfinished_starts_anew() {
    let (folder, endgame) = (tempfile::tempdir().unwrap(), endgame("XXX/XX./...", 16, ""));
    let path = folder.path().join("t.table");
    fs::write(building_path(&path), &VERSION_1[..VERSION_1.len() / 2]).unwrap();
    build(&endgame, &path, &mut |_| ControlFlow::Continue(())).unwrap();
    assert!(fs::read(&path).unwrap() == file_of(&endgame));
}

#[test]
fn a_newer_file_is_named_as_such() {
    let mut file = VERSION_1.to_vec();
    file[8] = 3;
    let checksum = crc32fast::hash(&file[..12]);
    file[12..16].copy_from_slice(&checksum.to_le_bytes());
    assert!(matches!(verified(file), Err(TableError::NewerVersion(3))));
}

#[test]
fn a_build_that_is_stopped_after_every_layer_gives_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut shares) = (folder.path().join("t.table"), Vec::new());
    let endgame = endgame("XXX/X../...", 32, "2:0.8,4:0.1,8:0.1");
    let mut stop = |share| {
        shares.push(share);
        ControlFlow::Break(())
    };
    while let Err(error) = build(&endgame, &path, &mut stop) {
        assert!(matches!(error, BuildError::Interrupted) && !path.exists(), "{error}");
    }
    assert!(shares.len() > 40 && shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
    assert!(fs::read(&path).unwrap() == file_of(&endgame) && !building_path(&path).exists());
}

#[test]
fn a_build_carries_on_from_whatever_a_kill_left() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), file_of(&corner()));
    let path = folder.path().join("t.table");
    let cuts = (0..=20).map(|part| whole[..whole.len() * part / 20].to_vec());
    let zeros = [&whole[..whole.len() / 2], &[0; 4096]].concat();
    let mut layers = Vec::new();
    for left in cuts.chain([zeros]) {
        fs::write(building_path(&path), left).unwrap();
        layers.push(0);
        let mut count = |_| {
            *layers.last_mut().unwrap() += 1;
            ControlFlow::Continue(())
        };
        build(&corner(), &path, &mut count).unwrap();
        assert!(fs::read(&path).unwrap() == whole);
    }
    assert!(layers[..=20].is_sorted_by(|a, b| a >= b) && layers[20] == 0, "{layers:?}");

    let other = file_of(&endgame("XXX/XX./...", 16, ""));
    fs::write(building_path(&path), &other).unwrap();
    let refusal = build(&corner(), &path, &mut |_| ControlFlow::Continue(())).unwrap_err();
    assert!(refusal.to_string().contains("is in the way"), "{refusal}");
    assert!(fs::read(building_path(&path)).unwrap() == other);
}

#[test]
fn threads_do_not_change_a_table() {
    let endgame = endgame("XXXX/XXXX/X.../....", 32, "");
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| file_of(&endgame))
    };
    let file = on(1);
    assert!(file == on(3));
    let (estimate, size) = (Estimate::of(&endgame).disk, file.len() as u64);
    assert!((size..6 * size).contains(&estimate), "{estimate} for {size}");
}

#[test]
fn a_table_that_cannot_fit_is_refused_before_any_file_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let vast = endgame("X.../..../..../....", 4096, "");
    let refused = build(&vast, &folder.path().join("t"), &mut |_| unreachable!());
    assert!(matches!(refused, Err(BuildError::Memory(_) | BuildError::Disk { .. })));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
