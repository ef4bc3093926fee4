//! What the solver of an endgame draws on: the table that it leads into, and the play that it follows.

use std::path::{Path, PathBuf};

use g2048_agents::endgames::NetworkGuide;
use g2048_agents::stored::{self, LoadError, Stored};
use g2048_files::OverwriteGuard;
use g2048_tables::{Build, Endgame, Endgames, Guide};

use crate::commands::count;
use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub struct SourceFlags {
    /// A win is worth the chance that it has in this table
    #[arg(long, value_name = "TABLE", requires = "pattern")]
    then: Option<PathBuf>,
    /// Keep only the boards that good play meets most: this many for each tile sum
    #[arg(long, value_name = "N", requires = "pattern", value_parser = count)]
    keep: Option<u64>,
    /// The network whose play that is [default: the built-in one]
    #[arg(long, value_name = "MODEL", requires = "keep")]
    guide: Option<PathBuf>,
    /// A table whose play comes before the network's, such as a smaller draft. It may be repeated
    #[arg(long, value_name = "TABLE", requires = "keep")]
    follow: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Sources {
    pub tables: Endgames,
    pub guide: Option<NetworkGuide>,
}

impl Sources {
    pub fn build(&self) -> Build<'_> {
        let guide = self.guide.as_ref().map(|guide| guide as &dyn Guide);
        Build { tables: Some(&self.tables), guide }
    }
}

impl SourceFlags {
    /// The endgame as these flags change it, and its sources.
    pub fn open(self, mut endgame: Endgame, out: &Path) -> Outcome<(Endgame, Sources)> {
        let mut guard = OverwriteGuard::default();
        let paths: Vec<PathBuf> = self.then.iter().chain(&self.follow).cloned().collect();
        paths.iter().for_each(|path| guard.read("the table", path));
        self.guide.iter().for_each(|model| g2048_train::guard_model(&mut guard, model));
        guard.write("--out", out).map_err(Failure::input)?;

        let tables = open_tables(&paths)?;
        if tables.rules().is_some_and(|rules| rules != endgame.rules()) {
            let cause = "--then and --follow take tables of the same size and new tiles";
            return Err(Failure::input(cause));
        }
        if let Some(next) = tables.tables().next().filter(|_| self.then.is_some()) {
            endgame = endgame.leading_into(next.endgame()).map_err(Failure::input)?;
        }
        let guide = match self.keep {
            Some(0) => return Err(Failure::input("--keep is 1 or more")),
            Some(_) => guide(self.guide.as_deref(), &endgame)?,
            None => None,
        };
        Ok((self.keep.into_iter().fold(endgame, Endgame::pruned), Sources { tables, guide }))
    }
}

/// The network in a file, or else the built-in one.
pub fn guide(model: Option<&Path>, endgame: &Endgame) -> Outcome<Option<NetworkGuide>> {
    let Some(path) = model else { return NetworkGuide::builtin(endgame).map_err(Failure::job) };
    let size = endgame.rules().size();
    let file = stored::open_network(path).map_err(Failure::input)?;
    let network = file.load().map_err(|cause| Failure::input(LoadError::new(path, cause)))?;
    let refusal = format!("{}: a guide values the afterstates of {size} in points", path.display());
    NetworkGuide::new(network.into(), size).map(Some).ok_or(Failure::input(refusal))
}

pub fn open_tables(paths: &[PathBuf]) -> Outcome<Endgames> {
    paths.iter().try_fold(Endgames::default(), |earlier, path| {
        let refusal = |cause| Failure::input(format!("{}: {cause}", path.display()));
        match stored::load(path).map_err(Failure::input)? {
            Stored::Endgames(table) => earlier
                .and(table)
                .ok_or_else(|| refusal("it is for another game than the tables before it")),
            _ => Err(refusal("it is not from `g2048 solve --pattern`")),
        }
    })
}
