//! A game's review, in pieces between which the caller can report progress.

use g2048_agents::review::Review;
use g2048_env::Record;
use g2048_tables::Endgames;
use serde_json::{Value, json};

use crate::error::Error;
use crate::hints::Hints;

const MOVES_AT_ONCE: usize = 50;

/// A review of any record, and what has to be loaded for it.
pub fn start(text: &str) -> Result<(Review, Value), Error> {
    let record: Record = text.parse()?;
    let review = Review::new(&record, None)?;
    let end = record.env().board();
    let is_near = Endgames::is_near(end) || record.plies().any(|ply| Endgames::is_near(&ply.board));
    Ok((review, json!({"size": end.size(), "endgames": is_near})))
}

/// `{"progress"}`, and at the end `"review"` and `"record"` too.
pub fn advance(review: &mut Review, hints: &mut Hints) -> Result<Value, Error> {
    let rules = *review.record().env().rules();
    let agent = hints.agent(rules.size(), Some(rules.spawn_table()), Default::default());
    (0..MOVES_AT_ONCE).try_for_each(|_| review.judge_next(agent))?;
    let mut reply = json!({"progress": review.progress()});
    if review.next_board().is_none() {
        (reply["review"], reply["record"]) = (review.json(), review.record().json());
    }
    Ok(reply)
}
