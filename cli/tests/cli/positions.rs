//! `positions`, the commands that start from a set, and the ways of `eval` and `analyse` to compare.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_names, number, utf16};

const SET: &str = "64 2 0/0 0 0/0 0 0\n128 2 0/0 0 0/0 0 0\n256 2 0/0 0 0/0 0 0\n";

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn game_n_starts_from_line_n_however_the_file_was_saved() {
    let sandbox = Sandbox::new();
    let windows = format!("\u{feff}\r\n{}", SET.replace('\n', "\r\n"));
    for contents in [SET.into(), windows.into_bytes(), utf16(SET), SET.replace('\n', "\r").into()] {
        sandbox.write("set.txt", contents);
        let ran = sandbox.run("eval corner --starts set.txt --games 3-7 --max-moves 1 --csv g.csv");
        assert_names(&ran.ok().stdout, &["3x3", "from 3 positions"]);
        assert_eq!(sandbox.numbers("g.csv", "max_tile"), [256, 64, 128, 256, 64]);
    }
    let boards = sandbox.column("g.csv", "board");
    sandbox
        .run("eval corner --board '64 2 0/0 0 0/0 0 0' --games 4-4 --max-moves 1 --csv g.csv")
        .ok();
    assert_eq!(sandbox.column("g.csv", "board"), boards[1..2]);
    sandbox.run("dataset corner --starts set.txt --games 1-3 --max-moves 1 --out d.npz").ok();
    let ranks: Vec<u8> =
        [6, 7, 8].into_iter().flat_map(|rank| [rank, 1, 0, 0, 0, 0, 0, 0, 0]).collect();
    assert!(sandbox.bytes("d.npz").windows(27).any(|bytes| bytes == ranks));
}

#[test]
fn an_agent_and_the_records_of_its_games_give_the_same_positions() {
    let sandbox = Sandbox::new();
    let record = |game| sandbox.run(&format!("replay --game {game} --agent corner --json")).stdout;
    sandbox.write("two.jsonl", record(1) + &record(2));
    sandbox.write("third.json", record(3));
    for flag in ["--at-sum 60", "--before-loss 7"] {
        let written = sandbox.run(&format!("positions corner --games 3 {flag} --out a --json"));
        assert_eq!(written.json(), json!({"out": "a", "positions": 3, "games": 3}));
        sandbox.run(&format!("positions two.jsonl third.json {flag} --out b")).ok();
        assert_eq!(sandbox.text("a"), sandbox.text("b"));
    }
    sandbox.run("positions corner random third.json --sample 9 --out c").ok();
    assert_eq!(
        sandbox.pipe(sandbox.text("c"), "hint --batch --agent corner --json").ok().objects().len(),
        9
    );

    let all = sandbox
        .run("analyse two.jsonl third.json --agent builtin:depth=1 --html r.html --json")
        .json();
    let played = sandbox.run("eval corner --games 3 --json").json();
    for (reviewed, played) in list(&all["stages"]).iter().zip(list(&played["agents"][0]["stages"]))
    {
        assert!(played.as_object().unwrap().iter().all(|(key, value)| reviewed[key] == *value));
    }
    assert_eq!((&all["moves"], list(&all["games"]).len()), (&played["agents"][0]["moves"], 3));
    assert_names(&sandbox.text("r.html"), &["two.jsonl, game 2", "Survival by stage", "game 3"]);
    let one = sandbox.run("analyse third.json --agent builtin:depth=1 --stages 9999 --json").json();
    assert!((number(&one["stages"][0]["accuracy"]) - number(&one["accuracy"])).abs() < 1e-12);
    assert_eq!(one["accuracy"], all["games"][2]["accuracy"]);
}

