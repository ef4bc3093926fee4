//! `learning.starts` and `learning.starts_share`, which every built-in method reads.

use std::path::Path;

use g2048_env::notation::Options;
use g2048_env::{Size, Starts};
use g2048_files::config::Fault;
use g2048_files::read_positions;

/// A model that sees only late boards forgets how to get there.
const USUAL_SHARE: f64 = 0.5;

/// Checks the share, and fills in its default. It reads no file.
pub fn settle(file: Option<&Path>, share: &mut Option<f64>) -> Result<(), Fault> {
    const KEY: &str = "learning.starts_share";
    Fault::unless(file.is_some() || share.is_none(), KEY, "needs `learning.starts`")?;
    *share = share.or(file.map(|_| USUAL_SHARE));
    Fault::unless(
        share.is_none_or(|share| (0.0..=1.0).contains(&share)),
        KEY,
        "must be from 0 to 1",
    )
}

/// The position set, if there is one, and the share of the games that start from it.
pub fn read(
    file: Option<&Path>,
    share: Option<f64>,
    size: Size,
) -> Result<Option<(Starts, f64)>, Fault> {
    let file = file.filter(|_| share != Some(0.0));
    let mut options = Options::default();
    options.size = Some(size);
    let starts = file.map(|file| read_positions(file, &options)).transpose().map_err(|cause| {
        let is_a_setting = g2048_files::spelled(&cause, |_, _| String::new()) != cause;
        let remedy = if is_a_setting {
            " (a config has no such setting, so write rows of tiles)"
        } else {
            ""
        };
        Fault::new("learning.starts", cause + remedy)
    })?;
    Ok(starts.map(|starts| (starts, share.unwrap_or(USUAL_SHARE))))
}
