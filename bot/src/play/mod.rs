//! The play loop: look, choose, press, and check that the rules predicted what came.

mod looks;
mod prediction;
mod report;
mod watcher;

use std::time::Duration;

use g2048_agents::{Player, Turn};
use g2048_env::{Direction, Grid};

use self::prediction::{can_die, follows};
pub use self::report::{Ending, Event, GameRecord, Options, PlayError};
use self::watcher::{Sight, Wanted, Watcher};
use crate::vision::overlay::Dialog;
use crate::vision::pixels::Area;
use crate::{Overlay, Picture, Reading, Screen};

/// How often in a row a key, a click or a prediction may fail.
const TRIES: u32 = 3;
/// For a window that was clicked to take the keyboard.
const FOCUSING: Duration = Duration::from_millis(100);

/// What became of a move.
enum Outcome {
    /// It took effect and left this board.
    Made(Grid),
    /// The game-over overlay came, with this much known of the board.
    Last(Grid),
    /// The win overlay came, on a game that is to end there.
    Winning(Grid),
    Ignored,
    Unpredicted(Grid),
}

/// Plays on a screen.
///
/// ```no_run
/// use g2048_agents::Player;
/// use g2048_bot::{Bot, Browser, BrowserOptions, Options};
///
/// let url = "http://127.0.0.1:2048/?view=flat";
/// let is_cancelled = || false;
/// let mut browser = Browser::open(url, &BrowserOptions::default(), &is_cancelled)?;
/// let mut bot = Bot::new(&mut browser, Options::default(), &is_cancelled);
/// bot.play(&Player::open("expectimax")?, |_, _, _| {})?;
/// println!("{} points", bot.games()[0].score);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Bot<'a> {
    watcher: Watcher<'a>,
    options: Options,
    games: Vec<GameRecord>,
}

