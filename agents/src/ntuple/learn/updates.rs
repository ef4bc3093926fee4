//! The update rules: TD(0), backward TD(lambda), n-step returns and temporal coherence.
//!
//! An episode's afterstates are learned in segments, each from its last afterstate to its first,
//! while play goes on. TD(0) is a segment of one. Memory depends on the segment, not on the game.

use g2048_env::Direction;
use g2048_env::fast::Board;

use super::Steering;
use crate::ntuple::memory::{Addresses, Lookups, Number, out_of_line};
use crate::ntuple::{Coherence, Network};

/// No game is worth this much, so a value or error beyond it means that learning has diverged.
const VALUE_LIMIT: f32 = 1e12;

/// Values have grown without bound, so the weights are useless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("learning diverged: values grew without bound")]
pub struct Diverged;

/// How one episode is learned from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct UpdateRule {
    /// Scale each weight's step by its temporal coherence.
    pub coherent: bool,
    /// The step size for a whole board, shared among its look-ups.
    pub alpha: f32,
    /// The weight of later returns against the next afterstate's value.
    pub lambda: f32,
    /// Cut each return off after this many moves.
    pub steps: Option<usize>,
    /// Moves per backward pass, from 1 up.
    pub segment: usize,
    /// Play and learn on downgraded boards, from this threshold.
    pub downgrade: Option<u64>,
    /// Steer the large tiles into a formation.
    pub steering: Option<Steering>,
    /// The chance that a move is drawn from the legal ones, and not chosen.
    pub epsilon: f32,
}

impl UpdateRule {
    /// TD(0) with this step size. Other rules change its fields.
    pub fn td(alpha: f32) -> UpdateRule {
        UpdateRule {
            coherent: false,
            alpha,
            lambda: 0.0,
            steps: None,
            segment: 1,
            downgrade: None,
            steering: None,
            epsilon: 0.0,
        }
    }
}

#[derive(Clone, Copy)]
struct Visit<B> {
    afterstate: B,
    way: Direction,
    /// What the move that made it gained.
    gain: f32,
    /// Its value when it was played, and later its value after its update.
    value: f32,
    /// The return that it was updated towards; until then, its value.
    target: f32,
}

/// The recent afterstates of an episode, and the backward pass over them.
pub(super) struct Updates<'a, B> {
    network: &'a Network,
    coherence: Option<&'a Coherence>,
    pub learning: UpdateRule,
    /// Alpha for one look-up.
    rate: f32,
    /// A ring, by move number.
    visits: Vec<Visit<B>>,
    recorded: usize,
    /// The moves that the current pass has yet to update.
    pass: std::ops::Range<usize>,
    /// The first move that no pass has covered.
    unlearned: usize,
    /// The addresses of the pass's next afterstate, and those that [`Updates::adopt`] takes.
    addresses: [Addresses; 2],
    /// The move that each of them was last filled for by [`Updates::adopt`].
    adopted: [usize; 2],
    /// For tables by move, the move of the boards that are recorded.
    pub way: Direction,
    diverged: bool,
}

impl<'a, B: Board> Updates<'a, B> {
    pub fn new(
        network: &'a Network,
        coherence: Option<&'a Coherence>,
        buffer: &Addresses,
        learning: UpdateRule,
        blank: B,
    ) -> Self {
        assert!(coherence.is_some() || !learning.coherent, "temporal coherence needs its counters");
        assert!(learning.segment > 0 && learning.steps != Some(0), "a pass needs a move");
        let ring = (2 * learning.segment + learning.steps.unwrap_or(1) + 1).next_power_of_two();
        let way = Direction::Up;
        Updates {
            network,
            way,
            coherence: coherence.filter(|_| learning.coherent),
            learning,
            rate: learning.alpha / network.design().tuples.lookups() as f32,
            visits: vec![
                Visit { afterstate: blank, way, gain: 0.0, value: 0.0, target: 0.0 };
                ring
            ],
            recorded: 0,
            pass: 0..0,
            unlearned: 0,
            addresses: [buffer.clone(), buffer.clone()],
            adopted: [usize::MAX; 2],
            diverged: false,
        }
    }

    /// Fails if this value, or an error so far, has grown without bound.
    #[inline(always)]
    pub fn check(&self, value: f32) -> Result<(), Diverged> {
        let is_sound = !self.diverged && value.abs() <= VALUE_LIMIT;
        is_sound.then_some(()).ok_or(Diverged)
    }

    /// What steering takes off the reward of a move from this board, given its afterstate's value.
    #[inline(always)]
    pub fn cost(&self, board: B, value: f32) -> f32 {
        match &self.learning.steering {
            Some(steering) => steering.cost(board, value),
            None => 0.0,
        }
    }

    #[inline(always)]
    fn visit(&mut self, number: usize) -> &mut Visit<B> {
        let ring = self.visits.len() - 1;
        &mut self.visits[number & ring]
    }

    #[inline(always)]
    fn push(&mut self, afterstate: B, gain: f32, value: f32) {
        *self.visit(self.recorded) =
            Visit { afterstate, way: self.way, gain, value, target: value };
        self.recorded += 1;
    }

    /// Offers the addresses of the afterstate that is recorded next. TD(0) updates it one move later, so
    /// it copies them and need not compute them again.
    #[inline(always)]
    pub fn adopt(&mut self, fetched: &Addresses<4>, place: usize) {
        if self.learning.segment == 1 && self.learning.steps.is_none() {
            fetched.copy_to::<B>(place, &mut self.addresses[self.recorded % 2]);
            self.adopted[self.recorded % 2] = self.recorded;
        }
    }

