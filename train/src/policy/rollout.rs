//! Some moves in every game, and what they turned out to be worth. TD learning and PPO both learn
//! from these.

use burn::tensor::Tensor;
use g2048_agents::policy::{Design, Opinion, tensor};
use g2048_env::{Direction, Grid};

use super::games::Games;
use super::optimiser::Optimiser;
use crate::Round;

/// One move of a rollout.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    /// As the network saw it.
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

/// How a method plays.
pub trait Behaviour {
    fn choose(&mut self, opinion: &Opinion, board: &Grid) -> Direction;

    /// What a position is worth when it is played so.
    fn value(&self, opinion: &Opinion, board: &Grid) -> f32;
}

/// `steps` moves in every game, step by slot, with their advantages.
pub fn roll_out(
    behaviour: &mut impl Behaviour,
    (steps, lambda): (usize, f64),
    games: &mut Games,
    optimiser: &Optimiser,
    round: &Round,
) -> Vec<Transition> {
    let design = optimiser.network.design();
    let judge = |boards: Vec<Grid>| -> Vec<(Opinion, Grid)> {
        let views: Vec<Grid> = boards.into_iter().map(|board| design.view(board)).collect();
        optimiser.opinions(&views).into_iter().zip(views).collect()
    };
    let mut rollout = Vec::new();
    for _ in 0..steps {
        let judged = judge(games.envs.boards());
        let directions: Vec<Direction> =
            judged.iter().map(|(opinion, board)| behaviour.choose(opinion, board)).collect();
        for (slot, result) in games.step(&directions, round).into_iter().enumerate() {
            let (step, (opinion, board), direction) = (result.step, judged[slot], directions[slot]);
            let last_value = if step.truncated {
                let (opinion, last) = judge(vec![step.board])[0];
                Some(behaviour.value(&opinion, &last))
            } else {
                step.terminated.then_some(0.0)
            };
            rollout.push(Transition {
                board,
                direction,
                log_probability: opinion.log_probabilities[direction.index()],
                value: behaviour.value(&opinion, &board),
                reward: board.slide(direction).expect("the move is legal").reward as f32,
                last_value,
                advantage: 0.0,
            });
        }
    }
    let next = judge(games.envs.boards());
    let next_values = next.iter().map(|(opinion, board)| behaviour.value(opinion, board));
    estimate_advantages(&mut rollout, next_values.collect(), design.discount, lambda as f32);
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

/// Of a table that is position by direction, the column of the moves that were played.
pub fn played(table: Tensor<2>, shard: &[Transition]) -> Tensor<2> {
    let one_hot = |each: &Transition| Direction::ALL.map(|way| f32::from(way == each.direction));
    let taken = tensor(shard.iter().flat_map(one_hot).collect(), table.dims(), &table.device());
    (table * taken).sum_dim(1)
}

/// How far the `values` of the moves that were played lie above their returns.
pub fn value_errors(design: &Design, values: Tensor<2>, shard: &[Transition]) -> Tensor<2> {
    let returns = shard.iter().map(|each| (each.value + each.advantage) / design.value_scale);
    let returns = tensor(returns.collect(), [shard.len(), 1], &values.device());
    played(values, shard) - returns
}
