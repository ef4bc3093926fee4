//! What endgame tables say of a player's games.
//!
//! On a board where a game enters a table, even perfect play fails with some chance: the *risk*. Inside,
//! each move gives up the best move's chance less its own: the *regret*. Together they are the expected
//! number of the game's endgames that fail, without the noise of the new tiles.

use std::ops::{AddAssign, ControlFlow};
use std::sync::Arc;

use g2048_agents::Player;
use g2048_env::{Direction, Grid, Rules, tile_of};
use g2048_tables::{Chance, Endgames, Outlook};
use serde::{Deserialize, Serialize};

use super::Stages;
use crate::Estimate;
use crate::follow::Follower;
use crate::statistics::Moments;

/// The look-ups that may go into a board whose chances a table only bounds.
const NODES_FOR_A_MOVE: u64 = 2000;
/// The same where a game enters. That is rare, and the table often lacks the board.
const NODES_FOR_AN_ENTRY: u64 = 100_000;
/// Bounds this close count as a chance.
const SETTLED: f64 = 1e-6;

/// What the tables say of one player, in a stage or in whole games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TableRisk {
    /// The times that a game entered a table.
    pub entries: u64,
    /// Those of them where the table only bounds the best chance. They add no risk.
    pub unknown_entries: u64,
    /// A game's sum, over its entries, of the chance that perfect play fails from there.
    pub risk: Estimate,
    /// The moves made inside a table.
    pub moves: u64,
    /// Those of them where the table only bounds the move's chance, or the best one. They add no regret.
    pub unknown_moves: u64,
    /// A game's sum, over those moves, of the best chance less that of the move.
    pub regret: Estimate,
}

/// The tables that a setting names. Without one, they are the first that a player was joined to.
pub fn measuring_tables(
    choice: Option<&str>,
    players: &[Player],
    rules: Rules,
) -> Result<Option<Arc<Endgames>>, String> {
    let fits = |tables: &Arc<Endgames>| tables.rules() == Some(rules);
    let Some(choice) = choice else {
        let mut own = players.iter().filter_map(Player::opened_tables);
        let own = own.find(|tables| fits(tables) && !tables.is_distilled());
        own.iter().try_for_each(|tables| tables.verify()).map_err(|error| error.to_string())?;
        return Ok(own);
    };
    match Player::tables_named(choice, rules).map_err(|error| error.to_string())? {
        None if choice == "off" => Ok(None),
        Some(tables) if fits(&tables) => Ok(Some(tables)),
        _ => Err(format!("`{choice}` has no endgame tables for this board and these new tiles")),
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sums {
    entries: u64,
    unknown_entries: u64,
    risk: f64,
    moves: u64,
    unknown_moves: u64,
    regret: f64,
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Sums) {
        self.entries += other.entries;
        self.unknown_entries += other.unknown_entries;
        self.risk += other.risk;
        self.moves += other.moves;
        self.unknown_moves += other.unknown_moves;
        self.regret += other.regret;
    }
}

/// One game's sums, for each stage in which a table applied.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GameRisks(Vec<(usize, Sums)>);

impl GameRisks {
    pub(super) fn in_stage(&self, stage: usize) -> Sums {
        self.0.iter().find(|each| each.0 == stage).map(|each| each.1).unwrap_or_default()
    }

    pub(super) fn in_all(&self) -> Sums {
        let mut all = Sums::default();
        self.0.iter().for_each(|&(_, sums)| all += sums);
        all
    }
}

#[derive(Clone, Default)]
pub(super) struct RiskTally {
    sums: Sums,
    risk: Moments,
    regret: Moments,
}

impl RiskTally {
    pub fn add(&mut self, game: Sums) {
        self.sums += game;
        self.risk.add(game.risk);
        self.regret.add(game.regret);
    }

    pub fn summary(&self) -> TableRisk {
        let Sums { entries, unknown_entries, moves, unknown_moves, .. } = self.sums;
        let (risk, regret) = (self.risk.estimate(), self.regret.estimate());
        TableRisk { entries, unknown_entries, risk, moves, unknown_moves, regret }
    }
}

/// Asks sound tables about each board of a game, and hands the sums to `done`.
pub(crate) struct RiskFollower<'a, F> {
    tables: &'a Endgames,
    stages: &'a Stages,
    /// The goal and the sum of the large tiles, which stay the same throughout one endgame.
    endgame: Option<(u64, u64)>,
    risks: GameRisks,
    done: F,
}

fn best(outlook: &Outlook) -> Option<f64> {
    let largest =
        |end: fn(&Chance) -> f64| outlook.chances.iter().flatten().map(end).fold(0.0, f64::max);
    let (least, most) = (largest(|chance| chance.least), largest(|chance| chance.most));
    (most - least < SETTLED).then_some(least)
}

fn regret(outlook: &Outlook, direction: Option<Direction>) -> Option<f64> {
    let played = direction.and_then(|direction| outlook.chances[direction.index()]);
    Some(best(outlook)? - played.map_or(Some(0.0), |chance| chance.exact())?)
}

impl<'a, F: FnMut(GameRisks)> RiskFollower<'a, F> {
    pub fn new(tables: &'a Endgames, stages: &'a Stages, done: F) -> Self {
        RiskFollower { tables, stages, endgame: None, risks: GameRisks::default(), done }
    }

    fn outlook(&self, board: &Grid, nodes: u64) -> Option<Outlook> {
        self.tables.outlook(board, nodes).expect("the tables were verified")
    }

    /// What a move adds, if a table applies to its board.
    fn judge(&mut self, board: &Grid, direction: Option<Direction>) -> Option<Sums> {
        let before = self.endgame.take();
        let mut outlook = self.outlook(board, 0)?;
        let tiles = board.ranks().iter().map(|&rank| tile_of(rank));
        let large = tiles.filter(|&tile| tile >= outlook.goal);
        let sum = large.clone().sum::<u64>();
        // A table never merges large tiles, so it would blame the move that merges two equal ones.
        if sum != large.fold(0, |set, tile| set | tile) {
            return None;
        }
        self.endgame = Some((outlook.goal, sum));
        let enters = self.endgame != before;
        if regret(&outlook, direction).is_none() {
            let nodes = if enters { NODES_FOR_AN_ENTRY } else { NODES_FOR_A_MOVE };
            outlook = self.outlook(board, nodes)?;
        }
        let (best, regret) = (best(&outlook), regret(&outlook, direction));
        Some(Sums {
            entries: enters.into(),
            unknown_entries: (enters && best.is_none()).into(),
            risk: best.filter(|_| enters).map_or(0.0, |best| 1.0 - best),
            moves: 1,
            unknown_moves: regret.is_none().into(),
            regret: regret.unwrap_or(0.0),
        })
    }
}

impl<F: FnMut(GameRisks)> Follower for RiskFollower<'_, F> {
    fn see(&mut self, board: &Grid, direction: Option<Direction>) -> ControlFlow<()> {
        if let Some(sums) = self.judge(board, direction) {
            let stage = self.stages.of(board.tile_sum());
            match self.risks.0.last_mut().filter(|last| last.0 == stage) {
                Some(last) => last.1 += sums,
                None => self.risks.0.push((stage, sums)),
            }
        }
        ControlFlow::Continue(())
    }

    fn finish(&mut self, _: &Grid, _: bool) {
        (self.done)(std::mem::take(&mut self.risks));
    }
}
