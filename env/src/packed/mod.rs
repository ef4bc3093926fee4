//! Boards in vector registers, and the choice among them at run time.
//!
//! Every twin slides the same way. A shuffle lays each line out as four or eight bytes that move towards the
//! first. Gaps close from the far end. Equal neighbours are marked, nearest the wall first; the
//! marked tile grows and its partner's gap closes. A second shuffle restores the cell order.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "vector instructions")]
mod avx2;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
#[allow(unsafe_code, reason = "vector instructions")]
mod neon;
mod portable;

use std::sync::OnceLock;

use crate::board::{Board, Shape};
use crate::{Grid, Size};

/// Work that is written once over [`Board`].
pub trait BoardJob {
    /// What the work returns.
    type Output;

    /// Does the work with the chosen board type.
    fn run<B: Board>(self) -> Self::Output;
}

/// An instruction set that this processor has. All give identical results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodePath(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    Neon,
}

impl CodePath {
    /// Every path that runs here, from the portable one to the fastest.
    pub fn available() -> Vec<CodePath> {
        let vector: [Option<Kind>; _] = [
            #[cfg(target_arch = "x86_64")]
            avx2::is_supported().then_some(Kind::Avx2),
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Some(Kind::Neon),
        ];
        [Kind::Portable].into_iter().chain(vector.into_iter().flatten()).map(CodePath).collect()
    }

    /// The fastest path, or the portable one if the variable `G2048_PORTABLE` is `1`.
    pub fn current() -> CodePath {
        static CURRENT: OnceLock<CodePath> = OnceLock::new();
        *CURRENT.get_or_init(|| {
            let paths = CodePath::available();
            let portable = std::env::var_os("G2048_PORTABLE").is_some_and(|value| value == "1");
            paths[if portable { 0 } else { paths.len() - 1 }]
        })
    }

    /// The path's name.
    pub fn name(self) -> &'static str {
        match self.0 {
            Kind::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => "avx2",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Kind::Neon => "neon",
        }
    }

    /// Runs a job with this path's board for a size. Above 4x4 that is a [`Grid`], except with AVX2.
    pub fn run<J: BoardJob>(self, size: Size, job: J) -> J::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 if !Shape::packs(size) => job.run::<avx2::Wide>(),
            _ if !Shape::packs(size) => job.run::<Grid>(),
            Kind::Portable => job.run::<portable::Packed>(),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => job.run::<avx2::Packed>(),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Kind::Neon => job.run::<neon::Packed>(),
        }
    }
}

/// The first sixteen cells of a board.
#[inline(always)]
fn sixteen(grid: &Grid) -> [u8; 16] {
    grid.ranks.as_chunks().0[0]
}
