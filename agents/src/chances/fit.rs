//! Fitting a calibration to what happened in play.

use super::calibration::{FEATURES, USUAL, Weights, dot, logistic};
use super::{Calibration, Evidence};

/// A good board is worth more than this share of those with its tile sum.
const GOOD: f64 = 0.8;
/// The weights of this many features, which rise with the value, are never negative. So a larger value is
/// never a smaller chance.
const RISING: usize = 10;
const STEPS: usize = 1500;
/// How many trials' worth of doubt holds each weight near its first guess.
const CAUTION: f64 = 0.5;

/// A move, and how the agent fared after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    /// What was known of the move.
    pub evidence: Evidence,
    /// Whether the agent got through the move's [stretch](Evidence::milestone).
    pub got_through: bool,
    /// Whether it then made the next tile, if it played on.
    pub made: Option<bool>,
    /// What it counts for. The boards of one game share its outcome, and so count for less.
    pub weight: f64,
}

/// Minimises a sum of losses by Adam. `slope` is that of one row's loss, by its weighted sum. The first
/// `rising` weights stay at 0 or more.
fn regress<const N: usize, Row>(
    rows: &[([f64; N], Row)],
    (guess, rising): (Weights<N>, usize),
    slope: impl Fn(f64, &Row) -> f64,
) -> Weights<N> {
    let (mut weights, mut moments) = (guess, [[0.0; 2]; N]);
    for step in 0..STEPS {
        let mut gradient: [f64; N] =
            std::array::from_fn(|place| CAUTION * f64::from(weights[place] - guess[place]));
        for (features, row) in rows {
            let slope = slope(dot(&weights, features), row);
            gradient.iter_mut().zip(features).for_each(|(sum, feature)| *sum += slope * feature);
        }
        let rate = 0.05 * (1.0 - step as f64 / STEPS as f64).powi(2);
        for (place, [mean, square]) in moments.iter_mut().enumerate() {
            *mean += 0.1 * (gradient[place] - *mean);
            *square += 0.01 * (gradient[place].powi(2) - *square);
            let least = if place < rising { 0.0 } else { f32::MIN };
            weights[place] =
                least.max(weights[place] - (rate * *mean / (square.sqrt() + 1e-9)) as f32);
        }
    }
    weights.map(|weight| (weight.clamp(-99.0, 99.0) * 1e3).round() / 1e3)
}

fn usual(trials: &[&Trial], network: usize) -> Weights<USUAL> {
    let own = trials.iter().map(|trial| trial.evidence).filter(|one| one.network == network);
    // The value of a move that lives through the next few, less the merges in hand.
    let level = |one: &Evidence| (one.value / one.survival.max(1e-3) - one.pending).max(1e-9).ln();
    let rows: Vec<_> = own.map(|one| (one.usual_features(), level(&one))).collect();
    let mut guess = [0.0; USUAL];
    let mut levels: Vec<f64> = rows.iter().map(|row| row.1).collect();
    levels.sort_by(f64::total_cmp);
    guess[0] = levels.get((GOOD * levels.len() as f64) as usize).map_or(0.0, |&level| level as f32);
    regress(&rows, (guess, 0), |fitted, &level| f64::from(fitted > level) - GOOD)
}

impl Calibration {
    /// The calibration under which the trials are likeliest.
    pub fn fit(trials: &[Trial]) -> Calibration {
        let open: Vec<&Trial> =
            trials.iter().filter(|it| it.evidence.certainty().is_none()).collect();
        let guess = std::array::from_fn(|place| if place < RISING { 0.5 } else { 0.0 });
        let (usual, far) = ([0, 1].map(|network| usual(&open, network)), [0.0; FEATURES]);
        let mut fitted = Calibration { usual, near: guess, far };
        let rows: Vec<_> = open.iter().map(|it| (fitted.features(&it.evidence), *it)).collect();
        fitted.near = regress(&rows, (guess, RISING), |logit, trial| {
            let (share, floor) = (logistic(logit), trial.evidence.floor());
            let span = trial.evidence.survival - floor;
            let chance = (floor + span * share).clamp(1e-9, 1.0 - 1e-9);
            let error = chance - f64::from(trial.got_through);
            trial.weight * error / (chance * (1.0 - chance)) * span * share * (1.0 - share)
        });
        let played_on: Vec<_> = rows.into_iter().filter(|row| row.1.made.is_some()).collect();
        fitted.far = regress(&played_on, (far, RISING), |logit, trial| {
            trial.weight * (logistic(logit) - f64::from(trial.made == Some(true)))
        });
        fitted
    }
}
