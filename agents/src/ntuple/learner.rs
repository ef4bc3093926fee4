//! One episode of self-play, learned from as it goes.

use std::marker::PhantomData;

use g2048_env::Grid;
use g2048_env::fast::{Board, BoardJob, CodePath, Game, Indices, Shape};

use super::ablation::Ablation;
use super::follower::Follower;
use super::own_copy::OwnCopy;
use super::trail::Trail;
use super::updates::{UpdateRule, Updates};
use super::values::Lookahead;
use super::{Coherence, Network};
use crate::evaluator::{Candidates, best_move};
use crate::search::downgraded;

/// What happened in an episode.
#[derive(Clone, Debug, PartialEq)]
pub struct Episode {
    /// The sum of its rewards.
    pub score: u64,
    /// Its length.
    pub moves: u64,
    /// The board that it ended on.
    pub last: Grid,
    /// Whether it ended in death, and not at the move limit or the goal.
    pub died: bool,
    /// A board from halfway through.
    pub midpoint: Grid,
    /// The first board of each later stage that it reached, with that stage's number.
    pub entered: Vec<(usize, Grid)>,
}

/// Values have grown without bound, so the weights are useless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("learning diverged: values grew without bound")]
pub struct Diverged;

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

pub(super) struct SelfPlay<'a, B> {
    network: &'a Network,
    shape: Shape,
    ahead: Lookahead,
    board: PhantomData<B>,
}

impl<'a, B: Board> SelfPlay<'a, B> {
    pub fn new(network: &'a Network) -> Self {
        let shape = Shape::new(network.design().rules.size());
        SelfPlay {
            network,
            shape,
            ahead: Lookahead::new(&network.indexer.indices()),
            board: PhantomData,
        }
    }

    /// A game number, from its opening or from `start`.
    pub fn game(&self, start: Option<Grid>, number: u64) -> Game<B> {
        let rules = &self.network.design().rules;
        match start {
            Some(board) => Game::from_board(rules, B::from_grid(&board), number),
            None => Game::new(rules, &self.shape, number),
        }
    }

    #[inline(always)]
    pub fn play_out(
        &mut self,
        mut game: Game<B>,
        downgrade: Option<u64>,
        max_moves: u64,
        follower: &mut impl Follower<B>,
    ) -> Result<Episode, Diverged> {
        let (network, shape) = (self.network, &self.shape);
        let (scoring, gap) = (network.design().scoring(), network.design().gap());
        let downgrade = downgrade.filter(|_| network.design().goal.is_none());
        let foresight = network.design().downgrade_foresight;
        let mut candidates = Candidates::new(game.board.afterstates(shape));
        let mut trail = Trail::new();
        let mut entered = Vec::new();
        let mut stage =
            network.design().stage_of(downgraded(game.board, downgrade, gap, foresight));

        let died = loop {
            trail.offer(game.moves, game.board);
            let seen = downgraded(game.board, downgrade, gap, foresight);
            candidates.set(seen.afterstates(shape));
            let moves = &candidates.moves;
            if moves.legal.is_empty() {
                follower.died(seen);
                break true;
            }
            if network.design().stage_of(seen) > stage {
                stage = network.design().stage_of(seen);
                entered.push((stage, game.board.to_grid(shape)));
            }

            self.ahead.fetch_all(network, candidates.boards());
            // An earlier move's update fills the wait for this move's weights.
            follower.wait();
            follower.look(seen, moves);
            let mut values = [0.0; 4];
            self.ahead.all_values(network, candidates.boards(), &mut values);
            let mut direction = best_move(
                moves.legal,
                scoring.move_values(moves, |way| values[candidates.place(way)]),
            );
            if game.moves < max_moves {
                direction = follower.choose(direction, &candidates, &mut self.ahead);
            }
            let way = direction.index();
            let (afterstate, value) = (moves.boards[way], values[candidates.place(way)]);
            if follower.has_diverged(value) {
                return Err(Diverged);
            }

            let gain = scoring.move_value(moves.rewards[way], 0.0) - follower.cost(seen, value);
            if game.moves == max_moves {
                follower.ended(afterstate, gain, value);
                break false;
            }
            if downgrade.is_some() && seen != game.board {
                game.play(shape, &game.board.afterstates(shape), direction);
            } else {
                game.play(shape, moves, direction);
            }
            if network.design().has_won(afterstate) {
                follower.ended(afterstate, gain, value);
                break false;
            }
            follower.played(afterstate, gain, value, self.ahead.indices(candidates.place(way)));
        };

        if follower.has_diverged(0.0) {
            return Err(Diverged);
        }
        let (last, midpoint) = (game.board.to_grid(shape), trail.midpoint().to_grid(shape));
        Ok(Episode { score: game.score, moves: game.moves, last, died, midpoint, entered })
    }
}
