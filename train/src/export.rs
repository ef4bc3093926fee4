//! Writes a network in another format, and measures what shrinking it cost.

use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use g2048_agents::compact::{self, CompactNetwork, USUAL_NODES};
use g2048_agents::formats::{self, FormatError, ShrinkError, Training};
use g2048_agents::ntuple::{Network, folded};
use g2048_agents::stored::{self, LoadError, Stored};
use g2048_agents::{Format, Player};
use g2048_eval::{Entrant, EvalError, GameRange, Plan, Report, evaluate};
use g2048_files::config::ConfigFile;
use g2048_files::{AtomicFile, Claims};
use serde::Serialize;

use crate::run::{Config, Stops, claim_model, unless_zero};

/// An export that did not happen. Whatever was at the destination is still there.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ExportError {
    #[error("{}: the ending names no format: use .safetensors, .hint or .w, or give --format", .0.display())]
    NoFormat(PathBuf),
    #[error("{}: the export would replace the model that it is made from", .0.display())]
    SameFile(PathBuf),
    #[error("{}: only n-tuple networks can be exported, and this is an exact table or a neural policy", .0.display())]
    NoNetwork(PathBuf),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Destination(io::Error),
    #[error("{}: {cause}", path.display())]
    Unsupported { path: PathBuf, cause: String },
    #[error("{0} applies only to the hint format")]
    HintOnly(&'static str),
    #[error("a row network goes from one .hint into another, unpruned: export both as .hint first")]
    Rows,
    #[error("{limit} bytes are too few: this network takes {least} with every weight pruned")]
    TooSmall { limit: u64, least: u64 },
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Measure(EvalError),
    #[error(transparent)]
    Write(#[from] FormatError),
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

/// Follows an export. `()` ignores it.
pub trait ExportMonitor: Sync {
    /// This share of the games that choose the weights has been played.
    fn progress(&mut self, _fraction: f64) {}

    /// Whether to give up.
    fn stopped(&self) -> bool {
        false
    }
}

impl ExportMonitor for () {}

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
}

/// Writes the model or run folder at `model` to `out`, with redundant tuples summed into the others.
/// Without a format, the file's ending decides. [`Export`] has more options.
pub fn export(model: &Path, out: &Path, format: Option<Format>) -> Result<Exported, ExportError> {
    Export { format, ..Export::new(model, out) }.run(&mut ()).map(|(exported, _)| exported)
}

impl Export {
    /// An export with no options.
    pub fn new(model: impl Into<PathBuf>, out: impl Into<PathBuf>) -> Export {
        Export { model: model.into(), out: out.into(), ..Export::default() }
    }

    /// Writes the file. With a size limit, it also reports greedy play by the original and by the
    /// file, in that order, on the same games.
    pub fn run(
        &self,
        monitor: &mut dyn ExportMonitor,
    ) -> Result<(Exported, Option<Report>), ExportError> {
        let format = self.checked_format()?;
        let mut file = self.destination()?;
        // A pipe cannot seek, and would otherwise be found out only after the work.
        file.stream_position().map_err(ExportError::Destination)?;
        let mut strength = None;
        match (stored::load(&self.model)?, format, self.max_bytes) {
            (Stored::Compact(network, training), Format::Hint, None)
                if self.rows.is_some() || network.rows().is_some() =>
            {
                formats::write_hint(&self.with_rows(*network)?, &training, &mut file)?;
            }
            _ if self.rows.is_some() => return Err(ExportError::Rows),
            (model, ..) => strength = self.convert(model, format, &mut file, monitor)?,
        }
        let bytes = file.seek(SeekFrom::End(0)).map_err(FormatError::from)?;
        file.commit().map_err(FormatError::from)?;
        Ok((
            Exported { out: self.out.display().to_string(), format: format.name(), bytes },
            strength,
        ))
    }

    fn with_rows(&self, network: CompactNetwork) -> Result<CompactNetwork, ExportError> {
        let nodes = self.nodes.unwrap_or(network.nodes());
        let network = network.with_nodes(nodes);
        let Some(path) = &self.rows else { return Ok(network) };
        if stored::open_network(path)?.format() != Format::Hint {
            return Err(ExportError::Rows);
        }
        let packed =
            std::fs::read(path).map_err(FormatError::from).and_then(|file| network.with_rows(file));
        Ok(packed.map_err(|error| LoadError::new(path, error))?)
    }

    /// Writes a model's first network, and leaves any row network out.
    fn convert(
        &self,
        model: Stored,
        format: Format,
        mut file: &mut AtomicFile,
        monitor: &mut dyn ExportMonitor,
    ) -> Result<Option<Report>, ExportError> {
        let (network, training, stored_nodes) = self.unpack(model)?;
        let nodes = self.nodes.or(stored_nodes).unwrap_or(USUAL_NODES);

        let mut strength = None;
        let admitted = format.admit(network.design());
        let written = match (format, self.max_bytes) {
            _ if admitted.is_err() => admitted,
            (Format::Hint, Some(limit)) => {
                let plan = self.plan(&network, &training);
                let mut go_on = |fraction| {
                    monitor.progress(fraction);
                    !monitor.stopped()
                };
                let shrunk =
                    formats::shrunk(&network, &training, nodes, limit, plan.max_moves, &mut go_on);
                let shrunk = shrunk.map_err(|error| match error {
                    ShrinkError::TooSmall(least) => ExportError::TooSmall { limit, least },
                    ShrinkError::Interrupted => ExportError::Interrupted,
                    ShrinkError::Format(error) => error.into(),
                })?;
                let mut bytes = Vec::new();
                formats::write_hint(&shrunk, &training, &mut bytes)?;
                strength = Some(compare(network, CompactNetwork::read(&bytes)?, &plan, monitor)?);
                io::Write::write_all(&mut file, &bytes).map_err(FormatError::from)
            }
            (Format::Hint, None) => {
                let whole = compact::quantised(&network, nodes);
                formats::write_hint(&whole, &training, &mut file).map(drop)
            }
            _ => formats::write(format, &network, &training, &mut file),
        };
        match written {
            Err(FormatError::Unsupported(cause)) => {
                Err(ExportError::Unsupported { path: self.model.clone(), cause })
            }
            written => Ok(written.map(|()| strength)?),
        }
    }

    fn checked_format(&self) -> Result<Format, ExportError> {
        let ending = self.out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = match (self.format, ending.as_str()) {
            (Some(format), _) => format,
            (None, "safetensors") => Format::Safetensors,
            (None, "hint") => Format::Hint,
            (None, "w") => Format::Tdl2048,
            _ => return Err(ExportError::NoFormat(self.out.clone())),
        };
        for (option, given) in [("a size limit", self.max_bytes), ("a node budget", self.nodes)] {
            if given.is_some() && format != Format::Hint {
                return Err(ExportError::HintOnly(option));
            }
        }
        Ok(format)
    }

    /// Starts the file, unless it is the model or another file of the model's run.
    fn destination(&self) -> Result<AtomicFile, ExportError> {
        let (mut model, mut run) = (Claims::default(), Claims::default());
        model.read("the model", stored::model_path(&self.model));
        model
            .write("the export", &self.out)
            .map_err(|_| ExportError::SameFile(self.out.clone()))?;
        claim_model(&mut run, &self.model);
        self.rows.iter().for_each(|rows| run.read("the row network", rows));
        run.create("the export", &self.out).map_err(ExportError::Destination)
    }

    /// The network with redundant tuples summed into the others, and its node budget if it has one.
    fn unpack(&self, model: Stored) -> Result<(Network, Training, Option<u64>), ExportError> {
        let (network, training, nodes) = match model {
            Stored::Network(network, training, _) => (*network, training, None),
            Stored::Compact(compact, training) => {
                let unpacked = stored::open_network(&self.model)?.load();
                let unpacked = unpacked.map_err(|error| LoadError::new(&self.model, error))?;
                (unpacked, training, Some(compact.nodes()))
            }
            _ => return Err(ExportError::NoNetwork(self.model.clone())),
        };
        Ok((folded(network).map_err(FormatError::from)?, training, nodes))
    }

    /// Games end where those of the network's own evaluations did, since some would never end.
    fn plan(&self, network: &Network, training: &Training) -> Plan {
        let file = ConfigFile::parse("the model's config", &training.config);
        let config = file.and_then(|file| Config::read_shared(&file)).unwrap_or_default();
        let games = self.games.unwrap_or(GameRange::new(1, 200).expect("the range rises"));
        let mut plan = Plan::new(network.design().rules, games);
        plan.max_moves = config.game.max_moves.max(1);
        plan.stop_at = unless_zero(config.evaluation.stop_at).or(network.design().goal);
        plan
    }
}

fn compare(
    original: Network,
    exported: CompactNetwork,
    plan: &Plan,
    monitor: &dyn ExportMonitor,
) -> Result<Report, ExportError> {
    let players = [
        Player::from_network(Arc::new(original), "").map(|player| player.named("original")),
        Ok(Player::from_compact(exported).named("exported")),
    ];
    let entrants = players.map(|player| {
        let entrant = player.and_then(|player| Entrant::player(player, plan.rules));
        entrant.expect("a network plays its own board")
    });
    evaluate(plan, &entrants, &mut Stops(&|| monitor.stopped())).map_err(|error| match error {
        EvalError::Interrupted => ExportError::Interrupted,
        error => ExportError::Measure(error),
    })
}
