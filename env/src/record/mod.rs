//! A game together with the moves that led to its board, and the forms that it is written in.

mod context;
mod error;
mod json;
mod log;
mod named;
mod next;
mod reading;
mod spans;
mod verse;

pub use self::error::{MoveError, RecordError};
use crate::{Direction, Env, Grid, GridError, Rules, Size, Step, rank_of, tile_of};

/// The latest positions that are kept for undo, and the moves between two marks. Any other position is
/// played again from a mark, so that hours of autoplay on a large board take little over a byte a move.
const KEPT_POSITIONS: usize = 256;

/// A game that can be written down. Its rules, its number and its moves decide everything, except
/// where it was given a board to start from, or the new tiles of a game that was played elsewhere.
///
/// ```
/// use g2048_env::{Direction, Record, Rules};
///
/// let mut record = Record::new(Rules::default(), 1);
/// record.play("LD")?;
/// record.step(Direction::Right)?;
/// assert_eq!(record.letters(), "LDR");
/// assert!(record.undo());
/// assert_eq!(record.moves(), [Direction::Left, Direction::Down]);
///
/// let read: Record = record.json().to_string().parse()?;
/// assert_eq!(read.env().board(), record.env().board());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    game: u64,
    start: Option<Grid>,
    env: Env,
    moves: Vec<Direction>,
    /// The cell and the rank of the first moves' new tiles. The game number decides the rest.
    tiles: Vec<[u8; 2]>,
    /// The index of the move that a log ended with, if it did not show the tile after it.
    unseen: Option<usize>,
    /// The board and the score before every [`KEPT_POSITIONS`]th move, from the first.
    marks: Vec<(Grid, u64)>,
}

/// The tile that appeared after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewTile {
    /// From 0 at the top.
    pub row: usize,
    /// From 0 at the left.
    pub column: usize,
    /// The number on it.
    pub tile: u64,
}

/// One move of a [`Record`], with what came of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// The board that it was made on.
    pub board: Grid,
    /// The score before it.
    pub score: u64,
    /// The move.
    pub direction: Direction,
    /// The tile that followed.
    pub new_tile: NewTile,
}

impl NewTile {
    fn in_cell(size: Size, cell: usize, tile: u64) -> NewTile {
        NewTile { row: cell / size.columns(), column: cell % size.columns(), tile }
    }

    fn unpacked(size: Size, [cell, rank]: [u8; 2]) -> NewTile {
        NewTile::in_cell(size, cell.into(), tile_of(rank))
    }

    /// Its cell and its rank, on a board that holds it.
    fn packed(self, size: Size) -> [u8; 2] {
        [(self.row * size.columns() + self.column) as u8, self.tile.ilog2() as u8]
    }

    /// The one tile that `board` has more than `afterstate`, if that is all their difference.
    fn between(afterstate: &Grid, board: &Grid) -> Option<NewTile> {
        let pairs = afterstate.ranks().iter().zip(board.ranks()).enumerate();
        let mut changes = pairs.filter(|(_, (before, after))| before != after);
        let (cell, (&before, &rank)) = changes.next()?;
        let is_all = before == 0 && changes.next().is_none() && afterstate.size() == board.size();
        is_all.then(|| NewTile::in_cell(board.size(), cell, 1 << rank))
    }

    /// The board with this tile, if it is a tile and its cell is an empty one.
    fn placed_on(self, board: Grid) -> Option<Grid> {
        let size = board.size();
        let is_inside = self.row < size.rows() && self.column < size.columns();
        let cell = is_inside.then(|| self.row * size.columns() + self.column)?;
        let rank = rank_of(self.tile)?;
        (board.ranks()[cell] == 0).then(|| board.with_rank(cell, rank))
    }
}

impl Record {
    /// The opening position of a game number.
    pub fn new(rules: Rules, game: u64) -> Record {
        let env = Env::new(rules, game).with_undo_limit(KEPT_POSITIONS);
        let (moves, tiles, marks) = Default::default();
        Record { game, start: None, env, moves, tiles, unseen: None, marks }
    }

