//! The indices of one board.

use std::slice::from_raw_parts;

use crate::busy::BusyCopy;
use crate::form::Form;
use crate::lookups::Lanes;

/// Room for the indices that an [`Indexer`](crate::fast::Indexer) computes.
#[derive(Clone, Debug)]
pub struct Indices {
    form: Form,
    /// One for each of the form's blocks. In a [batch](crate::batch), the next board's follow.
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

    pub(crate) fn repeated(&self, boards: usize) -> Indices {
        Indices {
            lanes: self.lanes.repeat(boards).into(),
            odd: self.odd.repeat(boards).into(),
            ..*self
        }
    }

    #[inline(always)]
    pub(crate) fn form(&self) -> Form {
        self.form
    }

    /// Shows the indices to `work`. Make it `#[inline(always)]`, and its loops are unrolled for the
    /// usual networks.
    #[inline(always)]
    #[allow(unsafe_code, reason = "spares a check of each slice")]
    pub fn read<R>(&self, work: impl FnOnce(Reads<'_>) -> R) -> R {
        self.form.unrolled(
            #[inline(always)]
            // SAFETY: the form is their own, and there is room for a board.
            |form| work(unsafe { self.reads(form, 0) }),
        )
    }

    /// # Safety
    /// `form` is that of these indices, and they have room for more boards than `place`.
    #[inline(always)]
    #[allow(unsafe_code, reason = "views aligned rows as one slice")]
    pub(crate) unsafe fn reads(&self, form: Form, place: usize) -> Reads<'_> {
        let (blocks, odd) = (form.blocks(), form.odd());
        // SAFETY: each board has lanes for every block, which are two fours without padding, and its odd
        // indices.
        let (fours, odd): (&[Four], _) = unsafe {
            (
                from_raw_parts(self.lanes.as_ptr().add(place * blocks).cast(), 2 * blocks),
                from_raw_parts(self.odd.as_ptr().add(place * odd), odd),
            )
        };
        Reads {
            singles: &fours[..form.single_fours()],
            pairs: fours[2 * form.first_mirrored()..].as_chunks().0,
            odd,
            bound: self.bound,
        }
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
