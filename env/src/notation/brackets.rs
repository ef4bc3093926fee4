//! Lists in brackets of any kind. Brackets round one cell are padding, round several a row, and round
//! several rows a table.

use super::cells::is_cell;
use super::line::{FENCE, split};
use super::{Options, ParseError, Rows};

const DEEPEST: usize = 32;

/// A row or a table, and the text that leads up to it.
pub struct List {
    pub name: String,
    pub rows: Rows,
    /// Its brackets were never closed.
    pub is_open: bool,
}

/// What one pair of brackets holds; or the whole text, in which a lone row stays on its line.
#[derive(Default)]
pub struct Group {
    pub text: String,
    pub lists: Vec<List>,
    /// Where in `text` the latest list stood.
    after_list: usize,
}

impl List {
    fn is_of_cells(&self, options: &Options) -> bool {
        let cells = self.rows.concat();
        2 * cells.iter().filter(|cell| is_cell(cell, options)).count() > cells.len()
    }
}

/// Takes the tables out of a text.
pub fn read(text: &str, options: &Options) -> Result<Group, ParseError> {
    let mut open = vec![Group::default()];
    for c in text.chars() {
        match c {
            '[' | '(' | '{' if open.len() > DEEPEST => {
                return Err(ParseError::Guess("the brackets are nested too deeply for a board"));
            }
            '[' | '(' | '{' => open.push(Group::default()),
            ']' | ')' | '}' if open.len() > 1 => close(&mut open, Some(c), options),
            _ => open.last_mut().into_iter().for_each(|group| group.text.push(c)),
        }
    }
    while open.len() > 1 {
        close(&mut open, None, options);
    }
    let mut whole = open.remove(0);
    whole.lists.retain(|list| list.is_of_cells(options));
    Ok(whole)
}

fn close(open: &mut Vec<Group>, bracket: Option<char>, options: &Options) {
    let (Some(group), is_outermost) = (open.pop(), open.len() == 1) else { return };
    let Some(outer) = open.last_mut() else { return };
    let mut lists = if !group.lists.is_empty() {
        group.into_lists(options)
    } else if bracket.is_none() {
        return outer.text += &group.text;
    } else {
        outer.take_innermost(&group.text, bracket == Some(')'), options)
    };
    lists.iter_mut().for_each(|list| list.is_open |= bracket.is_none());
    match &lists[..] {
        [] => {}
        [list] if is_outermost && list.rows.len() == 1 => outer.write_row(&list.rows[0]),
        _ => {
            lists[0].name.insert_str(0, &format!("{} ", &outer.text[outer.after_list..]));
            outer.after_list = outer.text.len();
            outer.lists.append(&mut lists);
        }
    }
}

impl Group {
    /// Brackets without lists in them hold one cell, a list, or other text.
    fn take_innermost(&mut self, content: &str, is_call: bool, options: &Options) -> Vec<List> {
        let word = content.trim().trim_matches(',').trim();
        if word.is_empty() {
            self.text += if content.is_empty() { "" } else { " . " };
        } else if is_cell(word, options) && !self.text.ends_with("Array") {
            // The name in `Some(2)` or `np.int64(2)` is padding too. `Array(4)` gives a length.
            let is_name = |c: char| is_call && (c.is_alphanumeric() || "._".contains(c));
            let unnamed =
                self.text[self.after_list..].trim_end_matches(is_name).len() + self.after_list;
            if self.text[unnamed..].starts_with(char::is_alphabetic) {
                self.text.truncate(unnamed);
            }
            self.text += &format!(" {word} ");
        } else {
            let rows = split(&content.trim().trim_end_matches(',').replace('\n', " "));
            if rows.concat().len() > 1 && !word.contains([':', '=', FENCE]) {
                return vec![List { name: String::new(), rows, is_open: false }];
            }
            self.text += &format!(" {content}{FENCE}");
        }
        Vec::new()
    }

    /// Rows with nothing but punctuation and names of types between them are one table.
    fn into_lists(mut self, options: &Options) -> Vec<List> {
        let between = self.lists.iter().map(|list| list.name.as_str());
        let says_more = |text: &str| {
            text.contains([':', '=', FENCE])
                || text.split([' ', ',', '\n']).any(|word| word.parse::<f64>().is_ok())
        };
        let is_table = self.lists.iter().all(|list| list.rows.len() == 1)
            && !between.chain([&self.text[self.after_list..]]).any(says_more);
        if is_table {
            let is_open = self.lists.iter().any(|list| list.is_open);
            let rows = self.lists.into_iter().flat_map(|list| list.rows).collect();
            return vec![List { name: String::new(), rows, is_open }];
        }
        if self.lists.len() > 1 {
            self.lists.retain(|list| list.is_of_cells(options));
        }
        self.lists
    }

    /// Fenced off from its label, and on a new line if this one has a row already.
    fn write_row(&mut self, cells: &[String]) {
        let since = &self.text[self.after_list..];
        if self.text[..self.after_list].ends_with(FENCE) && !since.contains('\n') {
            self.text.insert(self.after_list, '\n');
        }
        self.text += &format!("{FENCE}{}{FENCE}", cells.join(","));
        self.after_list = self.text.len();
    }
}

/// The list that is the board: the only table or the longest row, or among equals the one under the
/// key `board`.
pub fn choose(mut lists: Vec<List>) -> Result<Option<List>, ParseError> {
    let extent = |list: &List| if list.rows.len() > 1 { usize::MAX } else { list.rows[0].len() };
    let greatest = lists.iter().map(extent).max();
    lists.retain(|list| Some(extent(list)) == greatest);
    if lists.len() > 1 && lists.iter().all(|list| list.name.contains([':', '='])) {
        let key = |list: &List| list.name.rsplit([',', '\n']).next().unwrap_or_default().to_owned();
        lists.retain(|list| key(list).split([' ', ':', '=']).any(|word| word == "board"));
    }
    match lists.len() {
        0 if greatest.is_none() => Ok(None),
        1 => Ok(lists.pop()),
        _ => Err(ParseError::Several),
    }
}
