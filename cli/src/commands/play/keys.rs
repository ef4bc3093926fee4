//! Which key does what.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use g2048_env::Direction;

use super::state::{Action, Ending, Mode, Seek};

/// The moves that the up and down keys pass, and those that the page keys pass.
const STRIDE: isize = 10;
const PAGE: isize = 100;

pub fn help(mode: Mode) -> &'static [&'static str] {
    match mode {
        Mode::Playing => &[
            "arrows/wasd move",
            "u undo",
            "h hint",
            "space autoplay",
            "+/- speed",
            "n new",
            "q quit",
        ],
        Mode::Watching => {
            &["space pause", "arrows/0-9 seek", "+/- speed", "h values", "q skip to the end"]
        }
        Mode::Viewing => {
            &["arrows step", "0-9/end seek", "space play", "+/- speed", "h values", "q quit"]
        }
    }
}

fn seek(code: KeyCode) -> Option<Seek> {
    Some(match code {
        KeyCode::Left => Seek::By(-1),
        KeyCode::Right => Seek::By(1),
        KeyCode::Up => Seek::By(-STRIDE),
        KeyCode::Down => Seek::By(STRIDE),
        KeyCode::PageUp => Seek::By(-PAGE),
        KeyCode::PageDown => Seek::By(PAGE),
        KeyCode::Home => Seek::Tenths(0),
        KeyCode::End => Seek::Tenths(10),
        KeyCode::Char(digit) => Seek::Tenths(digit.to_digit(10)? as usize),
        _ => return None,
    })
}

pub fn action(key: KeyEvent, mode: Mode) -> Option<Action> {
    // Windows reports releases too.
    if key.kind == KeyEventKind::Release {
        return None;
    }
    let code = match key.code {
        KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
        code => code,
    };
    // In raw mode Ctrl-C is a key, and raises no signal.
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return (code == KeyCode::Char('c')).then_some(Action::End(Ending::Interrupted));
    }
    Some(match code {
        KeyCode::Char(' ') => Action::ToggleAutoplay,
        KeyCode::Char('+' | '=') => Action::Faster,
        KeyCode::Char('-' | '_') => Action::Slower,
        KeyCode::Char('h' | '?') => Action::ToggleHint,
        KeyCode::Char('q') if mode == Mode::Watching => Action::Skip,
        KeyCode::Char('q') => Action::End(Ending::Done),
        _ if mode != Mode::Playing => Action::Seek(seek(code)?),
        KeyCode::Up | KeyCode::Char('w') => Action::Move(Direction::Up),
        KeyCode::Right | KeyCode::Char('d') => Action::Move(Direction::Right),
        KeyCode::Down | KeyCode::Char('s') => Action::Move(Direction::Down),
        KeyCode::Left | KeyCode::Char('a') => Action::Move(Direction::Left),
        KeyCode::Backspace | KeyCode::Char('u') => Action::Undo,
        KeyCode::Char('n') => Action::NewGame,
        _ => return None,
    })
}
