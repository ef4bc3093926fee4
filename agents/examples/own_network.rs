//! A burn network of your own: it learns the points that follow an afterstate in random play, and
//! then plays as an evaluator.
//!
//! ```text
//! cargo run --release -p g2048-agents --features policy --example own_network
//! ```

use burn::nn::loss::{MseLoss, Reduction};
use burn::nn::{Linear, LinearConfig};
use burn::optim::{AdamConfig, GradientsParams};
use burn::prelude::*;
use burn::tensor::activation::relu;
use g2048_agents::baselines::Random;
use g2048_agents::policy::{numbers, tensor};
use g2048_agents::search::Settings;
use g2048_agents::{Agent, Evaluator, Scoring, Turn};
use g2048_env::fast::{Board, Shape};
use g2048_env::{Env, FIRST_TRAINING_GAME, Grid, Rules, features};

const PLANES: usize = 8;
/// The network counts points in these.
const SCALE: f32 = 100.0;

fn rules() -> Rules {
    Rules::new("3x3".parse().expect("that is a size"))
}

#[derive(Module, Debug)]
struct Net {
    hidden: Linear,
    output: Linear,
}

impl Net {
    fn forward(&self, boards: &[Grid]) -> Tensor<2> {
        let inputs = features::one_hot(boards, PLANES).into_iter().collect();
        let inputs = tensor(inputs, [boards.len(), 9 * PLANES], &self.hidden.weight.device());
        self.output.forward(relu(self.hidden.forward(inputs)))
    }
}

struct Values(Net, Shape);

impl Evaluator for Values {
    fn scoring(&self) -> Scoring {
        Scoring::points().learned()
    }

    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        let boards: Vec<Grid> = afterstates.iter().map(|board| board.to_grid(&self.1)).collect();
        if !boards.is_empty() {
            values.copy_from_slice(&numbers(&(self.0.forward(&boards) * SCALE)));
        }
    }
}

/// A game's score, and each of its afterstates with the points that came after it.
fn play(agent: &mut dyn Agent, game: u64) -> (u64, Vec<(Grid, f32)>) {
    let (mut env, mut seen) = (Env::new(rules(), game), Vec::new());
    while let Some(turn) = Turn::new(*env.board(), game, env.moves()) {
        let direction = agent.choose(&turn);
        env.step(direction);
        seen.extend(turn.board.slide(direction).map(|slide| (slide.afterstate, env.score())));
    }
    let to_come = |(afterstate, score): (Grid, u64)| (afterstate, (env.score() - score) as f32);
    (env.score(), seen.into_iter().map(to_come).collect())
}

fn train(steps: u64) -> Box<dyn Agent> {
    let device = Device::flex().autodiff();
    device.seed(1);
    let layer = |inputs, outputs| LinearConfig::new(inputs, outputs).init(&device);
    let mut net = Net { hidden: layer(9 * PLANES, 64), output: layer(64, 1) };
    let mut adam = AdamConfig::new().init();
    for step in 0..steps {
        let games = (0..16).map(|game| FIRST_TRAINING_GAME + 16 * step + game);
        let (boards, points): (Vec<Grid>, Vec<f32>) =
            games.flat_map(|game| play(&mut Random, game).1).unzip();
        let targets = tensor(points, [boards.len(), 1], &device) / SCALE;
        let loss = MseLoss::new().forward(net.forward(&boards), targets, Reduction::Mean);
        let gradients = GradientsParams::from_grads(loss.backward(), &net);
        net = adam.step(3e-3, net, gradients);
    }
    Settings::depth(1).agent(Values(net.valid(), Shape::new(rules().size())), rules())
}

/// Over games 1 to 200.
fn mean_score(agent: &mut dyn Agent) -> u64 {
    (1..=200).map(|game| play(agent, game).0).sum::<u64>() / 200
}

fn main() {
    for steps in [0, 1000] {
        println!("after {steps} steps: {} points", mean_score(train(steps).as_mut()));
    }
}

#[test]
fn training_makes_it_stronger() {
    let [before, after] = [0, 1000].map(|steps| mean_score(train(steps).as_mut()));
    assert!(4 * after > 5 * before, "{before} to {after}");
}
