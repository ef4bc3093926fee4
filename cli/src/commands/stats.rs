//! `g2048 stats`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use g2048_eval::numbers::{grouped, percent};
use g2048_eval::report::{Counts, Table, counts_html};
use g2048_files::OverwriteGuard;
use g2048_server::{
    DailyTotals, Day, EVENT_FIELDS, EventCount, Snapshot, StoreError, database_files,
};

use crate::failure::{Failure, Outcome};
use crate::output::{note, say, say_json};

/// Show what a server has counted; back up or restore its database
#[derive(clap::Args)]
pub struct Arguments {
    /// The file of `g2048 serve --database`; the server may be running
    #[arg(long, value_name = "FILE")]
    database: PathBuf,
    /// Write the tables and charts as one self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a copy of the database, as it is at one moment; it replaces only an earlier copy
    #[arg(long, value_name = "FILE")]
    backup: Option<PathBuf>,
    /// Put a backup in the place of a stopped server's database, which is kept beside it
    #[arg(long, value_name = "FILE", conflicts_with = "backup")]
    restore: Option<PathBuf>,
}

/// A title, and the field of an event that it counts by.
const BREAKDOWNS: [(&str, &str, &str); 13] = [
    ("Visits by device", "load", "device"),
    ("Visits by browser", "load", "browser"),
    ("Loading time", "load", "loading"),
    ("Failures to load", "failure", "part"),
    ("Failures by browser", "failure", "browser"),
    ("Games started, by size", "start", "size"),
    ("Games started, by mode", "start", "mode"),
    ("Games won, by size", "win", "size"),
    ("Games won, by hints", "win", "hints"),
    ("Games, by result", "end", "result"),
    ("Games finished, by moves", "end", "moves"),
    ("Games finished, by time", "end", "time"),
    ("Games finished, by hints", "end", "hints"),
];

/// A column of the table of days, and the event that it counts.
const COLUMNS: [(&str, &str); 6] = [
    ("visits", "load"),
    ("failures", "failure"),
    ("started", "start"),
    ("hinted", "hint"),
    ("finished", "end"),
    ("won", "win"),
];

/// An event, field, value and count. Many a won game is never ended, so the result `won` is counted
/// from `win`.
fn as_shown(one: &EventCount) -> Option<(&str, &str, &str, i64)> {
    match (&*one.event, &*one.field, &*one.value) {
        ("end", "result", "won") => None,
        ("win", "event", _) => Some(("end", "result", "won", one.count)),
        (event, field, value) => Some((event, field, value, one.count)),
    }
}

struct Figures<'a> {
    daily: &'a [DailyTotals],
    events: &'a [EventCount],
}

