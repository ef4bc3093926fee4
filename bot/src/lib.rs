//! Plays 2048 from pixels.
//!
//! A [`Scene`] reads the board in a [`Picture`]. A [`Bot`] plays on any [`Screen`], such as a
//! [`Browser`]: it sees only screenshots, and acts only by keys and clicks.

mod browser;
#[cfg(feature = "desktop")]
mod desktop;
mod picture;
mod play;
mod screen;
mod vision;

pub use browser::{Browser, BrowserOptions};
#[cfg(feature = "desktop")]
pub use desktop::Desktop;
pub use picture::{Picture, PictureError};
pub use play::{Bot, Ending, Event, GameRecord, Options, PlayError};
pub use screen::{Screen, ScreenError};
pub use vision::overlay::Overlay;
pub use vision::{ReadError, Reading, Scene};
