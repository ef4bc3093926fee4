//! Runs a TDL2048 binary and reads its own timing, which leaves out loading, as ours does.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use g2048_agents::ntuple::preset;
use g2048_env::Size;

use super::task::Task;
use crate::failure::{Failure, Outcome};

/// The sizes of search cache to try beside none; the fastest counts.
const CACHES: [&str; 2] = ["4M", "256M"];

pub struct Peer(PathBuf);

impl Peer {
    pub fn check(path: &Path) -> Outcome<Peer> {
        // A bare name would be looked up on the PATH.
        let peer = Peer(if path.is_file() { Path::new(".").join(path) } else { path.to_owned() });
        match peer.output(&["--version".to_owned()])? {
            version if version.contains("TDL2048") => Ok(peer),
            _ => Err(peer.error("it is not a TDL2048 binary".to_owned())),
        }
    }

    fn error(&self, cause: String) -> Failure {
        Failure::input(format!("--peer {}: {cause}", self.0.display()))
    }

    fn output(&self, arguments: &[String]) -> Outcome<String> {
        let output = Command::new(&self.0).args(arguments).stdin(Stdio::null()).output();
        let output = output.map_err(|error| self.error(error.to_string()))?;
        if !output.status.success() {
            return Err(self.error(format!("it ended with {}", output.status)));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Moves a second, over `games` games on each thread.
    pub fn time(
        &self,
        weights: &Path,
        cells: &[Vec<usize>],
        task: Task,
        threads: usize,
        games: u64,
        seed: u64,
    ) -> Outcome<f64> {
        let recipe = match task.depth() {
            Some(depth) => format!("-d {depth}p -e {threads}x{games}"),
            None if task == Task::Tc => format!("-a 1.0 coherence -l 0.5 -t {threads}x{games}"),
            None => format!("-a 0.1 fixed -t {threads}x{games}"),
        };
        let parallel = if threads > 1 { format!("-p {threads}") } else { String::new() };
        let caches =
            CACHES.iter().filter(|_| task.depth() > Some(1)).map(|size| format!("-c {size}"));
        let mut fastest = 0.0;
        for cache in caches.chain([String::new()]) {
            let line =
                format!("-n {} {recipe} {parallel} {cache} -s {seed} -% -i", network_name(cells));
            let mut arguments: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
            arguments.push(weights.display().to_string());
            let speed = speed_in(&self.output(&arguments)?);
            fastest = speed
                .ok_or_else(|| self.error("its output has no summary line".to_owned()))?
                .max(fastest);
        }
        Ok(fastest)
    }
}

/// TDL2048 has faster code for the networks that it knows by name.
fn network_name(cells: &[Vec<usize>]) -> String {
    let is_preset =
        |name: &&str| preset(name, Size::CLASSIC).is_ok_and(|tuples| tuples.cells() == cells);
    match ["4x6", "8x6", "4x5", "5x4"].into_iter().find(is_preset) {
        Some(name) => format!("{name}patt"),
        None => cells
            .iter()
            .map(|tuple| tuple.iter().map(|cell| format!("{cell:x}")).collect::<String>() + " ")
            .collect(),
    }
}

/// From a line such as `summary 1764ms 6902075.96ops`.
fn speed_in(output: &str) -> Option<f64> {
    let summary = output.lines().rfind(|line| line.starts_with("summary"))?;
    summary.split_whitespace().find_map(|word| word.strip_suffix("ops")?.parse().ok())
}

#[test]
fn the_speed_is_read_from_the_summary() {
    assert_eq!(speed_in("1/1 5ms 9.00ops\n\nsummary 12ms 250.50ops\ntotal:  avg=3"), Some(250.5));
    assert_eq!(speed_in("1/1 5ms 9.00ops"), None);
    assert_eq!(network_name(preset("4x6", Size::CLASSIC).unwrap().cells()), "4x6patt");
    assert_eq!(network_name(&[vec![0, 10], vec![5]]), "0a 5 ");
}
