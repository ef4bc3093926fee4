//! Pruning a network until its file fits a size.

use std::io;

use super::write_hint;
use crate::compact::{CompactNetwork, largest, quantised, rounded};
use crate::formats::{FormatError, Training};
use crate::ntuple::{Network, usage};

/// A typical weight is this many steps.
const COARSE_LEVELS: f32 = 64.0;
/// How much play chooses the weights. Too little, and many that matter are never seen.
const LOOKUPS_PER_BYTE: u64 = 400;

/// A network that was not shrunk.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ShrinkError {
    #[error("this network takes {0} bytes even with every weight pruned")]
    TooSmall(u64),
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Format(#[from] FormatError),
}

/// A weight that play looks up.
struct Used {
    place: u32,
    weight: f32,
    visits: f32,
}

impl Used {
    /// How much play would miss it.
    fn worth(&self) -> f32 {
        self.visits * self.weight.abs()
    }
}

/// A compact network whose file takes at most `max_bytes`. It keeps the weights that the network's
/// own games, of up to `max_moves`, rely on most. `go_on` hears what share of those is played.
/// The file of a [row network](CompactNetwork::rows) is kept whole, and counts towards the size.
pub fn shrunk(
    network: &Network,
    training: &Training,
    (nodes, rows): (u64, Option<&[u8]>),
    max_bytes: u64,
    max_moves: u64,
    go_on: &(dyn Fn(f64) -> bool + Sync),
) -> Result<CompactNetwork, ShrinkError> {
    crate::Format::Hint.admit(network.design())?;
    let with_rows = |compact: CompactNetwork| match rows {
        Some(file) => compact.with_rows(file.to_vec()),
        None => Ok(compact),
    };
    let size = |compact: &CompactNetwork| write_hint(compact, training, io::sink());
    // A trained weight takes more than a bit, so beyond this many there is no need to try.
    let most = max_bytes.saturating_mul(8);
    if network.open_weights().filter(|&weight| weight != 0.0).count() as u64 <= most {
        let whole = with_rows(quantised(network, nodes))?;
        if size(&whole)? <= max_bytes {
            return Ok(whole);
        }
    }
    let bare = with_rows(rounded(network, std::iter::empty(), 0.0, nodes))?;
    let least = size(&bare)?;
    if least > max_bytes {
        return Err(ShrinkError::TooSmall(least));
    }

    let visits = usage(network, max_bytes.saturating_mul(LOOKUPS_PER_BYTE), max_moves, go_on);
    let visits = visits.map_err(FormatError::from)?;
    let used = used_weights(network, visits.ok_or(ShrinkError::Interrupted)?);
    let step = (typical(&used) / COARSE_LEVELS).max(largest(network) / f32::from(i16::MAX));
    let mut worths: Vec<f32> = used.iter().map(Used::worth).collect();
    worths.sort_unstable_by(|a, b| b.total_cmp(a));

    let (mut best, mut fits, mut too_many) = (bare, 0, (used.len() as u64).min(most) as usize + 1);
    while too_many - fits > 1 + fits / 500 {
        if !go_on(1.0) {
            return Err(ShrinkError::Interrupted);
        }
        let count = fits.midpoint(too_many);
        let kept = used.iter().filter(|used| used.worth() >= worths[count - 1]);
        let kept = kept.map(|used| (used.place as usize, used.weight));
        let compact = with_rows(rounded(network, kept, step, nodes))?;
        if size(&compact)? <= max_bytes {
            (best, fits) = (compact, count);
        } else {
            too_many = count;
        }
    }
    Ok(best)
}

fn used_weights(network: &Network, visits: impl Iterator<Item = u16>) -> Vec<Used> {
    let used = |(place, (weight, visits)): (usize, (f32, u16))| {
        (visits > 0).then_some(Used { place: place as u32, weight, visits: visits.into() })
    };
    network.open_weights().zip(visits).enumerate().filter_map(used).collect()
}

/// The root mean square of the weights, each counted by its visits.
fn typical(used: &[Used]) -> f32 {
    let sum = |term: fn(&Used) -> f32| used.iter().map(|used| f64::from(term(used))).sum::<f64>();
    (sum(|used| used.visits * used.weight * used.weight) / sum(|used| used.visits)).sqrt() as f32
}
