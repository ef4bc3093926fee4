//! The files of a report. They are started before the work, so that one that cannot be written costs none.

use std::io;
use std::path::PathBuf;

use g2048_files::{AtomicFile, OverwriteGuard};

use super::Style;
use crate::game_csv::GameCsv;

/// Any of a row a game, a page, and tables in the style that each file's ending names.
pub struct ReportFiles {
    /// Takes the games as they end.
    pub games: Option<GameCsv<AtomicFile>>,
    page: Option<AtomicFile>,
    tables: Vec<(Style, AtomicFile)>,
}

impl ReportFiles {
    /// Starts the files, unless one of them would replace an input.
    pub fn create(
        games: Option<&PathBuf>,
        page: Option<&PathBuf>,
        tables: &[PathBuf],
        mut guard: OverwriteGuard,
    ) -> io::Result<ReportFiles> {
        let games = games.map(|path| guard.create("the setting `csv`", path)).transpose()?;
        let page = page.map(|path| guard.create("the setting `html`", path)).transpose()?;
        let start =
            |path: &PathBuf| Ok((Style::of(path)?, guard.create("the setting `table`", path)?));
        let tables = tables.iter().map(start).collect::<io::Result<_>>()?;
        Ok(ReportFiles { games: games.map(GameCsv::new), page, tables })
    }

    /// Whether a page was asked for.
    pub fn has_page(&self) -> bool {
        self.page.is_some()
    }

    /// Writes them all. One that fails costs no other.
    pub fn commit(
        self,
        tables: impl Fn(Style) -> String,
        page: impl FnOnce() -> String,
    ) -> io::Result<()> {
        let games = self.games.map_or(Ok(()), |games| games.finish()?.commit());
        let page = self.page.map_or(Ok(()), |file| file.commit_with(page().as_bytes()));
        let mut outcome = games.and(page);
        for (style, file) in self.tables {
            outcome = outcome.and(file.commit_with(tables(style).as_bytes()));
        }
        outcome
    }
}
