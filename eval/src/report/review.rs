//! The review of a game, or of several, for a terminal and as one web page.

use std::fmt;

use g2048_agents::review::{Grade, Review, Scale, Verdict};
use g2048_env::Direction;
use g2048_page::{REVIEW_SCRIPTS, REVIEW_STYLES};

use super::intervals::or_dash;
use super::stages::{self, Staged};
use super::table::html_text;
use super::{Part, Style, Table, html, printable};
use crate::numbers::{grouped, percent};
use crate::{Reviews, Stage, StageHabits};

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

/// A move's worth on its own scale.
fn worth(verdict: &Verdict, way: Direction, loss: f64) -> String {
    match verdict.answer.chance(way).filter(|_| verdict.scale == Scale::Chance) {
        Some(prospect) => percent((prospect.chance - loss).clamp(0.0, 1.0)),
        None => or_dash(verdict.answer.value(way), |value| verdict.unit().format(value - loss)),
    }
}

/// Adds what each setback cost, from the worth of one of its move's choices.
fn with_costs(mut table: Table, moves: &[&Verdict], is_luck: bool) -> Table {
    let setback = |verdict: &Verdict| if is_luck { verdict.luck } else { verdict.choice };
    let way = |verdict: &Verdict| if is_luck { verdict.ply.direction } else { verdict.best };
    table.column("of", moves, |verdict| match verdict.scale {
        Scale::Chance => format!("chance of {}", verdict.answer.next_tile()),
        Scale::Value => verdict.answer.unit_name().unwrap_or_default(),
    });
    table.column("before", moves, |verdict| worth(verdict, way(verdict), 0.0));
    table.column("after", moves, |it| {
        or_dash(setback(it), |setback| worth(it, way(it), setback.loss))
    });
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
    table.column("grade", moves, |verdict| or_dash(verdict.grade(), |grade| grade.to_string()));
    let reason = |it: &&Verdict| Some(format!("Move {} {}.\n", it.number, it.reason?));
    let reasons: String = moves.iter().filter_map(reason).collect();
    format!("The moves that cost most:\n{}{reasons}", with_costs(table, moves, false).text())
}

fn unluckiest(moves: &[&Verdict]) -> String {
    let mut table = numbered(moves);
    table.column("new tile", moves, |verdict| verdict.ply.new_tile.tile.to_string());
    table.column("row", moves, |verdict| (verdict.ply.new_tile.row + 1).to_string());
    table.column("column", moves, |verdict| (verdict.ply.new_tile.column + 1).to_string());
    format!("The new tiles that cost most:\n{}", with_costs(table, moves, true).text())
}

fn habit_columns(table: &mut Table, rows: &[Option<StageHabits>]) {
    let count = |count: fn(StageHabits) -> u64| {
        move |row: &Option<StageHabits>| or_dash(*row, |habits| grouped(count(habits) as f64))
    };
    table.column("moves judged", rows, count(|habits| habits.moves));
    table.column("accuracy", rows, |row| or_dash(row.and_then(|habits| habits.accuracy), percent));
    table.column("mistakes", rows, count(|habits| habits.mistakes));
    table.column("blunders", rows, count(|habits| habits.blunders));
}

fn player(reviews: &Reviews) -> Staged<'_> {
    Staged { name: "player", stages: &reviews.stages, table: reviews.table }
}

/// The grades in each stage, and what any endgame tables say. One game has no rate of survival.
fn by_stage(reviews: &Reviews) -> Vec<Part> {
    let (mut table, all): (_, Vec<Option<&Stage>>) =
        (Table::default(), reviews.stages.iter().map(Some).collect());
    table.column("tile sum", &reviews.stages, stages::label);
    if reviews.games.len() > 1 {
        stages::survival_column(&mut table, "survived", &all, true);
    }
    habit_columns(&mut table, &reviews.stages.iter().map(|stage| stage.habits).collect::<Vec<_>>());
    [vec![Part::Table(table)], stages::risks(&[player(reviews)])].concat()
}

