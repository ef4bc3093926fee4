//! Boards from text, under the flags of `hint`.

use std::cell::Cell;

use g2048_env::notation::{self, Options, ParseError};
use g2048_env::{Grid, GridError, Size};

use crate::failure::{Failure, Outcome};
use crate::output::note;

pub struct Reader {
    options: Options,
    /// It settles a shape that the text leaves open.
    model_size: Option<Size>,
    /// The last size that the user was told of.
    mentioned: Cell<Option<Size>>,
}

impl Reader {
    pub fn new(options: Options, model_size: Option<Size>) -> Reader {
        Reader { options, model_size, mentioned: Cell::new(None) }
    }

    pub fn parse(&self, text: &str) -> Outcome<Grid> {
        let mut options = self.options;
        match notation::parse(text, &options) {
            Err(ParseError::NeedsSize(_) | ParseError::Ambiguous { .. })
                if self.model_size.is_some() =>
            {
                options.size = self.model_size;
                notation::parse(text, &options)
            }
            parsed => parsed,
        }
        .map_err(Failure::input)
    }

    /// Refuses another size than `--size`, and mentions an unusual one that nobody asked for.
    pub fn check_size(&self, board: Grid) -> Outcome<Grid> {
        let found = board.size();
        if let Some(expected) = self.options.size.filter(|&size| size != found) {
            return Err(Failure::input(GridError::OtherSize { found, expected }));
        }
        let is_news = self.mentioned.replace(Some(found)) != Some(found);
        if is_news && self.options.size.or(self.model_size).is_none() {
            notation::size_notice(found)
                .into_iter()
                .for_each(|notice| note(format!("note: {notice}")));
        }
        Ok(board)
    }
}
