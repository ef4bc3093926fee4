//! A game on a simulated clock, with the original's habits: a new tile comes late, and an old one may
//! hide it for a frame. An overlay comes much later, and only a click clears it.

use std::time::Duration;

use g2048_bot::{Overlay, Picture, Screen, ScreenError};
use g2048_env::{Direction, Env, Grid, Rules};

use crate::painter::{Painting, Style};

const SPAWN_DELAY: Duration = Duration::from_millis(15);

pub struct Simulation {
    pub env: Env,
    /// The games that were left for a new one.
    pub finished: Vec<Env>,
    pub keys: u64,
    pub overlay_delay: Duration,
    pub is_deaf: bool,
    pub ignores_clicks: bool,
    /// Something covers the board once the clock has come to this.
    pub hidden_from: Duration,
    /// After these numbers of keys, somebody else moves too.
    pub meddling: Vec<u64>,
    /// Tiles from this rank up show a letter.
    pub lettered_from: u8,
    pub keys_while_hidden: u64,
    style: Style,
    game: u64,
    clock: Duration,
    last_move: Option<(Duration, Grid)>,
    /// The board before the last move, until its new tile has been shown.
    lingering: Option<Grid>,
    goes_on: bool,
}

impl Simulation {
    pub fn new(rules: Rules, game: u64) -> Simulation {
        Simulation {
            env: Env::new(rules, game),
            finished: Vec::new(),
            keys: 0,
            overlay_delay: Duration::from_millis(1200),
            is_deaf: false,
            ignores_clicks: false,
            hidden_from: Duration::MAX,
            meddling: Vec::new(),
            lettered_from: u8::MAX,
            keys_while_hidden: 0,
            style: Style::plain(rules.size()),
            game,
            clock: Duration::ZERO,
            last_move: None,
            lingering: None,
            goes_on: false,
        }
    }

    fn halt(&self) -> Option<Overlay> {
        let is_won = self.env.board().max_tile() >= self.style.size.goal_tile() && !self.goes_on;
        self.env.legal().is_empty().then_some(Overlay::Over).or(is_won.then_some(Overlay::Won))
    }

    fn since_move(&self) -> Duration {
        self.last_move.map_or(Duration::MAX, |(time, _)| self.clock - time)
    }

    fn board_with_lingering_tile(&mut self, afterstate: &Grid) -> Grid {
        let board = *self.env.board();
        let Some(old) = self.lingering.take() else { return board };
        let is_new = |&cell: &usize| board.ranks()[cell] != afterstate.ranks()[cell];
        match (0..board.size().cells()).find(is_new).map(|cell| (cell, old.ranks()[cell])) {
            Some((cell, rank @ 1..=2)) => board.with_rank(cell, rank),
            _ => board,
        }
    }

    fn overlay(&self) -> Option<Overlay> {
        self.halt().filter(|_| self.since_move() >= self.overlay_delay)
    }
}

impl Screen for Simulation {
    fn capture(&mut self) -> Result<Picture, ScreenError> {
        if self.clock >= self.hidden_from {
            return Ok(Painting::page(&self.style).picture());
        }
        let board = match self.last_move {
            Some((_, afterstate)) if self.since_move() < SPAWN_DELAY => afterstate,
            Some((_, afterstate)) => self.board_with_lingering_tile(&afterstate),
            None => *self.env.board(),
        };
        let mut painting = Painting::new(&self.style, &board);
        for (index, &rank) in board.ranks().iter().enumerate() {
            if rank >= self.lettered_from {
                // One colour for all, so that only the letter tells them apart.
                painting.tile(self.style.cell(index), 12, &char::from(b'P' + rank).to_string());
            }
        }
        self.overlay().into_iter().for_each(|overlay| painting.overlay(overlay));
        Ok(painting.picture())
    }

    fn press(&mut self, direction: Direction) -> Result<(), ScreenError> {
        self.keys += 1;
        self.keys_while_hidden += u64::from(self.clock >= self.hidden_from);
        let slide = self.env.board().slide(direction);
        if let Some(slide) = slide.filter(|_| !self.is_deaf && self.halt().is_none()) {
            self.last_move = Some((self.clock, slide.afterstate));
            self.lingering = Some(*self.env.board());
            self.env.step(direction);
            if self.meddling.contains(&self.keys) {
                self.env.step(self.env.legal().iter().next().unwrap());
            }
        }
        Ok(())
    }

    fn click(&mut self, x: f32, y: f32) -> Result<(), ScreenError> {
        let overlay = self.overlay().filter(|_| !self.ignores_clicks);
        let hit =
            overlay.iter().flat_map(|&overlay| self.style.buttons(overlay)).find(|(_, place)| {
                let [left, top, width, height] = *place;
                (left..left + width).contains(&x) && (top..top + height).contains(&y)
            });
        match hit {
            Some(("Keep going", _)) => self.goes_on = true,
            Some(_) => {
                self.game += 1;
                let next = Env::new(Rules::new(self.style.size), self.game);
                self.finished.push(std::mem::replace(&mut self.env, next));
                (self.last_move, self.goes_on) = (None, false);
            }
            None => {}
        }
        Ok(())
    }

    fn pause(&mut self, time: Duration) {
        self.clock += time;
    }
}
