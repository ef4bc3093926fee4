//! The `g2048` binary, as users run it.
#![cfg(unix)]

mod ablations;
mod analyse;
mod backups;
mod bench;
mod bot;
mod builtin;
mod chances;
#[path = "../../../server/tests/server/client.rs"]
mod client;
mod comparisons;
mod configs;
mod dataset;
mod drill;
mod eval;
mod exact;
#[cfg(any(feature = "wgpu", feature = "cuda"))]
mod gpu;
mod guides;
mod hint;
mod models;
mod patterns;
mod play;
mod plot;
mod policy;
mod positions;
mod reach;
mod records;
mod replay;
mod resume;
mod saves;
mod serve;
mod server;
mod site;
mod support;
mod sweep;
mod tables;
mod train;
mod tuples;
mod units;
