//! Matches the moves that a log states to the steps between its boards.

use super::stated::{Codes, LABELS, LARGE, Label, SPELLINGS, Spelling};
use crate::Direction;

/// The text before the first board, between two, or after the last.
#[derive(Clone, Copy, Default)]
pub struct Gap {
    /// A bit for each move that leads across it. A repeated board has none.
    pub ways: u8,
    pub codes: Codes,
}

/// One way to understand the stated moves.
#[derive(Clone, Copy)]
pub struct Match {
    channel: (Label, Spelling),
    /// How many gaps after its step a move is written: 1 beside the board that it led to, and -1
    /// above the board that it was made on.
    delay: isize,
    /// The codes of up, right, down and left.
    alphabet: [u8; 4],
    /// The steps with a stated move that fits them, and all those with one.
    agreed: usize,
    checked: usize,
    /// The last move is in a code that fits more than one direction.
    pub is_last_unclear: bool,
}

/// The usual ones come first. Programs number the moves in every order, from 0 or from 1.
fn alphabets(spelling: Spelling) -> Vec<[u8; 4]> {
    let mut alphabets = Vec::new();
    match spelling {
        Spelling::Name => alphabets.push(*b"urdl"),
        Spelling::Letter => alphabets.extend([*b"urdl", *b"wdsa"]),
        Spelling::Number => {
            for shifts in 0..=u8::MAX {
                let order = [0, 1, 2, 3].map(|place| (place + (shifts >> (2 * place) & 3)) % 4);
                if (0..4).all(|number| order.contains(&number)) {
                    alphabets.extend([b'0', b'1'].map(|first| order.map(|number| first + number)));
                }
            }
        }
    }
    alphabets
}

impl Match {
    fn code(&self, gap: &Gap) -> u8 {
        gap.codes[self.channel.0 as usize][self.channel.1 as usize]
    }

    /// The move that is stated for the step across a gap.
    pub fn direction(&self, gaps: &[Gap], index: usize) -> Option<Direction> {
        let code = self.code(gaps.get(index.checked_add_signed(self.delay)?)?);
        Some(Direction::ALL[self.alphabet.iter().position(|&known| known == code)?])
    }

    fn last(&self, gaps: &[Gap]) -> Option<Direction> {
        self.direction(gaps, gaps.len() - 1)
    }

    fn counted(mut self, gaps: &[Gap]) -> Match {
        for (index, gap) in gaps.iter().enumerate().filter(|(_, gap)| gap.ways != 0) {
            if let Some(direction) = self.direction(gaps, index) {
                self.checked += 1;
                self.agreed += usize::from(gap.ways >> direction.index() & 1);
            }
        }
        self
    }

    /// The way to understand a channel that fits most steps; `None` if it states no moves.
    fn best(gaps: &[Gap], channel: (Label, Spelling), delays: &[isize]) -> Option<Match> {
        let blank = Match {
            channel,
            delay: 0,
            alphabet: *b"urdl",
            agreed: 0,
            checked: 0,
            is_last_unclear: false,
        };
        let codes = || gaps.iter().map(|gap| blank.code(gap)).filter(|&code| code != 0);
        let (first, last) = (codes().next()?, codes().next_back()?);
        let may_count = last == LARGE || first < last && channel.0 != Label::Played;
        if channel.1 == Spelling::Number && may_count && codes().is_sorted() {
            return None;
        }
        let fit = |it: &Match| {
            let has_last = it.last(gaps).is_some() && (it.delay == 0 || it.checked > 0);
            (it.agreed, it.checked, has_last)
        };
        let (mut best, mut is_usual) = (blank.counted(gaps), true);
        for &delay in delays {
            for (place, alphabet) in alphabets(channel.1).into_iter().enumerate() {
                let other = Match { delay, alphabet, ..blank }.counted(gaps);
                if fit(&other) > fit(&best) {
                    (best, is_usual) = (other, place < 2);
                } else if fit(&other) == fit(&best) && delay == best.delay && !is_usual {
                    best.is_last_unclear |= other.last(gaps) != best.last(gaps);
                }
            }
        }
        Some(best)
    }

    /// Whether these are the moves that were played, so that one that does not fit is an error. The
    /// less its label says, the more of them must fit.
    fn is_believed(&self, steps: usize) -> bool {
        match self.channel {
            (Label::Played, _) | (Label::None, Spelling::Name) => {
                2 * self.checked > steps || steps == 0
            }
            (Label::Advice, _) => steps > 0 && self.agreed == steps,
            _ => steps > 0 && 4 * self.agreed >= 3 * steps,
        }
    }

    /// How a game's moves are stated, if they are.
    pub fn find(gaps: &[Gap]) -> Option<Match> {
        let steps = gaps.iter().filter(|gap| gap.ways != 0).count();
        for label in LABELS {
            for spelling in SPELLINGS {
                let best = Match::best(gaps, (label, spelling), &[0, 1, -1]);
                if best.is_some_and(|best| best.is_believed(steps)) {
                    return best;
                }
            }
        }
        // Only some of the boards may have a move.
        SPELLINGS
            .into_iter()
            .find_map(|spelling| Match::best(gaps, (Label::Played, spelling), &[0]))
    }
}
