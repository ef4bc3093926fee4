//! A table of text, laid out for a terminal, as Markdown or as HTML.

/// A header and rows. The first column holds names, and the others numbers.
///
/// ```
/// let mut table = g2048_eval::report::Table::default();
/// table.column("tile", &[2, 4], u64::to_string);
/// assert!(table.markdown().ends_with("| 2 |\n| 4 |\n"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// The header, and then the rows.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// Adds a column with one cell for each item.
    pub fn column<T>(
        &mut self,
        title: impl Into<String>,
        items: &[T],
        cell: impl Fn(&T) -> String,
    ) {
        self.rows.resize(items.len() + 1, Vec::new());
        let cells = [title.into()].into_iter().chain(items.iter().map(cell));
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(printable(&cell)));
    }

    /// Aligned with spaces.
    pub fn text(&self) -> String {
        let width = |column: usize| {
            self.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        };
        let line = |row: &Vec<String>| {
            let padded = |(column, cell): (usize, &String)| match column {
                0 => format!("{cell:<0$}", width(column)),
                _ => format!("{cell:>0$}", width(column)),
            };
            row.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ").trim_end().to_owned()
                + "\n"
        };
        self.rows.iter().map(line).collect()
    }

    /// As a Markdown table, in which names stay text.
    pub fn markdown(&self) -> String {
        let line = |row: &Vec<String>| {
            format!(
                "| {} |\n",
                row.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | ")
            )
        };
        let mut lines: Vec<String> = self.rows.iter().map(line).collect();
        if let Some(header) = self.rows.first() {
            lines.insert(1, format!("|---|{}\n", "---:|".repeat(header.len() - 1)));
        }
        lines.concat()
    }

    /// As an HTML table, in which names stay text.
    pub(super) fn html(&self) -> String {
        let line = |(number, row): (usize, &Vec<String>)| {
            let cell = |(column, text): (usize, &String)| {
                let tag = if number == 0 || column == 0 { "th" } else { "td" };
                // A narrow column breaks a name before its options, and not inside a word.
                format!("<{tag}>{}</{tag}>", html_text(text).replace(':', ":<wbr>"))
            };
            format!("<tr>{}</tr>\n", row.iter().enumerate().map(cell).collect::<String>())
        };
        let mut lines = self.rows.iter().enumerate().map(line);
        let (header, body) = (lines.next().unwrap_or_default(), lines.collect::<String>());
        format!("<table>\n<thead>\n{header}</thead>\n<tbody>\n{body}</tbody>\n</table>\n")
    }
}

/// Text that HTML shows as it is, between tags.
pub(super) fn html_text(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Text that Markdown shows as it is.
pub fn escaped(text: &str) -> String {
    let plain = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '|' | '*' | '_' | '`' | '[' | '\\' | '~' | '$' | '#' => format!("\\{c}"),
        _ => c.to_string(),
    };
    printable(text).chars().map(plain).collect()
}

/// Text on one line, without the characters that steer a terminal or turn the writing round.
pub fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, " ")
}
