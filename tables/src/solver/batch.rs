//! One step of the game for a few boards at once.
//!
//! Which moves a board has cannot be predicted. So each part of the step is a loop of its own, with no
//! branch, in which the processor overlaps the work on several boards.

use g2048_env::fast::Board;
use g2048_env::{Direction, Grid};

use crate::space::{Fate, Space};

/// The afterstates whose spawns make one batch.
pub const PARENTS: usize = 32;
/// The most states in a batch.
pub const STATES: usize = 64 * PARENTS;

/// The places where a tile can appear on some afterstates.
pub struct Spawns<B> {
    parents: Vec<B>,
    /// For each, its parent's place and an empty cell. Only the first `count` are in use.
    places: Box<[(u8, u8); STATES + 4]>,
    count: usize,
    states: Vec<B>,
    /// By parent, 1 over its empty cells.
    pub shares: Vec<f64>,
}

impl<B: Board> Spawns<B> {
    pub fn new() -> Spawns<B> {
        let places = Box::new([(0, 0); _]);
        Spawns { parents: Vec::new(), places, count: 0, states: Vec::new(), shares: Vec::new() }
    }

    /// Starts on up to [`PARENTS`] afterstates of a layer.
    #[inline(always)]
    pub fn list(&mut self, space: &impl Space, layer: usize, keys: &[u64]) {
        self.parents.clear();
        self.shares.clear();
        space.boards(layer, keys, &mut self.parents);
        let mut count = 0;
        for (parent, board) in self.parents.iter().enumerate() {
            let mut empty = board.empty_mask(&space.dynamics().shape);
            self.shares.push(1.0 / f64::from(empty.count_ones()));
            let (mut next, end) = (count, count + empty.count_ones() as usize);
            // Four at a time, so that the loop nearly always runs once.
            while next < end {
                for place in &mut self.places[next..next + 4] {
                    *place = (parent as u8, empty.trailing_zeros() as u8);
                    empty &= empty.wrapping_sub(1);
                }
                next += 4;
            }
            count = end;
        }
        self.count = count;
    }

    /// The states with a new tile of this rank.
    #[inline(always)]
    pub fn states(&mut self, rank: u8) -> &[B] {
        if let Some(&any) = self.parents.first().filter(|_| self.states.len() < self.count) {
            self.states.resize(self.count, any);
        }
        for (state, &(parent, cell)) in self.states.iter_mut().zip(&self.places[..self.count]) {
            *state = self.parents[usize::from(parent)].place(cell.into(), rank);
        }
        &self.states[..self.count]
    }

    /// The place of each state's parent.
    #[inline(always)]
    pub fn parents(&self) -> impl Iterator<Item = usize> {
        self.places[..self.count].iter().map(|place| place.0.into())
    }
}

/// The moves of some states that do not lose. A move is numbered `4 * state + direction`.
pub struct Moves<B> {
    boards: Vec<B>,
    numbers: Vec<u32>,
    keys: Vec<u64>,
    gains: Vec<f64>,
    count: usize,
    /// The moves that win, with their afterstates.
    pub wins: Vec<(u32, B)>,
}

impl<B: Board> Moves<B> {
    /// With room for the moves of this many states.
    pub fn new(space: &impl Space, states: usize) -> Moves<B> {
        let (blank, most) = (Grid::empty(space.dynamics().shape.size()), 4 * states);
        let gains = vec![0.0; if space.gain() == 0.0 { 0 } else { most }];
        let (boards, numbers, keys) =
            (vec![B::from_grid(&blank); most], vec![0; most], vec![0; most]);
        Moves { boards, numbers, keys, gains, count: 0, wins: Vec::new() }
    }

    #[inline(always)]
    pub fn list(&mut self, space: &impl Space, states: &[B]) {
        self.wins.clear();
        let (shape, judge, gain) = (&space.dynamics().shape, space.judge::<B>(), space.gain());
        let (boards, numbers, mut count) = (&mut self.boards[..], &mut self.numbers[..], 0);
        for (number, &state) in (0..).step_by(4).zip(states) {
            let moves = state.afterstates(shape);
            let (boards, numbers) = (&mut boards[count..count + 4], &mut numbers[count..count + 4]);
            let mut open = 0;
            for way in 0..Direction::ALL.len() {
                let (after, number) = (moves.boards[way], number + way as u32);
                let Fate { is_open, is_won } = judge(after);
                if is_won {
                    self.wins.push((number, after));
                }
                if gain != 0.0 {
                    self.gains[count + open] = gain * moves.rewards[way] as f64;
                }
                (boards[open % 4], numbers[open % 4]) = (after, number);
                open += usize::from(is_open & (after != state));
            }
            count += open;
        }
        self.count = count;
        space.keys(&boards[..count], &mut self.keys[..count]);
    }

    /// The afterstates of the moves after which play goes on.
    #[inline(always)]
    pub fn boards(&self) -> &[B] {
        &self.boards[..self.count]
    }

    /// Their keys.
    #[inline(always)]
    pub fn keys(&self) -> &[u64] {
        &self.keys[..self.count]
    }

    /// Their numbers.
    #[inline(always)]
    pub fn numbers(&self) -> &[u32] {
        &self.numbers[..self.count]
    }

    /// What their rewards are worth; empty if rewards do not count.
    #[inline(always)]
    pub fn gains(&self) -> &[f64] {
        &self.gains
    }
}
