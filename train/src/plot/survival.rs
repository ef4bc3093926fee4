//! Survival by stage, read back from the JSON of an evaluation or a review.

use std::io::Read;

use g2048_eval::Estimate;
use g2048_eval::report::Band;
use serde::Deserialize;

/// A config's evaluations, an evaluation, an agent or a review.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Part {
    evaluations: Vec<Part>,
    agents: Vec<Part>,
    agent: Option<String>,
    stages: Vec<Stage>,
}

#[derive(Deserialize)]
struct Stage {
    from_sum: u64,
    to_sum: Option<u64>,
    rate: f64,
    ci95: [f64; 2],
}

impl Part {
    fn bands(self, before: &str) -> Vec<Band> {
        let step = |it: &Stage| (it.from_sum, it.to_sum, Estimate::new(it.rate, it.ci95));
        let name = format!("{before}{}", self.agent.as_deref().unwrap_or("player"));
        let own = Some(Band::of_stages(name, self.stages.iter().map(step)));
        let inner =
            self.evaluations.into_iter().chain(self.agents).flat_map(|part| part.bands(before));
        own.filter(|band| !band.is_empty()).into_iter().chain(inner).collect()
    }
}

/// A band for each agent, with some text `before` its name.
pub fn bands(json: impl Read, before: &str) -> Result<Vec<Band>, String> {
    const WANTED: &str = "it is not the JSON of an evaluation with stages";
    let all: Part = serde_json::from_reader(json).map_err(|error| format!("{WANTED}: {error}"))?;
    Some(all.bands(before)).filter(|bands| !bands.is_empty()).ok_or_else(|| WANTED.to_owned())
}
