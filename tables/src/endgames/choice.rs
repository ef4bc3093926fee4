//! Which of several tables a board goes to.

use g2048_env::fast::Board;
use g2048_env::{Grid, tile_of};

use super::{Endgames, Source, Unsound};
use crate::{Chance, PatternTable, TableError};

/// The rank of 128. From there up, a pruned table takes a tile for an `X`.
const LEAST_LARGE: u8 = 7;

/// What a table says of a board.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outlook {
    /// The tile that the chances are of.
    pub goal: u64,
    /// By direction number; `None` for an illegal move.
    pub chances: [Option<Chance>; 4],
    /// Whether the table is a distilled one, whose chances are rounded.
    pub is_distilled: bool,
}

/// What a pruned table says of a board.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The least chances of the table's own goal.
    pub outlook: Outlook,
    /// The least chance that its best move gives of the tile that was asked about.
    pub footing: f64,
}

impl Route {
    /// With less footing than this, a board lies at the edge of what a pruned table knows.
    pub const SURE: f64 = 0.97;
}

impl Outlook {
    /// A table counts any shift of its large tiles as a loss. Below this chance, search does better.
    pub const WORTH_FOLLOWING: f64 = 0.2;
    /// The usual look-ups for a board of a distilled table, which lacks most boards and so spends them all
    /// on every move.
    pub const DISTILLED_PATIENCE: u64 = 1500;

    /// The least chance of the best move.
    pub fn best(&self) -> f64 {
        self.chances.iter().flatten().map(|chance| chance.least).fold(0.0, f64::max)
    }
}

impl Source {
    pub(super) fn is_pruned(&self) -> bool {
        self.table.endgame().keep().is_some()
    }

    /// Whether it is a finer draft of another, or the table that the other was distilled from.
    pub(super) fn supersedes(&self, other: &Source) -> bool {
        let merit = |one: &Source| (!one.is_distilled, one.table.endgame().keep());
        self.is_pruned() == other.is_pruned()
            && merit(self) > merit(other)
            && self.table.endgame().is_like(other.table.endgame())
    }

    /// The board with its largest tiles raised to the goal, so that the table plays easier goals too.
    pub(super) fn raised(&self, board: &Grid) -> Option<Grid> {
        let (endgame, mut raised) = (self.table.endgame(), *board);
        let goal = endgame.goal().ilog2() as u8;
        let holds_enough = |&rank: &u8| board.mask_from(rank).count_ones() >= endgame.large_tiles();
        let least = (LEAST_LARGE.min(goal)..=goal).rev().find(holds_enough)?;
        for (cell, &rank) in board.ranks().iter().enumerate().filter(|one| *one.1 >= least) {
            raised = raised.with_rank(cell, (rank + goal - least).min(g2048_env::MAX_RANK));
        }
        Some(raised)
    }
}

impl Endgames {
    /// [`PatternTable::chances`], from the table that serves a board best. Of those that are
    /// [worth following](Outlook::WORTH_FOLLOWING), that is the one whose goal is the most moves away. Then
    /// one comes first that leaves the large tiles in order, then a whole one before a distilled one, and
    /// then the one with the best chance. Pruned tables are not asked.
    pub fn outlook(&self, board: &Grid, nodes: u64) -> Result<Option<Outlook>, Unsound> {
        self.outlook_within(board, [nodes, nodes.min(Outlook::DISTILLED_PATIENCE)])
    }

    /// The same, with the look-ups that may go into a whole table and into a distilled one.
    pub fn outlook_within(
        &self,
        board: &Grid,
        nodes: [u64; 2],
    ) -> Result<Option<Outlook>, Unsound> {
        let mut best = None;
        for source in self.playing().filter(|one| !one.is_pruned()) {
            let nodes = nodes[usize::from(source.is_distilled)];
            let Some(found) = self.ask(source, board, nodes)? else { continue };
            let tiles = board.ranks().iter().map(|&rank| tile_of(rank));
            let small: u64 = tiles.filter(|&tile| tile < found.goal).sum();
            let is_worth_it = found.best() > Outlook::WORTH_FOLLOWING;
            let distance = is_worth_it.then_some(found.goal.saturating_sub(small));
            // Shifts can put the large tiles out of order, which does no harm if all are about to merge.
            let all_merge = (board.tile_sum() - small + found.goal).is_power_of_two();
            let keeps_order = all_merge || source.table.endgame().patterns().len() == 1;
            let merit = (distance, keeps_order, !found.is_distilled, found.best());
            if best.is_none_or(|(other, _)| merit > other) {
                best = Some((merit, found));
            }
        }
        Ok(best.map(|best| best.1))
    }

    /// From the pruned table that serves a board best: of those that are [sure-footed](Route::SURE) up to
    /// another `tile`, the one with the largest goal, or else the one with the best footing. It takes the
    /// board's largest tiles for its `X`s, even if they are below its goal.
    pub fn route(&self, board: &Grid, tile: u64, nodes: u64) -> Result<Option<Route>, Unsound> {
        let merit =
            |one: &Route| ((one.footing >= Route::SURE).then_some(one.outlook.goal), one.footing);
        let mut best = None::<Route>;
        for source in self.pruned() {
            // A distilled table holds only the first stretch of each kind.
            let fold =
                |board| if source.is_distilled { source.table.folded(&board) } else { Some(board) };
            let Some(board) = source.raised(board).and_then(fold) else { continue };
            let Some(outlook) = self.ask(source, &board, nodes)? else { continue };
            let top = source.table.top_after(&board, tile).map_err(|cause| source.blame(cause))?;
            let footing = (outlook.best() / top).min(1.0);
            let found = Some(Route { outlook, footing });
            best = if found.as_ref().map(merit) > best.as_ref().map(merit) { found } else { best };
        }
        Ok(best)
    }

    fn ask(&self, source: &Source, board: &Grid, nodes: u64) -> Result<Option<Outlook>, Unsound> {
        let Source { table, is_distilled, .. } = source;
        let chances = table.chances_before(self.next_of(source)?, board, nodes);
        let (chances, goal) =
            (chances.map_err(|cause| source.blame(cause))?, table.endgame().last_goal());
        Ok(chances.map(|chances| Outlook { goal, chances, is_distilled: *is_distilled }))
    }

    /// The table that one leads into, read whole, so that no fault of its own is put down to the other.
    pub(super) fn next_of(&self, source: &Source) -> Result<Option<&PatternTable>, Unsound> {
        let Some(words) = source.table.endgame().next() else { return Ok(None) };
        let Some(next) = self.tables.iter().find(|other| other.words == words) else {
            let remedy = "; join the two, as in `builtin:tables=A+B`".to_owned();
            return Err(Unsound { remedy, ..source.blame(TableError::NoNext(words.to_owned())) });
        };
        next.verify().map(|()| Some(&next.table))
    }

    /// All tables but the drafts and extracts of others that are here.
    pub(super) fn playing(&self) -> impl Iterator<Item = &Source> {
        self.playing.iter().map(|source| &**source)
    }

    fn pruned(&self) -> impl Iterator<Item = &Source> {
        self.playing().filter(|source| source.is_pruned())
    }

    /// Whether it has a pruned table that was not distilled, and so plays from a game's first moves.
    pub fn has_whole_ladder(&self) -> bool {
        self.pruned().any(|source| !source.is_distilled)
    }

    /// The largest goal of its pruned tables.
    pub fn farthest_goal(&self) -> Option<u64> {
        self.pruned().map(|source| source.table.endgame().goal()).max()
    }
}
