//! The rules of an endgame, and the keys of its boards.
//!
//! On a *masked* board, large tiles have ranks that differ within each row and column, so they slide
//! and never merge. A key's digits are the shape's number and the free cells' ranks, but for the last,
//! which follows from the layer's tile sum.

use std::fmt;

use g2048_env::fast::Board;
use g2048_env::{Grid, Rules, SpawnTable, Symmetry, rank_of, tile_of};

use super::Pattern;
use crate::space::{Dynamics, Standing};

/// The lowest rank of a masked tile. Goals lie below it, so one bit tells the two kinds apart.
const MASKED: u8 = 16;
const MOST_SHAPES: usize = 64;

/// An endgame: make the goal tile while the large tiles keep to some shapes.
///
/// A move that takes them out of these shapes loses, and so does a board with no move.
#[derive(Clone, Debug)]
pub struct Endgame {
    rules: Rules,
    goal_rank: u8,
    slack: Option<u64>,
    shapes: Vec<Shape>,
    pub(super) dynamics: Dynamics,
}

#[derive(Clone, Debug)]
struct Shape {
    pattern: Pattern,
    /// The masked board with no free tile.
    bare: Grid,
    /// The free cells with their digits' worth, from the most to the last cell's 0.
    digits: Vec<(usize, u64)>,
    first_key: u64,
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
        let free = first.free_cells().count();
        let keys = u64::from(goal_rank).checked_pow(free as u32 - 1);
        let keys = keys.filter(|&keys| keys < 1 << 52).ok_or(EndgameError::TooLarge(free))?;

        let shape = |(number, &pattern)| Shape::new(pattern, goal_rank, number * keys);
        let rules = Rules::new(first.size()).with_spawn_table(spawns);
        let shapes = (0..).zip(patterns).map(shape).collect();
        Ok(Endgame { rules, goal_rank, slack: None, shapes, dynamics: Dynamics::new(rules) })
    }

    /// The same endgame, which is also lost once the tiles that are no `X` sum to more than the goal
    /// plus `slack`. Good play seldom gets there, and most boards lie beyond.
    #[must_use]
    pub fn with_slack(self, slack: u64) -> Endgame {
        Endgame { slack: Some(slack), ..self }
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
        self.shapes.iter().map(|shape| shape.pattern)
    }

    pub(super) fn free_count(&self) -> usize {
        self.shapes[0].digits.len()
    }

    pub(super) fn layers(&self) -> usize {
        let fullest = self.free_count() as u64 * self.goal() / 2;
        let needed = self.goal() / if self.shapes[0].pattern.link.is_some() { 2 } else { 1 };
        let most = self.slack.map_or(fullest, |slack| needed.saturating_add(slack).min(fullest));
        most as usize / 2 + 1
    }

    /// If a board is one of this endgame's: the symmetry that lays it on a pattern, that image masked,
    /// and its layer.
    pub(super) fn locate(&self, board: &Grid) -> Option<(Symmetry, Grid, usize)> {
        let ranks = board.ranks();
        let large = ranks.iter().filter(|&&rank| rank >= self.goal_rank).count() as u32;
        if board.size() != self.rules.size() || large != self.shapes[0].pattern.large.count_ones() {
            return None;
        }
        Symmetry::all(board.size()).find_map(|symmetry| {
            let image = symmetry.apply(board);
            let shape = self.shapes.iter().find(|shape| shape.fits(&image, self.goal_rank))?;
            let free = || shape.digits.iter().map(|&(cell, _)| (cell, image.ranks()[cell]));
            let masked =
                free().fold(shape.bare, |board, (cell, rank)| board.place(cell as u32, rank));
            let layer = free().map(|(_, rank)| tile_of(rank) as usize).sum::<usize>() / 2;
            (layer < self.layers()).then_some((symmetry, masked, layer))
        })
    }

    /// Where a masked board stands.
    #[inline(always)]
    pub(super) fn judge<B: Board>(&self, board: B) -> Standing {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        let ranks = board.bytes();
        let mut large = 0;
        for (number, word) in ranks.as_chunks().0.iter().enumerate() {
            let masked = u64::from_le_bytes(*word) >> MASKED.ilog2() & LOW_BITS;
            large |= (masked.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * number);
        }
        for shape in self.shapes.iter().filter(|shape| shape.pattern.large == large) {
            if ranks.iter().fold(false, |won, &rank| won | (rank == self.goal_rank)) {
                return Standing::Won;
            }
            if shape.pattern.link.is_none_or(|cell| ranks[cell] + 1 == self.goal_rank) {
                let mut key = shape.first_key;
                for &(cell, worth) in &shape.digits {
                    key += worth * u64::from(ranks[cell]);
                }
                return Standing::Open(key);
            }
        }
        Standing::Lost
    }

    /// The masked board that a key was made from.
    #[cfg(not(target_family = "wasm"))]
    #[inline(always)]
    pub(super) fn board_of<B: Board>(&self, layer: usize, key: u64) -> B {
        let shape = &self.shapes[self.shapes.partition_point(|shape| shape.first_key <= key) - 1];
        let (mut board, mut key) = (B::from_grid(&shape.bare), key - shape.first_key);
        let mut left = 2 * layer as u64;
        for &(cell, worth) in &shape.digits {
            let rank = key.checked_div(worth).unwrap_or((left | 1).ilog2().into());
            board = board.place(cell as u32, rank as u8);
            (key, left) = (key - rank * worth, left - tile_of(rank as u8));
        }
        board
    }

    /// In each shape, the key of the board with these ranks in its free cells.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn keys_of(&self, free: &[u8]) -> impl Iterator<Item = u64> {
        self.shapes.iter().map(|shape| {
            let digits = shape.digits.iter().zip(&*free);
            shape.first_key + digits.map(|(digit, &rank)| digit.1 * u64::from(rank)).sum::<u64>()
        })
    }
}

