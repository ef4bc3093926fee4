//! Boards inside a JSON object.

use serde_json::Value;

use super::{ParseError, Rows};

/// Reads `{"board": ...}` or the original game's saved state, which lists columns first.
pub fn rows(text: &str) -> Result<Rows, ParseError> {
    let object: Value =
        serde_json::from_str(text).map_err(|error| ParseError::Json(error.to_string()))?;
    if let Some(board) = object.get("board") {
        return Ok(super::layout::rows(&board.to_string(), false));
    }
    let missing =
        || ParseError::Json("expected a key \"board\", or a saved game's \"grid\"".to_owned());
    let cells = object.pointer("/grid/cells").or_else(|| object.get("cells"));
    let columns = cells.and_then(Value::as_array).ok_or_else(missing)?;
    let mut rows = Rows::new();
    for column in columns {
        let column = column.as_array().ok_or_else(missing)?;
        rows.resize(rows.len().max(column.len()), Vec::new());
        for (row, cell) in rows.iter_mut().zip(column) {
            row.push(cell.get("value").unwrap_or(cell).to_string());
        }
    }
    Ok(rows)
}
