//! One episode of greedy self-play, learned from as it goes.

use std::marker::PhantomData;

use g2048_env::Grid;
use g2048_env::fast::{Board, BoardJob, CodePath, Game, Shape};

use super::trail::Trail;
use super::updates::{Learning, Updates, VALUE_LIMIT};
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
        learning: Learning,
        max_moves: u64,
    ) -> Result<Episode, Diverged>;
}

/// A learner for the network. Temporal coherence needs the counters.
pub fn learner<'a>(
    path: CodePath,
    network: &'a Network,
    coherence: Option<&'a Coherence>,
) -> Box<dyn Learner + 'a> {
    struct Build<'a>(&'a Network, Option<&'a Coherence>);

    impl<'a> BoardJob for Build<'a> {
        type Output = Box<dyn Learner + 'a>;

        fn run<B: Board>(self) -> Self::Output {
            let Build(network, coherence) = self;
            let shape = Shape::new(network.design().rules.size());
            Box::new(SelfPlay::<B> {
                network,
                coherence,
                shape,
                ahead: Lookahead::new(network),
                board: PhantomData,
            })
        }
    }

    path.run(network.design().rules.size(), Build(network, coherence))
}

struct SelfPlay<'a, B> {
    network: &'a Network,
    coherence: Option<&'a Coherence>,
    shape: Shape,
    ahead: Lookahead,
    board: PhantomData<B>,
}

impl<B: Board> Learner for SelfPlay<'_, B> {
    fn play(
        &mut self,
        start: Option<Grid>,
        game: u64,
        learning: Learning,
        max_moves: u64,
    ) -> Result<Episode, Diverged> {
        let rules = &self.network.design().rules;
        let game = match start {
            Some(board) => Game::from_board(rules, B::from_grid(&board), game),
            None => Game::new(rules, &self.shape, game),
        };
        B::tuned(
            #[inline(always)]
            || self.play_out(game, learning, max_moves),
        )
    }
}

impl<B: Board> SelfPlay<'_, B> {
    #[inline(always)]
    fn play_out(
        &mut self,
        mut game: Game<B>,
        learning: Learning,
        max_moves: u64,
    ) -> Result<Episode, Diverged> {
        let (network, shape) = (self.network, &self.shape);
        let (scoring, gap) = (network.design().scoring(), network.design().gap());
        let mut updates = Updates::new(network, self.coherence, learning, game.board);
        let mut candidates = Candidates::new(game.board.afterstates(shape));
        let mut trail = Trail::new();
        let mut entered = Vec::new();
        let mut stage = network.design().stage_of(downgraded(game.board, learning.downgrade, gap));

        let died = loop {
            trail.offer(game.moves, game.board);
            let seen = downgraded(game.board, learning.downgrade, gap);
            candidates.set(seen.afterstates(shape));
            let moves = &candidates.moves;
            if moves.legal.is_empty() {
                updates.finish(seen, 0.0, 0.0);
                break true;
            }
            if network.design().stage_of(seen) > stage {
                stage = network.design().stage_of(seen);
                entered.push((stage, game.board.to_grid(shape)));
            }

            self.ahead.fetch_all(network, candidates.boards());
            // An earlier move's update fills the wait for this move's weights.
            updates.step();
            let mut values = [0.0; 4];
            self.ahead.all_values(network, candidates.boards(), &mut values);
            let direction = best_move(
                moves.legal,
                scoring.move_values(moves, |way| values[candidates.place(way)]),
            );
            let way = direction.index();
            let (afterstate, value) = (moves.boards[way], values[candidates.place(way)]);
            if updates.diverged || value.is_nan() || value.abs() > VALUE_LIMIT {
                return Err(Diverged);
            }

            let gain = scoring.move_value(moves.rewards[way], 0.0);
            if game.moves == max_moves {
                updates.finish(afterstate, gain, value);
                break false;
            }
            if learning.downgrade.is_some() && seen != game.board {
                game.play(shape, &game.board.afterstates(shape), direction);
            } else {
                game.play(shape, moves, direction);
            }
            if network.design().has_won(afterstate) {
                updates.finish(afterstate, gain, value);
                break false;
            }
            updates.adopt(self.ahead.indices(candidates.place(way)));
            updates.record(afterstate, gain, value);
        };

        if updates.diverged {
            return Err(Diverged);
        }
        let (last, midpoint) = (game.board.to_grid(shape), trail.midpoint().to_grid(shape));
        Ok(Episode { score: game.score, moves: game.moves, last, died, midpoint, entered })
    }
}
