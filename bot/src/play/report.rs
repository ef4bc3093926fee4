//! What the bot is told, and what it tells.

use std::time::Duration;

use g2048_agents::PlayerError;
use g2048_env::{Direction, Grid};

use crate::{ReadError, ScreenError};

/// How much to play.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Games after the first are started from the overlay that ends the one before.
    pub games: u64,
    /// Ends a game at its winning tile.
    pub stop_on_win: bool,
    /// Ends the run when a game has this tile.
    pub stop_at: Option<u64>,
    /// Ends the run when a game has had this many moves.
    pub max_moves: u64,
    /// The pause before each key.
    pub delay: Duration,
}

impl Default for Options {
    fn default() -> Options {
        let delay = Duration::ZERO;
        Options { games: 1, stop_on_win: false, stop_at: None, max_moves: u64::MAX, delay }
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// No move was left.
    Over,
    /// [`Options::stop_on_win`].
    Won,
    /// [`Options::stop_at`] or [`Options::max_moves`].
    Limit,
    /// It has not: it goes on, or an error cut it short.
    Unfinished,
}

impl Ending {
    /// `over`, `won`, `limit` or `unfinished`.
    pub fn name(self) -> &'static str {
        match self {
            Ending::Over => "over",
            Ending::Won => "won",
            Ending::Limit => "limit",
            Ending::Unfinished => "unfinished",
        }
    }
}

/// One game, from the board on which the bot joined it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GameRecord {
    /// The last board. It lacks its newest tile if an overlay hid that.
    pub board: Grid,
    /// The sum of the moves' rewards. It is computed, and never read from the screen.
    pub score: u64,
    /// The moves that were seen to take effect.
    pub moves: u64,
    /// Boards that the rules did not predict. After one, the score may differ from the game's.
    pub mismatches: u64,
    /// Why it ended.
    pub ending: Ending,
}

impl GameRecord {
    /// Whether the board holds the winning tile of its size, or a larger one.
    pub fn is_won(&self) -> bool {
        self.board.max_tile() >= self.board.size().goal_tile()
    }
}

/// News from a game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event {
    /// Its first board was read.
    Started,
    /// A move took effect.
    Moved {
        /// The board that it was made on.
        from: Grid,
        /// Its direction.
        direction: Direction,
        /// What its merges paid.
        reward: u64,
    },
    /// The board is not the predicted one. Play goes on from it.
    Mismatched,
}

/// Why play stopped early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum PlayError {
    #[error("no game is in sight ({0}); is the page loaded, and the window large enough?")]
    NoGame(ReadError),
    #[error("the board was lost ({0}); was it covered, scrolled away or closed?")]
    Lost(ReadError),
    #[error("the arrow keys have no effect; does another window or a dialog have the focus?")]
    KeysIgnored,
    #[error("the overlay stays although its button is clicked; is something in front of it?")]
    ClicksIgnored,
    #[error("no overlay offers a new game; this game may need to be started by hand")]
    NoNewGame,
    #[error(
        "the board keeps breaking the rules of 2048; is someone else playing, or is it a variant?"
    )]
    Unpredictable,
    #[error("the agent chose an illegal move")]
    IllegalMove,
    #[error("stopped on request")]
    Cancelled,
    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error(transparent)]
    Screen(#[from] ScreenError),
}
