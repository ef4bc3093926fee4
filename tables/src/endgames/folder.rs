//! Where built tables live.
//!
//! A folder holds `NAME.table` files, and for each set that was asked for a `SET.set` that names its
//! tables. So a table that has gone missing is told apart from one that was never wanted.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use super::{Endgames, Set, Source, Unsound};
use crate::{Endgame, PatternTable, TableError, building_path};

const VARIABLE: &str = "G2048_TABLES";

/// A folder of tables. It need not exist yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    path: PathBuf,
    /// Whether commands find it without `--dir`.
    is_usual: bool,
}

/// What there is of one table.
#[derive(Debug)]
#[non_exhaustive]
pub enum State {
    /// Nothing.
    Missing,
    /// A build that has not finished.
    HalfBuilt,
    /// A file that does not open, or holds another endgame.
    Damaged(TableError),
    /// The table. Only its ends have been read.
    Built(Box<PatternTable>),
}

/// A folder that gives no tables.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum FolderError {
    #[error("this system names no data folder: set {VARIABLE} to a folder for the tables")]
    Nowhere,
    #[error("{} has no endgame tables; `{command}` builds them", path.display())]
    Empty { path: PathBuf, command: String },
    #[error("{}: the table is missing; `{command}` builds it", path.display())]
    Missing { path: PathBuf, command: String },
    #[error("{}: the table is half built; `{command}` finishes it", path.display())]
    HalfBuilt { path: PathBuf, command: String },
    #[error(transparent)]
    Unsound(#[from] Unsound),
}

impl Folder {
    /// The folder in `G2048_TABLES`, or else `g2048/tables` in the platform's data folder.
    pub fn usual() -> Result<Folder, FolderError> {
        let chosen = env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
        let path = chosen.or_else(|| Some(dirs::data_local_dir()?.join("g2048").join("tables")));
        Ok(Folder { path: path.ok_or(FolderError::Nowhere)?, is_usual: true })
    }

    /// Any folder.
    pub fn at(path: impl Into<PathBuf>) -> Folder {
        Folder { path: path.into(), is_usual: false }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file of one of a [`Set`]'s tables.
    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.table"))
    }

    /// The command line that builds a set here, or mends it.
    pub fn command(&self, set: Set) -> String {
        let set = if set == Set::Default { String::new() } else { format!(" {set}") };
        let folder = format!(" --dir '{}'", self.path.display().to_string().replace('\'', r"'\''"));
        format!("g2048 tables build{set}{}", if self.is_usual { "" } else { &folder })
    }

    fn mark(&self, set: Set) -> PathBuf {
        self.path.join(format!("{set}.set"))
    }

    /// The sets that were asked for.
    pub fn sets(&self) -> Vec<Set> {
        Set::ALL.iter().copied().filter(|&set| self.mark(set).exists()).collect()
    }

    /// Records that a set is wanted, before it is built.
    pub fn add(&self, set: Set) -> io::Result<()> {
        fs::create_dir_all(&self.path)?;
        let names: String = set.tables().into_iter().map(|table| table.0 + "\n").collect();
        fs::write(self.mark(set), names)
    }

    /// The tables of all sets that were asked for, each once, with the largest of them that has it.
    pub fn wanted(&self) -> Vec<(Set, (String, Endgame))> {
        let mut wanted: Vec<(Set, (String, Endgame))> = Vec::new();
        for set in self.sets() {
            let tables = self.tables_of(set);
            wanted.retain(|earlier| !tables.contains(&earlier.1));
            wanted.extend(tables.into_iter().map(|table| (set, table)));
        }
        wanted
    }

    /// The tables that a set had when it was asked for here. An empty mark is from before the ladder.
    fn tables_of(&self, set: Set) -> Vec<(String, Endgame)> {
        let mut tables = set.tables();
        if self.mark(set).metadata().is_ok_and(|mark| mark.len() == 0) {
            let largest = if set == Set::Small { 512 } else { 2048 };
            tables.retain(|table| table.0.starts_with("block-") && table.1.goal() <= largest);
        }
        tables
    }

