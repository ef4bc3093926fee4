//! `plot`.

use crate::support::{Sandbox, assert_names};

#[test]
fn runs_and_sweeps_are_drawn_as_svg_and_png() {
    let sandbox = Sandbox::trained();
    sandbox.write(
        "grid.toml",
        sandbox.text("tiny.toml") + "[sweep]\ngames = '1-5'\ngrid = { learning.lambda = [0, 1] }",
    );
    sandbox.run("sweep grid.toml --out grid").ok();
    sandbox.run("plot run:name=<b> grid --out a.svg --out a.PNG --x time").ok();
    let svg = sandbox.text("a.svg");
    assert_names(&svg, &["&lt;b&gt;", "learning.lambda=1", "seconds of training"]);
    assert_eq!(svg.matches("opacity=\"0.2\"").count(), 2, "only settings with seeds have a band");
    assert!(sandbox.bytes("a.PNG").starts_with(b"\x89PNG"));

    sandbox.run("plot run/metrics.csv --out b.svg --y train_goal_rate --x episodes --log-x").ok();
    assert_names(&sandbox.text("b.svg"), &["100%", "episodes (log scale)"]);
}

#[test]
fn a_figure_that_cannot_be_drawn_replaces_nothing() {
    let sandbox = Sandbox::trained();
    sandbox.run("train tiny.toml --out blind --set evaluation.games=0").ok();
    sandbox.write("a.svg", "old");
    std::os::unix::fs::symlink("run/metrics.csv", sandbox.path("link.svg")).unwrap();
    let cases: [(&str, &[&str]); 7] = [
        ("run --y score", &["--y", "`train_score`"]),
        ("run --x games", &["--x", "`episodes`"]),
        ("blind --y eval_score", &["has logged any `eval_score`"]),
        ("nowhere", &["nowhere/metrics.csv"]),
        ("run:depth=2", &["only the option `name`"]),
        ("run --out b.jpg", &["b.jpg", ".png"]),
        ("run --out link.svg", &["would replace"]),
    ];
    for (words, cause) in cases {
        sandbox.run(&format!("plot --out a.svg {words}")).refused(cause);
    }
    assert_eq!(sandbox.text("a.svg"), "old");
}
