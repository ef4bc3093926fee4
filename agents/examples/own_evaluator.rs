//! An evaluator of your own, under expectimax.
//!
//! ```text
//! cargo run --release -p g2048-agents --example own_evaluator
//! ```

use g2048_agents::search::Settings;
use g2048_agents::{Evaluator, Scoring, Turn};
use g2048_env::fast::{Board, Shape};
use g2048_env::{Env, Rules};

/// The more empty cells, the better.
struct Room(Shape);

impl Evaluator for Room {
    fn scoring(&self) -> Scoring {
        Scoring::heuristic(-100.0) // the value of death
    }

    #[inline(always)]
    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        for (afterstate, value) in afterstates.iter().zip(values) {
            *value = afterstate.empty_mask(&self.0).count_ones() as f32;
        }
    }
}

/// Over games 1 to 10.
fn mean_score(depth: u8) -> u64 {
    let rules = Rules::default();
    let mut agent = Settings::depth(depth).agent(Room(Shape::new(rules.size())), rules);
    let mut total = 0;
    for game in 1..=10 {
        let mut env = Env::new(rules, game);
        while let Some(turn) = Turn::new(*env.board(), game, env.moves()) {
            total += env.step(agent.choose(&turn)).reward;
        }
    }
    total / 10
}

fn main() {
    for depth in 1..=3 {
        println!("depth {depth}: {} points", mean_score(depth));
    }
}

#[test]
fn search_makes_the_evaluator_stronger() {
    assert!(mean_score(3) > 2 * mean_score(1));
}
