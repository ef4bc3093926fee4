//! `hint --reach`: each move's chance of a tile.

use std::time::{Duration, Instant};

use g2048_agents::{Answer, Player};
use g2048_env::{Direction, Rules};
use g2048_eval::numbers::{grouped, percent};
use g2048_eval::report::Table;
use g2048_eval::{Chance, Monitor, Reach};

use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};
use crate::watch::Watch;

/// Unless a number is given, rollouts go on to this many a move, or for about this long.
const ENOUGH: u64 = 2000;
const PATIENCE: Duration = Duration::from_secs(10);

fn roll_out(reach: &mut Reach, asked: Option<u64>) -> Outcome {
    let (watch, start) = (Watch::new()?, Instant::now());
    let most = asked.unwrap_or(ENOUGH);
    while !reach.is_exact() && reach.rollouts() < most {
        let (done, time_spent) = (reach.rollouts(), start.elapsed().div_duration_f64(PATIENCE));
        let time_spent = if asked.is_some() { 0.0 } else { time_spent };
        if time_spent >= 1.0 {
            break;
        }
        watch.progress(
            time_spent.max(done as f64 / most as f64),
            &format_args!("{done} rollouts a move"),
        );
        reach.roll_out((done / 4).max(2).min(most - done), &watch)?;
    }
    Ok(())
}

fn text(reach: &Reach, answer: &Answer, player: &Player) -> String {
    let mut table = Table::default();
    let chance_title = format!("chance of {}", reach.tile());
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
    format!("{}\n\n{}{method}\n\nbest: {best}", answer.board, table.text())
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
    roll_out(&mut reach, rollouts)?;
    if json { say_json(&reach.json()) } else { say(text(&reach, answer, player)) }
}
