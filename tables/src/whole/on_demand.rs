//! Perfect play on boards of up to eight cells, worked out from whichever board is asked about.
//!
//! [`solve`](super::solve) lists a whole game for one goal, on threads. A hint needs the points and the
//! next tile at once, for boards that no game reaches too, and in a browser.

use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Direction, Grid, Rules, Symmetry};

use crate::space::{ByKey, Dynamics};

/// A key has a byte for each.
const MAX_CELLS: usize = 8;
/// All of 2x4 is 3.4 million afterstates. Only boards that no game reaches lead past this.
const MOST_KEPT: usize = 5_000_000;

/// What perfect play makes of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Perfect {
    /// The move's reward and the mean points after it, in play for the score.
    pub points: f64,
    /// The chance of the board's [next tile](Grid::next_tile), in play for that.
    pub chance: f64,
}

/// A solver that remembers what it has worked out.
///
/// ```
/// use g2048_env::{Direction, Rules};
/// use g2048_tables::OnDemand;
///
/// let mut solver = OnDemand::new(Rules::new("2x2".parse()?)).expect("2x2 is small enough");
/// let left = solver.moves(&"8 8/2 0".parse()?)[Direction::Left.index()];
/// assert_eq!(left.map(|left| left.chance), Some(1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct OnDemand {
    rules: Rules,
    dynamics: Dynamics,
    /// By symmetry and cell, where its byte lies in the key of that image.
    shifts: Vec<[u32; MAX_CELLS]>,
    /// The points after each afterstate, and the chance of its own next tile.
    known: ByKey<[f32; 2]>,
}

impl OnDemand {
    /// Whether a game is small enough: up to eight cells, with new tiles of 2 and 4.
    pub fn suits(rules: Rules) -> bool {
        rules.size().cells() <= MAX_CELLS && rules.spawn_table().is_twos_and_fours()
    }

    /// `None` unless it [suits](OnDemand::suits) the game.
    pub fn new(rules: Rules) -> Option<OnDemand> {
        let cells = rules.size().cells();
        let shifts = |symmetry: Symmetry| {
            std::array::from_fn(|cell| {
                8 * if cell < cells { symmetry.cell(cell) } else { cell } as u32
            })
        };
        OnDemand::suits(rules).then(|| OnDemand {
            rules,
            dynamics: Dynamics::new(rules),
            shifts: Symmetry::all(rules.size()).map(shifts).collect(),
            known: ByKey::default(),
        })
    }

    /// The game that it solves.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// By direction number; `None` for an illegal move. It panics on a board of another size.
    pub fn moves(&mut self, board: &Grid) -> [Option<Perfect>; 4] {
        assert!(board.size() == self.rules.size(), "the solver was made for another board size");
        if self.known.len() > MOST_KEPT {
            self.known.clear();
        }
        CodePath::current().run(board.size(), Question(self, board))
    }

    #[inline(always)]
    fn key<B: Board>(&self, board: B) -> u64 {
        let mut least = u64::MAX;
        for shifts in &self.shifts {
            let placed = board.bytes()[..MAX_CELLS].iter().zip(shifts);
            least = least.min(placed.fold(0, |key, (&rank, shift)| key | u64::from(rank) << shift));
        }
        least
    }

    #[inline(always)]
    fn moves_of<B: Board>(&mut self, board: B, next_tile: u64) -> [Option<Perfect>; 4] {
        let (moves, mut all) = (board.afterstates(&self.dynamics.shape), [None; 4]);
        for way in moves.legal.iter().map(Direction::index) {
            let (afterstate, reward) = (moves.boards[way], moves.rewards[way]);
            let is_made = reward >= next_tile && afterstate.tiles_present() >= next_tile;
            let key = self.key(afterstate);
            let [points, chance] = match self.known.get(&key) {
                Some(&known) => known,
                None => self.work_out(afterstate, key, next_tile << u8::from(is_made)),
            };
            let chance = if is_made { 1.0 } else { f64::from(chance).min(1.0) };
            all[way] = Some(Perfect { points: reward as f64 + f64::from(points), chance });
        }
        all
    }

    #[inline(never)]
    fn work_out<B: Board>(&mut self, afterstate: B, key: u64, next_tile: u64) -> [f32; 2] {
        B::tuned(
            #[inline(always)]
            || {
                let (mut empty, mut mean) = (afterstate.empty_mask(&self.dynamics.shape), [0.0; 2]);
                let share = 1.0 / f64::from(empty.count_ones());
                while empty != 0 {
                    for kind in 0..self.dynamics.spawns.len() {
                        let (tile, mut best) = (self.dynamics.spawns[kind], [0.0f64; 2]);
                        let board = afterstate.place(empty.trailing_zeros(), tile.rank);
                        for one in self.moves_of(board, next_tile).into_iter().flatten() {
                            best = [best[0].max(one.points), best[1].max(one.chance)];
                        }
                        mean = [0, 1].map(|part| mean[part] + share * tile.chance * best[part]);
                    }
                    empty &= empty - 1;
                }
                let mean = mean.map(|part| part as f32);
                self.known.insert(key, mean);
                mean
            },
        )
    }
}

struct Question<'a>(&'a mut OnDemand, &'a Grid);

impl BoardJob for Question<'_> {
    type Output = [Option<Perfect>; 4];

    fn run<B: Board>(self) -> Self::Output {
        self.0.moves_of(B::from_grid(self.1), self.1.next_tile())
    }
}
