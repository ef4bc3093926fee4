//! The endgame tables that a player is joined to.

use std::path::Path;
use std::sync::Arc;

use g2048_env::{Grid, Rules};
use g2048_tables::Endgames;

use super::PlayerError;
use super::stored::{self, Stored};
use crate::builtin;
use crate::endgames::{self, Source};

#[derive(Clone)]
pub enum Tables {
    Off,
    /// The distilled ones in the binary, on the boards that have some, whatever the new tiles.
    Builtin,
    Opened(Arc<Endgames>),
}

impl Tables {
    /// Reads the value of the option `tables`, which may join several with `+`.
    pub fn open(choice: &str) -> Result<Tables, PlayerError> {
        let parts: Vec<&str> =
            if Path::new(choice).exists() { vec![choice] } else { choice.split('+').collect() };
        let mut all = Endgames::default();
        for &part in parts.iter().filter(|part| !["off", "builtin"].contains(part)) {
            all = all.and(open_one(part)?).ok_or(PlayerError::UnlikeTables(part.to_owned()))?;
        }
        Ok(match (all.rules(), parts.contains(&"builtin")) {
            (None, false) => Tables::Off,
            (None, true) => Tables::Builtin,
            (Some(_), false) => Tables::Opened(all.into()),
            (Some(rules), true) => {
                let with_builtin = all.clone().and(Endgames::clone(&builtin::endgames(rules)));
                Tables::Opened(with_builtin.unwrap_or(all).into())
            }
        })
    }

    /// The only game that a player with them can play, if there is one.
    pub fn rules(&self) -> Option<Rules> {
        self.opened()?.rules()
    }

    fn opened(&self) -> Option<&Endgames> {
        if let Tables::Opened(tables) = self { Some(tables) } else { None }
    }

    /// Whether they play from a game's first moves, as those of `master` do.
    pub fn have_whole_ladder(&self) -> bool {
        self.opened().is_some_and(Endgames::has_whole_ladder)
    }

    /// Reads them whole, so that no look-up can fail.
    pub fn verify(&self) -> Result<(), PlayerError> {
        Ok(self.opened().map_or(Ok(()), Endgames::verify_for_play)?)
    }

    /// Reads as much of them as advice on this board does. Says whether they hold it.
    pub fn hold(&self, board: &Grid) -> Result<bool, PlayerError> {
        let Some(tables) = self.opened() else { return Ok(false) };
        Ok(endgames::hold(tables, board)?)
    }

    /// What gives an agent its tables for a game, if it has any.
    pub(crate) fn source(&self, rules: Rules) -> Option<Source> {
        match self {
            Tables::Off => None,
            Tables::Builtin => builtin::endgames_file(rules)
                .map(|_| Source::Later(Box::new(move || builtin::endgames(rules)))),
            Tables::Opened(tables) => Some(Source::Open(tables.clone())),
        }
    }
}

fn open_one(choice: &str) -> Result<Endgames, PlayerError> {
    Ok(match choice {
        #[cfg(not(target_family = "wasm"))]
        "built" => g2048_tables::Folder::usual()?.open()?,
        #[cfg(not(target_family = "wasm"))]
        path if Path::new(path).is_dir() => g2048_tables::Folder::at(path).open()?,
        path => match stored::load(Path::new(path))? {
            Stored::Endgames(tables) => tables,
            _ => return Err(PlayerError::NoTables(path.to_owned())),
        },
    })
}
