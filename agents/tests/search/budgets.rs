//! Budgets, under a clock that only work advances.

use std::cell::Cell;
use std::time::Duration;

use g2048_agents::search::{self, Budget, Settings};
use g2048_agents::{Evaluator, Player, Scoring, Turn};
use g2048_env::fast::{Board, CodePath};
use g2048_env::{Env, Rules, Size};

use crate::{board, play, settings, size};

thread_local! {
    static TICKS: Cell<u64> = const { Cell::new(0) };
}

/// Each look at it takes a millisecond, so every search under it ends.
fn clock() -> Duration {
    Duration::from_millis(TICKS.replace(TICKS.get() + 1))
}

/// Each call takes a millisecond, as a neural network's might.
struct Slow;

impl Evaluator for Slow {
    fn scoring(&self) -> Scoring {
        Scoring::points()
    }

    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        TICKS.set(TICKS.get() + 1);
        for (board, value) in afterstates.iter().zip(values) {
            *value = (board.digest() >> 56) as f32;
        }
    }
}

fn opening(size: Size) -> Turn {
    Turn::new(*Env::new(Rules::new(size), 1).board(), 1, 0).unwrap()
}

#[test]
fn a_slow_evaluator_stops_soon_after_its_deadline_on_every_size() {
    search::set_clock(clock);
    for size in Size::all() {
        for (limit, cutoff) in [(0, 1e-4), (50, 0.0), (50, 1e-2), (50, 1e-3), (400, 1e-4)] {
            let budget = Budget::Time(Duration::from_millis(limit));
            let (rules, turn) = (Rules::new(size), opening(size));
            let settings = Settings { cutoff, ..settings(budget) };
            let mut agent = search::agent(CodePath::current(), Slow, rules, settings);
            TICKS.set(0);
            assert!(turn.legal.contains(agent.advise(&turn).direction));
            // The clock is read every 256 nodes, and on a tiny board a call values only a few.
            assert!(TICKS.get() <= limit + 64, "{size}, cutoff {cutoff}: {} ms", TICKS.get());
        }
    }
}

#[test]
fn minimax_deepens_within_a_budget_of_nodes_or_of_time() {
    search::set_clock(clock);
    let advice = |options: &str, turn: &Turn| {
        let player = Player::open(&format!("minimax:{options}")).unwrap();
        let mut agent = player.agent(Rules::new(turn.board.size())).unwrap();
        let advice = agent.advise(turn);
        assert_eq!(agent.choose(turn), advice.direction);
        advice
    };
    let turn = opening(size(8, 8));
    assert_eq!(advice("nodes=10", &turn), advice("depth=1", &turn));
    assert_eq!(advice("nodes=3000", &turn), advice("depth=2", &turn));
    assert_eq!(advice("ms=12", &turn), advice("depth=2", &turn));
    for size in Size::all() {
        let mut agent = Player::open("minimax:ms=5").unwrap().agent(Rules::new(size)).unwrap();
        TICKS.set(0);
        let moves = play(&mut *agent, Env::new(Rules::new(size), 1), 10).len() as u64;
        assert!(TICKS.get() <= 6 * moves, "{size}: {} ms", TICKS.get());
    }
}

#[test]
fn minimax_looks_less_far_by_default_on_a_wide_open_board() {
    let crowded = "2 4 8 16 32/4 8 16 32 64/0 0 0 0 0/0 0 0 0 0/0 0 0 0 0";
    let cases = [
        (opening(Size::CLASSIC), "minimax:depth=3"),
        (opening(size(8, 8)), "minimax:depth=2"),
        (Turn::new(board(crowded), 0, 0).unwrap(), "minimax:depth=3"),
    ];
    for (turn, same) in cases {
        let rules = Rules::new(turn.board.size());
        let advice = |spec| Player::open(spec).unwrap().agent(rules).unwrap().advise(&turn);
        assert_eq!(advice("minimax"), advice(same));
    }
}
