//! Whether cells without a rim are a whole board, by what lies beyond their four sides.

use super::lattice::{HAIRLINE, Lattice};
use super::pixels::{Area, Colour, Span};
use crate::Picture;

/// The least change of colour that shows a border between cells.
const FAINTEST_BORDER: f32 = 8.0;
/// The change of colour at which a margin ends.
const MARGIN_END: f32 = 24.0;
/// In pixels: how far an edge may be blurred or misplaced.
const BLUR: f32 = 2.0;

/// A board that is cut or covered on one side looks like a smaller one, but seldom like a square
/// one of 4x4 or more. Any other must lie in the middle of its margins.
pub fn show_whole(picture: &Picture, lattice: &Lattice, is_full: bool) -> bool {
    let (rows, columns) = (lattice.size.rows(), lattice.size.columns());
    let axes =
        [0, 1].map(|axis| [-1.0, 1.0].map(|outwards| Side { picture, lattice, axis, outwards }));
    let half_cell = lattice.cell(0).x.length() / 2.0;
    let Area { x, y } = lattice.cell(0);
    let between = Area { x: Span::new(x.end, lattice.gaps[0]).part(0.3, 0.7), y: y.part(0.3, 0.7) };
    let gap = (lattice.gaps[0] > HAIRLINE).then(|| picture.mean(between));
    let is_even = |sides: &[Side; 2]| {
        let next_cell = sides[0].gap() + 2.0 * BLUR;
        // On a full board, nothing shows that empty cells are drawn at all.
        let limit = next_cell + if is_full { half_cell } else { 0.0 };
        let [near, far] = sides.map(|side| side.margin(limit));
        // The picture may end before another cell could show, but only if it was cropped to fit.
        let rooms = sides.map(|side| side.room());
        let is_cropped = rows == columns && (rooms[0] - rooms[1]).abs() <= BLUR;
        let are_alike = near.0.distance(far.0) <= MARGIN_END && (near.1 - far.1).abs() <= BLUR;
        // A board that fills its window has no margins, and anything may lie beside it.
        let is_foreign = |beside| gap.is_some_and(|gap| gap.distance(beside) > MARGIN_END);
        (are_alike || is_foreign(near.0) && is_foreign(far.0))
            && (is_cropped || rooms[0].min(rooms[1]) >= next_cell)
    };
    let is_uncut = |sides: &[Side; 2]| sides.iter().all(|side| side.room() >= half_cell);
    !axes.as_flattened().iter().any(Side::goes_on)
        && if rows == columns && rows > 3 {
            axes.iter().any(|sides| is_uncut(sides) || is_even(sides))
        } else {
            axes.iter().all(is_even)
        }
}

#[derive(Clone, Copy)]
struct Side<'a> {
    picture: &'a Picture,
    lattice: &'a Lattice,
    /// The axis that leads out through it, and the sign of the way out.
    axis: usize,
    outwards: f32,
}

impl Side<'_> {
    fn end(&self, area: Area) -> f32 {
        area.spans()[self.axis].at(self.outwards.max(0.0))
    }

    /// The distance to the edge of the picture.
    fn room(&self) -> f32 {
        (self.end(self.picture.area()) - self.end(self.lattice.area)).abs()
    }

    /// The stretch of the side that each of its cells takes.
    fn cells(&self) -> Vec<Span> {
        let (size, axis) = (self.lattice.size, 1 - self.axis);
        let (count, stride) = [(size.columns(), 1), (size.rows(), size.columns())][axis];
        (0..count).map(|index| self.lattice.cell(index * stride).spans()[axis]).collect()
    }

    fn gap(&self) -> f32 {
        self.lattice.gaps[self.axis]
    }

    /// The mean over some distances from the side, and a stretch along it.
    fn colour(&self, depth: Span, along: Span) -> Colour {
        let [a, b] =
            [depth.start, depth.end].map(|d| self.end(self.lattice.area) + self.outwards * d);
        let out = Span { start: a.min(b), end: a.max(b) };
        let [x, y] = if self.axis == 0 { [out, along] } else { [along, out] };
        self.picture.mean(Area { x, y })
    }

    /// Whether most borders between cells carry on where another line of cells would begin.
    fn goes_on(&self) -> bool {
        let cells = self.cells();
        let start = self.gap() + BLUR;
        // A thin strip finds a sliver of a cell, and a deep one evens out the noise on a faint one.
        let strips = [
            (Span::new(start - 1.0, BLUR), MARGIN_END),
            (Span::new(start, BLUR + 0.08 * cells[0].length()), FAINTEST_BORDER),
        ];
        let has_border = |pair: &&[Span]| {
            let border = Span::new(pair[0].end.midpoint(pair[1].start), 0.0).widened(1.0);
            let places = [pair[0].part(0.65, 0.8), border, pair[1].part(0.2, 0.35)];
            strips.iter().any(|&(depth, least)| {
                let [before, between, after] = places.map(|along| self.colour(depth, along));
                between.distance(before.towards(after, 0.5)) >= least
                    || before.distance(after) >= 2.0 * least + FAINTEST_BORDER
            })
        };
        self.room() > start && 2 * cells.windows(2).filter(has_border).count() >= cells.len()
    }

    /// The colour just outside, and how far it reaches, up to a limit.
    fn margin(&self, limit: f32) -> (Colour, f32) {
        let line = |depth: f32| {
            let beside = |cell: &Span| self.colour(Span::new(depth, 1.0), cell.part(0.3, 0.7));
            Colour::median(&self.cells().iter().map(beside).collect::<Vec<_>>())
        };
        let (colour, limit) = (line(BLUR), limit.min(self.room()));
        let mut depths = (BLUR as i32..limit as i32).map(|depth| depth as f32);
        let end = depths.find(|&depth| line(depth).distance(colour) > MARGIN_END);
        // Where the picture ends at the side, there is only the cells' own colour.
        (if limit > BLUR { colour } else { Colour::default() }, end.unwrap_or(limit))
    }
}
