//! Opens the screen, and lets the bot play on it.

use std::path::Path;
use std::time::Duration;

use g2048_agents::Player;
use g2048_bot::{Bot, Browser, BrowserOptions, Options, Picture, PlayError, Screen, ScreenError};
use g2048_files::OverwriteGuard;
use g2048_train::guard_player;
use percent_encoding::percent_decode_str;

use super::report::Reporter;
use super::{Arguments, OnWin};
use crate::commands::{hint, open_player, read};
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;

const FAILED_FRAME: &str = "g2048-frame.png";

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let player = open_player(&arguments.agent)?;
    let interrupt = Interrupt::catch()?;
    let outcome = play(&arguments, player, &interrupt, json);
    // Ctrl-C reaches the browser too, so it may first show as a broken connection.
    if interrupt.is_set() { Err(Failure::Interrupted) } else { outcome }
}

fn play(arguments: &Arguments, player: Player, interrupt: &Interrupt, json: bool) -> Outcome {
    let mut guard = inputs(arguments, &player);
    let mut create = |flag: &str, path: Option<&Path>| {
        path.map(|path| guard.create(flag, path)).transpose().map_err(Failure::input)
    };
    let log = create("--log", arguments.log.as_deref())?;
    let frame_file = create("--frame", arguments.frame.as_deref())?;
    let is_cancelled = || interrupt.is_set();
    let mut screen = match &arguments.url {
        Some(url) => browser(url, arguments, &is_cancelled)?,
        None => desktop()?,
    };

    let mut bot = Bot::new(screen.as_mut(), options(arguments), &is_cancelled);
    let (played, reported) = if arguments.dry_run {
        match bot.look() {
            Ok(reading) => match reading.board.filter(|_| reading.overlay.is_none()) {
                Some(board) => (Ok(()), hint::advise(player, board, json)),
                None => (Ok(()), read::print(reading, json)),
            },
            Err(error) => (Err(error), Ok(())),
        }
    } else {
        let mut reporter = Reporter::new(&player, log, arguments.games);
        let played = bot.play(&player, |event, number, game| reporter.tell(event, number, game));
        (played, reporter.finish(bot.games(), json))
    };

    if let (Some(file), Some(frame)) = (frame_file, bot.frame()) {
        file.commit_with(&frame.png()).map_err(Failure::writing)?;
    }
    match (played, bot.frame()) {
        (Ok(()), _) => reported,
        (Err(PlayError::Player(cause)), _) => Err(Failure::input(cause)),
        (Err(cause), Some(frame)) if !interrupt.is_set() => Err(Failure::job(format!(
            "{cause}\n{}",
            keep(frame, arguments.frame.as_deref(), guard)
        ))),
        (Err(cause), _) => Err(Failure::job(cause)),
    }
}

fn inputs(arguments: &Arguments, player: &Player) -> OverwriteGuard {
    let mut guard = OverwriteGuard::default();
    guard_player(&mut guard, player);
    let file = arguments.url.as_deref().and_then(|url| url.strip_prefix("file://"));
    if let Some(file) = file.and_then(|file| file.split(['?', '#']).next()) {
        guard.read("the page", &*percent_decode_str(file).decode_utf8_lossy());
    }
    guard
}

/// Saves the frame on which play failed, unless `--frame` has, and says where it is.
fn keep(frame: &Picture, saved: Option<&Path>, mut guard: OverwriteGuard) -> String {
    let path = Path::new(FAILED_FRAME);
    let save = || guard.create("it", path)?.commit_with(&frame.png()).map(|()| path);
    match saved.map_or_else(save, Ok) {
        Ok(path) => format!("The last frame is in {}", path.display()),
        Err(error) => format!("The last frame could not be saved: {error}"),
    }
}

fn options(arguments: &Arguments) -> Options {
    let mut options = Options::default();
    options.games = arguments.games;
    options.stop_on_win = arguments.on_win == OnWin::Stop;
    options.stop_at = arguments.stop_at;
    options.max_moves = arguments.max_moves;
    options.delay = Duration::from_millis(arguments.delay);
    options
}

fn browser<'a>(
    url: &str,
    arguments: &Arguments,
    is_cancelled: &'a dyn Fn() -> bool,
) -> Outcome<Box<dyn Screen + 'a>> {
    let mut options = BrowserOptions::default();
    options.visible = arguments.visible;
    options.fast_forward = !arguments.visible && !arguments.real_time;
    (options.width, options.height) = arguments.window.unwrap_or((options.width, options.height));
    match Browser::open(url, &options, is_cancelled) {
        Ok(browser) => Ok(Box::new(browser)),
        Err(cause @ ScreenError::Page { .. }) => Err(Failure::input(cause)),
        Err(cause) => Err(Failure::job(cause)),
    }
}

#[cfg(feature = "desktop")]
fn desktop() -> Outcome<Box<dyn Screen>> {
    Ok(Box::new(g2048_bot::Desktop::open().map_err(Failure::job)?))
}

#[cfg(not(feature = "desktop"))]
fn desktop() -> Outcome<Box<dyn Screen>> {
    Err(super::no_desktop())
}
