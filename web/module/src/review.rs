//! A game's review, in pieces between which the caller can report progress.

use std::fmt;

use g2048_agents::review::{Review, Reviewer};
use g2048_env::Record;
use g2048_tables::Endgames;
use serde_json::{Value, json};

use crate::error::Error;
use crate::hints::Hints;

const MOVES_AT_ONCE: usize = 50;

pub struct Reviewing {
    review: Review,
    /// Made once the model has been loaded.
    reviewer: Option<Reviewer>,
}

impl Reviewing {
    /// A review of any record, and what has to be loaded for it.
    pub fn start(text: &str) -> Result<(Reviewing, Value), Error> {
        let record: Record = text.parse()?;
        let review = Review::new(&record, None)?;
        let end = *record.env().board();
        let mut boards = record.plies().map(|ply| ply.board).chain([end]);
        let is_near = boards.any(|board| Endgames::is_near(&board));
        Ok((Reviewing { review, reviewer: None }, json!({"size": end.size(), "endgames": is_near})))
    }

    /// `{"progress", "done"}`. The first result and the final one add `"review"` and `"record"`.
    pub fn advance(&mut self, hints: &Hints) -> Result<impl fmt::Display + use<'_>, Error> {
        let Reviewing { review, reviewer } = self;
        let reviewer =
            reviewer.get_or_insert_with(|| hints.reviewer(*review.record().env().rules()));
        let results = |review: &Review| (review.has_first_result(), review.is_done());
        let before = results(review);
        for _ in 0..MOVES_AT_ONCE {
            if results(review) == before {
                review.advance(reviewer)?;
            }
        }
        Ok(fmt::from_fn(move |f| {
            write!(f, r#"{{"progress":{},"done":{}"#, review.progress(), review.is_done())?;
            if review.is_done() || results(review) != before {
                write!(f, r#","review":{},"record":{}"#, review.json(), review.record())?;
            }
            f.write_str("}")
        }))
    }
}
