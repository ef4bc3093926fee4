//! Takes over the terminal, and gives it back however the program ends.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, panic};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, Event, KeyEvent};
use crossterm::style::{Print, PrintStyledContent, StyledContent};
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};

pub type Line = Vec<StyledContent<String>>;

/// What there is to draw on.
#[derive(Clone, Copy)]
pub struct Screen {
    pub width: usize,
    pub height: usize,
    pub colour: bool,
}

/// Global, because the panic hook of any thread may be the one to restore the terminal.
static TAKEN: AtomicBool = AtomicBool::new(false);

/// Whether there is a keyboard to read and a screen to draw on.
pub fn is_interactive() -> bool {
    let dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !dumb
}

fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // If the terminal is gone, there is nobody to tell.
        let _ = execute!(io::stdout(), EnableLineWrap, Show, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

pub struct Terminal {
    screen: Screen,
    shown: Vec<Line>,
}

impl Terminal {
    pub fn enter() -> io::Result<Terminal> {
        // Unwinding would restore it too, but only after the message went to the vanishing screen.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        let colour = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let mut taken =
            Terminal { screen: Screen { width: 80, height: 24, colour }, shown: Vec::new() };
        terminal::enable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap)?;
        taken.measure();
        Ok(taken)
    }

    /// A serial line or a bare pseudo-terminal has no size, and keeps the customary one.
    fn measure(&mut self) {
        if let Ok((width @ 1.., height @ 1..)) = terminal::size() {
            (self.screen.width, self.screen.height) = (width.into(), height.into());
        }
        self.shown.clear();
    }

    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// Writes the lines that changed, in one piece, so that nothing flickers.
    pub fn show(&mut self, lines: Vec<Line>) -> io::Result<()> {
        let mut bytes = Vec::new();
        if lines.len() != self.shown.len() {
            self.shown.clear();
            queue!(bytes, Clear(ClearType::All))?;
        }
        for (row, line) in lines.iter().enumerate() {
            if self.shown.get(row) != Some(line) {
                queue!(bytes, MoveTo(0, row as u16), Clear(ClearType::CurrentLine))?;
                for span in line {
                    if self.screen.colour {
                        queue!(bytes, PrintStyledContent(span.clone()))?;
                    } else {
                        queue!(bytes, Print(span.content()))?;
                    }
                }
            }
        }
        self.shown = lines;
        let mut out = io::stdout().lock();
        if !TAKEN.load(Ordering::SeqCst) {
            return Err(io::Error::other("given back after a panic"));
        }
        out.write_all(&bytes)?;
        out.flush()
    }

    /// The keys pressed so far, after waiting up to `patience` for the first.
    pub fn keys(&mut self, mut patience: Duration) -> io::Result<Vec<KeyEvent>> {
        let mut keys = Vec::new();
        while event::poll(std::mem::take(&mut patience))? {
            match event::read()? {
                Event::Key(key) => keys.push(key),
                Event::Resize(..) => self.measure(),
                _ => {}
            }
        }
        Ok(keys)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}
