//! `eval`: its outputs, limits and configs.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_names, number};

#[test]
fn json_and_csv_describe_the_same_games() {
    let sandbox = Sandbox::new();
    let report = sandbox.run("eval corner random --games 11-60 --csv games.csv --json").json();
    assert_eq!(report["size"], "4x4");
    for (place, name) in ["corner", "random"].into_iter().enumerate() {
        let column = |title| sandbox.numbers("games.csv", title)[50 * place..][..50].to_vec();
        assert_eq!(sandbox.column("games.csv", "agent")[50 * place], name);
        assert_eq!(column("game"), Vec::from_iter(11..=60));
        let mut scores = column("score");
        scores.sort_unstable();
        let reached = column("max_tile").iter().filter(|&&tile| tile >= 128).count();
        let expected = [
            ("/agent", json!(name)),
            ("/games", json!(50)),
            ("/moves", json!(column("moves").iter().sum::<u64>())),
            ("/truncated", json!(0)),
            ("/score/mean", json!(scores.iter().sum::<u64>() as f64 / 50.0)),
            ("/score/median", json!((scores[24] + scores[25]) as f64 / 2.0)),
            ("/score/max", json!(scores[49])),
            ("/reach/128/rate", json!(reached as f64 / 50.0)),
            ("/reach/2048/rate", json!(0.0)),
        ];
        let agent = &report["agents"][place];
        for (key, value) in expected {
            assert_eq!(agent.pointer(key), Some(&value), "{key}");
        }
        for (estimate, key) in [(&agent["score"], "mean"), (&agent["reach"]["128"], "rate")] {
            let [low, high] = [0, 1].map(|end| number(&estimate["ci95"][end]));
            assert!((low..=high).contains(&number(&estimate[key])) && low < high);
        }
        assert!(agent["seconds"].is_f64());
    }
}

#[test]
fn limits_cut_games_short() {
    let sandbox = Sandbox::new();
    let truncated = |flags: &str| {
        let line = format!("eval corner --games 1-20 --csv games.csv --json {flags}");
        assert_eq!(sandbox.run(&line).json()["agents"][0]["truncated"], 20);
        assert_eq!(sandbox.column("games.csv", "truncated"), ["true"; 20]);
    };
    truncated("--max-moves 10");
    assert_eq!(sandbox.numbers("games.csv", "moves"), [10; 20]);
    truncated("--size 5 --stop-at 64");
    assert_eq!(sandbox.numbers("games.csv", "max_tile"), [64; 20]);
    let endless = sandbox.run("eval random --size 8 --games 1-1 --json").json();
    assert_eq!(endless["agents"][0]["moves"], 100_000);
    assert_eq!(endless["agents"][0]["reach"]["131072"]["rate"], 1.0);
}

#[test]
fn bad_flags_are_refused_before_any_game() {
    let sandbox = Sandbox::new();
    let eval = |flags: &str| sandbox.run(&format!("eval corner {flags}"));
    eval("--games 10-1").refused(&["10-1", "lower one first"]);
    eval("--games 1-99999999999999999999").refused(&["--games"]);
    eval("--size 1x4").refused(&["1x4"]);
    eval("--stop-at 1000").refused(&["power of two"]);
    eval("--max-moves 0").refused(&["--max-moves"]);
    eval("--four-probability -0.1").refused(&["-0.1"]);
    for place in ["absent/games.csv", "absent/", "absent/.", "tiny.toml/games.csv", "."] {
        eval(&format!("--games 1-4000000000 --csv {place}")).refused(&[place]);
    }
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let sandbox = Sandbox::trained();
    sandbox.run("solve --size 2x2 --out small.exact").ok();
    sandbox.write("own.toml", "agents = ['corner']\nexact = 'small.exact'");
    std::os::unix::fs::symlink("run/model.safetensors", sandbox.path("link")).unwrap();
    let stored =
        || (sandbox.snapshot("run"), sandbox.bytes("small.exact"), sandbox.bytes("own.toml"));
    let before = stored();
    let lines = [
        "run/model.safetensors --csv run/model.safetensors",
        "corner run:depth=2 --html link",
        "run --csv run/../run/metrics.csv",
        "corner --exact small.exact --csv ./small.exact",
        "--config own.toml --html small.exact",
        "--config own.toml --csv own.toml",
        "corner --csv x --html ./x",
    ];
    for line in lines {
        sandbox.run(&format!("eval {line}")).refused(&["would replace"]);
    }
    assert!(stored() == before && !sandbox.has("x"));
    sandbox.assert_nothing_half_written(".");
}

