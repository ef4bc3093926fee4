//! Finds out whether guessing moves saves time.
//!
//! It does where a move waits long for its weights, which depends on the network, the rule and the
//! machine. It changes no result, so a learner times an episode each way now and then.

/// Episodes from one trial to the next. A trial takes the last two, when the caches are warm.
const PERIOD: u8 = 16;
/// No more wins than this are remembered, so the choice follows a network that grows.
const MAX_LEAD: i8 = 4;

#[derive(Default)]
pub(super) struct Trial {
    /// The next episode's place in the period.
    episode: u8,
    /// The seconds a move of the episode before it.
    pace: f64,
    /// The trials that guessing has won, less those that it has lost.
    lead: i8,
}

impl Trial {
    /// Whether the next episode is to guess.
    pub fn guesses(&self) -> bool {
        match PERIOD - self.episode {
            2 => false,
            1 => true,
            _ => self.lead > 0,
        }
    }

    /// Takes that episode's seconds a move.
    pub fn played(&mut self, pace: f64) {
        self.episode = (self.episode + 1) % PERIOD;
        if self.episode == 0 {
            let win = if pace < self.pace { 1 } else { -1 };
            self.lead = (self.lead + win).clamp(-MAX_LEAD, MAX_LEAD);
        }
        self.pace = pace;
    }
}

#[test]
fn the_faster_way_is_taken_outside_trials_and_one_stall_does_not_change_that() {
    let mut trial = Trial::default();
    let mut guesses_in = |periods: u32, guessing_pace: f64| {
        let episodes = (0..periods * u32::from(PERIOD)).filter(|_| {
            let guesses = trial.guesses();
            trial.played(if guesses { guessing_pace } else { 1.0 });
            guesses
        });
        episodes.count()
    };
    assert_eq!(guesses_in(100, 1.2), 100);
    guesses_in(5, 0.9);
    assert_eq!(guesses_in(100, 0.9), 1500);
    guesses_in(1, 50.0);
    assert_eq!(guesses_in(1, 0.9), 15);
    guesses_in(4, 1.2);
    assert_eq!(guesses_in(1, 1.2), 1);
}
