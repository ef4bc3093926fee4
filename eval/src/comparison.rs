//! Rivals in order, the differences between them, and what those allow one to say.

use serde::Serialize;

use crate::Estimate;

/// The rivals that a conclusion names, before it only counts them.
const MOST_NAMED: usize = 4;

/// What rivals are ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Merit {
    /// The mean score.
    Score,
    /// The share of games that reach the tile at which they stop, which cuts scores short.
    GoalRate,
}

/// Agents or settings, from the best down.
///
/// ```
/// use g2048_eval::{Comparison, Estimate, Merit};
///
/// let scores = [[10.0, 12.0, 11.0], [20.0, 23.0, 21.0]];
/// let lead = |a: usize, b: usize| Some(Estimate::of((0..3).map(|seed| scores[a][seed] - scores[b][seed])));
/// let comparison = Comparison::new(Merit::Score, "seeds", [(1, "TC"), (0, "TD")], lead);
/// assert_eq!(comparison.conclusion.unwrap(), "TC is ahead of TD.");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// What the order and the differences are in.
    pub ranked_by: Merit,
    /// The rivals.
    pub ranking: Vec<Standing>,
    /// Whom the best is ahead of, and whom the data cannot tell it from. A lone rival has none.
    pub conclusion: Option<String>,
}

/// One rival's place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// Its place in the list that was compared, from 0.
    pub index: usize,
    /// The best less this one.
    pub behind_best: Option<Estimate>,
    /// This one less the next.
    pub ahead_of_next: Option<Estimate>,
}

impl Comparison {
    /// `ranked` has each rival's index and name, the best first. `lead` gives one rival less another,
    /// if they can be compared, with an interval over the `samples`: games or seeds.
    pub fn new<'a>(
        ranked_by: Merit,
        samples: &str,
        ranked: impl IntoIterator<Item = (usize, &'a str)>,
        lead: impl Fn(usize, usize) -> Option<Estimate>,
    ) -> Comparison {
        let ranked: Vec<_> = ranked.into_iter().collect();
        let standing = |(place, &(index, name)): (usize, &(usize, &str))| Standing {
            name: name.to_owned(),
            index,
            behind_best: if place > 0 { lead(ranked[0].0, index) } else { None },
            ahead_of_next: ranked.get(place + 1).and_then(|next| lead(index, next.0)),
        };
        let ranking: Vec<Standing> = ranked.iter().enumerate().map(standing).collect();
        Comparison { ranked_by, conclusion: conclusion(&ranking, samples), ranking }
    }
}

fn conclusion(ranking: &[Standing], samples: &str) -> Option<String> {
    let best = &ranking.first()?.name;
    let rivals = |decided: bool| {
        let is_one =
            |row: &&Standing| row.behind_best.is_some_and(|gap| gap.is_above_zero() == decided);
        listed(&ranking.iter().filter(is_one).map(|row| row.name.as_str()).collect::<Vec<_>>())
    };
    let ahead = rivals(true).map(|others| format!("{best} is ahead of {others}."));
    let level =
        rivals(false).map(|others| format!("These {samples} cannot tell {best} from {others}."));
    ahead.into_iter().chain(level).reduce(|ahead, level| format!("{ahead} {level}"))
}

fn listed(names: &[&str]) -> Option<String> {
    Some(match names.split_last()? {
        (only, []) => (*only).to_owned(),
        _ if names.len() > MOST_NAMED => format!("{} others", names.len()),
        (last, others) => format!("{} and {last}", others.join(", ")),
    })
}

#[test]
fn a_conclusion_says_what_the_data_cannot_tell() {
    let conclude = |scores: &[&[f64]]| {
        let lead = |a: usize, b: usize| {
            Some(Estimate::of(scores[a].iter().zip(scores[b]).map(|(a, b)| a - b)))
        };
        let ranked = ["a", "b", "c"].into_iter().take(scores.len()).enumerate();
        Comparison::new(Merit::Score, "seeds", ranked, lead).conclusion
    };
    let mixed = conclude(&[&[50.0, 52.0, 54.0], &[53.0, 47.0, 52.0], &[10.0, 13.0, 14.0]]);
    assert_eq!(mixed.unwrap(), "a is ahead of c. These seeds cannot tell a from b.");
    assert_eq!(
        conclude(&[&[9.0], &[2.0], &[1.0]]).unwrap(),
        "These seeds cannot tell a from b and c."
    );
    assert_eq!(conclude(&[&[1.0, 2.0]]), None);
}
