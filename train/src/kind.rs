//! `agent.kind`: the one key that says what the others are.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[serde(alias = "n-tuple")]
    NTuple,
    Policy,
}
