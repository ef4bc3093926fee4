//! The play page over HTTP, with the daily ranking and the statistics behind it.
//!
//! This crate serves the commands `g2048 serve` and `g2048 stats`. Their flags and routes, in
//! `docs/server.md`, are the stable interface; these types may change.

mod address;
mod api;
mod connections;
mod day;
mod events;
mod files;
mod posted;
mod refusal;
mod reply;
mod result;
mod routes;
mod seats;
mod server;
mod settings;
mod store;

pub use day::{Clock, Day};
pub use events::EVENT_FIELDS;
pub use files::Files;
pub use server::{Port, Server};
pub use settings::Settings;
pub use store::{Archive, DailyTotals, EventCount, Snapshot, StoreError, database_files};
