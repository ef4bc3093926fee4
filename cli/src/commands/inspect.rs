//! `g2048 inspect`.

use std::path::PathBuf;

use g2048_agents::Format;
use g2048_agents::formats::Training;
use g2048_agents::ntuple::Design;
use g2048_agents::stored::{self, Stored};
use serde_json::{Map, Value, json};

use crate::failure::{Failure, Outcome};
use crate::output::{say, say_json};

/// Verify a model file and describe it
#[derive(clap::Args)]
pub struct Arguments {
    /// A model, hint model, table, .w file or run folder
    file: PathBuf,
}

/// `own` holds the facts that only this format has.
fn network_facts(
    (file, bytes, format): (&str, u64, Format),
    design: &Design,
    training: &Training,
    own: Value,
) -> Value {
    let network = json!({
        "file": file, "bytes": bytes, "format": format.name(), "kind": "ntuple",
        "size": design.rules.size(), "four_probability": design.rules.four_probability(),
        "spawns": design.rules.spawn_table(),
        "goal": design.goal.map_or("score".to_owned(), |tile| tile.to_string()),
        "tuples": design.tuples.cells(), "weights": design.weights(), "stages": design.stages,
        "rank_map": design.ranks, "discount": design.discount.to_string().parse::<f64>().ok(),
        "downgrade": design.downgrading.threshold, "downgrade_gap": design.downgrading.gap,
        "downgrade_foresight": design.downgrading.foresight,
        "symmetry": design.tuples.is_symmetric(), "features": design.tuples.counts(),
        "values": design.value_kind, "reward": design.reward, "death_penalty": design.death_penalty,
    });
    let history =
        json!({"episodes": training.episodes, "moves": training.moves, "config": training.config});
    [network, own, history].iter().filter_map(Value::as_object).flat_map(Map::clone).collect()
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let path = stored::model_path(&arguments.file);
    let stored = stored::load(&path).map_err(Failure::input)?;
    let (file, bytes) = (path.display().to_string(), path.metadata().map_err(Failure::job)?.len());
    let facts = match stored {
        Stored::Network(network, training, format) => {
            network_facts((&file, bytes, format), network.design(), &training, json!({}))
        }
        Stored::Compact(network, training) => {
            let own = json!({"kept": network.kept(), "nodes": network.nodes(), "rows_kept": network.rows().map(|rows| rows.kept()), "has_chances": network.calibration().is_some()});
            network_facts((&file, bytes, Format::Hint), network.design(), &training, own)
        }
        Stored::Policy(policy) => {
            let (design, training) = (&policy.weights.design, &policy.training);
            json!({
                "file": file, "bytes": bytes, "format": Format::Safetensors.name(), "kind": "policy",
                "size": design.rules.size(), "four_probability": design.rules.four_probability(),
                "spawns": design.rules.spawn_table(),
                "head": design.head, "ranks": design.ranks, "neighbours": design.neighbours,
                "convolutions": design.convolutions, "layers": design.layers, "weights": design.weights(),
                "discount": design.discount.to_string().parse::<f64>().ok(),
                "value_scale": design.value_scale, "by_value": design.by_value,
                "downgrade": design.downgrading.threshold, "downgrade_gap": design.downgrading.gap,
                "downgrade_foresight": design.downgrading.foresight,
                "episodes": training.episodes, "moves": training.moves, "config": training.config,
            })
        }
        Stored::Exact(table) => json!({
            "file": file, "bytes": bytes, "format": "exact", "kind": "exact",
            "size": table.rules().size(), "four_probability": table.rules().four_probability(),
            "spawns": table.rules().spawn_table(),
            "goal": table.goal().to_string(),
            "states": table.states(), "afterstates": table.afterstates(), "value": table.value(),
        }),
        Stored::Endgames(endgames) => {
            endgames.verify().map_err(Failure::input)?;
            let tables: Vec<Value> = endgames.tables().map(super::solve::pattern::facts).collect();
            let format = if endgames.is_distilled() { "endgames" } else { "pattern" };
            json!({"file": file, "bytes": bytes, "format": format, "kind": "endgames", "tables": tables})
        }
        _ => return Err(Failure::input(format!("{file}: this kind of model has no description"))),
    };
    if json {
        return say_json(&facts);
    }
    for (key, value) in facts.as_object().into_iter().flatten() {
        match value {
            Value::Null => say(format!("{key:<17} none"))?,
            Value::String(text) if text.is_empty() => {}
            Value::String(text) if key == "config" => say(format!("\n{}", text.trim_end()))?,
            Value::String(text) => say(format!("{key:<17} {text}"))?,
            _ => say(format!("{key:<17} {value}"))?,
        }
    }
    Ok(())
}
