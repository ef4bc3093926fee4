//! `replay`, against games of the original.

use crate::support::{Sandbox, json_lines};

#[test]
fn the_original_games_replay() {
    let sandbox = Sandbox::new();
    let games = json_lines(include_str!("../../../env/tests/data/games.jsonl"));
    assert_eq!(games.len(), 30);
    for game in games {
        let [size, number, moves] =
            ["size", "game", "moves"].map(|key| game[key].as_str().unwrap());
        let replay = |moves: &str| {
            sandbox
                .run(&format!("replay --size {size} --game {number} --moves '{moves}' --json"))
                .json()
        };
        assert_eq!(replay("")["board"], game["start"]);
        let end = replay(moves);
        for key in ["board", "score", "over", "game"] {
            assert_eq!(end[key], game[key], "{size}, game {number}");
        }
    }
}

#[test]
fn an_agents_replay_is_the_game_that_eval_played() {
    let sandbox = Sandbox::new();
    for agent in ["random", "alternate", "expectimax:depth=1"] {
        sandbox.run(&format!("eval {agent} --games 5-7 --csv games.csv")).ok();
        let watched = sandbox.run(&format!("replay --game 7 --agent {agent} --json")).json();
        assert_eq!(watched["score"], sandbox.numbers("games.csv", "score")[2]);
        let moves = watched["moves"].as_str().unwrap().to_lowercase();
        assert_eq!(sandbox.run(&format!("replay --game 7 --moves {moves} --json")).json(), watched);
    }
}

#[test]
fn a_bad_move_is_refused_by_its_number() {
    let sandbox = Sandbox::new();
    sandbox.run("replay --game 1 --moves LRX").refused(&["move 3", "`X`"]);
    sandbox.run("replay --game 1 --moves U").refused(&["move 1", "up", "illegal"]);
    sandbox.run("replay --game 1").refused(&["--moves"]);
}
