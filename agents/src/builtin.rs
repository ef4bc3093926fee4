//! The hint models and endgames that the binary carries, with the feature `builtin`.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use g2048_env::{Rules, Size};
#[cfg(feature = "builtin")]
use g2048_models::{ENDGAMES, HINTS as FILES, MASTER_CALIBRATIONS};
use g2048_tables::{Endgames, OnDemand};

use crate::Agent;
use crate::baselines::Heuristic;
use crate::chances::{Calibration, Judge, Solved, Trust};
use crate::compact::{CompactEvaluator, CompactNetwork};
use crate::endgames::{self, joined_if};
use crate::formats::{NetworkFile, Source};
use crate::ntuple::Network;
use crate::search::{Options, Settings};
use crate::transposed::fitted;

#[cfg(not(feature = "builtin"))]
static FILES: &[(&str, &[u8])] = &[];
#[cfg(not(feature = "builtin"))]
static ENDGAMES: &[(&str, &[u8])] = &[];
#[cfg(not(feature = "builtin"))]
static MASTER_CALIBRATIONS: &[(&str, &[u8])] = &[];

/// That of the model for a size, when it is joined to the tables of `master`.
pub(crate) fn master_calibration(size: Size) -> Option<Arc<Calibration>> {
    let (_, file) =
        MASTER_CALIBRATIONS.iter().find(|(made_for, _)| made_for.parse() == Ok(size))?;
    Some(Arc::new(serde_json::from_slice(file).expect("a test asks master for a hint")))
}

/// The distilled tables that the model for a game's board is joined to, as an `.endgames` file.
pub fn endgames_file(rules: Rules) -> Option<&'static [u8]> {
    endgames_place(rules).map(|place| ENDGAMES[place].1)
}

fn endgames_place(rules: Rules) -> Option<usize> {
    ENDGAMES.iter().position(|(size, _)| size.parse() == Ok(rules.size()))
}

/// Those tables, or none. They are unpacked on first use.
pub(crate) fn endgames(rules: Rules) -> Arc<Endgames> {
    static UNPACKED: [OnceLock<Arc<Endgames>>; ENDGAMES.len()] = [const { OnceLock::new() }; _];
    let Some(place) = endgames_place(rules) else { return Arc::default() };
    let read = || Endgames::read(ENDGAMES[place].1).expect("a test opens the built-in endgames");
    UNPACKED[place].get_or_init(|| read().into()).clone()
}

/// Each board size that has a model, with its `.hint` file.
pub fn files() -> impl Iterator<Item = (Size, &'static [u8])> {
    FILES.iter().map(|(size, file)| (size.parse().expect("the files are named by size"), *file))
}

/// The place among the [`files`] of the model that plays a size, as it is or transposed.
pub(crate) fn place(size: Size) -> Option<usize> {
    files().position(|(made_for, _)| made_for == size || made_for == size.transposed())
}

/// The judge that gives hints: search over a hint model within its node budget, [joined](crate::endgames::joined)
/// to any tables. With no model it solves a board of up to eight cells, and searches a larger one over
/// the heuristic.
pub fn judge(
    model: Option<Arc<CompactNetwork>>,
    tables: Option<Arc<Endgames>>,
    rules: Rules,
    options: Options,
) -> Judge {
    let trust = model.as_ref().map_or_else(Trust::default, |model| model.trust(rules));
    let tables = tables.map(|tables| endgames::Source::Later(Box::new(|| tables)));
    Judge::new(agent(model, tables, rules, options), rules, trust)
}

pub(crate) fn agent(
    model: Option<Arc<CompactNetwork>>,
    tables: Option<endgames::Source>,
    rules: Rules,
    options: Options,
) -> Box<dyn Agent> {
    if model.is_none() && OnDemand::suits(rules) {
        return Box::new(Solved(rules));
    }
    searcher(model, tables, rules, options)
}

pub(crate) fn searcher(
    model: Option<Arc<CompactNetwork>>,
    tables: Option<endgames::Source>,
    rules: Rules,
    options: Options,
) -> Box<dyn Agent> {
    let defaults = model.as_ref().map_or(Heuristic::settings(), |model| model.settings());
    let made_for = model.as_ref().map_or(rules, |model| model.design().rules).size();
    fitted(made_for, rules, |rules| {
        joined_if(tables, rules, options.over(defaults), |settings| {
            search(model.as_ref(), rules, (settings, options))
        })
    })
}

/// Not generic, so that the search is compiled once, and here.
#[inline(never)]
pub(crate) fn search(
    model: Option<&Arc<CompactNetwork>>,
    rules: Rules,
    how: (Settings, Options),
) -> Box<dyn Agent> {
    match model {
        Some(model) => model.with_row_agent(
            how.0.agent(CompactEvaluator::new(model.clone()), rules),
            rules,
            how,
        ),
        None => how.0.agent(Heuristic::new(rules.size()), rules),
    }
}

/// The model for a size, and the moves that it trained on. It is read on first use.
pub(crate) fn model(size: Size) -> Option<&'static (Arc<CompactNetwork>, u64)> {
    static MODELS: [OnceLock<(Arc<CompactNetwork>, u64)>; FILES.len()] =
        [const { OnceLock::new() }; _];
    let place = place(size)?;
    Some(MODELS[place].get_or_init(|| {
        let read = CompactNetwork::read_with_training(FILES[place].1);
        let (network, training) = read.expect("a test opens every built-in model");
        (network.into(), training.moves)
    }))
}

pub(crate) fn network(size: Size) -> Option<Arc<CompactNetwork>> {
    model(size).map(|(network, _)| network.clone())
}

/// The 4x4 model in whole tables, which take a moment to fill and are read three times as fast.
pub(crate) fn unpacked(size: Size) -> Option<Result<Arc<Network>, String>> {
    static NETWORK: OnceLock<Option<Result<Arc<Network>, String>>> = OnceLock::new();
    let load = || Some(file(size)?.load().map(Arc::new).map_err(|error| error.to_string()));
    (size == Size::CLASSIC).then(|| NETWORK.get_or_init(load).clone())?
}

/// The file of the model for a size. Opening it takes too long to be done for each agent.
pub fn file(size: Size) -> Option<NetworkFile<Box<dyn Source>>> {
    let (_, file) = FILES[place(size)?];
    let file: Box<dyn Source> = Box::new(Cursor::new(file));
    Some(NetworkFile::open(file).expect("a test opens every built-in model"))
}
