//! One game of random moves.
//!
//! ```text
//! cargo run --release -p g2048-env --example random_game
//! ```

use g2048_env::{Direction, Env, Rules};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// The game number decides the new tiles, and here it seeds the moves too.
fn play(game: u64) -> Env {
    let mut env = Env::new(Rules::default(), game);
    let mut random = Pcg32::seed_from_u64(game);
    loop {
        let legal: Vec<Direction> = env.legal().iter().collect();
        let step = env.step(legal[random.next_u32() as usize % legal.len()]);
        if step.terminated {
            return env;
        }
    }
}

fn main() {
    let env = play(1);
    println!("{}\n{} points in {} moves", env.board(), env.score(), env.moves());
}

#[test]
fn a_game_is_played_to_its_end_and_repeats() {
    main();
    assert!(play(1).board().legal().is_empty());
    assert_eq!(play(1).board(), play(1).board());
    assert_ne!(play(1).board(), play(2).board());
}
