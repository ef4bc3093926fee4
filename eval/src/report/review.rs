//! A game's review, for a terminal and as one web page.

use std::fmt;

use g2048_agents::review::{Grade, Review, Setback, Verdict};
use g2048_page::{REVIEW_SCRIPTS, REVIEW_STYLES};

use super::table::html_text;
use super::{Table, html, printable};
use crate::numbers::{grouped, percent};

fn heading(review: &Review, agent: &str) -> String {
    let env = review.record().env();
    let (judged, all) = (review.moves().len() as u64, env.moves());
    let part =
        if judged < all { format!("the last {} ", grouped(judged as f64)) } else { String::new() };
    format!(
        "{}, score {}, top tile {}, moves {}; {part}judged by {agent}",
        env.rules().size(),
        grouped(env.score() as f64),
        env.board().max_tile(),
        grouped(all as f64),
    )
}

/// Adds what each move's setback cost.
fn with_costs(
    mut table: Table,
    moves: &[&Verdict],
    setback: impl Fn(&Verdict) -> Setback,
) -> Table {
    table.column("loss", moves, |verdict| verdict.unit.format(setback(verdict).loss));
    table.column("unit", moves, |verdict| verdict.unit.to_string());
    table.column("share", moves, |verdict| percent(1.0 - setback(verdict).ratio));
    table
}

fn numbered(moves: &[&Verdict]) -> Table {
    let mut table = Table::default();
    table.column("move", moves, |verdict| verdict.number.to_string());
    table
}

fn worst(moves: &[&Verdict]) -> String {
    let mut table = numbered(moves);
    table.column("played", moves, |verdict| verdict.ply.direction.to_string());
    table.column("best", moves, |verdict| verdict.best.to_string());
    table.column("grade", moves, |verdict| verdict.grade().to_string());
    let table = with_costs(table, moves, |verdict| verdict.choice).text();
    let (number, board) = (moves[0].number, moves[0].ply.board);
    format!("The moves that cost most:\n{table}\nBefore move {number}:\n{board}\n")
}

fn unluckiest(moves: &[&Verdict]) -> String {
    let mut table = numbered(moves);
    table.column("new tile", moves, |verdict| verdict.ply.new_tile.tile.to_string());
    table.column("row", moves, |verdict| (verdict.ply.new_tile.row + 1).to_string());
    table.column("column", moves, |verdict| (verdict.ply.new_tile.column + 1).to_string());
    let table = with_costs(table, moves, |verdict| verdict.luck.unwrap_or(verdict.choice));
    format!("The new tiles that cost most:\n{}", table.text())
}

/// The grades, the moves and tiles that cost most, and where the game was lost.
pub fn review_text(review: &Review, agent: &str) -> String {
    let mut grades = Table::default();
    grades.column("grade", &Grade::ALL, Grade::to_string);
    grades.column("moves", &Grade::ALL, |&grade| grouped(review.count(grade) as f64));
    let (moves, tiles) = (review.worst(), review.unluckiest());
    let parts = [
        Some(format!("{}\n", printable(&heading(review, agent)))),
        Some(grades.text()),
        (!moves.is_empty()).then(|| worst(&moves)),
        (!tiles.is_empty()).then(|| unluckiest(&tiles)),
        Some(format!("Accuracy {}. {}", percent(review.accuracy()), review.story())),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// A self-contained page, with the game's value as a curve and a board to step through.
pub fn review_html<'a>(review: &'a Review, agent: &str) -> impl fmt::Display + use<'a> {
    const PLACE: &str = "REVIEW";
    let is_import = |line: &&str| line.starts_with("import ");
    let code: Vec<&str> = REVIEW_SCRIPTS
        .iter()
        .flat_map(|script| script.lines())
        .filter(|line| !is_import(line))
        .collect();
    let body = format!(
        "<style>\n{}</style>\n<p>{}</p>\n<div id=\"review\"><noscript>{}</noscript></div>\n\
         <script type=\"module\">\n{}\nshowReview(byId(\"review\"), {PLACE});\n</script>\n",
        REVIEW_STYLES.concat(),
        html_text(&heading(review, agent)),
        html_text(&review.story()),
        code.join("\n"),
    );
    let page = html::page("2048 review", &body, "The arrow keys step through the game.");
    // The review's JSON holds no text of the user's, so nothing in it can end the script.
    fmt::from_fn(move |f| {
        let (before, after) = page.rsplit_once(PLACE).ok_or(fmt::Error)?;
        write!(f, "{before}{}{after}", review.json())
    })
}
