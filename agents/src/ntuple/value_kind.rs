//! What a network learns the value of.

use serde::{Deserialize, Serialize};

/// What the tables judge: the three methods of Szubert and Jaśkowski (2014).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ValueKind {
    /// The board after a move, before its new tile.
    #[default]
    Afterstate,
    /// The board before a move. Choosing one takes the mean over every new tile.
    State,
    /// A board and a move from it, as in Q-learning.
    #[serde(alias = "q")]
    Action,
}
