//! How games add up to stages, in memory that does not grow with the games.

use g2048_env::Grid;

use super::risk::{GameRisks, RiskTally};
use super::{LostBoard, Stage, Stages, TableRisk};
use crate::Rate;

/// The first so many losses of a stage are a fair sample, from which the typical ones are picked.
const SAMPLE: usize = 32;
const TYPICAL: usize = 3;

/// Where a game began and how it ended.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    pub game: u64,
    /// The tile sum of its first board; 0 for an opening.
    pub start_sum: u64,
    pub last: Grid,
    /// Otherwise it was cut short.
    pub is_lost: bool,
}

#[derive(Clone, Default)]
struct Counts {
    started: u64,
    lost: u64,
    cut_short: u64,
    sample: Vec<LostBoard>,
    risk: RiskTally,
}

pub(crate) struct StageTally {
    stages: Stages,
    /// Up to the last stage that a game entered.
    counts: Vec<Counts>,
    least_start: u64,
    /// Over whole games, once tables have been asked.
    risk: Option<RiskTally>,
}

impl StageTally {
    pub fn new(stages: Stages) -> StageTally {
        StageTally { stages, counts: Vec::new(), least_start: u64::MAX, risk: None }
    }

    pub fn stages(&self) -> &Stages {
        &self.stages
    }

    pub fn add(&mut self, course: Course, risks: Option<&GameRisks>) {
        let Course { game, start_sum, last: board, is_lost } = course;
        let (first, last) = (self.stages.of(start_sum), self.stages.of(board.tile_sum()));
        self.counts.resize(self.counts.len().max(last + 1), Counts::default());
        self.least_start = self.least_start.min(start_sum);
        self.counts[first].started += 1;
        let end = &mut self.counts[last];
        *(if is_lost { &mut end.lost } else { &mut end.cut_short }) += 1;
        if is_lost && end.sample.len() < SAMPLE {
            end.sample.push(LostBoard { game, board });
        }
        if let Some(risks) = risks {
            (first..=last).for_each(|stage| self.counts[stage].risk.add(risks.in_stage(stage)));
            self.risk.get_or_insert_default().add(risks.in_all());
        }
    }

    /// What the tables say of whole games.
    pub fn table(&self) -> Option<TableRisk> {
        self.risk.as_ref().map(RiskTally::summary)
    }

    /// The stages that a game entered, from the first.
    pub fn summary(&self) -> Vec<Stage> {
        let (mut all, mut alive) = (Vec::new(), 0);
        for (stage, counts) in self.counts.iter().enumerate() {
            let entered = alive + counts.started;
            if entered == 0 {
                continue;
            }
            let (survived, (from_sum, to_sum)) = (entered - counts.lost, self.stages.bounds(stage));
            let Rate { rate, ci95 } = Rate::new(survived, entered);
            all.push(Stage {
                from_sum: from_sum.max(self.least_start),
                to_sum,
                entered,
                survived,
                rate,
                ci95,
                cut_short: counts.cut_short,
                lost_on: typical(&counts.sample),
                table: self.risk.is_some().then(|| counts.risk.summary()),
                habits: None,
            });
            alive = survived - counts.cut_short;
        }
        all
    }
}

/// The boards whose tiles, wherever they lie, differ least from those of all the others.
fn typical(sample: &[LostBoard]) -> Vec<LostBoard> {
    let sorted = |lost: &LostBoard| {
        let mut ranks = lost.board.ranks().to_vec();
        ranks.sort_unstable();
        ranks
    };
    let all: Vec<Vec<u8>> = sample.iter().map(sorted).collect();
    let mut ranked = sample.to_vec();
    ranked.sort_by_cached_key(|lost| {
        let own = sorted(lost);
        let pairs = all.iter().flat_map(|other| other.iter().zip(&own));
        pairs.map(|(other, own)| u32::from(other.abs_diff(*own))).sum::<u32>()
    });
    ranked.truncate(TYPICAL);
    ranked
}

#[test]
fn a_typical_board_is_like_most_of_the_others() {
    let boards = ["2 4/8 16", "2 4/4 2", "8 2/2 4", "4 2/2 4", "64 32/16 8", "2 4/4 2"];
    let lost = |(game, board): (u64, &str)| LostBoard { game, board: board.parse().unwrap() };
    let sample: Vec<LostBoard> = (1..).zip(boards).map(lost).collect();
    assert_eq!(typical(&sample).iter().map(|lost| lost.game).collect::<Vec<_>>(), [2, 3, 4]);
}
