//! `g2048 solve`.

pub mod pattern;
pub mod sources;
mod whole;

use std::path::PathBuf;

use g2048_env::{Rules, Size, SpawnTable};
use g2048_tables::{Endgame, Goal, Pattern};

use crate::failure::{Failure, Outcome};

/// Compute perfect play on a board of up to nine cells, or in an endgame of a larger one
#[derive(clap::Args)]
pub struct Arguments {
    /// The board, ROWSxCOLUMNS
    #[arg(long, required_unless_present = "pattern")]
    size: Option<Size>,
    /// An endgame, such as "X X X ./X X X ./. . . ./. . . .": X is a large tile, and . a free cell.
    /// Repeat it for further shapes that the large tiles may take
    #[arg(long, requires = "out", requires = "goal")]
    pattern: Vec<Pattern>,
    /// What to maximise: the mean score, or the chance of a tile [default: score]
    #[arg(long, value_name = "score|TILE")]
    goal: Option<Goal>,
    /// Count the endgame as lost once its small tiles sum to this much more than the goal
    #[arg(long, value_name = "N", requires = "pattern")]
    slack: Option<u64>,
    #[command(flatten)]
    sources: sources::SourceFlags,
    /// Save the table, which is then an agent
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The chance that a new tile is a 4 [default: 0.1]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    four_probability: Option<f64>,
    /// The chance of each new tile, such as "2:0.8,4:0.15,8:0.05"
    #[arg(long, value_name = "TABLE", allow_hyphen_values = true)]
    #[arg(conflicts_with = "four_probability")]
    spawns: Option<SpawnTable>,
    /// Threads; the table does not depend on them [default: one a core]
    #[arg(long, value_name = "N", value_parser = super::threads)]
    threads: Option<usize>,
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let Arguments { size, pattern, goal, slack, sources, out, four_probability, spawns, threads } =
        arguments;
    let rules = Rules::new(size.unwrap_or_default());
    let rules = rules.with_new_tiles(four_probability, spawns).map_err(Failure::input)?;
    let (goal, pool) =
        (goal.unwrap_or(Goal::Score), g2048_eval::thread_pool(threads.unwrap_or(0))?);
    let (Some(first), Some(out)) = (pattern.first(), &out) else {
        return pool.install(|| whole::run(rules, goal, out, json));
    };
    if let Some(size) = size.filter(|&size| size != first.size()) {
        return Err(Failure::input(format!("the pattern is {}, and --size {size}", first.size())));
    }
    let Goal::Tile(goal) = goal else {
        return Err(Failure::input("the goal of a pattern is a tile, such as --goal 256"));
    };
    let mut endgame = Endgame::new(&pattern, goal, rules.spawn_table()).map_err(Failure::input)?;
    if let Some(slack) = slack {
        endgame = endgame.with_slack(slack);
    }
    let (endgame, sources) = sources.open(endgame, out)?;
    pool.install(|| pattern::run(&endgame, &sources, out, json))
}
