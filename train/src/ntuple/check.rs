//! From settings to values that cannot be wrong.

use g2048_agents::ntuple::{Design, ValueKind, lies_within, preset};
use g2048_agents::search::Downgrading;
use g2048_env::Tuples;
use g2048_files::config::Fault;
use g2048_tables::Pattern;

use super::schedule::Schedule;
use super::settings::{Goal, LearningSection, NTupleSettings, TupleChoice};
use crate::run::{Config, unless_zero};

impl Config<NTupleSettings> {
    /// Fills in the defaults, and gives the network and the schedule that the settings describe.
    pub(crate) fn check(&mut self) -> Result<(Design, Schedule), Fault> {
        let NTupleSettings { agent, learning, .. } = &mut self.method;
        learning.alpha.get_or_insert(learning.rule.usual_alpha());
        // Spelling is settled here, so that equal runs store equal configs.
        if let TupleChoice::Preset(name) = &mut agent.tuples {
            *name = name.trim().to_lowercase();
        }
        check_ranges(learning)?;
        crate::starts::settle(learning.starts.as_deref(), &mut learning.starts_share)?;
        let is_used = learning.promoted_value.is_none() || !agent.stages.is_empty();
        Fault::unless(is_used, "learning.promoted_value", "needs `agent.stages`")?;
        let is_alone = !learning.interleave || learning.own_copy != Some(true);
        Fault::unless(is_alone, "learning.interleave", "cannot go with `learning.own_copy`")?;
        let design = design(self)?;
        Ok((design, Schedule::new(&self.method, formation(self)?.as_ref())?))
    }

    /// Those of `agent.tuples`.
    pub(crate) fn main_tuples(&self) -> Result<Tuples, Fault> {
        let tuples = match &self.method.agent.tuples {
            TupleChoice::Preset(name) => preset(name, self.game.size),
            TupleChoice::Cells(cells) => {
                Tuples::new(self.game.size, cells.clone()).map_err(Into::into)
            }
        };
        tuples.map_err(|error| Fault::new("agent.tuples", error))
    }
}

fn formation(config: &Config<NTupleSettings>) -> Result<Option<Pattern>, Fault> {
    const KEY: &str = "learning.formation";
    let Some(text) = &config.method.learning.formation else { return Ok(None) };
    let pattern: Pattern = text.parse().map_err(|error| Fault::new(KEY, error))?;
    let (own, size) = (pattern.size(), config.game.size);
    Fault::unless(own == size, KEY, format!("is {own}, and the board {size}"))?;
    Ok(Some(pattern))
}

fn check_ranges(learning: &LearningSection) -> Result<(), Fault> {
    Fault::unless(learning.steps <= 1000, "learning.steps", "must be at most 1000")?;
    Fault::unless(learning.segment <= 1_000_000, "learning.segment", "must be at most 1000000")?;
    let values = [
        ("learning.initial_value", learning.initial_value),
        ("learning.promoted_value", learning.promoted_value.unwrap_or(0.0)),
    ];
    for (key, value) in values {
        Fault::unless(value.abs() <= 1e9, key, "must be from -1e9 to 1e9")?;
    }
    let turns = (1..=1_000_000).contains(&learning.carousel_turns);
    Fault::unless(turns, "learning.carousel_turns", "must be from 1 to 1000000")?;
    Fault::unless(learning.promote_after > 0, "learning.promote_after", "must be at least 1")
}

fn design(config: &Config<NTupleSettings>) -> Result<Design, Fault> {
    let (size, agent) = (config.game.size, &config.method.agent);
    let main = config.main_tuples()?;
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
    let goal = match agent.goal {
        Goal::Tile(tile) => Some(tile),
        Goal::Score => None,
    };
    let mut tuples = redundant([main.cells(), &agent.redundant].concat())?;
    if !agent.symmetry {
        let images = Tuples::without_symmetry(size, tuples.cells().to_vec());
        tuples = images.map_err(|error| Fault::new("agent.symmetry", error))?;
    }
    let threshold = unless_zero(agent.downgrade).or(unless_zero(config.method.learning.downgrade));
    let (gap, foresight) = (agent.downgrade_gap, agent.downgrade_foresight);
    let design = Design {
        rules: config.game.rules()?,
        tuples: tuples.with_counts(&agent.features).by_move(agent.values == ValueKind::Action),
        value_kind: agent.values,
        reward: agent.reward,
        death_penalty: agent.death_penalty as f32,
        ranks: agent.rank_map.clone(),
        stages: agent.stages.clone(),
        goal,
        discount: agent.discount as f32,
        downgrading: Downgrading { threshold, gap, foresight },
    };
    design.check().map_err(|error| Fault::new(format!("agent.{}", error.field), error))?;
    Ok(design)
}
