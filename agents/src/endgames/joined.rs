//! A search that exact tables overrule. `docs/endgames.md` has the reasons for its rules.

use std::cell::LazyCell;
use std::sync::Arc;

use g2048_env::{Direction, Grid, Rules, SpawnTable};
use g2048_tables::{Endgames, Outlook};

use super::ladder::{Step, next_step, overruled};
use super::{Chances, best_of, outlook};
use crate::chances::Findings;
use crate::search::{Budget, Settings};
use crate::{Advice, Agent, Answer, Turn, Unit};

/// From this goal up a table is followed at any chance, since even perfect play seldom wins and search
/// never does.
const BEYOND_SEARCH: u64 = 2048;
/// Moves this close to the best are left to search, which also sees past the goal. A wider margin adds
/// up over an endgame's hundreds of moves.
const TIE: f64 = 1e-6;
/// By the tiles of 128 or more (up to three, four, five or more): what a node budget is divided by.
const THRIFT: [u64; 3] = [8, 2, 1];
/// A large node budget also tightens the bounds of distilled tables, with a look-up for so many nodes.
const NODES_A_LOOKUP: u64 = 32;

/// An agent that plays a table's move where one applies, and searches elsewhere. `tables` is called when a
/// game first [comes near](Endgames::is_near) them, and `search` makes an agent with given settings.
///
/// Games are lost where there are many large tiles, so a node budget is spent in full only there.
/// The agent panics on a damaged table, which [`Endgames::verify_for_play`] rules out.
pub fn joined(
    tables: impl FnOnce() -> Arc<Endgames> + 'static,
    settings: Settings,
    search: impl Fn(Settings) -> Box<dyn Agent>,
) -> Box<dyn Agent> {
    join(Source::Later(Box::new(tables)), None, settings, &search)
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
    let nodes = if let Budget::Nodes(nodes) = settings.budget { nodes } else { 0 };
    let patience = Outlook::DISTILLED_PATIENCE.max(nodes / NODES_A_LOOKUP);
    let climbs_from_the_start =
        matches!(&tables, Source::Open(tables) if tables.has_whole_ladder());
    let tables = LazyCell::new(Box::new(|| tables.get()) as Later);
    Box::new(Joined { tables, climbs_from_the_start, spawns, patience, searches, asked: None })
}

/// [`joined`] for a game of these rules, or the search alone.
pub(crate) fn joined_if(
    tables: Option<Source>,
    rules: Rules,
    settings: Settings,
    search: impl Fn(Settings) -> Box<dyn Agent>,
) -> Box<dyn Agent> {
    match tables {
        Some(tables) => join(tables, Some(rules.spawn_table()), settings, &search),
        None => search(settings),
    }
}

type Later = Box<dyn FnOnce() -> Arc<Endgames>>;

/// Where an agent's tables come from.
pub(crate) enum Source {
    Open(Arc<Endgames>),
    /// It is called when a game first comes near them.
    Later(Later),
}

impl Source {
    pub fn get(self) -> Arc<Endgames> {
        match self {
            Source::Open(tables) => tables,
            Source::Later(open) => open(),
        }
    }
}

struct Joined {
    tables: LazyCell<Arc<Endgames>, Later>,
    /// Whether the tables are open already, and have a ladder that was not distilled.
    climbs_from_the_start: bool,
    /// The game's new tiles, if they may be others than the tables were solved for.
    spawns: Option<SpawnTable>,
    /// The look-ups that may go into a board of a distilled table.
    patience: u64,
    /// From the shallowest.
    searches: Vec<Box<dyn Agent>>,
    /// The search that gave the last advice; `None` if a table did.
    asked: Option<usize>,
}

impl Joined {
    fn tier(&self, board: &Grid) -> usize {
        let large = board.ranks().iter().filter(|&&rank| rank >= 7).count();
        // A small board is crowded at any stage.
        let tier = if board.size().cells() < 16 { THRIFT.len() } else { large.saturating_sub(3) };
        tier.min(self.searches.len() - 1)
    }

    fn search(&mut self, board: &Grid) -> &mut dyn Agent {
        let tier = self.tier(board);
        self.searches[tier].as_mut()
    }

