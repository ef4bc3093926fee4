//! `play`, on a pseudo-terminal.

use std::ffi::CStr;
use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::process::{Child, Command};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::Duration;

use crate::support::Sandbox;

/// The side of a terminal that its window holds, and the side that programs use.
#[allow(unsafe_code, reason = "the standard library has no pseudo-terminals")]
pub fn terminal() -> (File, File) {
    static NAMING: Mutex<()> = Mutex::new(());
    let open = |path: &str| {
        OpenOptions::new().read(true).write(true).custom_flags(libc::O_NOCTTY).open(path).unwrap()
    };
    let (window, _naming) = (open("/dev/ptmx"), NAMING.lock());
    // SAFETY: the descriptor is open, and the lock guards the static buffer of `ptsname`.
    let name = unsafe {
        assert_eq!((libc::grantpt(window.as_raw_fd()), libc::unlockpt(window.as_raw_fd())), (0, 0));
        CStr::from_ptr(libc::ptsname(window.as_raw_fd()))
    };
    (window, open(name.to_str().unwrap()))
}

fn play(sandbox: &Sandbox, device: &File, flags: &[&str]) -> Child {
    start(sandbox, device, &[&["play", "--game", "1", "--agent", "corner"], flags].concat())
}

pub fn start(sandbox: &Sandbox, device: &File, words: &[&str]) -> Child {
    Command::new(env!("CARGO_BIN_EXE_g2048"))
        .args(words)
        .current_dir(sandbox.path("."))
        .env("G2048_GAMES", "games")
        .env("TERM", "xterm")
        .stdin(device.try_clone().unwrap())
        .stdout(device.try_clone().unwrap())
        .spawn()
        .unwrap()
}

/// What the window shows, up to the end of `words`.
pub fn read_until(mut window: &File, words: &str) -> String {
    let (mut shown, mut byte) = (Vec::new(), [0]);
    while !shown.ends_with(words.as_bytes()) {
        window.read_exact(&mut byte).unwrap();
        shown.extend(byte);
    }
    String::from_utf8(shown).unwrap()
}

/// The exit status, or `None` for a game that had to be killed after a minute.
pub fn status(mut game: Child) -> Option<i32> {
    for _ in 0..6000 {
        if game.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(10));
        }
    }
    game.kill().and_then(|()| game.wait()).unwrap().code()
}

fn saved_moves(sandbox: &Sandbox, file: &str) -> String {
    sandbox.run(&format!("replay {file} --json")).json()["moves"].as_str().unwrap().to_owned()
}

/// Runs a command on a terminal and presses keys, the last of which leaves. Gives what it then prints.
fn session(sandbox: &Sandbox, line: &str, keys: &str, meanwhile: impl FnOnce()) -> String {
    let (mut window, device) = terminal();
    let game = start(sandbox, &device, &line.split(' ').collect::<Vec<_>>());
    read_until(&window, "q quit");
    meanwhile();
    window.write_all(keys.as_bytes()).unwrap();
    read_until(&window, "\x1b[?1049l");
    let printed = read_until(&window, " after ") + &read_until(&window, " moves");
    assert_eq!(status(game), Some(0));
    printed
}

#[test]
fn a_game_is_carried_on_in_its_file_and_no_other_is_written_over() {
    let sandbox = Sandbox::new();
    let (first, second) = ("games/play/4x4-game1.json", "games/play/4x4-game1-2.json");
    assert!(
        session(&sandbox, "play --game 1", "asq", || ()).contains(&format!("--resume {first}"))
    );
    session(&sandbox, "play --resume", "dq", || ());
    assert_eq!(saved_moves(&sandbox, first), "LDR");
    session(&sandbox, &format!("play {first} --at 1"), "dnq", || ());
    assert_eq!([first, second].map(|file| saved_moves(&sandbox, file)), ["LDR", "LR"]);

    let other_process = || sandbox.write(second, sandbox.bytes(first));
    session(&sandbox, &format!("play --resume {second}"), "sq", other_process);
    assert_eq!(saved_moves(&sandbox, second), "LDR");
    assert_eq!(saved_moves(&sandbox, "games/play/4x4-game1-2-2.json"), "LRD");
}

