//! The numbers that decide the loops over a network's look-ups.

/// Eight indices: one vector register.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Lanes(pub [u32; 8]);

/// The lengths of a network's tuples.
#[derive(Clone, Copy)]
pub(crate) enum Lengths {
    /// Up to four cells.
    Short,
    /// Up to eight.
    Long,
    /// Every table is of six cells, and the blocks come in fours.
    Sixes,
}

/// How a board's indices lie in blocks of [`Lanes`]. It is one word, so that it is compared at once.
///
/// The look-ups of tuples without a mirror come first, in fours. Each tuple that is its own mirror image
/// then has a block: four indices that stand for two look-ups each, and the indices of their twins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LookupLayout(u64);

impl LookupLayout {
    pub(crate) const fn new(fours: u16, mirrored: u16, scalars: u16, lengths: Lengths) -> Self {
        let counts = fours as u64 | (mirrored as u64) << 16 | (scalars as u64) << 32;
        LookupLayout(counts | (lengths as u64) << 48)
    }

    /// [`Board::unrolled`](super::Board::unrolled) for the boards that the networks 4x6 and 8x6 play on.
    #[inline(always)]
    #[allow(dead_code, reason = "only vector boards call it")]
    pub(crate) fn unrolled<R>(self, work: impl FnOnce(LookupLayout) -> R) -> R {
        const SMALL: LookupLayout = LookupLayout::new(6, 1, 0, Lengths::Sixes);
        const LARGE: LookupLayout = LookupLayout::new(16, 0, 0, Lengths::Sixes);
        match self {
            SMALL => work(SMALL),
            LARGE => work(LARGE),
            _ => work(self),
        }
    }

    /// The fours of look-ups of tuples without a mirror.
    #[inline(always)]
    pub fn single_fours(self) -> usize {
        (self.0 as u16).into()
    }

    /// From this block on, each is one tuple with a mirror.
    #[inline(always)]
    pub fn first_mirrored(self) -> usize {
        self.single_fours().div_ceil(2)
    }

    /// The blocks of one board.
    #[inline(always)]
    pub fn blocks(self) -> usize {
        self.first_mirrored() + usize::from((self.0 >> 16) as u16)
    }

    /// The look-ups that are in no block. Only tuples that are not plain have any.
    #[inline(always)]
    pub fn scalars(self) -> usize {
        ((self.0 >> 32) as u16).into()
    }

    /// Whether a tuple has more than four cells.
    #[inline(always)]
    pub(crate) fn is_long(self) -> bool {
        self.0 >> 48 != Lengths::Short as u64
    }

    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn is_sixes(self) -> bool {
        self.0 >> 48 == Lengths::Sixes as u64
    }
}
