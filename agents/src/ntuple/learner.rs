//! A thread that learns from one episode after another.

use std::time::Instant;

use g2048_env::Grid;
use g2048_env::fast::{Board, BoardJob, CodePath, Indices};

use super::ablation::Ablation;
use super::own_copy::OwnCopy;
use super::self_play::{Diverged, Episode, SelfPlay};
use super::trial::Trial;
use super::updates::{UpdateRule, Updates};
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
            Box::new(Pupil::<B>::new(network, coherence, copy))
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
    trial: Trial,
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
            self.play.set_room(&self.room);
        }
        // WebAssembly has no clock, and no prefetch to gain from.
        let began = (!cfg!(target_family = "wasm")).then(Instant::now);
        self.play.guesses = self.trial.guesses();
        let episode = self.learn(start, game, learning, max_moves)?;
        if let Some(began) = began {
            self.trial.played(began.elapsed().as_secs_f64() / episode.moves as f64);
        }
        if let Some(copy) = &mut self.copy {
            copy.played(episode.moves);
        }
        Ok(episode)
    }
}

impl<'a, B: Board> Pupil<'a, B> {
    fn new(
        network: &'a Network,
        coherence: Option<&'a Coherence>,
        copy: Option<OwnCopy<'a>>,
    ) -> Self {
        let room = network.indexer.indices();
        Pupil { play: SelfPlay::new(network), coherence, room, copy, trial: Trial::default() }
    }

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

#[test]
fn guessing_changes_no_episode_and_no_weight() {
    use super::{Design, preset};

    struct Learn(Design, UpdateRule, bool);

    impl BoardJob for Learn {
        type Output = (Vec<Episode>, Vec<f32>);

        fn run<B: Board>(self) -> Self::Output {
            let Learn(design, rule, guesses) = self;
            let network = Network::new(design).unwrap();
            network.design().stages.iter().for_each(|_| network.promote());
            let coherence = Coherence::new(&network).unwrap();
            let mut pupil = Pupil::<B>::new(&network, Some(&coherence), None);
            pupil.play.guesses = guesses;
            let limit = |game| if game % 3 == 0 { game } else { 2000 };
            let play = |game| pupil.learn(None, game, rule, limit(game)).unwrap();
            ((0..30).map(play).collect(), network.open_weights().collect())
        }
    }

    let td = UpdateRule::td(0.1);
    let tc = UpdateRule { coherent: true, lambda: 0.5, segment: 8, downgrade: Some(128), ..td };
    for path in CodePath::available() {
        for (size, goal, stages) in
            [("3x3", None, vec![]), ("4x4", Some(64), vec![]), ("4x5", None, vec![64])]
        {
            let size = size.parse().unwrap();
            let design = Design { goal, stages, ..Design::new(preset("lines", size).unwrap()) };
            for rule in [td, tc, UpdateRule { epsilon: 0.1, ..td }] {
                let learned = |guesses| path.run(size, Learn(design.clone(), rule, guesses));
                assert!(learned(false) == learned(true), "{size} {rule:?}");
            }
        }
    }
}
