//! Which round comes next, and what is kept of each. It knows no terminal.

use std::io;

use g2048_agents::Player;
use g2048_agents::review::Reviewer;
use g2048_env::{Direction, Rules};

use super::deck::{Deck, MISTAKES};
use super::progress::{Miss, Progress, Store};
use super::round::Round;
use crate::commands::play::random_game;
use crate::failure::{Failure, Outcome};

/// How many misses come back between two positions of a set.
const MISSES_BETWEEN: usize = 3;

pub struct Session {
    pub deck: Deck,
    pub player: Player,
    /// `None` once nothing is left to practise.
    pub round: Option<Round>,
    /// The rounds that are over, and had a move.
    pub past: Vec<Round>,
    store: Store,
    reviewer: Option<(Rules, Reviewer)>,
    /// The next position's number, unless each is drawn at random.
    game: Option<u64>,
    misses_due: usize,
}

fn unsaved(cause: io::Error) -> Failure {
    Failure::job(format!("the progress is not saved: {cause}"))
}

impl Session {
    pub fn start(deck: Deck, player: Player, store: Store, game: Option<u64>) -> Outcome<Session> {
        let (round, past, reviewer) = (None, Vec::new(), None);
        let mut session =
            Session { deck, player, round, past, store, reviewer, game, misses_due: 0 };
        session.next()?;
        let Session { deck, round, store, .. } = &mut session;
        let misses = round.iter().flat_map(|round| &round.asked).chain(&deck.misses);
        store.change(|kept| misses.for_each(|miss| kept.keep(miss))).map_err(Failure::input)?;
        Ok(session)
    }

    pub fn progress(&self) -> &Progress {
        self.store.progress()
    }

    /// Whether the move could be made.
    pub fn play(&mut self, way: Direction) -> Outcome<bool> {
        let (Some(round), Some((rules, reviewer))) = (&mut self.round, &mut self.reviewer) else {
            return Ok(false);
        };
        let Some(verdict) = round.play(way, reviewer)? else { return Ok(false) };
        if let Some(asked) = round.asked.as_ref().filter(|_| round.is_mended()) {
            let mended = self.store.change(|kept| kept.misses.retain(|miss| !miss.is_same(asked)));
            mended.map_err(unsaved)?;
        } else if verdict.is_miss() && round.asked.is_none() {
            let miss = Miss::new(&self.deck.name, verdict.ply.board, rules);
            self.store.change(|kept| kept.keep(&miss)).map_err(unsaved)?;
            self.deck.add(miss);
        }
        Ok(true)
    }

    /// Whether there was a miss to go back to.
    pub fn retry(&mut self) -> bool {
        self.round.as_mut().is_some_and(Round::retry)
    }

    /// Leaves the present round for another.
    pub fn next(&mut self) -> Outcome {
        self.close_round()?;
        let starts = self.deck.starts.as_ref();
        let round = match starts.filter(|_| self.misses_due == 0 || self.deck.misses.is_empty()) {
            Some(starts) => {
                let game = self.game.unwrap_or_else(random_game);
                self.game = self.game.map(|game| game.wrapping_add(1));
                let rules = self.player.rules().unwrap_or_default().with_size(starts.size());
                Round::new(rules, game, starts.of_game(game), None)?
            }
            None => {
                let Some(miss) = self.deck.misses.pop_front() else { return Ok(()) };
                self.misses_due = self.misses_due.saturating_sub(1);
                Round::new(miss.rules(), 1, miss.board, Some(miss))?
            }
        };
        let rules = *round.record.env().rules();
        if self.reviewer.as_ref().is_none_or(|(judged, _)| *judged != rules) {
            self.reviewer = Some((rules, self.player.reviewer(rules).map_err(Failure::input)?));
        }
        self.round = Some(round);
        Ok(())
    }

    /// Adds the present round to the progress. A miss that was not mended goes to the back of the queue.
    pub fn close_round(&mut self) -> Outcome {
        let Some(round) = self.round.take() else { return Ok(()) };
        match &round.asked {
            Some(miss) if !round.is_mended() => self.deck.add(miss.clone()),
            Some(_) => {}
            None => self.misses_due = MISSES_BETWEEN,
        }
        // Single moves would swamp the chart of a set's whole rounds.
        let tally = round.tally(if round.asked.is_some() { MISTAKES } else { &self.deck.name });
        self.past.extend((!round.first_tries.is_empty()).then_some(round));
        tally.map_or(Ok(()), |it| self.store.change(|kept| kept.rounds.push(it)).map_err(unsaved))
    }
}
