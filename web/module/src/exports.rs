//! The functions that JavaScript calls.
//!
//! The caller writes its input where [`reserve`] says, and calls an operation. That returns the
//! address of its reply, which is [`reply_length`] bytes of JSON: `{"ok": ...}` or
//! `{"error": message}`. Both buffers stay Rust's own, so no pointer is ever taken on trust.

use std::cell::RefCell;

use g2048_env::{Grid, Record};
use serde_json::{Value, from_slice, json};

use crate::error::Error;
use crate::game;
use crate::hints::{Hints, Question};
use crate::review::Reviewing;

#[derive(Default)]
struct State {
    input: Vec<u8>,
    reply: String,
    hints: Hints,
    game: Option<Record>,
    review: Option<Reviewing>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

#[cfg(target_family = "wasm")]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since some fixed moment.
    safe fn now() -> f64;
}

fn reply(operation: impl FnOnce(&mut State, &[u8]) -> Result<Value, Error>) -> *const u8 {
    reply_in_text(|state, input| {
        operation(state, input).map(|value| format!(r#"{{"ok":{value}}}"#))
    })
}

/// The operation writes its whole reply.
fn reply_in_text(operation: impl FnOnce(&mut State, &[u8]) -> Result<String, Error>) -> *const u8 {
    STATE.with_borrow_mut(|state| {
        // Taken, so that a model's file is freed once it has been read.
        let input = std::mem::take(&mut state.input);
        let refusal = |error: Error| json!({"error": error.to_string()}).to_string();
        state.reply = operation(state, &input).unwrap_or_else(refusal);
        state.reply.as_ptr()
    })
}

/// Makes room for the next operation's input.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        state.input = vec![0; length];
        state.input.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn reply_length() -> usize {
    STATE.with_borrow(|state| state.reply.len())
}

/// Takes a `.hint` file, which then waits for [`use_model`].
#[unsafe(no_mangle)]
extern "C" fn read_model() -> *const u8 {
    reply(|state, input| state.hints.read(input).map(|()| Value::Null))
}

/// Takes the size that the model just read has to be for, or null for any.
#[unsafe(no_mangle)]
extern "C" fn use_model() -> *const u8 {
    reply(|state, input| state.hints.accept(from_slice(input)?).map(|()| Value::Null))
}

/// Takes a size whose model is joined to tables.
#[unsafe(no_mangle)]
extern "C" fn expect_endgames() -> *const u8 {
    reply(|state, input| {
        state.hints.expect_endgames(from_slice(input)?);
        Ok(Value::Null)
    })
}

/// Takes the `.endgames` file of such a size.
#[unsafe(no_mangle)]
extern "C" fn read_endgames() -> *const u8 {
    reply(|state, input| state.hints.read_endgames(input).map(|()| Value::Null))
}

/// Checks a [`Question`], and replies with what to load first: `{"size", "endgames"}`.
#[unsafe(no_mangle)]
extern "C" fn check_question() -> *const u8 {
    reply(|_, input| Ok(Hints::needs(&Question::read(input)?)))
}

/// Answers a [`Question`].
#[unsafe(no_mangle)]
extern "C" fn hint() -> *const u8 {
    #[cfg(target_family = "wasm")]
    g2048_agents::search::set_clock(|| std::time::Duration::from_secs_f64(now() / 1e3));
    reply(|state, input| Ok(state.hints.answer(&Question::read(input)?)))
}

/// Takes a board as text, and replies with its rows.
#[unsafe(no_mangle)]
extern "C" fn read_board() -> *const u8 {
    reply(|_, input| Ok(json!(from_slice::<String>(input)?.parse::<Grid>()?)))
}

/// Takes a record's bytes, and replies as [`check_question`] does.
#[unsafe(no_mangle)]
extern "C" fn start_review() -> *const u8 {
    reply(|state, input| {
        let text =
            Record::latin1_replay(input).unwrap_or_else(|| String::from_utf8_lossy(input).into());
        let (review, needs) = Reviewing::start(&text)?;
        state.review = Some(review);
        Ok(needs)
    })
}

/// Judges some more moves.
#[unsafe(no_mangle)]
extern "C" fn advance_review() -> *const u8 {
    reply_in_text(|state, _| {
        let progress = state.review.as_mut().ok_or(Error::NoGame)?.advance(&state.hints)?;
        Ok(format!(r#"{{"ok":{progress}}}"#))
    })
}

/// Takes a record, and replies with the position after its moves. If it is refused, the game
/// before goes on.
#[unsafe(no_mangle)]
extern "C" fn start_game() -> *const u8 {
    reply(|state, input| {
        let record: Record = String::from_utf8_lossy(input).parse()?;
        game::check_letters(&from_slice(input)?, &record)?;
        Ok(game::position(state.game.insert(record)))
    })
}

/// Takes a move's letter, and replies with what happened, or null for an illegal move.
#[unsafe(no_mangle)]
extern "C" fn step() -> *const u8 {
    reply(|state, input| {
        let record = state.game.as_mut().ok_or(Error::NoGame)?;
        Ok(game::step(record, from_slice(input)?).into())
    })
}

/// Takes the last move back, and replies with the position.
#[unsafe(no_mangle)]
extern "C" fn undo() -> *const u8 {
    reply(|state, _| {
        let record = state.game.as_mut().ok_or(Error::NoGame)?;
        record.undo();
        Ok(game::position(record))
    })
}