    /// The files of tables that no set here has: the user's own.
    pub fn others(&self) -> Vec<PathBuf> {
        let ours: Vec<PathBuf> =
            self.wanted().iter().map(|(_, table)| self.file(&table.0)).collect();
        let files =
            fs::read_dir(&self.path).into_iter().flatten().flatten().map(|file| file.path());
        let is_table = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "table");
        let mut others: Vec<PathBuf> =
            files.filter(|file| is_table(file) && !ours.contains(file)).collect();
        others.sort();
        others
    }

    /// Forgets a set and deletes those of its tables that no other set needs. Returns the bytes freed.
    pub fn remove(&self, set: Set) -> io::Result<u64> {
        let others = self.sets().into_iter().filter(|&other| other != set);
        let needed: Vec<String> =
            others.flat_map(|other| self.tables_of(other)).map(|table| table.0).collect();
        let unneeded = set.tables().into_iter().filter(|table| !needed.contains(&table.0));
        let is_anothers = |(name, endgame): &(String, Endgame)| {
            PatternTable::open(&self.file(name)).is_ok_and(|table| table.endgame() != endgame)
        };
        let files = unneeded.filter(|table| !is_anothers(table)).map(|(name, _)| self.file(&name));
        let mut freed = 0;
        for file in files.flat_map(|file| [building_path(&file), file]).chain([self.mark(set)]) {
            if let Ok(metadata) = file.symlink_metadata() {
                fs::remove_file(file)?;
                freed += metadata.len();
            }
        }
        Ok(freed)
    }

    /// Looks at one of a [`Set`]'s tables.
    pub fn state(&self, name: &str, endgame: &Endgame) -> State {
        let file = self.file(name);
        match PatternTable::open(&file) {
            Ok(table) if table.endgame() == endgame => State::Built(Box::new(table)),
            _ if building_path(&file).exists() => State::HalfBuilt,
            Ok(_) => State::Damaged(TableError::Damaged("it holds another endgame")),
            Err(TableError::Io(error)) if error.kind() == io::ErrorKind::NotFound => State::Missing,
            Err(cause) => State::Damaged(cause),
        }
    }

    /// The tables of a set that come before one of its tables, which follows them if it is pruned.
    pub fn before(&self, set: Set, name: &str) -> Result<Endgames, FolderError> {
        let earlier = set.tables().into_iter().take_while(|table| table.0 != name);
        Ok(Endgames::new(earlier.map(|table| self.source(set, &table)).collect::<Result<_, _>>()?))
    }

    fn source(
        &self,
        set: Set,
        (table, endgame): &(String, Endgame),
    ) -> Result<Arc<Source>, FolderError> {
        let (path, command) = (self.file(table), self.command(set));
        let (name, remedy) = (path.display().to_string(), format!("; `{command}` mends it"));
        match self.state(table, endgame) {
            State::Built(table) => Ok(Source::new(*table, name, remedy).into()),
            State::Missing => Err(FolderError::Missing { path, command }),
            State::HalfBuilt => Err(FolderError::HalfBuilt { path, command }),
            State::Damaged(cause) => Err(Unsound { name, cause, remedy }.into()),
        }
    }

    /// Opens every set that was asked for and every other table, all of them or none. A table of another
    /// game than the first is left out.
    pub fn open(&self) -> Result<Endgames, FolderError> {
        let tables = self.wanted().into_iter().map(|(set, table)| self.source(set, &table));
        let mut all = Endgames::new(tables.collect::<Result<_, _>>()?);
        for path in self.others() {
            let name = path.display().to_string();
            let remedy = "; solve it again, or take it out of the folder".to_owned();
            let own = match PatternTable::open(&path) {
                Ok(table) => Endgames::new(vec![Source::new(table, name, remedy).into()]),
                Err(cause) => return Err(Unsound { name, cause, remedy }.into()),
            };
            all = all.clone().and(own).unwrap_or(all);
        }
        let empty =
            || FolderError::Empty { path: self.path.clone(), command: self.command(Set::Default) };
        all.rules().map(|_| all).ok_or_else(empty)
    }
}
