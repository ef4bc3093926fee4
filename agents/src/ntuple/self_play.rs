//! One episode of a network's play against itself.

use std::marker::PhantomData;

use g2048_env::fast::{Board, Game, Indices, Shape};
use g2048_env::{Direction, Grid, Rules};

use super::Network;
use super::follower::Follower;
use super::habits::Habits;
use super::trail::Trail;
use super::values::Lookahead;
use crate::Scoring;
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

/// A game number, from its opening or from `start`.
pub(super) fn game_from<B: Board>(
    rules: &Rules,
    shape: &Shape,
    start: Option<Grid>,
    number: u64,
) -> Game<B> {
    match start {
        Some(board) => Game::from_board(rules, B::from_grid(&board), number),
        None => Game::new(rules, shape, number),
    }
}

pub(super) struct SelfPlay<'a, B> {
    pub network: &'a Network,
    pub shape: Shape,
    /// Whether each move starts fetching for the next one too, on a guess at its own direction.
    pub guesses: bool,
    habits: Habits,
    /// For a move and for the next.
    ahead: [Lookahead; 2],
    board: PhantomData<B>,
}

impl<'a, B: Board> SelfPlay<'a, B> {
    pub fn new(network: &'a Network) -> Self {
        let shape = Shape::new(network.design().rules.size());
        SelfPlay {
            network,
            shape,
            guesses: false,
            habits: Habits::new(),
            ahead: [(); 2].map(|()| Lookahead::new(&network.indexer.indices())),
            board: PhantomData,
        }
    }

    /// Makes all indices from this room.
    pub fn set_room(&mut self, room: &Indices) {
        self.ahead = [(); 2].map(|()| Lookahead::new(room));
    }

    pub fn game(&self, start: Option<Grid>, number: u64) -> Game<B> {
        game_from(&self.network.design().rules, &self.shape, start, number)
    }

    #[inline(always)]
    pub fn play_out(
        &mut self,
        game: Game<B>,
        downgrade: Option<u64>,
        max_moves: u64,
        follower: &mut impl Follower<B>,
    ) -> Result<Episode, Diverged> {
        let mut episode = Underway::new(self.network, &self.shape, game, downgrade, max_moves);
        let [mut now, mut next] = self.ahead.each_mut();
        let (mut foreseen, mut later) = (None, episode.candidates);
        while episode.look(follower) {
            if foreseen == Some(episode.seen) {
                (now, next) = (next, now);
            } else {
                episode.fetch(now);
            }
            // An earlier move's update fills the wait for this move's weights, and so does the guess.
            follower.wait();
            if self.guesses {
                let board =
                    episode.after(self.habits.guess(episode.last, &episode.candidates.moves));
                later.set(board.afterstates(&self.shape));
                next.fetch_all(self.network, later.boards());
                foreseen = Some(board);
            }
            if !episode.play(now, follower)? {
                break;
            }
        }
        episode.finish(follower)
    }
}

/// An episode in progress. A move is [`Underway::look`], [`Underway::fetch`] and [`Underway::play`].
pub(super) struct Underway<'a, B> {
    network: &'a Network,
    shape: &'a Shape,
    scoring: Scoring,
    downgrade: Option<u64>,
    gap: u64,
    max_moves: u64,
    game: Game<B>,
    /// The board as the network sees it.
    seen: B,
    candidates: Candidates<B>,
    /// The move before.
    last: Direction,
    trail: Trail<B>,
    stage: usize,
    entered: Vec<(usize, Grid)>,
}

impl<'a, B: Board> Underway<'a, B> {
    #[inline(always)]
    pub fn new(
        network: &'a Network,
        shape: &'a Shape,
        game: Game<B>,
        downgrade: Option<u64>,
        max_moves: u64,
    ) -> Self {
        let mut episode = Underway {
            network,
            shape,
            scoring: network.design().scoring(),
            downgrade: downgrade.filter(|_| network.design().goal.is_none()),
            gap: network.design().gap(),
            max_moves,
            seen: game.board,
            candidates: Candidates::new(game.board.afterstates(shape)),
            game,
            last: Direction::Up,
            trail: Trail::new(),
            stage: 0,
            entered: Vec::new(),
        };
        episode.stage = network.design().stage_of(episode.downgraded(episode.game.board));
        episode
    }

