//! What a folder holds of each table.

use std::path::PathBuf;

use g2048_eval::report::Table;
use g2048_tables::{Endgame, Estimate, Folder, Set, State, TableError};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::failure::Outcome;
use crate::output::{bytes, say, say_json};

/// How much of each file is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Ends,
    Whole,
}

pub struct Survey<'a> {
    folder: &'a Folder,
    rows: Vec<Row>,
}

pub struct Row {
    pub name: String,
    /// The smallest set that has it.
    pub set: Set,
    pub endgame: Endgame,
    pub file: PathBuf,
    state: State,
}

impl Survey<'_> {
    pub fn of(folder: &Folder, set: Set, depth: Depth) -> Survey<'_> {
        Survey::new(folder, set.tables(), depth)
    }

    /// Of the tables that the folder should hold, read whole.
    pub fn of_wanted(folder: &Folder) -> Survey<'_> {
        Survey::new(folder, folder.wanted().into_iter().map(|one| one.1).collect(), Depth::Whole)
    }

    /// Of every set's tables. The sample counts only where it was asked for.
    pub fn of_all(folder: &Folder) -> Survey<'_> {
        let sample = folder.sets().into_iter().filter(|&set| set == Set::Sample);
        let tables = sample.chain([Set::Large, Set::Row]).flat_map(Set::tables);
        Survey::new(folder, tables.collect(), Depth::Ends)
    }

    fn new(folder: &Folder, tables: Vec<(String, Endgame)>, depth: Depth) -> Survey<'_> {
        let row = |(name, endgame): (String, Endgame)| {
            let mut state = folder.state(&name, &endgame);
            if let (State::Built(table), Depth::Whole) = (&state, depth)
                && let Err(cause) = table.verify()
            {
                state = State::Damaged(cause);
            }
            let has_it = |set: &Set| set.tables().iter().any(|table| table.0 == name);
            let set = Set::ALL.iter().copied().find(has_it).unwrap_or(Set::Default);
            Row { file: folder.file(&name), name, set, endgame, state }
        };
        Survey { folder, rows: tables.into_par_iter().map(row).collect() }
    }

    pub fn unbuilt(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.bytes().is_none())
    }

    pub fn print(&self, json: bool) -> Outcome {
        let sets: Vec<String> = self.folder.sets().iter().map(Set::to_string).collect();
        let folder = self.folder.path().display().to_string();
        let own: Vec<String> =
            self.folder.others().iter().map(|it| it.display().to_string()).collect();
        if json {
            let tables: Vec<Value> = self.rows.iter().map(Row::json).collect();
            return say_json(&json!({"dir": folder, "sets": sets, "tables": tables, "own": own}));
        }
        let mut table = Table::default();
        table.column("table", &self.rows, |row| row.name.clone());
        table.column("from set", &self.rows, |row| row.set.to_string());
        table.column("state", &self.rows, |row| row.state_name().to_owned());
        table.column("size", &self.rows, |row| {
            row.bytes()
                .map_or_else(|| format!("up to {}", bytes(Estimate::of(&row.endgame).disk)), bytes)
        });
        let wanted = self.folder.wanted();
        let has_more =
            |set: &Set| set.tables().into_iter().any(|it| wanted.iter().all(|one| one.1 != it));
        let mut verdict = match &sets[..] {
            [] => {
                format!("{folder} has no set; `{}` builds one.", self.folder.command(Set::Default))
            }
            _ => format!("`master` plays from these sets in {folder}: {}.", sets.join(", ")),
        };
        if let Some(set) = self.folder.sets().into_iter().rfind(has_more) {
            verdict +=
                &format!(" `{}` adds the ladder, and much strength.", self.folder.command(set));
        }
        if !own.is_empty() {
            verdict += &format!("\nYour own tables there play too: {}.", own.join(", "));
        }
        say(format!("{}\n{verdict}", table.text()))
    }
}

impl Row {
    pub fn damage(&self) -> Option<&TableError> {
        if let State::Damaged(cause) = &self.state { Some(cause) } else { None }
    }

    fn bytes(&self) -> Option<u64> {
        if let State::Built(table) = &self.state { Some(table.bytes()) } else { None }
    }

    fn state_name(&self) -> &'static str {
        match self.state {
            State::Built(_) => "built",
            State::HalfBuilt => "half built",
            State::Damaged(_) => "damaged",
            _ => "missing",
        }
    }

    fn json(&self) -> Value {
        let patterns: Vec<String> = self.endgame.patterns().map(|one| one.to_string()).collect();
        json!({
            "name": self.name, "set": self.set.to_string(), "file": self.file.display().to_string(),
            "patterns": patterns, "goal": self.endgame.goal(), "state": self.state_name(),
            "fault": self.damage().map(TableError::to_string), "bytes": self.bytes(),
        })
    }
}
