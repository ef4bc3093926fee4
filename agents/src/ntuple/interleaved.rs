//! A thread that learns from two episodes at once. While one's weights come from memory, the other moves.

use g2048_env::Grid;
use g2048_env::fast::{Board, BoardJob, CodePath, Shape};

use super::follower::Follower;
use super::self_play::{Diverged, Episode, Underway, game_from};
use super::updates::{UpdateRule, Updates};
use super::values::Lookahead;
use super::{Coherence, Network};

/// An episode to play: the arguments of [`Learner::play`](super::Learner::play).
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    /// Its first board, if that is not its game's opening.
    pub start: Option<Grid>,
    /// Its game number.
    pub game: u64,
    /// How it is learned from.
    pub learning: UpdateRule,
    /// Its move limit.
    pub max_moves: u64,
}

/// Given lane 0 or 1 and the episode that has just ended there, if any, that lane's next lesson.
type Teacher<'a> = &'a mut dyn FnMut(usize, Option<Episode>) -> Option<Lesson>;

/// Plays in two lanes, a move of each in turn, until `teacher` has given `None` for both.
///
/// # Panics
/// If a lesson explores, or the network has not the [usual objective](super::Design::has_usual_objective).
pub fn learn_interleaved(
    path: CodePath,
    network: &Network,
    coherence: Option<&Coherence>,
    teacher: Teacher<'_>,
) -> Result<(), Diverged> {
    assert!(network.design().has_usual_objective(), "other objectives are not interleaved");
    path.run(network.design().rules.size(), Lanes { network, coherence, teacher })
}

struct Lanes<'a, 'b> {
    network: &'a Network,
    coherence: Option<&'a Coherence>,
    teacher: Teacher<'b>,
}

struct Lane<'a, B> {
    episode: Underway<'a, B>,
    ahead: Lookahead,
    updates: Updates<'a, B>,
    has_moves: bool,
}

impl<B: Board> Lane<'_, B> {
    /// Plays the move that was fetched and fetches the next, unless the episode ends.
    #[inline(always)]
    fn turn(&mut self) -> Result<bool, Diverged> {
        let Lane { episode, ahead, updates, has_moves } = self;
        if *has_moves && !episode.play(ahead, updates)? {
            return Ok(false);
        }
        *has_moves = episode.look(updates);
        if *has_moves {
            updates.wait();
            episode.fetch(ahead);
        }
        Ok(*has_moves)
    }
}

impl BoardJob for Lanes<'_, '_> {
    type Output = Result<(), Diverged>;

    fn run<B: Board>(self) -> Self::Output {
        let Lanes { network, coherence, teacher } = self;
        let rules = &network.design().rules;
        let (shape, room) = (Shape::new(rules.size()), network.indexer.indices());
        let mut next = |lane, ended| {
            let Lesson { start, game, learning, max_moves } = teacher(lane, ended)?;
            assert!(learning.epsilon == 0.0, "episodes that explore are not interleaved");
            let game = game_from::<B>(rules, &shape, start, game);
            Some(Lane {
                updates: Updates::new(network, coherence, &room, learning, game.board),
                episode: Underway::new(network, &shape, game, learning.downgrade, max_moves),
                ahead: Lookahead::new(&room),
                has_moves: false,
            })
        };
        let mut lanes = [next(0, None), next(1, None)];
        B::tuned(
            #[inline(always)]
            || {
                let mut number = 1;
                while lanes.iter().any(Option::is_some) {
                    number ^= 1;
                    let Some(lane) = &mut lanes[number] else { continue };
                    if !lane.turn()? {
                        let ended =
                            lanes[number].take().map(|lane| lane.episode.finish(&lane.updates));
                        lanes[number] = next(number, ended.transpose()?);
                    }
                }
                Ok(())
            },
        )
    }
}

#[cfg(test)]
mod tests;
