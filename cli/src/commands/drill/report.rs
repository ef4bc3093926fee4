//! A drill in words, charts and JSON.

use g2048_agents::review::Verdict;
use g2048_eval::numbers::percent;
use g2048_eval::report::{Table, printable};
use serde::Serialize;
use serde_json::{Value, json};

use super::deck::{MISTAKES, SHIPPED};
use super::progress::Progress;
use super::round::{Round, Standing};
use super::session::Session;
use crate::output::program;

/// The latest rounds that a chart shows.
const CHARTED: usize = 19;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The progress in one set.
#[derive(Serialize)]
pub struct Summary {
    set: String,
    reached: usize,
    /// Its misses that are still to be played right.
    pub kept: usize,
    /// Of each round, from the oldest.
    accuracies: Vec<f64>,
}

impl Summary {
    pub fn of(progress: &Progress, set: &str) -> Summary {
        let rounds = || progress.rounds.iter().filter(|round| round.set == set);
        Summary {
            set: set.to_owned(),
            reached: rounds().filter(|round| round.reached).count(),
            kept: progress.misses.iter().filter(|miss| set == MISTAKES || miss.set == set).count(),
            accuracies: rounds().map(|round| round.accuracy).collect(),
        }
    }

    /// A bar for each of the latest rounds, as high as its accuracy.
    pub fn chart(&self) -> String {
        let latest = &self.accuracies[self.accuracies.len().saturating_sub(CHARTED)..];
        let bar =
            |accuracy: &f64| BARS[((accuracy * BARS.len() as f64) as usize).min(BARS.len() - 1)];
        latest.iter().map(bar).collect()
    }
}

/// The shipped sets, the kept misses, and the files that have been practised.
pub fn sets(progress: &Progress) -> Vec<Summary> {
    let mut names: Vec<&str> = SHIPPED.iter().map(|set| set.0).chain([MISTAKES]).collect();
    let played = progress.rounds.iter().map(|round| &round.set);
    for name in played.chain(progress.misses.iter().map(|miss| &miss.set)) {
        if !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    names.into_iter().map(|name| Summary::of(progress, name)).collect()
}

pub fn sets_json(sets: &[Summary]) -> Value {
    json!({"sets": sets})
}

fn table(sets: &[Summary]) -> String {
    let mut table = Table::default();
    table.column("set", sets, |set| printable(&set.set));
    table.column("rounds", sets, |set| set.accuracies.len().to_string());
    table.column("reached", sets, |set| set.reached.to_string());
    table.column("misses kept", sets, |set| set.kept.to_string());
    table.column("accuracy", sets, |set| {
        set.accuracies.last().map_or("-".into(), |&it| percent(it))
    });
    table.column("by round", sets, Summary::chart);
    table.text()
}

pub fn menu(sets: &[Summary]) -> String {
    let own = [
        (MISTAKES, "your misses from earlier drills"),
        ("FILE", "a game's mistakes, or a position set"),
    ];
    let choice = |(name, holds): (&str, &str)| format!("\n{} drill {name:<10}{holds}", program());
    table(sets) + &SHIPPED.into_iter().chain(own).map(choice).collect::<String>()
}

/// What a round asks for.
pub fn task(round: &Round) -> String {
    match round.asked {
        Some(_) => "You missed this one: find a good move.".to_owned(),
        None => format!("Make {}.", round.goal),
    }
}

/// A move's grade, with its cost and any reason, a sentence a line.
pub fn verdict(verdict: &Verdict) -> Vec<String> {
    let played = verdict.ply.direction;
    let text = match verdict.grade().zip(verdict.comment()) {
        None => format!("{played}: this agent has no grade for it."),
        Some(_) if verdict.is_forced() => format!("forced: {played}."),
        Some((grade, _)) if verdict.best == played => format!("{grade}: {played}."),
        Some((grade, comment)) => format!("{grade}: {comment}"),
    };
    text.split_inclusive(". ").map(|sentence| sentence.trim_end().to_owned()).collect()
}

/// Where a round stands after a move, if that is worth saying.
pub fn standing(round: &Round) -> Option<String> {
    let has_missed = round.latest.is_some_and(|verdict| verdict.is_miss());
    Some(match (round.standing(), &round.asked) {
        (Standing::Done, None) => format!("{} reached!", round.goal),
        (Standing::Done, Some(_)) if round.is_mended() => "Right: it will not come back.".into(),
        (Standing::Done, Some(_)) => "This board will come back.".into(),
        (Standing::Lost, _) => "Game over.".into(),
        (Standing::Open, Some(_)) if has_missed => "Try again.".into(),
        (Standing::Open, None) if has_missed => "Retry, or play on.".into(),
        (Standing::Open, _) => return None,
    })
}

/// The sets whose progress a session adds to.
fn touched(session: &Session) -> Vec<Summary> {
    let own = Some(session.deck.name.as_str()).filter(|_| session.deck.starts.is_some());
    own.into_iter().chain([MISTAKES]).map(|set| Summary::of(session.progress(), set)).collect()
}

pub fn farewell(session: &Session) -> String {
    let is_clear = session.deck.starts.is_none() && session.deck.misses.is_empty();
    let clear = if is_clear { "No miss is left to practise here.\n" } else { "" };
    format!("{clear}{}", table(&touched(session)).trim_end())
}

pub fn json(session: &Session) -> Value {
    let round = |round: &Round| {
        let tally = round.tally(&session.deck.name);
        json!({
            "start": round.record.start(),
            "game": round.record.game().to_string(),
            "goal": round.asked.is_none().then_some(round.goal),
            "reached": tally.as_ref().is_some_and(|tally| tally.reached),
            "accuracy": tally.map(|tally| tally.accuracy),
            "board": round.board(),
            "moves": round.first_tries.iter().map(Verdict::json).collect::<Vec<_>>(),
        })
    };
    let rounds: Vec<Value> = session.past.iter().map(round).collect();
    json!({"set": session.deck.name, "rounds": rounds, "sets": touched(session)})
}