fn reviews_parts(reviews: &Reviews, agent: &str) -> Vec<Part> {
    let (mut table, games) =
        (Table::default(), (1..).zip(&reviews.games).collect::<Vec<(u64, _)>>());
    table.column("record", &games, |(_, game)| game.record.clone());
    table.column("game", &games, |(number, _)| number.to_string());
    table.column("score", &games, |(_, game)| grouped(game.score as f64));
    table.column("top tile", &games, |(_, game)| game.last.max_tile().to_string());
    habit_columns(&mut table, &games.iter().map(|(_, game)| Some(game.habits)).collect::<Vec<_>>());
    let heading = format!("{} games, judged by {agent}", grouped(games.len() as f64));
    let worst =
        reviews.stages.iter().filter(|stage| stage.lost() > 0).max_by_key(|stage| stage.lost());
    let ending = worst.map_or("No game was lost.".to_owned(), |stage| {
        format!("The tile sum {} cost most games: {}.", stages::label(stage), stage.lost())
    });
    let ending = format!("Accuracy {}. {ending}", or_dash(reviews.habits.accuracy, percent));
    [vec![Part::Remark(heading), Part::Table(table)], by_stage(reviews), vec![Part::Remark(ending)]]
        .concat()
}

/// A row for each game, and the player's habits in each stage.
pub fn reviews_text(reviews: &Reviews, agent: &str) -> String {
    Style::Text.write(&reviews_parts(reviews, agent))
}

/// The same as a page, with a chart and typical boards on which games were lost.
pub fn reviews_html(reviews: &Reviews, agent: &str) -> String {
    let footnote = "A game that is not over counts as surviving its last stage.";
    html::player_html("2048 review", &reviews_parts(reviews, agent), player(reviews), footnote)
}

/// The grades, the moves and tiles that cost most, and where the game was lost. `stages` are those of
/// this game alone.
pub fn review_text(review: &Review, stages: &Reviews, agent: &str) -> String {
    let mut grades = Table::default();
    grades.column("grade", &Grade::ALL, Grade::to_string);
    grades.column("moves", &Grade::ALL, |&grade| grouped(review.count(grade) as f64));
    let (moves, tiles) = (review.worst(), review.unluckiest());
    let accuracy = review.accuracy().map(|share| format!("Accuracy {}. ", percent(share)));
    let parts = [
        Some(format!("{}\n", printable(&heading(review, agent)))),
        review.accuracy().map(|_| grades.text()),
        Some(Style::Text.write(&by_stage(stages))),
        (!moves.is_empty()).then(|| worst(&moves)),
        (!tiles.is_empty()).then(|| unluckiest(&tiles)),
        review
            .turning_point()
            .map(|(it, _)| format!("Before move {}:\n{}\n", it.number, it.ply.board)),
        Some(accuracy.unwrap_or_default() + &review.story()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// A self-contained page, with the game's value as a curve and a board to step through.
pub fn review_html<'a>(
    review: &'a Review,
    stages: &Reviews,
    agent: &str,
) -> impl fmt::Display + use<'a> {
    const PLACE: &str = "REVIEW";
    let is_import = |line: &&str| line.starts_with("import ");
    let code: Vec<&str> = REVIEW_SCRIPTS
        .iter()
        .flat_map(|script| script.lines())
        .filter(|line| !is_import(line))
        .collect();
    let body = format!(
        "<style>\n{}</style>\n<p>{}</p>\n<div id=\"review\"><noscript>{}</noscript></div>\n{}\
         <script type=\"module\">\n{}\nshowReview(byId(\"review\"), {PLACE});\n</script>\n",
        REVIEW_STYLES.concat(),
        html_text(&heading(review, agent)),
        html_text(&review.story()),
        html::written(&by_stage(stages)),
        code.join("\n"),
    );
    let page = html::page("2048 review", &body, "The arrow keys step through the game.");
    let summary = stages.summary_of(review);
    // The review's JSON holds no text of the user's, so nothing in it can end the script.
    fmt::from_fn(move |f| {
        let (before, after) = page.rsplit_once(PLACE).ok_or(fmt::Error)?;
        write!(f, "{before}{}{after}", review.json_with(summary.clone()))
    })
}
