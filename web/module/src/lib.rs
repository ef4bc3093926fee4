//! The rules and the search as a WebAssembly module. `engine/module.js` is its other half.

mod error;
#[allow(unsafe_code, reason = "exported names and the imported clock")]
mod exports;
mod game;
mod hints;
mod review;
