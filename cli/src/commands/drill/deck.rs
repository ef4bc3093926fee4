//! What there is to practise: a shipped set, a position set, or the player's own misses.

use std::collections::VecDeque;
use std::fs::File;
use std::path::Path;

use g2048_agents::Player;
use g2048_env::{Record, Starts};
use g2048_eval::Monitor;
use g2048_files::{Opened, Reading, Source, read_positions, record_text};

use super::progress::{Miss, Progress};
use crate::commands::games::CellFlags;
use crate::failure::{Failure, Outcome};
use crate::watch::Watch;

/// The shipped sets, with what they hold.
pub const SHIPPED: [(&str, &str); 4] = [
    ("2048", "the last stretch to 2048"),
    ("block", "endgames in a block"),
    ("snake", "endgames in a snake"),
    ("broken", "a formation that has just broken"),
];
/// The set of all kept misses.
pub const MISTAKES: &str = "mistakes";

pub struct Deck {
    /// What its progress is kept under.
    pub name: String,
    /// The boards that are played to their goal.
    pub starts: Option<Starts>,
    /// Those that ask for one good move, in the order in which they come back.
    pub misses: VecDeque<Miss>,
}

impl Deck {
    pub fn open(source: &str, cells: CellFlags, player: &Player, kept: &Progress) -> Outcome<Deck> {
        let path = Path::new(source);
        // A link can be as long as its game.
        let name = format!("{:.40}", path.file_name().unwrap_or_default().to_string_lossy());
        let is_own = |miss: &&Miss| source == MISTAKES || miss.set == name;
        let misses = kept.misses.iter().filter(is_own).cloned().collect();
        let mut deck = Deck { name, starts: shipped(source), misses };
        if deck.starts.is_some() || source == MISTAKES {
            return Ok(deck);
        }
        let reading = Reading {
            exponents: cells.exponents,
            hex_order: cells.hex_order,
            ..Reading::default()
        };
        let games = match Source::open(source).and_then(|source| reading.games(&source)) {
            Ok(games) => games,
            Err(cause) if !path.exists() => {
                let sets = SHIPPED.map(|set| set.0).join(", ");
                return Err(Failure::input(format!("{cause}; the sets are {sets} and {MISTAKES}")));
            }
            Err(cause) if has_moves(path) => return Err(Failure::Input(cause)),
            Err(_) => Vec::new(),
        };
        if path.exists() && games.iter().all(|(_, game)| game.record.moves().is_empty()) {
            deck.starts = Some(read_positions(path, &reading.notation()).map_err(Failure::Input)?);
        } else {
            deck.misses.clear();
            let watch = Watch::new()?;
            games
                .iter()
                .try_for_each(|(_, Opened { record, .. })| deck.review(record, player, &watch))?;
        }
        Ok(deck)
    }

    /// Adds a miss, unless its board is waiting already.
    pub fn add(&mut self, miss: Miss) {
        if !self.misses.iter().any(|other| other.is_same(&miss)) {
            self.misses.push_back(miss);
        }
    }

    fn review(&mut self, record: &Record, player: &Player, watch: &Watch) -> Outcome {
        let rules = *record.env().rules();
        let mut reviewer = player.reviewer(rules).map_err(Failure::input)?;
        for (number, ply) in (1..).zip(record.plies()) {
            if watch.stopped() {
                return Err(Failure::Interrupted);
            }
            watch.progress(number as f64 / record.moves().len() as f64, &"judging the moves");
            if reviewer.verdict(number, ply).map_err(Failure::input)?.is_miss() {
                self.add(Miss::new(&self.name, ply.board, &rules));
            }
        }
        Ok(())
    }
}

fn shipped(name: &str) -> Option<Starts> {
    let file =
        g2048_page::FOLDERS.iter().find_map(|(_, it)| it.get_file(format!("drills/{name}.txt")));
    let boards = file?.contents_utf8()?.lines().map(|line| line.parse().ok());
    Starts::new(boards.collect::<Option<_>>()?).ok()
}

/// Whether a file is meant as a record. A damaged save would else pass for the one board that it holds.
fn has_moves(path: &Path) -> bool {
    File::open(path).and_then(record_text).is_ok_and(|text| text.contains("\"move"))
}
