//! Where the cells are, and how they are found in an outline: as equal squares, with equal gaps and
//! an equal rim on all four sides.
//!
//! The rim is what shows that a board is whole. One that is partly hidden has none on that side,
//! and so is not mistaken for a smaller board.

use g2048_env::Size;

use super::outlines::{self, Closure, Outline};
use super::pixels::{Area, Colour, Course, Span, median};
use super::surroundings;
use crate::Picture;

/// A step of colour that counts as half an edge.
const HALF_EDGE: f32 = 12.0;
/// How far every line of cell borders must stand out from the rest of the board, out of 1.
const FAINTEST_BORDER: f32 = 0.14;
/// The widest gap or rim, as a share of the distance from cell to cell.
pub const WIDEST_GAP: f32 = 0.3;
/// In pixels. A thinner gap may be a ruled line, or only the blur where two cells touch.
pub const HAIRLINE: f32 = 4.0;

/// The cells of a board in a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub area: Area,
    pub size: Size,
    rim: f32,
    /// Between columns, and between rows.
    pub gaps: [f32; 2],
    /// Set where there may be no gap to take it from.
    ground: Option<Colour>,
}

impl Lattice {
    /// Cells that reach the sides of their area.
    pub fn rimless(area: Area, size: Size, gaps: [f32; 2], ground: Colour) -> Lattice {
        Lattice { area, size, rim: 0.0, gaps, ground: Some(ground) }
    }

