//! Training configs: faults, spellings and sizes.

use crate::support::{Sandbox, assert_names, utf16};

#[test]
fn faults_name_the_file_the_line_and_the_key() {
    let cases: [(&str, &str, &[&str]); 27] = [
        ("learning", "lamda = 0.5", &["learning.lamda", "did you mean `lambda`"]),
        ("learning", "Alpha = 0.5", &["Alpha", "did you mean `alpha`"]),
        ("learning", "alpha = -1", &["learning.alpha", "-1"]),
        ("learning", "alpha = nan", &["learning.alpha"]),
        ("learning", "alpha = 0,5", &["alpha = 0,5"]),
        ("learning", "lambda = 1.5", &["learning.lambda", "0 to 1"]),
        ("learning", "rule = \"sarsa\"", &["learning.rule", "sarsa", "`td`"]),
        ("learning", "steering = 10", &["learning.steering", "learning.formation"]),
        ("learning", "formation = 'XX./...'", &["learning.formation", "2x3", "4x4"]),
        ("learning", "formation = 'X?/..'", &["learning.formation", "'?'"]),
        ("learning", "carousel_turns = 0", &["learning.carousel_turns"]),
        ("agent", "tuples = [[0, 1], [15, 16]]", &["agent.tuples", "cell 16", "4x4"]),
        ("agent", "tuples = [[0, 1, 1]]", &["agent.tuples", "cell 1 repeated"]),
        ("agent", "tuples = \"2x6\"", &["agent.tuples", "2x6", "4x6"]),
        ("learning", "epsilon = 2", &["learning.epsilon", "0 to 1"]),
        ("agent", "reward = 'merge'", &["agent.reward", "did you mean `merges`"]),
        ("agent", "features = ['emtpy']", &["agent.features", "did you mean `empty`"]),
        ("agent", "death_penalty = -100", &["agent.death_penalty", "a cost"]),
        ("agent", "goal = 512\nvalues = 'state'", &["agent.goal", "afterstates"]),
        ("agent", "tuples = 1.5", &["agent.tuples", "0123 4567"]),
        ("game", "size = \"9x9\"", &["game.size", "9x9"]),
        ("game", "four_probability = 10", &["game.four_probability", "0 to 1"]),
        ("game", "spawns = { 2 = 0.5, 8 = 0.4 }", &["game.spawns", "sum to 1"]),
        ("game", "spawns = { 3 = 1 }", &["game.spawns", "`3`", "power of two"]),
        ("game", "spawns = { 4 = 1 }\nfour_probability = 1", &["game.spawns", "only one of"]),
        ("run", "episodes = 1.5", &["run.episodes", "whole number"]),
        ("run", "episodes = 0", &["run.episodes", "above 0"]),
    ];
    let sandbox = Sandbox::new();
    for (section, line, words) in cases {
        sandbox.write("bad.toml", format!("# A comment.\n[{section}]\n\n{line}\n"));
        sandbox.run("train bad.toml").refused(&[&["bad.toml, line 4"], words].concat());
    }
    sandbox.write("bad.toml", "\n[lerning]\nalpha = 1\n");
    sandbox.run("train bad.toml").refused(&["line 2", "did you mean `learning`"]);
    sandbox.write("bad.toml", "\n[evalution]\ngames = 1\n");
    sandbox.run("train bad.toml").refused(&["line 2", "did you mean `evaluation`"]);
    assert!(!sandbox.has("runs"));
}

#[test]
fn faults_on_the_command_line_are_not_blamed_on_the_file() {
    let sandbox = Sandbox::new();
    let run = |flags: &str| sandbox.run(&format!("train tiny.toml {flags}"));
    run("--set learning.lamda=0").refused(&["as overridden", "did you mean `lambda`"]);
    run("--set run.log_moves=0").refused(&["as overridden", "run.log_moves"]);
    run("--set alpha").refused(&["KEY=VALUE"]);
    run("--minutes 0").refused(&["as overridden", "run.minutes"]);
    run("--episodes 5 --minutes 1").refused(&["--episodes", "--minutes"]);
    run("--threads 100000").refused(&["--threads"]);
    sandbox.run("train quik").refused(&["quik", "did you mean `quick`"]);
    assert!(!sandbox.has("runs"));
}

