//! What one agent can learn from another: a [`Teacher`]'s lessons, and a [`Dataset`] of positions,
//! moves and move values as `.npz`, for training elsewhere.

mod npz;
mod teacher;

use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use g2048_agents::{Advice, Agent, Turn, Unit};
use g2048_env::{Env, Grid};
use g2048_eval::{EvalError, Monitor, Plan, thread_pool};
use g2048_files::{AtomicFile, at};
use rayon::prelude::*;
use serde::Serialize;

use self::npz::Array;
pub use self::teacher::{Lesson, Teacher};

const VERSION: u32 = 2;

/// Games that each thread plays between writes. Only they are in memory.
const GAMES_A_THREAD: usize = 8;

/// What was written. It serialises to the JSON of `g2048 dataset`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Written {
    /// The file.
    pub out: String,
    /// The games played.
    pub games: u64,
    /// The rows of each array.
    pub positions: u64,
    /// The file's size.
    pub bytes: u64,
}

struct Record {
    game: u64,
    turns: Vec<(Grid, Advice, Option<Unit>)>,
    died: bool,
}

/// Plays one game within the plan's limits. An illegal move ends it, as in an evaluation.
fn record(plan: &Plan, agent: &mut dyn Agent, game: u64, monitor: &dyn Monitor) -> Record {
    let (mut env, mut turns) = (Env::new(plan.rules, game).with_undo_limit(0), Vec::new());
    if let Some(starts) = &plan.starts {
        env.reset_to(starts.of_game(game), game).expect("its size was checked");
    }
    agent.reset();
    while let Some(turn) = Turn::new(*env.board(), game, env.moves())
        && turn.moves < plan.max_moves
        && plan.stop_at.is_none_or(|tile| turn.board.max_tile() < tile)
        && !monitor.stopped()
    {
        let advice = agent.advise(&turn);
        turns.push((turn.board, advice, agent.unit(&turn)));
        if !env.step(advice.direction).legal {
            break;
        }
    }
    Record { game, turns, died: env.terminated() }
}

/// A dataset whose place is known to be writable. Dropping it leaves what was there before.
pub struct Dataset<'a> {
    plan: &'a Plan,
    path: PathBuf,
    file: AtomicFile,
    /// Those that do not have a row a position.
    legends: [Array; 2],
    /// In the order of the rows that [`Dataset::add`] makes.
    arrays: [Array; 9],
}

impl<'a> Dataset<'a> {
    /// Fails at once if the place cannot be written to.
    pub fn create(path: &Path, plan: &'a Plan) -> io::Result<Dataset<'a>> {
        let mut file = AtomicFile::create(path)?;
        // A pipe cannot seek, and would otherwise be found out only after the work.
        file.stream_position()?;
        // The system's temporary folder may be in memory, so the arrays wait beside their file.
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let array = |name, element, row_shape: &[usize]| {
            Array::new(folder.unwrap_or(Path::new(".")), name, element, row_shape)
                .map_err(|error| at(path, error))
        };
        let size = plan.rules.size();
        let arrays = [
            array("boards", "|u1", &[size.rows(), size.columns()])?,
            array("legal", "|b1", &[4])?,
            array("moves", "|u1", &[])?,
            array("values", "<f4", &[4])?,
            array("units", "|u1", &[])?,
            array("goals", "<u8", &[])?,
            array("rewards", "<u8", &[])?,
            array("terminated", "|b1", &[])?,
            array("games", "<u8", &[])?,
        ];
        let mut version = array("version", "<u4", &[])?;
        version.push(&VERSION.to_le_bytes())?;
        // NumPy pads its strings, of UTF-32, with zeros.
        let mut unit_names = array("unit_names", "<U20", &[])?;
        for name in Unit::KINDS {
            let padded = name.chars().map(u32::from).chain([0; 20]).take(20);
            unit_names.push(&padded.flat_map(u32::to_le_bytes).collect::<Vec<u8>>())?;
        }
        Ok(Dataset { plan, path: path.to_owned(), file, legends: [unit_names, version], arrays })
    }

    /// Plays the plan's games with an agent for each thread, and writes them in the order of their
    /// numbers. The monitor hears of it by `name`.
    pub fn fill<'agent>(
        mut self,
        name: &str,
        make: impl Fn() -> Box<dyn Agent + 'agent> + Sync,
        monitor: &dyn Monitor,
    ) -> Result<Written, EvalError> {
        let (plan, mut positions) = (self.plan, 0);
        if plan.starts.as_ref().is_some_and(|starts| starts.size() != plan.rules.size()) {
            return Err(EvalError::OtherStart);
        }
        let pool = thread_pool(plan.threads)?;
        let at_once = GAMES_A_THREAD * pool.current_num_threads();
        for first in (plan.games.first()..=plan.games.last()).step_by(at_once) {
            let games: Vec<u64> = (first..=plan.games.last()).take(at_once).collect();
            let play = |agent: &mut Box<dyn Agent + 'agent>, game: u64| {
                let done = (game - plan.games.first()) as f64;
                monitor.progress(done / plan.games.count() as f64, &name);
                record(plan, agent.as_mut(), game, monitor)
            };
            let records: Vec<Record> =
                pool.install(|| games.into_par_iter().map_init(&make, play).collect());
            if monitor.stopped() {
                return Err(EvalError::Interrupted);
            }
            for record in &records {
                self.add(record).map_err(|error| at(&self.path, error))?;
                positions += record.turns.len() as u64;
            }
        }
        npz::write(self.arrays.into_iter().chain(self.legends), &mut self.file)?;
        let bytes = self.file.stream_position()?;
        self.file.commit()?;
        Ok(Written {
            out: self.path.display().to_string(),
            games: plan.games.count(),
            positions,
            bytes,
        })
    }

    fn add(&mut self, Record { game, turns, died }: &Record) -> io::Result<()> {
        for (moves, (board, Advice { direction, values }, unit)) in (1..).zip(turns) {
            let values = values.map(|value| (value.unwrap_or(f64::NAN) as f32).to_le_bytes());
            let rows: [&[u8]; 9] = [
                board.ranks(),
                &board.legal().mask().map(u8::from),
                &[direction.index() as u8],
                values.as_flattened(),
                &[unit.map_or(0, Unit::code)],
                &unit.and_then(Unit::goal).unwrap_or(0).to_le_bytes(),
                &board.slide(*direction).map_or(0, |slide| slide.reward).to_le_bytes(),
                &[u8::from(*died && moves == turns.len())],
                &game.to_le_bytes(),
            ];
            self.arrays.iter_mut().zip(rows).try_for_each(|(array, row)| array.push(row))?;
        }
        Ok(())
    }
}
