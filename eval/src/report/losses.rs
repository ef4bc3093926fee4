//! Typical boards on which games were lost, for a web page.

use g2048_env::Grid;

use super::stages::{Staged, label};
use super::table::html_text;
use crate::numbers::grouped;
use crate::{LostBoard, Stage};

/// The stages shown for each player: those that cost it most games.
const STAGES: usize = 3;

pub fn html(players: &[Staged]) -> String {
    let all: String = players.iter().map(player).collect();
    if all.is_empty() {
        return all;
    }
    format!(
        "<div class=\"losses\">\n<h3>Where games were lost</h3>\n\
         <p>Typical last boards, from the stages that cost most games.</p>\n{all}</div>\n"
    )
}

fn player(Staged { name, stages, .. }: &Staged) -> String {
    let mut worst: Vec<&Stage> = stages.iter().filter(|stage| stage.lost() > 0).collect();
    if worst.is_empty() {
        return String::new();
    }
    worst.sort_by_key(|stage| std::cmp::Reverse(stage.lost()));
    worst.truncate(STAGES);
    worst.sort_by_key(|stage| stage.from_sum);
    let stages: String = worst.into_iter().map(stage).collect();
    format!("<h4>{}</h4>\n<div class=\"stages\">\n{stages}</div>\n", html_text(name))
}

fn stage(stage: &Stage) -> String {
    let one = |LostBoard { game, board }: &LostBoard| {
        format!("<div>{}<p>game {game}</p></div>\n", tiles(board))
    };
    let boards: String = stage.lost_on.iter().map(one).collect();
    let lost = grouped(stage.lost() as f64);
    format!(
        "<div>\n<p>Tile sum {}: {lost} lost</p>\n<div class=\"boards\">\n{boards}</div>\n</div>\n",
        label(stage)
    )
}

/// The larger a tile is beside the board's largest, the darker it is.
fn tiles(board: &Grid) -> String {
    let largest = board.ranks().iter().copied().max().unwrap_or(0).max(1);
    let cell = |&rank: &u8| {
        let text = match rank {
            0 => String::new(),
            1..=13 => (1 << rank).to_string(),
            14..=19 => format!("{}K", 1 << (rank - 10)),
            _ => format!("2<sup>{rank}</sup>"),
        };
        let lightness = 97 - 37 * u32::from(rank).pow(2) / u32::from(largest).pow(2);
        format!("<span style=\"--light:{lightness}%\">{text}</span>")
    };
    format!(
        "<div class=\"board\" role=\"img\" aria-label=\"{}\" style=\"--columns:{}\">{}</div>",
        board.to_line(),
        board.size().columns(),
        board.ranks().iter().map(cell).collect::<String>()
    )
}
