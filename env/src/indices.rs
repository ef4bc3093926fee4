//! The indices of one board.

use crate::busy::BusyCopy;
use crate::form::Form;
use crate::lookups::Lanes;

/// Room for the indices that an [`Indexer`](crate::fast::Indexer) computes.
#[derive(Clone, Debug)]
pub struct Indices {
    form: Form,
    /// One for each of the form's blocks.
    pub(crate) lanes: Box<[Lanes]>,
    pub(crate) odd: Box<[u32]>,
    pub(crate) bound: u64,
    pub(crate) copy: BusyCopy,
}

/// A board's indices by kind. All are below [`Reads::bound`].
#[derive(Clone, Copy, Debug)]
pub struct Reads<'a> {
    singles: &'a [Four],
    pairs: &'a [[Four; 2]],
    odd: &'a [u32],
    bound: u64,
}

/// Four indices.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Four([u32; 4]);

impl Indices {
    pub(crate) fn new(form: Form) -> Indices {
        let lanes = vec![Lanes::default(); form.blocks()].into();
        Indices { form, lanes, odd: vec![0; form.odd()].into(), bound: 1, copy: BusyCopy::NONE }
    }

    /// The same room, in which busy indices are replaced by those of a copy. Odd ones never are.
    #[doc(hidden)]
    #[must_use]
    pub fn diverted(self, copy: BusyCopy) -> Indices {
        Indices { copy, ..self }
    }

    #[inline(always)]
    pub(crate) fn form(&self) -> Form {
        self.form
    }

    /// Shows the indices to `work`. Make it `#[inline(always)]`, and its loops are unrolled for the
    /// usual networks.
    #[inline(always)]
    pub fn read<R>(&self, work: impl FnOnce(Reads<'_>) -> R) -> R {
        Indices::read_all(
            std::array::from_ref(self),
            #[inline(always)]
            |[reads]| work(reads),
        )
    }

    /// The same for one board or more, all of one network.
    #[doc(hidden)]
    #[inline(always)]
    #[allow(unsafe_code, reason = "views aligned rows as one slice")]
    pub fn read_all<const K: usize, R>(
        all: &[Indices; K],
        work: impl FnOnce([Reads<'_>; K]) -> R,
    ) -> R {
        all[0].form.unrolled(
            #[inline(always)]
            |form| {
                let mut reads = [Reads { singles: &[], pairs: &[], odd: &[], bound: 0 }; K];
                for (reads, indices) in reads.iter_mut().zip(all) {
                    assert!(indices.form == form, "the indices are of two networks");
                    // SAFETY: there are lanes for every block, and each is two fours without padding.
                    let fours: &[Four] = unsafe {
                        std::slice::from_raw_parts(indices.lanes.as_ptr().cast(), 2 * form.blocks())
                    };
                    *reads = Reads {
                        singles: &fours[..form.single_fours()],
                        pairs: fours[2 * form.first_mirrored()..].as_chunks().0,
                        odd: &indices.odd[..form.odd()],
                        bound: indices.bound,
                    };
                }
                work(reads)
            },
        )
    }
}

impl<'a> Reads<'a> {
    /// The entries that are looked up on their own.
    #[inline(always)]
    pub fn singles(self) -> &'a [Four] {
        self.singles
    }

    /// The entries that stand for two look-ups, each four followed by the places of their twins. An
    /// entry is its own twin if its cells read the same in both orders.
    #[inline(always)]
    pub fn pairs(self) -> &'a [[Four; 2]] {
        self.pairs
    }

    /// Further single entries, which only tuples that are not [plain](crate::Tuples::is_plain) have.
    #[inline(always)]
    pub fn odd(self) -> &'a [u32] {
        self.odd
    }

    /// A number above every index.
    #[inline(always)]
    pub fn bound(self) -> u64 {
        self.bound
    }
}

impl Four {
    /// The four indices.
    #[inline(always)]
    #[allow(unsafe_code, reason = "reads two indices at a time")]
    pub fn get(&self) -> [usize; 4] {
        if cfg!(not(target_arch = "x86_64")) {
            return self.0.map(|index| index as usize);
        }
        // Loads are the scarcest instructions in a look-up, so there are two and not four. They are
        // volatile, or the compiler would split them again, or pick them out of a vector.
        let halves = std::ptr::from_ref(self).cast::<u64>();
        // SAFETY: these are sixteen aligned bytes.
        let (front, back) = unsafe { (halves.read_volatile(), halves.add(1).read_volatile()) };
        [front as u32 as usize, (front >> 32) as usize, back as u32 as usize, (back >> 32) as usize]
    }
}
