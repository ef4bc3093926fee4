//! Where a game was lost.

use super::{Grade, Review, Setback, Verdict};

/// How many moves are singled out.
const FEW: usize = 5;

impl Review {
    /// Losses are compared where all have one unit, and otherwise the shares that they took.
    fn cost(&self) -> impl Fn(Setback) -> f64 + use<> {
        let is_one_unit = self.moves.windows(2).all(|pair| pair[0].unit == pair[1].unit);
        move |setback| if is_one_unit { setback.loss } else { 1.0 - setback.ratio }
    }

    fn costliest(&self, setback: impl Fn(&Verdict) -> Option<Setback>) -> Vec<&Verdict> {
        let cost = self.cost();
        let costed =
            self.moves.iter().filter_map(|verdict| Some((cost(setback(verdict)?), verdict)));
        let mut costliest: Vec<(f64, &Verdict)> = Vec::new();
        for costed in costed {
            costliest.insert(costliest.partition_point(|other| other.0 >= costed.0), costed);
            costliest.truncate(FEW);
        }
        costliest.into_iter().map(|costed| costed.1).collect()
    }

    /// Up to five moves that cost most, from the worst.
    pub fn worst(&self) -> Vec<&Verdict> {
        self.costliest(|verdict| Some(verdict.choice).filter(|choice| choice.loss > 0.0))
    }

    /// Up to five moves whose new tile cost most, each as much as a mistake or more.
    pub fn unluckiest(&self) -> Vec<&Verdict> {
        self.costliest(|verdict| {
            verdict.luck.filter(|luck| Grade::of(luck.ratio) >= Grade::Mistake)
        })
    }

    /// The move at the game's largest setback, and whether that was its new tile's doing. `None` if
    /// nothing cost as much as a mistake.
    pub fn turning_point(&self) -> Option<(&Verdict, bool)> {
        let cost = self.cost();
        let chosen = self.worst().into_iter().find(|verdict| verdict.grade() >= Grade::Mistake);
        let chosen = chosen.map(|verdict| (cost(verdict.choice), (verdict, false)));
        let unlucky = self.unluckiest().into_iter().next();
        let unlucky = unlucky.and_then(|verdict| Some((cost(verdict.luck?), (verdict, true))));
        let both = unlucky.into_iter().chain(chosen);
        both.max_by(|one, other| one.0.total_cmp(&other.0)).map(|largest| largest.1)
    }

    /// The turning point, in a sentence.
    pub fn story(&self) -> String {
        let Some((verdict, is_luck)) = self.turning_point() else {
            return "No move and no new tile set this game back by much.".to_owned();
        };
        let Verdict { number, ply, best, .. } = verdict;
        let setback = verdict.luck.filter(|_| is_luck).unwrap_or(verdict.choice);
        let worth = match verdict.unit.goal() {
            Some(tile) => format!("the chance of a {tile}"),
            None => "the game's worth".to_owned(),
        };
        let (cost, new) =
            (format!("{:.0}% of {worth}", 100.0 * (1.0 - setback.ratio)), ply.new_tile);
        if is_luck {
            let (row, column) = (new.row + 1, new.column + 1);
            format!(
                "The largest setback was bad luck: after move {number}, the {} at row {row}, column \
                 {column} cost {cost}.",
                new.tile
            )
        } else {
            format!(
                "The largest setback was a {}: move {number}, {} instead of {best}, cost {cost}.",
                verdict.grade(),
                ply.direction
            )
        }
    }
}
