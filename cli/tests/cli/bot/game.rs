//! Numbered games on our own page. `replay` says what the page must have shown.

use serde_json::Value;

use crate::server::Server;
use crate::support::{Sandbox, json_lines};

pub const STRONG: &str = "builtin:depth=1";

pub struct Game {
    pub sandbox: Sandbox,
    pub url: String,
    /// The flags that name the game to `replay`.
    name: String,
    _server: Server,
}

impl Game {
    pub fn new(size: &str, number: u64) -> Game {
        let sandbox = Sandbox::new();
        let server = Server::start(&sandbox, "");
        let url = format!("http://{}/?size={size}&game={number}&view=flat", server.address);
        Game { sandbox, url, name: format!("--size {size} --game {number}"), _server: server }
    }

    /// A 3x3 game that the strong agent wins, and a number of moves that takes it past the win.
    pub fn winnable() -> (Game, u64) {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("eval {STRONG} --size 3x3 --games 1-50 --csv games.csv")).ok();
        let goals = sandbox.column("games.csv", "goal_moves");
        let past_win = |(number, (goal, moves)): (u64, (&String, u64))| {
            let enough = goal.parse::<u64>().ok()? + 10;
            (enough < moves).then_some((number, enough))
        };
        let mut games = (1..).zip(goals.iter().zip(sandbox.numbers("games.csv", "moves")));
        let (number, moves) = games.find_map(past_win).unwrap();
        (Game::new("3x3", number), moves)
    }

    pub fn replay(&self, moves: &str) -> Value {
        self.sandbox.run(&format!("replay {} --moves '{moves}' --json", self.name)).json()
    }

    /// Checks each board of the first game in `moves.jsonl`, and the score in its `record`.
    #[track_caller]
    pub fn assert_no_misread(&self, record: &Value) {
        let mut moves = String::new();
        for line in json_lines(&self.sandbox.text("moves.jsonl")) {
            if line["game"] == 1 {
                assert_eq!(line["board"], self.replay(&moves)["board"], "after `{moves}`");
                moves += &line["move"].as_str().unwrap()[..1].to_uppercase();
            }
        }
        assert_eq!(record["moves"], moves.len());
        assert_eq!(record["score"], self.replay(&moves)["score"]);
        assert_eq!(record["mismatches"], 0);
    }
}
