//! What `g2048 analyse` and Python's `analyse` do: grade a game's moves, and write the page.

use std::io::{self, Write};
use std::path::Path;

use g2048_agents::Player;
use g2048_agents::review::Review;
use g2048_eval::report::review_html;
use g2048_eval::{EvalError, Monitor};
use g2048_files::{Opened, OverwriteGuard};

use crate::{JobError, guard_model};

/// Reviews all of a game's moves, or the `last` so many. A page that fails after the work costs no
/// review, so its outcome comes beside it.
pub fn review(
    Opened { record, file, .. }: &Opened,
    player: &Player,
    (last, html): (Option<usize>, Option<&Path>),
    monitor: &dyn Monitor,
) -> Result<(Review, io::Result<()>), JobError> {
    let mut review = Review::new(record, last).map_err(JobError::refused)?;
    let mut guard = OverwriteGuard::default();
    file.iter().for_each(|file| guard.read("the record", file));
    player.path().into_iter().for_each(|model| guard_model(&mut guard, model));
    let page = html.map(|path| guard.create("the setting `html`", path)).transpose()?;
    let mut agent = player.reviewer(record).map_err(JobError::refused)?;
    while review.next_board().is_some() {
        if monitor.stopped() {
            return Err(EvalError::Interrupted.into());
        }
        review.judge_next(agent.as_mut()).map_err(JobError::refused)?;
        monitor.progress(review.progress(), &format_args!("{} moves judged", review.moves().len()));
    }
    let written = page.map_or(Ok(()), |mut page| {
        write!(page, "{}", review_html(&review, player.name())).and_then(|()| page.commit())
    });
    Ok((review, written))
}
