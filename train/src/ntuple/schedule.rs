//! Which settings hold when. Points are absolute, so raising a run's total rescales nothing.

use g2048_agents::ntuple::{Design, Steering, UpdateRule};
use g2048_files::config::Fault;
use g2048_tables::Pattern;

use super::settings::{Goal, LearningSection, NTupleSettings, Phase, Rule};
use crate::run::{Amount, Mark, unless_zero};

/// Moves per backward pass, unless the config says otherwise.
const USUAL_SEGMENT: usize = 64;

/// What an episode is played and learned with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InForce {
    pub learning: UpdateRule,
    pub restarts: u64,
    pub carousel: bool,
    /// How many phases so far renew the last stage.
    pub renewals: usize,
}

#[derive(Clone, Debug)]
struct Period {
    start: Mark,
    /// Alpha and epsilon move in a straight line from the phase before, arriving at `start`.
    ramp: bool,
    settings: InForce,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    first: InForce,
    later: Vec<Period>,
}

fn settings(
    keys: &LearningSection,
    config: &NTupleSettings,
    formation: Option<&Pattern>,
    section: &str,
) -> Result<InForce, Fault> {
    let require = |holds: bool, key: &str, cause: &str| {
        Fault::unless(holds, format!("{section}.{key}"), cause)
    };
    let alpha = keys.alpha.unwrap_or(keys.rule.usual_alpha());
    require(
        (0.0..=1e3).contains(&alpha),
        "alpha",
        &format!("must be from 0 up (usually 0.1 for td, 1 for tc), not {alpha}"),
    )?;
    require(
        (0.0..=1.0).contains(&keys.lambda),
        "lambda",
        &format!("must be from 0 to 1, not {}", keys.lambda),
    )?;
    let epsilon = keys.epsilon;
    require(
        (0.0..=1.0).contains(&epsilon),
        "epsilon",
        &format!("must be from 0 to 1, not {epsilon}"),
    )?;
    require(
        keys.steps <= 1 || keys.lambda > 0.0,
        "lambda",
        "0 ignores `steps`; plain n-step TD has lambda = 1",
    )?;
    require(!keys.carousel || !config.agent.stages.is_empty(), "carousel", "needs `agent.stages`")?;
    require(
        keys.downgrade == 0 || keys.downgrade >= 16,
        "downgrade",
        "starts from 16 up; 0 is off",
    )?;
    require(
        keys.downgrade == 0 || !matches!(config.agent.goal, Goal::Tile(_)),
        "downgrade",
        "would hide the goal tile",
    )?;
    require((0.0..=1e9).contains(&keys.steering), "steering", "must be from 0 to 1e9")?;
    require(keys.steering == 0.0 || formation.is_some(), "steering", "needs `learning.formation`")?;

    let mut learning = UpdateRule::td(alpha as f32);
    learning.coherent = keys.rule == Rule::Tc;
    learning.lambda = keys.lambda as f32;
    learning.epsilon = epsilon as f32;
    learning.steps = unless_zero(keys.steps);
    learning.segment =
        unless_zero(keys.segment).unwrap_or(if keys.lambda == 0.0 { 1 } else { USUAL_SEGMENT });
    learning.downgrade = unless_zero(keys.downgrade);
    learning.steering = formation
        .filter(|_| keys.steering > 0.0)
        .map(|formation| Steering::new(formation, keys.steering as f32));
    Ok(InForce { learning, restarts: keys.restarts, carousel: keys.carousel, renewals: 0 })
}

impl Phase {
    /// Where it starts. `section` is its key, for a fault.
    pub(super) fn start(&self, section: &str) -> Result<Mark, Fault> {
        let prefix = format!("{section}.after_");
        Mark::one_of(&prefix, self.after_episodes, self.after_moves, self.after_minutes)
    }

