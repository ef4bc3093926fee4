//! Every two agents, game by game.

use crate::statistics::Moments;
use crate::{Comparison, Difference, Estimate, GameResult, Merit, Plan, Summary};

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
    tile: Splits,
}

impl Pair {
    fn rate(&self) -> Estimate {
        let Splits([gains, losses]) = self.tile;
        Estimate::paired(gains, losses, self.score.count)
    }
}

pub(crate) struct Pairs {
    /// The tile whose rates are compared.
    tile: u64,
    ranked_by: Merit,
    pairs: Vec<Vec<Pair>>,
}

impl Pairs {
    pub fn new(agents: usize, plan: &Plan) -> Pairs {
        let tile = plan.stop_at.unwrap_or(plan.rules.size().goal_tile());
        let ranked_by = if plan.stop_at.is_some() { Merit::GoalRate } else { Merit::Score };
        Pairs { tile, ranked_by, pairs: vec![vec![Pair::default(); agents]; agents] }
    }

    /// Adds each agent's results on the same games.
    pub fn add(&mut self, results: &[Vec<GameResult>]) {
        for (pairs, own) in self.pairs.iter_mut().zip(results) {
            for (pair, others) in pairs.iter_mut().zip(results) {
                for (own, other) in own.iter().zip(others) {
                    pair.score.add(own.score as f64 - other.score as f64);
                    pair.tile.add([own, other].map(|game| game.max_tile >= self.tile));
                }
            }
        }
    }

    pub fn against_first(&self, agent: usize) -> Option<Difference> {
        let pair = &self.pairs[agent][0];
        let (score, goal_rate) = (pair.score.estimate(), pair.rate());
        (agent > 0).then_some(Difference { score, tile: self.tile, goal_rate })
    }

    pub fn comparison(&self, agents: &[Summary]) -> Comparison {
        let merit = |agent: &Summary| match self.ranked_by {
            Merit::GoalRate => agent.reach.get(&self.tile).map_or(0.0, |reach| reach.rate),
            Merit::Score => agent.score.mean,
        };
        let mut ranked: Vec<_> = agents.iter().enumerate().collect();
        ranked.sort_by(|(_, a), (_, b)| merit(b).total_cmp(&merit(a)));
        let lead = |a: usize, b: usize| {
            let pair = &self.pairs[a][b];
            Some(if self.ranked_by == Merit::GoalRate {
                pair.rate()
            } else {
                pair.score.estimate()
            })
        };
        let ranked = ranked.into_iter().map(|(index, agent)| (index, agent.agent.as_str()));
        Comparison::new(self.ranked_by, "games", ranked, lead)
    }
}
