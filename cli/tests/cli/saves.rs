//! What a saved game may be written over, and a save that fails.

use serde_json::{Value, json};

use crate::support::Sandbox;

const FOLLOW: &str = "hint --follow --agent corner";
const GAME: &str = "replay --game 1 --moves RDRD --json";
const REPLY: &str = "left\n1 4\n";

#[test]
fn only_a_save_is_written_over_and_it_keeps_keys_of_the_users() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.run(GAME).json();
    game["note"] = json!({"by": "me"});
    sandbox.write("game.json", game.to_string());
    let review = sandbox.run("analyse game.json --agent expectimax:depth=1 --json").ok().stdout;
    sandbox.write("review.json", &review);
    let read = |name: &str| serde_json::from_str::<Value>(&sandbox.text(name)).unwrap();

    sandbox.pipe(REPLY, &format!("{FOLLOW} --resume game.json")).ok();
    assert_eq!(
        [&read("game.json")["moves"], &read("game.json")["note"]],
        [&json!("RDRDL"), &game["note"]]
    );

    sandbox.pipe(REPLY, &format!("{FOLLOW} --resume review.json")).ends(0, &["review-2.json"]);
    assert_eq!(sandbox.text("review.json"), review);
    assert_eq!(read("review-2.json")["board"], read("game.json")["board"]);
}

#[test]
fn a_followed_game_that_is_not_saved_is_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("game.json", sandbox.run(GAME).ok().stdout);
    // The limit has to leave room for the output, but not for a save with a long note.
    let game = sandbox
        .text("game.json")
        .replace("\"moves\"", &format!("\"note\": \"{}\", \"moves\"", "x".repeat(20_000)));
    sandbox.write("game.json", &game);
    let ran = sandbox.run_limited("-f 20", &format!("{FOLLOW} --resume game.json"));
    ran.ends(1, &["error: the game is not saved", "game.json"]);
    assert_eq!(sandbox.text("game.json"), game);
}

#[test]
fn a_long_followed_game_is_saved_to_its_last_step_and_each_part_in_its_file() {
    let sandbox = Sandbox::new();
    let game =
        sandbox.run("replay --game 1 --size 8x8 --agent corner --max-moves 1500 --json").json();
    sandbox.write("game.json", game.to_string());
    let other = format!("2 2 0 0 0 0 0 0{}\n", "/0 0 0 0 0 0 0 0".repeat(7));
    let replies = ["undo\n".repeat(30), other, "left\n8 8\n".to_owned()].concat();
    sandbox.pipe(replies, &format!("{FOLLOW} --resume game.json")).ends(0, &["game-2.json"]);
    let moves =
        |name: &str| serde_json::from_str::<Value>(&sandbox.text(name)).unwrap()["moves"].take();
    assert_eq!(moves("game.json"), game["moves"].as_str().unwrap()[..1470]);
    assert_eq!(moves("game-2.json"), "L");
}

#[test]
fn a_followed_game_that_waits_for_a_reply_is_saved_and_ends_at_a_signal() {
    let sandbox = Sandbox::new();
    // The pipe stays open after its replies.
    let typist =
        "sh -c 'mkfifo in; exec 3<>in; printf \"left\\n2 2\\n\" >&3; exec \"$0\" \"$@\" <&3'";
    let mut running = sandbox.start_under(typist, &format!("{FOLLOW} '0 2/0 0' --save game.json"));
    running.wait_until(|| sandbox.has("game.json") && sandbox.text("game.json").contains("\"L\""));
    running.signal("TERM").ends(130, &[]);
}
