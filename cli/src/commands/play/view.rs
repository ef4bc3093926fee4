//! The whole screen as lines of text, in the roomiest layout that fits.

use crossterm::style::{StyledContent, Stylize};
use g2048_agents::Answer;
use g2048_env::Direction;
use g2048_eval::numbers::grouped;

use super::state::{Mode, State};
use super::terminal::{Line, Screen};
use super::{board, keys};

/// What is left of 80 columns beside an 8x8 board. Every field has this width, even an empty one,
/// so that the layout depends only on the sizes of the board and the screen.
const FIELD: usize = 19;
const GAP: &str = "  ";

type Span = StyledContent<String>;

fn plain(text: impl Into<String>) -> Span {
    text.into().stylize()
}

pub fn width(line: &Line) -> usize {
    line.iter().map(|span| span.content().chars().count()).sum()
}

fn field(name: &str, value: &str) -> Span {
    plain(format!("{name}{value:>0$}", FIELD - name.len()))
}

fn progress(state: &State) -> Vec<Span> {
    let env = state.record.env();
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
            _ if !state.record.env().legal().contains(direction) => "illegal".to_owned(),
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
    let goal = state.record.env().rules().size().goal_tile();
    let (made, all) = (state.record.moves().len(), state.moves().len());
    if let Some(direction) = state.recorded_move() {
        return plain(format!("Move {} of {all}: {direction}.", made + 1));
    }
    match state.mode {
        _ if state.is_unsaved => plain("This game cannot be saved.").red().bold(),
        _ if state.record.env().terminated() => plain("Game over.").red().bold(),
        _ if state.skipping => plain("Skipping to the end..."),
        Mode::Viewing => plain("The record ends here."),
        Mode::Watching if !state.autoplay => plain("Paused."),
        Mode::Watching if state.has_won() => plain(format!("{goal} reached!")).green().bold(),
        _ if state.has_won() => plain(format!("{goal}: you win! Play on.")).green().bold(),
        _ => plain(""),
    }
}

/// As many spans on each line as fit.
fn wrapped(spans: impl IntoIterator<Item = Span>, room: usize) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for span in spans {
        match lines.last_mut() {
            Some(line) if width(line) + GAP.len() + span.content().len() <= room => {
                line.extend([plain(GAP), span]);
            }
            _ => lines.push(vec![span]),
        }
    }
    lines
}

fn beside(mut board: Vec<Line>, state: &State) -> Vec<Line> {
    let panel = [progress(state), hint(state)].concat();
    let blank = vec![plain(" ".repeat(width(&board[0])))];
    board.resize(board.len().max(panel.len()), blank);
    for (line, field) in board.iter_mut().zip(panel) {
        line.extend([plain(GAP), field]);
    }
    board
}

fn below(board: Vec<Line>, state: &State, room: usize) -> Vec<Line> {
    [board, wrapped(progress(state), room), wrapped(hint(state), room)].concat()
}

/// Cuts a line off at the edge of the screen.
fn clipped(line: Line, mut room: usize) -> Line {
    let clip = |span: Span| {
        let text: String = span.content().chars().filter(|c| !c.is_control()).take(room).collect();
        room -= text.chars().count();
        StyledContent::new(*span.style(), text)
    };
    line.into_iter().map(clip).collect()
}

pub fn lines(state: &State, agent: &str, screen: Screen) -> Vec<Line> {
    let env = state.record.env();
    let title = format!("game {}  {}", state.record.game(), env.rules().size());
    let title = vec![plain(title).bold(), plain(format!("{GAP}agent {agent}")).dim()];
    let help = wrapped(keys::help(state.mode).iter().map(|&key| plain(key).dim()), screen.width);
    let score = vec![plain(format!("score {}", grouped(env.score() as f64)))];

    let boards = board::CELLS.map(|cell| board::lines(env.board(), cell, screen.colour));
    let roomy = boards
        .iter()
        .flat_map(|board| [beside(board.clone(), state), below(board.clone(), state, screen.width)])
        .map(|body| (body, &help[..]));
    let bare = ([&boards[boards.len() - 1][..], &[score]].concat(), &[][..]);
    // The title and the notice take a line each.
    let fits = |(body, help): &(Vec<Line>, &[Line])| {
        body.len() + help.len() + 2 <= screen.height
            && body.iter().all(|line| width(line) <= screen.width)
    };
    let lines = match roomy.chain([bare]).find(fits) {
        Some((body, help)) => [&[title], &body[..], &[vec![notice(state)]], help].concat(),
        None => ["Too small.", "Enlarge it,", "or press q."].map(|text| vec![plain(text)]).into(),
    };
    lines.into_iter().take(screen.height).map(|line| clipped(line, screen.width)).collect()
}
