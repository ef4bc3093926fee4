//! `g2048 dataset`.

use std::io::{Cursor, Read};

use g2048_env::{Direction, Env, Rules};

use crate::support::{Sandbox, assert_names};

/// An array's header and its bytes.
fn array(file: &[u8], name: &str) -> (String, Vec<u8>) {
    let mut bytes = Vec::new();
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).unwrap();
    archive.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert!(bytes.starts_with(b"\x93NUMPY\x01\x00") && start % 64 == 0);
    (String::from_utf8(bytes[10..start].to_vec()).unwrap(), bytes[start..].to_vec())
}

fn words(file: &[u8], name: &str) -> Vec<u64> {
    array(file, name).1.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).collect()
}

#[test]
fn the_rows_replay_as_the_agents_games_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --size 2x3 --goal score --out table").ok();
    let line = "dataset table --games 1-30 --max-moves 60";
    let written = sandbox.run(&format!("{line} --out a.npz --threads 1 --json")).json();
    sandbox.run(&format!("{line} --out b.npz --threads 3")).ok();
    let file = sandbox.bytes("a.npz");
    assert!(file == sandbox.bytes("b.npz") && written["bytes"] == file.len());

    let (games, rewards) = (words(&file, "games"), words(&file, "rewards"));
    let [boards, legal, moves, values, terminated] =
        ["boards", "legal", "moves", "values", "terminated"].map(|name| array(&file, name).1);
    assert_names(
        &array(&file, "boards").0,
        &["'|u1'", &format!("({}, 2, 3,)", written["positions"])],
    );
    let values: Vec<f32> =
        values.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let (mut row, mut deaths) = (0, 0);
    for game in 1..=30 {
        let mut env = Env::new(Rules::new("2x3".parse().unwrap()), game).with_max_moves(60);
        while !env.terminated() && !env.truncated() {
            assert_eq!((games[row], &boards[6 * row..][..6]), (game, env.board().ranks()));
            assert_eq!(legal[4 * row..][..4], env.legal().mask().map(u8::from));
            let (values, way) = (values.as_chunks::<4>().0[row], usize::from(moves[row]));
            assert_eq!(values.map(f32::is_finite), env.legal().mask());
            assert_eq!(values.into_iter().reduce(f32::max), Some(values[way]));
            let step = env.step(Direction::ALL[way]);
            assert_eq!((rewards[row], terminated[row] == 1), (step.reward, step.terminated));
            row += 1;
        }
        deaths += u32::from(env.terminated());
    }
    assert!(written["positions"] == row && games.len() == row && (1..30).contains(&deaths));
}

/// NumPy opens the stored file.
#[test]
fn the_arrays_of_the_first_version_are_still_written() {
    let stored = include_bytes!("../data/dataset-v1.npz");
    let sandbox = Sandbox::new();
    sandbox.run("dataset corner --size 2x2 --games 1-2 --out a.npz").ok();
    let names = ["boards", "legal", "moves", "values", "rewards", "terminated", "games"];
    for name in names {
        assert_eq!(array(&sandbox.bytes("a.npz"), name), array(stored, name), "{name}");
    }
}

#[test]
fn a_dataset_that_is_refused_or_interrupted_leaves_what_was_there() {
    let sandbox = Sandbox::trained();
    sandbox.run("dataset corner --out missing/a.npz").refused(&["missing/a.npz"]);
    sandbox.run("dataset run --out run/model.safetensors").refused(&["would replace the model"]);
    sandbox.run("dataset run:depth=2 --out ./run/metrics.csv").refused(&["would replace"]);
    sandbox.write("a.npz", "earlier");
    let mut killed = sandbox.start("dataset corner --games 1-1000000000 --out a.npz");
    killed.wait_until(|| sandbox.partial(".", "a.npz").is_some());
    killed.signal("KILL");
    let left_over = sandbox.partial(".", "a.npz");
    let mut run = sandbox.start("dataset corner --games 1-1000000000 --out a.npz");
    run.wait_until(|| sandbox.partial(".", "a.npz").is_some_and(|name| Some(name) != left_over));
    run.signal("INT").ends(130, &[]);
    assert_eq!(sandbox.text("a.npz"), "earlier");
    sandbox.assert_nothing_half_written(".");
}

#[test]
fn each_row_has_the_unit_of_its_hint() {
    let sandbox = Sandbox::new();
    sandbox.run("dataset builtin:depth=1,downgrade=64 --size 3x3 --games 3 --out a.npz").ok();
    let file = sandbox.bytes("a.npz");
    assert_eq!(words(&file, "games").last(), Some(&((1 << 33) + 2)));
    let letters: Vec<u8> = array(&file, "unit_names").1.into_iter().step_by(4).collect();
    let names: Vec<&str> = letters
        .chunks(20)
        .map(|name| str::from_utf8(name).unwrap().trim_end_matches('\0'))
        .collect();
    let line =
        |ranks: &[u8]| format!("{}\n", serde_json::json!(ranks.chunks(3).collect::<Vec<_>>()));
    let boards: String = array(&file, "boards").1.chunks(9).map(line).collect();
    let hints = sandbox
        .pipe(boards, "hint --batch --exponents --json --agent builtin:depth=1,downgrade=64")
        .ok()
        .objects();
    let (units, goals) = (array(&file, "units").1, words(&file, "goals"));
    assert_eq!(hints.len(), units.len());
    for ((hint, &unit), goal) in hints.iter().zip(&units).zip(goals) {
        let expected = match hint["unit"].as_str().unwrap() {
            _ if hint["downgraded"].is_array() => "downgraded_points",
            _ if hint["at_least"] == true => "chance_at_least",
            other => other,
        };
        assert_eq!(
            (names[usize::from(unit)], goal),
            (expected, hint["goal"].as_u64().unwrap_or(0))
        );
    }
    assert_eq!(units.iter().collect::<std::collections::BTreeSet<_>>().len(), 3);
}

#[test]
fn a_dataset_is_played_with_the_new_tiles_that_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.run("dataset corner --spawns 8:1 --games 1 --out a.npz").ok();
    assert!(array(&sandbox.bytes("a.npz"), "boards").1.iter().all(|&rank| rank == 0 || rank >= 3));
}
