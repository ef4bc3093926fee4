//! The rules of an endgame.

use std::fmt;

use g2048_env::{Rules, SpawnTable, rank_of, tile_of};

use super::Pattern;
use super::keys::Keys;
use super::masked::MASKED;

const MOST_SHAPES: usize = 64;

/// An endgame: make the goal tile while the large tiles keep to some shapes.
///
/// A move that takes them out of these shapes loses, and so does a board with no move.
#[derive(Clone, Debug, PartialEq)]
pub struct Endgame {
    rules: Rules,
    patterns: Vec<Pattern>,
    pub(super) goal_rank: u8,
    pub(super) slack: Option<u64>,
    pub(super) keep: Option<u64>,
    /// The endgame that a win leads into, in words, and its last goal.
    pub(super) next: Option<(String, u64)>,
}

/// An endgame that cannot be solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum EndgameError {
    #[error("an endgame has from 1 to {MOST_SHAPES} patterns")]
    Shapes,
    #[error("the patterns `{0}` and `{1}` differ in size, or in their numbers of X and T")]
    Unlike(Pattern, Pattern),
    #[error("the goal of a pattern is a tile above every new tile, up to 32768, and not {0}")]
    Goal(u64),
    #[error("{0} free cells have far too many boards to solve for this goal")]
    TooLarge(usize),
    #[error("no win of this endgame is a board of {0}")]
    NoWayInto(String),
}

impl Endgame {
    /// The endgame of one pattern, or of several between which the large tiles may move.
    pub fn new(
        patterns: &[Pattern],
        goal: u64,
        spawns: SpawnTable,
    ) -> Result<Endgame, EndgameError> {
        let first = patterns.first().filter(|_| patterns.len() <= MOST_SHAPES);
        let first = *first.ok_or(EndgameError::Shapes)?;
        let kind = |one: &Pattern| (one.size(), one.large.count_ones(), one.link.is_some());
        if let Some(&other) = patterns.iter().find(|other| kind(other) != kind(&first)) {
            return Err(EndgameError::Unlike(first, other));
        }
        let goal_rank = rank_of(goal).filter(|&rank| rank < MASKED && goal > spawns.largest_tile());
        let goal_rank = goal_rank.ok_or(EndgameError::Goal(goal))?;
        let rules = Rules::new(first.size()).with_spawn_table(spawns);
        let patterns = patterns.to_vec();
        let endgame = Endgame { rules, patterns, goal_rank, slack: None, keep: None, next: None };
        let has_keys = Keys::ranked(&endgame).or_else(|| Keys::positional(&endgame)).is_some();
        has_keys.then_some(endgame).ok_or(EndgameError::TooLarge(first.free_cells().count()))
    }

    /// The same endgame, which is also lost once the tiles that are no `X` sum to more than the goal
    /// plus `slack`. Good play seldom gets there, and most boards lie beyond.
    #[must_use]
    pub fn with_slack(self, slack: u64) -> Endgame {
        Endgame { slack: Some(slack), ..self }
    }

    /// The same endgame, of which a table keeps only the afterstates that good play meets most: this
    /// many for each tile sum, and more where the sum forces a crowded board. With fewer than ten cells
    /// to spare the others count as lost, and with more as nearly as good as their neighbours. So its
    /// chances are estimates, which err on the low side. A [`Build`](crate::Build) says what good play is.
    #[must_use]
    pub fn pruned(self, keep: u64) -> Endgame {
        Endgame { keep: Some(keep), ..self }
    }

    /// The same endgame, in which a win is worth the chance that it has in the `next` one. A win that is
    /// no board of that endgame is worth nothing.
    pub fn leading_into(self, next: &Endgame) -> Result<Endgame, EndgameError> {
        let made_is_large = u32::from(self.goal_rank >= next.goal_rank);
        if self.rules != next.rules || self.large_tiles() + made_is_large != next.large_tiles() {
            return Err(EndgameError::NoWayInto(next.to_string()));
        }
        Ok(Endgame { next: Some((next.to_string(), next.last_goal())), ..self })
    }

    /// The tile that its chances are of: its goal, or that of the last endgame that it leads into.
    pub fn last_goal(&self) -> u64 {
        self.next.as_ref().map_or(self.goal(), |next| next.1)
    }

    /// The endgame that it leads into, in words.
    pub(crate) fn next(&self) -> Option<&str> {
        self.next.as_ref().map(|next| &*next.0)
    }

    /// See [`Endgame::pruned`].
    pub fn keep(&self) -> Option<u64> {
        self.keep
    }

    /// The board's size and its new tiles.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The tile to make.
    pub fn goal(&self) -> u64 {
        tile_of(self.goal_rank)
    }

    /// See [`Endgame::with_slack`].
    pub fn slack(&self) -> Option<u64> {
        self.slack
    }

    /// The shapes that the large tiles may have.
    pub fn patterns(&self) -> impl ExactSizeIterator<Item = Pattern> {
        self.patterns.iter().copied()
    }

    pub(super) fn free_count(&self) -> usize {
        self.patterns[0].free_cells().count()
    }

    /// The number of `X` cells.
    pub(crate) fn large_tiles(&self) -> u32 {
        self.patterns[0].large.count_ones()
    }

    /// The tile on `T`, or 0.
    pub(super) fn link_tile(&self) -> u64 {
        self.patterns[0].link.map_or(0, |_| self.goal() / 2)
    }

    /// Whether the two differ at most in how they are pruned.
    pub(crate) fn is_like(&self, other: &Endgame) -> bool {
        let terms = |one: &Endgame| (one.goal_rank, one.slack, one.rules);
        self.patterns == other.patterns && terms(self) == terms(other) && self.next == other.next
    }

    pub(super) fn layers(&self) -> usize {
        let fullest = self.free_count() as u64 * self.goal() / 2;
        let needed = self.goal() - self.link_tile();
        let most = self.slack.map_or(fullest, |slack| needed.saturating_add(slack).min(fullest));
        most as usize / 2 + 1
    }
}

impl fmt::Display for Endgame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let patterns: Vec<String> = self.patterns().map(|one| format!("`{one}`")).collect();
        write!(f, "{} with {} or more on each X", patterns.join(" or "), self.goal())?;
        if self.link_tile() > 0 {
            write!(f, ", {} on T", self.link_tile())?;
        }
        write!(f, " and smaller tiles elsewhere")?;
        if self.slack.is_some() {
            write!(f, " that sum to at most {}", 2 * (self.layers() - 1))?;
        }
        if let Some(keep) = self.keep {
            write!(f, ", keeping {keep} boards a sum")?;
        }
        self.next.iter().try_for_each(|next| write!(f, ", and then {}", next.0))
    }
}
