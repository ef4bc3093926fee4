//! A search that exact tables overrule. `docs/endgames.md` has the reasons for its rules.

use std::cell::LazyCell;
use std::sync::Arc;

use g2048_env::{Direction, Grid, Rules, SpawnTable};
use g2048_tables::Endgames;

use super::{Chances, best_of};
use crate::search::{Budget, Settings};
use crate::{Advice, Agent, Turn, Unit};

/// A table counts any shift of its large tiles as a loss. Below this chance, search does better.
const WORTH_FOLLOWING: f64 = 0.2;
/// Except from this goal up, where even perfect play seldom wins and search never does.
const BEYOND_SEARCH: u64 = 2048;
/// Moves this close to the best are left to search, which also sees past the goal. A wider margin adds
/// up over an endgame's hundreds of moves.
const TIE: f64 = 1e-6;
/// By the tiles of 128 or more (up to three, four, five or more): what a node budget is divided by.
const THRIFT: [u64; 3] = [8, 2, 1];

/// An agent that plays a table's move where one applies, and searches elsewhere. `tables` is called when a
/// game first [comes near](Endgames::is_near) them, and `search` makes an agent with given settings.
///
/// Games are lost where there are many large tiles, so a node budget is spent in full only there.
/// The agent panics on a damaged table, which [`Endgames::verify`] rules out.
pub fn joined(
    tables: impl FnOnce() -> Arc<Endgames> + 'static,
    settings: Settings,
    search: impl Fn(Settings) -> Box<dyn Agent>,
) -> Box<dyn Agent> {
    join(Box::new(tables), None, settings, &search)
}

fn join(
    tables: Source,
    spawns: Option<SpawnTable>,
    settings: Settings,
    search: &dyn Fn(Settings) -> Box<dyn Agent>,
) -> Box<dyn Agent> {
    let searches = match settings.budget {
        Budget::Nodes(nodes) => {
            let budgets = THRIFT.iter().map(|thrift| Budget::Nodes(nodes.div_ceil(*thrift)));
            budgets.map(|budget| search(Settings { budget, ..settings })).collect()
        }
        _ => vec![search(settings)],
    };
    Box::new(Joined { tables: LazyCell::new(tables), spawns, searches, asked: None })
}

/// [`joined`] for a game of these rules, or the search alone.
pub(crate) fn joined_if(
    tables: Option<impl FnOnce() -> Arc<Endgames> + 'static>,
    rules: Rules,
    settings: Settings,
    search: impl Fn(Settings) -> Box<dyn Agent>,
) -> Box<dyn Agent> {
    match tables {
        Some(tables) => join(Box::new(tables), Some(rules.spawn_table()), settings, &search),
        None => search(settings),
    }
}

type Source = Box<dyn FnOnce() -> Arc<Endgames>>;

struct Joined {
    tables: LazyCell<Arc<Endgames>, Source>,
    /// The game's new tiles, if they may be others than the tables were solved for.
    spawns: Option<SpawnTable>,
    /// From the shallowest.
    searches: Vec<Box<dyn Agent>>,
    /// The search that gave the last advice; `None` if a table did.
    asked: Option<usize>,
}

impl Joined {
    fn tier(&self, board: &Grid) -> usize {
        let large = board.ranks().iter().filter(|&&rank| rank >= 7).count();
        large.saturating_sub(3).min(self.searches.len() - 1)
    }

    fn search(&mut self, board: &Grid) -> &mut dyn Agent {
        let tier = self.tier(board);
        self.searches[tier].as_mut()
    }

    /// A table's chances, if they are to decide the move.
    fn ruling(&self, board: &Grid) -> Option<Chances> {
        let chances = Endgames::is_near(board).then(|| Chances::on(&self.tables, board))??;
        let tile = chances.unit.goal()?;
        // A table never merges large tiles, and two equal ones are waiting to be merged.
        let large = board.ranks().iter().map(|&rank| 1u64 << rank).filter(|&large| large >= tile);
        let are_distinct = large.clone().sum::<u64>() == large.fold(0, |set, large| set | large);
        let least = if tile < BEYOND_SEARCH { WORTH_FOLLOWING } else { 0.0 };
        (are_distinct && best_of(chances.values)?.1 > least).then_some(chances)
    }

    fn is_another_game(&self) -> bool {
        let solved_for = self.tables.rules().map(|rules| rules.spawn_table());
        self.spawns.is_some_and(|spawns| Some(spawns) != solved_for)
    }

    fn follow(&mut self, turn: &Turn, chances: &Chances) -> Direction {
        let (best, chance) = best_of(chances.values).expect("a ruling has a best move");
        let is_near = chances.values.map(|value| value.is_some_and(|value| value >= chance - TIE));
        if is_near.iter().filter(|&&near| near).count() == 1 {
            return best;
        }
        let searched = self.search(&turn.board).advise(turn).values;
        let among_near = std::array::from_fn(|way| searched[way].filter(|_| is_near[way]));
        best_of(among_near).map_or(best, |best| best.0)
    }
}

impl Agent for Joined {
    fn choose(&mut self, turn: &Turn) -> Direction {
        match self.ruling(&turn.board) {
            Some(chances) => self.follow(turn, &chances),
            None => self.search(&turn.board).choose(turn),
        }
    }

    fn reset(&mut self) {
        self.searches.iter_mut().for_each(|search| search.reset());
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        match self.ruling(&turn.board) {
            Some(chances) => {
                self.asked = None;
                Advice { direction: self.follow(turn, &chances), values: chances.values }
            }
            None => {
                self.asked = Some(self.tier(&turn.board));
                self.search(&turn.board).advise(turn)
            }
        }
    }

    fn depth(&self) -> Option<u8> {
        self.searches[self.asked?].depth()
    }

    fn model(&self) -> usize {
        self.asked.map_or(0, |tier| self.searches[tier].model())
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        match self.ruling(&turn.board) {
            // Another game's chances still rank this one's moves.
            Some(_) if self.is_another_game() => Some(Unit::Heuristic),
            Some(chances) => Some(chances.unit),
            None => self.search(&turn.board).unit(turn),
        }
    }
}
