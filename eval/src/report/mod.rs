//! Reports as a terminal table and as Markdown.

#[doc(hidden)]
pub mod numbers;
mod results;
mod table;

#[doc(hidden)]
pub use table::{Table, escaped as markdown_text};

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
