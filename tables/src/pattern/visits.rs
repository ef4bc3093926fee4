//! How often perfect play visits a table's boards, and the table of the most visited.

use g2048_env::Grid;
use g2048_env::fast::{Board, BoardJob, CodePath};

use super::PatternTable;
use super::format::{self, Entry, Packing};
use super::layer::pack_keys;
use super::masked::Masked;
use super::scale::Scale;
use super::stretch::Stretch;
use crate::TableError;
use crate::space::ByKey;

/// Fine enough that rounding costs less than pruning does.
const COARSE: Scale = Scale::of_bits(10);
/// An afterstate that gets less than this share of the play that enters is not followed.
const NEGLIGIBLE: f64 = 2e-7;
/// The same in a pruned table, whose thousands of layers leave each less room in a file.
const NEGLIGIBLE_IF_PRUNED: f64 = 2e-5;

/// How often perfect play visits each afterstate of a table. It is computed, not sampled.
pub struct Visits<'a> {
    table: &'a PatternTable,
    layers: Vec<Layer>,
}

struct Layer {
    /// In the order of their keys.
    visited: Vec<Visited>,
    top: f64,
}

struct Visited {
    key: u64,
    chance: f32,
    /// Its visits, times what a network loses on each.
    worth: f32,
}

impl<'a> Visits<'a> {
    /// Follows play from `entries`. Boards of other endgames are skipped.
    pub fn new(table: &'a PatternTable, entries: &[Grid]) -> Result<Visits<'a>, TableError> {
        let size = table.endgame().rules().size();
        Ok(Visits { table, layers: CodePath::current().run(size, Follow { table, entries })? })
    }

    /// What each afterstate is worth keeping.
    pub fn worths(&self) -> impl Iterator<Item = f32> {
        self.layers.iter().flat_map(|layer| &layer.visited).map(|one| one.worth)
    }

    /// The file of a table that holds the afterstates that are worth more than this.
    pub fn table(&self, least_worth: f32) -> Vec<u8> {
        let mut file = format::head(self.table.endgame(), COARSE, Packing::Plain);
        let mut index = vec![Entry::default(); self.layers.len()];
        let kept =
            |layer: usize| self.layers[layer].visited.iter().filter(|one| one.worth > least_worth);
        // Layers with nothing in them share their records.
        let (no_keys, no_chances) = (file.len() as u64, (file.len() + format::FRAME) as u64);
        file.extend([format::framed(&[]), format::framed(&COARSE.pack(&[], 0.0))].concat());
        for (layer, entry) in index.iter_mut().enumerate() {
            let keys: Vec<u64> = kept(layer).map(|one| one.key).collect();
            *entry = Entry { keys: no_keys, chances: no_chances, count: keys.len() as u64 };
            if !keys.is_empty() {
                entry.keys = file.len() as u64;
                file.extend(format::framed(&pack_keys(&keys)));
            }
        }
        for (layer, entry) in index.iter_mut().enumerate().rev() {
            let chances: Vec<f64> = kept(layer).map(|one| one.chance.into()).collect();
            // A pruned table's tops turn its chances into those of nearer goals.
            if !chances.is_empty() || self.table.is_milestone(layer) {
                entry.chances = file.len() as u64;
                file.extend(format::framed(&COARSE.pack(&chances, self.layers[layer].top)));
            }
        }
        file.extend(format::tail(&index, file.len() as u64));
        file
    }
}

/// What a network loses on a move in a layer, roughly, and in no unit.
fn stakes(table: &PatternTable, layer: usize) -> f64 {
    let goal = table.endgame().goal();
    if table.endgame().keep().is_none() {
        // About four times as much with each doubling of the goal, and with each cell less.
        return (goal as f64).powi(2) * 4f64.powi(10 - table.endgame().free_count() as i32);
    }
    // A stretch stands for all that are like it, and each comes again under every larger `X`.
    let own = Stretch::of_layer(layer);
    let alike = (0..goal.div_ceil(256)).filter(|&other| Stretch(other).first_alike() == own);
    let comings =
        alike.map(|other| (goal / 256 / (other + 1).next_power_of_two()).max(1).ilog2() + 1);
    f64::from(comings.sum::<u32>()) * 16.0 * 3f64.powi(own.0.count_ones().min(4) as i32)
}

struct Follow<'a> {
    table: &'a PatternTable,
    entries: &'a [Grid],
}

