//! A drill whose moves come as lines of text.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use g2048_env::Direction;

use super::report;
use super::round::Standing;
use super::session::Session;
use crate::commands::hint::Input;
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{mention, say};

/// The longest that a signal goes unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);

/// Runs until `quit`, the end of the input, or the last miss. Boards and grades are said if `is_told`.
pub fn run(session: &mut Session, is_told: bool) -> Outcome {
    let interrupt = Interrupt::catch()?;
    let (sender, lines) = mpsc::sync_channel(0);
    // A thread of its own, since a signal does not end the wait for a line.
    let read = move || {
        let mut input = Input::new();
        std::iter::from_fn(|| input.line().transpose()).try_for_each(|line| sender.send(line).ok())
    };
    thread::Builder::new().spawn(read).map_err(Failure::job)?;
    let mut teller = Teller { session, is_told, line: 0 };
    teller.show()?;
    while teller.session.round.is_some() {
        let line = match lines.recv_timeout(PATIENCE) {
            _ if interrupt.is_set() => return Err(Failure::Interrupted),
            Ok(line) => line?,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        teller.line += 1;
        for word in line.to_lowercase().split_whitespace() {
            match word {
                "quit" | "q" => return Ok(()),
                word => teller.obey(word, &interrupt)?,
            }
        }
    }
    Ok(())
}

struct Teller<'a> {
    session: &'a mut Session,
    is_told: bool,
    /// The number of the line in hand.
    line: u64,
}

impl Teller<'_> {
    fn obey(&mut self, word: &str, interrupt: &Interrupt) -> Outcome {
        match word {
            "next" => self.session.next()?,
            "retry" if self.session.retry() => {}
            "retry" => mention([format!("line {}: there is no miss to retry", self.line)]),
            _ => {
                let ways: Result<Vec<Direction>, char> = Direction::read_all(word).collect();
                let cause = "is none of the moves U, R, D and L, `retry`, `next` or `quit`";
                let refusal = format!(
                    "standard input, line {}: `{:.40}` {cause}",
                    self.line,
                    word.escape_debug().to_string()
                );
                return ways.map_err(|_| Failure::Input(refusal))?.into_iter().try_for_each(
                    |way| {
                        if interrupt.is_set() { Err(Failure::Interrupted) } else { self.play(way) }
                    },
                );
            }
        }
        self.show()
    }

    fn play(&mut self, way: Direction) -> Outcome {
        let is_made = self.session.play(way)?;
        let Some(round) = &self.session.round else { return Ok(()) };
        if !is_made {
            mention([format!("line {}: {way} is not legal here, and is passed over", self.line)]);
            return Ok(());
        }
        let lines = round.latest.iter().flat_map(report::verdict).chain(report::standing(round));
        lines.filter(|_| self.is_told).try_for_each(say)?;
        if round.standing() == Standing::Done {
            self.session.next()?;
        }
        self.show()
    }

    fn show(&self) -> Outcome {
        let Some(round) = self.session.round.as_ref().filter(|_| self.is_told) else {
            return Ok(());
        };
        let task =
            if round.first_tries.is_empty() { report::task(round) + "\n" } else { String::new() };
        say(format!("\n{task}{}\n", round.board()))
    }
}