#[test]
fn a_config_that_sets_nothing_is_refused() {
    let sandbox = Sandbox::new();
    for contents in [&b""[..], b" \r\n# A comment.\n", b"\xef\xbb\xbf", &utf16("\n")] {
        sandbox.write("empty.toml", contents);
        for command in ["train", "sweep", "eval corner --config"] {
            sandbox.run(&format!("{command} empty.toml")).refused(&["empty.toml", "is empty"]);
        }
    }
}

#[test]
fn deep_nesting_is_refused_wherever_it_is_written() {
    let sandbox = Sandbox::new();
    let (key, list) = (["a"; 50_000].join("."), "[".repeat(50_000));
    let ran = sandbox.run(&format!("train tiny.toml --set {key}=1")).ends(2, &["at most 100"]);
    assert!(ran.stderr.len() < 200);
    sandbox.run(&format!("train tiny.toml --set agent.tuples={list}")).refused(&["agent.tuples"]);
    sandbox.run(&format!("train tiny.toml --set run={{{key}=1}}")).refused(&["`run`"]);
    for text in [format!("{key} = 1"), format!("[{key}]"), format!("sweep.grid.'{key}' = [1]")] {
        sandbox.write("deep.toml", text);
        sandbox.run("sweep deep.toml").refused(&["a.a.a"]);
    }
}

#[test]
fn other_spellings_give_the_clean_config() {
    let clean = "[game]\nsize = \"4x4\"\n[learning]\nrule = \"tc\"\nalpha = 2.0\n\
                 [run]\nepisodes = 1000000\n";
    let sandbox = Sandbox::new();
    let resolved = |contents: &[u8]| {
        sandbox.write("config.toml", contents);
        sandbox.run("train config.toml --dry-run").ok().stdout
    };
    let expected = resolved(clean.as_bytes());
    assert_names(&expected, &["alpha = 2.0", "episodes = 1000000", "lambda = 0.5"]);
    let changes = [
        ("\n", "\r\n"),
        ("[game]", "\u{feff}[game]"),
        ("2.0", "2"),
        ("1000000", "1e6"),
        ("1000000", "1_000_000"),
        ("4x4", "4X4"),
        ("\"4x4\"", "4"),
        ("tc", "TC"),
    ];
    for (from, to) in changes {
        assert_eq!(resolved(clean.replace(from, to).as_bytes()), expected, "{to:?}");
    }
    assert_eq!(resolved(&utf16(clean)), expected);
    assert_eq!(resolved(expected.as_bytes()), expected);
}

#[test]
fn a_dry_run_applies_the_flags_estimates_memory_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let plan = |flags: &str| sandbox.run(&format!("train quick --dry-run --json {flags}")).json();
    let coherent = plan("--minutes 2 --seed 7");
    assert_eq!((&coherent["weights"], &coherent["out"]), (&(4 << 24).into(), &"runs/quick".into()));
    assert_eq!(coherent["memory_bytes"], 12 * (4 << 24));
    let config = coherent["config"].as_str().unwrap();
    assert_names(config, &["\nminutes = 2.0", "seed = 7"]);
    assert!(!config.contains("\nepisodes"));
    assert_eq!(plan("--set learning.rule=td")["memory_bytes"], 4 * (4 << 24));
    assert_eq!(sandbox.names("."), ["tiny.toml"]);
}

#[test]
fn nine_tuples_are_refused_with_their_size() {
    let sandbox = Sandbox::new();
    let line = "train quick --set agent.tuples=[[0,1,2,3,4,5,6,7,8]]";
    sandbox.run(line).refused(&["agent.tuples", "274.9 GB"]);
    sandbox.run(&format!("{line} --dry-run")).refused(&["274.9 GB"]);
}

#[test]
#[cfg(target_os = "linux")]
fn tables_beyond_the_free_memory_are_refused_and_a_dry_run_sizes_them() {
    let sandbox = Sandbox::new();
    let line = "train quick --set agent.tuples=[[0,1,2,3,4,5,6,7]] --set learning.rule=td";
    sandbox.run_limited("-v 2000000", line).refused(&["17.18 GB"]);
    assert_names(&sandbox.run(&format!("{line} --dry-run")).ok().stdout, &["17,180 MB"]);
}
