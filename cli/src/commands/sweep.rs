//! `g2048 sweep`.

use std::path::PathBuf;

use g2048_eval::EvalError;
use g2048_eval::report::{Part, Style, Table};
use g2048_train::{JobError, SweepJob, SweepPlan};

use super::table_flags::TableFlags;
use crate::failure::{Failure, Outcome};
use crate::output::{bytes, mention, note, program, quoted, say, say_json};
use crate::watch::Watch;

/// Train a grid of settings over several seeds, and rank them
#[derive(clap::Args)]
pub struct Arguments {
    /// A TOML file with a [sweep] section, or a shipped one: sweep-rule, sweep-lambda, sweep-tuples, sweep-values
    config: String,
    /// The folder for the runs and the report [default: runs/CONFIG]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Override a config value, such as run.episodes=1000 or sweep.seeds=[1,2]
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Runs at once, as far as memory allows [default: as many as there are cores for]
    #[arg(long, value_name = "N", value_parser = super::threads)]
    jobs: Option<usize>,
    /// Skip the finished runs in the folder, and carry on the others
    #[arg(long)]
    resume: bool,
    /// Check every run, list them with the memory and disk needed, and stop
    #[arg(long, conflicts_with = "table")]
    dry_run: bool,
    #[command(flatten)]
    tables: TableFlags,
}

fn planned(plan: &SweepPlan, style: Style) -> String {
    let settings: Vec<_> = plan.runs.chunk_by(|a, b| a.settings == b.settings).collect();
    let mut table = Table::default();
    table.column("settings", &settings, |runs| runs[0].name.clone());
    table.column("seeds", &settings, |runs| runs.len().to_string());
    table
        .column("to do", &settings, |runs| runs.iter().filter(|run| !run.done).count().to_string());
    table.column("memory a run", &settings, |runs| bytes(runs[0].memory_bytes));
    let (runs, disk) = (plan.runs.len(), bytes(plan.disk_bytes));
    let fit = if plan.fits { "" } else { " The largest needs more memory than is free here." };
    let total = format!("{runs} runs in {}, which leave up to {disk} on disk.{fit}", plan.out);
    style.write(&[Part::Table(table), Part::Remark(total)])
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let Arguments { config, out, set, jobs, resume, dry_run, tables } = arguments;
    let mut job = SweepJob::new(config);
    (job.out, job.set, job.resume) = (out, set, resume);
    if dry_run {
        let plan = job.dry_run()?;
        return if json { say_json(&plan) } else { say(planned(&plan, tables.style()).trim_end()) };
    }
    let watch = Watch::new()?;
    let sweep = job.open()?;
    let (folder, runs) = (sweep.folder(), sweep.runs());
    let version = env!("CARGO_PKG_VERSION");
    let left = sweep.pending().len();
    note(format!("g2048 {version}: {runs} runs, {left} to do, in {}", folder.display()));
    mention(sweep.notices());

    let outcome = sweep.run(jobs.filter(|&jobs| jobs > 0), &tables.table, &watch);
    watch.finish();
    if let Err(JobError::Eval(EvalError::Interrupted)) = outcome {
        let (program, config, folder) = (program(), quoted(&job.config), quoted(folder.display()));
        let set: String = job.set.iter().map(|value| format!(" --set {}", quoted(value))).collect();
        note(format!(
            "interrupted and saved; carry on with: {program} sweep {config}{set} --out {folder} --resume"
        ));
    }
    let (report, written) = outcome?;
    let [csv, html] = ["results.csv", "report.html"].map(|name| folder.join(name));
    note(format!("wrote {} and {}", csv.display(), html.display()));
    let printed =
        if json { say_json(&report) } else { say(report.tables(tables.style()).trim_end()) };
    written.map_err(Failure::writing).and(printed)?;
    match report.runs.iter().filter(|run| run.error.is_some()).count() {
        0 => Ok(()),
        failed => Err(Failure::job(format!("{failed} of {runs} runs failed"))),
    }
}
