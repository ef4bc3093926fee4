//! A drill on the screen and keys of `play`.

use crossterm::style::Stylize;
use g2048_eval::numbers::percent;

use super::deck::MISTAKES;
use super::report::{self, Summary};
use super::round::{Round, Standing};
use super::session::Session;
use crate::commands::play::layout::{Page, field, plain};
use crate::commands::play::{Action, Ending, FRAME, Mode, Terminal, broken, is_interactive, keys};
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;

const HELP: &[&str] = &["arrows/wasd move", "u retry the last miss", "n next", "q quit"];

/// Runs until the person leaves, or the last miss is mended. The terminal is restored on return.
pub fn run(session: &mut Session) -> Outcome {
    let interrupt = Interrupt::catch()?;
    let mut terminal = Terminal::enter().map_err(broken)?;
    while let Some(round) = &session.round {
        if interrupt.is_set() || !is_interactive() {
            return Err(Failure::Interrupted);
        }
        terminal.show(page(session, round).lines(terminal.screen())).map_err(broken)?;
        for key in terminal.keys(FRAME).map_err(broken)? {
            match keys::action(key, Mode::Playing) {
                Some(Action::Move(way)) => _ = session.play(way)?,
                Some(Action::Undo) => _ = session.retry(),
                Some(Action::NewGame) => session.next()?,
                Some(Action::End(Ending::Done)) => return Ok(()),
                Some(Action::End(Ending::Interrupted)) => return Err(Failure::Interrupted),
                _ => {}
            }
        }
    }
    Ok(())
}

fn page(session: &Session, round: &Round) -> Page {
    let name = &session.deck.name;
    let charted =
        Summary::of(session.progress(), if round.asked.is_some() { MISTAKES } else { name });
    let accuracy = round.tally(name).map_or("-".to_owned(), |tally| percent(tally.accuracy));
    let now = vec![
        field("moves", &round.record.moves().len().to_string()),
        field("misses", &round.misses().count().to_string()),
        field("accuracy", &accuracy).bold(),
    ];
    let earlier = vec![
        field("misses kept", &charted.kept.to_string()),
        field("accuracy by round", "").dim(),
        field("", &charted.chart()),
    ];
    let mut sentences = round.latest.iter().flat_map(report::verdict);
    let [graded, reason] = [(); 2].map(|()| plain(sentences.next().unwrap_or_default()));
    let has_missed = round.latest.is_some_and(|verdict| verdict.is_miss());
    let standing = report::standing(round).unwrap_or_default();
    let standing = match round.standing() {
        Standing::Open => plain(standing),
        Standing::Done => plain(standing + " Press n for the next.").green().bold(),
        Standing::Lost => plain(standing).red().bold(),
    };
    Page {
        title: vec![
            plain(report::task(round)).bold(),
            plain(format!("  drill {name}  agent {}", session.player.name())).dim(),
        ],
        board: *round.board(),
        panels: [now, earlier],
        brief: plain(format!("accuracy {accuracy}")),
        notices: vec![if has_missed { graded.red().bold() } else { graded }, reason, standing],
        help: HELP,
    }
}
