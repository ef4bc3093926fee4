//! `hint --reach`.

use crate::support::{Sandbox, assert_names, number};

#[test]
fn rollouts_cover_the_exact_chances() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --size 2x3 --goal 64 --out goal.exact").ok();
    let reach = |flags: &str| sandbox.run(&format!("hint '32 16 2/4 0 0' --json {flags}")).json();
    let exact = reach("--reach 64 --agent goal.exact");
    assert!(exact["exact"] == true && exact["rollouts"] == 0 && exact["goal"] == 64, "{exact}");

    // Other new tiles, however slightly, make the table a mere player.
    let sampled = reach("--reach 64 --agent goal.exact --four-probability 0.10001 --rollouts 3000");
    assert!(sampled["exact"] == false && sampled["rollouts"] == 3000, "{sampled}");
    assert!(sampled["moves"]["left"].is_null() && sampled["move"] == exact["move"]);
    for way in ["right", "down"] {
        let [low, high] = [0, 1].map(|end| number(&sampled["moves"][way]["ci95"][end]));
        let chance = number(&exact["moves"][way]["value"]);
        assert!((low..=high).contains(&chance) && high - low < 0.04, "{way}: {chance}, {sampled}");
    }
}

#[test]
fn a_tile_that_is_made_at_once_is_certain_and_one_out_of_range_is_refused() {
    let sandbox = Sandbox::new();
    let reach = |flags: &str| sandbox.run(&format!("hint '8 8 0/2 0 0/0 0 0' --reach {flags}"));
    assert_names(
        &reach("16 --rollouts 20").ok().stdout,
        &["100.0000%", "exact", "20 games a move"],
    );
    assert_names(&reach("8 --rollouts 20").ok().stdout, &["chance of another 8", "cannot tell"]);
    reach("1000").refused(&["--reach", "not a tile"]);
    reach("1048576").refused(&["too far"]);
    assert!(sandbox.run("hint '2 4/4 2' --reach 8 --json").json()["move"].is_null());
}

#[test]
fn an_endgame_tables_chance_is_not_that_of_the_real_game() {
    let line =
        "hint '16384 8192 4096 2/2048 1024 512 4/256 128 64 0/32 16 8 0' --reach 1024 --json";
    let reach = Sandbox::new().run(&format!("{line} --rollouts 30")).json();
    assert!(reach["exact"] == false && reach["rollouts"] == 30, "{reach}");
    assert!(number(&reach["moves"]["right"]["value"]) < 1.0, "{reach}");
}

#[test]
fn moves_are_tied_only_while_the_games_cannot_tell_them_apart() {
    let line =
        "hint '64 32 16/2 4 8/0 0 2' --reach 128 --agent expectimax:depth=2 --json --rollouts";
    let tied = |games| Sandbox::new().run(&format!("{line} {games}")).json()["tied"].clone();
    assert_eq!(tied(2).as_array().unwrap().len(), 1);
    assert_eq!(tied(2000), serde_json::json!([]));
}
