//! Neural policies, with the feature that runs them and without it.

use crate::support::{Sandbox, assert_names};

const TINY: &str = r#"[game]
size = "2x3"

[agent]
kind = "policy"
ranks = 8
layers = [8]

[learning]
games = 32
batch = 16

[run]
moves = 2048
threads = 1
log_moves = 512

[evaluation]
games = 10
"#;

pub const PPO: &str = "--set learning.method=ppo";
#[cfg(feature = "policy")]
pub const TD: &str = "--set learning.method=td";
#[cfg(feature = "policy")]
pub const DISTILL: &str = "--set distill.teacher=expectimax:depth=1";

/// With `policy.toml`, and in `stored` a run from the first version of the format.
pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policy.toml", TINY);
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/policy-run-v1");
    std::fs::create_dir(sandbox.path("stored")).unwrap();
    for entry in std::fs::read_dir(stored).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), sandbox.path("stored").join(entry.file_name())).unwrap();
    }
    sandbox
}

#[test]
fn faults_in_a_config_are_named() {
    let sandbox = sandbox();
    let cases: [(&str, &[&str]); 13] = [
        ("agent.kind=polcy", &["agent.kind", "did you mean `policy`"]),
        ("agent.layer=[8]", &["did you mean `layers`"]),
        ("agent.tuples=4x6", &["unknown key `tuples`"]),
        ("agent.layers=[8,0]", &["agent.layers", "from 1 to 4096"]),
        ("agent.convolutions=[4,4]", &["agent.convolutions", "too small"]),
        ("learning.alpha=nan", &["learning.alpha", "from 0 to 1"]),
        ("learning.batch=33", &["learning.batch", "`learning.games`"]),
        ("learning.device=tpu", &["learning.device", "`cuda`"]),
        ("distill.temperature=0", &["distill.temperature"]),
        ("distill.thinning=1", &["distill.thinning"]),
        ("agent.downgrade_gap=12", &["agent.downgrade_gap", "a tile"]),
        ("td.lambda=0", &["`td`", "learning.method"]),
        ("ppo.clip=0.1", &["`ppo`", "learning.method"]),
    ];
    for (setting, words) in cases {
        sandbox.run(&format!("train policy.toml --set {setting}")).refused(words);
    }
    assert!(!sandbox.has("runs"));
}

#[test]
fn every_build_describes_a_policy_and_keeps_it_apart_from_n_tuple_networks() {
    let sandbox = sandbox();
    let facts = sandbox.run("inspect stored --json").json();
    assert_eq!((&facts["kind"], &facts["layers"]), (&"policy".into(), &[8].into()));
    let plan = sandbox.run(&format!("train policy.toml {PPO} --dry-run --json")).json();
    assert_eq!((&plan["weights"], &facts["weights"]), (&890.into(), &890.into()));
    assert_names(plan["config"].as_str().unwrap(), &["[ppo]", "discount = 0.995"]);

    sandbox.run("export stored --out a.hint").refused(&["neural policy"]);
    sandbox.run("train tiny.toml --init stored").refused(&["neural policy", "n-tuple"]);
    sandbox.run("train tiny.toml --out stored --resume").refused(&["another network"]);
}

#[test]
#[cfg(not(feature = "policy"))]
fn a_lean_build_prints_the_command_that_adds_policies() {
    let sandbox = sandbox();
    for line in ["train policy-ppo", "eval stored", "hint '2 0 0/0 0 0' --agent stored"] {
        sandbox.run(line).refused(&["cargo install --locked --path cli --features full"]);
    }
    assert!(!sandbox.has("runs"));
}

#[cfg(feature = "policy")]
mod running {
    use super::*;
    use crate::support::{ENDLESS, number};

    #[test]
    fn games_start_from_a_set_and_carry_on_after_a_resume() {
        let sandbox = sandbox();
        sandbox.write("late.txt", "64 32 16/8 0 0");
        let train = |flags: &str| {
            let line =
                format!("train policy.toml {PPO} --set learning.starts=late.txt {flags} --json");
            number(&sandbox.run(&line).json()["episodes"])
        };
        assert!(train("--out whole") > 1.3 * train("--out none --set learning.starts_share=0"));
        train("--out halves --set run.moves=1024");
        train("--out halves --resume");
        assert!(
            sandbox.bytes("whole/model.safetensors") == sandbox.bytes("halves/model.safetensors")
        );
    }

    #[test]
    fn an_interrupted_run_carries_on_to_the_same_weights() {
        for method in [PPO, TD, DISTILL, &format!("{DISTILL} --set distill.thinning=0.5")] {
            let sandbox = sandbox();
            let mut run = sandbox.start(&format!("train policy.toml --out run {method} {ENDLESS}"));
            run.wait_until(|| sandbox.text("run/metrics.csv").lines().count() > 3);
            run.signal("INT").ends(130, &["--resume"]);
            let (earlier, saved) =
                (sandbox.text("run/metrics.csv"), sandbox.run("inspect run --json"));

            let total = format!("--set run.moves={}", number(&saved.json()["moves"]) + 2048.0);
            sandbox.run(&format!("train run --resume {total}")).ok();
            sandbox.run(&format!("train policy.toml --out unbroken {method} {total}")).ok();
            let model = |run: &str| sandbox.bytes(&format!("{run}/model.safetensors"));
            assert!(model("run") == model("unbroken"), "{method}");
            assert!(sandbox.text("run/metrics.csv").starts_with(&earlier));
            assert!(sandbox.numbers("run/metrics.csv", "moves").is_sorted_by(|a, b| a < b));
            assert!(sandbox.has("run/best.safetensors"));
        }
    }

