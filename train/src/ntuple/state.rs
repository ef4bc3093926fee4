//! What a checkpoint holds besides the tables.
//!
//! An episode's tiles follow from the seed and its number, so no random stream has to be stored.

use std::collections::VecDeque;

use g2048_env::Grid;
use g2048_env::fast::mix;
use serde::{Deserialize, Serialize};

/// Boards kept for each stage.
const POOL: usize = 1000;

/// Checkpoints store it without field names, so a change needs a new version of their encoding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// For each stage after the first, the games that entered it.
    pub entries: Vec<Entries>,
    /// How many phases have renewed the last stage.
    #[serde(default)]
    pub renewals: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entries {
    pub count: u64,
    pub latest: VecDeque<Grid>,
}

impl State {
    pub fn enter(&mut self, stage: usize, board: Grid) {
        self.entries.resize(self.entries.len().max(stage), Entries::default());
        let entries = &mut self.entries[stage - 1];
        entries.count += 1;
        entries.latest.push_back(board);
        if entries.latest.len() > POOL {
            entries.latest.pop_front();
        }
    }

    pub fn entered(&self, stage: usize) -> u64 {
        self.entries.get(stage - 1).map_or(0, |entries| entries.count)
    }

    /// The carousel (Jaśkowski 2018): after each new game, which is `None`, `turns` episodes start in
    /// each later stage that is open.
    pub fn carousel(
        &self,
        episode: u64,
        game: u64,
        open_stages: usize,
        turns: u64,
    ) -> Option<Grid> {
        let later = open_stages as u64 - 1;
        let turn = (episode % (1 + later * turns)).checked_sub(1)?;
        let pool = &self.entries.get((turn % later) as usize)?.latest;
        pool.get(mix(!game).checked_rem(pool.len() as u64)? as usize).copied()
    }
}

#[test]
fn the_carousel_takes_each_stage_in_turn_from_its_latest_boards() {
    let board = |rank| Grid::empty(Default::default()).with_rank(0, rank);
    let mut state = State::default();
    (0..500).for_each(|_| state.enter(1, board(1)));
    (0..POOL).for_each(|_| state.enter(1, board(2)));
    state.enter(2, board(3));
    assert_eq!((state.entered(1), state.entered(2), state.entered(3)), (1500, 1, 0));
    for episode in 0..90 {
        assert_eq!(
            state.carousel(episode, episode, 3, 1),
            [None, Some(board(2)), Some(board(3))][episode as usize % 3]
        );
    }
    assert_eq!([2, 3].map(|episode| state.carousel(episode, 0, 2, 1)), [None, Some(board(2))]);
    let ranks = [0, 1, 2, 3, 4, 5]
        .map(|episode| state.carousel(episode, 0, 3, 2).map(|start| start.ranks()[0]));
    assert_eq!(ranks, [None, Some(2), Some(3), Some(2), Some(3), None]);
}
