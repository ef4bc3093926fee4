//! The `g2048` binary, as users run it.
#![cfg(unix)]

mod analyse;
mod bench;
mod bot;
mod builtin;
mod configs;
mod dataset;
mod eval;
mod exact;
mod hint;
mod models;
mod patterns;
mod play;
mod policy;
mod reach;
mod records;
mod replay;
mod resume;
mod server;
mod site;
mod support;
mod sweep;
mod tables;
mod train;
mod units;