impl Figures<'_> {
    /// Every day from the first with a figure to the last.
    fn days(&self) -> Vec<Day> {
        let known =
            self.daily.iter().map(|one| one.day).chain(self.events.iter().map(|one| one.day));
        let Some((first, last)) = known.clone().min().zip(known.max()) else { return Vec::new() };
        let back = (0..).map(|days| last.less(days));
        let mut days: Vec<Day> = back.take_while(|&day| day >= first).collect();
        days.reverse();
        days
    }

    /// `None` before the oldest statistics, since a day's may have been deleted.
    fn on(&self, day: Day, event: &str) -> Option<i64> {
        let is_it =
            |one: &&EventCount| one.day == day && one.field == "event" && one.value == event;
        (day >= self.events.first()?.day)
            .then(|| self.events.iter().find(is_it).map_or(0, |one| one.count))
    }

    /// The day's wins, against the games that were started on it.
    fn win_rate(&self, day: Day) -> Option<f64> {
        let started = self.on(day, "start").filter(|&started| started > 0)?;
        Some(self.on(day, "win")? as f64 / started as f64)
    }

    fn challenge(&self, day: Day) -> Option<&DailyTotals> {
        self.daily.iter().find(|one| one.day == day)
    }

    /// Over all days, in the order of the field's values.
    fn by_value(&self, event: &str, field: &str) -> Vec<(String, f64)> {
        let order =
            EVENT_FIELDS.iter().find(|known| known.0 == field).map_or(&[][..], |known| known.1);
        let place =
            |value: &str| (order.iter().position(|&known| known == value), value.to_owned());
        let mut sums: BTreeMap<_, f64> = order.iter().map(|value| (place(value), 0.0)).collect();
        for (_, _, value, count) in
            self.events.iter().filter_map(as_shown).filter(|one| (one.0, one.1) == (event, field))
        {
            *sums.entry(place(value)).or_default() += count as f64;
        }
        sums.into_iter().map(|((_, value), sum)| (value, sum)).collect()
    }

    fn breakdowns(&self) -> Vec<Counts> {
        let counts = |(title, event, field)| Counts { title, bars: self.by_value(event, field) };
        BREAKDOWNS.map(counts).into_iter().filter(|counts| counts.total() > 0.0).collect()
    }

    fn table(&self) -> Table {
        let (days, mut table) = (self.days(), Table::default());
        let or_dash = |cell: Option<String>| cell.unwrap_or("-".to_owned());
        table.column("day", &days, Day::to_string);
        for (title, event) in COLUMNS {
            let cell = |&day: &Day| or_dash(self.on(day, event).map(|count| grouped(count as f64)));
            table.column(title, &days, cell);
        }
        table.column("win rate", &days, |&day| or_dash(self.win_rate(day).map(percent)));
        let ranked: Vec<_> = days.iter().map(|&day| self.challenge(day)).collect();
        table.column("ranked", &ranked, |day| grouped(day.map_or(0, |day| day.players).into()));
        table.column("reached 2048", &ranked, |day| {
            or_dash(day.map(|day| percent(day.reached_2048)))
        });
        table.column("mean seconds", &ranked, |day| {
            or_dash(day.map(|day| grouped(day.mean_seconds)))
        });
        table
    }

    fn text(&self) -> String {
        if self.days().is_empty() {
            return "Nothing has been counted yet.".to_owned();
        }
        let line = |counts: &Counts| {
            let part = |(value, count): &(String, f64)| format!("{value}: {}", grouped(*count));
            let parts: Vec<_> = counts.bars.iter().filter(|bar| bar.1 > 0.0).map(part).collect();
            format!("\n{:<27}{}", counts.title, parts.join("   "))
        };
        self.table().text() + &self.breakdowns().iter().map(line).collect::<String>()
    }

    fn html(&self) -> String {
        let over_days = |title, count: &dyn Fn(Day) -> Option<i64>| {
            let bar =
                |day: Day| Some((day.to_string().split_off("2027-".len()), count(day)? as f64));
            Counts { title, bars: self.days().into_iter().filter_map(bar).collect() }
        };
        let players = |day| Some(self.challenge(day).map_or(0, |day| day.players.into()));
        let mut charts = vec![
            over_days("Visits a day", &|day| self.on(day, "load")),
            over_days("Games started a day", &|day| self.on(day, "start")),
            over_days("Games won a day", &|day| self.on(day, "win")),
            over_days("Players ranked a day", &players),
        ];
        charts.retain(|counts| counts.total() > 0.0);
        charts.extend(self.breakdowns());
        let footnote = "Days are Japan's. Players who have turned statistics off are not counted.";
        counts_html("2048 statistics", &charts, &self.table(), footnote)
    }
}

fn failure(error: StoreError) -> Failure {
    match error {
        StoreError::Write(error) => Failure::writing(error),
        refusal => Failure::input(refusal),
    }
}

pub fn run(Arguments { database, html, backup, restore }: Arguments, json: bool) -> Outcome {
    let snapshot = Snapshot::take(restore.as_ref().unwrap_or(&database)).map_err(failure)?;
    let mut guard = OverwriteGuard::default();
    if let Some(source) = &restore {
        guard.read("the backup", source);
        guard.clone().write("--database", &database).map_err(Failure::input)?;
    }
    database_files(&database).for_each(|file| guard.read("the database", file));
    let html = html.map(|path| guard.create("--html", path)).transpose().map_err(Failure::input)?;
    if let Some(path) = &backup {
        guard.write("--backup", path).map_err(Failure::input)?;
        snapshot.back_up(path, Day::at(SystemTime::now())).map_err(failure)?;
    }
    if restore.is_some() {
        let kept = snapshot.restore(&database).map_err(failure)?;
        note(format!("Restored {}.", database.display()));
        if let Some(kept) = kept {
            note(format!("What it replaces is kept as {}.", kept.display()));
        }
    }
    let archive = snapshot.into_archive().map_err(failure)?;
    let figures = Figures { daily: &archive.daily, events: &archive.events };
    if let Some(file) = html {
        file.commit_with(figures.html().as_bytes()).map_err(Failure::writing)?;
    }
    if json { say_json(&archive) } else { say(figures.text().trim_end()) }
}
