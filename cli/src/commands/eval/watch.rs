//! Playing an evaluation, with its progress shown and its games written down.

use std::io;
use std::sync::Mutex;

use g2048_env::Size;
use g2048_eval::game_csv::GameCsv;
use g2048_eval::suite::Prepared;
use g2048_eval::{EvalError, GameResult, Observer, Report, evaluate};
use g2048_files::AtomicFile;

use crate::commands::introduce;
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::output::Meter;

pub struct Watch<'a> {
    /// The meter, and the games finished.
    meter: Mutex<(Meter, u64)>,
    total: f64,
    size: Size,
    csv: Option<&'a mut GameCsv<AtomicFile>>,
    interrupt: &'a Interrupt,
}

impl<'a> Watch<'a> {
    /// Also passes on what the players have to tell the user.
    pub fn new(
        Prepared { plan, players, .. }: &Prepared,
        csv: Option<&'a mut GameCsv<AtomicFile>>,
        interrupt: &'a Interrupt,
    ) -> Watch<'a> {
        let size = plan.rules.size();
        players.iter().for_each(|player| introduce(player, size));
        let total = plan.games.count() as f64 * players.len() as f64;
        Watch { meter: Mutex::new((Meter::new(), 0)), total, size, csv, interrupt }
    }
}

impl Observer for Watch<'_> {
    fn progress(&self, agent: &str, games: u64) {
        if let Ok((meter, done)) = self.meter.lock().as_deref_mut() {
            *done += games;
            meter.show(*done as f64 / self.total, || format!("{} {agent}", self.size));
        }
    }

    fn stopped(&self) -> bool {
        self.interrupt.is_set()
    }

    fn results(&mut self, agent: &str, results: &[GameResult]) -> io::Result<()> {
        self.csv.as_mut().map_or(Ok(()), |csv| csv.write(agent, self.size, results))
    }
}

pub fn play(
    evaluation: &Prepared,
    csv: Option<&mut GameCsv<AtomicFile>>,
    interrupt: &Interrupt,
) -> Outcome<Report> {
    let entrants = evaluation.entrants().map_err(Failure::input)?;
    evaluate(&evaluation.plan, &entrants, &mut Watch::new(evaluation, csv, interrupt))
        .map_err(failure)
}

pub fn failure(error: EvalError) -> Failure {
    match error {
        EvalError::Interrupted => Failure::Interrupted,
        EvalError::Observer(error) => Failure::writing(error),
        error => Failure::job(error),
    }
}