impl<'a> Bot<'a> {
    /// `is_cancelled` is asked before each frame.
    pub fn new(
        screen: &'a mut dyn Screen,
        options: Options,
        is_cancelled: &'a dyn Fn() -> bool,
    ) -> Bot<'a> {
        Bot { watcher: Watcher::new(screen, is_cancelled), options, games: Vec::new() }
    }

    /// The games so far, also after an error.
    pub fn games(&self) -> &[GameRecord] {
        &self.games
    }

    /// The last frame that it saw.
    pub fn frame(&self) -> Option<&Picture> {
        self.watcher.frame.as_ref()
    }

    /// Waits for a game to come to rest on the screen, and touches nothing.
    pub fn look(&mut self) -> Result<Reading, PlayError> {
        let (board, overlay) = match self.watcher.wait_for(Wanted::Anything)? {
            Sight::Board(board) => (Some(board), None),
            Sight::Dialog(dialog, board) => (board, Some(dialog.overlay)),
        };
        Ok(Reading { board, overlay })
    }

    /// Plays. `tell` gets each event, with the game's place in the run (from 1) and its state after it.
    pub fn play(
        &mut self,
        player: &Player,
        mut tell: impl FnMut(Event, u64, &GameRecord),
    ) -> Result<(), PlayError> {
        for number in 1..=self.options.games {
            let board = if number == 1 { self.join()? } else { self.start_anew()? };
            let ending = Ending::Unfinished;
            let mut game = GameRecord { board, score: 0, moves: 0, mismatches: 0, ending };
            let played = self.play_game(player, &mut game, |event, game| tell(event, number, game));
            game.ending = *played.as_ref().unwrap_or(&ending);
            self.games.push(game);
            if played? == Ending::Limit {
                break;
            }
        }
        Ok(())
    }

    fn play_game(
        &mut self,
        player: &Player,
        game: &mut GameRecord,
        mut tell: impl FnMut(Event, &GameRecord),
    ) -> Result<Ending, PlayError> {
        let size = game.board.size();
        player.check_board(&game.board)?;
        let mut agent = player.agent(player.rules_on(size))?;
        // A game that was won before the bot came has no win left to stop at.
        let stops_on_win = self.options.stop_on_win && !game.is_won();
        tell(Event::Started, game);
        let (mut failures, mut ignored) = (0, None);
        loop {
            let from = game.board;
            let Some(turn) = Turn::new(from, self.games.len() as u64, game.moves) else {
                return Ok(Ending::Over);
            };
            if stops_on_win && game.is_won() {
                return Ok(Ending::Won);
            }
            let is_high = self.options.stop_at.is_some_and(|tile| from.max_tile() >= tile);
            if is_high || game.moves >= self.options.max_moves {
                return Ok(Ending::Limit);
            }
            // Asking twice could change an agent's later moves, through its cache.
            let direction = ignored.take().unwrap_or_else(|| agent.choose(&turn));
            let slide = from.slide(direction).ok_or(PlayError::IllegalMove)?;
            let outcome = self.make_move(from, direction, slide.afterstate)?;
            match outcome {
                Outcome::Made(board) | Outcome::Last(board) | Outcome::Winning(board) => {
                    (game.board, failures) = (board, 0);
                    game.score += slide.reward;
                    game.moves += 1;
                    tell(Event::Moved { from, direction, reward: slide.reward }, game);
                }
                Outcome::Ignored => (failures, ignored) = (failures + 1, Some(direction)),
                Outcome::Unpredicted(board) if board.size() == size => {
                    player.check_board(&board)?;
                    game.board = board;
                    game.mismatches += 1;
                    failures += 1;
                    tell(Event::Mismatched, game);
                }
                Outcome::Unpredicted(_) => return Err(PlayError::Unpredictable),
            }
            match outcome {
                Outcome::Last(_) => return Ok(Ending::Over),
                Outcome::Winning(_) => return Ok(Ending::Won),
                Outcome::Ignored if failures >= TRIES => return Err(PlayError::KeysIgnored),
                Outcome::Ignored => self.focus()?,
                _ if failures >= TRIES => return Err(PlayError::Unpredictable),
                _ => {}
            }
        }
    }

    fn make_move(
        &mut self,
        from: Grid,
        direction: Direction,
        afterstate: Grid,
    ) -> Result<Outcome, PlayError> {
        self.watcher.pause(self.options.delay)?;
        let mut sight = Sight::Board(from);
        if !self.watcher.is_fresh() {
            sight = self.watcher.wait_for(Wanted::Same(from))?;
        }
        if matches!(sight, Sight::Board(board) if board == from) {
            self.watcher.screen.press(direction)?;
            sight = self.watcher.wait_for(Wanted::Spawn { from, afterstate })?;
        }
        let board = match sight {
            Sight::Board(board) => board,
            Sight::Dialog(dialog, under) => {
                let known = under.filter(|under| follows(under, &afterstate)).unwrap_or(afterstate);
                let is_new_top = afterstate.max_tile() > from.max_tile();
                match dialog.overlay {
                    Overlay::Over if can_die(&afterstate) => return Ok(Outcome::Last(known)),
                    Overlay::Over => return Err(PlayError::Unpredictable),
                    Overlay::Won if self.options.stop_on_win && is_new_top => {
                        return Ok(Outcome::Winning(known));
                    }
                    Overlay::Won => self.dismiss(dialog, Dialog::first_button, Some(afterstate))?,
                }
            }
        };
        Ok(match board {
            _ if follows(&board, &afterstate) => Outcome::Made(board),
            _ if board == from => Outcome::Ignored,
            _ => Outcome::Unpredicted(board),
        })
    }

    /// The first board. A game that is found won goes on, and one that is found lost makes way.
    fn join(&mut self) -> Result<Grid, PlayError> {
        match self.watcher.wait_for(Wanted::Anything)? {
            Sight::Board(board) => self.focus().map(|()| board),
            Sight::Dialog(dialog, _) => self.dismiss(dialog, Dialog::first_button, None),
        }
    }

    fn start_anew(&mut self) -> Result<Grid, PlayError> {
        match self.watcher.wait_for(Wanted::Overlay)? {
            Sight::Board(last) if last.legal().is_empty() => {
                self.watcher.screen.press_new_game()?;
                match self.watcher.wait_for(Wanted::Overlay)? {
                    Sight::Board(board) if board != last => Ok(board),
                    _ => Err(PlayError::NoNewGame),
                }
            }
            Sight::Board(_) => Err(PlayError::NoNewGame),
            Sight::Dialog(dialog, _) => self.dismiss(dialog, Dialog::new_game_button, None),
        }
    }

    /// Clicks a button until the overlay goes, and gives the board then.
    fn dismiss(
        &mut self,
        mut dialog: Dialog,
        button: fn(&Dialog) -> Area,
        afterstate: Option<Grid>,
    ) -> Result<Grid, PlayError> {
        for _ in 0..TRIES {
            let Area { x, y } = button(&dialog);
            self.watcher.screen.click(x.at(0.5), y.at(0.5))?;
            match self.watcher.wait_for(Wanted::Uncovered(afterstate))? {
                Sight::Board(board) => return Ok(board),
                Sight::Dialog(again, _) => dialog = again,
            }
        }
        Err(PlayError::ClicksIgnored)
    }

    /// Clicks the board's rim, which gives its window or frame the keyboard.
    fn focus(&mut self) -> Result<(), PlayError> {
        let Some(lattice) = self.watcher.lattice else { return Ok(()) };
        let (board, cell) = (lattice.area, lattice.cell(0));
        self.watcher.screen.click(board.x.start.midpoint(cell.x.start), cell.y.at(0.5))?;
        self.watcher.pause(FOCUSING)
    }
}
