//! Keeps each game's row of an evaluation, for a data frame.

use std::io;
use std::sync::Mutex;

use g2048_env::Size;
use g2048_eval::game_csv::GameRow;
use g2048_eval::{GameResult, Monitor};

use crate::waiting::Caller;

/// As dictionaries, so many take about 200 MB.
const MOST_ROWS: usize = 250_000;
const UNPOISONED: &str = "nothing panics under this lock";

pub struct Rows<'a> {
    caller: &'a Caller,
    /// Each as JSON; `None` once there are too many.
    kept: Mutex<Option<Vec<String>>>,
}

impl Rows<'_> {
    pub fn new(caller: &Caller) -> Rows<'_> {
        Rows { caller, kept: Some(Vec::new()).into() }
    }

    pub fn json(self) -> Option<String> {
        self.kept.into_inner().expect(UNPOISONED).map(|rows| format!("[{}]", rows.join(",")))
    }
}

impl Monitor for Rows<'_> {
    fn stopped(&self) -> bool {
        self.caller.stopped()
    }

    fn results(&self, agent: &str, _: Size, games: &[GameResult]) -> io::Result<()> {
        let mut kept = self.kept.lock().expect(UNPOISONED);
        kept.take_if(|rows| rows.len() + games.len() > MOST_ROWS);
        if let Some(rows) = &mut *kept {
            for game in games {
                rows.push(serde_json::to_string(&GameRow::new(agent, game))?);
            }
        }
        Ok(())
    }
}
