//! Every two agents, game by game.

use crate::statistics::Moments;
use crate::{Comparison, Difference, Estimate, GameResult, Merit, Summary};

/// The games in which only the first of two agents reached a tile, and only the second.
#[derive(Clone, Copy, Default)]
struct Splits([u64; 2]);

impl Splits {
    fn add(&mut self, [first, second]: [bool; 2]) {
        self.0[0] += u64::from(first && !second);
        self.0[1] += u64::from(second && !first);
    }
}

/// One agent less another.
#[derive(Clone, Copy, Default)]
struct Pair {
    score: Moments,
    goal: Splits,
    stop: Splits,
}

impl Pair {
    fn rate(&self, Splits([gains, losses]): Splits) -> Estimate {
        Estimate::paired(gains, losses, self.score.count)
    }
}

pub(crate) struct Pairs {
    stop_at: Option<u64>,
    pairs: Vec<Vec<Pair>>,
}

impl Pairs {
    pub fn new(agents: usize, stop_at: Option<u64>) -> Pairs {
        Pairs { stop_at, pairs: vec![vec![Pair::default(); agents]; agents] }
    }

    /// Adds each agent's results on the same games.
    pub fn add(&mut self, results: &[Vec<GameResult>]) {
        let stop_at = self.stop_at.unwrap_or(u64::MAX);
        for (pairs, own) in self.pairs.iter_mut().zip(results) {
            for (pair, others) in pairs.iter_mut().zip(results) {
                for (own, other) in own.iter().zip(others) {
                    pair.score.add(own.score as f64 - other.score as f64);
                    pair.goal.add([own, other].map(|game| game.first_goal.is_some()));
                    pair.stop.add([own, other].map(|game| game.max_tile >= stop_at));
                }
            }
        }
    }

    pub fn against_first(&self, agent: usize) -> Option<Difference> {
        let pair = &self.pairs[agent][0];
        (agent > 0)
            .then(|| Difference { score: pair.score.estimate(), goal_rate: pair.rate(pair.goal) })
    }

    pub fn comparison(&self, agents: &[Summary]) -> Comparison {
        let merit = |agent: &Summary| match self.stop_at {
            Some(tile) => agent.reach.get(&tile).map_or(0.0, |reach| reach.rate),
            None => agent.score.mean,
        };
        let mut ranked: Vec<_> = agents.iter().enumerate().collect();
        ranked.sort_by(|(_, a), (_, b)| merit(b).total_cmp(&merit(a)));
        let lead = |a: usize, b: usize| {
            let pair = &self.pairs[a][b];
            Some(if self.stop_at.is_some() { pair.rate(pair.stop) } else { pair.score.estimate() })
        };
        let ranked_by = if self.stop_at.is_some() { Merit::GoalRate } else { Merit::Score };
        let ranked = ranked.into_iter().map(|(index, agent)| (index, agent.agent.as_str()));
        Comparison::new(ranked_by, "games", ranked, lead)
    }
}