    /// What the whole tables and the ladder say, where they are to decide the move. The ladder comes first.
    fn verdicts(&self, board: &Grid) -> (Option<Chances>, Option<Step>) {
        let is_near = Endgames::is_near(board);
        let ruling = is_near.then(|| self.ruling(board)).flatten();
        let is_at_hand = is_near || self.climbs_from_the_start;
        let step = is_at_hand.then(|| next_step(&self.tables, board, ruling.as_ref())).flatten();
        // A whole table has nothing to say of a move that shifts its large tiles.
        let covers = |ruling: &Chances| {
            step.is_none_or(|step| ruling.values[step.direction.index()] > Some(0.0))
        };
        (ruling.filter(covers), step)
    }

    fn ruling(&self, board: &Grid) -> Option<Chances> {
        let chances = Chances::of(outlook(&self.tables, board, self.patience)?);
        let tile = chances.table.goal;
        // A table never merges large tiles, and two equal ones are waiting to be merged.
        let large = board.ranks().iter().map(|&rank| 1u64 << rank).filter(|&large| large >= tile);
        let are_distinct = large.clone().sum::<u64>() == large.fold(0, |set, large| set | large);
        let least = if tile < BEYOND_SEARCH { Outlook::WORTH_FOLLOWING } else { 0.0 };
        (are_distinct && best_of(chances.values)?.1 > least).then_some(chances)
    }

    fn is_another_game(&self) -> bool {
        let solved_for = self.tables.rules().map(|rules| rules.spawn_table());
        self.spawns.is_some_and(|spawns| Some(spawns) != solved_for)
    }

    fn unit_of(&self, chances: &Chances, step: Option<Step>) -> Unit {
        let is_capped = |step: Step| {
            chances.values.iter().any(|&value| value > chances.values[step.direction.index()])
        };
        match step {
            // Another game's chances still rank this one's moves.
            _ if self.is_another_game() => Unit::Heuristic,
            Some(step) if is_capped(step) => Unit::ChanceAtLeast { tile: chances.table.goal },
            _ => chances.unit,
        }
    }

    fn ruled(&mut self, turn: &Turn, chances: &Chances) -> Advice {
        chances.settled(Advice { direction: self.follow(turn, chances), values: chances.values })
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
        match self.verdicts(&turn.board) {
            (_, Some(step)) => step.direction,
            (Some(chances), _) => self.follow(turn, &chances),
            _ => self.search(&turn.board).choose(turn),
        }
    }

    fn reset(&mut self) {
        self.searches.iter_mut().for_each(|search| search.reset());
    }

    fn advise(&mut self, turn: &Turn) -> Advice {
        let (ruling, step) = self.verdicts(&turn.board);
        self.asked = ruling.is_none().then(|| self.tier(&turn.board));
        let advice = match ruling {
            Some(chances) => self.ruled(turn, &chances),
            None => self.search(&turn.board).advise(turn),
        };
        step.map_or(advice, |step| overruled(advice, step.direction))
    }

    fn depth(&self) -> Option<u8> {
        self.searches[self.asked?].depth()
    }

    fn unit(&mut self, turn: &Turn) -> Option<Unit> {
        match self.verdicts(&turn.board) {
            (Some(chances), step) => Some(self.unit_of(&chances, step)),
            (None, _) => self.search(&turn.board).unit(turn),
        }
    }

    fn examine(&mut self, turn: &Turn) -> Findings {
        let (ruling, step) = self.verdicts(&turn.board);
        let Findings { mut answer, mut grounds } = self.search(&turn.board).examine(turn);
        if let Some(chances) = ruling {
            let advice = self.ruled(turn, &chances);
            answer = Answer::of(turn.board, advice, Some(self.unit_of(&chances, step)), None);
        }
        let overrule = |advice| step.map_or(advice, |step| overruled(advice, step.direction));
        answer.advice = answer.advice.map(overrule);
        if let Some(grounds) = &mut grounds {
            grounds.table = ruling.map(|chances| chances.table);
            grounds.ladder = step.map(|step| step.footings);
        }
        Findings { answer, grounds }
    }
}
