//! The report's charts, each as an SVG picture.

mod axis;
pub mod bands;
mod canvas;
pub mod counts;
pub mod figure;
mod look;
pub mod reach;
pub mod scores;
pub mod strength;

pub use self::look::Look;

/// Narrow enough that labels stay readable when a phone scales the picture down.
const WIDTH: i32 = 460;
const HEIGHT: i32 = 320;

/// An agent's marker alone, for a legend.
pub fn swatch(look: Look) -> String {
    canvas::picture(12, 12, |canvas| canvas.marker((6, 6), look))
}
