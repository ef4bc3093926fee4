//! The whole screen as lines of text, in the roomiest layout that fits.

use crossterm::style::{StyledContent, Stylize};
use g2048_env::Grid;

use super::board;
use super::terminal::{Line, Screen};

/// What is left of 80 columns beside an 8x8 board. Every field has this width, even an empty one,
/// so that the layout depends only on the sizes of the board and the screen.
const FIELD: usize = 19;
pub const GAP: &str = "  ";

pub type Span = StyledContent<String>;

pub fn plain(text: impl Into<String>) -> Span {
    text.into().stylize()
}

pub fn width(line: &Line) -> usize {
    line.iter().map(|span| span.content().chars().count()).sum()
}

pub fn field(name: &str, value: &str) -> Span {
    plain(format!("{name}{value:>0$}", FIELD - name.len()))
}

/// As many spans on each line as fit.
fn wrapped(spans: impl IntoIterator<Item = Span>, room: usize) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for span in spans {
        match lines.last_mut() {
            Some(line) if width(line) + GAP.len() + span.content().chars().count() <= room => {
                line.extend([plain(GAP), span]);
            }
            _ => lines.push(vec![span]),
        }
    }
    lines
}

fn beside(mut board: Vec<Line>, panel: Vec<Span>) -> Vec<Line> {
    let blank = vec![plain(" ".repeat(width(&board[0])))];
    board.resize(board.len().max(panel.len()), blank);
    for (line, field) in board.iter_mut().zip(panel) {
        line.extend([plain(GAP), field]);
    }
    board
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

/// What there is to show.
pub struct Page {
    pub title: Line,
    pub board: Grid,
    /// Groups of [fields](field), which go beside the board or below it.
    pub panels: [Vec<Span>; 2],
    /// What stands for them on a small screen.
    pub brief: Span,
    /// A line each.
    pub notices: Vec<Span>,
    pub help: &'static [&'static str],
}

impl Page {
    pub fn lines(self, screen: Screen) -> Vec<Line> {
        let help = wrapped(self.help.iter().map(|&key| plain(key).dim()), screen.width);
        let below = self.panels.clone().map(|panel| wrapped(panel, screen.width)).concat();
        let notices: Vec<Line> = self.notices.into_iter().map(|notice| vec![notice]).collect();

        let boards = board::CELLS.map(|cell| board::lines(&self.board, cell, screen.colour));
        let roomy = boards
            .iter()
            .flat_map(|board| {
                [beside(board.clone(), self.panels.concat()), [&board[..], &below].concat()]
            })
            .map(|body| (body, &help[..]));
        let bare = ([&boards[boards.len() - 1][..], &[vec![self.brief]]].concat(), &[][..]);
        let fits = |(body, help): &(Vec<Line>, &[Line])| {
            1 + body.len() + notices.len() + help.len() <= screen.height
                && body.iter().all(|line| width(line) <= screen.width)
        };
        let lines = match roomy.chain([bare]).find(fits) {
            Some((body, help)) => [&[self.title], &body[..], &notices, help].concat(),
            None => {
                ["Too small.", "Enlarge it,", "or press q."].map(|text| vec![plain(text)]).into()
            }
        };
        lines.into_iter().take(screen.height).map(|line| clipped(line, screen.width)).collect()
    }
}
