//! Counts how often play looks up each weight, so that pruning knows which ones matter.

use g2048_env::Grid;
use g2048_env::fast::{Board, BoardJob, CodePath, Shape, mix};

use super::game::{Episode, SelfPlay};
use crate::ntuple::Network;
use crate::ntuple::memory::{spread, spread_length};

/// A look-up for the move that is played counts this many times. A pruned weight lowers a value,
/// which does no harm to a move that is passed over anyway.
const CHOSEN: u16 = 4;
/// Search outlives greedy play, so a lost game is taken up again from its midpoint this often.
const RESTARTS: usize = 4;
/// People ask about untidy boards, so one move in this many comes from a careless game.
const CARELESS_SHARE: u64 = 8;
/// In a careless game, one move in this many is random.
const SLIP: u64 = 4;

/// For each weight of the open stages, its look-ups in greedy play of about `lookups` look-ups in all.
/// `go_on` hears what share is done; if it says no, there is no result.
pub fn usage(
    network: &Network,
    lookups: u64,
    max_moves: u64,
    go_on: &mut dyn FnMut(f64) -> bool,
) -> Option<impl Iterator<Item = u16> + use<>> {
    let total = lookups / network.design().tuples.lookups() as u64 + 1;
    let games = Games { network, total, max_moves, go_on };
    let visits = CodePath::current().run(network.design().rules.size(), games)?;
    let indices = 0..network.open_weights().len();
    Some(indices.map(move |index| visits[spread(index as u32) as usize]))
}

struct Games<'a> {
    network: &'a Network,
    /// The moves to play.
    total: u64,
    max_moves: u64,
    go_on: &'a mut dyn FnMut(f64) -> bool,
}

impl BoardJob for Games<'_> {
    type Output = Option<Vec<u16>>;

    fn run<B: Board>(self) -> Option<Vec<u16>> {
        let Games { network, total, max_moves, go_on } = self;
        let visits = vec![0; spread_length(network.open_weights().len() as u64) as usize];
        let mut counter = Counter { network, max_moves, visits, moves: 0, careless: false };
        let mut numbers = (0..).map(|game| 1 << 63 | mix(game));
        let mut careless_moves = 0;
        while counter.moves < total {
            let before = counter.moves;
            counter.careless = careless_moves * CARELESS_SHARE < before;
            let mut game = (None, numbers.next()?);
            for _ in 0..=if counter.careless { 0 } else { RESTARTS } {
                let Episode { died: true, midpoint, .. } = counter.play::<B>(game) else { break };
                game = (Some(midpoint), numbers.next()?);
            }
            careless_moves += if counter.careless { counter.moves - before } else { 0 };
            // Even a game that is over before its first move brings the end nearer.
            counter.moves = counter.moves.max(before + 1);
            if !go_on((counter.moves as f64 / total as f64).min(1.0)) {
                return None;
            }
        }
        Some(counter.visits)
    }
}

struct Counter<'a> {
    network: &'a Network,
    max_moves: u64,
    /// By address.
    visits: Vec<u16>,
    moves: u64,
    careless: bool,
}

impl Counter<'_> {
    fn play<B: Board>(&mut self, game: (Option<Grid>, u64)) -> Episode {
        let (network, design) = (self.network, self.network.design());
        let (shape, buffer) = (Shape::new(design.rules.size()), network.address_buffer());
        let mut play =
            SelfPlay::<B>::new(network, &shape, &buffer, game, design.downgrading.threshold);
        B::tuned(
            #[inline(always)]
            || loop {
                play.look();
                if play.is_dead() || play.game.moves == self.max_moves {
                    break;
                }
                let best = play.greedy();
                for place in 0..play.candidates.boards().len() {
                    let times = if place == best.place { CHOSEN } else { 1 };
                    for address in play.fetched.read::<Grid, _>(|all| all.board(place)).addresses()
                    {
                        self.visits[address] = self.visits[address].saturating_add(times);
                    }
                }
                let (random, legal) = (mix(self.moves), play.candidates.moves.legal);
                self.moves += 1;
                let slip = legal.iter().nth((random >> 32) as usize % legal.len());
                let slip = slip.filter(|_| self.careless && random.is_multiple_of(SLIP));
                if play.play(slip.unwrap_or(best.direction)) {
                    break;
                }
            },
        );
        play.summary()
    }
}

#[test]
fn visits_are_listed_by_index_and_not_by_address() {
    let cells = vec![vec![0, 1, 2, 3, 4], vec![0, 1, 2, 4, 5]];
    let tuples = g2048_env::Tuples::new(Default::default(), cells).unwrap();
    let network = Network::new(crate::ntuple::Design::new(tuples)).unwrap();
    let visits: Vec<u16> = usage(&network, 10_000, 1, &mut |_| true).unwrap().collect();
    // No tile is above 8 yet, so all entries are among a table's first 4^5.
    for table in visits.chunks(1 << 20) {
        let (small, large) = table.split_at(1 << 10);
        assert!(small.iter().any(|&count| count > 0) && large.iter().all(|&count| count == 0));
    }
}
