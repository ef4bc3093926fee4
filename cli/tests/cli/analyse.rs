//! `analyse`.

use serde_json::Value;

use crate::support::{Sandbox, assert_names, number};

fn misses(review: &Value) -> Vec<&Value> {
    let is_miss = |it: &&Value| it["grade"] == "mistake" || it["grade"] == "blunder";
    review["moves"].as_array().unwrap().iter().filter(is_miss).collect()
}

#[test]
fn a_tile_that_ends_a_sound_game_is_bad_luck_and_a_needless_risk_is_not() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --size 2x2 --goal 32 --out 2x2.exact").ok();
    let review = |boards: &str| sandbox.pipe(boards, "analyse - --agent 2x2.exact --json").json();
    // Either move needs a 2 beside the 2, or a 4 beside the 4.
    let unlucky = review("16 8/4 0\n16 8/2 4");
    assert_eq!((&unlucky["unit"], &unlucky["accuracy"]), (&"chance".into(), &1.0.into()));
    assert_eq!(unlucky["turning_point"], serde_json::json!({"number": 1, "cause": "luck"}));
    let careless = review("16 8/4 4\n16 8/8 2");
    assert_eq!(careless["turning_point"], serde_json::json!({"number": 1, "cause": "move"}));
    assert_eq!(
        (&careless["moves"][0]["best"], &careless["moves"][0]["grade"]),
        (&"right".into(), &"blunder".into())
    );
}

#[test]
fn every_size_is_reviewed_and_an_agent_finds_its_own_moves_best() {
    let sandbox = Sandbox::new();
    for size in ["2x3", "3x4", "4x4", "7x7", "8x8"] {
        let game = |agent: &str| {
            sandbox
                .run(&format!(
                    "replay --size {size} --game 1 --max-moves 60 --json --agent {agent}"
                ))
                .stdout
        };
        let own = sandbox.pipe(game("builtin"), "analyse - --json").json();
        assert!(own["accuracy"] == 1.0 && own["worst"] == serde_json::json!([]), "{size}");
        let random = sandbox.pipe(game("random"), "analyze - --json --last 50").json();
        assert!((0.0..1.0).contains(&number(&random["accuracy"])), "{size}");
    }
}

#[test]
fn the_report_is_one_file_in_which_names_stay_text() {
    let sandbox = Sandbox::trained();
    sandbox.run("export run --out '<script>.hint'").ok();
    let ran = sandbox
        .run("analyse --size 3x3 --game 1 --moves RLRL --agent '<script>.hint' --html r.html");
    assert_names(&ran.ok().stdout, &["3x3", "blunder", "Accuracy"]);
    let page = sandbox.text("r.html");
    assert_eq!(page.matches("<script").count(), 1);
    assert!(page.contains("&lt;script&gt;.hint") && !page.contains("\nimport "));
}

#[test]
fn what_cannot_be_reviewed_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("game.json", r#"{"game": "1", "moves": "LD"}"#);
    sandbox.run("analyse game.json --html ./game.json").refused(&["replace the record"]);
    sandbox.run("analyse game.json --agent corner").refused(&["no values", "move 1"]);
    sandbox.run("analyse game.json --at 9").refused(&["--at 9"]);
    sandbox.run("analyse gone.json").refused(&["gone.json", "no such file"]);
    sandbox.run("analyse ?game=1").refused(&["no moves"]);
    sandbox.run("analyse /dev/zero").refused(&["64 MiB"]);
    sandbox.pipe("4x4-1_00000g000", "analyse -").refused(&["standard input", "move 1, up"]);
}

#[test]
fn a_game_in_rows_is_not_blamed_for_its_shape() {
    let sandbox = Sandbox::new();
    let file = g2048_agents::builtin::files().find(|file| file.0 == Default::default()).unwrap().1;
    let model = g2048_agents::compact::CompactNetwork::read(file).unwrap();
    sandbox.write("rows.hint", model.rows_file().unwrap());
    let agent = format!("--agent rows.hint:nodes={},tables=builtin", model.nodes());
    let start = "--board '2048 1024 512 64/0 2 4 8/0 0 0 0/0 0 0 0'";
    let game = sandbox.run(&format!("replay {start} {agent} --max-moves 200 --json")).stdout;
    assert_eq!(misses(&sandbox.pipe(game, "analyse - --json").json()), Vec::<&Value>::new());
}

