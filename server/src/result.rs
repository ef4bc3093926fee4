//! A daily game as it is sent, and as its replay leaves it.

use std::time::SystemTime;

use g2048_env::{Record, Rules};
use hyper::StatusCode;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::Day;
use crate::refusal::Refusal;

pub const MAX_MOVES: usize = 100_000;
const LONGEST_ID: usize = 64;
/// The time is the sender's word, so one claim must not be able to swamp a day's mean.
const MOST_SECONDS: f64 = 86_400.0;

/// The body of `POST /api/daily`.
#[derive(Deserialize)]
pub struct Claim {
    day: String,
    moves: String,
    seconds: f64,
    /// Drawn at random by a browser, anew for each day.
    id: Option<String>,
}

/// What is counted of a legal game.
pub struct Verified {
    pub day: Day,
    /// The same for a result that must not count again.
    pub receipt: [u8; 16],
    pub score: u32,
    pub max_tile: u32,
    pub seconds: u32,
}

impl Claim {
    pub fn verify(&self, now: SystemTime) -> Result<Verified, Refusal> {
        let day: Day = self.day.parse().map_err(Refusal::malformed)?;
        if self.seconds < 0.0 {
            return Err(Refusal::malformed("`seconds` is below 0"));
        }
        if self.id.as_ref().is_some_and(|id| !(1..=LONGEST_ID).contains(&id.len())) {
            return Err(Refusal::malformed(format!("`id` takes 1 to {LONGEST_ID} bytes")));
        }
        if self.moves.len() > MAX_MOVES {
            let cause = format!("a ranked game has at most {MAX_MOVES} moves");
            return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause));
        }
        let today = Day::at(now);
        if !(today.less(1)..=Day::latest_open(now)).contains(&day) {
            return Err(Refusal::not_open(day, today));
        }
        let mut record = Record::new(Rules::default(), day.game());
        record.play(&self.moves).map_err(Refusal::unacceptable)?;
        if record.moves().is_empty() {
            return Err(Refusal::unacceptable("the game has no moves"));
        }
        Ok(Verified {
            day,
            receipt: self.receipt(day, &record),
            // No 4x4 game scores 2^22.
            score: record.env().score() as u32,
            max_tile: record.env().board().max_tile() as u32,
            seconds: self.seconds.min(MOST_SECONDS).round() as u32,
        })
    }

    /// Without an id, a retry is known by its moves and its time.
    fn receipt(&self, day: Day, record: &Record) -> [u8; 16] {
        let text = match &self.id {
            Some(id) => format!("{day} id {id}"),
            None => format!("{day} game {} {}", self.seconds, record.letters()),
        };
        Sha256::digest(text).as_chunks().0[0]
    }
}
