//! A player's opinion of positions, as targets for another to learn.

use g2048_agents::{Advice, Player, PlayerError, Turn, Unit};
use g2048_env::{Direction, Env, Grid, Rules};

/// A position, and what a [`Teacher`] makes of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lesson {
    /// The position.
    pub board: Grid,
    /// The teacher's move.
    pub direction: Direction,
    /// By direction, the probability to learn.
    pub targets: [f32; 4],
    /// By direction, the points to learn, if the teacher counts in points.
    pub values: [Option<f64>; 4],
}

/// Turns a player's advice into lessons, for a learner of any kind.
///
/// ```
/// use g2048_agents::{Player, Turn};
/// use g2048_env::Rules;
/// use g2048_train::dataset::Teacher;
///
/// let teacher = Teacher::new(Player::open("expectimax:depth=1")?, Rules::default(), 300.0)?;
/// let only_down = Turn::new("2 4 8 16/0 0 0 0/0 0 0 0/0 0 0 0".parse()?, 0, 0);
/// assert_eq!(teacher.lessons(only_down.as_slice())[0].targets, [0.0, 0.0, 1.0, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Teacher {
    player: Player,
    rules: Rules,
    counts_points: bool,
    temperature: f64,
}

impl Teacher {
    /// A move worth `temperature` points less than another is e times less likely in a target.
    pub fn new(player: Player, rules: Rules, temperature: f64) -> Result<Teacher, PlayerError> {
        player.agent(rules)?;
        Ok(Teacher {
            counts_points: player.goes_by_points(rules.size()),
            player,
            rules,
            temperature,
        })
    }

    /// The player that it asks.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// The temperature of its targets, if its lessons have values.
    pub fn temperature(&self) -> Option<f64> {
        self.counts_points.then_some(self.temperature)
    }

    /// What it expects a game to score, for a learner's values to start from; 0 if it cannot say.
    pub fn opening_value(&self) -> f32 {
        let opening = Turn::new(*Env::new(self.rules, 0).board(), 0, 0);
        let values = self.lessons(opening.as_slice()).into_iter().flat_map(|lesson| lesson.values);
        values.flatten().fold(0.0, f64::max) as f32
    }

    /// A lesson for each turn, worked out on the calling thread.
    pub fn lessons(&self, turns: &[Turn]) -> Vec<Lesson> {
        let mut agent = self.player.agent(self.rules).expect("it made an agent before");
        let lesson = |turn: &Turn| {
            let mut advice = agent.advise(turn);
            // One with endgame tables gives chances on some turns.
            if agent.unit(turn).and_then(Unit::goal).is_some() {
                advice.values = [None; 4];
            }
            self.lesson(turn.board, advice)
        };
        turns.iter().map(lesson).collect()
    }

    /// The target is softmax(values / temperature), which says how much each mistake costs. Values in
    /// any other unit than points would need a temperature of their own, so there it is just the move.
    fn lesson(&self, board: Grid, Advice { direction, values }: Advice) -> Lesson {
        let values = if self.counts_points { values } else { [None; 4] };
        let odds = match values[direction.index()] {
            Some(best) => values
                .map(|value| value.map_or(0.0, |value| ((value - best) / self.temperature).exp())),
            None => Direction::ALL.map(|other| f64::from(other == direction)),
        };
        let total: f64 = odds.iter().sum();
        Lesson { board, direction, targets: odds.map(|odds| (odds / total) as f32), values }
    }
}

#[test]
fn targets_are_the_softmax_of_the_legal_values() {
    let (player, rules) = (Player::open("corner").unwrap(), Rules::default());
    let teacher = Teacher { player, rules, counts_points: true, temperature: 10.0 };
    let values = [Some(1e5), None, Some(1e5 - 10.0 * 3f64.ln()), Some(0.0)];
    let lesson =
        teacher.lesson(Grid::empty(rules.size()), Advice { direction: Direction::Up, values });
    assert_eq!(lesson.targets, [0.75, 0.0, 0.25, 0.0]);
}
