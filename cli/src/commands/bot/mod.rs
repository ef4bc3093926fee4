//! `g2048 bot`.

#[cfg(feature = "bot")]
mod play;
#[cfg(feature = "bot")]
mod report;

use std::path::{self, Path, PathBuf};

#[cfg(not(feature = "desktop"))]
use g2048_agents::MissingFeature;
use g2048_eval::Plan;

#[cfg(feature = "bot")]
pub use self::play::run;
#[cfg(not(feature = "desktop"))]
use crate::failure::Failure;

/// Play a game in a browser or on the desktop, seeing only its pixels
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("screen").required(true).args(["url", "desktop"])))]
pub struct Arguments {
    /// The game's address or HTML file, to open in Chromium or Chrome
    #[arg(long, value_parser = address)]
    url: Option<String>,
    /// Play the game that is on the screen, with real keys and clicks
    #[arg(long, conflicts_with_all = ["visible", "real_time", "window"])]
    desktop: bool,
    /// The agent that plays
    #[arg(long, default_value = "builtin")]
    agent: String,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = super::count)]
    games: u64,
    /// What to do at the winning tile
    #[arg(long, value_name = "WHAT", default_value = "continue")]
    on_win: OnWin,
    /// End the run when a game has had this many moves
    #[arg(long, value_name = "N", default_value_t = Plan::MAX_MOVES, value_parser = super::count)]
    max_moves: u64,
    /// End the run when a game reaches this tile
    #[arg(long, value_name = "TILE", value_parser = tile)]
    stop_at: Option<u64>,
    /// Milliseconds to wait before each key
    #[arg(long, value_name = "MS", default_value_t = 0)]
    delay: u64,
    /// Read the board and name the move, but press and click nothing
    #[arg(long, conflicts_with = "log")]
    dry_run: bool,
    /// Write each move as a line of JSON
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Save the last frame as a PNG [default: g2048-frame.png, only if play fails]
    #[arg(long, value_name = "FILE")]
    frame: Option<PathBuf>,
    /// Show the browser's window, with animations at their own speed
    #[arg(long)]
    visible: bool,
    /// Keep animations at their own speed without a window too
    #[arg(long)]
    real_time: bool,
    /// The browser window's size in pixels [default: 800x1000]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = window)]
    window: Option<(u32, u32)>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum OnWin {
    Continue,
    Stop,
}

fn address(text: &str) -> Result<String, &'static str> {
    let lower = text.to_lowercase();
    if ["http://", "https://", "file://"].iter().any(|scheme| lower.starts_with(scheme)) {
        return Ok(text.to_owned());
    }
    let file = path::absolute(text).ok().filter(|_| Path::new(text).is_file());
    let file =
        file.ok_or("expected an address that starts with http://, https:// or file://, or a file")?;
    // The browser escapes the rest, but these have a meaning in an address.
    let escaped =
        file.to_string_lossy().replace('%', "%25").replace('#', "%23").replace('?', "%3F");
    Ok(format!("file://{escaped}"))
}

fn tile(text: &str) -> Result<u64, &'static str> {
    let is_tile = |&tile: &u64| g2048_env::rank_of(tile).is_some_and(|rank| rank > 0);
    text.parse().ok().filter(is_tile).ok_or("expected a tile, such as 8192")
}

fn window(text: &str) -> Result<(u32, u32), &'static str> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (200..=4000).contains(pixels));
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("expected a size such as 800x1000, each side from 200 to 4000")
}

#[cfg(not(feature = "desktop"))]
fn no_desktop() -> Failure {
    Failure::input(MissingFeature { what: "`--desktop`", feature: "desktop" })
}

#[cfg(not(feature = "bot"))]
pub fn run(arguments: Arguments, _json: bool) -> crate::failure::Outcome {
    let no_bot = Failure::input(MissingFeature { what: "the bot", feature: "bot" });
    Err(if arguments.desktop { no_desktop() } else { no_bot })
}
