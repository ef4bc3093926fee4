//! Runs that are stopped, killed or out of disk, and then carried on.

use crate::support::{ENDLESS, Sandbox, assert_names};

const LOG: &str = "run/metrics.csv";
const CHECKPOINT: &str = "run/checkpoint.safetensors";

/// Everything that a checkpoint has to carry besides weights and counters.
const STAGED: &str = "--set agent.stages=[64] --set learning.carousel=true \
                      --set learning.promote_after=5 --set learning.restarts=1 \
                      --set phase=[{after_episodes=100000,alpha=0.1,ramp=true}]";

fn whole_rows(sandbox: &Sandbox) -> String {
    let log = sandbox.text(LOG);
    log[..log.rfind('\n').map_or(0, |end| end + 1)].to_owned()
}

fn saved_episodes(sandbox: &Sandbox) -> u64 {
    sandbox.run(&format!("inspect {CHECKPOINT} --json")).json()["episodes"].as_u64().unwrap()
}

/// Carries `run` on past all that it saved or logged, and compares it with an unbroken run.
fn assert_resumes_unbroken(sandbox: &Sandbox, flags: &str) {
    let earlier = whole_rows(sandbox);
    let last_row = earlier.lines().next_back().and_then(|row| row.split(',').next()?.parse().ok());
    let total = saved_episodes(sandbox).max(last_row.unwrap_or(0)) + 100;
    let resumed = sandbox.run(&format!("train run/config.toml --resume --episodes {total} --json"));
    assert_eq!(resumed.json()["episodes"], total);
    sandbox.run(&format!("train tiny.toml --out unbroken {flags} --episodes {total}")).ok();
    assert!(sandbox.bytes("run/model.safetensors") == sandbox.bytes("unbroken/model.safetensors"));

    assert!(sandbox.text(LOG).starts_with(&earlier));
    assert_eq!(sandbox.numbers(LOG, "episodes").last(), Some(&total));
    for step in ["episodes", "moves"] {
        assert!(sandbox.numbers(LOG, step).is_sorted_by(|a, b| a < b), "{}", sandbox.text(LOG));
    }
    sandbox.assert_nothing_half_written("run");
}

#[test]
fn a_signal_saves_and_the_run_carries_on_to_the_same_weights() {
    let td = "--set learning.rule=td --set learning.alpha=0.1 --set learning.lambda=0";
    for (signal, flags) in [("INT", ""), ("TERM", STAGED), ("INT", td)] {
        let sandbox = Sandbox::new();
        let mut run = sandbox.start(&format!("train tiny.toml --out run {ENDLESS} {flags} --json"));
        run.wait_until(|| whole_rows(&sandbox).lines().count() > 10);
        let ran = run.signal(signal).ends(130, &["g2048 train run/config.toml --resume"]);
        assert_eq!(ran.objects()[0]["episodes"], saved_episodes(&sandbox));
        assert_resumes_unbroken(&sandbox, flags);
    }
}

#[test]
fn a_closed_terminal_saves() {
    let sandbox = Sandbox::new();
    let line = format!("train tiny.toml --out run {ENDLESS}");
    let mut run = sandbox.start_under("env --default-signal=HUP", &line);
    run.wait_until(|| whole_rows(&sandbox).lines().count() > 2);
    run.signal("HUP").ends(130, &["--resume"]);
    assert_resumes_unbroken(&sandbox, "");
}

#[test]
fn a_signal_in_the_last_evaluation_is_an_interruption() {
    let sandbox = Sandbox::new();
    let endless = "--set evaluation.games=4e9 --set evaluation.every_moves=1e15";
    // With its budget spent, the resumed run goes straight to that evaluation.
    sandbox.run("train tiny.toml --out run --episodes 1 --set evaluation.games=0").ok();
    let mut run = sandbox.start(&format!("train run --resume {endless} --json"));
    run.wait_until(|| sandbox.text("run/config.toml").contains("games = 4000000000"));
    assert_eq!(run.signal("INT").ends(130, &["--resume"]).objects()[0]["interrupted"], true);
    assert!(!sandbox.has("run/best.safetensors"));
    sandbox.run("train run --resume --set evaluation.games=5").ok();
    assert!(sandbox.has("run/best.safetensors"));
}

