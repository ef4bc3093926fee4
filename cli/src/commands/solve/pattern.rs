//! Solving endgames.

use std::path::Path;

use g2048_eval::Monitor;
use g2048_eval::numbers::grouped;
use g2048_tables::{
    BuildError, Endgame, Estimate, PatternTable, TableError, building_path, check_room,
};
use serde_json::{Value, json};

use super::sources::Sources;
use crate::failure::{Failure, Outcome};
use crate::output::{bytes, note, program, quoted, say, say_json};
use crate::watch::Watch;

pub fn run(endgame: &Endgame, sources: &Sources, out: &Path, json: bool) -> Outcome {
    if out.is_file() && matches!(PatternTable::open(out), Err(TableError::NotATable)) {
        return Err(in_the_way(out, "something else"));
    }
    check_no_other_table(endgame, out)?;
    announce(&[(endgame, out)])?;
    Builds::new(&[endgame])?.run(endgame, sources, out)?;
    let table = PatternTable::open(out).map_err(Failure::job)?;
    if json {
        return say_json(&facts(&table));
    }
    let (afterstates, size) = (grouped(table.afterstates() as f64), bytes(table.bytes()));
    say(format!("{} holds {afterstates} afterstates in {size}.", out.display()))?;
    say(format!("\nNext:\n  {} hint BOARD --agent {}", program(), quoted(out.display())))
}

/// A table can take hours, so only one of the same endgame, or a damaged one, is built over.
pub fn check_no_other_table(endgame: &Endgame, out: &Path) -> Outcome {
    match PatternTable::open(out) {
        Ok(table) if table.endgame() != endgame => {
            Err(in_the_way(out, &format!("the table of {}", table.endgame())))
        }
        Err(TableError::NewerVersion(_) | TableError::OtherRules(_)) => {
            Err(in_the_way(out, "a newer table"))
        }
        _ => Ok(()),
    }
}

fn in_the_way(out: &Path, held: &str) -> Failure {
    Failure::input(format!("{} holds {held}: delete it, or choose another name", out.display()))
}

pub fn facts(table: &PatternTable) -> Value {
    let endgame = table.endgame();
    let patterns: Vec<String> = endgame.patterns().map(|pattern| pattern.to_string()).collect();
    json!({
        "size": endgame.rules().size(), "spawns": endgame.rules().spawn_table(),
        "patterns": patterns, "goal": endgame.goal().to_string(), "slack": endgame.slack(),
        "keep": endgame.keep(), "last_goal": endgame.last_goal().to_string(),
        "afterstates": table.afterstates(), "bytes": table.bytes(),
    })
}

/// Says what the tables will take, and refuses them all if there is no room for them all.
pub fn announce(tables: &[(&Endgame, &Path)]) -> Outcome {
    let estimates: Vec<Estimate> = tables.iter().map(|table| Estimate::of(table.0)).collect();
    note(format!(
        "This takes up to about {} of memory and {} of disk.",
        bytes(estimates.iter().map(|one| one.memory).max().unwrap_or(0)),
        bytes(estimates.iter().fold(0, |sum, one| one.disk.saturating_add(sum))),
    ));
    check_room(tables).map_err(|error| match (error, tables) {
        (BuildError::Io(cause), [(_, out), ..]) => Failure::input(g2048_files::at(out, cause)),
        (error, _) => Failure::input(error),
    })
}

/// Builds tables one after another, under one progress bar.
pub struct Builds {
    watch: Watch,
    total: f64,
    done: f64,
}

/// A board of a pruned table takes about four times as long.
fn work(endgame: &Endgame) -> f64 {
    Estimate::of(endgame).afterstates as f64 * endgame.keep().map_or(1.0, |_| 4.0)
}

impl Builds {
    pub fn new(endgames: &[&Endgame]) -> Outcome<Builds> {
        Ok(Builds {
            watch: Watch::new()?,
            total: endgames.iter().copied().map(work).sum(),
            done: 0.0,
        })
    }

    pub fn run(&mut self, endgame: &Endgame, sources: &Sources, out: &Path) -> Outcome {
        let Builds { watch, total, done } = self;
        let (own, mut has_begun, carries_on) = (work(endgame), false, building_path(out).exists());
        let built = sources.build().run(endgame, out, &mut |share| {
            if carries_on && !has_begun {
                watch.note(&format!("Carrying on from {}.", building_path(out).display()));
            }
            has_begun = true;
            watch.step((*done + share * own) / *total, &out.display())
        });
        *done += own;
        built.map_err(|error| match error {
            BuildError::Interrupted => {
                watch.note("interrupted and saved; the same command carries on");
                Failure::Interrupted
            }
            BuildError::Io(cause) if has_begun => Failure::job(g2048_files::at(out, cause)),
            error => Failure::input(format!("{}: {error}", out.display())),
        })
    }
}
