//! `g2048 sweep`.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use g2048_eval::report::numbers::grouped;
use g2048_train::{Sweep, SweepMonitor};

use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::{Meter, note, program, quoted, say, say_json};

/// Train a grid of settings over several seeds, and rank them
#[derive(clap::Args)]
pub struct Arguments {
    /// A TOML file with a [sweep] section, or a shipped one: sweep-rule, sweep-lambda, sweep-tuples
    config: String,
    /// The folder for the runs and the report [default: runs/CONFIG]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Runs at once, as far as memory allows [default: as many as there are cores for]
    #[arg(long, value_name = "N", value_parser = super::threads)]
    jobs: Option<usize>,
    /// Skip the finished runs in the folder, and carry on the others
    #[arg(long)]
    resume: bool,
}

struct Display {
    meter: Mutex<Meter>,
    interrupt: Interrupt,
}

impl SweepMonitor for Display {
    fn progress(&self, fraction: f64, running: usize) {
        if let Ok(mut meter) = self.meter.lock() {
            meter.show(fraction, || format!("{running} running"));
        }
    }

    fn ended(&self, folder: &Path, score: Result<f64, &str>) {
        let verdict = match score {
            Ok(score) => format!("mean {}", grouped(score)),
            Err(cause) => format!("failed: {cause}"),
        };
        if let Ok(meter) = self.meter.lock() {
            meter.note(format!("{}: {verdict}", folder.display()));
        }
    }

    fn stopped(&self) -> bool {
        self.interrupt.is_set()
    }
}

pub fn run(Arguments { config, out, jobs, resume }: Arguments, json: bool) -> Outcome {
    let interrupt = Interrupt::catch()?;
    let sweep = Sweep::open(&config, out.as_deref(), resume).map_err(Failure::input)?;
    let (folder, runs) = (sweep.folder(), sweep.runs());
    let version = env!("CARGO_PKG_VERSION");
    let left = sweep.pending().len();
    note(format!("g2048 {version}: {runs} runs, {left} to do, in {}", folder.display()));
    let megabytes = sweep.disk_bytes() as f64 / 1e6;
    let footprint = (megabytes >= 1.0).then(|| {
        let megabytes = grouped(megabytes);
        format!("the finished runs leave up to {megabytes} MB on disk, as `run.keep` decides")
    });
    sweep.notice().into_iter().chain(footprint).for_each(|notice| note(format!("note: {notice}")));

    let display = Display { meter: Mutex::new(Meter::new()), interrupt };
    let report = sweep.run(jobs.filter(|&jobs| jobs > 0), &display).map_err(Failure::job)?;
    drop(display);
    let Some(report) = report else {
        let (program, config, folder) = (program(), quoted(config), quoted(folder.display()));
        note(format!(
            "interrupted and saved; carry on with: {program} sweep {config} --out {folder} --resume"
        ));
        return Err(Failure::Interrupted);
    };
    if json {
        say_json(&report)?;
    } else {
        let [csv, html] = ["results.csv", "report.html"].map(|name| folder.join(name));
        say(format!("{}\n\nWrote {} and {}.", report.text(), csv.display(), html.display()))?;
    }
    match report.runs.iter().filter(|run| run.error.is_some()).count() {
        0 => Ok(()),
        failed => Err(Failure::job(format!("{failed} of {runs} runs failed"))),
    }
}
