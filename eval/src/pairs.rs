//! Every two agents, game by game.

use crate::numbers::{grouped, percent};
use crate::statistics::Moments;
use crate::{
    Comparison, Decision, Difference, Estimate, Finding, GameResult, Merit, Plan, SequentialTest,
    Summary,
};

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
    /// Of the first two agents, if the plan asks for one.
    test: Option<SequentialTest>,
}

impl Pairs {
    pub fn new(agents: usize, plan: &Plan) -> Pairs {
        let (ranked_by, tile) = plan.merit();
        let test = plan.until_decided.map(|margin| SequentialTest::new(ranked_by, margin));
        Pairs { tile, ranked_by, pairs: vec![vec![Pair::default(); agents]; agents], test }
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
        let merit = |game: &GameResult| match self.ranked_by {
            Merit::Score => game.score as f64,
            Merit::GoalRate => f64::from(game.max_tile >= self.tile),
        };
        if let (Some(test), [first, second]) = (&mut self.test, results) {
            first.iter().zip(second).for_each(|both| test.add([both.0, both.1].map(merit)));
        }
    }

    pub fn decision(&self) -> Option<Decision> {
        self.test.as_ref().map(SequentialTest::decision)
    }

    /// The games until a decision, as far as can be told.
    pub fn expected_games(&self) -> u64 {
        let has_begun = |test: &&SequentialTest| test.decision().games > 0;
        self.test.as_ref().filter(has_begun).map_or(u64::MAX, SequentialTest::expected_games)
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
            Some(match (self.decision(), self.ranked_by) {
                (Some(Decision { lead, .. }), _) if a == 0 => lead,
                (Some(Decision { lead: Estimate { mean, ci95: [low, high] }, .. }), _) => {
                    Estimate::new(0.0 - mean, [-high, -low])
                }
                (None, Merit::GoalRate) => self.pairs[a][b].rate(),
                (None, Merit::Score) => self.pairs[a][b].score.estimate(),
            })
        };
        let ranked = ranked.into_iter().map(|(index, agent)| (index, agent.agent.as_str()));
        let mut comparison = Comparison::new(self.ranked_by, "games", ranked, lead);
        if let (Some(decision), [best, other]) = (self.decision(), &comparison.ranking[..]) {
            comparison.conclusion = Some(self.conclusion(decision, &best.name, &other.name));
        }
        comparison
    }

    fn conclusion(&self, decision: Decision, best: &str, other: &str) -> String {
        let (games, margin) = (grouped(decision.games as f64), percent(decision.margin));
        let margin = match self.ranked_by {
            Merit::Score => format!("{margin} of their mean score"),
            Merit::GoalRate => format!("{margin} points in the rate of {}", self.tile),
        };
        match decision.verdict {
            Finding::Ahead => format!("Decided after {games} games: {best} is ahead of {other}."),
            Finding::Level => {
                format!("Decided after {games} games: {best} and {other} are within {margin}.")
            }
            Finding::Undecided => {
                format!("Undecided after {games} games, which cannot tell {best} from {other}.")
            }
        }
    }
}
