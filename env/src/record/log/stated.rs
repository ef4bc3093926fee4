//! What the text between two boards says about a move.
//!
//! A log may name several directions there: the move, a hint, a menu, "3 lives left". So each is
//! filed in a channel, by its label and its spelling, and `matching` finds the channel with the moves.

use super::words::{Words, ends_in, has_any, is_number};
use crate::Direction;

/// Labels under which even a number is a move. Under `move` it is as often a count.
const ACTIONS: &str = "action act a direction dir key choice input command way";
const MOVES: &str = "move moved moving played pressed chose chosen swipe swiped slide slid arrow";
const EARLIER: &str = "last prev previous final";
const ADVICE: &str = "best hint suggested suggestion recommended optimal greedy legal valid available \
                      possible illegal invalid cannot can no";

/// How surely a label means the move that was played.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Played,
    None,
    Other,
    Advice,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Name,
    /// Or an arrow.
    Letter,
    Number,
}

pub const LABELS: [Label; 4] = [Label::Played, Label::None, Label::Other, Label::Advice];
pub const SPELLINGS: [Spelling; 3] = [Spelling::Name, Spelling::Letter, Spelling::Number];

/// By label and spelling, the last move named: one of `urdlwas`, a digit, or 0 for none.
pub type Codes = [[u8; SPELLINGS.len()]; LABELS.len()];

/// The code of any number too large to be a move.
pub const LARGE: u8 = b'9';
const LETTERS: &[u8] = b"urdlwas";

#[derive(Clone, Copy, Default)]
pub struct Stated {
    pub codes: Codes,
    /// A bit for each of the letters that a channel has had.
    seen: Codes,
    /// How many moves were named, hints aside.
    pub count: usize,
}

fn label_of(name: &str) -> Label {
    let is_move =
        has_any(name, MOVES) || ends_in(name, ACTIONS) || has_any(name, "action direction");
    match () {
        () if name.is_empty() => Label::None,
        () if has_any(name, ADVICE) => Label::Advice,
        () if is_move && !has_any(name, EARLIER) => Label::Played,
        () => Label::Other,
    }
}

fn spelling_of(word: &str) -> Option<(Spelling, u8)> {
    let of = |direction: Direction| LETTERS[direction.index()];
    if let Some(direction) = Direction::from_name(word) {
        return Some((Spelling::Name, of(direction)));
    }
    match *word.as_bytes() {
        [digit @ b'0'..=b'4'] => Some((Spelling::Number, digit)),
        _ if is_number(word) => Some((Spelling::Number, LARGE)),
        [letter] => Some((Spelling::Letter, letter.to_ascii_lowercase()))
            .filter(|it| LETTERS.contains(&it.1)),
        _ => Some((Spelling::Letter, of(Direction::from_arrow(word.chars().next()?)?))),
    }
}

impl Stated {
    pub fn is_played(&self) -> bool {
        self.codes[Label::Played as usize] != [0; 3]
    }

    pub fn add(&mut self, later: &Stated) {
        for (code, &new) in self.codes.as_flattened_mut().iter_mut().zip(later.codes.as_flattened())
        {
            *code = if new == 0 { *code } else { new };
        }
        self.count += later.count;
    }

    /// Notes a move that a board shows, by being its afterstate.
    pub fn shown(&mut self, direction: Direction) {
        self.codes[Label::None as usize][Spelling::Name as usize] = LETTERS[direction.index()];
    }

    fn note(&mut self, name: &str, spelling: Spelling, code: u8) {
        let label = match (label_of(name), spelling) {
            (label, Spelling::Number) if ends_in(name, ACTIONS) => label,
            (Label::Played, Spelling::Number) if ends_in(name, MOVES) => Label::Other,
            (label, Spelling::Number) if label != Label::None => return,
            (label, _) => label,
        };
        let (row, column) = (label as usize, spelling as usize);
        self.codes[row][column] = code;
        if let Some(bit) = LETTERS.iter().position(|&letter| letter == code) {
            self.count += usize::from(label != Label::Advice);
            self.seen[row][column] |= 1 << bit;
            // Four different ones are a menu.
            if self.seen[row][column].count_ones() == 4 {
                (self.codes[row][column], self.seen[row][column]) = (0, 0);
            }
        }
    }

    /// Reads a key's value, or a cell under its column's heading.
    pub fn field(&mut self, name: &str, value: &str) {
        let words = Words(value).take(3).count();
        let is_sentence = words > 2 || words > 1 && label_of(name) != Label::Played;
        let mut words = Words(value).map(|(word, _)| word).filter(|_| !is_sentence);
        if let Some((spelling, code)) = words.find_map(spelling_of)
            && (spelling != Spelling::Number || is_number(value) && is_whole(&value[1..]))
        {
            self.note(name, spelling, code);
        }
    }

    /// Reads a line of a transcript. A move's label is the words before it: those since the last
    /// number or move, leaving out any in round brackets.
    pub fn line(&mut self, line: &str) {
        let is_unanswered = matches!(line.trim_end().as_bytes(), [.., b':' | b'?' | b'>']);
        let (mut name, mut is_name_used, mut is_aside, mut at) = (0..0, false, false, 0);
        for (word, after) in Words(line) {
            let start = line.len() - after.len() - word.len();
            let gap = &line[at..start];
            is_aside = (is_aside || gap.contains('(')) && !gap.contains(')');
            at = start + word.len();
            // As in "choose a move", or "r to restart".
            let is_worded = || {
                let is_article =
                    word.eq_ignore_ascii_case("a") && !gap.contains(':') && !gap.contains('=');
                after.starts_with(" to ")
                    || is_article
                        && Words(after)
                            .next()
                            .is_some_and(|next| next.0.len() > 2 && !is_number(next.0))
            };
            let Some((spelling, code)) =
                spelling_of(word).filter(|_| word.len() > 1 || is_number(word) || !is_worded())
            else {
                if !is_aside {
                    name = if is_name_used || name.is_empty() { start } else { name.start }..at;
                    is_name_used = false;
                }
                continue;
            };
            let is_meant = match spelling {
                Spelling::Name => true,
                Spelling::Letter => !is_unanswered,
                Spelling::Number if name.is_empty() => {
                    Words(after).next().is_none() && !is_name_used
                }
                Spelling::Number => {
                    !(is_unanswered || is_aside || is_name_used || gap.ends_with('-'))
                        && is_whole(after)
                }
            };
            if is_meant {
                // A label is a few words, however long its line.
                let first = line.ceil_char_boundary(name.start.max(name.end.saturating_sub(40)));
                self.note(&line[first..name.end], spelling, code);
            }
            is_name_used |= !is_aside;
        }
    }
}

/// Whether the text after a number's digits adds no fraction to it.
fn is_whole(after: &str) -> bool {
    !after.strip_prefix('.').is_some_and(|decimals| is_number(decimals.trim_start_matches('0')))
}
