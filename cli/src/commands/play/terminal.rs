//! Takes over the terminal, and gives it back however the program ends.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, panic, thread};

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
    events: Receiver<io::Result<Event>>,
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
        let screen = Screen { width: 80, height: 24, colour };
        let (sender, events) = mpsc::channel();
        let mut taken = Terminal { screen, shown: Vec::new(), events };
        terminal::enable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap)?;
        taken.measure();
        // A thread of its own, since crossterm never returns from reading a closed terminal.
        thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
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
    pub fn keys(&mut self, patience: Duration) -> io::Result<Vec<KeyEvent>> {
        let mut keys = Vec::new();
        let first = self.events.recv_timeout(patience).ok();
        let events: Vec<_> = first.into_iter().chain(self.events.try_iter()).collect();
        for event in events {
            match event? {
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