    #[inline(always)]
    fn downgraded(&self, board: B) -> B {
        let foresight = self.network.design().downgrade_foresight;
        downgraded(board, self.downgrade, self.gap, foresight)
    }

    /// The board that the network would see after a legal move.
    #[inline(always)]
    fn after(&self, direction: Direction) -> B {
        let mut game = self.game.clone();
        let is_downgraded = self.is_downgraded();
        advance(&mut game, self.shape, &self.candidates, is_downgraded, direction);
        self.downgraded(game.board)
    }

    #[inline(always)]
    fn is_downgraded(&self) -> bool {
        self.downgrade.is_some() && self.seen != self.game.board
    }

    /// Finds the board's moves, and says whether there are any.
    #[inline(always)]
    pub fn look(&mut self, follower: &mut impl Follower<B>) -> bool {
        self.trail.offer(self.game.moves, self.game.board);
        let seen = self.downgraded(self.game.board);
        self.seen = seen;
        self.candidates.set(seen.afterstates(self.shape));
        if self.candidates.moves.legal.is_empty() {
            follower.died(seen);
            return false;
        }
        let stage = self.network.design().stage_of(seen);
        if stage > self.stage {
            self.stage = stage;
            self.entered.push((stage, self.game.board.to_grid(self.shape)));
        }
        true
    }

    /// Starts fetching their weights.
    #[inline(always)]
    pub fn fetch(&self, ahead: &mut Lookahead) {
        ahead.fetch_all(self.network, self.candidates.boards());
    }

    /// Plays one of them, and says whether the episode goes on.
    #[inline(always)]
    pub fn play(
        &mut self,
        ahead: &Lookahead,
        follower: &mut impl Follower<B>,
    ) -> Result<bool, Diverged> {
        let Underway { network, shape, seen, max_moves, .. } = *self;
        let is_downgraded = self.is_downgraded();
        let Underway { game, candidates, scoring, .. } = self;
        let moves = &candidates.moves;
        follower.look(seen, moves);
        let mut values = [0.0; 4];
        ahead.all_values(network, candidates.boards(), &mut values);
        let mut direction =
            best_move(moves.legal, scoring.move_values(moves, |way| values[candidates.place(way)]));
        if game.moves < max_moves {
            direction = follower.choose(direction, candidates, ahead);
        }
        let way = direction.index();
        let (afterstate, value) = (moves.boards[way], values[candidates.place(way)]);
        if follower.has_diverged(value) {
            return Err(Diverged);
        }
        let gain = scoring.move_value(moves.rewards[way], 0.0) - follower.cost(seen, value);
        if game.moves == max_moves {
            follower.ended(afterstate, gain, value);
            return Ok(false);
        }
        advance(game, shape, candidates, is_downgraded, direction);
        self.last = direction;
        if network.design().has_won(afterstate) {
            follower.ended(afterstate, gain, value);
            return Ok(false);
        }
        follower.played(afterstate, gain, value, ahead, candidates.place(way));
        Ok(true)
    }

    /// What happened, once the episode is over.
    #[inline(always)]
    pub fn finish(self, follower: &impl Follower<B>) -> Result<Episode, Diverged> {
        if follower.has_diverged(0.0) {
            return Err(Diverged);
        }
        Ok(Episode {
            score: self.game.score,
            moves: self.game.moves,
            last: self.game.board.to_grid(self.shape),
            died: self.candidates.moves.legal.is_empty(),
            midpoint: self.trail.midpoint().to_grid(self.shape),
            entered: self.entered,
        })
    }
}

/// Makes a move. The candidates of a downgraded board are not the game's own.
#[inline(always)]
fn advance<B: Board>(
    game: &mut Game<B>,
    shape: &Shape,
    candidates: &Candidates<B>,
    is_downgraded: bool,
    direction: Direction,
) {
    if is_downgraded {
        game.play(shape, &game.board.afterstates(shape), direction);
    } else {
        game.play(shape, &candidates.moves, direction);
    }
}
