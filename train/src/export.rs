//! Writes a network in another format, and measures what shrinking it cost.

use std::io::{Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;

use g2048_agents::chances::Calibration;
use g2048_agents::compact::{self, CompactNetwork, USUAL_NODES};
use g2048_agents::formats::{self, FormatError, ShrinkError, Training};
use g2048_agents::ntuple::{Network, folded};
use g2048_agents::stored::{self, LoadError, Stored};
use g2048_agents::{Format, Player};
use g2048_eval::{Entrant, EvalError, GameRange, Monitor, Plan, Report, evaluate};
use g2048_files::config::ConfigFile;
use g2048_files::{AtomicFile, OverwriteGuard};
use serde::Serialize;

use crate::JobError;
use crate::calibration::{quick_calibration, read_calibration};
use crate::run::{Config, guard_model, unless_zero};

/// A part of a model that not every format holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The [row network](CompactNetwork::rows), which only a `.hint` holds.
    Rows,
    /// The downgrading threshold, which a `.w` does not hold.
    Downgrading,
    /// The [calibration](CompactNetwork::calibration) of a `.hint`, which takes some seconds to fit.
    Chances,
}

impl Part {
    fn name(self) -> &'static str {
        match self {
            Part::Rows => "rows",
            Part::Downgrading => "downgrading",
            Part::Chances => "chances",
        }
    }
}

impl std::str::FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Part, String> {
        g2048_env::named(
            text,
            &[Part::Rows, Part::Downgrading, Part::Chances].map(|part| (part.name(), part)),
        )
    }
}

/// What was written. It serialises to the JSON of `g2048 export`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The file.
    pub out: String,
    /// Its format's name.
    pub format: &'static str,
    /// Its size.
    pub bytes: u64,
}

impl Exported {
    /// The JSON of `g2048 export`, with the report of a shrunk model.
    pub fn json(&self, strength: Option<&Report>) -> serde_json::Value {
        let mut facts = serde_json::json!(self);
        if let Some(strength) = strength {
            facts["strength"] = serde_json::json!(strength);
        }
        facts
    }
}

/// A request to export: the arguments of `g2048 export`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Export {
    /// A model file or a run folder.
    pub model: PathBuf,
    /// The file to write.
    pub out: PathBuf,
    /// Without one, the file's ending decides.
    pub format: Option<Format>,
    /// Prune a hint model until its file takes at most this many bytes.
    pub max_bytes: Option<u64>,
    /// The node budget that a hint model searches with in a browser.
    pub nodes: Option<u64>,
    /// The games that compare a shrunk model with its original; by default 1-200.
    pub games: Option<GameRange>,
    /// A hint model to pack into another, as its [row network](CompactNetwork::rows).
    pub rows: Option<PathBuf>,
    /// A file of `g2048 calibrate` to pack into a hint model, in place of a quick fit.
    pub calibration: Option<PathBuf>,
    /// What to leave out. An export that would lose any other part is refused.
    pub drop: Vec<Part>,
}

impl Export {
    /// An export with no options.
    pub fn new(model: impl Into<PathBuf>, out: impl Into<PathBuf>) -> Export {
        Export { model: model.into(), out: out.into(), ..Export::default() }
    }

