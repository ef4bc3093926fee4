//! `agent.kind`: the one key that says what the others are.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", rename_all = "lowercase")]
pub enum Kind {
    NTuple,
    Policy,
}

impl TryFrom<String> for Kind {
    type Error = String;

    fn try_from(text: String) -> Result<Kind, String> {
        match text.trim().to_lowercase().as_str() {
            "ntuple" | "n-tuple" => Ok(Kind::NTuple),
            "policy" => Ok(Kind::Policy),
            _ => Err(format!("unknown value `{text}`, expected `ntuple` or `policy`")),
        }
    }
}
