//! From a search's values and the tables' bounds to chances.
//!
//! ```text
//! standing = ln(value / survival) - ln(what the network expects of a good board with this tile sum)
//! near     = table + (survival - table) * logistic(weights . features)   getting through the stretch
//! far      = logistic(weights . features)                               the next tile, from there
//! ```

use g2048_env::Direction;
use serde::{Deserialize, Serialize};

use super::{Evidence, Prospect};

/// The knots between which the standing counts in a straight line, from the worst.
const STANDINGS: [f64; 7] = [-5.0, -2.5, -1.3, -0.7, -0.35, -0.15, 0.05];
/// The same for the share of the next tile that is still to be built after the stretch.
const TO_GO: [f64; 4] = [-0.005, 0.01, 0.1, 0.5];
/// In the real game, about this share of what a table counts as lost can still be saved.
const RESCUE: f64 = 0.5;
/// A table alone takes no move for less than this share of the best, since a large loss in it is often one
/// that the real game escapes.
const LEAST_BY_TABLE: f64 = 0.9;

/// The weights that turn one model's values into its chances. `g2048 calibrate` fits them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    /// For each network of the model.
    pub(super) usual: [Weights<USUAL>; 2],
    pub(super) near: Weights<FEATURES>,
    pub(super) far: Weights<FEATURES>,
}

pub(super) const USUAL: usize = 16;
pub(super) const FEATURES: usize = 32;
pub(super) type Weights<const N: usize> = [f32; N];

pub(super) fn dot<const N: usize>(weights: &Weights<N>, features: &[f64; N]) -> f64 {
    weights.iter().zip(features).map(|(&weight, feature)| f64::from(weight) * feature).sum()
}

pub(super) fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// 0 up to `low`, 1 from `high`, and a straight line between.
fn ramp(number: f64, low: f64, high: f64) -> f64 {
    ((number - low) / (high - low)).clamp(0.0, 1.0)
}

impl Evidence {
    /// What a good board's value depends on.
    pub(super) fn usual_features(&self) -> [f64; USUAL] {
        let size = (self.seen_sum.max(1) as f64).log2() - self.goal_tile.ilog2() as f64;
        let chain = (self.seen_sum << self.seen_sum.leading_zeros().min(63)).leading_ones();
        std::array::from_fn(|place| match place as u32 {
            0 => 1.0,
            place @ 1..11 => ramp(size + 6.0, place.into(), (place + 1).into()),
            place => f64::from(chain >= place - 9),
        })
    }

    /// The chance of getting through the stretch that is beyond doubt.
    pub(super) fn floor(&self) -> f64 {
        self.table.map(|bounds| bounds[0]).or(self.ladder).unwrap_or(0.0).min(self.survival)
    }
}

impl Calibration {
    /// The most that a fitted one adds to a `.hint` file.
    pub const MAX_BYTES: u64 = 8 * (2 * USUAL + 2 * FEATURES) as u64 + 80;

    /// The first ten rise with the standing.
    pub(super) fn features(&self, one: &Evidence) -> [f64; FEATURES] {
        let usual = dot(&self.usual[one.network.min(1)], &one.usual_features()).exp();
        let standing = (one.value / one.survival.max(1e-3) / (usual + one.pending)).max(1e-9).ln();
        let to_go = 1.0 - one.milestone as f64 / one.next_tile as f64;
        // The tiles of an eighth of the goal or more, which hardly move.
        let large = (8 * one.sum / one.goal_tile).count_ones() as usize;
        let (depth, poor) = (ramp(one.depth.into(), 2.0, 10.0), ramp(standing, -3.0, 0.0) - 1.0);
        std::array::from_fn(|place| match place {
            0..6 => ramp(standing, STANDINGS[place], STANDINGS[place + 1]) - 1.0,
            6 => poor * depth,
            7 => (ramp(standing, -0.7, 0.0) - 1.0) * depth,
            8 => poor * f64::from(large < 4),
            9 => poor * f64::from(one.table.is_none() && one.ladder.is_none()),
            10 => 1.0,
            11..17 => f64::from(one.next_tile >> (place - 10) >= one.goal_tile),
            17..20 => ramp(to_go, TO_GO[place - 17], TO_GO[place - 16]),
            20..25 => f64::from(large >= place - 17),
            25..28 => f64::from(one.empty >= 2 << (place - 25)),
            28 => depth,
            29 => one.network as f64,
            30 => f64::from(one.table.is_some()),
            _ => f64::from(one.ladder.is_some()),
        })
    }

    /// The chance of getting through a move's stretch.
    pub fn near(&self, one: &Evidence) -> f64 {
        one.floor() + (one.survival - one.floor()) * logistic(dot(&self.near, &self.features(one)))
    }

    /// A move's chance, were it the best and the next tile not in hand.
    fn chance(&self, one: &Evidence) -> f64 {
        self.near(one) * logistic(dot(&self.far, &self.features(one)))
    }

    /// The share of the best move's chance that another keeps. A table and a search each know what the
    /// other does not, so a move is only as bad as both say.
    fn share(&self, one: &Evidence, best: &Evidence) -> f64 {
        let over = |part: f64, whole: f64| if part < whole { part / whole } else { 1.0 };
        let searched = over(self.chance(&one.by_search()), self.chance(&best.by_search()));
        let ladder = one.ladder.zip(best.ladder).map_or(0.0, |(one, best)| over(one, best));
        let Some(([least, most], [top, _])) = one.table.zip(best.table) else {
            return searched.max(ladder);
        };
        let real = |chance: f64| chance + RESCUE * (1.0 - chance);
        // A table has nothing to say of a move that shifts its large tiles.
        let ceiling =
            if most > 0.0 { over(real(most), real(top)).max(LEAST_BY_TABLE) } else { 1.0 };
        searched.min(ceiling).max(over(least, top)).max(ladder)
    }

    pub(super) fn chances(
        &self,
        evidence: &[Option<Evidence>; 4],
        best: Direction,
    ) -> [Option<Prospect>; 4] {
        let Some(best) = &evidence[best.index()] else { return [None; 4] };
        let top = self.chance(best).max(best.in_hand);
        evidence.each_ref().map(|one| {
            let (one, certainty) = (one.as_ref()?, one.as_ref()?.certainty());
            let estimate =
                (top * self.share(one, best)).max(one.in_hand.min(top)).min(one.survival);
            // Platforms differ in the last bit of a logarithm, and their hints must not.
            let estimate = (1e9 * estimate).round() / 1e9;
            Some(Prospect::new(certainty.unwrap_or(estimate), certainty.is_some()))
        })
    }
}
