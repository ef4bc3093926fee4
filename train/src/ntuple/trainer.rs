//! The n-tuple training loop: threads take episodes and update a shared network.

use std::sync::{Arc, Mutex};

use g2048_agents::ntuple::{self, Coherence, Diverged, Episode, EpisodePlan, Learner, Network};
use g2048_agents::search::Downgrading;
use g2048_env::Starts;
use g2048_env::fast::CodePath;

use super::NTupleSettings;
use super::schedule::Schedule;
use super::state::State;
use super::task::Task;
use crate::run::{Config, Round};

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
    /// A position set, and the share of the episodes that start from it.
    pub(super) starts: Option<(Starts, f64)>,
    pub(super) network: Arc<Network>,
    pub(super) coherence: Option<Coherence>,
    pub(super) state: State,
    pub(super) path: CodePath,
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
    /// changes nothing, unless two episodes are under way at once.
    pub(super) fn play(&mut self, round: &Round) -> Result<(), Diverged> {
        let threads = match self.config.run.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let state = Mutex::new(std::mem::take(&mut self.state));
        let work = |thread: usize| {
            let mut tasks = [None, None];
            let mut next =
                |lane: usize, ended| self.next_plan(round, &state, &mut tasks[lane], ended);
            self.learner(thread, threads).play_all(&mut next).inspect_err(|_| round.stop())
        };
        let played = std::thread::scope(|scope| {
            let crew: Vec<_> =
                (0..threads).map(|thread| scope.spawn(move || work(thread))).collect();
            crew.into_iter().try_for_each(|thread| thread.join().expect(PANICKED))
        });
        self.state = state.into_inner().expect(PANICKED);
        played
    }

    /// The learner of one of so many threads.
    fn learner(&self, thread: usize, threads: usize) -> Learner<'_> {
        let learning = &self.config.method.learning;
        let learner = ntuple::learner(self.path, &self.network, self.coherence());
        match (thread, threads) {
            _ if learning.interleave => learner.interleaved(),
            (1, 2) if learning.has_own_copy() => learner.with_own_copy(),
            _ => learner,
        }
    }

    /// The restart of the task's episode that has ended, or else the start of a new task.
    fn next_plan(
        &self,
        round: &Round,
        state: &Mutex<State>,
        task: &mut Option<Task>,
        ended: Option<Episode>,
    ) -> Option<EpisodePlan> {
        let restart = task.as_mut().zip(ended).and_then(|(task, ended)| task.restart(ended));
        restart.or_else(|| {
            let mut state = state.lock().expect(PANICKED);
            if let Some(task) = task {
                self.record(round, &mut state, task);
            }
            *task = self.claim(round, &mut state);
            task.as_ref().map(|task| task.plan)
        })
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
        let given = self.starts.as_ref().and_then(|(starts, share)| starts.of_share(game, *share));
        let start = given.or_else(|| settings.carousel.then(carousel)?);
        // A stage that only the set's games are in has to open too.
        let design = self.network.design();
        let downgrading =
            Downgrading { threshold: settings.learning.downgrade, ..design.downgrading };
        let in_stage = given.map(|board| (design.stage_of(downgrading.apply(board)), board));
        if let Some((stage @ 1.., board)) = in_stage {
            state.enter(stage, board);
        }
        let (learning, max_moves) = (settings.learning, self.config.game.max_moves);
        Some(Task::new(EpisodePlan { start, game, learning, max_moves }, settings.restarts))
    }

    fn record(&self, round: &Round, state: &mut State, task: &Task) {
        let episodes = &task.episodes;
        round.count(1, episodes.iter().map(|episode| episode.moves).sum());
        if task.is_whole_game {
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

#[cfg(test)]
mod tests;