impl fmt::Display for Endgame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let patterns: Vec<String> = self.patterns().map(|one| format!("`{one}`")).collect();
        write!(f, "{} with {} or more on each X", patterns.join(" or "), self.goal())?;
        if self.shapes[0].pattern.link.is_some() {
            write!(f, ", {} on T", self.goal() / 2)?;
        }
        write!(f, " and smaller tiles elsewhere")?;
        match self.slack {
            Some(_) => write!(f, " that sum to at most {}", 2 * (self.layers() - 1)),
            None => Ok(()),
        }
    }
}

impl PartialEq for Endgame {
    fn eq(&self, other: &Endgame) -> bool {
        let terms = |one: &Endgame| (one.rules, one.goal_rank, one.slack);
        terms(self) == terms(other) && self.patterns().eq(other.patterns())
    }
}

impl Shape {
    fn new(pattern: Pattern, goal_rank: u8, first_key: u64) -> Shape {
        let columns = pattern.size().columns();
        let mut bare = Grid::empty(pattern.size());
        for cell in pattern.held_cells() {
            let masked = MASKED + ((cell / columns + cell % columns) % 8) as u8;
            let rank = if pattern.link == Some(cell) { goal_rank - 1 } else { masked };
            bare = bare.with_rank(cell, rank);
        }
        let free = pattern.free_cells().count() as u32;
        let worth = |place: u32| {
            (free - 1).checked_sub(place + 1).map(|power| u64::from(goal_rank).pow(power))
        };
        let digits =
            pattern.free_cells().zip((0..).map(|place| worth(place).unwrap_or(0))).collect();
        Shape { pattern, bare, digits, first_key }
    }

    fn fits(&self, board: &Grid, goal_rank: u8) -> bool {
        board.ranks().iter().enumerate().all(|(cell, &rank)| match self.pattern.symbol(cell) {
            'X' => rank >= goal_rank,
            'T' => rank + 1 == goal_rank,
            _ => rank < goal_rank,
        })
    }
}
