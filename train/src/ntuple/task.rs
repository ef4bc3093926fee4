//! An episode, and then its restarts, each from the midpoint of the one before. Together they keep to
//! the move limit.

use g2048_agents::ntuple::{Episode, EpisodePlan};

use crate::run::game_number;

/// An episode shorter than this is not restarted from its midpoint.
const SHORTEST_RESTART: u64 = 10;

pub(super) struct Task {
    /// What is being played.
    pub plan: EpisodePlan,
    /// Those that have ended.
    pub episodes: Vec<Episode>,
    /// Whether the first starts from an opening.
    pub is_whole_game: bool,
    restarts: u64,
}

impl Task {
    pub fn new(plan: EpisodePlan, restarts: u64) -> Task {
        Task { plan, episodes: Vec::new(), is_whole_game: plan.start.is_none(), restarts }
    }

    /// Takes the episode that has ended, and gives its restart if it has one.
    pub fn restart(&mut self, ended: Episode) -> Option<EpisodePlan> {
        let plan = &mut self.plan;
        (plan.start, plan.game) = (Some(ended.midpoint), game_number(plan.game, 0));
        plan.max_moves -= ended.moves;
        let again = ended.died && ended.moves >= SHORTEST_RESTART && plan.max_moves > 0;
        self.episodes.push(ended);
        (again && self.episodes.len() as u64 <= self.restarts).then_some(*plan)
    }
}

#[test]
fn restarts_go_from_midpoint_to_midpoint_within_their_limits() {
    let marked =
        |moves: u64| g2048_env::Grid::empty(Default::default()).with_rank(0, moves.ilog2() as u8);
    // Each episode is half as long as the one before.
    let plans = |restarts, max_moves| {
        let learning = g2048_agents::ntuple::UpdateRule::td(0.1);
        let mut task =
            Task::new(EpisodePlan { start: None, game: 0, learning, max_moves }, restarts);
        let all = std::iter::successors(Some(task.plan), |plan| {
            let length = 64 >> task.episodes.len();
            let (moves, died) = (length.min(plan.max_moves), length <= plan.max_moves);
            let (last, midpoint) = (marked(1), marked(length));
            task.restart(Episode { score: 0, moves, last, died, midpoint, entered: Vec::new() })
        });
        all.map(|plan| (plan.start, plan.max_moves)).collect::<Vec<_>>()
    };
    let all =
        [(None, 1000), (Some(marked(64)), 936), (Some(marked(32)), 904), (Some(marked(16)), 888)];
    assert_eq!(plans(99, 1000), all, "the fourth episode is too short to restart");
    assert_eq!(plans(1, 1000), all[..2]);
    assert_eq!(plans(0, 1000), all[..1]);
    assert_eq!(plans(99, 70), [(None, 70), (Some(marked(64)), 6)]);
}
