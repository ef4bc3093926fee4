//! Solving an endgame into a file, with only the layers of one spawn in memory.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use g2048_env::fast::{Board, BoardJob, CodePath};

use super::estimate::{Counts, afterstates_by_layer};
use super::format::{self, Entry};
use super::journal::{Journal, building_path};
use super::layer::{Keys, Scale, pack_keys};
use super::{Endgame, Estimate};
use crate::solver::{Ahead, Values, list_layer, value_layer};
use crate::space::{Dynamics, Space, Standing};
use crate::{MemoryError, ensure_memory};

/// Three bytes a chance, which keeps it to 6e-8.
const EXACT: Scale = Scale { levels: (1 << 24) - 1 };

/// Why a table was not finished. What was done stays on disk, and the same call carries on from there.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum BuildError {
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error("about {:.2} GB of disk is needed, and only {:.2} GB is free", *needed as f64 / 1e9, *free as f64 / 1e9)]
    Disk { needed: u64, free: u64 },
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("solving was interrupted")]
    Interrupted,
}

/// Checks that there is room to build these tables one after another, each at its path.
pub fn check_room(tables: &[(&Endgame, &Path)]) -> Result<(), BuildError> {
    let mut needed = 0u64;
    for (endgame, out) in tables {
        let estimate = Estimate::of(endgame);
        ensure_memory(estimate.memory)?;
        let written = building_path(out).metadata().map_or(0, |file| file.len());
        needed = needed.saturating_add(estimate.disk.saturating_sub(written));
        let free = fs4::available_space(std::path::absolute(out)?.with_file_name(""))?;
        if free < needed {
            return Err(BuildError::Disk { needed, free });
        }
    }
    Ok(())
}

/// Solves an endgame on the current rayon pool, and writes its table to `out`. The file is the same
/// for any number of threads, and however often the work was broken off.
///
/// `progress` hears what share is done after every layer, and stops the work by breaking.
pub fn build(
    endgame: &Endgame,
    out: &Path,
    progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
) -> Result<(), BuildError> {
    if out.exists() && !out.is_file() {
        return Err(io::Error::other("it is not a regular file").into());
    }
    check_room(&[(endgame, out)])?;
    let journal = Journal::open(out, &format::head(endgame, EXACT), 2 * endgame.layers())?;
    let game = Masked { endgame, counts: Counts::new(endgame) };
    let builder = Builder { game, journal, sizes: afterstates_by_layer(endgame), out, progress };
    CodePath::current().run(endgame.rules().size(), builder)
}

/// The journal has each layer's keys from the first to the last, then their chances from the last.
struct Builder<'a> {
    game: Masked<'a>,
    journal: Journal,
    sizes: Vec<f64>,
    out: &'a Path,
    progress: &'a mut dyn FnMut(f64) -> ControlFlow<()>,
}

impl BoardJob for Builder<'_> {
    type Output = Result<(), BuildError>;

    fn run<B: Board>(mut self) -> Self::Output {
        self.forward::<B>()?;
        let index = self.backward::<B>()?;
        let tail = format::tail(&index, self.journal.end);
        Ok(self.journal.finish(&tail, self.out)?)
    }
}

impl Builder<'_> {
    fn report(&mut self) -> Result<(), BuildError> {
        let both_passes = self.sizes.iter().chain(self.sizes.iter().rev());
        let done: f64 = both_passes.clone().take(self.journal.records.len()).sum();
        let flow = (self.progress)(done / both_passes.sum::<f64>());
        flow.continue_value().ok_or(BuildError::Interrupted)
    }

    fn keys(&mut self, layer: usize) -> io::Result<Vec<u64>> {
        Ok(Keys::new(&self.journal.read(layer)?).collect())
    }

    fn forward<B: Board>(&mut self) -> Result<(), BuildError> {
        let (layers, reach) = (self.sizes.len(), self.game.dynamics().reach());
        let done = self.journal.records.len();
        // The nearest first.
        let mut recent = VecDeque::new();
        for layer in done.saturating_sub(reach)..layers {
            let keys = if layer < done {
                self.keys(layer)?
            } else {
                let (_, keys) = list_layer::<B>(&self.game, layer, |from| {
                    Vec::as_slice(&recent[layer - 1 - from])
                });
                self.journal.append(&pack_keys(&keys))?;
                self.report()?;
                keys
            };
            recent.push_front(keys);
            recent.truncate(reach);
        }
        Ok(())
    }

    /// Each layer is valued from the stored chances of the later ones, so a resume changes nothing.
    fn backward<B: Board>(&mut self) -> Result<Vec<Entry>, BuildError> {
        let (layers, reach) = (self.sizes.len(), self.game.dynamics().reach());
        let (mut index, mut ahead) = (vec![Entry::default(); layers], Ahead::default());
        for (number, layer) in (layers..).zip((0..layers).rev()) {
            let keys = self.keys(layer)?;
            if number == self.journal.records.len() {
                let chances = value_layer::<B>(&self.game, layer, &keys, &ahead);
                self.journal.append(&EXACT.pack(&chances))?;
                self.report()?;
            }
            if number + reach >= self.journal.records.len() {
                let planes = self.journal.read(number)?;
                let chances = (0..keys.len()).map(|place| EXACT.chance(&planes, keys.len(), place));
                ahead.push(&self.game, Values::new(&keys, chances.collect()));
            }
            let starts = &self.journal.records;
            index[layer] =
                Entry { keys: starts[layer], chances: starts[number], count: keys.len() as u64 };
        }
        Ok(index)
    }
}

/// An endgame as the solver sees it.
struct Masked<'a> {
    endgame: &'a Endgame,
    counts: Counts,
}

impl Space for Masked<'_> {
    #[inline(always)]
    fn dynamics(&self) -> &Dynamics {
        &self.endgame.dynamics
    }

    #[inline(always)]
    fn standing<B: Board>(&self, board: B) -> Standing {
        self.endgame.judge(board)
    }

    #[inline(always)]
    fn board<B: Board>(&self, layer: usize, key: u64) -> B {
        self.endgame.board_of(layer, key)
    }

    /// Play can enter an endgame anywhere, so a small layer starts with every board that it has.
    fn starts(&self, layer: usize) -> Vec<u64> {
        let mut keys = Vec::new();
        self.counts.each_board_if_few(layer, &mut |free| keys.extend(self.endgame.keys_of(free)));
        keys
    }

    #[inline(always)]
    fn gain(&self) -> f64 {
        0.0
    }

    #[inline(always)]
    fn is_success<B: Board>(&self, _: B) -> bool {
        false
    }
}
