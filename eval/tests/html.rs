//! The HTML report, on ordinary results and on the ones that break charts.

use g2048_agents::baselines::Corner;
use g2048_env::Rules;
use g2048_eval::report::{self, Band, Figure, Section};
use g2048_eval::{Entrant, Plan, Report, evaluate};

fn plan(games: &str) -> Plan {
    Plan::new(Rules::default(), games.parse().unwrap())
}

/// Every agent plays alike, so their scores are equal.
fn played(plan: &Plan, names: &[&str]) -> Report {
    let entrants: Vec<_> = names.iter().map(|&name| Entrant::new(name, || Corner)).collect();
    evaluate(plan, &entrants, &()).unwrap()
}

fn page(report: &Report, curves: &[Band]) -> String {
    report::html(&[Section { title: None, report: report.clone(), curves: curves.to_vec() }])
}

fn curve(name: &str, points: &[(u64, f64)]) -> Band {
    Band::across(name.to_owned(), [points.iter().map(|&(moves, score)| (moves as f64, score))])
}

fn figure(name: &str, points: &[(f64, f64)]) -> Figure {
    Figure::new("x", "y", vec![Band::across(name.to_owned(), [points.to_vec()])])
}

/// The pieces of text that lie between two marks.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    text.split(open).skip(1).map(|rest| rest.split_once(close).unwrap().0).collect()
}

fn assert_drawn_within_bounds(page: &str) {
    assert!(!page.contains("NaN"));
    for svg in between(page, "<svg", "</svg>") {
        let number = |text: &str| text.parse::<i32>().unwrap();
        let [width, height] =
            [" width=\"", " height=\""].map(|key| number(between(svg, key, "\"")[0]));
        for point in between(svg, "points=\"", "\"").into_iter().flat_map(str::split_whitespace) {
            let (x, y) = point.split_once(',').unwrap();
            assert!((0..=width).contains(&number(x)) && (0..=height).contains(&number(y)));
        }
    }
}

#[test]
fn the_tables_are_the_terminals() {
    let report = played(&plan("1-20"), &["a", "b"]);
    let (page, text) = (page(&report, &[]), report::text(&report));
    let (heading, tables) = text.split_once('\n').unwrap();
    let (tables, conclusion) = tables.trim_end().rsplit_once('\n').unwrap();
    assert!(page.contains(heading) && page.contains(conclusion));
    let cells = between(&page, "<table>", "</table>").concat();
    let words = between(&(cells + "<"), ">", "<").join(" ");
    assert!(words.split_whitespace().eq(tables.split_whitespace()));
}

#[test]
fn the_page_needs_nothing_else() {
    let page = page(&played(&plan("1-5"), &["a"]), &[curve("a", &[(1, 2.0)])]);
    let page = page.replace("xmlns=\"http://www.w3.org/2000/svg\"", "");
    for mark in ["<script", "http", "src=", "url(", "@import"] {
        assert!(!page.contains(mark), "{mark}");
    }
    assert_eq!(between(&page, "href=\"", "\""), ["data:,"]);
}

#[test]
fn learning_curves_appear_only_with_a_run() {
    let report = played(&plan("1-5"), &["a"]);
    assert_eq!(page(&report, &[]).matches("<figure>").count(), 4);
    assert_eq!(page(&report, &[curve("a", &[(9, 2.0)])]).matches("<figure>").count(), 5);
}

#[test]
fn names_stay_text() {
    let name = "</text><script>&";
    let (report, curves) = (played(&plan("1-2"), &[name]), [curve(name, &[(1, 2.0)])]);
    let page =
        report::html(&[Section { title: Some(name.to_owned()), report, curves: curves.to_vec() }]);
    for output in [page, figure(name, &[(1.0, 2.0)]).svg()] {
        assert!(!output.contains("<script") && output.contains("&lt;script&gt;&amp;"));
    }
}

#[test]
fn an_agent_keeps_its_look_across_evaluations() {
    let reports = [played(&plan("1-2"), &["a", "b"]), played(&plan("1-2"), &["b"])];
    let sections =
        reports.clone().map(|report| Section { title: None, report, curves: Vec::new() });
    let page = report::html(&sections);
    let mut keys = between(&page, "<li>", "</li>");
    keys.sort_unstable();
    keys.dedup();
    assert_eq!(keys.len(), 2);
}

#[test]
fn twelve_agents_all_look_different() {
    let names: Vec<String> = (0..12).map(|nth| format!("{}{nth}", "long/".repeat(40))).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let page = page(&played(&plan("1-3"), &names), &[]);
    assert_drawn_within_bounds(&page);
    let mut swatches = between(&page, "<li>", "<span>");
    swatches.sort_unstable();
    swatches.dedup();
    assert_eq!(swatches.len(), 12);
}

#[test]
fn scant_results_are_drawn() {
    for (games, max_moves) in [("1-1", 1), ("1-1", 1000), ("1-2", 1000), ("1-30", 1)] {
        let mut plan = plan(games);
        plan.max_moves = max_moves;
        for names in [&["a"][..], &["a", "b"]] {
            assert_drawn_within_bounds(&page(&played(&plan, names), &[]));
        }
    }
}

#[test]
fn scant_curves_are_drawn() {
    for points in [&[][..], &[(0.0, 0.0)], &[(1.0, f64::NAN), (2.0, 5.0), (1e19, f64::INFINITY)]] {
        let mut figure = figure("<\u{1}\u{ffff}&", points);
        figure.log_x = points.len() > 1;
        assert!(figure.png().starts_with(b"\x89PNG"));
        let svg = figure.svg();
        assert!(svg.starts_with("<svg") && svg.contains("fill=\"#FFFFFF\""));
        assert_drawn_within_bounds(&svg);
    }
}