#[test]
fn a_signal_that_also_ended_the_reader_still_gives_130() {
    let sandbox = Sandbox::new();
    let mut run = sandbox.start_unread("", &format!("train tiny.toml --out run {ENDLESS} --json"));
    run.wait_until(|| sandbox.has(LOG));
    run.signal("INT").ends(130, &["--resume"]);
}

#[test]
fn a_run_that_is_killed_again_and_again_loses_nothing_saved() {
    let sandbox = Sandbox::new();
    let flags = format!("{STAGED} --set run.checkpoint_minutes=1e-9");
    let mut first = sandbox.start(&format!("train tiny.toml --out run {ENDLESS} {flags}"));
    first.wait_until(|| sandbox.has("run/config.toml"));
    first.signal("KILL");

    let mut saved = 0;
    for moment in ["model", "checkpoint", "a row", "model", "checkpoint", "a row"] {
        let earlier = whole_rows(&sandbox);
        let mut run = sandbox.start("train tiny.toml --out run --resume --set agent.stages=[64]");
        let partial = || sandbox.partial("run", &format!("{moment}.safetensors"));
        let left_over = partial();
        run.wait_until(|| match moment {
            "a row" => whole_rows(&sandbox).len() > earlier.len(),
            _ => partial().is_some_and(|name| Some(name) != left_over),
        });
        assert_eq!(run.signal("KILL").status, None);
        assert!(sandbox.text(LOG).starts_with(&earlier));
        let now = saved_episodes(&sandbox);
        assert!(now >= saved.max(1));
        saved = now;
    }
    assert_resumes_unbroken(&sandbox, &flags);
}

#[test]
fn rows_logged_after_the_last_checkpoint_are_kept_and_not_repeated() {
    let sandbox = Sandbox::trained();
    let rows = whole_rows(&sandbox).lines().count();
    let mut run = sandbox.start(&format!("train tiny.toml --out run --resume {ENDLESS}"));
    run.wait_until(|| whole_rows(&sandbox).lines().count() > rows + 5);
    run.signal("KILL");
    assert_eq!(saved_episodes(&sandbox), 200);
    assert_resumes_unbroken(&sandbox, "");
}

#[test]
fn a_full_disk_fails_the_run_and_the_last_checkpoint_resumes() {
    let sandbox = Sandbox::new();
    let flags = "--set evaluation.games=0 --set run.log_moves=500";
    sandbox.run(&format!("train tiny.toml --out run {flags}")).ok();
    let saved = sandbox.bytes(CHECKPOINT);
    // Limits are in blocks of 512 bytes. The first cuts a row of the log in two.
    let in_the_log = sandbox.text(LOG).len() / 512 + 2;
    for (blocks, episodes, file) in [(in_the_log, 5000, "metrics.csv"), (600, 300, "checkpoint")] {
        let line = format!("train tiny.toml --out run --resume --episodes {episodes}");
        sandbox.run_limited(&format!("-f {blocks}"), &line).ends(1, &[&format!("run/{file}")]);
        assert!(sandbox.bytes(CHECKPOINT) == saved);
        sandbox.assert_nothing_half_written("run");
    }
    assert_resumes_unbroken(&sandbox, flags);
}

#[test]
fn a_resume_of_no_run_or_of_another_run_is_refused() {
    let sandbox = Sandbox::trained();
    let before = sandbox.snapshot("run");
    let resume = |flags: &str| sandbox.run(&format!("train tiny.toml --resume {flags}"));
    resume("--out absent").refused(&["no run to resume", "absent"]);
    resume("--out run --set game.size=4").refused(&["game.size", "3x3", "4x4"]);
    resume("--out run --set agent.tuples=2x6").refused(&["agent.tuples", "2x6"]);
    resume("--out run --set agent.stages=[64]").refused(&["agent.stages"]);
    resume("--out run --set learning.alpha=-1").refused(&["learning.alpha"]);
    resume("--out run --init run/best.safetensors").refused(&["--init", "--out"]);
    assert!(!sandbox.has("absent") && sandbox.snapshot("run") == before);
}

