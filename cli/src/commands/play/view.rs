//! What is shown of a game.

use crossterm::style::Stylize;
use g2048_agents::Answer;
use g2048_env::Direction;
use g2048_eval::numbers::grouped;

use super::keys;
use super::layout::{GAP, Page, Span, field, plain};
use super::state::{Mode, State};
use super::terminal::{Line, Screen};

fn progress(state: &State) -> Vec<Span> {
    let env = state.env();
    let delay = match state.delay.as_millis() {
        0 => "none".to_owned(),
        milliseconds => format!("{milliseconds} ms"),
    };
    vec![
        field("score", &grouped(env.score() as f64)).bold(),
        field("moves", &grouped(env.moves() as f64)),
        field("autoplay", if state.autoplay { "on" } else { "off" }),
        field("delay", &delay),
    ]
}

/// A move's chance of the next tile, or else its value.
fn worth(answer: &Answer, direction: Direction) -> Option<String> {
    // Odds would not fit the field, and four decimals show any estimate to be short of certain.
    let chance = answer.chance(direction).map(|it| format!("{:.4}%", 100.0 * it.chance));
    chance.or(answer.unit.zip(answer.value(direction)).map(|(unit, value)| unit.format(value)))
}

fn hint(state: &State) -> Vec<Span> {
    let entry = |direction: Direction| {
        if !state.hints {
            return field("", "");
        }
        let value = match state.advice().and(state.latest()) {
            _ if !state.env().legal().contains(direction) => "illegal".to_owned(),
            Some(answer) => worth(answer, direction).unwrap_or("-".to_owned()),
            None => "...".to_owned(),
        };
        if state.advice().is_some_and(|advice| advice.direction == direction) {
            field(&format!("> {direction}"), &value).green().bold()
        } else {
            field(&format!("  {direction}"), &value)
        }
    };
    let title = |answer: &Answer| match answer.best_chance() {
        Some(_) => Some(format!("chance of {}", answer.next_tile())),
        None => answer.unit_name(),
    };
    let title = state.latest().filter(|_| state.hints).and_then(title).unwrap_or_default();
    [field("", &title).dim()].into_iter().chain(Direction::ALL.map(entry)).collect()
}

fn notice(state: &State) -> Span {
    let goal = state.env().rules().size().goal_tile();
    let (made, all) = (state.made(), state.record.moves().len());
    if let Some(direction) = state.recorded_move() {
        return plain(format!("Move {} of {all}: {direction}.", made + 1));
    }
    match state.mode {
        _ if state.is_unsaved => plain("This game cannot be saved.").red().bold(),
        _ if state.env().terminated() => plain("Game over.").red().bold(),
        _ if state.skipping => plain("Skipping to the end..."),
        Mode::Viewing => plain("The record ends here."),
        Mode::Watching if !state.autoplay => plain("Paused."),
        Mode::Watching if state.has_won() => plain(format!("{goal} reached!")).green().bold(),
        _ if state.has_won() => plain(format!("{goal}: you win! Play on.")).green().bold(),
        _ => plain(""),
    }
}

pub fn lines(state: &State, agent: &str, screen: Screen) -> Vec<Line> {
    let env = state.env();
    let title = format!("game {}  {}", state.record.game(), env.rules().size());
    let page = Page {
        title: vec![plain(title).bold(), plain(format!("{GAP}agent {agent}")).dim()],
        board: *env.board(),
        panels: [progress(state), hint(state)],
        brief: plain(format!("score {}", grouped(env.score() as f64))),
        notices: vec![notice(state)],
        help: keys::help(state.mode),
    };
    page.lines(screen)
}
