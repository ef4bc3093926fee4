//! Depth 1: the move with the best reward plus afterstate value.

use g2048_env::fast::{Afterstates, Board};
use g2048_env::{Direction, Grid};

use super::Root;
use crate::evaluator::{BoardEvaluator, best_move};
use crate::{Advice, Agent, Turn, Unit};

/// The games that are played side by side, so that a network's waits for memory overlap.
const GAMES: usize = 8;

pub(super) struct Greedy<B> {
    evaluator: Box<dyn BoardEvaluator<B>>,
    root: Root,
    /// For each board, its moves and their values.
    boards: [(Afterstates<B>, [f32; 4]); GAMES],
    /// The legal afterstates of all of them. The place after the last is written, and never read.
    afterstates: [B; 4 * GAMES + 1],
}

impl<B: Board> Greedy<B> {
    pub fn new(evaluator: Box<dyn BoardEvaluator<B>>, root: Root) -> Self {
        let blank: Afterstates<B> = root.moves(&Grid::empty(root.shape.size()));
        Greedy {
            evaluator,
            root,
            boards: [(blank, [0.0; 4]); _],
            afterstates: [blank.boards[0]; _],
        }
    }

    /// Values the moves of up to [`GAMES`] boards, in one call of the evaluator.
    #[inline(never)]
    fn evaluate<T>(
        &mut self,
        items: &[T],
        grid: impl Fn(&T) -> &Grid,
    ) -> &[(Afterstates<B>, [f32; 4])] {
        let Greedy { evaluator, root, boards, afterstates } = self;
        let boards = &mut boards[..items.len()];
        B::tuned(
            #[inline(always)]
            || {
                let (mut places, mut count) = ([[0; 4]; GAMES], 0);
                for (((moves, _), item), places) in boards.iter_mut().zip(items).zip(&mut places) {
                    *moves = root.moves(grid(item));
                    for (way, direction) in Direction::ALL.into_iter().enumerate() {
                        (afterstates[count], places[way]) = (moves.boards[way], count as u8);
                        count += usize::from(moves.legal.contains(direction));
                    }
                }
                let mut values = [0.0; 4 * GAMES + 1];
                evaluator.values(&afterstates[..count], &mut values[..count]);
                for ((moves, own), places) in boards.iter_mut().zip(&places) {
                    *own = root.values(moves, |way| values[usize::from(places[way])]);
                }
            },
        );
        boards
    }

    fn directions(&mut self, turns: &[Turn]) -> impl Iterator<Item = Direction> {
        let boards = self.evaluate(turns, |turn| &turn.board);
        boards.iter().map(|(moves, values)| best_move(moves.legal, *values))
    }

    fn advice(&mut self, grids: &[Grid]) -> impl Iterator<Item = Option<Advice>> {
        self.evaluate(grids, |grid| grid);
        self.boards[..grids.len()].iter().map(|(moves, values)| {
            let advice = self.root.known_advice(&mut *self.evaluator, moves, *values);
            (!moves.legal.is_empty()).then_some(advice)
        })
    }
}

impl<B: Board> Agent for Greedy<B> {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.directions(std::slice::from_ref(turn)).next().expect("there is a turn")
    }

    fn choose_batch(&mut self, turns: &[Turn]) -> Vec<Direction> {
        let mut all = Vec::with_capacity(turns.len());
        turns.chunks(GAMES).for_each(|turns| all.extend(self.directions(turns)));
        all
    }

    fn batch_size(&self) -> usize {
        GAMES
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        self.advice(&[turn.board]).flatten().next().expect("a turn has a legal move")
    }

    fn advise_all(&mut self, boards: &[Grid]) -> Vec<Option<Advice>> {
        let mut all = Vec::with_capacity(boards.len());
        boards.chunks(GAMES).for_each(|boards| all.extend(self.advice(boards)));
        all
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        Some(self.root.unit(&turn.board))
    }

    fn depth(&self) -> Option<u8> {
        Some(1)
    }
}
