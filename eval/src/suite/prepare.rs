//! From a request's settings to a plan and its players.

use std::path::{Path, PathBuf};

use g2048_agents::stored::{self, Stored};
use g2048_agents::{Player, PlayerError};
use g2048_env::notation::{self, Options};
use g2048_env::{Grid, Starts, rank_of};
use g2048_files::config::Fault;
use g2048_files::read_positions;

use super::Request;
use crate::{
    Entrant, EvalError, GameRange, MAX_THREADS, Plan, SequentialTest, Stages, measuring_tables,
};

/// The most games of a sequential test, unless it is given its games.
const UNTIL_DECIDED: GameRange = GameRange::of_count(1_000_000);

/// An evaluation with its models loaded.
#[derive(Clone)]
#[non_exhaustive]
pub struct Prepared {
    /// A heading for its table.
    pub title: Option<String>,
    /// Its settings.
    pub plan: Plan,
    /// Its agents.
    pub players: Vec<Player>,
    /// The milliseconds a move that the players' budgets are still to be [found](crate::EqualTime) for.
    pub equal_time: Option<f64>,
    /// The files that it was read from besides the players', each with what a message calls it.
    pub inputs: Vec<(&'static str, PathBuf)>,
    doubt: Option<String>,
}

impl Prepared {
    /// What the user should be told before the games.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        let about = |player: &Player| player.notice_for(self.plan.rules);
        // What a player says of its budget does not hold once it is given one.
        let given = |player: &Player| self.equal_time.and_then(|_| player.with_nodes(1).ok()?);
        let own = self
            .players
            .iter()
            .filter_map(move |player| about(given(player).as_ref().unwrap_or(player)));
        self.doubt.clone().into_iter().chain(own)
    }

    /// The players as the runner takes them.
    pub fn entrants(&self) -> Result<Vec<Entrant<'static>>, PlayerError> {
        self.players.iter().map(|player| Entrant::player(player.clone(), self.plan.rules)).collect()
    }
}

impl Request {
    /// Checks the settings and loads the models. A size or new tiles that were not given come
    /// from the first model, and an exact table among the agents also measures loss.
    pub fn prepare(&self) -> Result<Prepared, Fault> {
        Fault::unless(!self.agents.is_empty(), "agents", "name at least one agent")?;
        self.prepare_after(Vec::new())
    }

    /// The same, with some players ahead of `agents`.
    pub fn prepare_after(&self, players: Vec<Player>) -> Result<Prepared, Fault> {
        self.prepare_beside(players, 0)
    }

    /// The same, where so many `others` will play too, which are no players.
    pub fn prepare_beside(
        &self,
        mut players: Vec<Player>,
        others: usize,
    ) -> Result<Prepared, Fault> {
        self.check_limits()?;
        self.check_comparison(players.len() + self.agents.len() + others)?;
        for spec in &self.agents {
            players.push(Player::open(spec).map_err(|error| Fault::new("agents", error))?);
        }
        for player in players.iter().filter(|_| self.equal_time.is_some()) {
            player.with_nodes(1).map_err(|error| Fault::new("equal_time", error))?;
        }
        let plan = self.plan(&players)?;
        let is_settled =
            self.size.is_some() || players.iter().any(|player| player.rules().is_some());
        // The rows of one board, a line each, also read as small boards.
        let doubt = self.starts.as_ref().filter(|_| !is_settled).and_then(|file| {
            Some(format!("{}: {}", file.display(), notation::size_notice(plan.rules.size())?))
        });
        let (title, equal_time) = (self.title.clone(), self.equal_time);
        Ok(Prepared { title, plan, players, equal_time, inputs: self.inputs(), doubt })
    }

    /// The files that it names besides its agents, each with what a message calls it.
    pub fn inputs(&self) -> Vec<(&'static str, PathBuf)> {
        let files = [("the model", self.exact.clone()), ("the position set", self.starts.clone())];
        files.into_iter().filter_map(|(role, file)| Some((role, file?))).collect()
    }

    fn check_comparison(&self, agents: usize) -> Result<(), Fault> {
        let is_sequential = self.until_decided == Some(true);
        Fault::unless(!is_sequential || agents == 2, "until_decided", EvalError::NotTwo(agents))?;
        Fault::unless(
            self.margin.is_none() || is_sequential,
            "margin",
            "the setting `margin` needs the setting `until_decided=true`",
        )?;
        Fault::unless(
            self.margin.is_none_or(|margin| (0.0..1.0).contains(&margin)),
            "margin",
            "the setting `margin` is a fraction from 0 to below 1, such as 0.02",
        )?;
        Fault::unless(
            self.equal_time.is_none_or(|ms| (0.001..=60_000.0).contains(&ms)),
            "equal_time",
            "the setting `equal_time` is the milliseconds of a move, from 0.001 to 60000",
        )
    }

    fn check_limits(&self) -> Result<(), Fault> {
        let is_tile = |tile| rank_of(tile).is_some_and(|rank| rank > 0);
        Fault::unless(
            self.stop_at.is_none_or(is_tile),
            "stop_at",
            "the tile to stop at must be a power of two, such as 2048",
        )?;
        Fault::unless(self.max_moves != Some(0), "max_moves", "the move limit must be at least 1")?;
        Fault::unless(
            self.threads.unwrap_or(0) <= MAX_THREADS,
            "threads",
            format!("at most {MAX_THREADS} threads can be used"),
        )
    }

