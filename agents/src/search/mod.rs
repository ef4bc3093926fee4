//! One expectimax, over any evaluator. Depth 1 is greedy play.

mod budget;
mod cache;
mod downgrade;
mod expectimax;

use g2048_env::Rules;
use g2048_env::fast::{Board, BoardJob, CodePath};

pub use budget::{Budget, MAX_DEPTH};
pub use downgrade::downgraded;

use crate::{Agent, Evaluator};

/// How to search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How far.
    pub budget: Budget,
    /// An afterstate whose path is less likely than this is valued without looking further.
    pub cutoff: f32,
    /// Search a downgraded board once the distinct tiles sum to this.
    pub downgrade: Option<u64>,
}

impl Settings {
    /// A fixed depth with the usual cutoff.
    pub fn depth(depth: u8) -> Settings {
        Settings {
            budget: Budget::Depth { low: depth, high: depth },
            cutoff: 1e-4,
            downgrade: None,
        }
    }
}

/// An agent that searches over `evaluator`, on boards of the rules' size.
pub fn agent<E: Evaluator>(
    path: CodePath,
    evaluator: E,
    rules: Rules,
    settings: Settings,
) -> Box<dyn Agent> {
    struct Build<E>(E, Rules, Settings);

    impl<E: Evaluator> BoardJob for Build<E> {
        type Output = Box<dyn Agent>;

        fn run<B: Board>(self) -> Box<dyn Agent> {
            Box::new(expectimax::Expectimax::<B, E>::new(self.0, self.1, self.2))
        }
    }

    path.run(rules.size(), Build(evaluator, rules, settings))
}
