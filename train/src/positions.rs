//! What `g2048 positions` does: harvest a position set from agents and records, and write it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use g2048_agents::Player;
use g2048_env::Starts;
use g2048_eval::suite::{Prepared, Request};
use g2048_eval::{GameRange, Harvest, Monitor, Pick};
use g2048_files::{AtomicFile, Opened, OverwriteGuard, Reading, Source};
use serde::Serialize;

use crate::{JobError, guard_inputs};

/// The games that each agent plays unless it is given others.
const GAMES: GameRange = GameRange::of_count(100);

/// A harvest whose sources are sound and whose file has been started.
///
/// ```
/// use g2048_eval::{Pick, suite::Request};
///
/// # let folder = tempfile::tempdir()?;
/// # let out = folder.path().join("starts.txt");
/// let sources = ["corner".to_owned()];
/// let job = g2048_train::Positions::open(&sources, &Request::default(), Default::default(), Pick::Sample(5), &out)?;
/// assert_eq!(job.run(&())?.positions, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Positions {
    agents: Option<Prepared>,
    records: Vec<(String, Opened)>,
    pick: Pick,
    out: PathBuf,
    file: AtomicFile,
}

/// What was written. It serialises to the JSON of `g2048 positions`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Harvested {
    /// The file.
    pub out: String,
    /// Its lines.
    pub positions: usize,
    /// The games of all agents and records.
    pub games: u64,
}

impl Positions {
    /// Each source is an agent, which plays as the `request` says, or else holds records. `-` is
    /// standard input.
    pub fn open(
        sources: &[String],
        request: &Request,
        reading: Reading,
        pick: Pick,
        out: &Path,
    ) -> Result<Positions, JobError> {
        if matches!(pick, Pick::Sample(count) if count > Starts::MAX_BOARDS as u64) {
            return Err(JobError::refused(g2048_env::StartsError::TooMany));
        }
        let (mut players, mut records) = (Vec::new(), Vec::new());
        for source in sources {
            let games = || reading.games(&Source::named(source)?);
            match Player::open(source) {
                Ok(player) => players.push(player),
                Err(as_agent) => records.extend(games().map_err(|as_record| {
                    JobError::Refused(format!(
                        "neither a record nor an agent: {as_record}; {as_agent}"
                    ))
                })?),
            }
        }
        if records.is_empty() && (reading.pick.is_some() || reading.at.is_some()) {
            let cause =
                "the setting `pick` and the setting `at` are for records, and these are all agents";
            return Err(JobError::refused(cause));
        }
        let agents = prepare(players, request)?;
        let mut size = agents.as_ref().map(|agents| agents.plan.rules.size());
        let mut guard = OverwriteGuard::default();
        agents.iter().for_each(|agents| guard_inputs(&mut guard, agents));
        for (name, Opened { record, file, .. }) in &records {
            file.iter().for_each(|file| guard.read("the record", file));
            crate::review::check_size(name, record, &mut size)?;
        }
        let file = guard.create("the setting `out`", out)?;
        Ok(Positions { agents, records, pick, out: out.to_owned(), file })
    }

    /// What the user should be told before the games.
    pub fn notices(&self) -> Vec<String> {
        self.agents.iter().flat_map(Prepared::notices).collect()
    }

    /// Goes through the games, and writes the file unless they gave no board.
    pub fn run(mut self, monitor: &dyn Monitor) -> Result<Harvested, JobError> {
        let mut harvest = Harvest::new(self.pick);
        self.records.iter().for_each(|(_, opened)| harvest.add_record(&opened.record));
        if let Some(agents) = &self.agents {
            harvest.play(&agents.plan, &agents.entrants().map_err(JobError::refused)?, monitor)?;
        }
        let (games, boards) = (harvest.games(), harvest.boards());
        if boards.is_empty() {
            let lack = match self.pick {
                Pick::AtSum(sum) => format!("was alive at a tile sum of {sum}"),
                Pick::BeforeLoss(_) => "was lost after a move".to_owned(),
                _ => "has a move".to_owned(),
            };
            return Err(JobError::Refused(format!(
                "nothing was written: none of the {games} games {lack}"
            )));
        }
        let written: io::Result<()> =
            boards.iter().try_for_each(|board| writeln!(self.file, "{}", board.to_line()));
        written.and_then(|()| self.file.commit()).map_err(JobError::Unwritten)?;
        Ok(Harvested { out: self.out.display().to_string(), positions: boards.len(), games })
    }
}

fn prepare(players: Vec<Player>, request: &Request) -> Result<Option<Prepared>, JobError> {
    if players.is_empty() {
        let given = [
            ("games", request.games.is_some()),
            ("starts", request.starts.is_some()),
            ("stop_at", request.stop_at.is_some()),
            ("max_moves", request.max_moves.is_some()),
        ];
        return given.iter().find(|setting| setting.1).map_or(Ok(None), |(name, _)| {
            Err(JobError::Refused(format!(
                "the setting `{name}` is for agents, and these are all records"
            )))
        });
    }
    let games = request.games.or(Some(GAMES));
    let prepared = Request { games, ..request.clone() }.prepare_after(players)?;
    prepared.entrants().map_err(JobError::refused)?;
    Ok(Some(prepared))
}
