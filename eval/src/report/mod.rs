//! Reports as a terminal table, as Markdown, LaTeX and CSV, and as a web page.

mod charts;
mod files;
mod html;
#[doc(hidden)]
pub mod intervals;
pub mod numbers;
mod results;
mod review;
mod style;
mod table;

pub use charts::bands::{Band, Curve};
#[doc(hidden)]
pub use charts::counts::Counts;
pub use charts::figure::Figure;
#[doc(hidden)]
pub use files::ReportFiles;
#[doc(hidden)]
pub use html::counts_html;
pub use html::sweep_html;
pub use html::{Section, html};
#[doc(hidden)]
pub use results::by_size;
pub use review::{review_html, review_text};
pub use style::{Part, Style};
pub use table::{Table, escaped as markdown_text, printable};

use crate::Report;

/// A heading and aligned tables, for a terminal.
pub fn text(report: &Report) -> String {
    tables(&[Section { title: None, report, curves: &[] }], Style::Text)
}

/// The same in Markdown.
pub fn markdown(report: &Report) -> String {
    tables(&[Section { title: None, report, curves: &[] }], Style::Markdown)
}

/// The tables of several evaluations, in any style.
pub fn tables(sections: &[Section], style: Style) -> String {
    if style == Style::Csv {
        return results::numbers(
            &sections.iter().map(|section| section.report).collect::<Vec<_>>(),
        )
        .csv();
    }
    let mut parts = Vec::new();
    for Section { title, report, .. } in sections {
        parts.extend(title.map(|title| Part::Title(title.to_owned())));
        parts.push(Part::Remark(results::heading(report)));
        parts.extend(results::parts(report, style));
    }
    style.write(&parts)
}
