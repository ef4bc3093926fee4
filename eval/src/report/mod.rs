//! Reports as a terminal table, as Markdown and as a web page.

mod charts;
mod html;
pub mod numbers;
mod results;
mod review;
mod table;

pub use charts::bands::Band;
#[doc(hidden)]
pub use charts::counts::Counts;
pub use charts::learning::Curve;
pub use charts::learning::learning_curves_svg;
#[doc(hidden)]
pub use html::counts_html;
pub use html::sweep_html;
pub use html::{Section, html};
#[doc(hidden)]
pub use results::by_size;
pub use review::{review_html, review_text};
pub use table::{Table, escaped as markdown_text, printable};

use crate::Report;

/// A heading and aligned tables, for a terminal.
pub fn text(report: &Report) -> String {
    let tables: Vec<String> = results::tables(report).iter().map(Table::text).collect();
    format!("{}\n\n{}", results::heading(report), tables.join("\n"))
}

/// The same in Markdown.
pub fn markdown(report: &Report) -> String {
    let tables: Vec<String> = results::tables(report).iter().map(Table::markdown).collect();
    format!("{}\n\n{}", results::heading(report), tables.join("\n"))
}
