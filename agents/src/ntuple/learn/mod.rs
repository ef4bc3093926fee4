//! Learning a network from its own games.
//!
//! Start at `episode.rs`, which is the loop of the papers. `updates.rs` has the update rules, `game.rs`
//! the game as a network sees it, and `ablation.rs` the methods that differ from the usual one.

mod ablation;
mod episode;
mod game;
mod own_copy;
mod steering;
#[cfg(test)]
mod tests;
mod trail;
mod updates;
#[cfg(not(target_family = "wasm"))]
mod usage;

use g2048_env::Grid;
use g2048_env::fast::{Board, BoardJob, CodePath, Shape};

use self::ablation::Ablation;
use self::episode::EpisodeState;
pub use self::game::Episode;
use self::game::SelfPlay;
use self::own_copy::OwnCopy;
pub use self::steering::Steering;
use self::updates::Updates;
pub use self::updates::{Diverged, UpdateRule};
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::usage::usage;
use super::{Coherence, Network};

/// An episode to play: the arguments of [`Learner::play`].
#[derive(Clone, Copy, Debug)]
pub struct EpisodePlan {
    /// Its first board, if that is not its game's opening.
    pub start: Option<Grid>,
    /// Its game number.
    pub game: u64,
    /// How it is learned from.
    pub learning: UpdateRule,
    /// Its move limit.
    pub max_moves: u64,
}

/// Given a lane, and the episode that has just ended there if one has, that lane's next episode.
pub type Planner<'a> = dyn FnMut(usize, Option<Episode>) -> Option<EpisodePlan> + 'a;

/// One thread's part in training a network.
pub struct Learner<'a> {
    path: CodePath,
    network: &'a Network,
    coherence: Option<&'a Coherence>,
    copy: Option<OwnCopy<'a>>,
    lanes: usize,
}

/// A learner for the network. Temporal coherence needs the counters.
///
/// ```
/// use g2048_agents::ntuple::{Design, Network, UpdateRule, learner, preset};
/// use g2048_env::FIRST_TRAINING_GAME;
/// use g2048_env::fast::CodePath;
///
/// let network = Network::new(Design::new(preset("lines", "3x3".parse()?)?))?;
/// let mut learner = learner(CodePath::current(), &network, None);
/// let episode = learner.play(None, FIRST_TRAINING_GAME, UpdateRule::td(0.1), u64::MAX)?;
/// assert!(episode.died);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn learner<'a>(
    path: CodePath,
    network: &'a Network,
    coherence: Option<&'a Coherence>,
) -> Learner<'a> {
    Learner { path, network, coherence, copy: None, lanes: 1 }
}

impl Learner<'_> {
    /// The same with two episodes in flight, in lanes 0 and 1. While one's weights come from memory,
    /// the other moves.
    #[must_use]
    pub fn interleaved(self) -> Self {
        Learner { lanes: 2, copy: None, ..self }
    }

    /// The same for the second of two threads, which works on a copy of the busiest weights. A network
    /// has all of its updates once it is dropped, and takes one such learner at a time.
    #[must_use]
    pub fn with_own_copy(self) -> Self {
        Learner { lanes: 1, copy: OwnCopy::new(self.network, self.coherence), ..self }
    }

    /// Whether it works on a copy. Only a network of six-cell tuples on a small board has one.
    pub fn has_own_copy(&self) -> bool {
        self.copy.is_some()
    }

    /// Plays game number `game`, from its opening or from `start`, and updates the network.
    pub fn play(
        &mut self,
        start: Option<Grid>,
        game: u64,
        learning: UpdateRule,
        max_moves: u64,
    ) -> Result<Episode, Diverged> {
        let (mut plan, mut played) = (Some(EpisodePlan { start, game, learning, max_moves }), None);
        self.play_all(&mut |_, ended| {
            played = played.take().or(ended);
            plan.take()
        })?;
        Ok(played.expect("an episode was planned"))
    }

    /// Plays and learns until `next` has given `None` for each lane.
    pub fn play_all(&mut self, next: &mut Planner) -> Result<(), Diverged> {
        self.path.run(self.network.design().rules.size(), Episodes(self, next))
    }
}

struct Episodes<'a, 'b, 'c>(&'a mut Learner<'b>, &'a mut Planner<'c>);

impl BoardJob for Episodes<'_, '_, '_> {
    type Output = Result<(), Diverged>;

    fn run<B: Board>(self) -> Self::Output {
        let Episodes(&mut Learner { network, coherence, lanes, ref mut copy, .. }, next) = self;
        let shape = Shape::new(network.design().rules.size());
        let mut begin = |lane, ended: Option<Episode>| {
            copy.iter_mut().zip(&ended).for_each(|(copy, ended)| copy.played(ended.moves));
            let EpisodePlan { start, game, learning, max_moves } = next(lane, ended)?;
            let buffer = copy.as_mut().map_or_else(|| network.address_buffer(), OwnCopy::buffer);
            let play =
                SelfPlay::<B>::new(network, &shape, &buffer, (start, game), learning.downgrade);
            let updates = Updates::new(network, coherence, &buffer, learning, play.seen);
            let is_usual = learning.epsilon == 0.0 && network.design().has_usual_objective();
            let ablation = (!is_usual).then(|| Ablation::new(network, buffer, game).into());
            Some(EpisodeState { play, updates, max_moves, ablation, has_begun: false })
        };
        let mut episodes = [0, 1].map(|lane| if lane < lanes { begin(lane, None) } else { None });
        while episodes.iter().any(Option::is_some) {
            let lane = B::tuned(
                #[inline(always)]
                || until_one_ends(&mut episodes),
            )?;
            let ended = episodes[lane].take().map(EpisodeState::finish).transpose()?;
            episodes[lane] = begin(lane, ended);
        }
        Ok(())
    }
}

/// Steps the episodes in turn, and gives the lane of the first that ends.
#[inline(always)]
fn until_one_ends<B: Board>(
    episodes: &mut [Option<EpisodeState<B>>; 2],
) -> Result<usize, Diverged> {
    let (mut lane, other) = match episodes {
        [Some(_), Some(_)] => (0, 1),
        [first, _] => (usize::from(first.is_none()), 0),
    };
    while let Some(episode) = &mut episodes[lane % 2]
        && episode.step()?.is_continue()
    {
        lane ^= other;
    }
    Ok(lane)
}
