//! From a config's text to values that cannot be wrong.

use g2048_agents::ntuple::{Design, lies_within, preset};
use g2048_env::{Tuples, rank_of};
use g2048_eval::MAX_THREADS;
use g2048_eval::config_file::{ConfigError, ConfigFile, Fault};

use super::{Config, Evaluation, Game, Goal, Learning, Run, TupleChoice, unless_zero};
use crate::schedule::{Mark, Schedule};

const DEFAULT_EPISODES: u64 = 40_000;

/// A config with every default filled in, and what it describes.
#[derive(Clone, Debug)]
pub struct Checked {
    pub config: Config,
    pub design: Design,
    pub schedule: Schedule,
    pub budget: Mark,
}

impl Checked {
    pub fn new(file: &ConfigFile) -> Result<Checked, ConfigError> {
        Checked::from_config(file.typed()?).map_err(|fault| file.locate(&fault))
    }

    pub fn from_config(mut config: Config) -> Result<Checked, Fault> {
        config.learning.alpha.get_or_insert(config.learning.rule.usual_alpha());
        let budget = check_shared(&config.game, &mut config.run, &config.evaluation)?;
        check_ranges(&config.learning)?;
        let design = design(&config)?;

        // Spelling is settled here, so that equal runs store equal configs.
        if let TupleChoice::Preset(name) = &mut config.agent.tuples {
            *name = name.trim().to_lowercase();
        }
        config.agent.goal = design.goal.map_or(Goal::Word("score".to_owned()), Goal::Tile);
        Ok(Checked { schedule: Schedule::new(&config)?, config, design, budget })
    }

    /// The bytes of the weights, and of the counters if any phase needs them.
    pub fn memory(&self) -> u64 {
        self.design.weights() * if self.schedule.uses_coherence() { 12 } else { 4 }
    }
}

fn check_ranges(learning: &Learning) -> Result<(), Fault> {
    Fault::unless(learning.steps <= 1000, "learning.steps", "must be at most 1000")?;
    Fault::unless(learning.segment <= 1_000_000, "learning.segment", "must be at most 1000000")?;
    Fault::unless(
        learning.initial_value.abs() <= 1e9,
        "learning.initial_value",
        "must be from -1e9 to 1e9",
    )?;
    Fault::unless(learning.promote_after > 0, "learning.promote_after", "must be at least 1")
}

/// Checks the sections that every kind of agent has, and settles the budget.
pub fn check_shared(game: &Game, run: &mut Run, evaluation: &Evaluation) -> Result<Mark, Fault> {
    if (run.episodes, run.moves, run.minutes) == (None, None, None) {
        run.episodes = Some(DEFAULT_EPISODES);
    }
    Fault::unless(game.max_moves > 0, "game.max_moves", "must be at least 1")?;
    Fault::unless(
        run.threads <= MAX_THREADS,
        "run.threads",
        format!("must be at most {MAX_THREADS}"),
    )?;
    let minutes = run.checkpoint_minutes;
    Fault::unless(
        minutes > 0.0 && minutes <= 1e6,
        "run.checkpoint_minutes",
        "must be above 0, up to 1e6",
    )?;
    Fault::unless(run.log_moves > 0, "run.log_moves", "must be at least 1")?;
    Fault::unless(evaluation.every_moves > 0, "evaluation.every_moves", "must be at least 1")?;
    Fault::unless(evaluation.games < 1 << 32, "evaluation.games", "must be below 2^32")?;
    Fault::unless(
        rank_of(evaluation.stop_at).is_some(),
        "evaluation.stop_at",
        "must be a tile, or 0 for none",
    )?;
    Mark::one_of("run.", run.episodes, run.moves, run.minutes)
}

fn design(config: &Config) -> Result<Design, Fault> {
    let (size, agent) = (config.game.size, &config.agent);
    let main = match &agent.tuples {
        TupleChoice::Preset(name) => {
            preset(name, size).map_err(|error| Fault::new("agent.tuples", error))?
        }
        TupleChoice::Cells(cells) => {
            Tuples::new(size, cells.clone()).map_err(|error| Fault::new("agent.tuples", error))?
        }
    };
    let redundant =
        |cells| Tuples::new(size, cells).map_err(|error| Fault::new("agent.redundant", error));
    if !agent.redundant.is_empty() {
        redundant(agent.redundant.clone())?;
    }
    for small in &agent.redundant {
        let inside = main.cells().iter().any(|large| lies_within(size, small, large));
        Fault::unless(
            inside,
            "agent.redundant",
            format!("{small:?} lies within none of `agent.tuples`"),
        )?;
    }
    let goal = match &agent.goal {
        Goal::Tile(tile) => Some(*tile),
        Goal::Word(word) if word.trim().eq_ignore_ascii_case("score") => None,
        Goal::Word(word) => Some(
            word.trim()
                .parse()
                .map_err(|_| Fault::new("agent.goal", "must be \"score\" or a tile"))?,
        ),
    };
    let design = Design {
        rules: config.game.rules()?,
        tuples: redundant([main.cells(), &agent.redundant].concat())?,
        ranks: agent.rank_map.clone(),
        stages: agent.stages.clone(),
        goal,
        discount: agent.discount as f32,
        downgrade: unless_zero(agent.downgrade).or(unless_zero(config.learning.downgrade)),
        downgrade_gap: agent.downgrade_gap,
    };
    design.check().map_err(|error| Fault::new(format!("agent.{}", error.field), error))?;
    Ok(design)
}
