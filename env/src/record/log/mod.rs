//! A program's log: a sequence of boards, among which moves may be stated.
//!
//! The boards decide the game. A container (`table`, `brackets` or `lines`) only hands them to a
//! `chain`, with the words around them. What the text leaves open, the rules of the game settle:
//! where a board ends, which columns are cells, where a game starts, whether a move stands before or
//! after its board, and what its number means.

mod brackets;
mod chain;
mod entry;
mod lines;
mod matching;
mod stated;
mod table;
mod words;

use self::chain::Chain;
pub use self::chain::Reading;
use self::entry::MOST_CELLS;
use super::RecordError;
use super::context::Context;
use crate::notation::without_colours;

pub fn read(text: &str, context: Context) -> Reading {
    let uncoloured = text.contains('\x1b').then(|| without_colours(text));
    let text = uncoloured.as_deref().unwrap_or(text);
    let attempt = |read: &dyn Fn(&mut Chain) -> Result<(), RecordError>| {
        let mut chain = Chain::new(context);
        let read = read(&mut chain);
        chain.finish(read)
    };
    let table = attempt(&|chain| table::read(text, chain));
    if table.has_moves() || table.is_certain {
        return table;
    }
    let bracketed = attempt(&|chain| brackets::read(text, chain));
    if bracketed.is_certain {
        return bracketed;
    }
    let cuts = lines::Cut::all().map(|cut| attempt(&|chain| lines::read(text, cut, chain)));
    likeliest(table, &mut [bracketed].into_iter().chain(cuts))
}

/// The first reading that follows the game as far as any other did, or else the best miss.
fn likeliest(mut miss: Reading, readings: &mut dyn Iterator<Item = Reading>) -> Reading {
    let mut single: Option<Reading> = None;
    for reading in readings {
        // The rows of one usual board may, by chance, follow each other as 2x2 boards.
        if single.as_ref().is_some_and(|single| single.is_usual) && !reading.is_usual {
            continue;
        }
        match (reading.is_whole, reading.has_moves()) {
            (true, true) if reading.links >= miss.links => return reading,
            // So many cells are not the rows of one board.
            (true, false) if reading.cells > MOST_CELLS && !miss.has_moves() => return reading,
            (true, false) if single.is_none() => single = Some(reading),
            (false, _) if reading.standing() > miss.standing() => miss = reading,
            _ => {}
        }
    }
    // Two usual boards that no move joins also read as one tall board, which is hardly meant.
    let is_broken =
        miss.has_moves() || miss.is_usual && matches!(miss.game, Err(RecordError::Move(_)));
    single.filter(|_| !is_broken).unwrap_or(miss)
}