/// Probability on its way through the layers.
struct Flow<'a, B> {
    table: &'a PatternTable,
    /// Each afterstate with its chance and its visits so far, by the table's own key.
    layers: Vec<ByKey<(B, f64, f64)>>,
}

impl BoardJob for Follow<'_> {
    type Output = Result<Vec<Layer>, TableError>;

    fn run<B: Board>(self) -> Self::Output {
        let (table, game) = (self.table, self.table.game());
        let mut flow = Flow::<B> { table, layers: vec![ByKey::default(); game.layers] };
        let mut entered = 0.0;
        for reading in self.entries.iter().filter_map(|entry| game.readings(entry).next()) {
            flow.play(B::from_grid(&reading.masked), reading.layer, 1.0)?;
            entered += 1.0;
        }
        let (is_pruned, latest) = (game.endgame.keep.is_some(), Masked::latest(&game.endgame));
        let mut layers = Vec::new();
        for layer in 0..game.layers {
            let mut reached: Vec<_> = std::mem::take(&mut flow.layers[layer]).into_iter().collect();
            reached.sort_unstable_by_key(|one| one.0);
            // Play in a pruned table is followed for so long that what is neglected has to be made up.
            let here = reached.iter().map(|one| one.1.2).sum::<f64>();
            let (scale, negligible) = match is_pruned {
                true => (entered / here, NEGLIGIBLE_IF_PRUNED * entered),
                false => (1.0, NEGLIGIBLE * entered),
            };
            let (mut visited, stakes) = (Vec::new(), stakes(table, layer));
            for (_, (board, chance, visits)) in reached {
                let visits = visits * scale;
                if visits < negligible {
                    continue;
                }
                for (state, tile, probability) in game.dynamics.spawned(game.masked_anew(board)) {
                    flow.play(state, layer + tile.step, visits * probability)?;
                }
                if stakes > 0.0 {
                    let (key, worth) = (latest.key(board), (visits * stakes) as f32);
                    visited.push(Visited { key, chance: chance as f32, worth });
                }
            }
            // Images of a board that a first version lists apart have one key now.
            visited.sort_by(|a, b| a.key.cmp(&b.key).then(b.worth.total_cmp(&a.worth)));
            visited.dedup_by_key(|one| one.key);
            layers.push(Layer { visited, top: table.top(layer)? });
        }
        Ok(layers)
    }
}

impl<B: Board> Flow<'_, B> {
    /// Adds visits to the afterstate of a state's best move, unless the game ends there.
    fn play(&mut self, state: B, layer: usize, visits: f64) -> Result<(), TableError> {
        let Some(reached) = self.layers.get_mut(layer) else { return Ok(()) };
        let (game, mut best) = (self.table.game(), None::<(u64, B, f64)>);
        B::tuned(
            #[inline(always)]
            || {
                let moves = state.afterstates(&game.dynamics.shape);
                for direction in moves.legal.iter() {
                    let after = moves.boards[direction.index()];
                    let (fate, key) = (game.judge()(after), game.key(after));
                    if fate.is_won {
                        return Ok(());
                    }
                    let chance = if fate.is_open { self.table.get(layer, key)? } else { None };
                    let better = chance.filter(|&chance| chance > best.map_or(0.0, |best| best.2));
                    best = better.map(|chance| (key, after, chance)).or(best);
                }
                if let Some((key, board, chance)) = best {
                    reached.entry(key).or_insert((board, chance, 0.0)).2 += visits;
                }
                Ok(())
            },
        )
    }
}
