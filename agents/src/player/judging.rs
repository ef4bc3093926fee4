//! A player as the judge of boards and games.

use std::sync::Arc;

use g2048_env::{Rules, Size};

use super::kind::Kind;
use super::{Player, PlayerError};
use crate::builtin;
use crate::chances::{Judge, Trust};
use crate::compact::CompactNetwork;
use crate::review::Reviewer;
use crate::search::{Budget, Options};

impl Player {
    /// Its hint model for a size, if it has one.
    fn model(&self, size: Size) -> Option<Arc<CompactNetwork>> {
        match &self.kind {
            Kind::Builtin => builtin::network(size),
            Kind::Compact(model) => Some(model.clone()),
            _ => None,
        }
    }

    /// Whether it plays this size by an n-tuple network.
    pub fn has_ntuple_model(&self, size: Size) -> bool {
        self.network().is_some() || self.model(size).is_some()
    }

    fn trust(&self, rules: Rules) -> Trust {
        let mut trust = self.model(rules.size()).map_or_else(Trust::default, |it| it.trust(rules));
        match &self.kind {
            Kind::Builtin if trust.calibration.is_some() && self.tables.have_whole_ladder() => {
                trust.calibration = builtin::master_calibration(rules.size()).or(trust.calibration);
            }
            Kind::Network(network) => trust.has_real_points = network.design().has_real_points(),
            Kind::Policy(weights, _) => {
                let design = &weights.design;
                trust.has_real_points =
                    design.discount == 1.0 && design.downgrading.threshold.is_none();
            }
            Kind::Exact(table) => {
                (trust.is_exact, trust.has_real_points) = (table.rules() == rules, true)
            }
            _ => {}
        }
        trust
    }

    /// A judge of single boards, each of which has passed [`Player::check_board`]. It starts at once.
    pub fn judge(&self, rules: Rules) -> Result<Judge, PlayerError> {
        Ok(Judge::new(self.adviser(rules)?, rules, self.trust(rules)))
    }

    /// A judge that makes the very moves of [`Player::agent`], on any board.
    pub fn playing_judge(&self, rules: Rules) -> Result<Judge, PlayerError> {
        Ok(Judge::new(self.agent(rules)?, rules, self.trust(rules)))
    }

    fn with_options(&self, search: Options) -> Player {
        let mut player = self.clone();
        player.spec.search = search;
        player
    }

    /// The player that answers a single question, if that is another: a built-in model with no budget.
    fn for_single_question(&self, size: Size) -> Option<Player> {
        let has_model = matches!(self.kind, Kind::Builtin) && builtin::place(size).is_some();
        let own = self.spec.search;
        (has_model && own.budget.is_none())
            .then(|| self.with_options(own.for_single_question(size)))
    }

    /// The judge of a single question, if that is another than [`Player::judge`].
    pub fn thorough_judge(&self, rules: Rules) -> Result<Option<Judge>, PlayerError> {
        self.for_single_question(rules.size()).map(|player| player.judge(rules)).transpose()
    }

    /// The judges to [review](crate::review) games with. It first reads any endgame tables whole.
    pub fn reviewer(&self, rules: Rules) -> Result<Reviewer, PlayerError> {
        self.check_whole_games(rules)?;
        Ok(Reviewer::new(self.judge(rules)?, self.thorough_judge(rules)?))
    }

    /// The same player with no search, and then its model's row network alone, if it has one. Their games
    /// are quick, and meet the boards that its own do.
    pub fn hasty_variants(&self, size: Size) -> Vec<Player> {
        let budget = Some(Budget::Depth { low: 1, high: 1 });
        let hasty = self.with_options(Options { budget, ..self.spec.search });
        let rows = self.model(size).and_then(|model| model.rows().cloned()).map(|rows| {
            let mut player = Player { kind: Kind::Compact(rows), ..hasty.clone() };
            player.spec.source.clear();
            player
        });
        [hasty].into_iter().chain(rows).collect()
    }
}
