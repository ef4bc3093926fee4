//! The flags that say how an agent's games are played.

use std::path::PathBuf;

use g2048_eval::suite::Request;

use super::RuleFlags;

#[derive(clap::Args, Clone)]
pub struct PlanFlags {
    #[command(flatten)]
    pub rules: RuleFlags,
    /// Threads; the results do not depend on them [default: one a core]
    #[arg(long, value_name = "N", value_parser = super::threads)]
    threads: Option<usize>,
    /// Cut a game short after this many moves [default: 100000]
    #[arg(long, value_name = "N", value_parser = super::count)]
    max_moves: Option<u64>,
    /// Cut a game short when it reaches this tile
    #[arg(long, value_name = "TILE")]
    stop_at: Option<u64>,
    /// Start game N from line N of this position set, going round it, with a score of 0
    #[arg(long, value_name = "FILE")]
    starts: Option<PathBuf>,
}

impl PlanFlags {
    pub fn request(&self, agents: Vec<String>) -> Request {
        let PlanFlags { rules, threads, max_moves, stop_at, starts } = self.clone();
        let RuleFlags { size, four_probability, spawns } = rules;
        let played = Request { threads, max_moves, stop_at, starts, ..Request::default() };
        Request { agents, size, four_probability, spawns, ..played }
    }
}
