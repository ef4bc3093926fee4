//! Distillation: the network learns a teacher's opinion of every position, each of them once.
//!
//! Some games follow the teacher's moves and the rest the student's own, so that it also learns to
//! get out of the trouble that only it gets into (DAgger: Ross, Gordon and Bagnell 2011).

use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;
use g2048_agents::Turn;
use g2048_agents::ntuple::Diverged;
use g2048_agents::policy::{Network, tensor};
use g2048_env::{Direction, Grid};
use rayon::prelude::*;

use super::games::Games;
use super::optimiser::{Optimiser, Term};
use super::settings::LearningSection;
use crate::Round;
use crate::dataset::{Lesson, Teacher};

/// The weight of a value's size, against that of the order among a position's values. Only the order
/// picks a move.
const SIZE_WEIGHT: f64 = 0.1;

/// Learns from the position in every game, then makes a move in each.
pub fn teach(
    teacher: &Teacher,
    settings: &LearningSection,
    games: &mut Games,
    student: &mut Optimiser,
    round: &Round,
) -> Result<(), Diverged> {
    let slots = games.envs.snapshot().slots.into_iter();
    let turns = slots.map(|slot| Turn::new(slot.board, slot.game, slot.moves));
    let turns: Vec<Turn> = turns.map(|turn| turn.expect("ended games are reset")).collect();
    let shares = turns.par_chunks(turns.len().div_ceil(rayon::current_num_threads()));
    let lessons: Vec<Lesson> = shares.flat_map_iter(|share| teacher.lessons(share)).collect();

    // The pass that learns from a position also gives the student's move there.
    let alpha = student.alpha(round.done().moves);
    let mut directions = Vec::new();
    for batch in lessons.chunks(settings.batch) {
        let chosen = student.step(batch, alpha, |network, lessons| {
            loss(teacher, network, lessons, settings.value_weight)
        })?;
        directions.extend(chosen.into_iter().flatten());
    }
    for (direction, lesson) in directions.iter_mut().zip(&lessons).skip(games.own) {
        *direction = lesson.direction;
    }
    games.step(&directions, round);
    Ok(())
}

/// The loss on some lessons, and the student's moves in them.
pub fn loss(
    teacher: &Teacher,
    network: &Network,
    lessons: &[Lesson],
    value_weight: f64,
) -> (Vec<Term>, Vec<Direction>) {
    let boards: Vec<Grid> = lessons.iter().map(|lesson| lesson.board).collect();
    let outputs = network.forward(&boards);
    let opinions = outputs.opinions();
    let directions = opinions.iter().zip(&boards).map(|(opinion, board)| opinion.best(board));

    let table = |row: &dyn Fn(&Lesson) -> [f32; 4]| {
        tensor(lessons.iter().flat_map(row).collect(), [lessons.len(), 4], &network.device())
    };
    let targets = table(&|lesson| lesson.targets);
    let cross_entropy = |log_probabilities: Tensor<2>| -(log_probabilities * targets.clone()).sum();
    let policy = cross_entropy(outputs.log_probabilities);
    let mut terms = vec![Term { name: "loss/policy", weight: 1.0, sum: policy }];

    if let Some(temperature) = teacher.temperature() {
        // A position's values differ by a tiny share of their size, and regression alone blurs
        // that. So the value head must also rank the moves as the teacher does.
        let scale = f64::from(network.design().value_scale);
        let logits = outputs.values.clone() * (scale / temperature) + outputs.mask;
        let order = cross_entropy(log_softmax(logits, 1));
        terms.push(Term { name: "loss/value_order", weight: value_weight, sum: order });

        let in_units = |value: Option<f64>| (value.unwrap_or(0.0) / scale) as f32;
        let errors = outputs.values - table(&|lesson| lesson.values.map(in_units));
        // Pseudo-Huber, since the few lost positions would rule a squared error.
        let size = ((errors.square() + 1.0).sqrt() - 1.0).sum();
        terms.push(Term { name: "loss/value", weight: SIZE_WEIGHT * value_weight, sum: size });
    }
    (terms, directions.collect())
}