    /// The keys that are in force once it has started.
    pub(super) fn applied_to(&self, keys: &LearningSection) -> LearningSection {
        let new_rule = self.rule.filter(|&rule| rule != keys.rule);
        LearningSection {
            alpha: self.alpha.or(new_rule.map(Rule::usual_alpha)).or(keys.alpha),
            rule: self.rule.unwrap_or(keys.rule),
            lambda: self.lambda.unwrap_or(keys.lambda),
            epsilon: self.epsilon.unwrap_or(keys.epsilon),
            restarts: self.restarts.unwrap_or(keys.restarts),
            carousel: self.carousel.unwrap_or(keys.carousel),
            downgrade: self.downgrade.unwrap_or(keys.downgrade),
            steering: self.steering.unwrap_or(keys.steering),
            ..keys.clone()
        }
    }
}

impl Schedule {
    pub fn new(config: &NTupleSettings, formation: Option<&Pattern>) -> Result<Schedule, Fault> {
        let mut keys = config.learning.clone();
        let mut schedule =
            Schedule { first: settings(&keys, config, formation, "learning")?, later: Vec::new() };
        for (number, phase) in config.phase.iter().enumerate() {
            let section = format!("phase.{number}");
            let start = phase.start(&section)?;
            let follows = |last: &Period| start.is_at_least(last.start) && start != last.start;
            Fault::unless(
                schedule.later.last().is_none_or(follows),
                &section,
                "phases start in rising order, in one unit",
            )?;
            keys = phase.applied_to(&keys);
            let has_stages = !config.agent.stages.is_empty();
            Fault::unless(
                !phase.renew || has_stages,
                format!("{section}.renew"),
                "needs `agent.stages`",
            )?;
            let renewals = config.phase[..=number].iter().filter(|phase| phase.renew).count();
            schedule.later.push(Period {
                start,
                ramp: phase.ramp,
                settings: InForce { renewals, ..settings(&keys, config, formation, &section)? },
            });
        }
        Ok(schedule)
    }

    pub fn uses_coherence(&self) -> bool {
        self.first.learning.coherent
            || self.later.iter().any(|phase| phase.settings.learning.coherent)
    }

    /// The bytes of the weights, and of the counters if any phase needs them.
    pub fn memory(&self, design: &Design) -> u64 {
        design.weights() * if self.uses_coherence() { 12 } else { 4 }
    }

    pub fn at(&self, done: &Amount) -> InForce {
        let (mut settings, mut since) = (self.first, 0.0);
        for phase in &self.later {
            if !phase.start.is_reached(done) {
                if phase.ramp {
                    let along = phase.start.share_after(since, done);
                    let (now, then) = (&mut settings.learning, &phase.settings.learning);
                    now.alpha += (then.alpha - now.alpha) * along as f32;
                    now.epsilon += (then.epsilon - now.epsilon) * along as f32;
                }
                break;
            }
            (settings, since) = (phase.settings, phase.start.point());
        }
        settings
    }
}

#[test]
fn phases_step_and_ramp_at_absolute_points() {
    let text = "learning = { rule = 'td', alpha = 0.5, lambda = 0.0 }
        phase = [{ after_episodes = 100, alpha = 0.25 },
                 { after_episodes = 200, alpha = 0.125, epsilon = 0.5, ramp = true },
                 { after_episodes = 300, rule = 'tc', lambda = 0.5, restarts = 2 }]";
    let schedule = Schedule::new(&toml::from_str(text).unwrap(), None).unwrap();
    let at = |episodes| schedule.at(&Amount { episodes, ..Amount::default() });
    let alphas = [0, 99, 100, 150, 200, 299, 300].map(|episodes| at(episodes).learning.alpha);
    assert_eq!(alphas, [0.5, 0.5, 0.25, 0.1875, 0.125, 0.125, 1.0]);
    assert_eq!([100, 150, 300].map(|episodes| at(episodes).learning.epsilon), [0.0, 0.25, 0.5]);
    let summary = |settings: InForce| {
        (settings.learning.coherent, settings.learning.segment, settings.restarts)
    };
    assert_eq!([299, 300].map(at).map(summary), [(false, 1, 0), (true, USUAL_SEGMENT, 2)]);
    assert!(schedule.uses_coherence());
}
