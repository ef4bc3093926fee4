//! The endgame tables that a player is joined to.

use std::path::Path;
use std::sync::Arc;

use g2048_env::{Grid, Rules};
use g2048_tables::Endgames;

use super::PlayerError;
use super::stored::{self, Stored};
use crate::{builtin, endgames};

#[derive(Clone)]
pub enum Tables {
    Off,
    /// The distilled ones in the binary, on the boards that have some, whatever the new tiles.
    Builtin,
    Opened(Arc<Endgames>),
}

impl Tables {
    /// Reads the value of the option `tables`.
    pub fn open(choice: &str) -> Result<Tables, PlayerError> {
        let opened = match choice {
            "off" => return Ok(Tables::Off),
            "builtin" => return Ok(Tables::Builtin),
            #[cfg(not(target_family = "wasm"))]
            "built" => g2048_tables::Folder::usual()?.open()?,
            #[cfg(not(target_family = "wasm"))]
            path if Path::new(path).is_dir() => g2048_tables::Folder::at(path).open()?,
            path => match stored::load(Path::new(path))? {
                Stored::Endgames(tables) => tables,
                _ => return Err(PlayerError::NoTables(path.to_owned())),
            },
        };
        Ok(Tables::Opened(opened.into()))
    }

    /// The only game that a player with them can play, if there is one.
    pub fn rules(&self) -> Option<Rules> {
        self.opened()?.rules()
    }

    fn opened(&self) -> Option<&Endgames> {
        if let Tables::Opened(tables) = self { Some(tables) } else { None }
    }

    /// Reads them whole, so that no look-up can fail.
    pub fn verify(&self) -> Result<(), PlayerError> {
        Ok(self.opened().map_or(Ok(()), Endgames::verify)?)
    }

    /// Reads as much of them as advice on this board does. Says whether they hold it.
    pub fn hold(&self, board: &Grid) -> Result<bool, PlayerError> {
        let Some(tables) = self.opened() else { return Ok(false) };
        Ok(endgames::outlook(tables, board)?.is_some())
    }

    /// What gives an agent its tables for a game, if it has any.
    pub fn source(&self, rules: Rules) -> Option<impl FnOnce() -> Arc<Endgames> + use<>> {
        let opened = match self {
            Tables::Off => return None,
            Tables::Builtin => builtin::endgames_file(rules).map(|_| None)?,
            Tables::Opened(tables) => Some(tables.clone()),
        };
        Some(move || opened.unwrap_or_else(|| builtin::endgames(rules)))
    }
}
