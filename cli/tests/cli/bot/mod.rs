//! `g2048 read`, `hint --image` and `g2048 bot`, with the features that run them and without.

#[cfg(feature = "bot")]
mod browser;
#[cfg(feature = "desktop")]
mod desktop;
#[cfg(feature = "bot")]
mod game;

use crate::support::Sandbox;

#[test]
fn bad_flags_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", "");
    let cases: [(&str, &[&str]); 7] = [
        ("", &["--url", "--desktop"]),
        ("--url page.html --desktop", &["--url", "--desktop"]),
        ("--url absent.html", &["absent.html", "http://"]),
        ("--url page.html --games 0", &["--games"]),
        ("--url page.html --stop-at 1000", &["--stop-at", "a tile"]),
        ("--url page.html --window 10x10", &["--window", "200"]),
        ("--url page.html --on-win dance", &["continue", "stop"]),
    ];
    for (flags, words) in cases {
        sandbox.run(&format!("bot {flags}")).refused(words);
    }
}

#[test]
#[cfg(not(feature = "bot"))]
fn a_lean_build_prints_the_command_that_adds_the_bot() {
    for line in ["read shot.png", "hint --image shot.png", "bot --url tiny.toml"] {
        Sandbox::new().run(line).refused(&["cargo install --locked --path cli --features bot"]);
    }
}

#[test]
#[cfg(not(feature = "desktop"))]
fn a_build_without_the_desktop_prints_the_command_that_adds_it() {
    let words = ["cargo install --locked --path cli --features desktop"];
    Sandbox::new().run("bot --desktop").refused(&words);
}

#[test]
#[cfg(feature = "bot")]
fn files_that_hold_no_board_are_refused() {
    let sandbox = Sandbox::new();
    let blank = g2048_bot::Picture::from_rgb(300, 200, vec![240; 300 * 200 * 3]).unwrap().png();
    sandbox.write("blank.png", &blank);
    sandbox.write("cut.png", &blank[..blank.len() / 2]);
    let causes = [
        ("absent.png", "No such file"),
        ("tiny.toml", "not a PNG or JPEG"),
        ("cut.png", "damaged"),
        ("/dev/zero", "100 MB"),
        ("blank.png", "no board found"),
    ];
    for (file, cause) in causes {
        for command in ["read --json", "hint --image"] {
            sandbox.run(&format!("{command} {file}")).refused(&[file, cause]);
        }
    }

    sandbox.run("read blank.png --debug seen.png").refused(&["no board found"]);
    assert!(sandbox.bytes("seen.png").starts_with(b"\x89PNG"));
    sandbox.run("read blank.png --debug ./blank.png").refused(&["would replace"]);
}

#[test]
#[cfg(feature = "bot")]
fn no_output_of_the_bot_replaces_an_input_or_another_output() {
    let sandbox = Sandbox::trained();
    sandbox.write("my page.html", "page");
    let address = format!("file://{}?seed=1", sandbox.path("my%20page.html").display());
    for flags in [
        "--url 'my page.html' --log './my page.html'",
        &format!("--url '{address}' --frame 'my page.html'"),
        "--url 'my page.html' --agent run --frame run/model.safetensors",
        "--url 'my page.html' --log x --frame ./x",
    ] {
        sandbox.run(&format!("bot {flags}")).refused(&["would replace"]);
    }
    assert_eq!(sandbox.text("my page.html"), "page");
}
