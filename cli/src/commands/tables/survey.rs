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
    name: String,
    /// The smallest set that has it.
    set: Set,
    pub endgame: Endgame,
    pub file: PathBuf,
    state: State,
}

impl Survey<'_> {
    pub fn of(folder: &Folder, set: Set, depth: Depth) -> Survey<'_> {
        let row = |(name, endgame): (String, Endgame)| {
            let mut state = folder.state(&name, &endgame);
            if let (State::Built(table), Depth::Whole) = (&state, depth)
                && let Err(cause) = table.verify()
            {
                state = State::Damaged(cause);
            }
            let has_it = |set: &Set| set.tables().iter().any(|table| table.0 == name);
            let set = Set::ALL.iter().copied().find(has_it).unwrap_or(set);
            Row { file: folder.file(&name), name, set, endgame, state }
        };
        Survey { folder, rows: set.tables().into_par_iter().map(row).collect() }
    }

    pub fn unbuilt(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.bytes().is_none())
    }

    pub fn print(&self, json: bool) -> Outcome {
        let sets: Vec<String> = self.folder.sets().iter().map(Set::to_string).collect();
        let folder = self.folder.path().display().to_string();
        if json {
            let tables: Vec<Value> = self.rows.iter().map(Row::json).collect();
            return say_json(&json!({"dir": folder, "sets": sets, "tables": tables}));
        }
        let mut table = Table::default();
        table.column("table", &self.rows, |row| row.name.clone());
        table.column("from set", &self.rows, |row| row.set.to_string());
        table.column("state", &self.rows, |row| row.state_name().to_owned());
        table.column("size", &self.rows, |row| {
            row.bytes()
                .map_or_else(|| format!("up to {}", bytes(Estimate::of(&row.endgame).disk)), bytes)
        });
        let verdict = match sets.last() {
            Some(set) => format!("`master` plays from the {set} set in {folder}."),
            None => {
                format!("{folder} has no set; `{}` builds one.", self.folder.command(Set::Default))
            }
        };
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
