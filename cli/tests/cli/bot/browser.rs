//! `g2048 bot --url`, in headless Chromium.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::game::{Game, STRONG};
use crate::support::{Ran, Sandbox, poll};

fn play(game: &Game, flags: &str) -> Ran {
    game.sandbox.run(&format!("bot --url {} --json {flags}", game.url))
}

#[test]
fn it_plays_our_page_past_a_win() {
    let (game, moves) = Game::winnable();
    let flags = format!("--agent {STRONG} --max-moves {moves} --log moves.jsonl");
    let record = &play(&game, &flags).json()["games"][0];
    assert_eq!((&record["max_tile"], &record["won"]), (&json!(512), &json!(true)));
    assert_eq!((&record["moves"], &record["ending"]), (&json!(moves), &json!("limit")));
    game.assert_no_misread(record);
}

#[test]
fn it_starts_the_next_game_when_one_is_over() {
    let game = Game::new("3x3", 1);
    let report = play(&game, "--agent corner --games 2 --log moves.jsonl").json();
    let games = report["games"].as_array().unwrap();
    assert_eq!(games.iter().map(|game| &game["ending"]).collect::<Vec<_>>(), ["over"; 2]);
    assert_eq!(games[1]["mismatches"], 0);
    game.assert_no_misread(&games[0]);
}

#[test]
fn a_dry_run_touches_nothing_and_its_frame_gives_the_same_hint() {
    let game = Game::new("5x5", 2);
    let (sandbox, opening) = (&game.sandbox, game.replay("")["board"].take());
    let hint = play(&game, "--agent minimax --real-time --dry-run --frame shot.png").json();
    assert_eq!(hint["board"], opening);
    assert_eq!(sandbox.run("hint --image shot.png --agent minimax --json").json(), hint);
    sandbox.run("hint --image shot.png --size 4x4").refused(&["5x5", "4x4"]);

    let reading = sandbox.run("read shot.png --debug seen.png --json").json();
    assert_eq!(reading, json!({"board": opening, "overlay": Value::Null}));
    assert!(sandbox.bytes("seen.png") != sandbox.bytes("shot.png"));
}

#[test]
fn a_browser_that_keeps_its_profile_elsewhere_is_found() {
    let game = Game::new("3x3", 5);
    // Like a snap, it never writes to the folder that it was given.
    let script = r#"#!/bin/sh
        for flag; do
            shift
            case $flag in --user-data-dir=*) flag=--user-data-dir=$PWD/private ;; esac
            set -- "$@" "$flag"
        done
        exec "${REAL:-chromium}" "$@""#;
    game.sandbox.write("snap", script);
    std::fs::set_permissions(game.sandbox.path("snap"), PermissionsExt::from_mode(0o755)).unwrap();
    let line = format!("bot --url {} --dry-run --json", game.url);
    let mut bot = game.sandbox.start_under("env REAL=\"$CHROMIUM\" CHROMIUM=./snap", &line);
    assert_eq!(bot.finish().json()["board"], game.replay("")["board"]);
    assert!(game.sandbox.has("private/Default"));
}

#[test]
fn when_keys_have_no_effect_it_names_the_cause_and_saves_the_frame() {
    let game = Game::new("4x4", 3);
    let board = play(&game, "--dry-run --frame shot.png").json()["board"].take();
    let ran = game.sandbox.run("bot --url shot.png --window 900x1200 --json");
    let ran = ran.ends(1, &["keys have no effect", "g2048-frame.png"]);
    assert_eq!(ran.objects()[0]["games"][0]["ending"], "unfinished");
    assert_eq!(game.sandbox.run("read g2048-frame.png --json").json()["board"], board);
}

#[test]
fn ctrl_c_keeps_the_log_and_reports_the_game_so_far() {
    let game = Game::new("6x6", 4);
    let sandbox = &game.sandbox;
    let mut bot = sandbox.start(&format!("bot --url {} --log moves.jsonl --json", game.url));
    let is_log = |name: &String| name.contains("moves.jsonl") && !sandbox.text(name).is_empty();
    bot.wait_until(|| sandbox.names(".").iter().any(is_log));
    let ran = bot.signal("INT").ends(130, &[]);
    game.assert_no_misread(&ran.objects()[0]["games"][0]);
    sandbox.assert_nothing_half_written(".");
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_ends_with_a_bot_that_is_killed() {
    let game = Game::new("6x6", 4);
    let sandbox = &game.sandbox;
    let line = format!("bot --url {} --log moves.jsonl", game.url);
    let mut bot = sandbox.start_under("env TMPDIR=\"$PWD\"", &line);
    let is_log = |name: &String| name.contains("moves.jsonl") && !sandbox.text(name).is_empty();
    bot.wait_until(|| sandbox.names(".").iter().any(is_log));

    let profile =
        sandbox.names(".").into_iter().find(|name| name.starts_with("g2048-bot-")).unwrap();
    let browsers = || -> Vec<String> {
        let processes = std::fs::read_dir("/proc").unwrap().flatten();
        let lines = processes.flat_map(|one| std::fs::read_to_string(one.path().join("cmdline")));
        lines.filter(|line| line.contains(&profile)).collect()
    };
    assert!(!browsers().is_empty());
    assert!(!browsers().concat().contains("--remote-debugging-port"));
    bot.signal("KILL");
    poll("the browser", || browsers().is_empty());
}

#[test]
fn a_browser_that_does_not_start_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", "");
    sandbox.write("broken", "#!/bin/sh\necho no display >&2; exit 1");
    std::fs::set_permissions(sandbox.path("broken"), PermissionsExt::from_mode(0o755)).unwrap();
    for (browser, cause) in [("./broken", "no display"), ("./absent", "did not start")] {
        let mut bot =
            sandbox.start_under(&format!("env CHROMIUM={browser}"), "bot --url page.html");
        bot.finish().ends(1, &[browser, cause]);
    }
}

#[test]
fn a_page_that_cannot_be_opened_leaves_an_older_log_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.jsonl", "older");
    let url = format!("file://{}", sandbox.path("absent.html").display());
    sandbox.run(&format!("bot --url '{url}' --log moves.jsonl")).refused(&["cannot be opened"]);
    assert_eq!(sandbox.text("moves.jsonl"), "older");
}
