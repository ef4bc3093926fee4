//! `g2048 bot --desktop`, on a browser's window.

use g2048_bot::{Browser, BrowserOptions};
use serde_json::json;

use super::game::{Game, STRONG};
use crate::support::Sandbox;

/// One test, since the screen can show only one thing at a time.
#[test]
#[ignore = "presses real keys: scripts/test-desktop runs it on a display of its own"]
fn it_refuses_an_empty_screen_and_plays_a_window_past_a_win() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --desktop").ends(1, &["no game is in sight", "g2048-frame.png"]);
    sandbox.run("read g2048-frame.png").refused(&["no board found"]);

    let (game, moves) = Game::winnable();
    let mut options = BrowserOptions::default();
    (options.visible, options.width, options.height) = (true, 500, 900);
    let _window = Browser::open(&game.url, &options, &|| false).unwrap();
    let flags = format!("--agent {STRONG} --max-moves {moves} --log moves.jsonl --json");
    let record = &game.sandbox.run(&format!("bot --desktop {flags}")).json()["games"][0];
    assert_eq!((&record["won"], &record["moves"]), (&json!(true), &json!(moves)));
    game.assert_no_misread(record);
}
