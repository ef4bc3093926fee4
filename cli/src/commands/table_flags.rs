//! The flags that choose how a report's tables are written.

use std::path::PathBuf;

use g2048_eval::report::Style;

#[derive(clap::Args)]
pub struct TableFlags {
    /// Print the tables as Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print the tables as LaTeX
    #[arg(long, conflicts_with_all = ["json", "markdown"])]
    latex: bool,
    /// Also write the tables to a file: .md, .csv, .tex or .txt
    #[arg(long, value_name = "FILE")]
    pub table: Vec<PathBuf>,
}

impl TableFlags {
    /// The style of what is printed.
    pub fn style(&self) -> Style {
        match (self.markdown, self.latex) {
            (true, _) => Style::Markdown,
            (_, true) => Style::Latex,
            _ => Style::Text,
        }
    }
}
