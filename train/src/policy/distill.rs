//! Distillation: the network learns a teacher's opinion of every position, each of them once.
//!
//! Some games follow the teacher's moves and the rest the student's own, so that it also learns to
//! get out of the trouble that only it gets into (DAgger: Ross, Gordon and Bagnell 2011).

use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;
use g2048_agents::Turn;
use g2048_agents::ntuple::Diverged;
use g2048_agents::policy::{Design, Outputs, tensor};
use g2048_env::{Direction, Grid};
use rand::RngExt;
use rayon::prelude::*;

use super::games::Games;
use super::optimiser::{Optimiser, Term};
use super::settings::{Distill, LearningSection};
use crate::Round;
use crate::dataset::{Lesson, Teacher};

/// For a value's gap to the position's best, and for its size: the weight of the loss against that of the
/// values' order, and the error, in units of the value head, past which it grows in a straight line.
const GAP: (f64, f64) = (1.5, 0.1);
const SIZE: (f64, f64) = (0.7, 0.3);

/// Keeps the loss finite for a move that is played for certain.
const MOST_BLAME: f64 = 0.99;

/// Positions that a thread puts to the teacher at a time.
const TEACHER_SHARE: usize = 64;

/// Learns from the position in every game that thinning leaves, then makes a move in each.
pub fn teach(
    (teacher, distill): (&Teacher, &Distill),
    settings: &LearningSection,
    games: &mut Games,
    student: &mut Optimiser,
    round: &Round,
) -> Result<(), Diverged> {
    let (design, moves) = (student.network.design(), round.done().moves);
    let slots = games.envs.snapshot().slots.into_iter();
    let turns = slots.map(|slot| Turn::new(design.view(slot.board), slot.game, slot.moves));
    let turns: Vec<Turn> = turns.map(|turn| turn.expect("ended games are reset")).collect();
    let mut random = games.random(moves);
    let (taught, passed): (Vec<usize>, Vec<usize>) = (0..turns.len())
        .partition(|&slot| random.random_bool(lesson_chance(&turns[slot].board, distill.thinning)));

    let mut directions = vec![Direction::Up; turns.len()];
    let boards: Vec<Grid> = passed.iter().map(|&slot| turns[slot].board).collect();
    for (&slot, opinion) in passed.iter().zip(student.opinions(&boards)) {
        directions[slot] = opinion.best(&turns[slot].board);
    }

    let asked: Vec<Turn> = taught.iter().map(|&slot| turns[slot]).collect();
    let shares = asked.par_chunks(TEACHER_SHARE);
    let lessons: Vec<Lesson> = shares.flat_map_iter(|share| teacher.lessons(share)).collect();

    // The pass that learns from a position also gives the student's move there.
    let (alpha, mut chosen) = (student.alpha(moves), Vec::new());
    for batch in even_chunks(&lessons, settings.batch) {
        let question = |lesson: &Lesson| lesson.board.into();
        let shards = student.step(batch, alpha, question, |design, outputs, lessons| {
            loss(teacher, design, outputs, lessons, [distill.regret, settings.value_weight])
        })?;
        chosen.extend(shards.into_iter().flatten());
    }
    for ((&slot, lesson), own) in taught.iter().zip(&lessons).zip(chosen) {
        directions[slot] = if slot < games.own { own } else { lesson.direction };
    }
    games.step(&directions, round);
    Ok(())
}

/// Games are lost on crowded boards, which are few, while a search costs most on open ones.
pub fn lesson_chance(board: &Grid, thinning: f64) -> f64 {
    let empty = board.ranks().iter().filter(|&&rank| rank == 0).count();
    (1.0 - thinning).powi(empty as i32)
}

/// As few chunks as hold at most `most` items each. None is left with a handful.
fn even_chunks<T>(items: &[T], most: usize) -> std::slice::Chunks<'_, T> {
    items.chunks(items.len().div_ceil(items.len().div_ceil(most).max(1)).max(1))
}

/// The loss on some lessons, and the student's moves in them.
pub fn loss(
    teacher: &Teacher,
    design: &Design,
    outputs: Outputs,
    lessons: &[Lesson],
    [regret_weight, value_weight]: [f64; 2],
) -> (Vec<Term>, Vec<Direction>) {
    let (opinions, device) = (outputs.opinions(), outputs.mask.device());
    let directions = opinions.iter().zip(lessons).map(|(opinion, each)| opinion.best(&each.board));

    let table = |row: &dyn Fn(&Lesson) -> [f32; 4]| {
        tensor(lessons.iter().flat_map(row).collect(), [lessons.len(), 4], &device)
    };
    let targets = table(&|lesson| lesson.targets);
    let cross_entropy = |log_probabilities: Tensor<2>| -(log_probabilities * targets.clone()).sum();
    let policy = cross_entropy(outputs.log_probabilities.clone());
    let mut terms = vec![Term { name: "loss/policy", weight: 1.0, sum: policy }];

    if let Some(temperature) = teacher.temperature() {
        if regret_weight > 0.0 {
            // Cross-entropy minds a slip of a few points as much as one that loses the game. This is
            // the cross-entropy of *not* playing each move, weighed by what that move loses.
            let misses = -(outputs.log_probabilities.exp() * -MOST_BLAME + 1.0).log();
            let sum = (misses * table(&|lesson| regrets(lesson, temperature))).sum();
            terms.push(Term { name: "loss/regret", weight: regret_weight, sum });
        }

        // A position's values differ by a tiny share of their size, and regression alone blurs
        // that. So the value head must also rank the moves as the teacher does.
        let scale = f64::from(design.value_scale);
        let logits = outputs.values.clone() * (scale / temperature) + outputs.mask;
        let order = cross_entropy(log_softmax(logits, 1));
        terms.push(Term { name: "loss/value_order", weight: value_weight, sum: order });

        let in_units = |value: Option<f64>| (value.unwrap_or(0.0) / scale) as f32;
        // Where an endgame table chose the move, there are no points to learn.
        let is_known = table(&|lesson| lesson.values.map(|value| f32::from(value.is_some())));
        let wanted = table(&|lesson| lesson.values.map(in_units));
        let errors = (outputs.values - wanted) * is_known.clone();
        // The order says nothing of how much worse a poor move is, and search weighs just that.
        let gaps = (errors.clone() - (errors.clone() * targets.clone()).sum_dim(1)) * is_known;
        for (name, errors, (weight, bend)) in
            [("loss/value_gap", gaps, GAP), ("loss/value", errors, SIZE)]
        {
            // Pseudo-Huber, since the few lost positions would rule a squared error.
            let sum = ((errors.square() + bend * bend).sqrt() - bend).sum();
            terms.push(Term { name, weight: weight * value_weight, sum });
        }
    }
    (terms, directions.collect())
}

/// What each move loses against the teacher's. It is the root of that, so that the few deadly moves
/// do not rule the gradient.
fn regrets(lesson: &Lesson, temperature: f64) -> [f32; 4] {
    let best = lesson.values[lesson.direction.index()];
    let lost = |value: Option<f64>| best.zip(value).map_or(0.0, |(best, value)| best - value);
    lesson.values.map(|value| (lost(value).max(0.0) / temperature).sqrt() as f32)
}