    /// Writes the file. With a size limit, it also reports greedy play by the original and by the
    /// file, in that order, on the same games.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<(Exported, Option<Report>), JobError> {
        let format = self.checked_format()?;
        let mut file = self.destination()?;
        // A pipe cannot seek, and would otherwise be found out only after the work.
        file.stream_position()?;
        let model = stored::load(&self.model)?;
        let rows = self.row_network(&model, format)?;
        let (given, mut strength) = (self.given_calibration()?, None);
        match (model, format, self.max_bytes) {
            // Its weights stay as they are.
            (Stored::Compact(network, training), Format::Hint, None)
                if !self.drop.contains(&Part::Downgrading) =>
            {
                let nodes = self.nodes.unwrap_or(network.nodes());
                let plays_the_same =
                    nodes == network.nodes() && rows.as_deref() == network.rows_file();
                let own = network.calibration().filter(|_| plays_the_same).map(|it| (**it).clone());
                let network = self.packed(network.with_nodes(nodes).without_rows(), rows)?;
                self.write_hint(network, &training, given.or(own), &mut file, monitor)?;
            }
            (model, ..) => {
                strength = self.convert(model, (rows, given), format, &mut file, monitor)?
            }
        }
        let bytes = file.seek(SeekFrom::End(0)).map_err(JobError::Unwritten)?;
        file.commit().map_err(JobError::Unwritten)?;
        Ok((
            Exported { out: self.out.display().to_string(), format: format.name(), bytes },
            strength,
        ))
    }

    fn would_drop(&self, part: Part, format: Format) -> JobError {
        let (name, format) = (part.name(), format.name());
        let words = if part == Part::Rows { "row network" } else { name };
        self.refusal(format!(
            "the {format} format has no place for its {words}; the setting `drop={name}` leaves that out"
        ))
    }

    fn refusal(&self, cause: impl std::fmt::Display) -> JobError {
        JobError::Refused(format!("{}: {cause}", self.model.display()))
    }

    fn blame(&self, error: FormatError) -> JobError {
        match error {
            FormatError::Io(error) => JobError::Unwritten(error),
            error => self.refusal(error),
        }
    }

    /// The file of the row network that goes into the export: the one that is given, or the model's.
    fn row_network(&self, model: &Stored, format: Format) -> Result<Option<Vec<u8>>, JobError> {
        if let Some(path) = &self.rows {
            if format != Format::Hint || stored::open_network(path)?.format() != Format::Hint {
                let cause = "a row network is a .hint, and goes only into a .hint: export it as .hint first";
                return Err(JobError::refused(cause));
            }
            let file = std::fs::read(path).map_err(|error| LoadError::new(path, error.into()))?;
            return Ok(Some(file));
        }
        let Stored::Compact(network, _) = model else { return Ok(None) };
        match network.rows_file().filter(|_| !self.drop.contains(&Part::Rows)) {
            Some(_) if format != Format::Hint => Err(self.would_drop(Part::Rows, format)),
            own => Ok(own.map(<[u8]>::to_vec)),
        }
    }

    fn packed(
        &self,
        network: CompactNetwork,
        rows: Option<Vec<u8>>,
    ) -> Result<CompactNetwork, JobError> {
        let packed = rows.into_iter().try_fold(network, CompactNetwork::with_rows);
        Ok(packed
            .map_err(|error| LoadError::new(self.rows.as_ref().unwrap_or(&self.model), error))?)
    }

    fn given_calibration(&self) -> Result<Option<Calibration>, JobError> {
        if self.calibration.is_some() && self.drop.contains(&Part::Chances) {
            return Err(JobError::refused("give a calibration or drop the chances, not both"));
        }
        self.calibration.as_deref().map(read_calibration).transpose()
    }

    /// Writes a hint model with a calibration: the given one, or else a new one.
    fn write_hint(
        &self,
        network: CompactNetwork,
        training: &Training,
        given: Option<Calibration>,
        file: &mut AtomicFile,
        monitor: &dyn Monitor,
    ) -> Result<(), JobError> {
        let calibration = match given {
            _ if self.drop.contains(&Part::Chances) => None,
            None => Some(quick_calibration(&network, training, monitor)?),
            given => given,
        };
        let network = network.with_calibration(calibration);
        formats::write_hint(&network, training, file).map(drop).map_err(|error| self.blame(error))
    }

    fn convert(
        &self,
        model: Stored,
        (rows, calibration): (Option<Vec<u8>>, Option<Calibration>),
        format: Format,
        file: &mut AtomicFile,
        monitor: &dyn Monitor,
    ) -> Result<Option<Report>, JobError> {
        let (mut network, training, stored_nodes) = self.unpack(model)?;
        let nodes = self.nodes.or(stored_nodes).unwrap_or(USUAL_NODES);
        if self.drop.contains(&Part::Downgrading) {
            network = network.without_downgrading();
        } else if format == Format::Tdl2048 && network.design().downgrading.threshold.is_some() {
            return Err(self.would_drop(Part::Downgrading, format));
        }
        let refusal = |error| self.blame(error);
        format.admit(network.design()).map_err(refusal)?;
        if format != Format::Hint {
            return formats::write(format, &network, &training, file)
                .map(|()| None)
                .map_err(refusal);
        }
        let Some(limit) = self.max_bytes else {
            let whole = self.packed(compact::quantised(&network, nodes), rows)?;
            drop(network);
            return self.write_hint(whole, &training, calibration, file, monitor).map(|()| None);
        };

        let plan = self.plan(&network, &training);
        let go_on = |fraction| {
            let doing =
                if fraction < 1.0 { "finding the weights that play uses" } else { "pruning" };
            monitor.progress(fraction, &doing);
            !monitor.stopped()
        };
        let kept = (nodes, rows.as_deref());
        let reserved = if self.drop.contains(&Part::Chances) { 0 } else { Calibration::MAX_BYTES };
        let room = limit.saturating_sub(reserved);
        let shrunk = formats::shrunk(&network, &training, kept, room, plan.max_moves, &go_on);
        let shrunk = shrunk.map_err(|error| match error {
            ShrinkError::TooSmall(least) if rows.is_some() => JobError::Refused(format!(
                "{limit} bytes are too few: the row network, which is kept whole, and an empty network \
                 take {}; the setting `drop=rows` leaves it out", least + reserved
            )),
            ShrinkError::TooSmall(least) => JobError::Refused(format!(
                "{limit} bytes are too few: this network takes {} with every weight pruned", least + reserved
            )),
            ShrinkError::Interrupted => EvalError::Interrupted.into(),
            ShrinkError::Format(error) => refusal(error),
        })?;
        // Pruning changes only the first network, so that is what is compared.
        let shrunk = shrunk.without_rows();
        let strength = compare(network, &shrunk, &plan, monitor)?;
        self.write_hint(self.packed(shrunk, rows)?, &training, calibration, file, monitor)?;
        Ok(Some(strength))
    }

    fn checked_format(&self) -> Result<Format, JobError> {
        let ending = self.out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = match (self.format, ending.as_str()) {
            (Some(format), _) => format,
            (None, "safetensors") => Format::Safetensors,
            (None, "hint") => Format::Hint,
            (None, "w") => Format::Tdl2048,
            _ => {
                let cause = "the ending names no format: use .safetensors, .hint or .w, or give the setting `format`";
                return Err(JobError::Refused(format!("{}: {cause}", self.out.display())));
            }
        };
        for (option, is_given) in [
            ("a size limit", self.max_bytes.is_some()),
            ("a node budget", self.nodes.is_some()),
            ("a calibration", self.calibration.is_some()),
        ] {
            if is_given && format != Format::Hint {
                return Err(JobError::Refused(format!("{option} applies only to the hint format")));
            }
        }
        Ok(format)
    }

    /// Starts the file, unless it is the model or another file of the model's run.
    fn destination(&self) -> Result<AtomicFile, JobError> {
        let mut run = OverwriteGuard::default();
        guard_model(&mut run, &self.model);
        self.rows.iter().for_each(|rows| run.read("the row network", rows));
        self.calibration.iter().for_each(|file| run.read("the calibration", file));
        Ok(run.create("the export", &self.out)?)
    }

    /// The network with redundant tuples summed into the others, and its node budget if it has one.
    fn unpack(&self, model: Stored) -> Result<(Network, Training, Option<u64>), JobError> {
        let (network, training, nodes) = match model {
            Stored::Network(network, training, _) => (*network, training, None),
            Stored::Compact(compact, training) => {
                let unpacked = stored::open_network(&self.model)?.load();
                let unpacked = unpacked.map_err(|error| LoadError::new(&self.model, error))?;
                (unpacked, training, Some(compact.nodes()))
            }
            _ => return Err(self.refusal("only n-tuple networks can be exported, and this is an exact table or a neural policy")),
        };
        Ok((folded(network).map_err(JobError::refused)?, training, nodes))
    }

    /// Games end where those of the network's own evaluations did, since some would never end.
    fn plan(&self, network: &Network, training: &Training) -> Plan {
        let file = ConfigFile::parse("the model's config", &training.config);
        let config = file.and_then(|file| Config::read_shared(&file)).unwrap_or_default();
        let games = self.games.unwrap_or(GameRange::of_count(200));
        let mut plan = Plan::new(network.design().rules, games);
        plan.max_moves = config.game.max_moves.max(1);
        plan.stop_at = unless_zero(config.evaluation.stop_at).or(network.design().goal);
        plan
    }
}

fn compare(
    original: Network,
    exported: &CompactNetwork,
    plan: &Plan,
    monitor: &dyn Monitor,
) -> Result<Report, JobError> {
    let mut file = Vec::new();
    formats::write_hint(exported, &Training::default(), &mut file).map_err(JobError::refused)?;
    let players = [
        Player::from_network(Arc::new(original), "").map(|player| player.named("original")),
        Player::from_bytes(&file, "").map(|player| player.named("exported")),
    ];
    let entrants = players.map(|player| {
        let entrant = player.and_then(|player| Entrant::player(player, plan.rules));
        entrant.expect("a network plays its own board")
    });
    Ok(evaluate(plan, &entrants, &|| monitor.stopped())?)
}
