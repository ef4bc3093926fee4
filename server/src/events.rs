//! The statistics that a page may send. Every value is from a fixed list, so none can name a person.

use g2048_env::Size;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::refusal::Refusal;

const MOST_EVENTS: usize = 100;

/// Each field of an event with its values, in the order of a chart. `size` takes any board size.
pub const EVENT_FIELDS: [(&str, &[&str]); 11] = [
    ("event", &["load", "failure", "start", "hint", "win", "end"]),
    ("device", &["phone", "tablet", "desktop"]),
    ("browser", &["chrome", "edge", "firefox", "safari", "other"]),
    ("loading", &["<1 s", "1-3 s", "3-10 s", "10+ s"]),
    ("part", &["page", "hint"]),
    ("size", &[]),
    ("mode", &["normal", "daily", "board"]),
    ("result", &["won", "lost", "ended"]),
    ("moves", &["<100", "100-299", "300-999", "1k-3k", "3k+"]),
    ("time", &["<1 min", "1-5 min", "5-20 min", "20+ min"]),
    ("hints", &["with", "without"]),
];

/// The fields that an event has besides `event`, `device` and `browser`.
fn fields_of(event: &str) -> &'static [&'static str] {
    match event {
        "load" => &["loading"],
        "failure" => &["part"],
        "start" | "hint" => &["size", "mode"],
        "win" => &["size", "mode", "hints"],
        _ => &["size", "mode", "result", "moves", "time", "hints"],
    }
}

/// The body of `POST /api/events`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Batch {
    events: Vec<Map<String, Value>>,
}

impl Batch {
    /// Each event as JSON with its fields in one order, so that equal ones share a count.
    pub fn checked(&self) -> Result<Vec<String>, Refusal> {
        if self.events.len() > MOST_EVENTS {
            return Err(Refusal::malformed(format!("a batch has at most {MOST_EVENTS} events")));
        }
        let numbered = |(event, number)| {
            checked(event).map_err(|cause| Refusal::malformed(format!("event {number}: {cause}")))
        };
        self.events.iter().zip(1..).map(numbered).collect()
    }
}

fn checked(event: &Map<String, Value>) -> Result<String, String> {
    let own = fields_of(&value_of(event, "event")?);
    let mut kept = Map::new();
    for &field in ["event", "device", "browser"].iter().chain(own) {
        kept.insert(field.to_owned(), value_of(event, field)?.into());
    }
    match event.keys().find(|field| !kept.contains_key(*field)) {
        Some(field) => Err(format!("`{field}` is none of its fields")),
        None => Ok(Value::from(kept).to_string()),
    }
}

fn value_of(event: &Map<String, Value>, field: &str) -> Result<String, String> {
    let value = event.get(field).and_then(Value::as_str).unwrap_or_default();
    let allowed =
        EVENT_FIELDS.iter().find(|known| known.0 == field).map_or(&[][..], |known| known.1);
    match field {
        "size" => {
            let size = value.parse::<Size>().map_err(|_| "`size` must be a board size such as 4x4");
            Ok(size?.to_string())
        }
        _ if allowed.contains(&value) => Ok(value.to_owned()),
        _ => Err(format!("`{field}` must be one of: {}", allowed.join(", "))),
    }
}
