//! Counts how often play looks up each weight, so that pruning knows which ones matter.

use g2048_env::fast::{Board, BoardJob, CodePath, Game, Shape, mix};

use super::Network;
use super::trail::Trail;
use super::values::Lookahead;
use crate::evaluator::{Candidates, best_move};
use crate::search::downgraded;

/// A look-up for the move that is played counts this many times. A pruned weight lowers a value,
/// which does no harm to a move that is passed over anyway.
const CHOSEN: u16 = 4;
/// Search outlives greedy play, so a lost game is taken up again from its midpoint this often.
const RESTARTS: usize = 4;
/// People ask about untidy boards, so one move in this many comes from a careless game.
const CARELESS_SHARE: u64 = 8;
/// In a careless game, one move in this many is random.
const SLIP: u64 = 4;

/// For each weight of the open stages, its look-ups in greedy play of about `lookups` look-ups in all.
/// `go_on` hears what share is done; if it says no, there is no result.
pub fn usage(
    network: &Network,
    lookups: u64,
    max_moves: u64,
    go_on: &mut dyn FnMut(f64) -> bool,
) -> Option<Vec<u16>> {
    let size = network.design().rules.size();
    let counter = Counter {
        network,
        shape: Shape::new(size),
        ahead: Lookahead::new(network),
        visits: vec![0; network.open_weights().len()],
        moves: 0,
        total: lookups / network.design().tuples.lookups() as u64 + 1,
        max_moves,
        go_on,
    };
    CodePath::current().run(size, counter)
}

struct Counter<'a> {
    network: &'a Network,
    shape: Shape,
    ahead: Lookahead,
    visits: Vec<u16>,
    moves: u64,
    total: u64,
    max_moves: u64,
    go_on: &'a mut dyn FnMut(f64) -> bool,
}

impl BoardJob for Counter<'_> {
    type Output = Option<Vec<u16>>;

    fn run<B: Board>(mut self) -> Option<Vec<u16>> {
        let rules = &self.network.design().rules;
        let mut numbers = (0..).map(|game| 1 << 63 | mix(game));
        let mut careless_moves = 0;
        while self.moves < self.total {
            let (before, careless) = (self.moves, careless_moves * CARELESS_SHARE < self.moves);
            let mut game = Game::<B>::new(rules, &self.shape, numbers.next()?);
            for _ in 0..=if careless { 0 } else { RESTARTS } {
                let midpoint = B::tuned(
                    #[inline(always)]
                    || self.play(game, careless),
                );
                let Some(midpoint) = midpoint else { break };
                game = Game::from_board(rules, midpoint, numbers.next()?);
            }
            careless_moves += if careless { self.moves - before } else { 0 };
            // Even a game that is won before its first move brings the end nearer.
            self.moves = self.moves.max(before + 1);
            if !(self.go_on)((self.moves as f64 / self.total as f64).min(1.0)) {
                return None;
            }
        }
        Some(self.visits)
    }
}

impl Counter<'_> {
    /// Plays a game out. If it is lost, returns its midpoint.
    #[inline(always)]
    fn play<B: Board>(&mut self, mut game: Game<B>, careless: bool) -> Option<B> {
        let (network, design) = (self.network, self.network.design());
        let mut candidates = Candidates::new(game.board.afterstates(&self.shape));
        let (threshold, gap) = (design.downgrade.filter(|_| design.goal.is_none()), design.gap());
        let mut trail = Trail::new();
        while game.moves < self.max_moves && !design.has_won(game.board) {
            trail.offer(game.moves, game.board);
            candidates.set(downgraded(game.board, threshold, gap).afterstates(&self.shape));
            let moves = &candidates.moves;
            if moves.legal.is_empty() {
                return Some(trail.midpoint());
            }
            let mut values = [0.0; 4];
            self.ahead.fetch_all(network, candidates.boards());
            self.ahead.all_values(network, candidates.boards(), &mut values);
            let values = design.scoring().move_values(moves, |way| values[candidates.place(way)]);
            let best = best_move(moves.legal, values);
            for place in 0..candidates.boards().len() {
                let chosen = place == candidates.place(best.index());
                self.count(place, if chosen { CHOSEN } else { 1 });
            }
            let random = mix(self.moves);
            let slip = moves.legal.iter().nth((random >> 32) as usize % moves.legal.len());
            let direction =
                slip.filter(|_| careless && random.is_multiple_of(SLIP)).unwrap_or(best);
            game.play(&self.shape, &game.board.afterstates(&self.shape), direction);
            self.moves += 1;
        }
        None
    }

    #[inline(always)]
    fn count(&mut self, candidate: usize, times: u16) {
        let indices = &*self.ahead.indices(candidate);
        for four in indices.singles().iter().chain(indices.pairs().iter().map(|[kept, _]| kept)) {
            for &place in four {
                let visits = &mut self.visits[place as usize];
                *visits = visits.saturating_add(times);
            }
        }
    }
}
