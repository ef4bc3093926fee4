//! An agent of your own, compared with a baseline on the same games.
//!
//! ```text
//! cargo run --release -p g2048-eval --example own_agent
//! ```

use g2048_agents::{Agent, Player, Turn};
use g2048_env::{Direction, Rules};
use g2048_eval::{Entrant, Plan, evaluate, report};

/// Keeps as many cells empty as it can, and among such moves takes the most points.
struct Tidy;

impl Agent for Tidy {
    fn choose(&mut self, turn: &Turn) -> Direction {
        let merit = |&direction: &Direction| {
            let slide = turn.board.slide(direction)?;
            Some((slide.afterstate.empty_cells().count(), slide.reward))
        };
        turn.legal.iter().max_by_key(merit).expect("a turn always has a legal move")
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let plan = Plan::new(Rules::default(), "1-1000".parse()?);
    let entrants = [
        Entrant::player(Player::open("corner")?, plan.rules)?,
        // Each thread makes an agent of its own.
        Entrant::new("tidy", || Tidy),
    ];
    print!("{}", report::text(&evaluate(&plan, &entrants, &())?));
    Ok(())
}
