//! A network as the guide of a pruned table.

use std::io::Cursor;
use std::sync::Arc;

use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Grid, Size};
use g2048_tables::{Endgame, Guide};

use crate::evaluator::BoardEvaluator;
use crate::formats::NetworkFile;
use crate::ntuple::{Network, NetworkEvaluator, ValueKind};
use crate::{FormatError, Unit, builtin};

/// Tells a [pruned](g2048_tables::Endgame::pruned) table what a network of points thinks of afterstates.
pub struct NetworkGuide(Arc<Network>);

impl NetworkGuide {
    /// `None` unless the network values the afterstates of this size, in points.
    pub fn new(network: Arc<Network>, size: Size) -> Option<NetworkGuide> {
        let design = network.design();
        let is_usual = design.value_kind == ValueKind::Afterstate && design.rules.size() == size;
        (is_usual && design.scoring().unit() == Unit::Points).then_some(NetworkGuide(network))
    }

    /// The built-in network that plays an endgame's boards, if there is one that learned points.
    pub fn builtin(endgame: &Endgame) -> Result<Option<NetworkGuide>, FormatError> {
        let size = endgame.rules().size();
        let (Some(model), Some(file)) = (builtin::network(size), builtin::file(size)) else {
            return Ok(None);
        };
        let network = match endgame.patterns().find_map(|pattern| model.rows_file_for(pattern)) {
            Some(rows) => NetworkFile::open(Cursor::new(rows))?.load()?,
            None => file.load()?,
        };
        Ok(NetworkGuide::new(network.into(), size))
    }
}

impl Guide for NetworkGuide {
    fn points(&self, afterstates: &[Grid]) -> Vec<f32> {
        CodePath::current().run(self.0.design().rules.size(), Judging(&self.0, afterstates))
    }
}

struct Judging<'a>(&'a Arc<Network>, &'a [Grid]);

impl BoardJob for Judging<'_> {
    type Output = Vec<f32>;

    fn run<B: Board>(self) -> Vec<f32> {
        let Judging(network, afterstates) = self;
        let (mut boards, mut points) =
            (Vec::with_capacity(afterstates.len()), vec![0.0; afterstates.len()]);
        let mut made = Vec::with_capacity(afterstates.len());
        B::tuned(
            #[inline(always)]
            || {
                for afterstate in afterstates {
                    made.push(afterstate.points() as f32);
                    boards.push(network.design().downgrading.apply(B::from_grid(afterstate)));
                }
            },
        );
        let mut evaluator = NetworkEvaluator::new(network.clone());
        evaluator.values(&boards, &mut points);
        points.iter_mut().zip(made).for_each(|(to_come, made)| *to_come += made);
        points
    }
}
