//! Games that start anywhere, and are carried on.

use crate::support::{Sandbox, assert_names, utf16};

const BOARD: &str = "'64 32 0/4 2 0/0 0 0'";

#[test]
fn a_replay_is_the_same_in_each_encoding() {
    let sandbox = Sandbox::new();
    let text = "4x4-1_¾û0¾ûg¤Â2\r\n";
    let latin: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    let read = |bytes: &[u8]| sandbox.pipe(bytes, "replay - --json").json();
    assert_eq!(read(&latin)["moves"], "L");
    assert!(read(&latin) == read(text.as_bytes()) && read(&latin) == read(&utf16(text)));
}

#[test]
fn eval_and_replay_play_the_same_games_from_a_board_or_a_record() {
    let sandbox = Sandbox::new();
    let replayed =
        sandbox.run(&format!("replay --board {BOARD} --game 3 --agent random --json")).json();
    sandbox.write("game.json", replayed.to_string());
    for start in [format!("--board {BOARD}"), "--record game.json --at 0".to_owned()] {
        let report =
            sandbox.run(&format!("eval random {start} --games 1-3 --csv games.csv --json")).json();
        assert_eq!(report["start"], replayed["start"]);
        assert_eq!(replayed["score"], sandbox.numbers("games.csv", "score")[2]);
    }
    assert_eq!(sandbox.run("replay game.json --at 2 --agent random --json").json(), replayed);

    sandbox.run("eval random --record game.json").refused(&["over", "--at"]);
    sandbox.run("eval random --record game.json --at 1 --csv game.json").refused(&["the record"]);
    sandbox.run("eval random --board '2 4/4 2'").refused(&["no move is legal"]);
    sandbox.run(&format!("eval random --board {BOARD} --size 4x4")).refused(&["3x3", "4x4"]);
    sandbox.run("replay game.json --spawns 8:1").refused(&["new tiles are"]);
}

#[test]
fn perfect_play_from_a_board_is_worth_what_the_table_says() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --size 2x2 --out 2x2.exact").ok();
    let report = sandbox.run("eval 2x2.exact --board '16 8/4 4' --games 1-10 --json").json();
    let hint = sandbox.run("hint '16 8/4 4' --agent 2x2.exact --json").json();
    assert_eq!(report["exact_value"], hint["moves"][hint["move"].as_str().unwrap()]["value"]);
    sandbox.run("eval random --exact 2x2.exact --board '64 8/4 4'").refused(&["no game reaches"]);
}

#[test]
fn a_followed_game_is_saved_and_carried_on() {
    let sandbox = Sandbox::new();
    let follow = |replies: &str, flags: &str| {
        sandbox.pipe(replies, &format!("hint --follow --agent corner {flags}"))
    };
    let moves = |file: &str| sandbox.run(&format!("replay {file} --json")).json()["moves"].take();
    follow("1 1\n", BOARD).ok();
    assert!(!sandbox.has("games"));
    assert_names(
        &follow("1 1\n", &format!("{BOARD} --save game.json")).ok().stderr,
        &["--resume game.json"],
    );
    follow("", &format!("{BOARD} --save game.json")).refused(&["there already"]);
    follow("right\n1 1 4\n", "--resume game.json").ok();
    assert_eq!(moves("game.json"), "DR");

    // A board that no move leads to costs none of the moves before it.
    follow("8 0 0/0 0 0/0 0 0\n1 1\n", "--resume game.json").ok();
    assert_eq!([moves("game.json"), moves("game-2.json")], ["DR", "D"]);
    assert_eq!(sandbox.run("analyse game.json --json").json()["moves"][1]["played"], "right");
}

#[test]
fn one_of_a_logs_games_is_picked_and_its_last_move_has_no_luck() {
    let sandbox = Sandbox::new();
    sandbox.write("log.jsonl", include_str!("../../../env/tests/data/logs/several-games.jsonl"));
    assert_eq!(
        sandbox.run("analyse log.jsonl --json").json()["games"][1]["record"],
        "log.jsonl, game 2"
    );
    sandbox.run("replay log.jsonl").refused(&["log.jsonl", "2 games", "--pick"]);
    sandbox.run("replay log.jsonl --pick 3").refused(&["no game 3"]);
    let ran = sandbox.run("analyse log.jsonl --pick 2 --json").ends(0, &["made up", "--at 6"]);
    let moves = ran.json()["moves"].take();
    assert!(moves[5]["luck"].is_number() && moves[6]["luck"].is_null());
    assert_eq!(moves[6]["played"], "up");

    let ran = sandbox.run("hint --record log.jsonl --pick 1 --at 5 --agent corner --json");
    assert!(!ran.stderr.contains("made up"));
    assert_eq!(ran.json()["board"][0], serde_json::json!([0, 2, 2, 8]));
}

#[test]
fn moves_may_be_words() {
    let replay = |moves: &str| {
        Sandbox::new().run(&format!("replay --game 500 --moves {moves} --json")).json()
    };
    assert_eq!(replay("down left 'down, left'")["moves"], "DLDL");
    assert_eq!(replay("↓←↓←"), replay("DLDL"));
}

/// Each of these took more than twice the limit when it was held as a tree.
#[test]
fn a_long_game_is_read_and_reviewed_in_little_memory() {
    let sandbox = Sandbox::new();
    let game =
        sandbox.run("replay --size 8x8 --game 1 --agent corner --max-moves 20000 --json").ok();
    let record: g2048_env::Record = game.stdout.parse().unwrap();
    let steps = record.plies().map(|ply| {
        serde_json::json!({"board": ply.board, "move": ply.direction.name()}).to_string()
    });
    sandbox.write("log.json", format!("[{}]", steps.collect::<Vec<_>>().join(",")));
    let limited = |line: &str| sandbox.run_limited("-d 60000", line).ok().stdout;

    let replayed: g2048_env::Record = limited("replay log.json --json").parse().unwrap();
    assert_eq!((replayed.env().moves(), replayed.moves()), (20_000, record.moves()));
    sandbox.write("game.json", game.stdout);
    let review = limited("analyse game.json --agent expectimax:depth=1 --json --html review.html");
    assert_eq!(review.matches("\"played\"").count(), 20_000);
    assert!(sandbox.text("review.html").contains(review.trim_end()));
}
