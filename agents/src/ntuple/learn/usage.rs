//! Counts how often play looks up each weight, so that pruning knows which ones matter.

use std::sync::atomic::{AtomicU64, Ordering};

use g2048_env::Grid;
use g2048_env::fast::{Board, BoardJob, CodePath, Shape, mix};
use g2048_tables::{MemoryError, free_memory};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::game::{Episode, SelfPlay};
use crate::ntuple::Network;
use crate::ntuple::memory::{huge_pages, spread, spread_length};

/// The moves that are passed over count on one turn in this many. A pruned weight lowers a value, which
/// does such a move no harm.
const PASSED_OVER: u64 = 4;
/// Search outlives greedy play, so a lost game is taken up again from its midpoint this often.
const RESTARTS: usize = 4;
/// People ask about untidy boards, so one move in this many comes from a careless game.
const CARELESS_SHARE: u64 = 8;
/// In a careless game, one move in this many is random.
const SLIP: u64 = 4;

/// The moves of a share of the work. Shares are independent, so the counts do not depend on threads.
const SHARE: u64 = 250_000;
/// Each thread has counts of its own, which take half the network's memory.
const MOST_THREADS: usize = 4;

/// For each weight of the open stages, its look-ups in greedy play of about `lookups` look-ups in all.
/// `go_on` hears what share is done; if it says no, there is no result.
pub fn usage(
    network: &Network,
    lookups: u64,
    max_moves: u64,
    go_on: &(dyn Fn(f64) -> bool + Sync),
) -> Result<Option<impl Iterator<Item = u16> + use<>>, MemoryError> {
    let total = lookups / network.design().tuples.lookups() as u64 + 1;
    let (length, next) = (spread_length(network.open_weights().len() as u64), AtomicU64::new(0));
    let room = free_memory().map_or(usize::MAX, |free| (free / (4 * length)) as usize);
    let threads = rayon::current_num_threads().min(MOST_THREADS).min(room).max(1);
    let count = |_| {
        let visits = huge_pages(2 * length)?;
        let counter = Counter { network, max_moves, visits, moves: 0, careless: false };
        let games = Games { counter, total, next: &next, go_on };
        Ok(CodePath::current().run(network.design().rules.size(), games))
    };
    let counts: Option<Vec<MmapMut>> =
        (0..threads).into_par_iter().map(count).collect::<Result<_, MemoryError>>()?;
    let indices = 0..network.open_weights().len();
    Ok(counts.map(|counts| {
        indices.map(move |index| {
            let own = |visits: &MmapMut| visits.as_chunks().0[spread(index as u32) as usize];
            counts.iter().map(own).map(u16::from_ne_bytes).fold(0, u16::saturating_add)
        })
    }))
}

/// One thread's work.
struct Games<'a> {
    counter: Counter<'a>,
    /// The moves for all threads to play, and the first that no share has taken.
    total: u64,
    next: &'a AtomicU64,
    go_on: &'a (dyn Fn(f64) -> bool + Sync),
}

impl BoardJob for Games<'_> {
    type Output = Option<MmapMut>;

    fn run<B: Board>(self) -> Option<MmapMut> {
        let Games { mut counter, total, next, go_on } = self;
        loop {
            let first = next.fetch_add(SHARE, Ordering::Relaxed);
            if first >= total {
                return Some(counter.visits);
            }
            let mut numbers = (first..).map(|game| 1 << 63 | mix(mix(first) ^ game));
            let mut careless_moves = 0;
            counter.moves = first;
            while counter.moves < total.min(first + SHARE) {
                let before = counter.moves;
                counter.careless = careless_moves * CARELESS_SHARE < before - first;
                let mut game = (None, numbers.next()?);
                for _ in 0..=if counter.careless { 0 } else { RESTARTS } {
                    let Episode { died: true, midpoint, .. } = counter.play::<B>(game) else {
                        break;
                    };
                    game = (Some(midpoint), numbers.next()?);
                }
                careless_moves += if counter.careless { counter.moves - before } else { 0 };
                // Even a game that is over before its first move brings the end nearer.
                counter.moves = counter.moves.max(before + 1);
                if !go_on(first as f64 / total as f64) {
                    return None;
                }
            }
        }
    }
}

struct Counter<'a> {
    network: &'a Network,
    max_moves: u64,
    /// A `u16` for each address.
    visits: MmapMut,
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
                let places = match self.moves.is_multiple_of(PASSED_OVER) {
                    true => 0..play.candidates.boards().len(),
                    false => best.place..best.place + 1,
                };
                let visits = self.visits.as_chunks_mut().0;
                for place in places {
                    play.fetched.read::<Grid, _>(|all| all.board(place)).addresses().for_each(
                        |at| {
                            visits[at] =
                                u16::from_ne_bytes(visits[at]).saturating_add(1).to_ne_bytes();
                        },
                    );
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
    let visits: Vec<u16> = usage(&network, 10_000, 1, &|_| true).unwrap().unwrap().collect();
    // No tile is above 8 yet, so all entries are among a table's first 4^5.
    for table in visits.chunks(1 << 20) {
        let (small, large) = table.split_at(1 << 10);
        assert!(small.iter().any(|&count| count > 0) && large.iter().all(|&count| count == 0));
    }
}

#[test]
fn visits_do_not_depend_on_threads() {
    let tuples = g2048_env::Tuples::new("3x3".parse().unwrap(), vec![vec![0, 1, 2, 3]]).unwrap();
    let network = Network::new(crate::ntuple::Design::new(tuples)).unwrap();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let visits = pool.install(|| usage(&network, 8 * 3 * SHARE, 1000, &|_| true));
        visits.unwrap().unwrap().collect::<Vec<u16>>()
    };
    let alone = on(1);
    assert!(alone.contains(&1) && alone.contains(&u16::MAX) && alone == on(3));
}
