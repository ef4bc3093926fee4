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
fn terminal() -> (File, File) {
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

fn play(device: &File, flags: &[&str]) -> Child {
    Command::new(env!("CARGO_BIN_EXE_g2048"))
        .args(["play", "--game", "1", "--agent", "corner"])
        .args(flags)
        .env("TERM", "xterm")
        .stdin(device.try_clone().unwrap())
        .stdout(device.try_clone().unwrap())
        .spawn()
        .unwrap()
}

/// What the window shows, up to the end of `words`.
fn read_until(mut window: &File, words: &str) -> String {
    let (mut shown, mut byte) = (Vec::new(), [0]);
    while !shown.ends_with(words.as_bytes()) {
        window.read_exact(&mut byte).unwrap();
        shown.extend(byte);
    }
    String::from_utf8(shown).unwrap()
}

/// The exit status, or `None` for a game that had to be killed after a minute.
fn status(mut game: Child) -> Option<i32> {
    for _ in 0..6000 {
        if game.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(10));
        }
    }
    game.kill().and_then(|()| game.wait()).unwrap().code()
}

#[test]
fn every_way_of_leaving_restores_the_terminal() {
    for (way, expected) in [("q", 0), ("\x03", 130), ("TERM", 130), ("HUP", 130)] {
        let (mut window, device) = terminal();
        let modes = || Command::new("stty").arg("-g").stdin(device.try_clone().unwrap()).output();
        let before = modes().unwrap().stdout;
        let game = play(&device, &[]);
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
    }
}

#[test]
fn closing_the_terminal_ends_the_game() {
    let (window, device) = terminal();
    let game = play(&device, &[]);
    read_until(&window, "q quit");
    drop(window);
    assert_eq!(status(game), Some(130));
}

#[test]
fn the_printed_command_repeats_a_game_with_other_spawns() {
    let (mut window, device) = terminal();
    let game = play(&device, &["--spawns", "8:0.75,16:0.25"]);
    read_until(&window, "q quit");
    window.write_all(b"asdwasdwq").unwrap();
    read_until(&window, " replay ");
    let flags = read_until(&window, "\n");
    let result = read_until(&window, " moves").replace('\r', "");
    assert_eq!(status(game), Some(0));

    let repeat = |flags: &str| Sandbox::new().run(&format!("replay {}", flags.trim()));
    assert_eq!(repeat(&flags).ok().stdout.trim(), result.trim());
    let board = repeat(&format!("--json {flags}")).json()["board"].take();
    let tiles = serde_json::from_value::<Vec<Vec<u64>>>(board).unwrap().concat();
    assert!(tiles.iter().all(|tile| tile % 8 == 0), "{tiles:?}");
}
