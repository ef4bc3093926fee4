//! A guess at a game's next move, from its earlier ones and without a look at the weights.
//!
//! A player keeps its large tiles in one corner, so the guess is right about half of the time.

use g2048_env::Direction;
use g2048_env::fast::Afterstates;

/// What a move adds to its count.
const WEIGHT: u16 = 256;
/// A count loses one part in this many whenever its situation comes up, for a game may change corners.
const MEMORY: u16 = 16;

pub(super) struct Habits {
    /// How often each move was played of late, by the legal moves, the move before, and the axis that
    /// merges more.
    counts: [[u16; 4]; 256],
    /// That of the last guess.
    situation: u8,
}

impl Habits {
    pub fn new() -> Habits {
        Habits { counts: [[0; 4]; 256], situation: 0 }
    }

    /// One of the legal `moves`, of which there must be some. `last` was played after the guess before.
    #[inline(always)]
    pub fn guess<B>(&mut self, last: Direction, moves: &Afterstates<B>) -> Direction {
        let earlier = &mut self.counts[usize::from(self.situation)];
        *earlier = earlier.map(|count| count - count / MEMORY);
        earlier[last.index()] += WEIGHT;

        let (legal, [vertical, horizontal, ..]) = (moves.legal.mask(), moves.rewards);
        let flags = legal.into_iter().chain([vertical > horizontal, vertical < horizontal]);
        self.situation = flags.fold(last.index() as u8, |bits, flag| bits << 1 | u8::from(flag));
        let counts = self.counts[usize::from(self.situation)];
        // The move is in the low bits of its count, so there is no branch to mispredict.
        let rank =
            |way: usize| ((usize::from(counts[way]) + 1) << 2 | way) * usize::from(legal[way]);
        Direction::ALL[(0..4).map(rank).fold(0, usize::max) % 4]
    }
}

#[test]
fn a_player_with_an_order_of_moves_is_foreseen_and_no_guess_is_illegal() {
    use Direction::{Down, Left, Right, Up};
    use g2048_env::fast::{Board, Game, Shape};

    let rules = g2048_env::Rules::default();
    let (shape, mut habits, mut last) = (Shape::new(rules.size()), Habits::new(), Up);
    for order in [[Left, Down, Right, Up], [Up, Right, Left, Down]] {
        let (mut right, mut all) = (0, 0);
        for number in 0..200 {
            let mut game = Game::<g2048_env::Grid>::new(&rules, &shape, number);
            loop {
                let moves = game.board.afterstates(&shape);
                let Some(way) = order.into_iter().find(|&way| moves.legal.contains(way)) else {
                    break;
                };
                let guess = habits.guess(last, &moves);
                assert!(moves.legal.contains(guess));
                (right, all, last) = (right + u32::from(guess == way), all + 1, way);
                game.play(&shape, &moves, way);
            }
        }
        assert!(right * 10 > all * 9, "{right} of {all}");
    }
}
