//! The reader on painted screenshots, and the play loop on a simulated game.

mod apps;
mod other_apps;
mod painter;
mod pictures;
mod playing;
mod reading;
mod simulation;