#[test]
fn a_record_is_stepped_through_both_ways() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "game.json",
        sandbox.run("replay --game 1 --agent corner --max-moves 40 --json").stdout,
    );
    // To the middle, ten on, and one back.
    let printed = session(&sandbox, "replay game.json", "5\x1b[B\x1b[Dq", || ());
    let expected = sandbox.run("replay game.json --at 29").stdout;
    assert!(printed.replace('\r', "").ends_with(expected.trim_end()), "{printed}");
}

#[test]
fn every_way_of_leaving_restores_the_terminal_and_saves() {
    for (way, expected) in [("q", 0), ("\x03", 130), ("TERM", 130), ("HUP", 130)] {
        let (mut window, device) = terminal();
        let modes = || Command::new("stty").arg("-g").stdin(device.try_clone().unwrap()).output();
        let before = modes().unwrap().stdout;
        let sandbox = Sandbox::new();
        let game = play(&sandbox, &device, &["--moves", "LD"]);
        read_until(&window, "q quit");
        assert_ne!(modes().unwrap().stdout, before);
        if way.len() == 1 {
            window.write_all(way.as_bytes()).unwrap();
        } else {
            let kill = format!("kill -s {way} {}", game.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }
        assert_eq!(status(game), Some(expected), "{way}");
        assert_eq!(modes().unwrap().stdout, before, "{way}");
        assert!(read_until(&window, "To repeat this game").contains("\x1b[?1049l"), "{way}");
        assert_eq!(saved_moves(&sandbox, "games/play/4x4-game1.json"), "LD", "{way}");
    }
}

#[test]
fn closing_the_terminal_ends_the_game() {
    let (window, device) = terminal();
    let sandbox = Sandbox::new();
    let game = play(&sandbox, &device, &["--moves", "LD", "--save", "mine.json"]);
    read_until(&window, "q quit");
    drop(window);
    assert_eq!(status(game), Some(130));
    assert_eq!(saved_moves(&sandbox, "mine.json"), "LD");
}

#[test]
fn the_printed_command_repeats_a_game_with_other_spawns() {
    let (mut window, device) = terminal();
    let sandbox = Sandbox::new();
    let game =
        play(&sandbox, &device, &["--spawns", "8:0.75,16:0.25", "--board", "8 0 0/0 16 0/0 0 0"]);
    read_until(&window, "q quit");
    window.write_all(b"asdwasdwq").unwrap();
    read_until(&window, " replay ");
    let flags = read_until(&window, "\n");
    read_until(&window, " analyse ");
    read_until(&window, "\n");
    let result = read_until(&window, " moves").replace('\r', "");
    assert_eq!(status(game), Some(0));

    let repeat = |flags: &str| sandbox.run(&format!("replay {}", flags.trim()));
    assert_eq!(repeat(&flags).ok().stdout.trim(), result.trim());
    let board = repeat(&format!("--json {flags}")).json()["board"].take();
    let tiles = serde_json::from_value::<Vec<Vec<u64>>>(board).unwrap().concat();
    assert!(tiles.iter().all(|tile| tile % 8 == 0), "{tiles:?}");
}

#[test]
fn a_game_that_cannot_be_saved_is_a_failure() {
    let (mut window, device) = terminal();
    let sandbox = Sandbox::new();
    sandbox.write("games", "a file, where the folder should be");
    let game = play(&sandbox, &device, &["--moves", "LD"]);
    read_until(&window, "q quit");
    window.write_all(b"q").unwrap();
    read_until(&window, "To repeat this game");
    assert_eq!(status(game), Some(1));
}
