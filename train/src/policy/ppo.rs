//! Proximal policy optimisation (Schulman et al. 2017) with generalised advantage estimation
//! (Schulman et al. 2016), from the score alone.
//!
//! The value head judges moves, so a position's value is their mean under the policy.

use g2048_agents::ntuple::Diverged;
use g2048_agents::policy::{Network, Opinion, tensor};
use g2048_env::{Direction, Grid};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::games::Games;
use super::optimiser::{Optimiser, Term};
use super::settings::{LearningSection, Ppo};
use crate::Round;

/// One move of a rollout.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    pub board: Grid,
    pub direction: Direction,
    pub log_probability: f32,
    /// The board's value, in points.
    pub value: f32,
    pub reward: f32,
    /// If the game ended here, the value of its last board: 0 after death, and the network's
    /// estimate where the move limit cut it short.
    pub last_value: Option<f32>,
    pub advantage: f32,
}

/// Plays a rollout, and learns from it.
pub fn iterate(
    ppo: &Ppo,
    settings: &LearningSection,
    games: &mut Games,
    optimiser: &mut Optimiser,
    round: &Round,
) -> Result<(), Diverged> {
    let moves = round.done().moves;
    let (mut random, alpha) = (games.random(moves), optimiser.alpha(moves));
    let mut rollout = roll_out(ppo.steps, games, optimiser, round, &mut random);
    let next_values = optimiser.opinions(&games.envs.boards()).iter().map(value).collect();
    let discount = optimiser.network.design().discount;
    estimate_advantages(&mut rollout, next_values, discount, ppo.lambda as f32);

    let spread = Spread::of(&rollout);
    for _ in 0..ppo.epochs {
        rollout.shuffle(&mut random);
        for batch in rollout.chunks(settings.batch) {
            optimiser.step(batch, alpha, |network, shard| {
                (loss(network, shard, spread, ppo, settings.value_weight), ())
            })?;
        }
    }
    Ok(())
}

fn value(opinion: &Opinion) -> f32 {
    let moves = opinion.log_probabilities.iter().zip(opinion.values);
    moves.map(|(log_probability, value)| log_probability.exp() * value).sum()
}

/// Draws a move from the policy. Whatever rounding leaves over goes to the likeliest.
fn sample(opinion: &Opinion, board: &Grid, random: &mut impl RngExt) -> Direction {
    let mut left: f32 = random.random();
    let drawn = board.legal().iter().find(|direction| {
        left -= opinion.log_probabilities[direction.index()].exp();
        left < 0.0
    });
    drawn.unwrap_or_else(|| opinion.best(board))
}

/// `steps` moves in every game, step by slot.
pub fn roll_out(
    steps: usize,
    games: &mut Games,
    optimiser: &Optimiser,
    round: &Round,
    random: &mut impl RngExt,
) -> Vec<Transition> {
    let mut rollout = Vec::new();
    for _ in 0..steps {
        let boards = games.envs.boards();
        let opinions = optimiser.opinions(&boards);
        let draw = |(opinion, board)| sample(opinion, board, random);
        let directions: Vec<Direction> = opinions.iter().zip(&boards).map(draw).collect();
        for (slot, result) in games.step(&directions, round).into_iter().enumerate() {
            let (step, opinion, direction) = (result.step, &opinions[slot], directions[slot]);
            let last_value = if step.truncated {
                Some(value(&optimiser.opinions(&[step.board])[0]))
            } else {
                step.terminated.then_some(0.0)
            };
            rollout.push(Transition {
                board: boards[slot],
                direction,
                log_probability: opinion.log_probabilities[direction.index()],
                value: value(opinion),
                reward: step.reward as f32,
                last_value,
                advantage: 0.0,
            });
        }
    }
    rollout
}

/// Fills the advantages in, given the value of the board that each slot stopped on. Nothing crosses
/// the end of a game.
pub fn estimate_advantages(
    rollout: &mut [Transition],
    next_values: Vec<f32>,
    discount: f32,
    lambda: f32,
) {
    for (slot, &next_value) in next_values.iter().enumerate() {
        let mut next = (next_value, 0.0);
        for transition in rollout[slot..].iter_mut().step_by(next_values.len()).rev() {
            let (value, advantage) = transition.last_value.map_or(next, |value| (value, 0.0));
            let error = transition.reward + discount * value - transition.value;
            transition.advantage = error + discount * lambda * advantage;
            next = (transition.value, transition.advantage);
        }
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
    network: &Network,
    shard: &[Transition],
    spread: Spread,
    ppo: &Ppo,
    value_weight: f64,
) -> Vec<Term> {
    let boards: Vec<Grid> = shard.iter().map(|transition| transition.board).collect();
    let (outputs, device) = (network.forward(&boards), network.device());
    let column = |number: &dyn Fn(&Transition) -> f32| {
        tensor(shard.iter().map(number).collect(), [shard.len(), 1], &device)
    };
    let one_hot = |each: &Transition| Direction::ALL.map(|way| f32::from(way == each.direction));
    let taken = tensor(shard.iter().flat_map(one_hot).collect(), [shard.len(), 4], &device);

    let log_probability = (outputs.log_probabilities.clone() * taken.clone()).sum_dim(1);
    let ratio = (log_probability - column(&|each| each.log_probability)).exp();
    let advantage = column(&|each| (each.advantage - spread.mean) / spread.deviation);
    let clipped = ratio.clone().clamp(1.0 - ppo.clip, 1.0 + ppo.clip) * advantage.clone();
    let surrogate = (ratio * advantage).min_pair(clipped).sum();

    let returns = column(&|each| (each.value + each.advantage) / network.design().value_scale);
    let squared_error = ((outputs.values * taken).sum_dim(1) - returns).square().sum();

    let entropy = -(outputs.log_probabilities.clone().exp() * outputs.log_probabilities).sum();
    vec![
        Term { name: "loss/policy", weight: 1.0, sum: -surrogate },
        Term { name: "loss/value", weight: value_weight, sum: squared_error },
        Term { name: "loss/entropy", weight: -ppo.entropy, sum: entropy },
    ]
}
