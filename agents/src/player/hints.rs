//! What `g2048 hint` and Python's `hint` do: read a board, and ask a player about it.

use g2048_env::notation::{self, Options, ParseError};
use g2048_env::{Grid, GridError, Rules, Size, SpawnTable};

use super::{Player, PlayerError};
use crate::Answer;
use crate::chances::Judge;

/// A board that gets no hint.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum HintError {
    #[error(transparent)]
    Text(#[from] ParseError),
    #[error(transparent)]
    Size(#[from] GridError),
    #[error(transparent)]
    Player(#[from] PlayerError),
}

/// Asks a player about boards of any size that it plays.
///
/// ```
/// use g2048_agents::{Hints, Player};
///
/// let mut hints = Hints::new(Player::open("expectimax")?, Default::default(), None);
/// let board = hints.read("2 2 0/0 0 0/0 4 0")?;
/// assert!(hints.answer(board, 0)?.advice.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Hints {
    player: Player,
    notation: Options,
    spawns: SpawnTable,
    is_single_question: bool,
    judge: Option<Judge>,
    /// The last size that was read from text.
    last_read: Option<Size>,
    /// What the user should be told. Take them after each answer.
    pub notices: Vec<String>,
}

impl Hints {
    /// Search expects the new tiles of `spawns`, or else those of the player's model.
    pub fn new(player: Player, notation: Options, spawns: Option<SpawnTable>) -> Hints {
        let spawns = spawns.unwrap_or(player.rules().unwrap_or_default().spawn_table());
        let (judge, last_read, notices) = (None, None, Vec::new());
        Hints { player, notation, spawns, is_single_question: false, judge, last_read, notices }
    }

    /// The same for one board alone, over which a built-in model
    /// [takes longer](crate::search::Options::for_single_question).
    #[must_use]
    pub fn for_single_question(self) -> Hints {
        Hints { is_single_question: true, ..self }
    }

    /// The rules that it expects on a board.
    pub fn rules(&self, size: Size) -> Rules {
        Rules::new(size).with_spawn_table(self.spawns)
    }

    /// Reads a board. The model's size settles a shape that the text leaves open.
    pub fn parse(&self, text: &str) -> Result<Grid, ParseError> {
        let mut options = self.notation;
        match (notation::parse(text, &options), self.player.rules()) {
            (Err(ParseError::NeedsSize(_) | ParseError::Ambiguous { .. }), Some(rules)) => {
                options.size = Some(rules.size());
                notation::parse(text, &options)
            }
            (parsed, _) => parsed,
        }
    }

    /// The same, but it refuses another size than was asked for, and mentions an unusual one that
    /// nobody asked for. Nested lists leave no doubt about theirs.
    pub fn read(&mut self, text: &str) -> Result<Grid, HintError> {
        let board = self.parse(text)?;
        let found = board.size();
        if let Some(expected) = self.notation.size.filter(|&size| size != found) {
            return Err(GridError::OtherSize { found, expected }.into());
        }
        let is_asked_for = self.notation.size.is_some() || self.player.rules().is_some();
        let is_news = self.last_read.replace(found) != Some(found);
        if is_news && !is_asked_for && serde_json::from_str::<Vec<Vec<f64>>>(text).is_err() {
            self.notices.extend(notation::size_notice(found));
        }
        Ok(board)
    }

    /// The hint for a board. Rule-based players go by the number of `moves` made so far.
    pub fn answer(&mut self, board: Grid, moves: u64) -> Result<Answer, HintError> {
        let rules = self.rules(board.size());
        self.player.check_board(&board)?;
        let judge = match &mut self.judge {
            Some(judge) if judge.rules() == rules => judge,
            slot => {
                let thorough = self.is_single_question.then(|| self.player.thorough_judge(rules));
                let thorough = thorough.transpose()?.flatten();
                self.notices.extend(self.player.notice_for(rules));
                slot.insert(thorough.map_or_else(|| self.player.judge(rules), Ok)?)
            }
        };
        Ok(judge.answer(board, moves))
    }
}
