//! How often perfect play visits a table's boards, and the table of the most visited.

use g2048_env::Grid;
use g2048_env::fast::{Board, BoardJob, CodePath};

use super::PatternTable;
use super::format::{self, Entry};
use super::layer::{Scale, pack_keys};
use crate::TableError;
use crate::space::{ByKey, Standing};

/// Fine enough that rounding costs less than pruning does.
const COARSE: Scale = Scale { levels: 1023 };
/// An afterstate that gets less than this share of the play that enters is not followed.
const NEGLIGIBLE: f64 = 2e-7;

/// How often perfect play visits each afterstate of a table. It is computed, not sampled.
pub struct Visits<'a> {
    table: &'a PatternTable,
    /// By layer, in the order of the keys.
    layers: Vec<Vec<Visited>>,
}

struct Visited {
    key: u64,
    chance: f32,
    visits: f32,
}

impl<'a> Visits<'a> {
    /// Follows play from `entries`, each of which counts `weight`. Boards of other endgames are skipped.
    pub fn new(
        table: &'a PatternTable,
        entries: &[Grid],
        weight: f64,
    ) -> Result<Visits<'a>, TableError> {
        let flow = Flow { table, entries, weight, layers: Vec::new() };
        Ok(Visits { table, layers: CodePath::current().run(table.endgame().rules().size(), flow)? })
    }

    /// The visits of each afterstate.
    pub fn counts(&self) -> impl Iterator<Item = f32> {
        self.layers.iter().flatten().map(|one| one.visits)
    }

    /// The file of a table that holds the afterstates with more than this many visits.
    pub fn table(&self, least_visits: f32) -> Vec<u8> {
        let mut file = format::head(self.table.endgame(), COARSE);
        let mut index = vec![Entry::default(); self.layers.len()];
        let kept =
            |layer: usize| self.layers[layer].iter().filter(move |one| one.visits > least_visits);
        for (layer, entry) in index.iter_mut().enumerate() {
            let keys: Vec<u64> = kept(layer).map(|one| one.key).collect();
            (entry.keys, entry.count) = (file.len() as u64, keys.len() as u64);
            file.extend(format::framed(&pack_keys(&keys)));
        }
        for (layer, entry) in index.iter_mut().enumerate().rev() {
            let chances: Vec<f64> = kept(layer).map(|one| one.chance.into()).collect();
            entry.chances = file.len() as u64;
            file.extend(format::framed(&COARSE.pack(&chances)));
        }
        file.extend(format::tail(&index, file.len() as u64));
        file
    }
}

/// Probability on its way through the layers.
struct Flow<'a> {
    table: &'a PatternTable,
    entries: &'a [Grid],
    weight: f64,
    /// Each afterstate's chance and visits so far.
    layers: Vec<ByKey<(f64, f64)>>,
}

impl BoardJob for Flow<'_> {
    type Output = Result<Vec<Vec<Visited>>, TableError>;

    fn run<B: Board>(mut self) -> Self::Output {
        let endgame = self.table.endgame();
        self.layers.resize_with(endgame.layers(), ByKey::default);
        let mut negligible = 0.0;
        for (_, masked, layer) in self.entries.iter().filter_map(|entry| endgame.locate(entry)) {
            self.play(B::from_grid(&masked), layer, self.weight)?;
            negligible += NEGLIGIBLE * self.weight;
        }
        let mut layers = Vec::new();
        for layer in 0..endgame.layers() {
            let reached = std::mem::take(&mut self.layers[layer]).into_iter();
            let mut reached: Vec<_> = reached.filter(|one| one.1.1 >= negligible).collect();
            reached.sort_unstable_by_key(|one| one.0);
            let mut visited = Vec::new();
            for (key, (chance, visits)) in reached {
                for (state, tile, probability) in
                    endgame.dynamics.spawned(endgame.board_of::<B>(layer, key))
                {
                    self.play(state, layer + tile.step, visits * probability)?;
                }
                visited.push(Visited { key, chance: chance as f32, visits: visits as f32 });
            }
            layers.push(visited);
        }
        Ok(layers)
    }
}

impl Flow<'_> {
    /// Adds visits to the afterstate of a state's best move, unless the game ends there.
    fn play<B: Board>(&mut self, state: B, layer: usize, visits: f64) -> Result<(), TableError> {
        let endgame = self.table.endgame();
        let Some(reached) = self.layers.get_mut(layer) else { return Ok(()) };
        let moves = B::tuned(
            #[inline(always)]
            || state.afterstates(&endgame.dynamics.shape),
        );
        let mut best: Option<(u64, f64)> = None;
        for direction in moves.legal.iter() {
            match endgame.judge(moves.boards[direction.index()]) {
                Standing::Won => return Ok(()),
                Standing::Lost => {}
                Standing::Open(key) => {
                    let chance = self.table.get(layer, key)?;
                    let better = chance.filter(|&chance| chance > best.map_or(0.0, |best| best.1));
                    best = better.map(|chance| (key, chance)).or(best);
                }
            }
        }
        if let Some((key, chance)) = best {
            reached.entry(key).or_insert((chance, 0.0)).1 += visits;
        }
        Ok(())
    }
}
