//! The chances that a player states, beside what it then achieves.

use g2048_agents::Player;
use g2048_env::fast::mix;
use g2048_env::{Grid, Rules};
use rayon::prelude::*;
use serde::Serialize;

use super::boards::Styles;
use super::{CalibrationError, ROUND, has_won};
use crate::numbers::{grouped, percent};
use crate::report::{Band, Figure, Table};
use crate::rollout::{Rollout, until};
use crate::{Estimate, Monitor, Rate};

/// A tenth that is still short after this many times the boards asked for stays short.
const PATIENCE: usize = 20;

/// What to check a player's chances on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// The boards in all. Each tenth of the scale takes up to a tenth of them.
    pub boards: usize,
    /// The games from each.
    pub rollouts: u64,
    /// Boards to take them from, in place of the games of several players. No fit has seen those.
    pub starts: Option<Vec<Grid>>,
}

/// The boards whose best move has a stated chance in one tenth of the scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tenth {
    /// Where it starts.
    pub from: f64,
    /// How many there were.
    pub boards: usize,
    /// The mean of their chances.
    pub stated: f64,
    /// The share of the games from them that made the next tile.
    pub achieved: f64,
    /// Its 95% interval.
    pub ci95: [f64; 2],
}

/// What a [`Check`] found. It serialises to the JSON of `g2048 calibrate`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reliability {
    /// The player's name.
    pub agent: String,
    /// The games from each board.
    pub rollouts: u64,
    /// The tenths that have boards.
    pub tenths: Vec<Tenth>,
}

impl Default for Check {
    fn default() -> Check {
        Check { boards: 2000, rollouts: 2, starts: None }
    }
}

impl Check {
    /// By tenth, best moves with their stated chances.
    fn drawn(
        &self,
        player: &Player,
        rules: Rules,
        monitor: &dyn Monitor,
    ) -> Result<[Vec<(Rollout, f64)>; 10], CalibrationError> {
        let (styles, mut judge) = (Styles::new(player, rules)?, player.judge(rules)?);
        let boards: Box<dyn Iterator<Item = Grid>> = match &self.starts {
            Some(starts) => Box::new(starts.iter().copied()),
            None => {
                let played = (0..).flat_map(|seed| styles.boards(2 * seed + 1));
                Box::new(played.take(self.boards.saturating_mul(PATIENCE)))
            }
        };
        let (mut tenths, each) = (<[Vec<_>; 10]>::default(), self.boards.div_ceil(10));
        for board in boards.filter(|board| !board.legal().is_empty()) {
            let answer = judge.answer(board, 0);
            let (best, advice) = (answer.best_chance().zip(answer.advice))
                .ok_or_else(|| CalibrationError::NoChances(player.name().to_owned()))?;
            let tenth = &mut tenths[((10.0 * best.chance) as usize).min(9)];
            if tenth.len() < each {
                tenth.push((Rollout { rules, board, first: advice.direction }, best.chance));
            }
            if monitor.stopped() || tenths.iter().all(|tenth| tenth.len() == each) {
                break;
            }
        }
        Ok(tenths)
    }

    /// Draws the boards and plays from them, on the current rayon pool.
    pub fn run(
        &self,
        player: &Player,
        rules: Rules,
        monitor: &dyn Monitor,
    ) -> Result<Reliability, CalibrationError> {
        monitor.progress(0.0, &"drawing boards");
        let mut tenths = Vec::new();
        for (place, drawn) in (0u32..).zip(self.drawn(player, rules, monitor)?) {
            let from = f64::from(place) / 10.0;
            monitor.progress(from, &"playing from the boards");
            let shares = drawn.par_chunks(ROUND.1).enumerate().flat_map_iter(|(number, share)| {
                let mut agent = player.agent(rules).expect("it made an agent before");
                let mut game = mix(u64::from(place) << 32 | number as u64);
                share.iter().map(move |(rollout, _)| {
                    let tile = rollout.board.next_tile();
                    let wins = (0..self.rollouts).filter(|_| {
                        game = mix(game);
                        rollout.play(agent.as_mut(), game, |now, _| {
                            until(has_won(now, tile) || monitor.stopped())
                        })
                    });
                    wins.count() as u64
                })
            });
            let (wins, boards) = (shares.collect::<Vec<u64>>(), drawn.len());
            if monitor.stopped() {
                return Err(CalibrationError::Interrupted);
            }
            if boards > 0 {
                let Rate { rate, ci95 } =
                    Rate::new(wins.iter().sum(), boards as u64 * self.rollouts);
                // A board's games are alike, so the spread over boards may be the wider.
                let spread =
                    Estimate::of(wins.iter().map(|&wins| wins as f64 / self.rollouts as f64)).ci95;
                let ci95 = [ci95[0].min(spread[0]).max(0.0), ci95[1].max(spread[1]).min(1.0)];
                let stated = drawn.iter().map(|one| one.1).sum::<f64>() / boards as f64;
                tenths.push(Tenth { from, boards, stated, achieved: rate, ci95 });
            }
        }
        Ok(Reliability { agent: player.name().to_owned(), rollouts: self.rollouts, tenths })
    }
}

impl Reliability {
    /// A table, with a row for each tenth.
    pub fn text(&self) -> String {
        let (mut table, tenths) = (Table::default(), &self.tenths);
        table.column("stated", tenths, |tenth| percent(tenth.stated));
        table.column("achieved", tenths, |tenth| percent(tenth.achieved));
        table.column("95% interval", tenths, |tenth| tenth.ci95.map(percent).join(" to "));
        table.column("boards", tenths, |tenth| grouped(tenth.boards as f64));
        table.text()
    }

    /// What was achieved against what was stated, beside the line on which the two agree.
    pub fn figure(&self) -> Figure {
        let point =
            |tenth: &Tenth| (100.0 * tenth.stated, Estimate::new(tenth.achieved, tenth.ci95));
        let name = format!("{}, with a 95% interval", self.agent);
        let bands = vec![
            Band::of_estimates(name, self.tenths.iter().map(point)),
            Band::across("as stated".to_owned(), [[(0.0, 0.0), (100.0, 1.0)]]),
        ];
        let mut figure =
            Figure::new("stated chance of the next tile, in percent", "games that make it", bands);
        figure.shares = true;
        figure
    }
}