#[test]
fn a_run_may_be_resumed_by_its_folder() {
    let outcome = Sandbox::trained().run("train run --resume --episodes 210 --json").json();
    assert_eq!(outcome["model"], "run/model.safetensors");
    assert_eq!(outcome["episodes"], 210);
}

#[test]
fn a_resume_may_repeat_the_init_that_started_the_run() {
    let sandbox = Sandbox::trained();
    sandbox.run("train tiny.toml --out next --init run").ok();
    std::fs::remove_dir_all(sandbox.path("run")).unwrap();
    let resumed =
        sandbox.run("train tiny.toml --out next --init run --resume --episodes 250 --json");
    assert_eq!(resumed.json()["episodes"], 250);
}

#[test]
fn a_damaged_or_missing_checkpoint_is_refused_and_the_model_stays() {
    let sandbox = Sandbox::trained();
    let resume = || sandbox.run("train tiny.toml --out run --resume --episodes 300");
    let mut bytes = sandbox.bytes(CHECKPOINT);
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write(CHECKPOINT, bytes);
    let before = sandbox.snapshot("run");
    resume().refused(&[CHECKPOINT, "checksum"]);
    assert!(sandbox.snapshot("run") == before);
    std::fs::remove_file(sandbox.path(CHECKPOINT)).unwrap();
    resume().refused(&[CHECKPOINT, "no such file"]);
    assert_eq!(sandbox.run("inspect run --json").json()["episodes"], 200);
}

#[test]
fn a_resume_says_which_edits_of_the_config_it_does_not_follow() {
    let sandbox = Sandbox::trained();
    let edits = "lambda = 0.25\n[[phase]]\nafter_episodes = 210\nalpha = 0.1\n[run]";
    sandbox.write("tiny.toml", sandbox.text("tiny.toml").replace("[run]", edits));
    sandbox
        .run("train tiny.toml --out run --resume --episodes 220")
        .ends(0, &["keeps its own learning.lambda = 0.5", "keeps its own phase"]);
}

#[test]
fn a_finished_run_takes_the_configs_raised_budget_and_a_dry_run_shows_it() {
    let sandbox = Sandbox::trained();
    sandbox.write("tiny.toml", sandbox.text("tiny.toml").replace("= 200\n", "= 260\n"));
    let resume = |flag: &str| sandbox.run(&format!("train tiny.toml --out run --resume {flag}"));
    assert_names(&resume("--dry-run").ok().stdout, &["episodes = 260"]);
    assert_eq!(resume("--json").json()["episodes"], 260);
}

#[test]
fn a_missing_or_damaged_log_neither_blocks_nor_redirects_a_resume() {
    let sandbox = Sandbox::trained();
    sandbox.write("config.toml", sandbox.text("tiny.toml"));
    sandbox.run("train config.toml").ok();
    let other = sandbox.snapshot("runs/config");
    let resume = |name: &str, episodes: u64| {
        let ran = sandbox.run(&format!("train {name} --resume --episodes {episodes}")).ok();
        assert_eq!(saved_episodes(&sandbox), episodes);
        assert_eq!(sandbox.numbers(LOG, "episodes").last(), Some(&episodes));
        ran.stderr
    };
    for (name, episodes) in [("run", 260), ("run/config.toml", 270)] {
        std::fs::remove_file(sandbox.path(LOG)).unwrap();
        resume(name, episodes);
    }

    let sound = sandbox.text(LOG);
    let damaged = format!("{sound}1,two,3\n");
    sandbox.write(LOG, &damaged);
    assert_names(&resume("run", 280), &["run/metrics-1.csv"]);
    assert!(sandbox.text("run/metrics-1.csv") == damaged && sandbox.text(LOG).starts_with(&sound));
    sandbox.write(LOG, b"\xff\x00\n\x89");
    assert_names(&resume("run", 290), &["run/metrics-2.csv"]);
    assert!(sandbox.snapshot("runs/config") == other);

    // A config of the user's own that has this name still leads to its run.
    let own = sandbox.run("train config.toml --resume --episodes 210 --json").json();
    assert_eq!(own["model"], "runs/config/model.safetensors");
}

