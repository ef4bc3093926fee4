//! `drill`, with its moves piped in and on a pseudo-terminal.

use std::io::Write;

use g2048_env::Grid;
use serde_json::{Value, json};

use crate::play::{read_until, start, status, terminal};
use crate::support::{Sandbox, assert_names};

/// Left ends the game, and up and then left make 2048. No other move is legal.
const FORK: &str = "0 16 32 64/64 1024 16 32/1024 16 32 64/128 64 8 16";
const PROGRESS: &str = "games/drill/progress.json";
const VERSION_1: &str = include_str!("../data/drill-progress-v1.json");

fn with_fork() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("fork.txt", FORK);
    sandbox
}

fn with_progress(text: &str) -> Sandbox {
    let sandbox = with_fork();
    std::fs::create_dir_all(sandbox.path("games/drill")).unwrap();
    sandbox.write(PROGRESS, text);
    sandbox
}

fn stored(sandbox: &Sandbox, key: &str) -> Vec<Value> {
    let progress: Value = serde_json::from_str(&sandbox.text(PROGRESS)).unwrap();
    progress[key].as_array().unwrap().clone()
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn every_shipped_board_has_its_goal_in_reach() {
    for set in ["2048", "block", "snake", "broken"] {
        let played = Sandbox::new()
            .pipe(
                "URDL next\n".repeat(50),
                &format!("drill {set} --game 1 --agent builtin:depth=1 --json"),
            )
            .json();
        let rounds = played["rounds"].as_array().unwrap().iter();
        let positions: Vec<&Value> = rounds.filter(|round| !round["goal"].is_null()).collect();
        assert!(positions.len() >= 13, "{set}");
        for round in positions {
            let board: Grid = serde_json::from_value(round["start"].clone()).unwrap();
            assert!((60..=500).contains(&(round["goal"].as_u64().unwrap() - board.tile_sum())));
        }
    }
}

#[test]
fn a_miss_is_retried_and_comes_back_until_it_is_played_right_at_once() {
    let sandbox = with_fork();
    let told = sandbox.pipe("left\nretry\nup left\n", "drill fork.txt").ok().stdout;
    assert_names(
        &told,
        &["Make 2048.", "blunder: left instead of up", "Game over.", "2048 reached!"],
    );
    assert_names(&told, &["You missed this one"]);
    let round =
        json!({"set": "fork.txt", "moves": 2, "misses": 1, "accuracy": 0.5, "reached": true});
    assert_eq!((stored(&sandbox, "rounds"), stored(&sandbox, "misses").len()), (vec![round], 1));

    let shown_first = sandbox.pipe("L U", "drill mistakes --json").json();
    assert_eq!(each(&shown_first["rounds"], "reached"), json!([false]));
    assert_eq!(stored(&sandbox, "misses").len(), 1);

    let at_last = sandbox.pipe("LUU", "drill mistakes --json").json();
    assert_eq!(each(&at_last["rounds"], "reached"), json!([false, true]));
    assert!(stored(&sandbox, "misses").is_empty());
    assert_names(&sandbox.run("drill mistakes").ok().stdout, &["No miss is left"]);
}

#[test]
fn grades_and_a_records_misses_are_those_of_its_review() {
    let sandbox = Sandbox::new();
    let board = "8192 4096 2048 8/1024 512 8 4/2 16 2 2/4 2 4 0";
    sandbox.write("one.txt", board);
    let game = sandbox
        .run(&format!("replay --board '{board}' --game 1 --agent random --max-moves 8 --json"))
        .ok()
        .stdout;
    sandbox.write("game.json", &game);
    let review = sandbox.run("analyse game.json --json").json();
    let moves = review["moves"].as_array().unwrap();
    let is_miss = |it: &&Value| it["grade"] == "mistake" || it["grade"] == "blunder";
    let missed: Vec<Value> = moves.iter().filter(is_miss).map(|it| it["board"].clone()).collect();
    assert!(!missed.is_empty());

    sandbox.run("drill game.json").ok();
    assert_eq!(each(&stored(&sandbox, "misses").into(), "board"), json!(missed));
    assert_eq!((sandbox.text("game.json"), sandbox.names("games")), (game, vec!["drill".into()]));

    let words: Vec<&str> = moves.iter().map(|it| it["played"].as_str().unwrap()).collect();
    let drilled = sandbox.pipe(words.join(" "), "drill one.txt --game 1 --json").json();
    for key in ["board", "grade", "best", "cost"] {
        assert_eq!(each(&drilled["rounds"][0]["moves"], key), each(&review["moves"], key), "{key}");
    }
    assert_eq!(drilled["rounds"][0]["accuracy"], review["accuracy"]);
}

#[test]
fn progress_of_version_1_is_charted_and_carried_on() {
    let sandbox = with_progress(VERSION_1);
    assert_names(&sandbox.run("drill").ok().stdout, &["▄█", "95", "drill snake"]);
    let block = json!({"set": "block", "reached": 1, "kept": 1, "accuracies": [0.4, 0.95]});
    assert_eq!(sandbox.run("drill --json").json()["sets"][1], block);
    assert_eq!(sandbox.text(PROGRESS), VERSION_1);
    sandbox.pipe("up", "drill mistakes").ok();
    assert_eq!((stored(&sandbox, "misses").len(), stored(&sandbox, "rounds").len()), (0, 3));
}

#[test]
fn damaged_or_newer_progress_is_refused_and_left_as_it_is() {
    let cases = [
        (String::new(), "damaged"),
        (VERSION_1[..100].to_owned(), "damaged"),
        (VERSION_1.replace("1024", "1000"), "1000"),
        (VERSION_1.replace("[[0,", "[[2,"), "no legal move"),
        (r#"{"version": 2, "cards": []}"#.to_owned(), "newer"),
    ];
    for (text, cause) in cases {
        let sandbox = with_progress(&text);
        sandbox.pipe("L", "drill fork.txt").refused(&["progress.json", cause]);
        assert_eq!(sandbox.text(PROGRESS), text);
    }
}

#[test]
fn drills_at_the_same_time_keep_each_others_rounds() {
    let sandbox = with_fork();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| sandbox.pipe("UL\n".repeat(20), "drill fork.txt").ok());
        }
    });
    assert_eq!(stored(&sandbox, "rounds").len(), 60);
}

