//! What a run needs of whatever it trains.

use std::path::Path;

use g2048_agents::Player;
use g2048_agents::formats::{FormatError, Training};
use g2048_agents::ntuple::Diverged;
use g2048_agents::stored::LoadError;
use g2048_eval::files::AtomicFile;

use crate::schedule::Amount;

/// Whole games since the last log line. Restarts, carousel episodes and a teacher's games are not
/// among them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub games: u64,
    pub score: u64,
    pub wins: u64,
}

/// What there is to log about the training since the last log line.
pub struct Stretch {
    pub window: Window,
    /// The step size now in force.
    pub alpha: f32,
    /// Means, by their tags in TensorBoard.
    pub losses: Vec<(&'static str, f64)>,
}

/// A network with its way of learning. Before it trains, it is either started or resumed.
pub trait Trainee: Send + Sync {
    /// A few words on the network.
    fn describe(&self) -> String;

    /// Sets the first weights, from a model if there is one.
    fn start(&mut self, model: Option<&Path>) -> Result<(), LoadError>;

    fn resume(&mut self, checkpoint: &Path) -> Result<(), LoadError>;

    fn done(&self) -> Amount;

    /// The best result of a periodic evaluation, which checkpoints keep.
    fn best(&mut self) -> &mut Option<f64>;

    /// Trains until the budget is spent, the run has `until_moves` moves, or `go_on` says no. Where
    /// it pauses changes nothing.
    fn train(
        &mut self,
        until_moves: u64,
        go_on: &mut dyn FnMut(&Amount) -> bool,
    ) -> Result<(), Diverged>;

    fn take_stretch(&mut self) -> Stretch;

    /// The network as it is now, playing without search.
    fn player(&self) -> Player;

    fn write_model(&self, training: Training, file: &mut AtomicFile) -> Result<(), FormatError>;

    fn write_checkpoint(
        &self,
        training: Training,
        file: &mut AtomicFile,
    ) -> Result<(), FormatError>;
}
