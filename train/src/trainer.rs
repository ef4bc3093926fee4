//! The one training loop: threads take episodes and update a shared network.

mod trainee;

use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::time::{Duration, Instant};

use g2048_agents::ntuple::{self, Coherence, Diverged, Episode, Learner, MemoryError, Network};
use g2048_env::Grid;
use g2048_env::fast::{CodePath, mix};

use crate::config::Checked;
use crate::schedule::{Amount, Settings};
use crate::state::State;
use crate::trainee::Window;

/// An episode shorter than this is not restarted from its midpoint.
const SHORTEST_RESTART: u64 = 10;
const POLL: Duration = Duration::from_millis(50);

/// The game number of a run's episode. The top bit keeps it from those that anyone evaluates on.
fn game_number(seed: u64, episode: u64) -> u64 {
    1 << 63 | mix(mix(seed).wrapping_add(episode))
}

pub struct Trainer {
    pub setup: Checked,
    pub network: Arc<Network>,
    pub coherence: Option<Coherence>,
    pub state: State,
    pub window: Window,
    pub path: CodePath,
}

/// What the threads of one round share.
struct Round<'a> {
    state: &'a mut State,
    window: &'a mut Window,
    /// Episodes that were started, finished or not.
    claimed: u64,
    closing: bool,
    diverged: bool,
}

struct Task {
    game: u64,
    start: Option<Grid>,
    settings: Settings,
}

impl Trainer {
    pub fn new(setup: Checked) -> Result<Trainer, MemoryError> {
        ntuple::ensure_memory(setup.memory())?;
        let network = Network::new(setup.design.clone())?;
        let coherence =
            setup.schedule.uses_coherence().then(|| Coherence::new(&network)).transpose()?;
        let (state, window, path) = (State::default(), Window::default(), CodePath::current());
        Ok(Trainer { setup, network: network.into(), coherence, state, window, path })
    }

    /// Trains until the budget is spent, the run has `until_moves` moves, or `go_on` says no. Episodes
    /// are never cut off, and nothing but the state carries over, so where rounds end changes nothing.
    pub fn round(
        &mut self,
        until_moves: u64,
        mut go_on: impl FnMut(&Amount) -> bool,
    ) -> Result<(), Diverged> {
        let Trainer { setup, network, coherence, state, window, path } = self;
        let crew = Crew {
            setup,
            network,
            coherence: coherence.as_ref(),
            until_moves,
            seconds_before: state.done.seconds,
            start: Instant::now(),
        };
        let round = Mutex::new(Round {
            claimed: state.done.episodes,
            state,
            window,
            closing: false,
            diverged: false,
        });
        let threads = match setup.config.run.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        std::thread::scope(|scope| {
            let (alive, finished) = mpsc::channel::<()>();
            for alive in vec![alive; threads] {
                let (crew, round, path) = (&crew, &round, *path);
                scope.spawn(move || {
                    crew.work(round, &mut *ntuple::learner(path, crew.network, crew.coherence));
                    drop(alive);
                });
            }
            while finished.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
                let done = crew.lock(&round).state.done;
                if !go_on(&done) {
                    crew.lock(&round).closing = true;
                }
            }
        });
        let diverged = crew.lock(&round).diverged;
        if diverged { Err(Diverged) } else { Ok(()) }
    }
}

struct Crew<'a> {
    setup: &'a Checked,
    network: &'a Network,
    coherence: Option<&'a Coherence>,
    until_moves: u64,
    seconds_before: f64,
    start: Instant,
}

impl Crew<'_> {
    /// Takes the lock, and brings the clock up to date.
    fn lock<'r, 's>(&self, round: &'r Mutex<Round<'s>>) -> MutexGuard<'r, Round<'s>> {
        let mut round = round.lock().expect("a training thread panicked");
        round.state.done.seconds = self.seconds_before + self.start.elapsed().as_secs_f64();
        round
    }

    fn work(&self, round: &Mutex<Round>, learner: &mut dyn Learner) {
        let mut next = self.claim(&mut self.lock(round));
        while let Some(task) = next {
            let played = play_with_restarts(learner, &task, self.setup.config.game.max_moves);
            let mut round = self.lock(round);
            match played {
                Ok(episodes) => self.record(&mut round, &task, &episodes),
                Err(Diverged) => round.diverged = true,
            }
            next = self.claim(&mut round);
        }
    }

    fn claim(&self, round: &mut Round) -> Option<Task> {
        let now = Amount { episodes: round.claimed, ..round.state.done };
        if round.closing
            || round.diverged
            || now.moves >= self.until_moves
            || self.setup.budget.is_reached(&now)
        {
            return None;
        }
        round.claimed += 1;
        let (game, settings) =
            (game_number(self.setup.config.run.seed, now.episodes), self.setup.schedule.at(&now));
        if settings.renewals > round.state.renewals {
            self.network.clear_last_stage(self.coherence);
            round.state.renewals = settings.renewals;
        }
        let start = settings
            .carousel
            .then(|| round.state.carousel(now.episodes, game, self.network.open_stages()));
        Some(Task { game, start: start.flatten(), settings })
    }

    fn record(&self, round: &mut Round, task: &Task, episodes: &[Episode]) {
        round.state.done.episodes += 1;
        for episode in episodes {
            round.state.done.moves += episode.moves;
            episode.entered.iter().for_each(|&(stage, board)| round.state.enter(stage, board));
        }
        if task.start.is_none() {
            let design = self.network.design();
            round.window.games += 1;
            round.window.score += episodes[0].score;
            let goal = design.goal.unwrap_or(design.rules.size().goal_tile());
            round.window.wins += u64::from(episodes[0].last.max_tile() >= goal);
        }
        // A game may jump over a stage, so entries into later ones count too.
        let next = self.network.open_stages();
        let entered = (next..=self.network.design().stages.len())
            .map(|stage| round.state.entered(stage))
            .max();
        if entered.is_some_and(|count| count >= self.setup.config.learning.promote_after) {
            self.network.promote();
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
