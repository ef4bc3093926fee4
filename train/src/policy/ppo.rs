//! Proximal policy optimisation (Schulman et al. 2017) with generalised advantage estimation
//! (Schulman et al. 2016), from the score alone.
//!
//! The value head judges moves, so a position's value is their mean under the policy.

use g2048_agents::ntuple::Diverged;
use g2048_agents::policy::{Design, Opinion, Outputs, tensor};
use g2048_env::{Direction, Grid};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use super::games::Games;
use super::optimiser::{Optimiser, Term};
use super::rollout::{Behaviour, Transition, played, roll_out, value_errors};
use super::settings::{LearningSection, Ppo};
use crate::Round;

/// Plays a rollout, and learns from it.
pub fn iterate(
    ppo: &Ppo,
    settings: &LearningSection,
    games: &mut Games,
    optimiser: &mut Optimiser,
    round: &Round,
) -> Result<(), Diverged> {
    let moves = round.done().moves;
    let (mut sampling, alpha) = (Sampling(games.random(moves)), optimiser.alpha(moves));
    let mut rollout = roll_out(&mut sampling, (ppo.steps, ppo.lambda), games, optimiser, round);

    let spread = Spread::of(&rollout);
    for _ in 0..ppo.epochs {
        rollout.shuffle(&mut sampling.0);
        for batch in rollout.chunks(settings.batch) {
            let question = |each: &Transition| each.board.into();
            optimiser.step(batch, alpha, question, |design, outputs, shard| {
                (loss(design, outputs, shard, spread, ppo, settings.value_weight), ())
            })?;
        }
    }
    Ok(())
}

/// Draws its moves from the policy.
pub struct Sampling(pub Pcg32);

impl Behaviour for Sampling {
    /// Whatever rounding leaves over goes to the likeliest move.
    fn choose(&mut self, opinion: &Opinion, board: &Grid) -> Direction {
        let mut left: f32 = self.0.random();
        let drawn = board.legal().iter().find(|direction| {
            left -= opinion.log_probabilities[direction.index()].exp();
            left < 0.0
        });
        drawn.unwrap_or_else(|| opinion.best(board))
    }

    fn value(&self, opinion: &Opinion, _: &Grid) -> f32 {
        let moves = opinion.log_probabilities.iter().zip(opinion.values);
        moves.map(|(log_probability, value)| log_probability.exp() * value).sum()
    }
}

/// The mean and deviation of a rollout's advantages, which grow with the tiles.
#[derive(Clone, Copy)]
pub struct Spread {
    mean: f32,
    deviation: f32,
}

impl Spread {
    pub fn of(rollout: &[Transition]) -> Spread {
        let advantages = || rollout.iter().map(|transition| f64::from(transition.advantage));
        let mean = advantages().sum::<f64>() / rollout.len() as f64;
        let squares: f64 = advantages().map(|advantage| (advantage - mean).powi(2)).sum();
        let deviation = (squares / rollout.len() as f64).sqrt().max(1e-6);
        Spread { mean: mean as f32, deviation: deviation as f32 }
    }
}

pub fn loss(
    design: &Design,
    outputs: Outputs,
    shard: &[Transition],
    spread: Spread,
    ppo: &Ppo,
    value_weight: f64,
) -> Vec<Term> {
    let device = outputs.mask.device();
    let column = |number: &dyn Fn(&Transition) -> f32| {
        tensor(shard.iter().map(number).collect(), [shard.len(), 1], &device)
    };

    let log_probability = played(outputs.log_probabilities.clone(), shard);
    let ratio = (log_probability - column(&|each| each.log_probability)).exp();
    let advantage = column(&|each| (each.advantage - spread.mean) / spread.deviation);
    let clipped = ratio.clone().clamp(1.0 - ppo.clip, 1.0 + ppo.clip) * advantage.clone();
    let surrogate = (ratio * advantage).min_pair(clipped).sum();

    let squared_error = value_errors(design, outputs.values, shard).square().sum();

    let entropy = -(outputs.log_probabilities.clone().exp() * outputs.log_probabilities).sum();
    vec![
        Term { name: "loss/policy", weight: 1.0, sum: -surrogate },
        Term { name: "loss/value", weight: value_weight, sum: squared_error },
        Term { name: "loss/entropy", weight: -ppo.entropy, sum: entropy },
    ]
}