#[test]
fn a_new_rule_brings_its_step_size_unless_one_was_chosen() {
    let sandbox = Sandbox::trained();
    sandbox.run("train tiny.toml --out usual --set learning.alpha=1").ok();
    let alpha = |run: &str, flags: &str| {
        let ran = sandbox.run(&format!("train {run} --resume {flags}")).ok();
        assert!(!ran.stderr.contains("keeps its own"), "{ran:#?}");
        sandbox.column(&format!("{run}/metrics.csv"), "alpha").pop().unwrap()
    };
    assert_eq!(alpha("usual", "--episodes 210 --set learning.rule=td"), "0.1");
    assert_eq!(alpha("usual", "--episodes 220 --set learning.rule=TC"), "1.0");
    let both = "--episodes 230 --set learning.alpha=0.2 --set learning.rule=td";
    assert_eq!(alpha("usual", both), "0.2");
    assert_eq!(alpha("run", "--episodes 210 --set learning.rule=td"), "0.5");
}

#[test]
fn a_rate_and_a_score_never_compete_for_the_best_model() {
    let sandbox = Sandbox::trained();
    let best = || -> f64 { sandbox.column(LOG, "best").pop().unwrap().parse().unwrap() };
    let resume = |episodes: u64, tile: u64| {
        let flags = format!("--episodes {episodes} --set evaluation.stop_at={tile}");
        sandbox.run(&format!("train run --resume {flags}")).ok();
        sandbox.run("inspect run/best.safetensors --json").json()["episodes"].as_u64().unwrap()
    };
    let by_score = sandbox.bytes("run/best.safetensors");
    assert!(best() > 100.0);
    assert!(resume(300, 64) > 200 && best() <= 1.0);
    assert!(sandbox.bytes("run/best-1.safetensors") == by_score);
    assert!(resume(400, 0) > 300 && best() > 100.0);
}

const PHASED: &str = "--set learning.rule=td --set learning.alpha=0.2 \
                      --set phase=[{after_episodes=50,alpha=0.08},{after_episodes=500,alpha=0.03}]";

#[test]
fn an_override_takes_effect_after_a_phase_has_set_its_key() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train tiny.toml --out run {PHASED}")).ok();
    let alpha_after = |line: &str| {
        sandbox.run(&format!("train {line} --resume")).ok();
        sandbox.column(LOG, "alpha").pop().unwrap()
    };
    assert_eq!(alpha_after(&format!("tiny.toml --out run {PHASED} --episodes 250")), "0.08");
    assert_eq!(alpha_after("tiny.toml --out run --set learning.alpha=0.01 --episodes 300"), "0.01");
    assert_eq!(alpha_after("run --episodes 400"), "0.01");
    assert_eq!(alpha_after("run --episodes 510"), "0.03");
    assert_eq!(alpha_after("run --set learning.alpha=0.01 --episodes 520"), "0.01");
}

#[test]
fn the_config_of_a_resumed_run_trains_the_same_weights_again() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train tiny.toml --out run {PHASED}")).ok();
    for flags in [
        "--episodes 260 --set learning.alpha=0.01",
        "--episodes 300 --set learning.rule=tc --set learning.steps=3 --seed 9",
        "--set run.moves=60000 --set game.max_moves=70 --set agent.downgrade=64",
    ] {
        sandbox.run(&format!("train run --resume {flags}")).ok();
    }
    let version = format!("version = \"{}\"", env!("CARGO_PKG_VERSION"));
    assert_names(
        &sandbox.text("run/config.toml"),
        &[&version, "episodes = 260", "\"run.seed\" = 1"],
    );
    let is_the_same = |other: &str| {
        sandbox.bytes("run/model.safetensors")
            == sandbox.bytes(&format!("{other}/model.safetensors"))
    };
    sandbox.run("train run/config.toml --out again").ok();
    assert!(is_the_same("again"));

    // The repeat may itself be stopped, and repeated.
    sandbox.run("train again/config.toml --out third --episodes 230").ok();
    sandbox.run("train third --resume --set run.moves=60000").ok();
    assert!(is_the_same("third"));

    let other_board = sandbox
        .text("run/config.toml")
        .replace("\"run.seed\" = 1", "\"game.four_probability\" = 0.5");
    sandbox.write("edited.toml", other_board);
    sandbox.run("train edited.toml").refused(&["edited.toml", "history"]);
}
