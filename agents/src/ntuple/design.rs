//! Everything about a network except its weights.

use g2048_env::fast::Board;
use g2048_env::{RankMap, Rules, Tuples, rank_of};

use super::ValueKind;
use crate::search::{Downgrading, Settings};
use crate::{Reward, Scoring};

const MAX_STAGES: usize = 32;

/// What a network looks at, and what its values mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// The game that it learns.
    pub rules: Rules,
    /// Its tuples, for the same size.
    pub tuples: Tuples,
    /// How ranks are read.
    pub ranks: RankMap,
    /// Each threshold starts a new set of tables, for boards whose distinct tiles sum to it or more.
    pub stages: Vec<u64>,
    /// Values are the chance of making this tile, and not points.
    pub goal: Option<u64>,
    /// What the future is worth, a move later.
    pub discount: f32,
    /// How play downgrades by default. A network with a goal is not downgraded.
    pub downgrading: Downgrading,
    /// What the tables judge. Actions need tuples [by move](Tuples::by_move).
    pub value_kind: ValueKind,
    /// What a move is paid.
    pub reward: Reward,
    /// What the end of a game costs, in the units of the reward.
    pub death_penalty: f32,
}

/// A design that cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct DesignError {
    /// The field at fault.
    pub field: &'static str,
    problem: &'static str,
}

fn is_tile(tile: u64) -> bool {
    rank_of(tile).is_some_and(|rank| rank >= 3)
}

impl DesignError {
    pub(crate) fn check_downgrading(
        Downgrading { threshold, gap, .. }: Downgrading,
    ) -> Result<(), Self> {
        Self::unless(is_tile(gap), "downgrade_gap", "the gap must be a tile from 8 up")?;
        let is_high = threshold.is_none_or(|sum| sum >= 16);
        Self::unless(is_high, "downgrade", "downgrading starts from 16 up")
    }

    pub(crate) fn unless(
        holds: bool,
        field: &'static str,
        problem: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(DesignError { field, problem }) }
    }
}

impl Design {
    /// One stage that learns the score.
    pub fn new(tuples: Tuples) -> Design {
        Design {
            rules: Rules::new(tuples.size()),
            tuples,
            ranks: RankMap::default(),
            stages: Vec::new(),
            goal: None,
            discount: 1.0,
            downgrading: Downgrading::OFF,
            value_kind: ValueKind::Afterstate,
            reward: Reward::Score,
            death_penalty: 0.0,
        }
    }

    /// Checks what the types do not.
    pub fn check(&self) -> Result<(), DesignError> {
        let require = DesignError::unless;
        let fits = self.tuples.size() == self.rules.size();
        require(fits, "tuples", "the tuples are for another board size than the rules")?;
        let matches = self.tuples.is_by_move() == (self.value_kind == ValueKind::Action);
        require(matches, "values", "the values of actions need tuples by move, and no others do")?;
        let tables: u64 = self.tuples.table_lengths().sum();
        require(tables <= 1 << 32, "tuples", "all tables together exceed 2^32 weights (17.2 GB)")?;
        let penalty = (0.0..=1e9).contains(&self.death_penalty);
        require(penalty, "death_penalty", "the penalty is a cost, from 0 to 1e9")?;
        require(
            self.goal.is_none() || self.has_usual_objective(),
            "goal",
            "a goal tile is learned on afterstates, with no other reward and no death penalty",
        )?;
        let rising =
            self.stages.is_sorted_by(|a, b| a < b) && self.stages.iter().all(|&sum| sum >= 8);
        require(rising, "stages", "stage thresholds are sums of tiles, from 8 up and rising")?;
        require(self.stages.len() < MAX_STAGES, "stages", "there can be at most 32 stages")?;
        require(
            self.weights() <= 1 << 32,
            "stages",
            "all stages together exceed 2^32 weights (17.2 GB)",
        )?;
        require(self.goal.is_none_or(is_tile), "goal", "the goal must be a tile from 8 up")?;
        require(
            self.discount > 0.0 && self.discount <= 1.0,
            "discount",
            "the discount must be above 0, up to 1",
        )?;
        DesignError::check_downgrading(self.downgrading)
    }

    /// Whether it learns the points to come, or a goal tile's chance, on afterstates.
    pub(super) fn has_usual_objective(&self) -> bool {
        self.value_kind == ValueKind::Afterstate && self.is_paid_as_usual()
    }

    fn is_paid_as_usual(&self) -> bool {
        self.reward == Reward::Score && self.death_penalty == 0.0
    }

    /// Whether it has other tuples than plain ones, or another objective than the usual. Only
    /// safetensors holds such a network.
    pub fn is_ablated(&self) -> bool {
        !(self.tuples.is_plain() && self.has_usual_objective())
    }

    /// The number of weights in all stages.
    pub fn weights(&self) -> u64 {
        self.tuples.table_lengths().sum::<u64>() * (self.stages.len() as u64 + 1)
    }

    /// The stage that a board belongs to.
    #[inline(always)]
    pub fn stage_of<B: Board>(&self, board: B) -> usize {
        if self.stages.is_empty() {
            return 0;
        }
        let present = board.tiles_present();
        self.stages.iter().filter(|&&threshold| present >= threshold).count()
    }

    /// Whether a board holds the goal tile, which makes it worth 1 whatever the weights say.
    #[inline(always)]
    pub(crate) fn has_won<B: Board>(&self, board: B) -> bool {
        match self.goal {
            Some(goal) => board.tiles_present() >= goal,
            None => false,
        }
    }

    /// Whether values in points are the points to come. Those that were learned on downgraded boards
    /// are far fewer, even on a board that is not downgraded itself.
    pub(crate) fn has_real_points(&self) -> bool {
        self.discount == 1.0 && self.downgrading.threshold.is_none()
    }

    /// Play without search, downgraded as the network expects.
    pub(crate) fn greedy(&self) -> Settings {
        Settings { downgrading: self.downgrading, ..Settings::depth(1) }
    }

    /// How values combine with rewards.
    pub fn scoring(&self) -> Scoring {
        let scoring = match self.goal {
            Some(tile) => Scoring::chance_of(tile),
            None if self.is_paid_as_usual() => Scoring::points(),
            None => Scoring::own_rewards(self.reward, -self.death_penalty),
        };
        scoring.discounted(self.discount).learned()
    }
}
