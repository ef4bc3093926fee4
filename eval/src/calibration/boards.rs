//! Boards of the kinds that people ask about: from players of several styles and strengths, and most of
//! them from the last moves before a loss.

use g2048_agents::{Player, PlayerError, Turn};
use g2048_env::fast::mix;
use g2048_env::{Direction, Env, Grid, Rules};
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

const BASELINES: [&str; 4] = ["random", "corner", "expectimax:depth=1", "expectimax:depth=2"];
/// How often the model's own variants make a random move.
const SLIPS: [f64; 4] = [0.0, 0.0003, 0.003, 0.03];
/// On a large board a game need never end. It is cut short after this many moves over the square of its
/// cells: 31,250 on 4x4, and about 2,000 on 8x8.
const LONGEST: usize = 8_000_000;

/// Players, each with how often it slips.
pub(super) struct Styles {
    players: Vec<(Player, f64)>,
    rules: Rules,
}

impl Styles {
    pub fn new(player: &Player, rules: Rules) -> Result<Styles, PlayerError> {
        let variants = player.hasty_variants(rules.size()).into_iter();
        let mut players: Vec<_> =
            variants.flat_map(|one| SLIPS.map(|slips| (one.clone(), slips))).collect();
        for baseline in BASELINES {
            players.push((Player::open(baseline)?, 0.0));
        }
        players.iter().try_for_each(|(player, _)| player.agent(rules).map(drop))?;
        Ok(Styles { players, rules })
    }

    /// Boards that have a move, in a random order, from two games of each style.
    pub fn boards(&self, seed: u64) -> Vec<Grid> {
        let games = (0..2 * self.players.len()).into_par_iter();
        let mut boards: Vec<Grid> = games
            .flat_map_iter(|number| {
                let game = mix(mix(seed) + number as u64);
                let mut random = Pcg32::seed_from_u64(game);
                let seen = self.game(&self.players[number % self.players.len()], game, &mut random);
                let count = (12 + seen.len() / 200).min(80);
                (0..count).map(move |_| pick(&seen, self.rules, &mut random))
            })
            .filter(|board| !board.legal().is_empty())
            .collect();
        boards.shuffle(&mut Pcg32::seed_from_u64(seed));
        boards
    }

    fn game(&self, (player, slips): &(Player, f64), game: u64, random: &mut Pcg32) -> Vec<Grid> {
        let mut agent = player.agent(self.rules).expect("it made an agent before");
        let (mut env, mut seen) = (Env::new(self.rules, game).with_undo_limit(0), Vec::new());
        let longest = LONGEST / self.rules.size().cells().pow(2);
        while let Some(turn) =
            Turn::new(*env.board(), game, env.moves()).filter(|_| seen.len() < longest)
        {
            seen.push(turn.board);
            let slip = random.random_bool(*slips).then(|| any_move(&turn.board, random)).flatten();
            env.step(slip.unwrap_or_else(|| agent.choose(&turn)));
        }
        seen
    }
}

pub(super) fn any_move(board: &Grid, random: &mut Pcg32) -> Option<Direction> {
    board.legal().iter().choose(random)
}

/// A board of a game, or one that a few careless moves or clutter make of it.
fn pick(seen: &[Grid], rules: Rules, random: &mut Pcg32) -> Grid {
    let any = *seen.choose(random).expect("a game has an opening");
    match random.random_range(0..8) {
        0 => any,
        1 | 2 => {
            let mut env = Env::new(rules, 0);
            env.reset_to(any, random.random()).expect("the board is from such a game");
            for _ in 0..random.random_range(1..6) {
                any_move(env.board(), random).map(|direction| env.step(direction));
            }
            *env.board()
        }
        3 => {
            let (left, top) = (random.random_range(0..3), random.random_range(3..8));
            let filled =
                any.empty_cells().sample(random, any.empty_cells().count().saturating_sub(left));
            let top = top.min(any.max_tile().ilog2() as u8);
            filled
                .into_iter()
                .fold(any, |board, cell| board.with_rank(cell, random.random_range(1..=top)))
        }
        _ => seen[seen.len().saturating_sub(400f64.powf(random.random()) as usize)],
    }
}
