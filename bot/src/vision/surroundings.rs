//! Whether cells are a whole board, by what lies beyond their four sides.

use g2048_env::Size;

use super::lattice::{HAIRLINE, Lattice, WIDEST_GAP};
use super::pixels::{Area, Colour, Span};
use super::tiling::SAME_COLOUR;
use crate::Picture;

/// The least change of colour that shows a border between cells.
const FAINTEST_BORDER: f32 = 8.0;
/// The change of colour at which a margin ends.
const MARGIN_END: f32 = 24.0;
/// In pixels: how far an edge may be blurred or misplaced.
const BLUR: f32 = 2.0;

/// A board that is cut or covered on one side looks like a smaller one, but seldom like a square
/// one of 4x4 or more.
pub fn is_usual(size: Size) -> bool {
    size.rows() == size.columns() && size.rows() > 3
}

/// A board of an unusual size must lie in the middle of its margins. `empty` is the colour of its
/// empty cells, if that is known.
pub fn show_whole(picture: &Picture, lattice: &Lattice, empty: Option<Colour>) -> bool {
    let (rows, columns) = (lattice.size.rows(), lattice.size.columns());
    let axes = Side::all(picture, lattice);
    let Area { x, y } = lattice.cell(0);
    let half_cell = x.length() / 2.0;
    let between = Area { x: Span::new(x.end, lattice.gaps[0]).part(0.3, 0.7), y: y.part(0.3, 0.7) };
    let gap = (lattice.gaps[0] > HAIRLINE).then(|| picture.mean(between));
    let widest_rim = WIDEST_GAP * (x.length() + lattice.gaps[0]);
    let has_no_rim = |side: &Side| side.margin.is_none() && side.room() >= widest_rim;
    let is_bare = axes.iter().any(|sides| sides.iter().all(has_no_rim));
    let looks_empty = |side: &Side| empty.is_some_and(|empty| side.lies_beside(empty));
    let are_alike = |sides: &[Side; 2]| {
        // Empty cells that are not drawn show only as a wider rim.
        let may_hide_cells = !is_bare && (empty.is_none() || sides.iter().any(looks_empty));
        let limit = sides[0].next_cell().max(if may_hide_cells { widest_rim } else { 0.0 });
        let [near, far] = sides.map(|side| side.margin.unwrap_or(limit).min(limit));
        is_like(sides[0].beside, sides[1].beside) && (near - far).abs() <= BLUR
    };
    // A board that fills its window has no margins, and anything may lie beside it.
    let is_flush = |side: &Side| gap.is_some_and(|gap| !is_like(gap, side.beside));
    let is_even = |sides: &[Side; 2]| {
        // The picture may end before another cell could show, but only if it was cropped to fit.
        let is_cropped = rows == columns && (sides[0].room() - sides[1].room()).abs() <= BLUR;
        let has_room = is_cropped || sides.iter().all(|side| side.room() >= side.next_cell());
        are_alike(sides) && has_room
            || sides.iter().all(|side| is_flush(side) && (has_room || side.room() >= 2.0 * BLUR))
    };
    let is_uncut = |sides: &[Side; 2]| sides.iter().all(|side| side.room() >= half_cell);
    // Without gaps, what is left of a cut line of cells may have no borders, like a title bar.
    let has_sliver = |sides: &[Side; 2]| {
        let is_sliver = |side: &Side| {
            let is_top = side.axis == 1 && side.outwards < 0.0;
            let is_odd =
                !axes[1 - side.axis].iter().any(|flank| is_like(flank.beside, side.beside));
            side.margin.is_none()
                && (2.0 * BLUR..half_cell).contains(&side.room())
                && (looks_empty(side) || is_odd && !is_top)
        };
        gap.is_none() && !are_alike(sides) && sides.iter().any(is_sliver)
    };
    !axes.iter().any(|sides| sides.iter().any(Side::goes_on) || has_sliver(sides))
        && if is_usual(lattice.size) {
            axes.iter().any(|sides| is_uncut(sides) || is_even(sides))
        } else {
            axes.iter().all(is_even) && !show_cover(picture, lattice)
        }
}

/// Whether a rim goes all round the cells, in another colour than the empty ones.
pub fn show_rim(picture: &Picture, lattice: &Lattice, empty: Colour) -> bool {
    let has_rim = |side: &Side| side.margin.is_some() && !side.lies_beside(empty);
    Side::all(picture, lattice).as_flattened().iter().all(has_rim)
}

