//! TD(0) on afterstates (Szubert and Jaśkowski 2014), on the fast board.
//!
//! ```text
//! cargo run --release -p g2048-agents --example td_zero
//! ```

use std::time::Instant;

use g2048_agents::ntuple::{Design, Network, NetworkEvaluator, preset};
use g2048_agents::search::greedy;
use g2048_env::fast::{Board, BoardJob, CodePath, Game, Shape};
use g2048_env::{FIRST_TRAINING_GAME, Rules, Size};

const ALPHA: f32 = 0.1;

/// One game, learned from as it is played.
struct Episode<'a>(&'a mut NetworkEvaluator, u64);

impl BoardJob for Episode<'_> {
    /// The score and the number of moves.
    type Output = (u64, u64);

    fn run<B: Board>(self) -> (u64, u64) {
        let (Episode(network, number), shape) = (self, Shape::new(Size::CLASSIC));
        let mut game = Game::<B>::new(&Rules::default(), &shape, FIRST_TRAINING_GAME + number);
        let mut previous = None;
        B::tuned(
            #[inline(always)]
            || loop {
                let moves = game.board.afterstates(&shape);
                let best = greedy(network, &moves);
                if let Some(afterstate) = previous {
                    // V(x) moves towards r' + V(x'), or towards 0 after death.
                    network.update(afterstate, best.map_or(0.0, |best| best.value), ALPHA);
                }
                let Some(best) = best else { return (game.score, game.moves) };
                previous = Some(best.afterstate);
                game.play(&shape, &moves, best.direction);
            },
        )
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let design = Design::new(preset("4x6", Size::CLASSIC)?);
    let mut network = NetworkEvaluator::new(Network::new(design)?.into());
    let (start, mut points, mut moves) = (Instant::now(), 0, 0);
    for number in 1..=20_000 {
        let game = CodePath::current().run(Size::CLASSIC, Episode(&mut network, number));
        (points, moves) = (points + game.0, moves + game.1);
        if number % 1000 == 0 {
            let speed = moves as f64 / start.elapsed().as_secs_f64();
            println!("{number} games: {} points a game, {speed:.0} moves a second", points / 1000);
            points = 0;
        }
    }
    Ok(())
}

#[test]
fn it_plays_the_games_of_the_built_in_learner() {
    use g2048_agents::ntuple::{UpdateRule, learner};

    let blank = || Network::new(Design::new(preset("5x4", Size::CLASSIC).unwrap())).unwrap();
    for path in CodePath::available() {
        let (mut own, other) = (NetworkEvaluator::new(blank().into()), blank());
        let mut learner = learner(path, &other, None);
        for number in 1..=200 {
            let game = FIRST_TRAINING_GAME + number;
            let expected = learner.play(None, game, UpdateRule::td(ALPHA), u64::MAX).unwrap();
            let found = path.run(Size::CLASSIC, Episode(&mut own, number));
            assert_eq!(found, (expected.score, expected.moves), "game {number}");
        }
    }
}
