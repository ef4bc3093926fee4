//! The n-tuple training loop: threads take episodes and update a shared network.

use std::sync::{Arc, Mutex};

use g2048_agents::ntuple::{self, Coherence, Diverged, Episode, Learner, Network};
use g2048_env::Grid;
use g2048_env::fast::CodePath;

use super::NTupleSettings;
use super::schedule::{InForce, Schedule};
use super::state::State;
use crate::run::{Config, Round, game_number};

/// An episode shorter than this is not restarted from its midpoint.
const SHORTEST_RESTART: u64 = 10;
const PANICKED: &str = "a training thread panicked";

/// The [`Method`](crate::Method) behind `g2048 train`: TD or TC learning of an n-tuple network.
///
/// ```
/// use g2048_train::ntuple::{NTupleSettings, NTupleTrainer, TupleChoice};
/// use g2048_train::{Config, Method, Round};
///
/// let mut config = Config::<NTupleSettings>::default();
/// config.method.agent.tuples = TupleChoice::Preset("5x4".to_owned());
/// config.run.episodes = Some(20);
///
/// // In memory, with no run folder.
/// let (mut trainer, round) = (NTupleTrainer::new(&mut config)?, Round::whole(&config)?);
/// trainer.train(&round)?;
/// assert_eq!((round.done().episodes, trainer.network().open_stages()), (20, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct NTupleTrainer {
    pub(super) config: Config<NTupleSettings>,
    pub(super) schedule: Schedule,
    pub(super) network: Arc<Network>,
    pub(super) coherence: Option<Coherence>,
    pub(super) state: State,
    pub(super) path: CodePath,
}

struct Task {
    game: u64,
    start: Option<Grid>,
    settings: InForce,
}

impl NTupleTrainer {
    /// The network that it trains.
    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// The counters of temporal coherence, if any phase uses them.
    pub fn coherence(&self) -> Option<&Coherence> {
        self.coherence.as_ref()
    }

    /// Episodes are never cut off, and nothing but the state carries over, so where rounds end
    /// changes nothing.
    pub(super) fn play(&mut self, round: &Round) -> Result<(), Diverged> {
        let threads = match self.config.run.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let state = Mutex::new(std::mem::take(&mut self.state));
        let work = |thread: usize| {
            let is_second =
                (thread, threads) == (1, 2) && self.config.method.learning.has_own_copy();
            let build = if is_second { ntuple::second_learner } else { ntuple::learner };
            let mut learner = build(self.path, &self.network, self.coherence());
            self.work(&mut *learner, round, &state).inspect_err(|_| round.stop())
        };
        let played = std::thread::scope(|scope| {
            let crew: Vec<_> =
                (0..threads).map(|thread| scope.spawn(move || work(thread))).collect();
            crew.into_iter().try_for_each(|thread| thread.join().expect(PANICKED))
        });
        self.state = state.into_inner().expect(PANICKED);
        played
    }

    fn work(
        &self,
        learner: &mut dyn Learner,
        round: &Round,
        state: &Mutex<State>,
    ) -> Result<(), Diverged> {
        let mut next = self.claim(round, &mut state.lock().expect(PANICKED));
        while let Some(task) = next {
            let episodes = play_with_restarts(learner, &task, self.config.game.max_moves)?;
            let mut state = state.lock().expect(PANICKED);
            self.record(round, &mut state, &task, &episodes);
            next = self.claim(round, &mut state);
        }
        Ok(())
    }

    fn claim(&self, round: &Round, state: &mut State) -> Option<Task> {
        let next = round.next_episode()?;
        let (game, settings) = (next.game, self.schedule.at(&next.done));
        if settings.renewals > state.renewals {
            self.network.clear_last_stage(self.coherence());
            state.renewals = settings.renewals;
        }
        let (stages, turns) =
            (self.network.open_stages(), self.config.method.learning.carousel_turns);
        let carousel = || state.carousel(next.done.episodes, game, stages, turns);
        Some(Task { game, start: settings.carousel.then(carousel).flatten(), settings })
    }

    fn record(&self, round: &Round, state: &mut State, task: &Task, episodes: &[Episode]) {
        round.count(1, episodes.iter().map(|episode| episode.moves).sum());
        if task.start.is_none() {
            round.score(episodes[0].score, episodes[0].last.max_tile());
        }
        for &(stage, board) in episodes.iter().flat_map(|episode| &episode.entered) {
            state.enter(stage, board);
        }
        // A game may jump over a stage, so entries into later ones count too.
        let closed = self.network.open_stages()..=self.network.design().stages.len();
        let entered = closed.map(|stage| state.entered(stage)).max();
        let learning = &self.config.method.learning;
        if entered.is_some_and(|count| count >= learning.promote_after) {
            match learning.promoted_value {
                Some(value) => self.network.promote_to(value as f32),
                None => self.network.promote(),
            }
        }
    }
}

/// An episode, and then its restarts, each from the midpoint of the one before. Together they keep
/// to the move limit.
fn play_with_restarts(
    learner: &mut dyn Learner,
    task: &Task,
    max_moves: u64,
) -> Result<Vec<Episode>, Diverged> {
    let (mut start, mut game, mut moves_left) = (task.start, task.game, max_moves);
    let mut episodes = Vec::new();
    for _ in 0..=task.settings.restarts {
        let episode = learner.play(start, game, task.settings.learning, moves_left)?;
        (start, game, moves_left) =
            (Some(episode.midpoint), game_number(game, 0), moves_left - episode.moves);
        let again = episode.died && episode.moves >= SHORTEST_RESTART && moves_left > 0;
        episodes.push(episode);
        if !again {
            break;
        }
    }
    Ok(episodes)
}

#[cfg(test)]
mod tests;
