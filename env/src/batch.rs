//! The indices of several boards, side by side. Their network is checked once for all of them, and not
//! board by board.

use crate::form::Form;
use crate::indices::{Indices, Reads};

/// Room for the indices of `N` boards, which [`Indexer::index_all`](crate::fast::Indexer::index_all) fills.
#[derive(Clone, Debug)]
pub struct Batch<const N: usize>(pub(crate) Indices);

/// A batch that is being read.
#[derive(Clone, Copy, Debug)]
pub struct BatchReads<'a, const N: usize> {
    all: &'a Indices,
    /// The same as theirs, but a constant for the usual networks.
    form: Form,
}

impl<const N: usize> Batch<N> {
    /// `N` times that room.
    pub fn new(room: &Indices) -> Batch<N> {
        Batch(room.repeated(N))
    }

    /// The twin of [`Indices::read`].
    #[inline(always)]
    pub fn read<R>(&self, work: impl FnOnce(BatchReads<'_, N>) -> R) -> R {
        self.0.form().unrolled(
            #[inline(always)]
            |form| work(BatchReads { all: &self.0, form }),
        )
    }

    /// Copies one board's indices to a room of the same network.
    #[inline(always)]
    pub fn copy_to(&self, place: usize, out: &mut Indices) {
        assert!(out.form() == self.0.form(), "the indices are of two networks");
        out.bound = self.0.bound;
        self.0.form().unrolled(
            #[inline(always)]
            |form| {
                let (blocks, odd) = (form.blocks(), form.odd());
                out.lanes[..blocks].copy_from_slice(&self.0.lanes[place * blocks..][..blocks]);
                if odd > 0 {
                    out.odd.copy_from_slice(&self.0.odd[place * odd..][..odd]);
                }
            },
        );
    }
}

impl<'a, const N: usize> BatchReads<'a, N> {
    /// The indices of the board in a place below `N`.
    #[inline(always)]
    #[allow(unsafe_code, reason = "spares a check of each slice")]
    pub fn board(self, place: usize) -> Reads<'a> {
        assert!(place < N, "the batch has no such place");
        // SAFETY: the form is the batch's own, and it has room for `N` boards.
        unsafe { self.all.reads(self.form, place) }
    }
}
