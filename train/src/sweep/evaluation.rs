//! The models of finished sweeps, played again: on other games, with search, or beside other agents.

use std::path::Path;

use g2048_agents::stored::model_path;
use g2048_agents::{Player, Spec};
use g2048_eval::Report;
use g2048_eval::suite::{Prepared, Request};
use g2048_files::OverwriteGuard;
use g2048_files::config::Fault;

use super::{Ranked, SweepReport, SweepRun, index};
use crate::{guard_model, learning_curve};

/// The factor whose levels are the sweep folders and options that were asked for.
const PLAY: &str = "play";

struct Entry {
    /// As [`Player::open`] takes it.
    agent: String,
    /// `None` for an agent from outside any sweep.
    run: Option<SweepRun>,
}

/// An evaluation with sweep folders among its agents. It loads one model at a time, so it is a row of
/// evaluations: [prepare](SweepEvaluation::prepare) and play each, and then ask for the
/// [report](SweepEvaluation::report).
pub struct SweepEvaluation {
    request: Request,
    entries: Vec<Entry>,
    failed: Vec<SweepRun>,
    /// What an agent from outside plays under: the first model's rules, unless the request has its own.
    for_outsiders: Request,
}

fn fault(cause: impl ToString) -> Fault {
    Fault::new("agents", cause)
}

impl SweepEvaluation {
    /// `None` if no agent is a sweep's folder. Each agent is tried here, a sweep by its first run,
    /// and its files are added to the `inputs`.
    pub fn new(
        request: &Request,
        inputs: &mut OverwriteGuard,
    ) -> Result<Option<SweepEvaluation>, Fault> {
        let specs = request.agents.iter().map(|agent| Spec::new(agent).map_err(fault));
        let specs: Vec<Spec> = specs.collect::<Result<_, _>>()?;
        let sweeps: Vec<&Spec> =
            specs.iter().filter(|spec| index::is_sweep(Path::new(&spec.source))).collect();
        if sweeps.is_empty() {
            return Ok(None);
        }
        let for_single_runs = [
            ("until_decided", request.until_decided == Some(true)),
            ("equal_time", request.equal_time.is_some()),
            ("stages", request.stages.is_some()),
            ("tables", request.tables.is_some()),
        ];
        if let Some((name, _)) = for_single_runs.iter().find(|setting| setting.1) {
            return Err(fault(format!(
                "the setting `{name}` takes single runs, not a whole sweep"
            )));
        }
        let settings = Request { agents: Vec::new(), ..request.clone() };
        let mut this = SweepEvaluation {
            for_outsiders: settings.clone(),
            request: settings,
            entries: Vec::new(),
            failed: Vec::new(),
        };
        let shares_a_folder = sweeps.iter().all(|spec| spec.source == sweeps[0].source);
        let mut levels = Vec::new();
        for spec in &sweeps {
            let level = level(spec, shares_a_folder);
            Fault::unless(!levels.contains(&level), "agents", format!("`{level}` is there twice"))?;
            this.add_sweep(spec, (sweeps.len() > 1).then_some(&level), inputs)?;
            levels.push(level);
        }
        for (agent, _) in
            request.agents.iter().zip(&specs).filter(|(_, spec)| !sweeps.contains(spec))
        {
            this.entries.push(Entry { agent: agent.clone(), run: None });
            crate::guard_inputs(inputs, &this.prepare(this.entries.len() - 1)?);
        }
        request.inputs().iter().for_each(|(role, file)| inputs.read(role, file));
        Ok(Some(this))
    }

    fn add_sweep(
        &mut self,
        spec: &Spec,
        level: Option<&String>,
        inputs: &mut OverwriteGuard,
    ) -> Result<(), Fault> {
        let (folder, first) = (Path::new(&spec.source), self.entries.len());
        inputs.read("the sweep's results", folder.join(index::INDEX));
        for mut run in index::read(folder).map_err(fault)? {
            run.settings.extend(level.map(|level| (PLAY.to_owned(), level.as_str().into())));
            if run.error.is_some() {
                self.failed.push(run);
                continue;
            }
            let model = model_path(Path::new(&run.dir));
            Fault::unless(
                model.is_file(),
                "agents",
                format!("{}: there is no such file", model.display()),
            )?;
            guard_model(inputs, &model);
            let agent = with_options(&model.to_string_lossy(), &spec.options);
            self.entries.push(Entry { agent, run: Some(run) });
        }
        Fault::unless(
            self.entries.len() > first,
            "agents",
            format!("{}: no run has finished", spec.source),
        )?;
        let rules = self.prepare(first)?.plan.rules;
        if first == 0 {
            let outsiders = &mut self.for_outsiders;
            (outsiders.size, outsiders.spawns) = (Some(rules.size()), Some(rules.spawn_table()));
            outsiders.four_probability = None;
        }
        Ok(())
    }

    /// The number of models and other agents.
    pub fn agents(&self) -> usize {
        self.entries.len()
    }

    /// Loads one of the agents, by its number from 0.
    pub fn prepare(&self, number: usize) -> Result<Prepared, Fault> {
        let Entry { agent, run } = &self.entries[number];
        let player = Player::open(agent).map_err(fault)?;
        match run {
            Some(run) => self.request.prepare_after(vec![player.named(&format!(
                "{} seed={}",
                run.label(),
                run.seed
            ))]),
            None => self.for_outsiders.prepare_after(vec![player]),
        }
    }

    /// Pools the seeds, given the report on each agent in turn.
    pub fn report(&self, reports: &[Report]) -> SweepReport {
        let (mut runs, mut outsiders) = (Vec::new(), Vec::new());
        for (Entry { run, .. }, report) in self.entries.iter().zip(reports) {
            let (agent, goal_tile) =
                (&report.agents[0], report.stop_at.unwrap_or(report.goal_tile));
            let Some(run) = run else {
                outsiders.push(Ranked::outsider(agent, goal_tile));
                continue;
            };
            // One curve a model, however it is played. A damaged log costs only the curve.
            let is_new = runs.iter().all(|earlier: &SweepRun| earlier.dir != run.dir);
            let curve =
                learning_curve(Path::new(&run.dir)).ok().filter(|_| is_new).unwrap_or_default();
            let (score, goal_rate) = (Some(agent.score.mean), Some(agent.rate(goal_tile)));
            runs.push(SweepRun { score, goal_rate, goal_tile, curve, ..run.clone() });
        }
        runs.extend(self.failed.iter().cloned());
        let games = self.request.games.unwrap_or_default();
        SweepReport::new(
            format!("Games {games}"),
            games,
            self.request.stop_at.is_some(),
            runs,
            outsiders,
        )
    }
}

/// What tells one sweep argument from the others.
fn level(spec: &Spec, shares_a_folder: bool) -> String {
    match &spec.name {
        Some(name) => name.clone(),
        None if !shares_a_folder => with_options(&spec.source, &spec.options),
        None if spec.options.is_empty() => "depth=1".to_owned(),
        None => spec.options.clone(),
    }
}

fn with_options(source: &str, options: &str) -> String {
    if options.is_empty() { source.to_owned() } else { format!("{source}:{options}") }
}
