//! All that the bot can do to a game.

use std::time::Duration;

use g2048_env::Direction;

use crate::Picture;

/// A screen that cannot be opened or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ScreenError {
    #[error("no browser found: install Chromium or Chrome, or set CHROMIUM to its path")]
    NoBrowser,
    #[error("{program} did not start: {cause}")]
    Start { program: String, cause: String },
    #[error("{url} cannot be opened: {cause}")]
    Page { url: String, cause: String },
    #[error("the browser was closed or does not answer: {0}")]
    Browser(String),
    #[error("the desktop cannot be used: {0}")]
    Desktop(String),
}

/// Something that shows a game, and takes keys and clicks.
///
/// ```
/// use g2048_bot::{Bot, Options, Picture, Screen, ScreenError};
/// use g2048_env::Direction;
///
/// struct Blank;
///
/// impl Screen for Blank {
///     fn capture(&mut self) -> Result<Picture, ScreenError> {
///         Ok(Picture::from_rgb(8, 8, vec![0; 8 * 8 * 3]).expect("three bytes a pixel"))
///     }
///     fn press(&mut self, _: Direction) -> Result<(), ScreenError> {
///         Ok(())
///     }
///     fn click(&mut self, _x: f32, _y: f32) -> Result<(), ScreenError> {
///         Ok(())
///     }
///     fn pause(&mut self, _: std::time::Duration) {}
/// }
///
/// assert!(Bot::new(&mut Blank, Options::default(), &|| false).look().is_err());
/// ```
pub trait Screen {
    /// What it shows now.
    fn capture(&mut self) -> Result<Picture, ScreenError>;

    /// Presses and releases an arrow key.
    fn press(&mut self, direction: Direction) -> Result<(), ScreenError>;

    /// Presses N, which starts a new game on our own page. It is tried only on a lost game that shows no
    /// overlay, and a screen may pass it over.
    fn press_new_game(&mut self) -> Result<(), ScreenError> {
        Ok(())
    }

    /// Clicks a pixel of the last picture.
    fn click(&mut self, x: f32, y: f32) -> Result<(), ScreenError>;

    /// Lets time pass. The bot's patience is the sum of its pauses, so it waits longer on a slow
    /// machine, and not at all on a simulated screen.
    fn pause(&mut self, time: Duration) {
        std::thread::sleep(time);
    }
}