#[test]
fn bad_sets_and_settings_are_refused_and_nothing_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("set.txt", SET);
    sandbox.write("odd.txt", format!("{SET}\n3 0 0/0 0 0/0 0 0"));
    sandbox.write("dead.txt", "2 0/0 0\n\n2 4/4 2");
    sandbox.write("mixed.txt", format!("{SET}2 0/0 0"));
    sandbox.write("empty.txt", "\n");
    sandbox.write("game", "?game=1#moves=LD");
    let cases: [(&str, &[&str]); 21] = [
        ("eval corner --starts odd.txt", &["odd.txt, line 5", "`3`"]),
        ("eval corner --starts dead.txt", &["dead.txt, line 3", "no move is legal"]),
        ("eval corner --starts mixed.txt", &["line 4", "2x2", "3x3"]),
        ("eval corner --starts empty.txt", &["empty.txt", "no board"]),
        ("eval corner --starts set.txt --size 4", &["set.txt, line 1", "4x4"]),
        ("eval corner --starts set.txt --csv ./set.txt", &["replace the position set"]),
        ("dataset corner --starts set.txt --out set.txt", &["replace the position set"]),
        ("train tiny.toml --set learning.starts=odd.txt", &["learning.starts", "line 5"]),
        ("train tiny.toml --set learning.starts_share=1", &["needs `learning.starts`"]),
        ("positions corner --at-sum 1e6 --games 2 --out set.txt", &["none of the 2 games"]),
        ("positions game --out ./game", &["replace the record"]),
        ("positions game --games 5 --out set.txt", &["--games is for agents"]),
        ("positions cornr --out set.txt", &["no such file", "corner"]),
        ("positions game ?size=3x3&game=1 --out set.txt", &["3x3", "4x4"]),
        ("eval corner --until-decided", &["--until-decided", "two agents"]),
        ("eval corner random --margin 0.1", &["--margin needs --until-decided"]),
        ("eval corner random --until-decided --margin 2", &["--margin", "0.02"]),
        ("eval expectimax:depth=2 --equal-time 1", &["has a budget already"]),
        ("eval expectimax --equal-time 0", &["--equal-time"]),
        ("eval corner --stages 8,4", &["--stages", "rising"]),
        ("eval corner --size 5 --tables builtin", &["no endgame tables"]),
    ];
    for (line, words) in cases {
        sandbox.run(line).refused(words);
    }
    assert!(sandbox.text("set.txt") == SET && !sandbox.has("runs"));
    sandbox.assert_nothing_half_written(".");
}

#[test]
fn a_run_starts_its_share_of_episodes_from_the_set() {
    let sandbox = Sandbox::new();
    // Either move fills the board, and no new tile can merge.
    sandbox.write("last.txt", "8 16 32/64 128 256/512 1024 0\n");
    let train = |name: &str, flags: &str| {
        let line =
            format!("train tiny.toml --out {name} --set learning.starts=last.txt {flags} --json");
        number(&sandbox.run(&line).json()["moves"])
    };
    let [none, half, all] =
        [("a", "--set learning.starts_share=0"), ("b", ""), ("c", "--set learning.starts_share=1")]
            .map(|(name, flags)| train(name, flags));
    assert!(all < 0.1 * none && (0.3 * none..0.7 * none).contains(&half), "{none} {half} {all}");
    sandbox.run("export b --out b.hint").ok();
    let published = sandbox.run("inspect b.hint").ok().stdout;
    assert!(published.contains("(a local position set)") && !published.contains("last.txt"));
    train("d", "--episodes 100");
    train("d", "--episodes 200 --resume");
    let scores = |run| {
        sandbox.run(&format!("eval {run} --games 50 --json")).json()["agents"][0]["score"].take()
    };
    assert_eq!(scores("d"), scores("b"));
}

#[test]
fn the_budgets_of_equal_time_repeat_the_games() {
    let sandbox = Sandbox::new();
    let games = "--size 3x3 --games 2 --max-moves 20 --json";
    let ran = sandbox.run(&format!("eval expectimax:name=deep corner --equal-time 0.001 {games}"));
    assert_names(&ran.stderr, &["expectimax:nodes=", "corner (no budget)"]);
    let timed = ran.json();
    let budget = &timed["equal_time"]["budgets"][0];
    assert_eq!(budget["agent"], format!("expectimax:nodes={}", budget["nodes"]));
    let again = sandbox.run(&format!("eval {} {games}", budget["agent"].as_str().unwrap())).json();
    assert_eq!(
        (&timed["agents"][0]["agent"], &timed["agents"][0]["score"]),
        (&json!("deep"), &again["agents"][0]["score"])
    );
}