    /// A game that starts from a board with a score of 0, and has the new tiles of a game number.
    pub fn from_board(rules: Rules, game: u64, board: Grid) -> Result<Record, GridError> {
        let mut record = Record { start: Some(board), ..Record::new(rules, game) };
        record.env.reset_to(board, game)?;
        Ok(record)
    }

    /// Truncates the game after this many moves.
    #[must_use]
    pub fn with_max_moves(self, max_moves: u64) -> Record {
        Record { env: self.env.with_max_moves(max_moves), ..self }
    }

    /// The game number; 0 for a game from another program.
    pub fn game(&self) -> u64 {
        self.game
    }

    /// The board that it was given to start from.
    pub fn start(&self) -> Option<&Grid> {
        self.start.as_ref()
    }

    /// Whether any of its new tiles were given, so that its number and moves do not repeat it.
    pub fn has_given_tiles(&self) -> bool {
        !self.tiles.is_empty()
    }

    /// The number of the move whose new tile was made up, since its log ended before showing it.
    pub fn made_up_tile(&self) -> Option<u64> {
        self.unseen.map(|index| index as u64 + 1)
    }

    /// The position after the moves.
    pub fn env(&self) -> &Env {
        &self.env
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Direction] {
        &self.moves
    }

    /// The moves as the letters U, R, D and L.
    pub fn letters(&self) -> String {
        self.moves.iter().map(|direction| direction.letter()).collect()
    }

    /// Makes a move. One that is refused changes nothing.
    pub fn step(&mut self, direction: Direction) -> Result<Step, MoveError> {
        let before = (*self.env.board(), self.env.score());
        let (number, step) = (self.env.moves() + 1, self.env.step(direction));
        if step.legal {
            self.marks.extend(self.moves.len().is_multiple_of(KEPT_POSITIONS).then_some(before));
            self.moves.push(direction);
            Ok(step)
        } else if step.truncated {
            Err(MoveError::Limit { number })
        } else {
            Err(MoveError::Illegal { number, direction, board: step.board })
        }
    }

    /// Makes a move whose new tile is given. One that is refused changes nothing.
    pub fn step_with(&mut self, direction: Direction, new: NewTile) -> Result<(), MoveError> {
        // Other programs do not say what their chances are, so a 2 or a 4 is always believed.
        if !matches!(new.tile, 2 | 4) && self.env.rules().spawn_table().chance(new.tile) == 0.0 {
            return Err(MoveError::Tile { number: self.env.moves() + 1, tile: new.tile });
        }
        self.step_with_any(direction, new)
    }

    /// The same, for a record that names its tiles, and may name one that the rules do not bring.
    fn step_with_any(&mut self, direction: Direction, new: NewTile) -> Result<(), MoveError> {
        let (number, board) = (self.env.moves() + 1, *self.env.board());
        let illegal = MoveError::Illegal { number, direction, board };
        let afterstate = board.slide(direction).ok_or(illegal)?.afterstate;
        if rank_of(new.tile).is_none_or(|rank| rank == 0) {
            return Err(MoveError::Tile { number, tile: new.tile });
        }
        let (row, column) = (new.row.saturating_add(1), new.column.saturating_add(1));
        let taken = MoveError::Place { number, direction, row, column, afterstate };
        let next = new.placed_on(afterstate).ok_or(taken)?;
        if self.tiles.len() < self.moves.len() {
            self.tiles = self.plies().map(|ply| ply.new_tile.packed(board.size())).collect();
        }
        self.step(direction)?;
        self.env.replace_board(next);
        self.tiles.push(new.packed(board.size()));
        Ok(())
    }