#[test]
fn results_are_printed_even_if_the_page_cannot_be_written() {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.run_limited("-f 8", "eval corner --games 1-5 --csv g.csv --html r.html --json");
    assert_eq!(ran.ends(1, &["r.html"]).objects()[0]["agents"][0]["games"], 5);
    assert!(sandbox.numbers("g.csv", "game").len() == 5 && !sandbox.has("r.html"));
}

#[test]
fn new_tiles_come_from_the_flag_or_else_the_config() {
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", "agents = ['corner']\ngames = '1-20'\nspawns = { 8 = 1 }");
    let report = |flags: &str| sandbox.run(&format!("eval --config c.toml --json {flags}")).json();
    let score = |flags: &str| report(flags)["agents"][0]["score"]["max"].as_u64().unwrap();
    // A game of 8s is the game of 2s with every tile four times as large.
    assert_eq!(score(""), 4 * score("--four-probability 0"));
    assert_eq!(score("--spawns 16:1"), 2 * score(""));
    assert_eq!(report("")["spawns"], serde_json::json!({"8": 1.0}));
    assert_names(&sandbox.run("eval --config c.toml").ok().stdout, &["new tiles 8:1"]);
    sandbox.write("c.toml", "agents = ['corner']\nfour_probability = 0\nspawns = '8:1'");
    sandbox.run("eval --config c.toml").refused(&["c.toml", "only one of"]);
    sandbox.run("eval corner --spawns 2:0.5,6:0.5").refused(&["`6` cannot spawn"]);
}

#[test]
fn few_games_claim_no_certainty() {
    let sandbox = Sandbox::new();
    let text = sandbox.run("eval corner builtin:depth=1 corner --games 1-2").ok().stdout;
    assert_names(&text, &["+100.0 (-31.5 to +100.0)", "+0.0 (-65.8 to +65.8)"]);
    assert!(!text.contains("± 0"), "{text}");
}

#[test]
fn a_hint_file_gets_a_note() {
    let sandbox = Sandbox::trained();
    sandbox.run("export run --out site.hint --nodes 70").ok();
    sandbox.run("eval site.hint --games 1-2").ends(0, &["depth=1", "site.hint:nodes=70"]);
    assert_eq!(sandbox.run("eval site.hint:depth=1 --games 7-7").ok().stderr, "");
}

