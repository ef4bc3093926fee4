//! Afterstate TD(λ), the rule of the n-tuple networks (Szubert and Jaśkowski 2014), for a neural net.
//!
//! Play the move whose reward and afterstate are worth most. Then move that afterstate's value
//! towards the λ-return that followed it. One game's boards are too much alike for gradient steps,
//! so many games are played side by side, and their moves are shuffled.

use g2048_agents::ntuple::Diverged;
use g2048_agents::policy::{Opinion, Question};
use g2048_env::{Direction, Grid};
use rand::seq::SliceRandom;

use super::games::Games;
use super::optimiser::{Optimiser, Term};
use super::rollout::{Behaviour, Transition, roll_out, value_errors};
use super::settings::{LearningSection, Td};
use crate::Round;

/// Plays a rollout, and learns from it.
pub fn iterate(
    td: &Td,
    settings: &LearningSection,
    games: &mut Games,
    optimiser: &mut Optimiser,
    round: &Round,
) -> Result<(), Diverged> {
    let moves = round.done().moves;
    let (mut random, alpha) = (games.random(moves), optimiser.alpha(moves));
    let mut rollout = roll_out(&mut Greedy, (td.steps, td.lambda), games, optimiser, round);
    rollout.shuffle(&mut random);
    for batch in rollout.chunks(settings.batch) {
        let question =
            |each: &Transition| Question { board: each.board, only: Some(each.direction) };
        optimiser.step(batch, alpha, question, |design, outputs, shard| {
            let sum = value_errors(design, outputs.values, shard).square().sum();
            (vec![Term { name: "loss/value", weight: settings.value_weight, sum }], ())
        })?;
    }
    Ok(())
}

/// The new tiles are all the exploring that it needs.
pub struct Greedy;

impl Behaviour for Greedy {
    fn choose(&mut self, opinion: &Opinion, board: &Grid) -> Direction {
        opinion.best(board)
    }

    fn value(&self, opinion: &Opinion, board: &Grid) -> f32 {
        opinion.values[opinion.best(board).index()]
    }
}
