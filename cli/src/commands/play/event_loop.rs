//! Joins the state to the keyboard, the screen, the clock and the agent.

use std::io;
use std::time::{Duration, Instant};

use g2048_agents::Player;

use super::state::{Ending, State};
use super::terminal::{Terminal, is_interactive};
use super::thinker::Thinker;
use super::{keys, view};
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;

/// The longest wait for anything, and the shortest time between two pictures.
pub const FRAME: Duration = Duration::from_millis(25);

/// A terminal that was closed is a way of leaving, and no fault.
pub fn broken(error: io::Error) -> Failure {
    if is_interactive() {
        Failure::job(format!("the terminal: {error}"))
    } else {
        Failure::Interrupted
    }
}

/// Runs until the person leaves or the watched game ends. The terminal is restored on return.
/// `each_frame` is called many times a second.
pub fn run(
    state: &mut State,
    player: &Player,
    mut each_frame: impl FnMut(&mut State),
) -> Outcome<Ending> {
    let mut thinker = Thinker::start(player, *state.record.env().rules())?;
    let interrupt = Interrupt::catch()?;
    let mut terminal = Terminal::enter().map_err(broken)?;
    let (mut next_picture, mut last_move) = (Instant::now(), Instant::now());
    loop {
        // Not every closed terminal sends a signal.
        let left = interrupt.is_set() || !is_interactive();
        if let Some(ending) = left.then_some(Ending::Interrupted).or(state.ending()) {
            return Ok(ending);
        }
        each_frame(state);
        if let Some(turn) = state.question()
            && let Some((turn, answer)) = thinker.ask(turn, FRAME)?
        {
            state.answer(&turn, answer);
        }
        if Instant::now() >= next_picture {
            let lines = view::lines(state, player.name(), terminal.screen());
            terminal.show(lines).map_err(broken)?;
            next_picture = Instant::now() + FRAME;
        }

        let until_picture = next_picture.saturating_duration_since(Instant::now());
        let patience = match state.next_move_after() {
            Some(delay) => delay.saturating_sub(last_move.elapsed()).min(until_picture),
            None if state.question().is_some() => Duration::ZERO,
            None => until_picture,
        };
        let keys = terminal.keys(patience).map_err(broken)?;
        for key in keys {
            if let Some(action) = keys::action(key, state.mode).filter(|_| state.ending().is_none())
            {
                state.apply(action);
            }
        }
        if state.next_move_after().is_some_and(|delay| last_move.elapsed() >= delay) {
            state.make_agents_move()?;
            last_move = Instant::now();
        }
    }
}
