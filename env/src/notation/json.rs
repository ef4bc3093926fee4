//! The original game's saved state, which lists columns first.

use serde_json::Value;

use super::{ParseError, Rows};

/// The JSON object in a text, also if it is quoted, or printed by Python.
pub fn object(text: &str) -> Option<Value> {
    let mut object = text.get(text.find('{')?..=text.rfind('}')?)?.to_owned();
    let as_it_is = serde_json::from_str(&object).ok();
    for (from, to) in
        [("\\\"", "\""), ("'", "\""), ("None", "null"), ("True", "true"), ("False", "false")]
    {
        object = object.replace(from, to);
    }
    as_it_is.or_else(|| serde_json::from_str(&object).ok())
}

/// The rows of a saved game; `None` for any other object.
pub fn saved_game(object: &Value) -> Option<Result<Rows, ParseError>> {
    let in_grid = object.pointer("/grid/cells");
    let columns = in_grid.or_else(|| object.get("cells"))?.as_array()?;
    let columns: Vec<_> = columns.iter().map(Value::as_array).collect::<Option<_>>()?;
    let (mut rows, mut is_by_column) = (Rows::new(), in_grid.is_some());
    for (x, column) in columns.into_iter().enumerate() {
        rows.resize(rows.len().max(column.len()), Vec::new());
        for (y, cell) in column.iter().enumerate() {
            match cell.get("position") {
                Some(place) if place["x"] == x && place["y"] == y => is_by_column = true,
                Some(_) => {
                    return Some(Err(ParseError::Json("a tile is not at its position".into())));
                }
                None => {}
            }
            rows[y].push(cell.get("value").unwrap_or(cell).to_string());
        }
    }
    let is_symmetric = |y: usize| {
        (0..rows[y].len()).all(|x| rows.get(x).and_then(|row| row.get(y)) == Some(&rows[y][x]))
    };
    let is_certain = is_by_column || (0..rows.len()).all(is_symmetric);
    Some(is_certain.then_some(rows).ok_or(ParseError::Guess(
        "the original game lists \"cells\" by column, and other programs by row: give the rows \
         alone, or under the key \"board\"",
    )))
}
