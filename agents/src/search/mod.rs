//! One expectimax, over any evaluator. Depth 1 is greedy play.

mod budget;
mod cache;
mod clock;
mod downgrade;
mod expectimax;
mod greedy;
mod options;
mod root;

use g2048_env::Rules;
use g2048_env::fast::{Board, BoardJob, CodePath};

pub use budget::{Budget, MAX_DEPTH};
pub(crate) use budget::{Meter, Metered, depth_for};
pub use clock::set_clock;
pub use downgrade::Downgrading;
pub use options::Options;
pub(crate) use root::Root;

pub use crate::evaluator::{Choice, greedy};
use crate::{Agent, Evaluator};

/// How to search.
///
/// ```
/// use g2048_agents::Answer;
/// use g2048_agents::baselines::Heuristic;
/// use g2048_agents::search::{Budget, Settings};
/// use g2048_env::{Direction, Rules};
///
/// let rules = Rules::new("2x2".parse()?);
/// let settings = Settings { budget: Budget::Nodes(1000), ..Settings::depth(1) };
/// let mut agent = settings.agent(Heuristic::new(rules.size()), rules);
/// let answer = Answer::new(agent.as_mut(), "4 2/8 0".parse()?, 0);
/// assert!(answer.value(Direction::Down).is_some() && answer.value(Direction::Up).is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How far.
    pub budget: Budget,
    /// An afterstate whose path is less likely than this is valued without looking further.
    pub cutoff: f32,
    /// Which board is searched in place of the real one.
    pub downgrading: Downgrading,
}

impl Settings {
    /// A fixed depth with the usual cutoff.
    pub fn depth(depth: u8) -> Settings {
        Settings {
            budget: Budget::Depth { low: depth, high: depth },
            cutoff: 1e-4,
            downgrading: Downgrading::OFF,
        }
    }

    /// An agent that searches over `evaluator`. It panics on a board of another size than the rules'.
    pub fn agent(self, evaluator: impl Evaluator, rules: Rules) -> Box<dyn Agent> {
        agent(CodePath::current(), evaluator, rules, self)
    }
}

/// [`Settings::agent`] with a chosen instruction set.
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
            let root = Root::new(evaluator.scoring(), &rules, &settings);
            match settings.budget {
                Budget::Depth { low: ..=1, high: ..=1 } => {
                    Box::new(greedy::Greedy::<B>::new(Box::new(evaluator), root))
                }
                _ => Box::new(expectimax::Expectimax::<B>::new(
                    Box::new(evaluator),
                    root,
                    rules,
                    settings,
                )),
            }
        }
    }

    path.run(rules.size(), Build(evaluator, rules, settings))
}