    /// The boards to start from, and the key that gave them.
    fn start(&self) -> Result<(Option<Starts>, &'static str), Fault> {
        let mut options = Options::default();
        (options.size, options.hex_order) = (self.size, self.hex_order);
        options.exponents = self.exponents.unwrap_or_default();
        let (starts, key) = match (&self.board, &self.starts, &self.positions) {
            (None, None, positions) => (Ok(positions.clone()), "starts"),
            (None, Some(file), None) => (read_positions(file, &options).map(Some), "starts"),
            (Some(text), None, None) => {
                let board =
                    notation::parse(text, &options).map_err(|error| Fault::new("board", error))?;
                (Starts::new(vec![board]).map(Some).map_err(|error| error.to_string()), "board")
            }
            _ => (
                Err("give only one of the setting `board` and the setting `starts`".to_owned()),
                "starts",
            ),
        };
        let starts = starts.map_err(|cause| Fault::new(key, cause))?;
        let fits =
            starts.as_ref().zip(self.size).is_none_or(|(starts, size)| starts.size() == size);
        Fault::unless(fits, key, EvalError::OtherStart)?;
        Ok((starts, key))
    }

    /// A fault in one of the boards to start from.
    fn blame(&self, key: &str, place: usize, cause: impl ToString) -> Fault {
        let (number, cause) = (place + 1, cause.to_string());
        match &self.starts {
            Some(file) => Fault::new(key, format!("{}, board {number}: {cause}", file.display())),
            None if self.positions.is_some() => Fault::new(key, format!("board {number}: {cause}")),
            None => Fault::new(key, cause),
        }
    }

    fn plan(&self, players: &[Player]) -> Result<Plan, Fault> {
        let (starts, key) = self.start()?;
        let boards = starts.as_ref().map_or(&[][..], Starts::boards);
        let given = self.exact.as_deref().map(exact_table).transpose()?;
        let implied = players
            .iter()
            .find_map(Player::rules)
            .or(given.as_ref().map(|table| table.rules()))
            .unwrap_or_default();
        let size = self.size.or(starts.as_ref().map(Starts::size)).unwrap_or(implied.size());
        let rules = implied.with_size(size).with_new_tiles(self.four_probability, self.spawns);
        let rules = rules.map_err(|error| Fault::new("four_probability", error))?;
        for player in players {
            let fits = player.check_size(rules.size());
            fits.map_err(|error| match self.starts {
                Some(_) => self.blame(key, 0, error),
                None => Fault::new("agents", error),
            })?;
            // Any other player plays every board of its size.
            let checked = if player.exact_table().is_some() { boards.len() } else { 1 };
            for (place, board) in boards.iter().enumerate().take(checked) {
                player.check_board(board).map_err(|error| self.blame(key, place, error))?;
            }
        }
        let fits = given.as_ref().is_none_or(|table| table.rules() == rules);
        Fault::unless(fits, "exact", EvalError::OtherRules)?;

        let is_sequential = self.until_decided == Some(true);
        let games = self.games.or(is_sequential.then_some(UNTIL_DECIDED));
        let mut plan = Plan::new(rules, games.unwrap_or_default());
        plan.until_decided = is_sequential.then(|| self.margin.unwrap_or(SequentialTest::MARGIN));
        if let Some(sums) = &self.stages {
            plan.stages = Stages::cut_at(sums).map_err(|cause| Fault::new("stages", cause))?;
        }
        let tables = measuring_tables(self.tables.as_deref(), players, rules);
        plan.tables = tables.map_err(|cause| Fault::new("tables", cause))?;
        plan.threads = self.threads.unwrap_or(0);
        plan.max_moves = self.max_moves.unwrap_or(plan.max_moves);
        plan.stop_at = self.stop_at;
        let among_agents = || {
            players
                .iter()
                .filter_map(Player::exact_table)
                .find(|table| table.rules() == rules)
                .cloned()
        };
        plan.exact = given.or_else(among_agents);
        let is_unsolved =
            |board| plan.exact.as_ref().is_some_and(|table| table.move_values(board).is_none());
        if let Some(place) = boards.iter().position(is_unsolved) {
            return Err(self.blame(
                key,
                place,
                "no game reaches this board, so the exact table lacks it",
            ));
        }
        let has_arrived = |board: &Grid| self.stop_at.is_some_and(|tile| board.max_tile() >= tile);
        if let Some(place) = boards.iter().position(has_arrived).filter(|_| key == "starts") {
            return Err(self.blame(key, place, "it has the tile of the setting `stop_at` already"));
        }
        plan.starts = starts;
        Ok(plan)
    }
}

fn exact_table(path: &Path) -> Result<std::sync::Arc<g2048_tables::ExactTable>, Fault> {
    match stored::load(path).map_err(|error| Fault::new("exact", error))? {
        Stored::Exact(table) => Ok(table.into()),
        _ => Err(Fault::new(
            "exact",
            format!("{} is not a table from `g2048 solve`", path.display()),
        )),
    }
}
