//! The log of moves, progress, and the result.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use g2048_agents::Player;
use g2048_bot::{Event, GameRecord};
use g2048_eval::report::Table;
use g2048_files::AtomicFile;
use serde_json::{Value, json};

use crate::commands::introduce;
use crate::failure::{Failure, Outcome};
use crate::output::{note, say, say_json};

const PROGRESS_EVERY: Duration = Duration::from_secs(10);

pub struct Reporter<'a> {
    player: &'a Player,
    /// A log that fails does not stop a game in progress; its error comes at the end.
    log: io::Result<Option<AtomicFile>>,
    games: u64,
    /// When the first board was read.
    start: Option<Instant>,
    last_progress: Instant,
}

impl<'a> Reporter<'a> {
    pub fn new(player: &'a Player, log: Option<AtomicFile>, games: u64) -> Reporter<'a> {
        Reporter { player, log: Ok(log), games, start: None, last_progress: Instant::now() }
    }

    pub fn tell(&mut self, event: Event, number: u64, game: &GameRecord) {
        let place = format!("game {number} of {}, move {}", self.games, game.moves);
        match event {
            Event::Started if self.start.is_none() => {
                self.start = Some(Instant::now());
                introduce(self.player, self.player.rules_on(game.board.size()));
            }
            Event::Moved { from, direction, reward } => self.write(&json!({
                "game": number, "board": from, "move": direction.name(),
                "reward": reward, "score": game.score,
            })),
            Event::Mismatched => note(format!(
                "warning: {place}: the rules did not predict {}; the score may be off from here",
                game.board.to_line()
            )),
            _ => {}
        }
        if self.last_progress.elapsed() >= PROGRESS_EVERY {
            self.last_progress = Instant::now();
            note(format!("{place}: score {}, top tile {}", game.score, game.board.max_tile()));
        }
    }

    fn write(&mut self, line: &Value) {
        if let Ok(Some(log)) = &mut self.log
            && let Err(error) = writeln!(log, "{line}").and_then(|()| log.flush())
        {
            self.log = Err(error);
        }
    }

    /// Does nothing if play never began, which leaves an older log in its place.
    pub fn finish(self, games: &[GameRecord], json: bool) -> Outcome {
        let Some(start) = self.start else { return Ok(()) };
        let seconds = start.elapsed().as_secs_f64();
        let logged = self.log.and_then(|log| log.map_or(Ok(()), AtomicFile::commit));
        let moves: u64 = games.iter().map(|game| game.moves).sum();
        if json {
            let games: Vec<Value> = games.iter().map(game_json).collect();
            say_json(&json!({"games": games, "moves": moves, "seconds": seconds}))?;
        } else {
            let last = games.last().map(|game| game.board.to_string()).unwrap_or_default();
            let rate = moves as f64 / seconds;
            say(format!(
                "{last}\n\n{}\n{moves} moves in {seconds:.1} s, {rate:.1} a second",
                table(games)
            ))?;
        }
        logged.map_err(Failure::writing)
    }
}

fn game_json(game: &GameRecord) -> Value {
    json!({
        "board": game.board, "score": game.score, "max_tile": game.board.max_tile(),
        "moves": game.moves, "won": game.is_won(), "mismatches": game.mismatches,
        "ending": game.ending.name(),
    })
}

fn table(games: &[GameRecord]) -> String {
    let mut table = Table::default();
    table.column("ending", games, |game| game.ending.name().to_owned());
    table.column("score", games, |game| game.score.to_string());
    table.column("top tile", games, |game| game.board.max_tile().to_string());
    table.column("moves", games, |game| game.moves.to_string());
    table.column("mismatches", games, |game| game.mismatches.to_string());
    table.text()
}
