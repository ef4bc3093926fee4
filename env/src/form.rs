//! The numbers that decide the loops over a network's look-ups.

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

/// How many look-ups of each kind a network has, in one word so that it is compared at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form(u64);

impl Form {
    /// The networks 4x6 and 8x6.
    const USUAL: [Form; 2] =
        [Form::new(6, 1, 0, Lengths::Sixes), Form::new(16, 0, 0, Lengths::Sixes)];

    pub const fn new(single_fours: u16, mirrored: u16, odd: u16, lengths: Lengths) -> Form {
        Form(
            single_fours as u64
                | (mirrored as u64) << 16
                | (odd as u64) << 32
                | (lengths as u64) << 48,
        )
    }

    /// Calls `work` with this form. A usual one is passed as a constant, so that the compiler makes
    /// a copy of the work with no loops and no checks.
    #[inline(always)]
    pub fn unrolled<R>(self, work: impl FnOnce(Form) -> R) -> R {
        let [small, large] = Form::USUAL;
        match self {
            // A page would download every copy.
            _ if cfg!(target_family = "wasm") => work(self),
            _ if self == small => work(small),
            _ if self == large => work(large),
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

    #[inline(always)]
    pub fn blocks(self) -> usize {
        self.first_mirrored() + usize::from((self.0 >> 16) as u16)
    }

    /// One board's part of the lanes of several.
    #[inline(always)]
    pub fn lanes_of<T>(self, place: usize, all: &mut [T]) -> &mut [T] {
        &mut all[place * self.blocks()..][..self.blocks()]
    }

    /// The [odd](crate::odd_lookups) look-ups.
    #[inline(always)]
    pub fn odd(self) -> usize {
        ((self.0 >> 32) as u16).into()
    }

    /// Whether a tuple has more than four cells.
    #[inline(always)]
    pub fn is_long(self) -> bool {
        self.0 >> 48 != Lengths::Short as u64
    }

    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub fn is_sixes(self) -> bool {
        self.0 >> 48 == Lengths::Sixes as u64
    }
}