    #[test]
    fn a_run_of_the_first_version_resumes_and_can_start_another() {
        let sandbox = sandbox();
        let tensors = |run: &str| {
            let bytes = sandbox.bytes(&format!("{run}/model.safetensors"));
            bytes[bytes.len() - 4 * 890..].to_vec()
        };
        let before = tensors("stored");
        let still = "--init stored --set learning.alpha=0";
        sandbox.run(&format!("train policy.toml --out copy {DISTILL} {still}")).ok();
        assert!(tensors("copy") == before);

        let outcome = sandbox.run("train stored --resume --set run.moves=4096 --json").json();
        assert!(outcome["moves"] == 4096 && tensors("stored") != before);
        assert_eq!(
            sandbox.numbers("stored/metrics.csv", "moves"),
            [1, 2, 3, 4, 5, 6, 7, 8].map(|n| 512 * n)
        );
    }

    #[test]
    fn what_does_not_fit_a_run_is_refused_and_harms_nothing() {
        let sandbox = sandbox();
        let train = |flags: &str| sandbox.run(&format!("train policy.toml {flags}"));
        train("--set distill.teacher=corne").refused(&["distill.teacher", "did you mean `corner`"]);
        train("--set distill.teacher=stored --set game.size=3x3").refused(&["2x3", "not 3x3"]);
        if !cfg!(feature = "cuda") {
            train("--set learning.device=cuda").refused(&["--features cuda"]);
            sandbox.run("eval stored:device=cuda").refused(&["--features cuda"]);
        }
        sandbox.run("eval stored:device=tpu").refused(&["`tpu`", "`wgpu`"]);
        sandbox.run("eval corner:device=wgpu").refused(&["only a neural policy"]);
        assert!(!sandbox.has("runs"));

        let before = sandbox.bytes("stored/checkpoint.safetensors");
        train("--init stored --set agent.layers=[9]").refused(&["another network", "layers = [8]"]);
        for change in ["agent.layers=[9]", "learning.games=64"] {
            let key = change.split('=').next().unwrap();
            sandbox.run(&format!("train stored --resume --set {change}")).refused(&[key]);
        }
        train(&format!("--out own {DISTILL}")).ok();
        sandbox.run("train own --resume --set distill.teacher=own").refused(&["would replace"]);
        assert!(sandbox.bytes("stored/checkpoint.safetensors") == before);
    }

    #[test]
    fn a_policy_plays_searches_and_hints_alike_on_any_number_of_threads() {
        let sandbox = sandbox();
        let games = |threads: u32| {
            let line = format!("eval stored stored:depth=2 --games 1-120 --threads {threads}");
            let report = sandbox.run(&format!("{line} --csv games.csv --json")).json();
            for agent in report["agents"].as_array().unwrap() {
                assert_eq!(
                    (&agent["illegal"], &agent["training_moves"]),
                    (&0.into(), &2048.into())
                );
            }
            sandbox.text("games.csv")
        };
        assert_eq!(games(1), games(3));
        let hint = sandbox.run("hint '2 4 131072/0 0 0' --agent stored --json").json();
        assert!(hint["move"] == "down" && hint["moves"]["down"]["value"].is_f64(), "{hint}");
    }

    #[test]
    fn a_value_head_that_never_learned_gives_no_values_no_grades_and_no_search() {
        let sandbox = sandbox();
        sandbox.run(&format!("train policy.toml --out own {DISTILL}")).ok();
        let hint = sandbox.run("hint '2 4 8/0 0 0' --agent own --json").json();
        assert!(hint["unit"].is_null() && hint["moves"]["down"]["value"].is_null(), "{hint}");
        sandbox.run("analyse --size 2x3 --game 1 --moves RLRL --agent own").refused(&["no values"]);
        sandbox.run("eval own:depth=2").refused(&["value head has learned nothing"]);
    }

    #[test]
    fn the_shipped_policies_keep_their_strength() {
        let sandbox = Sandbox::new();
        for (name, least) in
            [("policy-4x4", 120_000.0), ("policy-td-4x4", 40_000.0), ("policy-ppo-4x4", 15_000.0)]
        {
            let model = format!("{}/../checkpoints/{name}.safetensors", env!("CARGO_MANIFEST_DIR"));
            let report = sandbox.run(&format!("eval '{model}' --games 1-20 --json")).json();
            assert!(number(&report["agents"][0]["score"]["mean"]) > least, "{name}: {report}");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn memory_stays_flat() {
        for method in [PPO, DISTILL] {
            let sandbox = sandbox();
            let flags = format!("{method} {ENDLESS} --threads 2 --set agent.layers=[64]");
            let mut run = sandbox.start(&format!("train policy.toml --out run {flags}"));
            let mut kilobytes_after = |rows: usize| -> u64 {
                run.wait_until(|| sandbox.text("run/metrics.csv").lines().count() > rows);
                let status = std::fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap();
                let line = status.lines().find(|line| line.starts_with("RssAnon")).unwrap();
                line.split_whitespace().nth(1).unwrap().parse().unwrap()
            };
            // 3,200 updates lie between the two, so a leak of a kilobyte in each would show.
            let (early, late) = (kilobytes_after(20), kilobytes_after(120));
            assert!(late < early + 3000, "{method}: from {early} kB to {late} kB");
        }
    }
}
