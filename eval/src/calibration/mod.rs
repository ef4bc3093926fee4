//! Fitting a player's [calibration](Calibration) to its play, and checking the chances that it states.

mod boards;
mod reliability;

use g2048_agents::chances::{Calibration, Evidence, Judge, Trial};
use g2048_agents::{Agent, Player, PlayerError, Turn};
use g2048_env::fast::mix;
use g2048_env::{Direction, Grid, Rules};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use self::boards::{Styles, any_move};
pub use self::reliability::{Check, Reliability, Tenth};
use crate::Monitor;
use crate::rollout::{Rollout, until};

/// The boards that are tried between two looks at the budget, and by one thread at a time.
const ROUND: (usize, usize) = (128, 16);
/// Getting through a stretch takes a hundred moves, and the next tile thousands. So one trial in this
/// many plays on.
const PLAYS_ON: u32 = 8;
/// Of the boards with more than this chance of getting through, one in so many is tried.
const SAFE: (f64, u32) = (0.97, 6);
/// One trial in this many also notes what the search of a single question finds.
const THOROUGH: u32 = 5;
/// One that plays on also notes a board every so many moves, with this weight.
const ON_THE_WAY: (u64, f64) = (200, 0.25);

/// Why there is no calibration, or no check.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum CalibrationError {
    #[error("{0} has no learned values to calibrate: give an n-tuple model")]
    NoValues(String),
    #[error("{0} states no chances: `g2048 export` gives a model some")]
    NoChances(String),
    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error("interrupted")]
    Interrupted,
}

/// Whether a game from a board has made its next tile. On 25 cells or more that can take hours, and a
/// game that has cleared half the board counts as won.
fn has_won(board: &Grid, next_tile: u64) -> bool {
    let cells = board.size().cells();
    board.max_tile() >= next_tile || (cells >= 25 && 2 * board.empty_cells().count() >= cells)
}

struct Tester<'a> {
    agent: Box<dyn Agent>,
    judge: Judge,
    thorough: Option<Judge>,
    /// A first fit, which tells the boards in danger from the many safe ones.
    draft: Option<&'a Calibration>,
    monitor: &'a dyn Monitor,
}

impl Tester<'_> {
    /// The trials that start from a board, and the moves that they took.
    fn trials(&mut self, board: Grid, game: u64) -> Option<(Vec<Trial>, u64)> {
        let Tester { agent, judge, thorough, draft, monitor } = self;
        let (mut random, turn) = (Pcg32::seed_from_u64(game), Turn::new(board, 0, 0)?);
        let found = judge.evidence(&turn)?;
        let first =
            if random.random_ratio(1, 3) { any_move(&board, &mut random)? } else { found.0 };
        let of_first = |(best, all): (Direction, [Option<Evidence>; 4])| {
            all[first.index()].map(|one| if first == best { one } else { one.by_search() })
        };
        let evidence = of_first(found).filter(|it| it.certainty().is_none())?;
        let is_safe = draft.map(|draft| draft.near(&evidence) > SAFE.0);
        if is_safe == Some(true) && !random.random_ratio(1, SAFE.1) {
            return None;
        }
        let (plays_on, mut noted) = (random.random_ratio(1, PLAYS_ON), vec![(evidence, 1.0)]);
        let thorough =
            thorough.as_mut().filter(|_| draft.is_some() && random.random_ratio(1, THOROUGH));
        noted.extend(thorough.and_then(|it| Some((of_first(it.evidence(&turn)?)?, 1.0))));
        let milestone = noted.iter().map(|noted| noted.0.milestone()).max()?;
        let (mut last, mut moves, mut is_won) = (board, 0, false);
        Rollout { rules: judge.rules(), board, first }.play(agent.as_mut(), game, |now, made| {
            (last, moves, is_won) = (*now, made, has_won(now, board.next_tile()));
            if made % ON_THE_WAY.0 == 0 && plays_on && !is_won {
                let found = Turn::new(*now, 0, 0).and_then(|turn| judge.evidence(&turn));
                noted
                    .extend(found.and_then(|(best, all)| Some((all[best.index()]?, ON_THE_WAY.1))));
            }
            let is_through = !plays_on && now.tile_sum() >= milestone;
            until(is_won || is_through || monitor.stopped())
        });
        let trial = |(evidence, weight): (Evidence, f64)| {
            let got_through = is_won || last.tile_sum() >= evidence.milestone();
            Trial {
                evidence,
                got_through,
                made: (plays_on && got_through).then_some(is_won),
                weight,
            }
        };
        Some((noted.into_iter().map(trial).collect(), moves))
    }
}

/// Lets a player make about this many `moves` from boards of many kinds, and fits its calibration to what
/// came of them. It runs on the current rayon pool, and gives the same result on any.
pub fn calibrate(
    player: &Player,
    rules: Rules,
    moves: u64,
    monitor: &dyn Monitor,
) -> Result<Calibration, CalibrationError> {
    if !player.has_ntuple_model(rules.size()) {
        return Err(CalibrationError::NoValues(player.name().to_owned()));
    }
    player.judge(rules)?;
    let (styles, mut trials) = (Styles::new(player, rules)?, Vec::new());
    let boards = (0..).flat_map(|seed| styles.boards(2 * seed));
    let (mut boards, mut spent, mut draft) =
        (boards.zip((0..).map(|number| mix(!number))), 0, None);
    while spent < moves {
        if draft.is_none() && spent > moves / 8 {
            draft = Some(Calibration::fit(&trials));
        }
        let round: Vec<(Grid, u64)> = boards.by_ref().take(ROUND.0).collect();
        let shares = round.par_chunks(ROUND.1).flat_map_iter(|share| {
            let reason = "the player made an agent and a judge before";
            let mut tester = Tester {
                agent: player.agent(rules).expect(reason),
                judge: player.judge(rules).expect(reason),
                thorough: player.thorough_judge(rules).expect(reason),
                draft: draft.as_ref(),
                monitor,
            };
            share.iter().map(move |&(board, game)| tester.trials(board, game).unwrap_or_default())
        });
        for (found, taken) in shares.collect::<Vec<_>>() {
            trials.extend(found);
            // A board costs time even if it takes no move.
            spent += taken.max(10);
        }
        if monitor.stopped() {
            return Err(CalibrationError::Interrupted);
        }
        monitor.progress((spent as f64 / moves as f64).min(1.0), &"calibrating the chances");
    }
    Ok(Calibration::fit(&trials))
}