#[test]
fn bad_input_is_named() {
    let sandbox = with_fork();
    sandbox.run("drill snek").refused(&["snek", "snake"]);
    sandbox.write("bad.txt", format!("{FORK}\n2 3 0 0/0 0 0 0/0 0 0 0/0 0 0 0"));
    sandbox.run("drill bad.txt").refused(&["bad.txt, line 2", "3"]);
    sandbox.write("bad.json", r#"{"game": "1", "moves": "LX", "board": [[2, 0], [0, 2]]}"#);
    sandbox.run("drill bad.json").refused(&["bad.json"]);
    assert!(!sandbox.has("games"));
    sandbox
        .pipe("down\nup\njump", "drill fork.txt")
        .ends(2, &["line 1: down is not legal", "line 3: `jump`"]);
    assert_eq!(stored(&sandbox, "rounds").len(), 1);
}

#[test]
fn it_is_played_by_the_keys_of_play() {
    let (sandbox, (mut window, device)) = (with_fork(), terminal());
    let drill = start(&sandbox, &device, &["drill", "fork.txt"]);
    read_until(&window, "q quit");
    let steps = [("a", "blunder"), ("uwa", "2048 reached!"), ("n", "You missed"), ("w", "Right")];
    for (keys, shown) in steps.into_iter().chain([("q", "\x1b[?1049l")]) {
        window.write_all(keys.as_bytes()).unwrap();
        read_until(&window, shown);
    }
    assert_eq!(status(drill), Some(0));
    assert_eq!((stored(&sandbox, "misses").len(), stored(&sandbox, "rounds").len()), (0, 2));
}
