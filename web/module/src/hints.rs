//! Hints from the models that have been loaded, and from the heuristic on other sizes.

use std::collections::BTreeMap;
use std::sync::Arc;

use g2048_agents::builtin;
use g2048_agents::chances::Judge;
use g2048_agents::compact::CompactNetwork;
use g2048_agents::review::Reviewer;
use g2048_agents::search::Options;
use g2048_env::{Grid, Rules, Size, SpawnTable};
use g2048_tables::{Endgames, OnDemand};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Error;

/// A board, and how to search it.
pub struct Question {
    pub board: Grid,
    options: Options,
    spawns: Option<SpawnTable>,
}

impl Question {
    /// Reads `{"board": text, "options": ["ms=20"], "spawns": text}`, all as the command line writes
    /// them. Without spawns, search expects the model's.
    pub fn read(input: &[u8]) -> Result<Question, Error> {
        #[derive(Deserialize)]
        struct Written {
            board: String,
            options: Vec<String>,
            spawns: Option<String>,
        }
        let written: Written = serde_json::from_slice(input)?;
        let mut options = Options::default();
        for option in &written.options {
            options.set(option).map_err(Error::Options)?;
        }
        let spawns = written.spawns.map(|text| text.parse()).transpose()?;
        Ok(Question { board: written.board.parse()?, options, spawns })
    }
}

#[derive(Default)]
pub struct Hints {
    models: BTreeMap<Size, Arc<CompactNetwork>>,
    /// For the sizes whose model is joined to tables. They are empty until a game comes near them.
    endgames: BTreeMap<Size, Arc<Endgames>>,
    candidate: Option<CompactNetwork>,
    /// Only the latest judge is kept, since its caches take megabytes.
    judge: Option<(Options, Judge)>,
}

impl Hints {
    pub fn read(&mut self, file: &[u8]) -> Result<(), Error> {
        self.judge = None;
        self.candidate = Some(CompactNetwork::read(file)?);
        Ok(())
    }

    /// A step of its own, so that a misnamed file never replaces another size's model.
    pub fn accept(&mut self, expected: Option<Size>) -> Result<(), Error> {
        let model = self.candidate.take().ok_or(Error::NoModel)?;
        let made_for = model.design().rules.size();
        if let Some(size) = expected.filter(|&size| size != made_for) {
            return Err(Error::OtherSize { made_for, size });
        }
        self.models.insert(made_for, model.into());
        Ok(())
    }

    /// Joins a size's model to tables that are still to come.
    pub fn expect_endgames(&mut self, size: Size) {
        self.endgames.entry(size).or_default();
    }

    pub fn read_endgames(&mut self, file: &[u8]) -> Result<(), Error> {
        let tables = Endgames::read(file)?;
        let expected = tables.rules().and_then(|rules| self.endgames.get_mut(&rules.size()));
        *expected.ok_or(Error::OtherEndgames)? = tables.into();
        self.judge = None;
        Ok(())
    }

    /// The size whose model a question needs, and whether it needs that size's tables too.
    pub fn needs(question: &Question) -> Value {
        json!({"size": question.board.size(), "endgames": Endgames::is_near(&question.board)})
    }

    /// The model for a size, or else for its transpose.
    fn model(&self, size: Size) -> Option<&Arc<CompactNetwork>> {
        self.models.get(&size).or(self.models.get(&size.transposed()))
    }

    fn judge(&self, rules: Rules, options: Options) -> Judge {
        let model = self.model(rules.size());
        let tables = model.and_then(|it| self.endgames.get(&it.design().rules.size()));
        builtin::judge(model.cloned(), tables.cloned(), rules, options)
    }

    pub fn reviewer(&self, rules: Rules) -> Reviewer {
        let (size, usual) = (rules.size(), Options::default());
        let thorough = self.model(size).map(|_| self.judge(rules, usual.for_single_question(size)));
        Reviewer::new(self.judge(rules, usual), thorough)
    }

    pub fn answer(&mut self, question: &Question) -> Value {
        let (size, options) = (question.board.size(), question.options);
        let usual = self.model(size).map(|model| model.design().rules.spawn_table());
        let rules =
            Rules::new(size).with_spawn_table(question.spawns.or(usual).unwrap_or_default());
        let kept =
            self.judge.take().filter(|(kept, judge)| (*kept, judge.rules()) == (options, rules));
        let mut judge = kept.map_or_else(|| self.judge(rules, options), |kept| kept.1);
        let mut answer = judge.answer(question.board, 0).json();
        self.judge = Some((options, judge));
        if usual.is_none() && !OnDemand::suits(rules) {
            answer["notice"] =
                format!("there is no model for {size}, so this hint is the heuristic search's")
                    .into();
        }
        answer
    }
}
