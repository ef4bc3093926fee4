//! Headings, tables and remarks, for a terminal or for a paper.

use std::io;
use std::path::Path;

use super::table::{Table, escaped, printable};

/// How tables are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Aligned with spaces.
    Text,
    /// Markdown.
    Markdown,
    /// `tabular` environments that need no package, with all else in comments.
    Latex,
    /// One table of plain numbers, with each end of an interval in a column of its own.
    Csv,
}

/// A piece of a report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// A heading.
    Title(String),
    /// A sentence or two.
    Remark(String),
    /// A table.
    Table(Table),
}

impl Style {
    /// The style that a file's ending names.
    pub fn of(path: &Path) -> io::Result<Style> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "txt" => Ok(Style::Text),
            "md" => Ok(Style::Markdown),
            "tex" => Ok(Style::Latex),
            "csv" => Ok(Style::Csv),
            _ => {
                let cause = "the ending names no kind of table: use .md, .csv, .tex or .txt";
                Err(g2048_files::at(path, io::Error::new(io::ErrorKind::InvalidInput, cause)))
            }
        }
    }

    /// The parts, with an empty line between them.
    pub fn write(self, parts: &[Part]) -> String {
        let part = |part: &Part| match (self, part) {
            (Style::Text, Part::Table(table)) => table.text(),
            (Style::Markdown, Part::Table(table)) => table.markdown(),
            (Style::Latex, Part::Table(table)) => table.latex(),
            (Style::Csv, Part::Table(table)) => table.csv(),
            (Style::Markdown, Part::Title(text)) => format!("### {}\n", escaped(text)),
            (Style::Markdown, Part::Remark(text)) => escaped(text) + "\n",
            (Style::Latex, Part::Title(text) | Part::Remark(text)) => {
                format!("% {}\n", printable(text))
            }
            (_, Part::Title(text) | Part::Remark(text)) => printable(text) + "\n",
        };
        parts.iter().map(part).collect::<Vec<_>>().join("\n")
    }
}
