//! The manual's walk-throughs, as a reader follows them. The web tests open the page of `site.md`.

use crate::support::{Sandbox, assert_names};

fn guide(name: &str) -> String {
    let path = format!("{}/../docs/guides/{name}.md", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn blocks<'a>(guide: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = guide.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// Runs every command, and returns what each printed.
fn follow(sandbox: &Sandbox, guide: &str) -> Vec<String> {
    let run = |line: &str| {
        if let Some(folders) = line.strip_prefix("cp -r ") {
            let folders = folders.split(' ').map(|name| sandbox.path(name));
            assert!(
                std::process::Command::new("cp")
                    .arg("-r")
                    .args(folders)
                    .status()
                    .unwrap()
                    .success()
            );
            return String::new();
        }
        let line = line.strip_prefix("g2048 ").unwrap();
        let (line, file) = line.split_once(" > ").map_or((line, None), |(a, b)| (a, Some(b)));
        let printed = sandbox.run(line).ok().stdout;
        file.into_iter().for_each(|file| sandbox.write(file, &printed));
        printed
    };
    blocks(guide, "sh").into_iter().flat_map(str::lines).map(run).collect()
}

#[test]
fn an_idea_is_tested_in_a_sweep() {
    let (sandbox, guide) = (Sandbox::new(), guide("sweep"));
    sandbox.write("idea.toml", blocks(&guide, "toml")[0]);
    let printed = follow(&sandbox, &guide);
    assert!(printed[1].contains("is ahead of") || printed[1].contains("cannot tell"));
    assert_eq!(sandbox.column("runs/idea/results.csv", "seed").len(), 8);
    assert!(sandbox.has("idea.tex") && sandbox.has("idea.png"));
    assert_names(&printed[4], &["learning.lambda=0.5", "corner"]);
}

/// With a smaller network, an earlier stage and fewer games.
#[test]
fn two_agents_are_compared_by_a_stage() {
    let smaller = [
        ("4x5", "5x4"),
        ("100_000_000", "20_000"),
        ("106e6", "30000"),
        ("7680", "400"),
        ("8192", "512"),
        ("--html", "--games 20 --html"),
        ("203000", "200020"),
        ("--games 2000\n", "--games 20\n"),
        ("--games 250", "--games 20"),
        ("--margin 0\n", "--margin 0 --games 64\n"),
    ];
    let guide = smaller.iter().fold(guide("compare"), |text, (from, to)| text.replace(from, to));
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", blocks(&guide, "toml")[0]);
    let printed = follow(&sandbox, &guide);
    assert_names(&printed[1], &["survived tile sum"]);
    assert_names(&sandbox.text("runs/tuned/config.toml"), &["practice.txt"]);
    assert_names(&printed[7], &["positions, stopped at 512", "ecided after"]);
}

/// The example has a test of its own.
#[test]
fn the_learner_is_the_example() {
    let (guide, example) =
        (guide("learner"), include_str!("../../../train/examples/own_method.rs"));
    let quoted = [blocks(&guide, "rust"), blocks(&guide, "sh")].concat();
    assert_eq!(quoted.len(), 4);
    for block in quoted {
        assert!(example.contains(block), "{block}");
    }
}

#[test]
fn a_game_is_reviewed() {
    let sandbox = Sandbox::new();
    let printed = follow(&sandbox, &guide("review"));
    assert_names(&printed[1].to_lowercase(), &["accuracy", "blunder"]);
    assert!(sandbox.has("review.html"));
    assert_names(&printed[2], &["best: "]);
    assert_names(&printed[3], &["games 1-20", "stopped at 2048"]);
}

#[test]
fn a_site_is_written_and_measured() {
    let sandbox = Sandbox::new();
    let printed = follow(&sandbox, &guide("site"));
    assert!(sandbox.has("www/engine/index.js") && sandbox.has("www/index.html"));
    assert_names(&printed[1], &["4x4 hint", "100"]);
}
