//! The forward pass of a pruned table, which follows good play and keeps the boards that it meets most.
//!
//! Play is a mixture. Where an earlier table knows a board, it mostly takes that table's best moves, and
//! now and then a move that the table lacks. Elsewhere it takes the moves that a [`Guide`] likes. So a
//! table that follows a smaller draft of itself closes the gaps around good play.

use g2048_env::Grid;
use g2048_env::fast::Board;
use rayon::prelude::*;

use super::PatternTable;
use super::masked::Masked;
use super::shares::{Met, NO_MOVE, Step};
use crate::solver::{Values, largest};
use crate::space::Space;

/// Judges afterstates, roughly and quickly, for a [pruned](crate::Endgame::pruned) table.
pub trait Guide: Sync {
    /// For each afterstate, the points of a whole game through it: those made and those to come. Only
    /// the differences between the moves of one board matter.
    fn points(&self, afterstates: &[Grid]) -> Vec<f32>;
}

/// A move that is this many points behind the guide's best is played a quarter as often.
const POINTS_APART: f32 = 300.0;
/// The same for a share of a table's best chance.
const CHANCE_APART: f32 = 1e-4;
/// Beside a table's best move, how much play follows the guide to moves that the table lacks.
const TO_NEW_MOVES: f32 = 0.3;
/// And how much to those that it has, and may rate too low for want of the boards after them.
const TO_KNOWN_MOVES: f32 = 0.01;
/// The afterstates in one parallel task. It is fixed, so that sums do not depend on threads.
const TASK: usize = 1 << 13;
/// Stands for a chance that a table lacks.
const UNKNOWN: f32 = -1.0;

/// What good play is. Its tables have been verified.
pub struct Play<'a> {
    pub game: &'a Masked,
    pub guide: Option<&'a dyn Guide>,
    /// An earlier table of the same endgame.
    pub draft: Option<&'a PatternTable>,
    /// Tables of other endgames, which are asked where the draft knows no move.
    pub others: Vec<&'a PatternTable>,
}

impl Play<'_> {
    /// The `limit` afterstates of a layer that play meets most. Its starts share as much play as each
    /// earlier layer has.
    pub fn list_layer<'a, B: Board>(
        &self,
        space: &impl Space,
        layer: usize,
        limit: usize,
        earlier: impl Fn(usize) -> &'a Met + Sync,
    ) -> Met {
        let tiles = space.dynamics().spawns.iter().filter(|tile| tile.step <= layer);
        let parents: Vec<_> = tiles.map(|&tile| (tile, earlier(layer - tile.step))).collect();
        // A share far below the least that was kept would hardly change what is kept now.
        let least =
            parents.iter().map(|one| one.1.least_kept(limit)).reduce(f32::min).unwrap_or(0.0);
        // Boards with keys close together have many moves in common.
        let keys = parents.first().map_or(&[][..], |one| &one.1.keys);
        let tasks = keys.len().div_ceil(TASK);
        let inner = (1..tasks).map(|task| keys[task * keys.len() / tasks]);
        let bounds: Vec<u64> = [0].into_iter().chain(inner).chain([u64::MAX]).collect();

        let (starts, is_last) = (space.starts::<B>(layer), self.game.endgame.next.is_none());
        let draft = self.draft.map(|table| table.values(layer).expect("it was verified"));
        let task = |bounds: &[u64]| {
            B::tuned(
                #[inline(always)]
                || {
                    let mut step = Step::<B>::new(space, 3 * TASK, is_last);
                    if bounds[0] == 0 {
                        step.add_starts(space, layer, &starts);
                    }
                    for &(tile, met) in &parents {
                        let part = met.part(bounds[0]..bounds[1], 0.8 * least / tile.chance as f32);
                        step.add_spawns(space, layer - tile.step, tile, &part);
                    }
                    let shares = self.share_out(&step, draft.as_ref());
                    let all = step.keys.into_iter().zip(shares).skip(1);
                    all.filter(|one| one.1 > least / 8.0).collect::<Vec<_>>()
                },
            )
        };
        Met::most(bounds.par_windows(2).flat_map_iter(task).collect(), limit)
    }

    /// Shares each state's play among its moves, and returns what each afterstate gets.
    #[inline(always)]
    fn share_out<B: Board>(&self, step: &Step<B>, draft: Option<&Values>) -> Vec<f32> {
        let mut points = self.points(&step.boards);
        let drafted =
            |&key: &u64| draft.and_then(|draft| draft.get(key)).map_or(UNKNOWN, |it| it as f32);
        let mut chances: Vec<f32> = step.keys.iter().map(drafted).collect();
        let mut elsewhere = vec![None; chances.len()];
        (points[NO_MOVE], chances[NO_MOVE], elsewhere[NO_MOVE]) = (f32::MIN, 0.0, Some(0.0));

        let mut shares = vec![0.0; chances.len()];
        for &(share, places) in &step.states {
            let places = places.map(|place| place as usize);
            let mut known = places.map(|place| chances[place]);
            if largest(known) <= 0.0 {
                for (known, place) in known.iter_mut().zip(places) {
                    if elsewhere[place].is_none() {
                        elsewhere[place] = Some(self.ask_others(step.boards[place]));
                    }
                    *known = elsewhere[place].unwrap_or(UNKNOWN);
                }
            }
            for (place, weight) in
                places.into_iter().zip(weights(places.map(|at| points[at]), known))
            {
                shares[place] += share * weight;
            }
        }
        shares
    }

    #[inline(always)]
    fn points<B: Board>(&self, afterstates: &[B]) -> Vec<f32> {
        let Some(guide) = self.guide else { return vec![0.0; afterstates.len()] };
        let (mut points, mut real) = (Vec::with_capacity(afterstates.len()), Vec::new());
        for boards in afterstates.chunks(256) {
            real.clear();
            for &board in boards {
                real.push(self.game.unmasked(board, self.game.endgame.goal_rank));
            }
            points.extend(guide.points(&real));
        }
        points
    }

    #[inline(always)]
    fn ask_others<B: Board>(&self, afterstate: B) -> f32 {
        for table in &self.others {
            let (game, rank) = (table.game(), self.game.endgame.goal_rank);
            if afterstate.mask_from(game.endgame.goal_rank).count_ones() == game.large {
                let chance = table.listed(&self.game.unmasked(afterstate, rank));
                if let Some(chance) = chance.expect("it was verified") {
                    return chance as f32;
                }
            }
        }
        UNKNOWN
    }
}

/// How play divides among a board's moves, by the guide's points and a table's chances.
#[inline(always)]
fn weights(points: [f32; 4], chances: [f32; 4]) -> [f32; 4] {
    // From 1 for the best move down towards 0, slowly, since judgements can be far out.
    let nearness = |gap: f32| 1.0 / ((1.0 + gap) * (1.0 + gap));
    let in_shares = |weights: [f32; 4]| {
        let sum = (weights[0] + weights[1]) + (weights[2] + weights[3]);
        weights.map(|weight| weight / sum)
    };
    let (most, best) = (largest(points), largest(chances));
    let guided = in_shares(points.map(|points| nearness((most - points) / POINTS_APART)));
    // Long before the goal, a poor draft's chances can be too small to divide by.
    if best < 1e-30 {
        return guided;
    }
    in_shares(std::array::from_fn(|way| {
        let own = nearness((best - chances[way]) / (best * CHANCE_APART));
        if chances[way] < 0.0 {
            TO_NEW_MOVES * guided[way]
        } else {
            own + TO_KNOWN_MOVES * guided[way]
        }
    }))
}
