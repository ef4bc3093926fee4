//! Resume state as bytes, which only we read. This is the one module that knows `bincode`.
//!
//! Its encoding names no fields, so any change to a stored type needs a new [`VERSION`].

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bincode::config::{Config, standard};
use g2048_agents::FormatError;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Amount;

/// Version 1 was JSON.
const VERSION: u32 = 2;

/// What the state in a file's header may unpack to.
const HEADER_LIMIT: usize = 1 << 26;
/// What a state that fills a file may take.
const BODY_LIMIT: usize = 1 << 31;

/// With fixed widths, the limit counts the same bytes in writing as in reading.
fn body() -> impl Config {
    standard().with_fixed_int_encoding().with_limit::<BODY_LIMIT>()
}

pub fn damaged(cause: impl std::fmt::Display) -> FormatError {
    FormatError::Damaged(format!("its training state: {cause}"))
}

fn encode(value: &impl Serialize, config: impl Config) -> Result<Vec<u8>, FormatError> {
    bincode::serde::encode_to_vec(value, config)
        .map_err(|error| FormatError::Unsupported(format!("the state cannot be stored: {error}")))
}

fn decode<T: DeserializeOwned>(
    bytes: &[u8],
    config: impl Config,
) -> Result<(T, usize), FormatError> {
    bincode::serde::decode_from_slice(bytes, config).map_err(damaged)
}

pub fn to_bytes(state: &impl Serialize) -> Result<Vec<u8>, FormatError> {
    let bytes = encode(state, body())?;
    if bytes.len() > BODY_LIMIT {
        let (declared, limit) = (bytes.len() as u64, BODY_LIMIT as u64);
        return Err(FormatError::TooLarge { what: "state", declared, limit });
    }
    Ok(bytes)
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, FormatError> {
    let (state, used) = decode(bytes, body())?;
    (used == bytes.len()).then_some(state).ok_or_else(|| damaged("it is of another type"))
}

/// `VERSION:BASE64`, since a safetensors header holds only text.
pub fn to_text(done: Amount, state: &impl Serialize) -> Result<String, FormatError> {
    Ok(format!("{VERSION}:{}", BASE64_STANDARD.encode(encode(&(done, state), standard())?)))
}

/// With `()` for the state, it reads only the amount.
pub fn from_text<T: DeserializeOwned>(text: Option<&str>) -> Result<(Amount, T), FormatError> {
    #[derive(Deserialize)]
    struct FirstVersion<T> {
        done: Amount,
        #[serde(flatten)]
        state: T,
    }

    let text = text.ok_or_else(|| damaged("there is none"))?;
    match text.split_once(':').and_then(|(version, rest)| Some((version.parse().ok()?, rest))) {
        Some((found, _)) if found > VERSION => {
            Err(FormatError::Newer { what: "state", found, known: VERSION })
        }
        Some((_, digits)) => {
            let bytes = BASE64_STANDARD.decode(digits).map_err(damaged)?;
            Ok(decode(&bytes, standard().with_limit::<HEADER_LIMIT>())?.0)
        }
        None => {
            let FirstVersion { done, state } = serde_json::from_str(text).map_err(damaged)?;
            Ok((done, state))
        }
    }
}

#[test]
fn a_state_that_is_newer_or_declares_too_much_is_refused() {
    let refusal = |text: &str| from_text::<String>(Some(text)).unwrap_err().to_string();
    assert!(refusal("3:AAAA").contains("state version 3"));
    // A string's length comes before its bytes.
    assert!(refusal(&to_text(Amount::default(), &(1u64 << 40)).unwrap()).contains("Limit"));
    assert!(from_bytes::<String>(&to_bytes(&(1u64 << 40)).unwrap()).is_err());
    assert!(from_bytes::<u32>(&to_bytes(&1u64).unwrap()).is_err());
}
