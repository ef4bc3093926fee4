//! Each move's chance on a real board.
//!
//! An afterstate that the table lacks is unknown, not lost. Play soon leads from it to boards that the
//! table has, so a short search bounds its chance from both sides, and often settles it.

use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Direction, Grid, tile_of};

use super::PatternTable;
use super::masked::{Masked, Reading};
use super::stretch::{LAG, Stretch};
use crate::TableError;
use crate::space::{ByKey, Fate};

/// A deeper search would be cut off by any budget that is worth waiting for.
const DEEPEST: u8 = 32;

/// What is known of a chance: it lies from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chance {
    /// The chance if every unknown board is lost.
    pub least: f64,
    /// The chance if every one is won.
    pub most: f64,
}

impl Chance {
    const UNKNOWN: Chance = Chance { least: 0.0, most: 1.0 };

    fn known(chance: f64) -> Chance {
        Chance { least: chance, most: chance }
    }

    /// The chance of the better of two choices.
    fn or(self, other: Chance) -> Chance {
        Chance { least: self.least.max(other.least), most: self.most.max(other.most) }
    }

    /// The chance, if its bounds agree.
    pub fn exact(&self) -> Option<f64> {
        (self.most - self.least < 1e-6).then_some(self.least)
    }
}

impl PatternTable {
    /// By direction number, the chance of the goal tile after each legal move. The board may be in any
    /// symmetry, and its large tiles are those of at least the goal. `None` if it is not in the
    /// endgame. If it fits in several ways, each move has the best of its chances. Unknown afterstates
    /// are searched, within `nodes` look-ups for each way. What a win is worth in an endgame that it
    /// [leads into](super::Endgame::leading_into) is unknown here, and known to [`Endgames`](crate::Endgames).
    pub fn chances(
        &self,
        board: &Grid,
        nodes: u64,
    ) -> Result<Option<[Option<Chance>; 4]>, TableError> {
        self.chances_before(None, board, nodes)
    }

    /// The same, given the table that it leads into.
    pub(crate) fn chances_before(
        &self,
        next: Option<&PatternTable>,
        board: &Grid,
        nodes: u64,
    ) -> Result<Option<[Option<Chance>; 4]>, TableError> {
        let mut best = None::<[Option<Chance>; 4]>;
        for Reading { symmetry, masked, layer } in self.game().readings(board) {
            let search = Search { table: self, next, masked, layer, nodes, seen: Vec::new() };
            let chances = CodePath::current().run(board.size(), search)?;
            // A move that only merges large tiles is none in the masked game, and it breaks the pattern.
            let chance = |way: Direction| {
                let own = chances[symmetry.direction(way).index()].unwrap_or(Chance::known(0.0));
                best.and_then(|best| best[way.index()]).map_or(own, |other| own.or(other))
            };
            let legal = board.legal();
            best = Some(Direction::ALL.map(|way| legal.contains(way).then(|| chance(way))));
        }
        Ok(best)
    }

    /// The best chance that it has just after a board has made another `tile`; 1 if that is its goal or
    /// more. The board's own chance divided by this is at most its chance of getting so far.
    pub(crate) fn top_after(&self, board: &Grid, tile: u64) -> Result<f64, TableError> {
        let (endgame, tiles) = (self.endgame(), board.ranks().iter().map(|&rank| tile_of(rank)));
        let held: u64 = tiles.filter(|own| (tile..endgame.goal()).contains(own)).sum();
        let layer = ((held + tile + LAG).saturating_sub(endgame.link_tile()) / 2) as usize;
        if held + tile >= endgame.goal() || layer >= self.game().layers {
            return Ok(1.0);
        }
        Ok(Some(self.top(layer)?).filter(|&top| top > 0.0).unwrap_or(1.0))
    }