    /// Makes the move, with the new tile, that leads to a board. Of several, it takes the one
    /// whose tile is the likeliest.
    pub fn step_to(&mut self, next: Grid) -> Result<(), MoveError> {
        let (board, spawns) = (*self.env.board(), self.env.rules().spawn_table());
        let explained = |direction: Direction| {
            let afterstate = board.slide(direction)?.afterstate;
            let new = NewTile::between(&afterstate, &next)?;
            let chance = spawns.chance(new.tile) / afterstate.empty_cells().count() as f64;
            Some((direction, new, chance))
        };
        let ways = Direction::ALL.into_iter().filter_map(explained);
        match ways.max_by(|one, other| one.2.total_cmp(&other.2)) {
            Some((direction, new, _)) => self.step_with(direction, new),
            None => {
                let number = self.env.moves() + 1;
                Err(MoveError::Leap { number, from: board.into(), to: next.into() })
            }
        }
    }

    /// Makes moves written as letters (`LD`), words (`left down`) or arrows (`←↓`), up to the first
    /// that is refused. White space and commas are passed over.
    pub fn play(&mut self, letters: &str) -> Result<(), MoveError> {
        self.play_with(letters, [])
    }

    /// The same, with the new tiles of the first moves given.
    fn play_with(
        &mut self,
        letters: &str,
        tiles: impl IntoIterator<Item = NewTile>,
    ) -> Result<(), MoveError> {
        let mut tiles = tiles.into_iter();
        for read in Direction::read_all(letters) {
            let number = self.env.moves() + 1;
            let direction = read.map_err(|letter| MoveError::Letter { number, letter })?;
            match tiles.next() {
                Some(new) => self.step_with_any(direction, new)?,
                None => _ = self.step(direction)?,
            }
        }
        Ok(())
    }

    /// Takes the last move back, if there is one. Repeating it brings the same tile, unless that
    /// was a given one.
    pub fn undo(&mut self) -> bool {
        let had_move = self.moves.pop().is_some();
        self.tiles.truncate(self.moves.len());
        self.unseen = self.unseen.filter(|&index| index < self.moves.len());
        if had_move && !self.env.undo() {
            self.env = self.position(self.moves.len());
        }
        self.marks.truncate(self.moves.len().div_ceil(KEPT_POSITIONS));
        had_move
    }

    /// The position after this many of its moves, or after all if it has fewer. It takes no longer in a
    /// long game.
    pub fn position(&self, moves: usize) -> Env {
        let (mut env, count) = (self.opening(), moves.min(self.moves.len()));
        let mark = (count / KEPT_POSITIONS).min(self.marks.len().saturating_sub(1));
        let first = mark * KEPT_POSITIONS;
        if let Some(&(board, score)) = self.marks.get(mark) {
            env.leap(board, score, first as u64);
        }
        (first..count).for_each(|index| self.repeat(index, &mut env));
        env
    }

    /// The game as it stood after this many of its moves, or after all if it has fewer.
    #[must_use]
    pub fn until(&self, moves: usize) -> Record {
        let count = moves.min(self.moves.len());
        Record {
            env: self.position(count),
            moves: self.moves[..count].to_vec(),
            tiles: self.tiles[..count.min(self.tiles.len())].to_vec(),
            unseen: self.unseen.filter(|&index| index < count),
            marks: self.marks[..count.div_ceil(KEPT_POSITIONS)].to_vec(),
            ..*self
        }
    }

