//! Board sizes.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Rows by columns, each from 2 to 8. Written `3x4`; `4` means `4x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size {
    rows: u8,
    columns: u8,
}

/// Text or numbers that name no supported size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a board size: write ROWSxCOLUMNS, each from 2 to 8, such as 4x4")]
pub struct SizeError(String);

impl Size {
    /// The original game's 4x4.
    pub const CLASSIC: Size = Size { rows: 4, columns: 4 };

    /// Checks that both sides are from 2 to 8.
    pub fn new(rows: usize, columns: usize) -> Result<Size, SizeError> {
        if (2..=8).contains(&rows) && (2..=8).contains(&columns) {
            Ok(Size { rows: rows as u8, columns: columns as u8 })
        } else {
            Err(SizeError(format!("{rows}x{columns}")))
        }
    }

    /// Every supported size.
    pub fn all() -> impl Iterator<Item = Size> {
        (2..=8).flat_map(|rows| (2..=8).map(move |columns| Size { rows, columns }))
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The number of columns.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    /// The number of cells.
    #[inline]
    pub fn cells(self) -> usize {
        self.rows() * self.columns()
    }

    /// The size with rows and columns swapped.
    #[must_use]
    pub fn transposed(self) -> Size {
        Size { rows: self.columns, columns: self.rows }
    }

    /// The tile that wins: 2048, or on boards of under ten cells, where that is out of reach, the
    /// tile whose rank is the number of cells (512 on 3x3).
    pub fn goal_tile(self) -> u64 {
        1 << self.cells().min(11)
    }
}

impl Default for Size {
    fn default() -> Size {
        Size::CLASSIC
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Size, SizeError> {
        let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (rows.trim().parse(), columns.trim().parse()) {
            (Ok(rows), Ok(columns)) => Size::new(rows, columns),
            _ => Err(SizeError(text.to_owned())),
        }
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Size, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a size such as \"4x4\"")]
        enum Written {
            Text(String),
            Side(i64),
        }
        let text = match Written::deserialize(deserializer)? {
            Written::Text(text) => text,
            Written::Side(side) => side.to_string(),
        };
        text.parse().map_err(de::Error::custom)
    }
}
