//! A numbered game together with the moves that led to its board.

use crate::{Direction, Env, Grid, Rules, Step};

/// Positions kept for undo. Earlier ones are played again from the start, so that hours of autoplay
/// on a large board take a byte a move.
const KEPT_POSITIONS: usize = 4096;

/// A game that can be written down: its rules, its number and its moves decide everything.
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
/// # Ok::<(), g2048_env::MoveError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    game: u64,
    env: Env,
    moves: Vec<Direction>,
}

/// A move that a [`Record`] cannot take. Moves are numbered from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum MoveError {
    #[error("move {number} is `{letter}`, not U, R, D or L")]
    Letter { number: u64, letter: char },
    #[error("move {number}, {direction}, is illegal on {}", board.to_line())]
    Illegal { number: u64, direction: Direction, board: Grid },
    #[error("move {number} is past the move limit")]
    Limit { number: u64 },
}

impl Record {
    /// The opening position of a game number.
    pub fn new(rules: Rules, game: u64) -> Record {
        let env = Env::new(rules, game).with_undo_limit(KEPT_POSITIONS);
        Record { game, env, moves: Vec::new() }
    }

    /// Truncates the game after this many moves.
    #[must_use]
    pub fn with_max_moves(self, max_moves: u64) -> Record {
        Record { env: self.env.with_max_moves(max_moves), ..self }
    }

    /// The game number.
    pub fn game(&self) -> u64 {
        self.game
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
        let (number, step) = (self.env.moves() + 1, self.env.step(direction));
        if step.legal {
            self.moves.push(direction);
            Ok(step)
        } else if step.truncated {
            Err(MoveError::Limit { number })
        } else {
            Err(MoveError::Illegal { number, direction, board: step.board })
        }
    }

    /// Makes moves written as letters of either case, up to the first that is refused. White space
    /// and commas are passed over.
    pub fn play(&mut self, letters: &str) -> Result<(), MoveError> {
        for letter in letters.chars().filter(|&c| !c.is_whitespace() && c != ',') {
            let unknown = MoveError::Letter { number: self.env.moves() + 1, letter };
            self.step(Direction::from_letter(letter).ok_or(unknown)?)?;
        }
        Ok(())
    }

    /// Takes the last move back, if there is one. Repeating it brings the same tile.
    pub fn undo(&mut self) -> bool {
        let had_move = self.moves.pop().is_some();
        if had_move && !self.env.undo() {
            self.env.reset(self.game);
            for &direction in &self.moves {
                self.env.step(direction);
            }
        }
        had_move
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