    /// Goes through the game from its start.
    pub fn plies(&self) -> impl Iterator<Item = Ply> + '_ {
        let mut env = self.opening().with_undo_limit(0);
        self.moves.iter().enumerate().map(move |(index, &direction)| {
            let (board, score) = (*env.board(), env.score());
            self.repeat(index, &mut env);
            let new_tile = NewTile::between(&board.slid(direction).0, env.board());
            Ply { board, score, direction, new_tile: new_tile.expect("a move brings one tile") }
        })
    }

    fn opening(&self) -> Env {
        let mut env = self.env.clone();
        match self.start {
            Some(board) => env.reset_to(board, self.game).expect("it started there before"),
            None => env.reset(self.game),
        };
        env
    }

    /// Makes one of its moves again, in a game that has come as far.
    fn repeat(&self, index: usize, env: &mut Env) {
        let (board, direction) = (*env.board(), self.moves[index]);
        env.step_past_limits(direction);
        if let Some(&[cell, rank]) = self.tiles.get(index) {
            env.replace_board(board.slid(direction).0.with_rank(cell.into(), rank));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn position(record: &Record) -> (Grid, u64, u64) {
        (*record.env().board(), record.env().score(), record.env().moves())
    }

    #[test]
    fn undo_reaches_the_start_of_a_long_game_through_every_position() {
        let mut record = Record::new(Rules::new("8x8".parse().unwrap()), 3);
        let mut positions = Vec::new();
        for direction in Direction::ALL.into_iter().cycle().take(3 * KEPT_POSITIONS) {
            let before = position(&record);
            positions.extend(record.step(direction).ok().map(|_| before));
        }
        assert!(positions.len() > 2 * KEPT_POSITIONS);
        for expected in positions.into_iter().rev() {
            assert!(record.undo());
            assert_eq!(position(&record), expected);
        }
        assert!(!record.undo());
    }

    #[test]
    fn every_position_of_a_long_game_is_found_from_its_mark_and_plays_on_alike() {
        let rules = Rules::new("8x8".parse().unwrap());
        let start = *Record::new(rules, 9).env().board();
        for mut record in [Record::new(rules, 3), Record::from_board(rules, 3, start).unwrap()] {
            let mut positions = vec![position(&record)];
            for (number, direction) in (0..4 * KEPT_POSITIONS).zip(Direction::ALL.repeat(999)) {
                let Some(slide) = record.env().board().slide(direction) else { continue };
                // The first tiles are given, and the game's number decides the rest.
                let cell = slide.afterstate.empty_cells().next().unwrap();
                match number < KEPT_POSITIONS + 9 {
                    true => record.step_with(direction, NewTile::in_cell(rules.size(), cell, 4)),
                    false => record.step(direction).map(drop),
                }
                .unwrap();
                positions.push(position(&record));
            }
            for (moves, &expected) in positions.iter().enumerate() {
                assert_eq!(position(&record.until(moves)), expected);
            }
            let mut earlier = record.until(2 * KEPT_POSITIONS);
            assert!(earlier.undo());
            earlier.play(&record.letters()[earlier.moves().len()..]).unwrap();
            assert_eq!((position(&earlier), &earlier.marks), (position(&record), &record.marks));
        }
    }

    #[test]
    fn a_refused_move_is_named_and_the_earlier_ones_stay() {
        let mut record = Record::new(Rules::default(), 1).with_max_moves(3);
        let mut refusal = |letters| record.play(letters).unwrap_err().to_string();
        assert_eq!(refusal("U"), "move 1, up, is illegal on 0 2 0 0/0 4 0 0/0 0 0 0/0 0 0 0");
        assert_eq!(refusal("l, D\nX"), "move 3 is `X`, not U, R, D or L");
        assert_eq!(refusal("RD"), "move 4 is past the move limit");
        assert_eq!(record.letters(), "LDR");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_letters_repeat_any_mix_of_moves_and_undos(
            game: u64,
            spawns in prop::sample::select(vec!["2:0.9,4:0.1", "2:0.5,4:0.3,16:0.2"]),
            actions in prop::collection::vec(0..5usize, 0..100),
        ) {
            let rules = Rules::new("3x3".parse()?).with_spawn_table(spawns.parse()?);
            let (mut played, mut repeated) = (Record::new(rules, game), Record::new(rules, game));
            for action in actions {
                match Direction::ALL.get(action) {
                    Some(&direction) => _ = played.step(direction),
                    None => _ = played.undo(),
                }
            }
            repeated.play(&played.letters())?;
            prop_assert_eq!(position(&played), position(&repeated));
        }
    }
}
