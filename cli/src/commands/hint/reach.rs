//! `hint --reach`: each move's chance of a tile.

use g2048_agents::{Answer, Player};
use g2048_env::{Direction, Rules};
use g2048_eval::numbers::{grouped, percent};
use g2048_eval::report::Table;
use g2048_eval::{Chance, Reach};

use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};
use crate::watch::Watch;

fn text(reach: &Reach, answer: &Answer, player: &Player) -> String {
    let mut table = Table::default();
    let another = if answer.board.max_tile() >= reach.tile() { "another " } else { "" };
    let chance_title = format!("chance of {another}{}", reach.tile());
    table.column("move", &Direction::ALL, Direction::to_string);
    table.column(chance_title, &Direction::ALL, |&way| match reach.chance(way) {
        None => "illegal".to_owned(),
        Some(Chance::Exact(chance)) => format!("{:.4}%", 100.0 * chance),
        Some(Chance::Sampled(rate)) => percent(rate.rate),
    });
    if !reach.is_exact() {
        table.column("95% interval", &Direction::ALL, |&way| match reach.chance(way) {
            Some(Chance::Sampled(rate)) => rate.ci95.map(percent).join(" to "),
            Some(Chance::Exact(_)) => "exact".to_owned(),
            None => String::new(),
        });
    }
    let method = match reach.rollouts() {
        0 => "exact".to_owned(),
        games => {
            format!("from {} games a move, played by {}", grouped(games as f64), player.name())
        }
    };
    let best = reach.best().map_or("game over", Direction::name);
    let tied: Vec<&str> = reach.tied().into_iter().map(Direction::name).collect();
    let doubt = match tied.join(" or ") {
        others if others.is_empty() => others,
        others => format!("\nThese games cannot tell {best} from {others}."),
    };
    format!("{}\n\n{}{method}{doubt}\n\nbest: {best}", answer.board, table.text())
}

pub fn run(
    player: &Player,
    rules: Rules,
    answer: &Answer,
    (tile, rollouts): (u64, Option<u64>),
    json: bool,
) -> Outcome {
    let mut reach = Reach::new(player, rules, answer, tile)
        .map_err(|error| Failure::input(format!("--reach: {error}")))?;
    let watch = Watch::new()?;
    reach.run(rollouts, &watch)?;
    watch.finish();
    if json { say_json(&reach.json()) } else { say(text(&reach, answer, player)) }
}
