//! Which key does what.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use g2048_env::Direction;

use super::state::{Action, Ending, Mode};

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
        Mode::Watching => &["space pause", "+/- speed", "h values", "q skip to the end"],
    }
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
        _ if mode == Mode::Watching => return None,
        KeyCode::Char('q') => Action::End(Ending::Done),
        KeyCode::Up | KeyCode::Char('w') => Action::Move(Direction::Up),
        KeyCode::Right | KeyCode::Char('d') => Action::Move(Direction::Right),
        KeyCode::Down | KeyCode::Char('s') => Action::Move(Direction::Down),
        KeyCode::Left | KeyCode::Char('a') => Action::Move(Direction::Left),
        KeyCode::Backspace | KeyCode::Char('u') => Action::Undo,
        KeyCode::Char('n') => Action::NewGame,
        _ => return None,
    })
}