    pub fn cell(&self, index: usize) -> Area {
        let (rows, columns) = (self.size.rows(), self.size.columns());
        Area {
            x: self.span(self.area.x, self.gaps[0], index % columns, columns),
            y: self.span(self.area.y, self.gaps[1], index / columns, rows),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = Area> {
        (0..self.size.cells()).map(|index| self.cell(index))
    }

    /// The colour that the tiles lie on: that of the gaps, or of an empty cell.
    pub fn ground(&self, picture: &Picture) -> Colour {
        let beside = |cell: Area| {
            let x = Span::new(cell.x.end, self.gaps[0].min(self.rim)).part(0.3, 0.7);
            picture.mean(Area { x, y: cell.y.part(0.3, 0.7) })
        };
        self.ground.unwrap_or_else(|| Colour::median(&self.cells().map(beside).collect::<Vec<_>>()))
    }

    fn span(&self, board: Span, gap: f32, index: usize, count: usize) -> Span {
        let pitch = (board.length() - 2.0 * self.rim + gap) / count as f32;
        Span::new(board.start + self.rim + index as f32 * pitch, pitch - gap)
    }

    fn has_square_cells(&self) -> bool {
        let cell = self.cell(0);
        let excess = (cell.x.length() - cell.y.length()).abs() * self.size.rows() as f32;
        excess <= 2.0 + 0.001 * self.area.y.length()
    }
}

/// Every board with a rim and square cells.
pub fn find(picture: &Picture) -> Vec<Lattice> {
    let mut found: Vec<(Lattice, f32)> = Vec::new();
    for outline in outlines::find(picture) {
        let Area { x, y } = outline.area;
        let rival = found.iter().position(|(other, _)| other.area.overlaps(outline.area));
        // A shadow or a frame gives a board several outlines. Smaller ones are its tiles.
        let is_alike = |other: Area| other.x.resembles(x) && other.y.resembles(y);
        if rival.is_some_and(|rival| !is_alike(found[rival].0.area)) {
            continue;
        }
        match (fit(picture, outline), rival) {
            (Some(fitted), None) => found.push(fitted),
            (Some(fitted), Some(rival)) if fitted.1 > found[rival].1 => found[rival] = fitted,
            _ => {}
        }
    }
    let is_whole = |lattice: &Lattice| {
        // On a ruled board, any line can pass for a rim. So can a gap, next to a cover.
        if lattice.rim <= HAIRLINE.min(0.06 * lattice.cell(0).x.length()) {
            // Only the patches of one that is not square tell a title bar from a row.
            lattice.size.rows() == lattice.size.columns()
                && surroundings::show_whole(picture, lattice, None)
        } else {
            surroundings::is_usual(lattice.size) || !surroundings::show_cover(picture, lattice)
        }
    };
    found.into_iter().map(|(lattice, _)| lattice).filter(is_whole).collect()
}

/// The best lattice in an outline, and its score. The borders of a 4x4 are among those of an 8x8,
/// so the finest one that fits is taken.
fn fit(picture: &Picture, Outline { area, closure }: Outline) -> Option<(Lattice, f32)> {
    let uprights = Profile::new(picture, Course::Upright, area);
    let levels = Profile::new(picture, Course::Level, area);
    let runs_out = closure == Closure::Open && !area.y.widened(2.0).is_within(picture.area().y);
    (3..=8).rev().find_map(|columns| {
        let pitch = area.x.length() / columns as f32;
        let rows = (area.y.length() / pitch).round() as usize;
        let size = Size::new(rows, columns).ok()?;
        // Where a side is unseen, only the board's being square says that no row is missing.
        let is_whole = match closure {
            Closure::Closed => rows >= 3,
            Closure::Open => surroundings::is_usual(size),
            Closure::Cropped => rows == columns,
        };
        if !is_whole {
            return None;
        }
        let stride = (pitch / 200.0).max(0.5);
        let widths = (1..)
            .map(|count| 1.0 + count as f32 * stride)
            .take_while(|&width| width <= WIDEST_GAP * pitch);
        let scored = |lattice: Lattice| {
            let across = uprights.score(&lattice, area.x, columns)?;
            Some((lattice, across + levels.score(&lattice, area.y, rows)?))
        };
        widths
            .clone()
            .flat_map(|rim| {
                widths.clone().map(move |gap| Lattice {
                    area,
                    size,
                    rim,
                    gaps: [gap; 2],
                    ground: None,
                })
            })
            .filter(|lattice| lattice.rim >= 0.5 * lattice.gaps[0] && lattice.has_square_cells())
            .filter_map(scored)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            // In place of a wide rim that is unseen, there may be the start of another row.
            .filter(|(lattice, _)| !runs_out || lattice.rim <= lattice.gaps[0] + HAIRLINE)
    })
}

/// For each line of pixels through an area, how much more of an edge it is than most.
struct Profile {
    first: i32,
    values: Vec<f32>,
}

impl Profile {
    /// Short strips are averaged before their size is taken, which cancels compression noise.
    const STRIPS: usize = 48;

    fn new(picture: &Picture, course: Course, area: Area) -> Profile {
        let whole = picture.area();
        let shown = |span: Span, limit: Span| Span {
            start: span.start.max(0.0),
            end: span.end.min(limit.end),
        };
        let (x, y) = (shown(area.x, whole.x), shown(area.y, whole.y));
        let (along, across) = if course == Course::Level { (x, y) } else { (y, x) };
        let edge = |line: i32, strip: usize| {
            let place = |share: f32| along.at((strip as f32 + share) / Profile::STRIPS as f32);
            let steps =
                [0.15, 0.5, 0.85].map(|share| picture.step(course, place(share) as i32, line));
            let step = Colour::mean(steps).size();
            step / (step + HALF_EDGE) / Profile::STRIPS as f32
        };
        let line = |line: i32| (0..Profile::STRIPS).map(|strip| edge(line, strip)).sum::<f32>();
        let mut values: Vec<f32> = across.pixels().map(line).collect();
        let usual = median(values.iter().copied());
        values.iter_mut().for_each(|value| *value -= usual);
        Profile { first: across.pixels().start, values }
    }

    /// `None` beyond the picture.
    fn at(&self, position: f32) -> Option<f32> {
        let place = position - 0.5 - self.first as f32;
        let index = usize::try_from(place.floor() as i32).ok()?;
        let (low, high) = (self.values.get(index)?, self.values.get(index + 1)?);
        Some(low + place.fract() * (high - low))
    }

    /// The mean over the lattice's borders on this axis, unless one of them is missing.
    fn score(&self, lattice: &Lattice, board: Span, count: usize) -> Option<f32> {
        let (mut sum, mut seen) = (0.0, 0);
        for cell in (0..count).map(|index| lattice.span(board, lattice.gaps[0], index, count)) {
            for border in [cell.start, cell.end] {
                let Some(value) = self.at(border) else { continue };
                // Browsers round each cell's place to whole pixels.
                let nearby = [-0.7, 0.7].into_iter().filter_map(|shift| self.at(border + shift));
                if nearby.fold(value, f32::max) < FAINTEST_BORDER {
                    return None;
                }
                sum += value;
                seen += 1;
            }
        }
        (seen > count).then(|| sum / seen as f32)
    }
}