/// Whether something lies along just one of two opposite sides, and reaches past both its corners.
pub fn show_cover(picture: &Picture, lattice: &Lattice) -> bool {
    let [across, down] = Side::all(picture, lattice);
    [(across, down), (down, across)].into_iter().any(|(sides, flanks)| {
        let [near, far] = sides.map(|side| flanks.iter().all(|flank| side.interrupts(flank)));
        near != far
    })
}

fn is_like(a: Colour, b: Colour) -> bool {
    a.distance(b) <= MARGIN_END
}

#[derive(Clone, Copy)]
struct Side<'a> {
    picture: &'a Picture,
    lattice: &'a Lattice,
    /// The axis that leads out through it, and the sign of the way out.
    axis: usize,
    outwards: f32,
    /// The colour just outside.
    beside: Colour,
    /// How far that colour reaches, if it is seen to end within half a cell of the gap.
    margin: Option<f32>,
}

impl<'a> Side<'a> {
    /// Left and right, then top and bottom.
    fn all(picture: &'a Picture, lattice: &'a Lattice) -> [[Side<'a>; 2]; 2] {
        let beside = Colour::default();
        let side = |axis, outwards| Side { picture, lattice, axis, outwards, beside, margin: None };
        [0, 1].map(|axis| [-1.0, 1.0].map(|outwards| side(axis, outwards).measured()))
    }

    fn measured(self) -> Side<'a> {
        // Where the picture ends at the side, there is only the cells' own colour.
        if self.room() <= BLUR {
            return self;
        }
        // A JPEG's ripples cancel over two pixels.
        let line = |depth: f32| {
            let beside = |cell: &Span| self.colour(Span::new(depth, 2.0), cell.part(0.3, 0.7));
            Colour::median(&self.cells().iter().map(beside).collect::<Vec<_>>())
        };
        let limit = self.room().min(self.next_cell() + self.lattice.cell(0).x.length() / 2.0);
        let mut depths = (BLUR as i32..limit as i32).map(|depth| depth as f32);
        let beside = line(BLUR);
        let margin = depths.find(|&depth| !is_like(line(depth), beside)).map(|depth| depth + 1.0);
        Side { beside, margin, ..self }
    }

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

    /// The distance by which a further cell would show.
    fn next_cell(&self) -> f32 {
        self.gap() + 2.0 * BLUR
    }

    /// The positions at some distances from the side.
    fn beyond(&self, depth: Span) -> Span {
        let [a, b] =
            [depth.start, depth.end].map(|d| self.end(self.lattice.area) + self.outwards * d);
        Span { start: a.min(b), end: a.max(b) }
    }

    /// The mean over some distances from the side, and a stretch along it.
    fn colour(&self, depth: Span, along: Span) -> Colour {
        let out = self.beyond(depth);
        let [x, y] = if self.axis == 0 { [out, along] } else { [along, out] };
        self.picture.mean(Area { x, y })
    }

    /// Whether most borders between cells carry on where another line of cells would begin.
    fn goes_on(&self) -> bool {
        let cells = self.cells();
        let start = self.gap() + BLUR;
        // What begins further out, as a row of buttons does, is no line of cells.
        let other = self.margin.filter(|&margin| margin > self.next_cell() + BLUR);
        let end = (start + BLUR + 0.08 * cells[0].length()).min(other.unwrap_or(f32::MAX) - 1.0);
        // A thin strip finds a sliver of a cell, and a deep one evens out the noise on a faint one.
        let strips =
            [(Span::new(start - 1.0, BLUR), MARGIN_END), (Span { start, end }, FAINTEST_BORDER)];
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

    fn lies_beside(&self, colour: Colour) -> bool {
        self.beside.distance(colour) <= SAME_COLOUR
    }

    /// Whether the page beyond a neighbouring side changes colour as it passes this one.
    fn interrupts(&self, flank: &Side) -> bool {
        let page = Span::new(flank.margin.unwrap_or(0.0) + BLUR, BLUR);
        let [before, after] = [-0.2 * self.cells()[0].length(), self.next_cell() + 2.0 * BLUR]
            .map(|depth| self.colour(Span::new(depth, BLUR), flank.beyond(page)));
        !is_like(before, after)
    }
}
