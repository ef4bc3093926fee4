//! What each action does to the game on screen. It knows no terminal, clock or agent.

use std::time::Duration;

use g2048_agents::{Advice, Turn, Unit};
use g2048_env::{Direction, Record};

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Direction),
    Undo,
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
    let env = record.env();
    Turn::new(*env.board(), record.game(), env.moves()).filter(|_| !env.truncated())
}

pub struct State {
    pub record: Record,
    pub mode: Mode,
    pub hints: bool,
    pub autoplay: bool,
    pub delay: Duration,
    pub skipping: bool,
    /// Always about the current board.
    advice: Option<Advice>,
    /// That of the latest advice.
    unit: Option<Unit>,
    asked_to_end: Option<Ending>,
}

impl State {
    pub fn playing(record: Record) -> State {
        State {
            record,
            mode: Mode::Playing,
            hints: false,
            autoplay: false,
            delay: Duration::from_millis(DEFAULT_DELAY_MS),
            skipping: false,
            advice: None,
            unit: None,
            asked_to_end: None,
        }
    }

    pub fn watching(record: Record, delay: Duration) -> State {
        State { mode: Mode::Watching, autoplay: true, delay, ..State::playing(record) }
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
            Action::NewGame => {
                let next = self.record.game().wrapping_add(1);
                self.record = Record::new(*self.record.env().rules(), next);
                (self.autoplay, self.advice) = (false, None);
            }
            Action::ToggleHint => self.hints = !self.hints,
            Action::ToggleAutoplay => {
                self.autoplay = !self.autoplay && next_turn(&self.record).is_some();
                self.skipping = false;
            }
            Action::Faster => self.delay = delays.rfind(|&d| d < self.delay).unwrap_or(self.delay),
            Action::Slower => self.delay = delays.find(|&d| d > self.delay).unwrap_or(self.delay),
            Action::Skip => (self.autoplay, self.skipping) = (true, true),
            Action::End(ending) => self.asked_to_end = Some(ending),
        }
    }

    pub fn ending(&self) -> Option<Ending> {
        let watched_to_the_end = self.mode == Mode::Watching && next_turn(&self.record).is_none();
        self.asked_to_end.or(watched_to_the_end.then_some(Ending::Done))
    }

    pub fn has_won(&self) -> bool {
        let board = self.record.env().board();
        board.max_tile() >= board.size().goal_tile()
    }

    /// The turn that the agent should think about, if any.
    pub fn question(&self) -> Option<Turn> {
        next_turn(&self.record).filter(|_| (self.hints || self.autoplay) && self.advice.is_none())
    }

    /// Takes the agent's answer, unless the game has moved on while it thought.
    pub fn answer(&mut self, turn: &Turn, advice: Advice, unit: Option<Unit>) {
        let env = self.record.env();
        if (&turn.board, turn.moves) == (env.board(), env.moves()) {
            (self.advice, self.unit) = (Some(advice), unit);
        }
    }

    pub fn advice(&self) -> Option<Advice> {
        self.advice
    }

    pub fn unit(&self) -> Option<Unit> {
        self.unit
    }

    /// How long after its last move the agent makes the next, once that is chosen.
    pub fn next_move_after(&self) -> Option<Duration> {
        let delay = if self.skipping { Duration::ZERO } else { self.delay };
        (self.autoplay && self.advice.is_some()).then_some(delay)
    }

    pub fn make_agents_move(&mut self) -> Outcome {
        if let Some(advice) = self.advice.take() {
            self.record.step(advice.direction).map_err(Failure::input)?;
            self.autoplay &= next_turn(&self.record).is_some();
        }
        Ok(())
    }
}
