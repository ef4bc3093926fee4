//! Changes to `[learning]` in the middle of a run, where a phase would override them.

use toml::{Table, Value};

use super::settings::{LearningSection, NTupleSettings, Phase};
use crate::run::{Amount, Mark};

/// The keys that a phase can set.
const PHASED: [&str; 8] =
    ["rule", "alpha", "lambda", "epsilon", "restarts", "carousel", "downgrade", "steering"];

fn table_of(learning: &LearningSection) -> Table {
    Table::try_from(learning).expect("settings that came from TOML go back to it")
}

impl NTupleSettings {
    /// Where each phase starts.
    fn starts(&self) -> Vec<Mark> {
        self.phase.iter().filter_map(|phase| phase.start("").ok()).collect()
    }

    /// `[learning]` as the phases have left it at a point, on a ramp too.
    fn learning_at(&self, done: &Amount) -> LearningSection {
        let (mut now, mut since) = (self.learning.clone(), 0.0);
        for (phase, start) in self.phase.iter().zip(self.starts()) {
            let next = phase.applied_to(&now);
            if !start.is_reached(done) {
                let along = f64::from(phase.ramp) * start.share_after(since, done);
                now.alpha = now.alpha.zip(next.alpha).map(|(from, to)| from + (to - from) * along);
                now.epsilon += (next.epsilon - now.epsilon) * along;
                break;
            }
            (now, since) = (next, start.point());
        }
        now
    }

    /// Those of these keys of `[learning]` whose values the phases have replaced by now.
    pub(crate) fn replaced<'a>(&self, keys: &[&'a str], done: &Amount) -> Vec<&'a str> {
        let (own, now) = (table_of(&self.learning), table_of(&self.learning_at(done)));
        let is_replaced = |key: &&str| PHASED.contains(key) && own[*key] != now[*key];
        keys.iter().copied().filter(is_replaced).collect()
    }

    /// Whether a key of `[learning]` has another value in the other settings.
    pub(crate) fn differs_in(&self, other: &NTupleSettings, key: &str) -> bool {
        table_of(&self.learning).get(key) != table_of(&other.learning).get(key)
    }

    /// Starts a phase now that gives these [replaced](Self::replaced) keys their values in
    /// `[learning]`. The phases to come stay, and a ramp to the next one starts again from here.
    pub(crate) fn reinstate(&mut self, keys: &[&str], done: &Amount) {
        let (own, now) = (table_of(&self.learning), table_of(&self.learning_at(done)));
        let starts = self.starts();
        let begun = starts.iter().take_while(|start| start.is_reached(done)).count();
        let (unit, point) = match starts[0] {
            Mark::Episodes(_) => ("after_episodes", Value::from(done.episodes as i64)),
            Mark::Moves(_) => ("after_moves", Value::from(done.moves as i64)),
            Mark::Minutes(_) => ("after_minutes", Value::from(starts[0].measure(done))),
        };
        // Two phases cannot start together, so one that starts just here takes the keys.
        let here = starts[..begun].last().filter(|start| start.point() == start.measure(done));
        let place = begun - usize::from(here.is_some());
        let mut phase = match here {
            Some(_) => Table::try_from(self.phase.remove(place)).expect("a phase is a table"),
            None => Table::from_iter([(unit.to_owned(), point)]),
        };
        if self.phase.get(place).is_some_and(|next| next.ramp) {
            phase.extend(["alpha", "epsilon"].map(|key| (key.to_owned(), now[key].clone())));
        }
        let with_rule = keys.contains(&"rule").then_some(&"alpha");
        phase.extend(keys.iter().chain(with_rule).map(|&key| (key.to_owned(), own[key].clone())));
        let phase: Phase = phase.try_into().expect("a phase has these keys");
        self.phase.insert(place, phase);
    }
}

#[test]
fn a_reinstated_key_holds_from_now_and_leaves_the_other_ramp_as_it_was() {
    let text = "learning = { rule = 'td', alpha = 0.5 }
        phase = [{ after_episodes = 100, alpha = 0.25 },
                 { after_episodes = 200, alpha = 0.125, epsilon = 0.5, ramp = true }]";
    let after = |episodes| Amount { episodes, ..Amount::default() };
    for (now, phases, halfway) in [(100, 2, 150), (150, 3, 175)] {
        let mut settings: NTupleSettings = toml::from_str(text).unwrap();
        let epsilon = settings.learning_at(&after(halfway)).epsilon;
        assert!(settings.replaced(&["alpha"], &after(99)).is_empty());
        assert_eq!(settings.replaced(&["alpha", "lambda", "steps"], &after(now)), ["alpha"]);
        settings.reinstate(&["alpha"], &after(now));
        let schedule = super::schedule::Schedule::new(&settings, None).unwrap();
        let at = |episodes| schedule.at(&after(episodes)).learning;
        assert_eq!([now, halfway, 200].map(|point| at(point).alpha), [0.5, 0.3125, 0.125]);
        assert_eq!((f64::from(at(halfway).epsilon), settings.phase.len()), (epsilon, phases));
    }
}