#[test]
fn billions_of_games_run_in_bounded_memory_until_interrupted() {
    let sandbox = Sandbox::new();
    sandbox.write("games.csv", "old");
    let mut eval =
        sandbox.start("eval random --size 2 --games 1-4000000000 --threads 2 --csv games.csv");
    let written = || sandbox.path(&sandbox.partial(".", "games.csv")?).metadata().ok();
    // Over a million rows, whose results would take more than the bound below.
    eval.wait_until(|| written().is_some_and(|file| file.len() > 50_000_000));
    if cfg!(target_os = "linux") {
        let status = std::fs::read_to_string(format!("/proc/{}/status", eval.id())).unwrap();
        let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
        assert!(peak.parse::<u64>().unwrap() < 64_000, "{peak} kB");
    }
    assert_eq!(eval.signal("INT").ends(130, &[]).stdout, "");
    assert_eq!(sandbox.text("games.csv"), "old");
    sandbox.assert_nothing_half_written(".");
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_terminal_interrupts_except_under_nohup() {
    let sandbox = Sandbox::new();
    let written = || -> u64 {
        let partial = sandbox.names(".").into_iter().find(|name| name.ends_with(".partial"));
        partial.and_then(|name| sandbox.path(&name).metadata().ok()).map_or(0, |file| file.len())
    };
    let line = "eval random --size 2 --games 1-4000000000 --threads 1 --csv games.csv";
    let mut eval = sandbox.start_under("env --default-signal=HUP", line);
    eval.wait_until(|| written() > 0);
    eval.signal("HUP").ends(130, &[]);
    sandbox.assert_nothing_half_written(".");

    let mut eval = sandbox.start_under("nohup", line);
    eval.wait_until(|| written() > 0);
    eval.send("HUP");
    let before = written();
    eval.wait_until(|| written() > before + 3_000_000);
    eval.signal("TERM").ends(130, &[]);
}

#[test]
fn names_stay_text_in_csv_and_markdown() {
    let sandbox = Sandbox::trained();
    for name in ["=1+1", "@sum,\"x\"", "<script>|a"] {
        sandbox.write(name, sandbox.bytes("run/model.safetensors"));
    }
    let line = "eval =1+1 '@sum,\"x\"' <script>|a --games 1-1 --csv games.csv --markdown";
    let markdown = sandbox.run(line).ok().stdout;
    assert_names(&sandbox.text("games.csv"), &["\n'=1+1,1,", "\n\"'@sum,\"\"x\"\"\",1,"]);
    assert_names(&markdown, &["| agent | mean score |", "|---|---:|", "| &lt;script>\\|a |"]);
    assert!(!markdown.contains("<script>"));

    sandbox.write("~~$a$\x1b[2J\r", sandbox.bytes("run/model.safetensors"));
    sandbox.write(
        "c.toml",
        r#"title = "\u0007~~t~~"
agents = ["~~$a$\u001b[2J\r"]"#,
    );
    let print =
        |flag: &str| sandbox.run(&format!("eval --config c.toml --games 1-1 {flag}")).ok().stdout;
    assert_names(&print("--markdown"), &[r"\~\~t\~\~", r"| \~\~\$a\$ \[2J  |"]);
    assert!(!(print("") + &print("--markdown")).contains(['\x07', '\r']));
}

const SIZES: &str = r#"agents = ["random", "corner"]
games = "1-30"

[[evaluation]]
title = "Small"
size = "3x3"

[[evaluation]]
size = 5
agents = ["alternate"]
stop_at = 32
"#;

#[test]
fn a_config_holds_several_sizes_and_flags_override_it() {
    let sandbox = Sandbox::new();
    sandbox.write("sizes.toml", SIZES);
    let scores = |report: &Value| -> Vec<Value> {
        report["agents"].as_array().unwrap().iter().map(|agent| agent["score"].clone()).collect()
    };
    let all = sandbox.run("eval --config sizes.toml --json --csv games.csv").json();
    for (place, flags) in
        ["random corner --size 3", "alternate --size 5 --stop-at 32"].iter().enumerate()
    {
        let alone = sandbox.run(&format!("eval {flags} --games 1-30 --json")).json();
        assert_eq!(scores(&all["evaluations"][place]), scores(&alone));
    }
    assert_eq!(sandbox.column("games.csv", "size"), [&["3x3"; 60][..], &["5x5"; 30]].concat());
    let markdown = sandbox.run("eval --config sizes.toml --games 1-5 --markdown").ok().stdout;
    assert_names(&markdown, &["### Small", "3x3, games 1-5", "5x5, games 1-5, stopped at 32"]);
}

#[test]
fn a_fault_anywhere_in_a_config_is_found_before_any_game() {
    let sandbox = Sandbox::new();
    let cases: [(&str, &str, &[&str]); 5] = [
        ("stop_at", "stopat", &["line 11", "did you mean `stop_at`"]),
        ("32", "33", &["line 11", "stop_at"]),
        ("alternate", "alternat", &["line 10", "did you mean `alternate`"]),
        ("corner", "cornr", &["line 1:", "did you mean `corner`"]),
        ("1-30", "30-1", &["line 2", "30-1"]),
    ];
    for (from, to, words) in cases {
        sandbox.write("bad.toml", SIZES.replace(from, to));
        let ran = sandbox.run("eval --config bad.toml --games 1-4000000000");
        ran.refused(&[&["bad.toml"], words].concat());
    }
    sandbox.write("good.toml", SIZES);
    sandbox.run("eval --config good.toml --stop-at 33").refused(&["as overridden", "stop_at"]);
}

#[test]
fn one_number_is_that_many_games() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", "agents = ['corner']\ngames = 12");
    for (flags, range) in [
        ("corner --games 12", "1-12"),
        ("--config e.toml", "1-12"),
        ("corner --games 12-12", "12-12"),
    ] {
        assert_eq!(sandbox.run(&format!("eval {flags} --json")).json()["game_range"], range);
    }
}

#[test]
fn the_paired_rate_is_that_of_the_tile_asked_for_and_a_move_takes_the_mean_time() {
    let sandbox = Sandbox::new();
    let line = "eval random corner --games 200 --stop-at 128";
    let agents = sandbox.run(&format!("{line} --json")).json()["agents"].take();
    let rate = |agent: usize| agents[agent]["reach"]["128"]["rate"].as_f64().unwrap();
    let difference = &agents[1]["difference"];
    assert!(rate(1) > rate(0) && difference["tile"] == 128);
    assert!((difference["goal_rate"]["mean"].as_f64().unwrap() - (rate(1) - rate(0))).abs() < 1e-9);
    let text = sandbox.run(line).ok().stdout;
    assert!(text.contains("128 against first") && text.contains("mean move"), "{text}");
}
