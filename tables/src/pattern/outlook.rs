//! Each move's chance on a real board.
//!
//! An afterstate that the table lacks is unknown, not lost. Play soon leads from it to boards that the
//! table has, so a short search bounds its chance from both sides, and often settles it.

use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Direction, Grid};

use super::PatternTable;
use crate::TableError;
use crate::space::{ByKey, Standing};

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

    /// The chance, if it is known to six decimals.
    pub fn exact(&self) -> Option<f64> {
        (self.most - self.least < 1e-6).then_some(self.least)
    }
}

impl PatternTable {
    /// By direction number, the chance of the goal tile after each legal move. The board may be in any
    /// symmetry, and its large tiles are those of at least the goal. `None` if it is not in the
    /// endgame. Unknown afterstates are searched, within `nodes` look-ups in all.
    pub fn chances(
        &self,
        board: &Grid,
        nodes: u64,
    ) -> Result<Option<[Option<Chance>; 4]>, TableError> {
        let Some((symmetry, masked, layer)) = self.endgame().locate(board) else { return Ok(None) };
        let search = Search { table: self, masked, layer, nodes, seen: Vec::new() };
        let chances = CodePath::current().run(board.size(), search)?;
        // A move that only merges large tiles is none in the masked game, and it breaks the pattern.
        let chance = |way| chances[symmetry.direction(way).index()].unwrap_or(Chance::known(0.0));
        let legal = board.legal();
        Ok(Some(Direction::ALL.map(|way| legal.contains(way).then(|| chance(way)))))
    }
}

struct Search<'a> {
    table: &'a PatternTable,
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
        let moves = B::from_grid(&self.masked).afterstates(&self.table.endgame().dynamics.shape);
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
        let key = match self.table.endgame().judge(board) {
            Standing::Won => return Ok(Chance::known(1.0)),
            Standing::Open(key) if layer < self.table.endgame().layers() => key,
            _ => return Ok(Chance::known(0.0)),
        };
        let ahead = layer - self.layer;
        self.seen.resize_with(self.seen.len().max(ahead + 1), ByKey::default);
        let (mut searched, mut chance) = match self.seen[ahead].get(&key) {
            Some(&seen) => seen,
            None => self
                .table
                .get(layer, key)?
                .map_or((0, Chance::UNKNOWN), |chance| (DEEPEST, Chance::known(chance))),
        };
        self.nodes = self.nodes.saturating_sub(1);
        if searched < depth && self.nodes > 0 {
            chance = self.mean_over_spawns(board, layer, depth - 1)?;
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
        let dynamics = &self.table.endgame().dynamics;
        let mut mean = Chance::known(0.0);
        for (state, tile, probability) in dynamics.spawned(afterstate) {
            let moves = B::tuned(
                #[inline(always)]
                || state.afterstates(&dynamics.shape),
            );
            let mut best = Chance::known(0.0);
            for way in moves.legal.iter().map(Direction::index) {
                let chance = self.afterstate(moves.boards[way], layer + tile.step, depth)?;
                best = Chance {
                    least: best.least.max(chance.least),
                    most: best.most.max(chance.most),
                };
            }
            mean.least += probability * best.least;
            mean.most += probability * best.most;
        }
        Ok(mean)
    }
}
