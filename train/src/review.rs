//! What `g2048 analyse` and Python's `analyse` do: grade the moves of some games, and write the page.

use std::io::{self, Write};
use std::path::PathBuf;

use g2048_agents::Player;
use g2048_agents::review::Review;
use g2048_env::{Record, Size};
use g2048_eval::report::{review_html, review_text, reviews_html, reviews_text};
use g2048_eval::{EvalError, Habits, Monitor, Reviews, Stages, measuring_tables};
use g2048_files::{AtomicFile, Opened, OverwriteGuard};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{JobError, guard_player, guard_tables};

/// How games are reviewed: the settings of `g2048 analyse`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Analysis {
    /// Only the last so many moves of each game are judged.
    pub last: Option<usize>,
    /// The page to write.
    pub html: Option<PathBuf>,
    /// The endgame tables that risk and regret are measured against; by default the player's own.
    pub tables: Option<String>,
    /// The tile sums at which stages start, in place of the usual ones.
    pub stages: Option<Vec<u64>>,
}

/// What an [`Analysis`] found.
pub struct Reviewed {
    /// Each move's verdict, if there was only one game.
    pub single: Option<Review>,
    /// The games, and their sums by stage.
    pub all: Reviews,
    /// The error of a page that failed after the work, which costs no review.
    pub unwritten: Option<io::Error>,
}

impl Reviewed {
    /// The JSON of `g2048 analyse`, but for the moves of a single game.
    pub fn summary(&self) -> Value {
        self.single.as_ref().map_or_else(|| json!(self.all), |review| self.all.summary_of(review))
    }

    /// The same for a terminal, as judged by `agent`.
    pub fn text(&self, agent: &str) -> String {
        match &self.single {
            Some(review) => review_text(review, &self.all, agent),
            None => reviews_text(&self.all, agent).trim_end().to_owned(),
        }
    }
}

/// Checks that a game has the size of those before it.
pub(crate) fn check_size(
    name: &str,
    game: &Record,
    size: &mut Option<Size>,
) -> Result<(), JobError> {
    let own = game.env().rules().size();
    match *size.get_or_insert(own) {
        size if size == own => Ok(()),
        size => Err(JobError::Refused(format!(
            "{name} is on a {own} board, and the other games on {size}"
        ))),
    }
}

impl Analysis {
    /// Reviews one or more games, each of which comes with what a report calls it.
    pub fn run(
        &self,
        games: &[(String, Opened)],
        player: &Player,
        monitor: &dyn Monitor,
    ) -> Result<Reviewed, JobError> {
        let blame = |name: &str, cause: &dyn ToString| match games {
            [_] => JobError::Refused(cause.to_string()),
            _ => JobError::Refused(format!("{name}: {}", cause.to_string())),
        };
        let mut size = None;
        for (name, Opened { record, .. }) in games {
            check_size(name, record, &mut size)?;
            Review::new(record, self.last).map_err(|error| blame(name, &error))?;
        }
        let mut guard = OverwriteGuard::default();
        let mut habits = self.habits(games, player, &mut guard)?;
        let page = self.page(games, player, guard)?;
        let mut single = None;
        for (done, (name, Opened { record, .. })) in (0..).zip(games) {
            let mut review = Review::new(record, self.last).map_err(|error| blame(name, &error))?;
            let rules = *record.env().rules();
            let mut reviewer = player.reviewer(rules).map_err(|error| blame(name, &error))?;
            while !review.is_done() {
                if monitor.stopped() {
                    return Err(EvalError::Interrupted.into());
                }
                review.advance(&mut reviewer).map_err(|error| blame(name, &error))?;
                let fraction = (f64::from(done) + review.progress()) / games.len() as f64;
                monitor.progress(fraction, &"judging the moves");
            }
            habits.add(name, &review);
            single = (games.len() == 1).then_some(review);
        }
        let all = habits.summary();
        let written = page.map_or(Ok(()), |mut page| {
            match &single {
                Some(review) => write!(page, "{}", review_html(review, &all, player.name()))?,
                None => write!(page, "{}", reviews_html(&all, player.name()))?,
            }
            page.commit()
        });
        Ok(Reviewed { single, all, unwritten: written.err() })
    }

    fn habits(
        &self,
        games: &[(String, Opened)],
        player: &Player,
        guard: &mut OverwriteGuard,
    ) -> Result<Habits, JobError> {
        let rules_of = |(_, game): &(String, Opened)| *game.record.env().rules();
        let rules =
            games.first().map(rules_of).ok_or(JobError::refused("there is no game to review"))?;
        let tables = measuring_tables(self.tables.as_deref(), std::slice::from_ref(player), rules);
        let tables = tables.map_err(JobError::Refused)?;
        tables.iter().for_each(|tables| guard_tables(guard, tables));
        if let Some((name, _)) =
            games.iter().find(|game| tables.is_some() && rules_of(game) != rules)
        {
            return Err(JobError::Refused(format!(
                "{name} has other new tiles than the endgame tables"
            )));
        }
        let stages = self.stages.as_deref().map_or(Ok(Stages::usual(rules.size())), Stages::cut_at);
        Ok(Habits::new(stages.map_err(JobError::Refused)?, tables))
    }

    fn page(
        &self,
        games: &[(String, Opened)],
        player: &Player,
        mut guard: OverwriteGuard,
    ) -> io::Result<Option<AtomicFile>> {
        let files = games.iter().filter_map(|(_, game)| game.file.as_ref());
        files.for_each(|file| guard.read("the record", file));
        guard_player(&mut guard, player);
        self.html.as_ref().map(|path| guard.create("the setting `html`", path)).transpose()
    }
}
