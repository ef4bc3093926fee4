//! What each action does to the game on screen. It knows no terminal, clock or agent.

use std::collections::VecDeque;
use std::time::Duration;

use g2048_agents::{Advice, Answer, Turn};
use g2048_env::{Direction, Env, Record};

use crate::failure::{Failure, Outcome};

pub const DEFAULT_DELAY_MS: u64 = 100;
/// The pauses between an agent's moves that the speed keys step through.
const DELAYS_MS: [u64; 8] = [0, 5, 20, 50, DEFAULT_DELAY_MS, 250, 500, 1000];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A person plays.
    Playing,
    /// An agent plays, and nothing that the person does changes the result.
    Watching,
    /// A recorded game is stepped through.
    Viewing,
}

/// A way through the moves that have been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seek {
    By(isize),
    /// To so many tenths of the game.
    Tenths(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Direction),
    Undo,
    Seek(Seek),
    ToggleHint,
    ToggleAutoplay,
    Faster,
    Slower,
    NewGame,
    Skip,
    End(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Done,
    Interrupted,
}

/// What an agent is asked next; `None` once the game is over or at its move limit.
pub fn next_turn(record: &Record) -> Option<Turn> {
    turn_on(record.env(), record.game())
}

fn turn_on(env: &Env, game: u64) -> Option<Turn> {
    Turn::new(*env.board(), game, env.moves()).filter(|_| !env.truncated())
}

pub struct State {
    pub record: Record,
    /// The position on show, while that is not the game's last.
    earlier: Option<Env>,
    /// Games that were left for a new one, and wait to be saved.
    pub left: VecDeque<Record>,
    pub is_unsaved: bool,
    pub mode: Mode,
    pub hints: bool,
    pub autoplay: bool,
    pub delay: Duration,
    pub skipping: bool,
    /// Always about the current board.
    advice: Option<Advice>,
    /// The answer that the latest advice came in.
    latest: Option<Answer>,
    asked_to_end: Option<Ending>,
}

impl State {
    pub fn playing(record: Record) -> State {
        State {
            record,
            earlier: None,
            left: VecDeque::new(),
            is_unsaved: false,
            mode: Mode::Playing,
            hints: false,
            autoplay: false,
            delay: Duration::from_millis(DEFAULT_DELAY_MS),
            skipping: false,
            advice: None,
            latest: None,
            asked_to_end: None,
        }
    }

    pub fn watching(record: Record, delay: Duration) -> State {
        State { mode: Mode::Watching, autoplay: true, delay, ..State::playing(record) }
    }

    /// Paused, after so many of its moves.
    pub fn viewing(record: Record, moves: usize, delay: Duration) -> State {
        let mut state = State { mode: Mode::Viewing, delay, ..State::playing(record) };
        state.show(moves);
        state
    }

    /// The position on show.
    pub fn env(&self) -> &Env {
        self.earlier.as_ref().unwrap_or(self.record.env())
    }

    /// The moves that led to it.
    pub fn made(&self) -> usize {
        self.env().moves() as usize
    }

    /// The move that was made on the board on show.
    pub fn recorded_move(&self) -> Option<Direction> {
        self.record.moves().get(self.made()).copied()
    }

    /// Shows the board after so many moves, or the last one.
    fn show(&mut self, moves: usize) {
        self.earlier = (moves < self.record.moves().len()).then(|| self.record.position(moves));
        self.advice = None;
    }

    fn can_go_on(&self) -> bool {
        self.earlier.is_some() || self.mode != Mode::Viewing && next_turn(&self.record).is_some()
    }

    pub fn apply(&mut self, action: Action) {
        let mut delays = DELAYS_MS.into_iter().map(Duration::from_millis);
        match action {
            Action::Move(direction) => {
                self.autoplay = false;
                if self.record.step(direction).is_ok() {
                    self.advice = None;
                }
            }
            Action::Undo => {
                self.record.undo();
                (self.autoplay, self.advice) = (false, None);
            }
            Action::Seek(seek) => {
                self.show(match seek {
                    Seek::By(moves) => self.made().saturating_add_signed(moves),
                    Seek::Tenths(tenths) => self.record.moves().len() * tenths / 10,
                });
                (self.autoplay, self.skipping) = (false, false);
            }
            Action::NewGame => {
                let next = self.record.game().wrapping_add(1);
                let next = Record::new(*self.record.env().rules(), next);
                self.left.push_back(std::mem::replace(&mut self.record, next));
                (self.autoplay, self.advice) = (false, None);
            }
            Action::ToggleHint => self.hints = !self.hints,
            Action::ToggleAutoplay => {
                self.autoplay = !self.autoplay && self.can_go_on();
                self.skipping = false;
            }
            Action::Faster => self.delay = delays.rfind(|&d| d < self.delay).unwrap_or(self.delay),
            Action::Slower => self.delay = delays.find(|&d| d > self.delay).unwrap_or(self.delay),
            Action::Skip => {
                self.show(usize::MAX);
                (self.autoplay, self.skipping) = (true, true);
            }
            Action::End(ending) => self.asked_to_end = Some(ending),
        }
    }

    pub fn ending(&self) -> Option<Ending> {
        let watched_to_the_end = self.mode == Mode::Watching
            && self.earlier.is_none()
            && next_turn(&self.record).is_none();
        self.asked_to_end.or(watched_to_the_end.then_some(Ending::Done))
    }

    pub fn has_won(&self) -> bool {
        let board = self.env().board();
        board.max_tile() >= board.size().goal_tile()
    }

    /// The turn that the agent should think about, if any.
    pub fn question(&self) -> Option<Turn> {
        let is_wanted = self.hints || self.autoplay && self.earlier.is_none();
        turn_on(self.env(), self.record.game()).filter(|_| is_wanted && self.advice.is_none())
    }

    /// Takes the agent's answer, unless the game has moved on while it thought.
    pub fn answer(&mut self, turn: &Turn, answer: Answer) {
        let env = self.env();
        if (&turn.board, turn.moves) == (env.board(), env.moves()) {
            (self.advice, self.latest) = (answer.advice, Some(answer));
        }
    }

    pub fn advice(&self) -> Option<Advice> {
        self.advice
    }

    pub fn latest(&self) -> Option<&Answer> {
        self.latest.as_ref()
    }

    /// How long after its last move the agent makes the next, once that is chosen.
    pub fn next_move_after(&self) -> Option<Duration> {
        let delay = if self.skipping { Duration::ZERO } else { self.delay };
        (self.autoplay && (self.advice.is_some() || self.earlier.is_some())).then_some(delay)
    }

    pub fn make_agents_move(&mut self) -> Outcome {
        if self.earlier.is_some() {
            self.show(self.made() + 1);
        } else if let Some(advice) = self.advice.take() {
            self.record.step(advice.direction).map_err(Failure::input)?;
        }
        self.autoplay &= self.can_go_on();
        Ok(())
    }
}
