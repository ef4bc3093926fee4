//! Depth 1: the move with the best reward plus afterstate value.

use g2048_env::fast::Board;
use g2048_env::{Direction, Grid, Rules};

use super::{Root, Settings};
use crate::evaluator::{Candidates, best_move};
use crate::{Advice, Agent, Evaluator, Relay, Turn, Unit};

pub(super) struct Greedy<B, E> {
    evaluator: E,
    root: Root,
    lanes: [Candidates<B>; 2],
    /// The lane whose turn awaits its answer, when relaying.
    waiting: Option<usize>,
}

impl<B: Board, E: Evaluator> Greedy<B, E> {
    pub fn new(evaluator: E, rules: Rules, settings: Settings) -> Self {
        let root = Root::new(evaluator.scoring(), &rules, &settings);
        let blank = Candidates::new(root.moves(&evaluator, &Grid::empty(rules.size())));
        Greedy { evaluator, root, lanes: [blank; 2], waiting: None }
    }

    // Natively, both halves must be inlined to get the board's instruction set. WebAssembly has one
    // set only, and a page would download every copy.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn begin(&mut self, lane: usize, board: &Grid) {
        self.lanes[lane].set(self.root.moves(&self.evaluator, board));
        self.evaluator.announce(lane, self.lanes[lane].boards());
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn finish(&mut self, lane: usize) -> [f32; 4] {
        let candidates = &self.lanes[lane];
        let mut values = [0.0; 4];
        self.evaluator.announced_values(
            lane,
            candidates.boards(),
            &mut values[..candidates.boards().len()],
        );
        self.root.values(&candidates.moves, |way| values[candidates.place(way)])
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn move_values(&mut self, turn: &Turn) -> [f32; 4] {
        self.begin(0, &turn.board);
        self.finish(0)
    }
}

impl<B: Board, E: Evaluator> Agent for Greedy<B, E> {
    fn choose(&mut self, turn: &Turn) -> Direction {
        B::tuned(
            #[inline(always)]
            || best_move(turn.legal, self.move_values(turn)),
        )
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        let values = B::tuned(
            #[inline(always)]
            || self.move_values(turn),
        );
        self.root.known_advice(&mut self.evaluator, &self.lanes[0].moves, values)
    }

    /// Each board's weights are fetched while the one before is summed.
    fn advise_all(&mut self, boards: &[Grid]) -> Vec<Option<Advice>> {
        let mut all = Vec::with_capacity(boards.len());
        B::tuned(
            #[inline(always)]
            || {
                for number in 0..=boards.len() {
                    if let Some(next) = boards.get(number) {
                        self.begin(number % 2, next);
                    }
                    let Some(lane) = number.checked_sub(1).map(|before| before % 2) else {
                        continue;
                    };
                    let (values, moves) = (self.finish(lane), &self.lanes[lane].moves);
                    let advice = self.root.known_advice(&mut self.evaluator, moves, values);
                    all.push((!moves.legal.is_empty()).then_some(advice));
                }
            },
        );
        all
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        Some(self.root.unit(&turn.board))
    }

    fn depth(&self) -> Option<u8> {
        Some(1)
    }

    fn as_relay(&mut self) -> Option<&mut dyn Relay> {
        self.waiting = None;
        Some(self)
    }
}

impl<B: Board, E: Evaluator> Relay for Greedy<B, E> {
    fn is_faster(&self) -> bool {
        self.evaluator.suits_relay()
    }

    fn relay(&mut self, next: Option<&Turn>) -> Option<Direction> {
        B::tuned(
            #[inline(always)]
            || {
                let answering = self.waiting.take();
                if let Some(turn) = next {
                    let free = usize::from(answering == Some(0));
                    self.begin(free, &turn.board);
                    self.waiting = Some(free);
                }
                let lane = answering? % 2;
                Some(best_move(self.lanes[lane].moves.legal, self.finish(lane)))
            },
        )
    }
}