#[test]
fn a_perfect_game_on_eight_cells_has_only_best_moves_and_exact_chances() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --size 2x4 --out score.exact").ok();
    let game = sandbox.run("replay --game 1 --agent score.exact --json").stdout;
    let review = sandbox.pipe(game, "analyse - --json").json();
    let moves = review["moves"].as_array().unwrap();
    assert!(moves.len() > 50 && review["grades"]["best"] == moves.len(), "{}", review["grades"]);
    assert!(moves.iter().all(|it| it["exact"] == true && it["real_points"] == true));
    assert!(moves[0]["next_tile"] == 256 && (0.86..0.88).contains(&number(&moves[0]["chance"])));
}

#[test]
fn perfect_play_by_the_whole_tables_of_the_block_and_the_snake_is_not_blamed() {
    for game in include_str!("../data/perfect-endgames.jsonl").lines() {
        let review = Sandbox::new().pipe(game, "analyse - --json").json();
        assert!(review["moves"].as_array().unwrap().len() > 100);
        assert_eq!(misses(&review), Vec::<&Value>::new());
    }
}

#[test]
fn a_blamed_move_has_the_chances_of_a_hint_and_is_not_its_best() {
    let sandbox = Sandbox::new();
    let game = sandbox.run("replay --game 1 --agent corner --json").stdout;
    let review = sandbox.pipe(game, "analyse - --json").json();
    assert!(!misses(&review).is_empty());
    for blamed in misses(&review) {
        let hint = sandbox.run(&format!("hint '{}' --json", blamed["board"])).json();
        assert!(hint["move"] == blamed["best"] && hint["move"] != blamed["played"], "{blamed}");
        for (way, chance) in blamed["chances"].as_object().unwrap() {
            assert_eq!(&hint["moves"][way]["chance"], chance, "{blamed}");
        }
    }
}

#[test]
fn luck_adds_up_to_nothing_over_the_tiles_that_could_have_come() {
    let sandbox = Sandbox::new();
    let start = "1024 512 256 128/8 16 32 64/16 4 2 8/32 0 0 16";
    let mut lucks = Vec::new();
    for (cell, tile) in [(2, 2), (2, 4), (3, 2), (3, 4)] {
        let mut row = [32, 16, 0, 0];
        row[cell] = tile;
        let next = format!("{}{}", &start[..37], row.map(|tile| tile.to_string()).join(" "));
        let review = sandbox.pipe(format!("{start}\n{next}"), "analyse - --json").json();
        lucks.push(number(&review["moves"][0]["luck"]));
    }
    let mean = 0.45 * (lucks[0] + lucks[2]) + 0.05 * (lucks[1] + lucks[3]);
    assert!(mean.abs() < 1e-3 && lucks.iter().any(|luck| luck.abs() > 0.01), "{lucks:?}");
}

#[test]
fn a_move_that_dies_is_the_turning_point_and_says_so() {
    let sandbox = Sandbox::new();
    let game = sandbox.run("replay --game 1 --size 3x3 --agent expectimax:depth=1 --json").stdout;
    let review = sandbox.pipe(&game, "analyse - --json").json();
    assert_eq!(review["turning_point"], serde_json::json!({"number": 109, "cause": "move"}));
    assert_eq!(review["moves"][108]["reason"]["kind"], "dies");
    assert_names(&sandbox.pipe(&game, "analyse -").ok().stdout, &["dies nine times in ten"]);
}

#[test]
fn a_heuristic_names_the_best_moves_and_gives_no_grades() {
    let sandbox = Sandbox::new();
    for flags in ["--agent expectimax", "--size 3x5"] {
        let line = format!("analyse --game 1 --moves RLRL {flags}");
        let review = sandbox.run(&format!("{line} --json")).json();
        assert!(review["accuracy"].is_null() && review["turning_point"].is_null(), "{review}");
        let is_ungraded = |it: &Value| it["grade"].is_null() && it["best"].is_string();
        assert!(review["moves"].as_array().unwrap().iter().all(is_ungraded), "{review}");
        assert_names(&sandbox.run(&line).ok().stdout, &["gives no grades"]);
    }
}
