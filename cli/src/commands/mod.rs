//! One module a command.

pub mod analyse;
pub mod bench;
pub mod bot;
pub mod calibrate;
pub mod dataset;
pub mod drill;
pub mod eval;
pub mod export;
mod games;
pub mod hint;
pub mod inspect;
mod plan_flags;
pub mod play;
pub mod plot;
pub mod positions;
pub mod read;
pub mod replay;
mod saves;
pub mod serve;
pub mod site;
pub mod solve;
mod stage_flags;
pub mod stats;
pub mod sweep;
mod table_flags;
pub mod tables;
pub mod train;
pub mod tuples;

use g2048_agents::Player;
use g2048_env::{Rules, Size, SpawnTable};
use g2048_files::amounts::{byte_count, count};

use crate::failure::{Failure, Outcome};
use crate::output::mention;

fn open_player(spec: &str) -> Outcome<Player> {
    Player::open(spec).map_err(Failure::input)
}

/// Passes on what a player has to tell the user before it plays a size.
fn introduce(player: &Player, rules: Rules) {
    mention(player.notice_for(rules));
}

/// The flags that choose the rules.
#[derive(clap::Args, Clone, Copy)]
pub struct RuleFlags {
    /// The board, ROWSxCOLUMNS [default: the model's, or 4x4]
    #[arg(long)]
    size: Option<Size>,
    /// The chance that a new tile is a 4 [default: the model's, or 0.1]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    four_probability: Option<f64>,
    /// The chance of each new tile, such as "2:0.8,4:0.15,8:0.05" [default: the model's]
    #[arg(long, value_name = "TABLE", allow_hyphen_values = true)]
    #[arg(conflicts_with = "four_probability")]
    spawns: Option<SpawnTable>,
}

impl RuleFlags {
    /// The flags' rules, with what they leave open taken from the player's model.
    fn rules(self, player: Option<&Player>) -> Outcome<Rules> {
        let implied = player.and_then(Player::rules).unwrap_or_default();
        let sized = implied.with_size(self.size.unwrap_or(implied.size()));
        sized.with_new_tiles(self.four_probability, self.spawns).map_err(Failure::input)
    }
}

/// A number of threads; 0 for one a core.
fn threads(text: &str) -> Result<usize, String> {
    let number = text.parse().ok().filter(|&number| number <= g2048_eval::MAX_THREADS);
    number.ok_or_else(|| {
        format!("expected a number up to {}, or 0 for one a core", g2048_eval::MAX_THREADS)
    })
}
