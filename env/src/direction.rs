//! The four moves, and sets of them.

use std::fmt;

/// A move. As a number: 0 up, 1 right, 2 down, 3 left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards the first row.
    Up,
    /// Towards the last column.
    Right,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
}

impl Direction {
    /// The directions in the order of their numbers.
    pub const ALL: [Direction; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The direction's number.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// `up`, `right`, `down` or `left`.
    pub fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self.index()]
    }

    /// `U`, `R`, `D` or `L`.
    pub fn letter(self) -> char {
        ['U', 'R', 'D', 'L'][self.index()]
    }

    /// Reads a direction's letter, in either case.
    pub fn from_letter(letter: char) -> Option<Direction> {
        Self::ALL.into_iter().find(|direction| direction.letter() == letter.to_ascii_uppercase())
    }

    /// Reads a direction's name or its point of the compass, in either case.
    pub(crate) fn from_name(word: &str) -> Option<Direction> {
        let names = ["up", "right", "down", "left", "north", "east", "south", "west"];
        let place = names.iter().position(|name| name.eq_ignore_ascii_case(word))?;
        Some(Self::ALL[place % 4])
    }

    pub(crate) fn from_arrow(sign: char) -> Option<Direction> {
        let place = "↑→↓←⬆➡⬇⬅▲▶▼◀⇧⇨⇩⇦".chars().position(|arrow| arrow == sign)?;
        Some(Self::ALL[place % 4])
    }

    /// Reads moves as names and letters, or as arrows. A character that is none comes as an error.
    pub fn read_all(mut text: &str) -> impl Iterator<Item = Result<Direction, char>> {
        // Between names, an arrow would mean "and then".
        let has_letters = text.bytes().any(|byte| byte.is_ascii_alphabetic());
        std::iter::from_fn(move || {
            let is_gap = |c: char| c.is_whitespace() || ",;[]\"'\u{fe0f}".contains(c);
            text = text.trim_start_matches(is_gap);
            let first = text.chars().next()?;
            let named = |length| Some((Self::from_name(text.get(..length)?)?, length));
            let (read, length) = match [2, 4, 5].into_iter().find_map(named) {
                Some((direction, length)) => (Some(direction), length),
                None if has_letters => (Self::from_letter(first), first.len_utf8()),
                None => (Self::from_arrow(first), first.len_utf8()),
            };
            text = &text[length..];
            Some(read.ok_or(first))
        })
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The moves that change a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Legal(pub(crate) u8);

impl Legal {
    /// Whether the move is legal.
    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction.index() & 1 == 1
    }

    /// Whether no move is legal.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of legal moves.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The legal moves, in the order of their numbers.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&direction| self.contains(direction))
    }

    /// One flag for each direction number.
    pub fn mask(self) -> [bool; 4] {
        Direction::ALL.map(|direction| self.contains(direction))
    }
}
