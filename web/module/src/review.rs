//! A game's review, in pieces between which the caller can report progress.

use std::fmt;

use g2048_agents::Agent;
use g2048_agents::review::Review;
use g2048_env::Record;
use g2048_tables::Endgames;
use serde_json::{Value, json};

use crate::error::Error;
use crate::hints::Hints;

const MOVES_AT_ONCE: usize = 50;

pub struct Reviewing {
    review: Review,
    /// Made once the model has been loaded.
    agent: Option<Box<dyn Agent>>,
}

impl Reviewing {
    /// A review of any record, and what has to be loaded for it.
    pub fn start(text: &str) -> Result<(Reviewing, Value), Error> {
        let record: Record = text.parse()?;
        let review = Review::new(&record, None)?;
        let end = *record.env().board();
        let mut boards = record.plies().map(|ply| ply.board).chain([end]);
        let is_near = boards.any(|board| Endgames::is_near(&board));
        Ok((Reviewing { review, agent: None }, json!({"size": end.size(), "endgames": is_near})))
    }

    /// `{"progress"}`, and at the end `"review"` and `"record"` too.
    pub fn advance(&mut self, hints: &Hints) -> Result<impl fmt::Display + use<'_>, Error> {
        let Reviewing { review, agent } = self;
        let agent = agent.get_or_insert_with(|| hints.reviewer(review.record()));
        (0..MOVES_AT_ONCE).try_for_each(|_| review.judge_next(agent.as_mut()))?;
        Ok(fmt::from_fn(|f| {
            write!(f, r#"{{"progress":{}"#, review.progress())?;
            if review.next_board().is_none() {
                write!(f, r#","review":{},"record":{}"#, review.json(), review.record())?;
            }
            f.write_str("}")
        }))
    }
}
