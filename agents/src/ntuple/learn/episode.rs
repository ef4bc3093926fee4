//! The episode loop: temporal-difference learning of afterstates (Szubert and Jaśkowski 2014).
//!
//! ```text
//! while s is not terminal:
//!     a  = argmax over moves of r(s, a) + V(s')     s' is the afterstate of s and a
//!     the afterstate before learns towards r + V(s')
//!     s  = s' with a new tile
//! the last afterstate learns towards 0
//! ```
//!
//! [`Updates`] makes a step of each target: TD(0), TD(lambda), n-step returns or temporal coherence.

use std::ops::ControlFlow::{self, Break, Continue};

use g2048_env::fast::Board;

use super::ablation::Ablation;
use super::game::{Episode, Greedy, SelfPlay};
use super::updates::{Diverged, Updates};

/// An episode in progress.
pub struct EpisodeState<'a, B> {
    pub play: SelfPlay<'a, B>,
    pub updates: Updates<'a, B>,
    pub max_moves: u64,
    /// For a method that is not the usual one.
    pub ablation: Option<Box<Ablation<'a>>>,
    /// Whether the first board has been looked at.
    pub has_begun: bool,
}

impl<B: Board> EpisodeState<'_, B> {
    /// Makes one move and learns from it. It ends with a look at the next board, whose weights then
    /// come from memory while an update is made, and while any other episode moves.
    #[inline(always)]
    pub fn step(&mut self) -> Result<ControlFlow<()>, Diverged> {
        let EpisodeState { play, updates, max_moves, ablation, has_begun } = self;
        if std::mem::replace(has_begun, true) {
            let flow = match ablation {
                None => learn_a_move(play, updates, *max_moves)?,
                Some(ablation) => ablation.learn_a_move(play, updates, *max_moves)?,
            };
            if flow.is_break() {
                return Ok(flow);
            }
        }
        play.look();
        if play.is_dead() {
            let (reward, value) = ablation.as_ref().map_or((0.0, 0.0), |it| it.death());
            updates.finish(play.seen, reward, value);
            return Ok(Break(()));
        }
        updates.step();
        Ok(Continue(()))
    }

    /// What happened, once a step has ended the episode.
    pub fn finish(self) -> Result<Episode, Diverged> {
        self.updates.check(0.0).map(|()| self.play.summary())
    }
}

/// The body of the paper's loop.
#[inline(always)]
fn learn_a_move<B: Board>(
    play: &mut SelfPlay<B>,
    updates: &mut Updates<B>,
    max_moves: u64,
) -> Result<ControlFlow<()>, Diverged> {
    let Greedy { direction, afterstate, reward, value, place } = play.greedy();
    updates.check(value)?;
    let reward = reward - updates.cost(play.seen, value);
    // A game that is cut short is not lost: its last target is the move that it would have made.
    if play.game.moves == max_moves || play.play(direction) {
        updates.finish(afterstate, reward, value);
        return Ok(Break(()));
    }
    updates.adopt(&play.fetched, place);
    updates.record(afterstate, reward, value);
    Ok(Continue(()))
}
