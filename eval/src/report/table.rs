//! A table of text, laid out for a terminal, as Markdown, LaTeX, CSV or HTML.

use crate::game_csv::as_text;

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

    /// As a LaTeX `tabular`, in which names stay text. An interval in brackets goes under its number.
    pub fn latex(&self) -> String {
        let cell = |(column, text): (usize, &String)| match text.split_once(" (") {
            Some((value, rest)) if column > 0 => {
                format!(
                    "\\shortstack[r]{{{} \\\\ \\scriptsize({}}}",
                    latex_text(value),
                    latex_text(rest)
                )
            }
            _ => latex_text(text),
        };
        let line = |row: &Vec<String>| {
            row.iter().enumerate().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n"
        };
        let mut lines = self.rows.iter().map(line);
        let (header, body) = (lines.next().unwrap_or_default(), lines.collect::<String>());
        let numbers = "r".repeat(self.rows.first().map_or(0, |header| header.len() - 1));
        format!(
            "\\begin{{tabular}}{{l{numbers}}}\n\\hline\n{header}\\hline\n{body}\\hline\n\\end{{tabular}}\n"
        )
    }

    /// As CSV, in which only numbers may start like a formula.
    pub fn csv(&self) -> String {
        let cell =
            |text: &String| if text.parse::<f64>().is_ok() { text.clone() } else { as_text(text) };
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &self.rows {
            writer.write_record(row.iter().map(cell)).expect("the rows are equally long");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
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

/// Text that LaTeX shows as it is. The Greek letters are those of the learning rules.
fn latex_text(text: &str) -> String {
    let plain = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        // After the end of a row, these would be read as its options.
        '[' | '*' => format!("{{{c}}}"),
        '<' | '>' | '|' => format!("${c}$"),
        '\\' => r"\textbackslash{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '±' => r"$\pm$".to_owned(),
        'µ' => r"$\mu$".to_owned(),
        'α' => r"$\alpha$".to_owned(),
        'γ' => r"$\gamma$".to_owned(),
        'ε' => r"$\varepsilon$".to_owned(),
        'λ' => r"$\lambda$".to_owned(),
        _ => c.to_string(),
    };
    printable(text).chars().map(plain).collect()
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

#[test]
fn names_stay_text_in_latex_and_csv() {
    let mut table = Table::default();
    table.column("name", &["=A1", r"\input{x}_50%"], |name| (*name).to_owned());
    table.column("lead", &["-3", "9% (8 to 10)"], |lead| (*lead).to_owned());
    assert_eq!(table.csv(), "name,lead\n'=A1,-3\n\\input{x}_50%,9% (8 to 10)\n");
    let row = r"\textbackslash{}input\{x\}\_50\% & \shortstack[r]{9\% \\ \scriptsize(8 to 10)} \\";
    assert!(table.latex().lines().any(|line| line == row), "{}", table.latex());
}
