//! Hints from the models that have been loaded, and from the heuristic on other sizes.

use std::collections::BTreeMap;
use std::sync::Arc;

use g2048_agents::compact::CompactNetwork;
use g2048_agents::{Agent, Answer, SearchOptions, builtin};
use g2048_env::{Grid, Rules, Size, SpawnTable};
use g2048_tables::Endgames;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Error;

/// A board, and how to search it.
pub struct Question {
    pub board: Grid,
    options: SearchOptions,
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
        let mut options = SearchOptions::default();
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
    /// Only the latest agent is kept, since its caches take megabytes.
    agent: Option<((Rules, SearchOptions), Box<dyn Agent>)>,
}

impl Hints {
    pub fn read(&mut self, file: &[u8]) -> Result<(), Error> {
        self.agent = None;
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
        self.agent = None;
        Ok(())
    }

    /// The size whose model a question needs, and whether it needs that size's tables too.
    pub fn needs(question: &Question) -> Value {
        json!({"size": question.board.size(), "endgames": Endgames::is_near(&question.board)})
    }

    /// Without spawns, it expects the model's.
    pub fn agent(
        &mut self,
        size: Size,
        spawns: Option<SpawnTable>,
        options: SearchOptions,
    ) -> &mut dyn Agent {
        let model = self.models.get(&size);
        let usual = model.map_or(Rules::new(size), |model| model.design().rules);
        let rules = spawns.map_or(usual, |spawns| usual.with_spawn_table(spawns));
        self.agent.take_if(|(made_for, _)| *made_for != (rules, options));
        let (_, agent) = self.agent.get_or_insert_with(|| {
            let tables = self.endgames.get(&size).filter(|_| rules == usual).cloned();
            let tables = tables.map(|tables| || tables);
            ((rules, options), builtin::agent(model.cloned(), tables, rules, options))
        });
        agent.as_mut()
    }

    pub fn answer(&mut self, question: &Question) -> Value {
        let size = question.board.size();
        let agent = self.agent(size, question.spawns, question.options);
        let mut answer = Answer::new(agent, question.board, 0).json();
        if !self.models.contains_key(&size) {
            answer["notice"] =
                format!("there is no model for {size}, so this hint is the heuristic search's")
                    .into();
        }
        answer
    }
}
