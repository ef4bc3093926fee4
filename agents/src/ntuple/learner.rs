//! A thread that learns from one episode after another.

use g2048_env::Grid;
use g2048_env::fast::{Board, BoardJob, CodePath, Indices};

use super::ablation::Ablation;
use super::own_copy::OwnCopy;
use super::self_play::{Diverged, Episode, SelfPlay};
use super::updates::{UpdateRule, Updates};
use super::values::Lookahead;
use super::{Coherence, Network};

/// One thread's part in training a network.
pub trait Learner {
    /// Plays game number `game`, from its opening or from `start`, and updates the network.
    fn play(
        &mut self,
        start: Option<Grid>,
        game: u64,
        learning: UpdateRule,
        max_moves: u64,
    ) -> Result<Episode, Diverged>;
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
) -> Box<dyn Learner + 'a> {
    build(path, network, coherence, None)
}

/// The learner for the second of two threads. A network has all of its updates once it is dropped, and
/// takes one such learner at a time.
pub fn second_learner<'a>(
    path: CodePath,
    network: &'a Network,
    coherence: Option<&'a Coherence>,
) -> Box<dyn Learner + 'a> {
    build(path, network, coherence, OwnCopy::new(network, coherence))
}

fn build<'a>(
    path: CodePath,
    network: &'a Network,
    coherence: Option<&'a Coherence>,
    copy: Option<OwnCopy<'a>>,
) -> Box<dyn Learner + 'a> {
    struct Build<'a>(&'a Network, Option<&'a Coherence>, Option<OwnCopy<'a>>);

    impl<'a> BoardJob for Build<'a> {
        type Output = Box<dyn Learner + 'a>;

        fn run<B: Board>(self) -> Self::Output {
            let Build(network, coherence, copy) = self;
            let room = network.indexer.indices();
            Box::new(Pupil::<B> { play: SelfPlay::new(network), coherence, room, copy })
        }
    }

    path.run(network.design().rules.size(), Build(network, coherence, copy))
}

struct Pupil<'a, B> {
    play: SelfPlay<'a, B>,
    coherence: Option<&'a Coherence>,
    /// What all its indices are made from.
    room: Indices,
    copy: Option<OwnCopy<'a>>,
}

impl<B: Board> Learner for Pupil<'_, B> {
    fn play(
        &mut self,
        start: Option<Grid>,
        game: u64,
        learning: UpdateRule,
        max_moves: u64,
    ) -> Result<Episode, Diverged> {
        if let Some(copy) = &mut self.copy {
            self.room = copy.indices();
            self.play.ahead = Lookahead::new(&self.room);
        }
        let episode = self.learn(start, game, learning, max_moves)?;
        if let Some(copy) = &mut self.copy {
            copy.played(episode.moves);
        }
        Ok(episode)
    }
}

impl<B: Board> Pupil<'_, B> {
    fn learn(
        &mut self,
        start: Option<Grid>,
        game: u64,
        learning: UpdateRule,
        max_moves: u64,
    ) -> Result<Episode, Diverged> {
        let (network, number, game) = (self.play.network, game, self.play.game(start, game));
        let updates = || Updates::new(network, self.coherence, &self.room, learning, game.board);
        if learning.epsilon > 0.0 || !network.design().has_usual_objective() {
            let mut ablation = Ablation::new(network, &self.room, updates(), game.board, number);
            return B::tuned(
                #[inline(always)]
                || self.play.play_out(game, learning.downgrade, max_moves, &mut ablation),
            );
        }
        let mut updates = updates();
        B::tuned(
            #[inline(always)]
            || self.play.play_out(game, learning.downgrade, max_moves, &mut updates),
        )
    }
}
