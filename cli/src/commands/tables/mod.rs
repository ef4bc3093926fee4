//! `g2048 tables`.

mod distil;
mod survey;

use std::path::{Path, PathBuf};

use g2048_files::at;
use g2048_tables::{Folder, Set};
use serde_json::json;

use self::survey::{Depth, Row, Survey};
use super::solve::pattern::{Builds, announce, check_no_other_table};
use super::solve::sources::{Sources, guide};
use crate::failure::{Failure, Outcome};
use crate::output::{bytes, note, program, quoted, say, say_json};

/// Build and look after the endgame tables of the agent `master`
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// The tables' folder [default: G2048_TABLES, or g2048/tables in the platform's data folder]
    #[arg(long, value_name = "DIR", global = true)]
    dir: Option<PathBuf>,
    /// Threads; the results do not depend on them [default: one a core]
    #[arg(long, value_name = "N", global = true, value_parser = super::threads)]
    threads: Option<usize>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Build a set, or finish or mend it
    Build {
        /// sample, small, default or large; or snake or row
        #[arg(default_value = "default")]
        set: Set,
    },
    /// Show the sets, and what there is of each table
    List,
    /// Read every table, and test its checksums
    Verify,
    /// Delete a set, but for the tables that another set here needs
    Remove {
        /// sample, small, default or large; or snake or row
        set: Set,
    },
    /// Cut the tables down to one file that a page can download
    #[command(alias = "distill")]
    Distil(distil::Arguments),
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let folder = arguments.dir.map_or_else(Folder::usual, |dir| Ok(Folder::at(dir)));
    let folder = folder.map_err(Failure::input)?;
    g2048_eval::thread_pool(arguments.threads.unwrap_or(0))?.install(|| match arguments.action {
        Action::Build { set } => build(&folder, set, json),
        Action::List => Survey::of_all(&folder).print(json),
        Action::Verify => verify(&folder, json),
        Action::Remove { set } => remove(&folder, set, json),
        Action::Distil(arguments) => distil::run(&folder, arguments, json),
    })
}

fn build(folder: &Folder, set: Set, json: bool) -> Outcome {
    let unwritable = |error| Failure::input(at(folder.path(), error));
    std::fs::create_dir_all(folder.path()).map_err(unwritable)?;
    let survey = Survey::of(folder, set, Depth::Whole);
    let wanted: Vec<_> = survey.unbuilt().map(|row| (&row.endgame, row.file.as_path())).collect();
    wanted.iter().try_for_each(|(endgame, file)| check_no_other_table(endgame, file))?;
    for (row, fault) in survey.unbuilt().filter_map(|row| Some((row, row.damage()?))) {
        note(format!("{}: {fault}; building it again", row.file.display()));
    }
    if !wanted.is_empty() {
        announce(&wanted)?;
    }
    folder.add(set).map_err(unwritable)?;
    let mut builds = Builds::new(&wanted.iter().map(|table| table.0).collect::<Vec<_>>())?;
    let mut sources = Sources::default();
    for row in survey.unbuilt() {
        if row.endgame.keep().is_some() {
            sources.tables = folder.before(set, &row.name).map_err(Failure::job)?;
            if sources.guide.is_none() {
                sources.guide = guide(None, &row.endgame)?;
            }
        }
        builds.run(&row.endgame, &sources, &row.file)?;
    }
    drop(builds);

    Survey::of(folder, set, Depth::Ends).print(json)?;
    if json {
        return Ok(());
    }
    let is_usual = Folder::usual().is_ok_and(|usual| usual.path() == folder.path());
    let setting = |path: &Path| format!("G2048_TABLES={} ", quoted(path.display()));
    let setting = if is_usual { String::new() } else { setting(folder.path()) };
    say(format!("\nNext:\n  {setting}{} eval master builtin --games 1-10", program()))
}

fn verify(folder: &Folder, json: bool) -> Outcome {
    if !folder.sets().is_empty() {
        let survey = Survey::of_wanted(folder);
        survey.print(json)?;
        let fault =
            |row: &Row| format!("{} (`{}` mends it)", row.file.display(), folder.command(row.set));
        let faults: Vec<String> = survey.unbuilt().map(fault).collect();
        if !faults.is_empty() {
            return Err(Failure::job(format!("not sound: {}", faults.join(", "))));
        }
    }
    let own = super::solve::sources::open_tables;
    folder
        .others()
        .into_iter()
        .try_for_each(|path| own(&[path])?.verify().map_err(Failure::job))?;
    folder.open().map(drop).map_err(Failure::input)
}

fn remove(folder: &Folder, set: Set, json: bool) -> Outcome {
    let was_here = folder.sets().contains(&set);
    let freed = folder.remove(set).map_err(|error| Failure::job(at(folder.path(), error)))?;
    if !was_here && freed == 0 {
        return Err(Failure::input(format!("{} has no {set} set", folder.path().display())));
    }
    if json {
        return say_json(&json!({"set": set.to_string(), "freed": freed}));
    }
    say(format!("Removed the {set} set, which freed {}.", bytes(freed)))
}
