//! Reports as a terminal table, as Markdown, LaTeX and CSV, and as a web page.

mod charts;
mod files;
mod html;
pub mod intervals;
mod losses;
mod results;
mod review;
mod stages;
mod style;
mod table;

pub use charts::bands::Band;
pub use charts::counts::Counts;
pub use charts::figure::Figure;
pub use files::ReportFiles;
pub use html::{counts_html, html, sweep_html};
pub use results::by_size;
pub use review::{review_html, review_text, reviews_html, reviews_text};
pub use style::{Part, Style};
pub use table::{Table, printable};

use crate::Report;

/// One evaluation in a report.
#[derive(Clone, Debug)]
pub struct Section {
    /// A heading for it.
    pub title: Option<String>,
    /// Its results.
    pub report: Report,
    /// The learning curves of those agents that have one, each under its agent's name.
    pub curves: Vec<Band>,
}

/// A heading and aligned tables, for a terminal.
pub fn text(report: &Report) -> String {
    tables(&[Section { title: None, report: report.clone(), curves: Vec::new() }], Style::Text)
}

/// The tables of several evaluations, in any style.
pub fn tables(sections: &[Section], style: Style) -> String {
    if style == Style::Csv {
        return results::numbers(
            &sections.iter().map(|section| &section.report).collect::<Vec<_>>(),
        )
        .csv();
    }
    let mut parts = Vec::new();
    for Section { title, report, .. } in sections {
        parts.extend(title.clone().map(Part::Title));
        parts.push(Part::Remark(results::heading(report)));
        parts.extend(results::parts(report, style));
    }
    style.write(&parts)
}
