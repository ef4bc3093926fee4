//! Solving an endgame into a file, with only the layers of one spawn in memory.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use g2048_env::fast::{Board, BoardJob, CodePath};

use super::crowding::limit;
use super::estimate::{Counts, afterstates_by_layer};
use super::format::{self, Entry, Packing};
use super::journal::{Journal, building_path};
use super::layer::{Gaps, pack_keys};
use super::masked::Masked;
use super::prune::{Guide, Play};
use super::scale::Scale;
use super::shares::Met;
use super::space::Game;
use super::{Endgame, Estimate, PatternTable};
use crate::solver::{Ahead, Values, list_layer, value_layer};
use crate::space::Space;
use crate::{Endgames, MemoryError, Unsound, ensure_memory};

/// It keeps a chance to 4e-6.
const EXACT: Scale = Scale::of_bits(18);
/// Pruning costs more than this rounding does.
const PRUNED: Scale = Scale::of_bits(16);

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
    #[error(transparent)]
    Unsound(#[from] Unsound),
    #[error("the endgame leads into {0}, and that table was not given")]
    NoNext(String),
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

/// [`Build::run`] for an endgame that needs no other table and no guide.
pub fn build(
    endgame: &Endgame,
    out: &Path,
    progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
) -> Result<(), BuildError> {
    Build::default().run(endgame, out, progress)
}

/// What the solver may draw on.
#[derive(Clone, Copy, Default)]
pub struct Build<'a> {
    /// It has to hold the table that an endgame [leads into](Endgame::leading_into). Play in a
    /// [pruned](Endgame::pruned) endgame follows these tables where they apply.
    pub tables: Option<&'a Endgames>,
    /// Elsewhere it follows this guide, or with none tries all moves alike.
    pub guide: Option<&'a dyn Guide>,
}

impl Build<'_> {
    /// Solves an endgame on the current rayon pool, and writes its table to `out`. The file is the same
    /// for any number of threads, and however often the work was broken off.
    ///
    /// `progress` hears what share is done after every layer, and stops the work by breaking.
    pub fn run(
        self,
        endgame: &Endgame,
        out: &Path,
        progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<(), BuildError> {
        if out.exists() && !out.is_file() {
            return Err(io::Error::other("it is not a regular file").into());
        }
        check_room(&[(endgame, out)])?;
        if endgame.keep.is_some() || endgame.next.is_some() {
            self.tables.map_or(Ok(()), Endgames::verify)?;
        }
        let tables = || self.tables.into_iter().flat_map(Endgames::tables);
        let next = endgame.next().map(|words| {
            let next = tables().find(|table| table.endgame().to_string() == words);
            next.ok_or_else(|| BuildError::NoNext(words.to_owned()))
        });
        let masked = Masked::latest(endgame);
        let game = Game { masked: &masked, counts: Counts::new(endgame), next: next.transpose()? };
        let is_draft = |table: &&PatternTable| {
            table.endgame().keep.is_some() && table.endgame().is_like(endgame)
        };
        let play = endgame.keep.map(|_| Play {
            game: &masked,
            guide: self.guide,
            draft: tables().filter(is_draft).max_by_key(|table| table.endgame().keep),
            others: tables().filter(|table| !is_draft(table)).collect(),
        });
        let (scale, packing) = match play {
            Some(_) => (PRUNED, Packing::WithShares),
            None => (EXACT, Packing::Compressed),
        };
        let journal = Journal::open(out, endgame, &format::head(endgame, scale, packing))?;
        let sizes = afterstates_by_layer(endgame);
        let builder = Builder { game, play, scale, journal, sizes, out, progress };
        CodePath::current().run(endgame.rules().size(), builder)
    }
}

/// The journal has each layer's keys from the first to the last, then their chances from the last.
struct Builder<'a> {
    game: Game<'a>,
    /// `None` unless the table is pruned.
    play: Option<Play<'a>>,
    scale: Scale,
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
    fn append(&mut self, record: &[u8]) -> Result<(), BuildError> {
        self.journal.append(record)?;
        let both_passes = self.sizes.iter().chain(self.sizes.iter().rev());
        let done: f64 = both_passes.clone().take(self.journal.records.len()).sum();
        let flow = (self.progress)(done / both_passes.sum::<f64>());
        flow.continue_value().ok_or(BuildError::Interrupted)
    }

    /// Reads a layer's first record.
    fn listed(&mut self, layer: usize) -> io::Result<Met> {
        let record = self.journal.read(layer)?;
        if self.play.is_none() {
            return Ok(Met {
                keys: Gaps::new(&zstd::decode_all(&record[..])?).collect(),
                shares: Vec::new(),
            });
        }
        let (mut gaps, mut keys) = (Gaps::new(&record), Vec::new());
        while gaps.bytes.len() > keys.len() {
            keys.extend(gaps.next());
        }
        Ok(Met { keys, shares: gaps.bytes.to_vec() })
    }

    fn forward<B: Board>(&mut self) -> Result<(), BuildError> {
        let (layers, reach) = (self.sizes.len(), self.game.dynamics().reach());
        let done = self.journal.records.len();
        // The nearest first.
        let mut recent = VecDeque::<Met>::new();
        for layer in done.saturating_sub(reach)..layers {
            let earlier = |from: usize| &recent[layer - 1 - from];
            let met = if layer < done {
                self.listed(layer)?
            } else if let Some(play) = &self.play {
                let limit = limit(&self.game.masked.endgame, layer) as usize;
                let met = play.list_layer::<B>(&self.game, layer, limit, earlier);
                self.append(&[&pack_keys(&met.keys)[..], &met.shares].concat())?;
                met
            } else {
                let (_, keys) = list_layer::<B>(&self.game, layer, |from| &earlier(from).keys);
                self.append(&zstd::bulk::compress(&pack_keys(&keys), 1)?)?;
                Met { keys, shares: Vec::new() }
            };
            recent.push_front(met);
            recent.truncate(reach);
        }
        Ok(())
    }

    /// Rounding would build up if every layer were valued from stored chances. So only one run of layers
    /// in eight is, and a resume starts again from the last such run.
    fn backward<B: Board>(&mut self) -> Result<Vec<Entry>, BuildError> {
        let (layers, reach) = (self.sizes.len(), self.game.dynamics().reach());
        let (mut index, mut ahead) = (vec![Entry::default(); layers], Ahead::default());
        let (period, stored_from) = (8 * reach, 2 * layers - self.journal.records.len());
        for (number, layer) in (layers..).zip((0..layers).rev()) {
            let keys = self.listed(layer)?.keys;
            if layer < stored_from.next_multiple_of(period) + reach {
                let (is_new, is_read_back) = (layer < stored_from, layer % period < reach);
                let mut chances = Vec::new();
                if is_new || !is_read_back {
                    chances = value_layer::<B>(&self.game, layer, &keys, &ahead);
                }
                if is_new {
                    let top = chances.iter().copied().fold(0.0, f64::max);
                    self.append(&self.scale.pack(&chances, top))?;
                }
                if is_read_back {
                    let record = self.journal.read(number)?;
                    let stored = self.scale.read(&record, keys.len());
                    chances = stored.ok_or(io::Error::other("its layers do not add up"))?.all();
                }
                ahead.push(&self.game, Values::new(&keys, chances));
            }
            let starts = &self.journal.records;
            index[layer] =
                Entry { keys: starts[layer], chances: starts[number], count: keys.len() as u64 };
        }
        Ok(index)
    }
}