    /// Records a move. The caller calls [`Updates::step`] once a move, so a pass is over in time.
    #[inline(always)]
    pub fn record(&mut self, afterstate: B, gain: f32, value: f32) {
        self.push(afterstate, gain, value);
        let end = self.unlearned + self.learning.segment;
        if self.recorded == end + self.learning.steps.unwrap_or(1) {
            self.begin_pass(end);
        }
    }

    /// Ends the episode and learns what is left. The last move's future is `gain` and `value`:
    /// zeros after death, and the next afterstate's if the game was cut short.
    #[inline(never)]
    pub fn finish(&mut self, afterstate: B, gain: f32, value: f32) {
        self.push(afterstate, gain, value);
        B::tuned(
            #[inline(always)]
            || {
                while !self.pass.is_empty() || self.unlearned < self.recorded - 1 {
                    if self.pass.is_empty() {
                        self.begin_pass(self.recorded - 1);
                    }
                    self.step();
                }
            },
        );
    }

    /// Ends the chain as [`Updates::finish`] does. The next board that is recorded starts another.
    pub fn cut(&mut self, afterstate: B, gain: f32, value: f32) {
        self.finish(afterstate, gain, value);
        self.unlearned = self.recorded;
    }

    #[inline(always)]
    fn begin_pass(&mut self, end: usize) {
        self.pass = self.unlearned..end;
        self.unlearned = end;
        self.prepare(end - 1);
    }

    /// Locates a move's afterstate and starts fetching what its update will touch.
    #[inline(always)]
    fn prepare(&mut self, number: usize) {
        let Visit { afterstate, way, .. } = *self.visit(number);
        let addresses = &mut self.addresses[number % 2];
        if self.adopted[number % 2] != number {
            self.network.locate(afterstate, way, addresses);
        }
        if self.learning.segment > 1 {
            self.network.weights.prefetch_to_write::<B>(addresses);
        }
        if let Some(coherence) = self.coherence {
            coherence.0.prefetch_to_write::<B>(addresses);
        }
    }

    /// Updates the next afterstate of the current pass, if there is one.
    #[inline(always)]
    pub fn step(&mut self) {
        let Some(number) = self.pass.next_back() else { return };
        let target = self.return_after(number);
        let addresses = &self.addresses[number % 2];
        let error = addresses.read::<B, _>(
            #[inline(always)]
            |all| {
                let error = target - self.network.sum_of(all.board(0));
                self.adjust(all.board(0), error);
                error
            },
        );
        self.diverged |= error.is_nan() | (error.abs() > VALUE_LIMIT);
        if !self.pass.is_empty() {
            let value = self.network.sum::<B>(addresses);
            let visit = self.visit(number);
            (visit.value, visit.target) = (value, target);
            self.prepare(number - 1);
        }
    }

    /// G = r + discount * (lambda * G' + (1 - lambda) * V'), over the afterstates after a move.
    #[inline(always)]
    fn return_after(&mut self, number: usize) -> f32 {
        let (lambda, discount) = (self.learning.lambda, self.network.design().discount);
        let back = |next: &Visit<B>, later: f32| {
            next.gain + discount * (lambda * later + (1.0 - lambda) * next.value)
        };
        let Some(steps) = self.learning.steps else {
            let next = self.visit(number + 1);
            return back(next, next.target);
        };
        let last = (number + steps).min(self.recorded - 1);
        let mut target = self.visit(last).value;
        for later in (number + 1..=last).rev() {
            target = back(self.visit(later), target);
        }
        target
    }

    /// Moves each weight in turn, so one that is looked up twice is updated twice.
    #[inline(always)]
    fn adjust(&self, board: Lookups<'_>, error: f32) {
        let (weights, step) = (&self.network.weights, error * self.rate);
        let Some(Coherence(counters)) = self.coherence else {
            return self.network.add(board, step);
        };
        for (weights, counters) in weights.singles(board).zip(counters.singles(board)) {
            for (weight, counters) in weights.into_iter().zip(counters) {
                adjust_coherently(weight, counters, step, error);
            }
        }
        for ((weights, counters), own_twins) in
            weights.pairs(board).zip(counters.pairs(board)).zip(board.own_twins())
        {
            for k in 0..4 {
                adjust_coherently(weights[k], counters[k], step, error);
                if own_twins[k] {
                    adjust_coherently(weights[k], counters[k], step, error);
                }
            }
        }
        if board.has_scalars() {
            out_of_line(move || {
                for (weight, counters) in weights.scalars(board).zip(counters.scalars(board)) {
                    adjust_coherently(weight, counters, step, error);
                }
            });
        }
    }
}

#[inline(always)]
fn adjust_coherently([weight]: &[Number; 1], [errors, sizes]: &[Number; 2], step: f32, error: f32) {
    let (sum, total) = (errors.get(), sizes.get());
    // |E| / A. The tiny term makes it 1 while A is 0, and is lost in rounding later.
    let rate = (sum.abs() + f32::MIN_POSITIVE) / (total + f32::MIN_POSITIVE);
    weight.set(weight.get() + step * rate);
    errors.set(sum + error);
    sizes.set(total + error.abs());
}

#[cfg(test)]
mod tests;
