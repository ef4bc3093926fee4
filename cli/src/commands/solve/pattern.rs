//! Solving endgames.

use std::path::Path;

use g2048_eval::Monitor;
use g2048_eval::numbers::grouped;
use g2048_tables::{
    BuildError, Endgame, Estimate, PatternTable, TableError, build, building_path, check_room,
};
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};
use crate::output::{bytes, note, program, quoted, say, say_json};
use crate::watch::Watch;

pub fn run(endgame: &Endgame, out: &Path, json: bool) -> Outcome {
    check_target(endgame, out)?;
    announce(&[(endgame, out)])?;
    build_all(&[(endgame, out)])?;
    let table = PatternTable::open(out).map_err(Failure::job)?;
    if json {
        return say_json(&facts(&table));
    }
    let (afterstates, size) = (grouped(table.afterstates() as f64), bytes(table.bytes()));
    say(format!("{} holds {afterstates} afterstates in {size}.", out.display()))?;
    say(format!("\nNext:\n  {} hint BOARD --agent {}", program(), quoted(out.display())))
}

/// A table can take hours, so only one of the same endgame, or a damaged one, is built over.
fn check_target(endgame: &Endgame, out: &Path) -> Outcome {
    let held = match PatternTable::open(out) {
        Ok(table) if table.endgame() != endgame => format!("the table of {}", table.endgame()),
        Err(TableError::NewerVersion(_) | TableError::OtherRules(_)) => "a newer table".to_owned(),
        Err(TableError::NotATable) if out.is_file() => "something else".to_owned(),
        _ => return Ok(()),
    };
    Err(Failure::input(format!(
        "{} holds {held}: delete it, or choose another name",
        out.display()
    )))
}

pub fn facts(table: &PatternTable) -> Value {
    let endgame = table.endgame();
    let patterns: Vec<String> = endgame.patterns().map(|pattern| pattern.to_string()).collect();
    json!({
        "size": endgame.rules().size(), "spawns": endgame.rules().spawn_table(),
        "patterns": patterns, "goal": endgame.goal().to_string(), "slack": endgame.slack(),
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
pub fn build_all(tables: &[(&Endgame, &Path)]) -> Outcome {
    let work = |endgame: &Endgame| Estimate::of(endgame).afterstates as f64;
    let (total, mut done) = (tables.iter().map(|table| work(table.0)).sum::<f64>(), 0.0);
    let watch = Watch::new()?;
    for &(endgame, out) in tables {
        let (own, mut has_begun, carries_on) = (work(endgame), false, building_path(out).exists());
        let built = build(endgame, out, &mut |share| {
            if carries_on && !has_begun {
                watch.note(&format!("Carrying on from {}.", building_path(out).display()));
            }
            has_begun = true;
            watch.step((done + share * own) / total, &out.display())
        });
        built.map_err(|error| match error {
            BuildError::Interrupted => {
                watch.note("interrupted and saved; the same command carries on");
                Failure::Interrupted
            }
            BuildError::Io(cause) if has_begun => Failure::job(g2048_files::at(out, cause)),
            error => Failure::input(format!("{}: {error}", out.display())),
        })?;
        done += own;
    }
    Ok(())
}