    /// Whether [`PatternTable::top_after`] reads a layer, for a tile of 256 or more.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn is_milestone(&self, layer: usize) -> bool {
        self.endgame().keep.is_some()
            && (2 * layer as u64 + self.endgame().link_tile()) % 256 == LAG
    }

    /// A board as one of the first [stretch](super::stretch) that is like its own.
    pub(crate) fn folded(&self, board: &Grid) -> Option<Grid> {
        let stretch = Stretch::of_layer(self.game().readings(board).next()?.layer);
        stretch.folds(board).then(|| stretch.fold(board, self.endgame().goal_rank))
    }

    /// The chance of a real afterstate, if the table lists it.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn listed(&self, afterstate: &Grid) -> Result<Option<f64>, TableError> {
        let Some(reading) = self.game().readings(afterstate).next() else { return Ok(None) };
        self.get(reading.layer, self.game().key(reading.masked))
    }

    /// What a win of an `earlier` endgame is worth in this one.
    pub(super) fn prize<B: Board>(&self, earlier: &Masked, win: B) -> Result<Chance, TableError> {
        let real =
            earlier.unmasked(win, earlier.endgame.goal_rank.max(self.endgame().goal_rank) + 1);
        let mut best = Chance::known(0.0);
        for Reading { masked, layer, .. } in self.game().readings(&real) {
            let mut search =
                Search { table: self, next: None, masked, layer, nodes: 1000, seen: Vec::new() };
            best = best.or(search.afterstate(B::from_grid(&masked), layer, 2)?);
        }
        Ok(best)
    }
}

struct Search<'a> {
    table: &'a PatternTable,
    next: Option<&'a PatternTable>,
    masked: Grid,
    layer: usize,
    /// The look-ups that are left.
    nodes: u64,
    /// By layers past the root's: the afterstates met, each with the depth that it was searched to.
    seen: Vec<ByKey<(u8, Chance)>>,
}

impl BoardJob for Search<'_> {
    type Output = Result<[Option<Chance>; 4], TableError>;

    fn run<B: Board>(mut self) -> Self::Output {
        let moves = B::from_grid(&self.masked).afterstates(&self.table.game().dynamics.shape);
        let mut chances = [None::<Chance>; 4];
        for depth in 0..=DEEPEST {
            for way in moves.legal.iter().map(Direction::index) {
                let found = self.afterstate(moves.boards[way], self.layer, depth)?;
                // A search that ran out of nodes still gives true bounds, if loose ones.
                let before = chances[way].unwrap_or(Chance::UNKNOWN);
                let (least, most) = (found.least.max(before.least), found.most.min(before.most));
                chances[way] = Some(Chance { least, most });
            }
            if self.nodes == 0 || chances.iter().flatten().all(|chance| chance.exact().is_some()) {
                break;
            }
        }
        Ok(chances)
    }
}

impl Search<'_> {
    fn afterstate<B: Board>(
        &mut self,
        board: B,
        layer: usize,
        depth: u8,
    ) -> Result<Chance, TableError> {
        let game = self.table.game();
        let (fate, key) = B::tuned(
            #[inline(always)]
            || (game.judge()(board), game.key(board)),
        );
        match fate {
            Fate { is_won: true, .. } if game.endgame.next.is_some() => {
                return self.next.map_or(Ok(Chance::UNKNOWN), |next| next.prize(game, board));
            }
            Fate { is_won: true, .. } => return Ok(Chance::known(1.0)),
            Fate { is_open, .. } if !is_open || layer >= game.layers => {
                return Ok(Chance::known(0.0));
            }
            _ => {}
        }
        let listed = |least| Chance { least, most: game.endgame.keep.map_or(least, |_| 1.0) };
        let ahead = layer - self.layer;
        self.seen.resize_with(self.seen.len().max(ahead + 1), ByKey::default);
        let (mut searched, mut chance) = match self.seen[ahead].get(&key) {
            Some(&seen) => seen,
            None => self
                .table
                .get(layer, key)?
                .map_or((0, Chance::UNKNOWN), |chance| (DEEPEST, listed(chance))),
        };
        self.nodes = self.nodes.saturating_sub(1);
        if searched < depth && self.nodes > 0 {
            chance = self.mean_over_spawns(game.masked_anew(board), layer, depth - 1)?;
            searched = if chance.least == chance.most { DEEPEST } else { depth };
        }
        self.seen[ahead].insert(key, (searched, chance));
        Ok(chance)
    }

    fn mean_over_spawns<B: Board>(
        &mut self,
        afterstate: B,
        layer: usize,
        depth: u8,
    ) -> Result<Chance, TableError> {
        let dynamics = &self.table.game().dynamics;
        let mut mean = Chance::known(0.0);
        for (state, tile, probability) in dynamics.spawned(afterstate) {
            let moves = B::tuned(
                #[inline(always)]
                || state.afterstates(&dynamics.shape),
            );
            let mut best = Chance::known(0.0);
            for way in moves.legal.iter().map(Direction::index) {
                let chance = self.afterstate(moves.boards[way], layer + tile.step, depth)?;
                best = best.or(chance);
            }
            mean.least += probability * best.least;
            mean.most += probability * best.most;
        }
        Ok(mean)
    }
}
