//! Evaluations as one web page, which needs no other file and no script.

use super::charts::{self, Look};
use super::stages::Staged;
use super::table::html_text;
use super::{Band, Counts, Part, Section, Style, Table, losses, results};
use crate::numbers::grouped;

const STYLE: &str = include_str!("page.css");

/// Gives out looks by name, so that an agent keeps its own through the whole page.
#[derive(Default)]
struct Looks<'a>(Vec<&'a str>);

impl<'a> Looks<'a> {
    fn of(&mut self, name: &'a str) -> Look {
        Look(self.0.iter().position(|&known| known == name).unwrap_or_else(|| {
            self.0.push(name);
            self.0.len() - 1
        }))
    }
}

/// A self-contained page with each evaluation's tables and charts.
pub fn html(sections: &[Section]) -> String {
    let mut looks = Looks::default();
    let body: String = sections.iter().map(|each| section(each, &mut looks)).collect();
    page("2048 evaluation", &body, "Within an evaluation, all agents play the same numbered games.")
}

/// A sweep's page: its tables, and each setting's learning curves.
pub fn sweep_html(heading: &str, parts: &[Part], bands: &[&Band]) -> String {
    let bands: Vec<_> = bands.iter().copied().zip((0..).map(Look)).collect();
    let curves = figure(
        "Learning curves",
        "The score of the training games: the mean over seeds, and a band from lowest to highest.",
        &charts::bands::chart(&bands),
        &legend(bands.iter().map(|&(band, look)| (band.name.as_str(), look))),
    );
    let (heading, tables) = (html_text(heading), written(parts));
    let body = format!(
        "<section>\n<h2>{heading}</h2>\n{tables}<div class=\"figures\">\n{curves}</div>\n</section>\n"
    );
    page("2048 sweep", &body, "All runs are evaluated on the same numbered games.")
}

/// A page of bar charts, and a table below them.
pub fn counts_html(title: &str, charts: &[Counts], table: &Table, footnote: &str) -> String {
    let chart = |counts: &Counts| {
        let caption = format!("{} in all", grouped(counts.total()));
        figure(counts.title, &caption, &charts::counts::chart(counts), "")
    };
    let (figures, table) = (charts.iter().map(chart).collect::<String>(), scrolling(table));
    page(title, &format!("<div class=\"figures\">\n{figures}</div>\n{table}"), footnote)
}

/// A page of one player's tables, its survival, and its lost boards.
pub(super) fn player_html(title: &str, parts: &[Part], player: Staged, footnote: &str) -> String {
    let (tables, losses) = (written(parts), losses::html(&[player]));
    let chart = survival(&[(player, Look(0))], "");
    page(title, &format!("{tables}<div class=\"figures\">\n{chart}</div>\n{losses}"), footnote)
}

fn survival(players: &[(Staged, Look)], legend: &str) -> String {
    let band = |(player, _): &(Staged, Look)| {
        let stages = player.stages.iter().map(|it| (it.from_sum, it.to_sum, it.survival()));
        Band::of_stages(player.name.to_owned(), stages)
    };
    let bands: Vec<Band> = players.iter().map(band).collect();
    let bands: Vec<_> = bands.iter().zip(players.iter().map(|player| player.1)).collect();
    figure(
        "Survival by stage",
        "Of the games that enter each stage, with 95% intervals.",
        &charts::bands::survival_chart(&bands),
        legend,
    )
}

pub(super) fn written(parts: &[Part]) -> String {
    let part = |part: &Part| match part {
        Part::Title(text) => format!("<h3>{}</h3>\n", html_text(text)),
        Part::Remark(text) => format!("<p>{}</p>\n", html_text(text)),
        Part::Table(table) => scrolling(table),
    };
    parts.iter().map(part).collect()
}

fn scrolling(table: &Table) -> String {
    format!("<div class=\"table\" tabindex=\"0\">\n{}</div>\n", table.html())
}

pub(super) fn page(title: &str, body: &str, footnote: &str) -> String {
    let version = env!("CARGO_PKG_VERSION");
    // The empty icon keeps browsers from asking a server for one.
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<h1>{title}</h1>
{body}<footer>Made by g2048 {version}. {footnote}</footer>
</body>
</html>
"#
    )
}

fn section<'a>(section: &'a Section, looks: &mut Looks<'a>) -> String {
    let settings = html_text(&results::heading(&section.report));
    let heading = match &section.title {
        Some(title) => format!("<h2>{}</h2>\n<p>{settings}</p>", html_text(title)),
        None => format!("<h2>{settings}</h2>"),
    };
    let tables = written(&results::parts(&section.report, Style::Text));
    let figures = figures(section, looks).concat();
    let losses = losses::html(&results::staged(&section.report.agents));
    format!(
        "<section>\n{heading}\n{tables}<div class=\"figures\">\n{figures}</div>\n{losses}</section>\n"
    )
}

fn figures<'a>(Section { report, curves, .. }: &'a Section, looks: &mut Looks<'a>) -> Vec<String> {
    let agents: Vec<_> = report.agents.iter().map(|each| (each, looks.of(&each.agent))).collect();
    let curves: Vec<_> = curves.iter().map(|each| (each, looks.of(&each.name))).collect();
    let players = results::staged(&report.agents).into_iter().zip(agents.iter().map(|each| each.1));
    let keys = legend(agents.iter().map(|&(agent, look)| (agent.agent.as_str(), look)));
    let mut figures = vec![
        figure(
            "Tiles reached",
            "The share of games that reach each tile, with 95% intervals.",
            &charts::reach::chart(report, &agents),
            &keys,
        ),
        survival(&players.collect::<Vec<_>>(), &keys),
        figure(
            "Score distributions",
            "Each is scaled to its own peak. The line marks the median.",
            &charts::scores::chart(&agents),
            "",
        ),
        figure(
            "Strength against time",
            "Mean scores with 95% intervals. Up and to the left is better.",
            &charts::strength::chart(&agents),
            &keys,
        ),
    ];
    if !curves.is_empty() {
        figures.push(figure(
            "Learning curves",
            "The mean score of the training games, over the whole run.",
            &charts::bands::chart(&curves),
            &legend(curves.iter().map(|&(curve, look)| (curve.name.as_str(), look))),
        ));
    }
    figures
}

fn figure(title: &str, caption: &str, svg: &str, legend: &str) -> String {
    format!(
        "<figure>\n<figcaption><h3>{title}</h3>{caption}</figcaption>\n\
         <div role=\"img\" aria-label=\"{title}\">\n{svg}</div>\n{legend}</figure>\n"
    )
}

/// Outside the picture, where the browser can wrap a name of any length.
fn legend<'a>(entries: impl Iterator<Item = (&'a str, Look)>) -> String {
    let item = |(name, look)| {
        format!("<li>{}<span>{}</span></li>\n", charts::swatch(look), html_text(name))
    };
    format!("<ul>\n{}</ul>\n", entries.map(item).collect::<String>())
}
