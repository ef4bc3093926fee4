//! A stretch of training: it hands out games, counts what is played, and says when to pause.

use std::sync::{Mutex, MutexGuard, mpsc};
use std::time::{Duration, Instant};

use g2048_agents::ntuple::Diverged;
use g2048_env::fast::mix;

use super::{Amount, Config, Mark};
use crate::TrainError;

const POLL: Duration = Duration::from_millis(50);

/// The game number of a run's episode. The top bit keeps it from those that anyone evaluates on.
pub fn game_number(seed: u64, episode: u64) -> u64 {
    1 << 63 | mix(mix(seed).wrapping_add(episode))
}

/// Whole games since the last line of the log.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub games: u64,
    pub score: u64,
    pub wins: u64,
}

/// An episode to play.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NextEpisode {
    /// Its game number, which follows from the seed and is none that an evaluation uses.
    pub game: u64,
    /// The run before it. Episodes that other threads are playing count as done.
    pub done: Amount,
}

/// Training from one pause of a run to the next. Threads may share it.
///
/// ```
/// use g2048_env::{Env, Rules};
/// use g2048_train::{Config, Round};
///
/// let mut config = Config::<()>::default();
/// config.run.episodes = Some(3);
/// let round = Round::whole(&config)?;
/// while let Some(next) = round.next_episode() {
///     let mut env = Env::new(Rules::default(), next.game);
///     while let Some(direction) = env.legal().iter().next() {
///         env.step(direction);
///     }
///     round.count(1, env.moves());
///     round.score(env.score(), env.board().max_tile());
/// }
/// assert_eq!(round.done().episodes, 3);
/// # Ok::<(), g2048_train::TrainError>(())
/// ```
#[derive(Debug)]
pub struct Round {
    seed: u64,
    goal: u64,
    /// It is over at the first of these.
    ends: Vec<Mark>,
    before: Amount,
    start: Instant,
    tally: Mutex<Tally>,
}

#[derive(Debug)]
struct Tally {
    done: Amount,
    /// Episodes that were handed out, finished or not.
    started: u64,
    window: Window,
    stopped: bool,
}

impl Round {
    /// A config's whole budget as one round, to train with no folder, log or evaluation.
    pub fn whole<M>(config: &Config<M>) -> Result<Round, TrainError> {
        let mut config = config.with(());
        config.settle()?;
        let (goal, ends) = (config.game.size.goal_tile(), vec![config.budget()]);
        Ok(Round::new(config.run.seed, goal, ends, Amount::default(), Window::default()))
    }

    pub(crate) fn new(
        seed: u64,
        goal: u64,
        ends: Vec<Mark>,
        done: Amount,
        window: Window,
    ) -> Round {
        let tally = Mutex::new(Tally { done, started: done.episodes, window, stopped: false });
        Round { seed, goal, ends, before: done, start: Instant::now(), tally }
    }

    /// Takes the lock, and brings the clock up to date.
    fn tally(&self) -> MutexGuard<'_, Tally> {
        let mut tally = self.tally.lock().expect("nothing panics under this lock");
        tally.done.seconds = self.before.seconds + self.start.elapsed().as_secs_f64();
        tally
    }

    fn is_over_at(&self, done: &Amount) -> bool {
        self.ends.iter().any(|end| end.is_reached(done))
    }

    /// The run so far.
    pub fn done(&self) -> Amount {
        self.tally().done
    }

    /// The next episode, or `None` once the round is over. Play each to its end, and count it.
    pub fn next_episode(&self) -> Option<NextEpisode> {
        let mut tally = self.tally();
        let done = Amount { episodes: tally.started, ..tally.done };
        if tally.stopped || self.is_over_at(&done) {
            return None;
        }
        tally.started += 1;
        Some(NextEpisode { game: game_number(self.seed, done.episodes), done })
    }

    /// Whether to take another step, for a method that keeps games of its own under way.
    pub fn goes_on(&self) -> bool {
        let tally = self.tally();
        !tally.stopped && !self.is_over_at(&tally.done)
    }

    /// Counts episodes that have ended and moves that were made. Budgets and the log go by these.
    pub fn count(&self, episodes: u64, moves: u64) {
        let done = &mut self.tally().done;
        done.episodes += episodes;
        done.moves += moves;
    }

    /// Adds a whole game of the model's own to the log's training score.
    pub fn score(&self, score: u64, max_tile: u64) {
        let window = &mut self.tally().window;
        window.games += 1;
        window.score += score;
        window.wins += u64::from(max_tile >= self.goal);
    }

    /// Ends the round early.
    pub fn stop(&self) {
        self.tally().stopped = true;
    }

    /// Runs `train` on a thread of its own, and stops the round once `go_on`, which is asked several
    /// times a second, says no.
    pub fn watch(
        &self,
        train: impl FnOnce(&Round) -> Result<(), Diverged> + Send,
        mut go_on: impl FnMut(&Amount) -> bool,
    ) -> Result<(), TrainError> {
        let trained = std::thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            let training = scope.spawn(move || {
                let _alive = alive;
                train(self)
            });
            while ended.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
                if !go_on(&self.done()) {
                    self.stop();
                }
            }
            training.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        trained.map_err(|_| TrainError::Diverged { episodes: self.done().episodes })
    }

    pub(crate) fn window(&self) -> Window {
        self.tally().window
    }
}
