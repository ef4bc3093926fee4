//! One expectimax, over any evaluator. Depth 1 is greedy play.

mod budget;
mod cache;
mod clock;
mod downgrade;
mod expectimax;
mod greedy;
mod root;

use g2048_env::Rules;
use g2048_env::fast::{Board, BoardJob, CodePath};

pub use budget::{Budget, MAX_DEPTH};
pub(crate) use budget::{Meter, Metered, depth_for};
pub use clock::set_clock;
pub(crate) use downgrade::gap_under;
pub use downgrade::{SMALLEST_GAP, downgraded};
pub(crate) use root::Root;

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
    /// The smallest missing tile that downgrading closes up.
    pub downgrade_gap: u64,
}

impl Settings {
    /// A fixed depth with the usual cutoff.
    pub fn depth(depth: u8) -> Settings {
        Settings {
            budget: Budget::Depth { low: depth, high: depth },
            cutoff: 1e-4,
            downgrade: None,
            downgrade_gap: SMALLEST_GAP,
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
            let Build(evaluator, rules, settings) = self;
            match settings.budget {
                Budget::Depth { high: ..=1, .. } => {
                    Box::new(greedy::Greedy::<B, E>::new(evaluator, rules, settings))
                }
                _ => Box::new(expectimax::Expectimax::<B, E>::new(evaluator, rules, settings)),
            }
        }
    }

    path.run(rules.size(), Build(evaluator, rules, settings))
}
