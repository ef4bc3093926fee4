//! What `g2048 calibrate` does: fit a player's chances, or check those that it states.

use std::fs::File;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use g2048_agents::Player;
use g2048_agents::chances::Calibration;
use g2048_agents::compact::{CompactNetwork, USUAL_NODES};
use g2048_agents::formats::{self, NetworkFile, Training};
use g2048_env::Rules;
use g2048_eval::{CalibrationError, Check, EvalError, Monitor, Reliability, calibrate};
use g2048_files::{OverwriteGuard, decoded};

use crate::plot::picture;
use crate::{JobError, guard_player};

impl From<CalibrationError> for JobError {
    fn from(error: CalibrationError) -> JobError {
        match error {
            CalibrationError::Interrupted => EvalError::Interrupted.into(),
            error => JobError::refused(error),
        }
    }
}

/// The one that `export` fits. It takes a small share of the work that the model's training took.
pub(crate) fn quick_calibration(
    network: &CompactNetwork,
    training: &Training,
    monitor: &dyn Monitor,
) -> Result<Calibration, JobError> {
    // Even one round of games takes hours with a far larger budget, whose chances are not far higher.
    let nodes = network.nodes().min(4 * USUAL_NODES);
    let player = player_of(network, &format!("nodes={nodes}"))?;
    let moves =
        training.moves.saturating_mul(4).clamp(20_000_000, 500_000_000) / nodes.max(USUAL_NODES);
    Ok(calibrate(&player, network.design().rules, moves, monitor)?)
}

/// A player of a hint model. It plays from whole tables, which are twice as fast, unless those would lose
/// its row network or do not fit in memory.
fn player_of(network: &CompactNetwork, options: &str) -> Result<Player, JobError> {
    let mut file = Vec::new();
    formats::write_hint(network, &Training::default(), &mut file).map_err(JobError::refused)?;
    let whole = || NetworkFile::open(Cursor::new(&file))?.load();
    match network.rows().is_none().then(whole) {
        Some(Ok(whole)) => Player::from_network(whole.into(), options),
        _ => Player::from_bytes(&file, options),
    }
    .map_err(JobError::refused)
}

/// Reads what [`write_calibration`] wrote.
pub(crate) fn read_calibration(path: &Path) -> Result<Calibration, JobError> {
    let blame = |cause: String| JobError::Refused(format!("{}: {cause}", path.display()));
    let file = File::open(path).map_err(|error| blame(error.to_string()))?;
    serde_json::from_reader(decoded(file).take(1 << 20))
        .map_err(|error| blame(format!("it is no calibration of `g2048 calibrate`: {error}")))
}

/// [Fits](calibrate) a player's calibration on about this many `moves`, and writes it as JSON.
pub fn write_calibration(
    (player, rules): (&Player, Rules),
    moves: u64,
    out: &Path,
    monitor: &dyn Monitor,
) -> Result<(), JobError> {
    let mut guard = OverwriteGuard::default();
    guard_player(&mut guard, player);
    let mut file = guard.create("the calibration", out)?;
    let fitted = serde_json::to_string(&calibrate(player, rules, moves, monitor)?)
        .map_err(JobError::refused)?;
    writeln!(file, "{fitted}").and_then(|()| file.commit()).map_err(JobError::Unwritten)
}

/// Runs a check, and draws it into any `chart`, which is no file that the `guard` knows.
pub fn check_calibration(
    (player, rules): (&Player, Rules),
    check: &Check,
    (chart, mut guard): (Option<&Path>, OverwriteGuard),
    monitor: &dyn Monitor,
) -> Result<Reliability, JobError> {
    guard_player(&mut guard, player);
    let draw = chart.map(picture).transpose()?;
    let file = chart.map(|chart| guard.create("the chart", chart)).transpose()?;
    let found = check.run(player, rules, monitor)?;
    if let Some((mut file, draw)) = file.zip(draw) {
        let written = file.write_all(&draw(&found.figure()));
        written.and_then(|()| file.commit()).map_err(JobError::Unwritten)?;
    }
    Ok(found)
}
