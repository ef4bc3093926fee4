//! Where a game was lost.

use super::{Grade, Review, Scale, Setback, Verdict};

/// How many moves are singled out.
const FEW: usize = 5;
/// A poor move answers for the bad luck of this many new tiles after it.
const AFTERMATH: u64 = 4;

/// The costliest first, and of equals the earliest.
fn costliest<T>(costed: impl Iterator<Item = (f64, T)>) -> Vec<T> {
    let mut costliest: Vec<(f64, T)> = Vec::new();
    for costed in costed {
        costliest.insert(costliest.partition_point(|other| other.0 >= costed.0), costed);
        costliest.truncate(FEW);
    }
    costliest.into_iter().map(|costed| costed.1).collect()
}

fn is_notable(cost: f64) -> bool {
    Grade::of(cost) >= Grade::Mistake
}

impl Verdict {
    fn setback_by(&self, is_luck: bool) -> Option<Setback> {
        if is_luck { self.luck } else { self.choice }
    }

    /// What the move or its tile cost, in words, such as "12.3 points of the chance of 2048".
    fn cost_text(&self, setback: Setback) -> String {
        let tenths = (1000.0 * setback.cost.abs()).round() as u64;
        let size = format!("{}.{}", tenths / 10, tenths % 10);
        match (self.scale == Scale::Chance).then(|| self.answer.next_tile()).or(self.unit().goal())
        {
            Some(tile) => format!("{size} points of the chance of {tile}"),
            None => format!("{size}% of the game's worth"),
        }
    }

    /// What the move cost and why, such as "up instead of left cost 9.0 points of the chance of 512. It
    /// dies one time in 10." `None` for a move without a grade.
    pub fn comment(&self) -> Option<String> {
        let (played, best, cost) = (self.ply.direction, self.best, self.cost_text(self.choice?));
        let reason = self.reason.map_or(String::new(), |reason| format!(" It {reason}."));
        Some(format!("{played} instead of {best} cost {cost}.{reason}"))
    }
}

impl Review {
    fn costliest(&self, is_luck: bool, counts: fn(f64) -> bool) -> Vec<&Verdict> {
        let costed = self.moves.iter().filter_map(|it| Some((it.setback_by(is_luck)?.cost, it)));
        costliest(costed.filter(|costed| counts(costed.0)))
    }

    /// Up to five moves that cost most, from the worst.
    pub fn worst(&self) -> Vec<&Verdict> {
        self.costliest(false, |cost| cost > 0.0)
    }

    /// Up to five moves whose new tile cost most, each as much as a mistake or more.
    pub fn unluckiest(&self) -> Vec<&Verdict> {
        self.costliest(true, is_notable)
    }

    /// Each move and each tile that cost as much as a mistake, from the last: what it cost, how much of
    /// that chance never came back, and whether it is the tile.
    fn setbacks(&self) -> Vec<(f64, f64, &Verdict, bool)> {
        let (last, mut later, mut found) =
            (self.record.env().board().next_tile(), 0.0f64, Vec::new());
        for verdict in self.moves.iter().rev() {
            let is_lasting = verdict.scale == Scale::Chance && verdict.answer.next_tile() == last;
            for (is_luck, way) in [(true, verdict.ply.direction), (false, verdict.best)] {
                let before = verdict.answer.chance(way).map_or(0.0, |it| it.chance);
                if let Some(cost) =
                    verdict.setback_by(is_luck).map(|it| it.cost).filter(|&it| is_notable(it))
                {
                    let lasting = if is_lasting { cost.min(before - later) } else { 0.0 };
                    found.push((cost, lasting, verdict, is_luck));
                }
                later = later.max(before);
            }
        }
        found
    }

    /// The move at which the game turned, and whether that was its new tile's doing. It is the largest
    /// setback that the game never recovered from, or else the largest. `None` if nothing cost as much as
    /// a mistake.
    pub fn turning_point(&self) -> Option<(&Verdict, bool)> {
        let setbacks = self.setbacks();
        let size = |&(cost, lasting, ..): &(f64, f64, _, _)| {
            if is_notable(lasting) { 1.0 + lasting } else { cost }
        };
        let &(.., at, is_luck) = *costliest(setbacks.iter().map(|it| (size(it), it))).first()?;
        // To run a needless risk and lose is no bad luck.
        let invites = |it: &&(f64, f64, &Verdict, bool)| {
            is_luck
                && !it.3
                && it.2.reason.is_some()
                && at.number.wrapping_sub(it.2.number) < AFTERMATH
        };
        let inviting = costliest(setbacks.iter().filter(invites).map(|it| (it.0, it.2)));
        Some(inviting.first().map_or((at, is_luck), |&verdict| (verdict, false)))
    }

    /// The turning point, in a sentence or two.
    pub fn story(&self) -> String {
        let turn =
            self.turning_point().and_then(|(it, luck)| Some((it, luck, it.setback_by(luck)?)));
        let Some((verdict, is_luck, setback)) = turn else {
            return match self.accuracy() {
                Some(_) => "No move and no new tile set this game back by much.".to_owned(),
                None => "The agent's values only rank moves, so it gives no grades.".to_owned(),
            };
        };
        let (Verdict { number, ply, .. }, cost) = (verdict, verdict.cost_text(setback));
        if is_luck {
            let (tile, row, column) =
                (ply.new_tile.tile, ply.new_tile.row + 1, ply.new_tile.column + 1);
            return format!(
                "The turning point was bad luck: after move {number}, the {tile} at row {row}, column \
                 {column} cost {cost}."
            );
        }
        let (grade, comment) = (Grade::of(setback.cost), verdict.comment().unwrap_or_default());
        format!("The turning point was a {grade}: at move {number}, {comment}")
    }
}