#[test]
fn any_agent_is_measured_against_named_tables_and_an_evaluation_is_plotted() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --pattern 'X X X X/. . . .' --goal 16 --out row.table").ok();
    let games = "--board '512 256 128 64/2 0 0 2' --games 40";
    let ran =
        sandbox.run(&format!("eval random corner {games} --tables row.table --until-decided"));
    assert_names(&ran.ok().stdout, &["risk a game", "regret a game", "after", "survived tile sum"]);
    let own =
        sandbox.run(&format!("eval random expectimax:depth=1,tables=row.table {games} --json"));
    sandbox.write("report.json", &own.stdout);
    let regret = |agent: &Value| number(&agent["table"]["regret"]["mean"]);
    let agents = own.json()["agents"].take();
    assert!(regret(&agents[0]) > 0.1 && regret(&agents[1]) < 0.1 * regret(&agents[0]), "{agents}");
    let game = sandbox.run("replay --board '512 256 128 64/2 0 0 2' --agent random --json");
    let review =
        sandbox.pipe(&game.stdout, "analyse - --agent expectimax --tables row.table --json");
    assert_eq!(
        sandbox.pipe(&review.stdout, "replay - --json").json()["moves"],
        game.json()["moves"]
    );
    assert_eq!(review.json()["table"]["entries"], 1);
    sandbox.run("plot report.json --out stages.svg").ok();
    assert_names(&sandbox.text("stages.svg"), &["random", "tile sum", "100%"]);
    sandbox.run("plot report.json --y alpha --out stages.svg").refused(&["--y"]);
}

#[test]
fn no_output_replaces_an_endgame_table() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("own")).unwrap();
    sandbox.run("solve --pattern XXXX/.... --goal 16 --out own/row.table").ok();
    sandbox.write("set.txt", "512 256 128 64/2 0 0 2\n");
    sandbox
        .run("tables distil own/row.table --starts set.txt --agent expectimax --out x")
        .refused(&["--starts"]);
    sandbox.run("tables distil own/row.table --starts set.txt --out row.endgames").ok();
    let record = "'?size=2x4&game=1#moves=RLRL'";
    for line in [
        "eval corner --size 2x4 --tables own --csv own/row.table".to_owned(),
        "eval expectimax:tables=row.endgames --csv row.endgames".to_owned(),
        "positions expectimax:tables=own --out own/row.table".to_owned(),
        format!("analyse {record} --agent expectimax:tables=own --html own/row.table"),
        format!("analyse {record} --agent expectimax --tables own --html own/row.table"),
    ] {
        sandbox.run(&line).refused(&["would replace the table"]);
    }
}

#[test]
fn a_report_says_what_was_not_played() {
    let sandbox = Sandbox::new();
    sandbox.write("set.txt", SET);
    sandbox.run("eval corner --starts set.txt --stop-at 128").refused(&["board 2", "--stop-at"]);
    sandbox.run("positions corner --at 4 --out p.txt").refused(&["--at", "are for records"]);
    let few = sandbox.run("eval corner --starts set.txt --games 2").ok();
    assert_names(&few.stdout, &["from 2 of 3 positions"]);
    let cut = sandbox.run("eval random --size 3x3 --games 200 --max-moves 25 --stages 1000").ok();
    assert_names(&cut.stdout, &["of them cut short"]);

    let line = "eval expectimax:depth=2 random --size 3x3 --stop-at 64 --until-decided";
    let early = sandbox.run(&format!("{line} --games 30")).ok().stdout;
    assert!(early.contains("Undecided") && !early.contains("ahead\n"), "{early}");
}

#[test]
fn a_game_without_a_move_is_left_out_of_several() {
    let sandbox = Sandbox::new();
    let links =
        ["1#moves=RLRL", "2#moves=", "3#moves=RLRL"].map(|end| format!("?size=3x3&game={end}\n"));
    sandbox.write("games.txt", links.concat());
    let reviewed = sandbox.run("analyse games.txt --agent expectimax --json").json();
    assert_eq!(list(&reviewed["games"]).len(), 2);
}
