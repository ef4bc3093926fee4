//! Finds a board from one of its tiles, by the patches of colour that line up with it. That needs no
//! rim, no gaps and no square cells, but a cleaner picture than an outline does.

use g2048_env::Size;

use super::cells::{self, Content};
use super::digits::Number;
use super::lattice::{HAIRLINE, Lattice, WIDEST_GAP};
use super::patches::{self, Patch, Tolerance};
use super::pixels::{Area, Colour, Span, median};
use super::surroundings;
use crate::Picture;

/// For a pale board, for a JPEG, and for shaded tiles.
pub const TOLERANCES: [Tolerance; 3] = [
    Tolerance { overall: 10.0, step: 0.0 },
    Tolerance { overall: 28.0, step: 0.0 },
    Tolerance { overall: 20.0, step: 7.0 },
];
/// In pixels. A smaller cell has no legible digits.
const SMALLEST_CELL: f32 = 16.0;
/// How many times as long as its other side one side of a cell may be.
const MOST_OBLONG: f32 = 2.6;
/// Bounds the work on a busy picture. The largest are kept.
const MOST_PATCHES: usize = 500;
/// The tiles of one size that are tried. The rest are likely to be of the same board.
const MOST_TRIES: usize = 5;
/// How far apart in colour empty cells may be, where they run together.
pub const SAME_COLOUR: f32 = 10.0;

/// Every board that has a legible tile of one colour.
pub fn find(picture: &Picture, tolerance: Tolerance) -> Vec<Lattice> {
    let mut patches = patches::find(picture, picture.area(), tolerance);
    patches.retain(|patch| patch.area.spans().iter().all(|span| span.length() >= SMALLEST_CELL));
    let extent = |patch: &Patch| patch.area.x.length() * patch.area.y.length();
    patches.sort_by(|a, b| extent(b).total_cmp(&extent(a)));
    patches.truncate(MOST_PATCHES);
    let (mut found, mut tried): (Vec<Lattice>, Vec<Area>) = Default::default();
    for patch in &patches {
        let [width, height] = patch.area.spans().map(Span::length);
        let could_be_tile = width.max(height) <= MOST_OBLONG * width.min(height)
            && 2.5 * width <= picture.area().x.end
            && patch.pixels as f32 >= 0.5 * extent(patch)
            && tried.iter().filter(|&&other| is_same_size(other, patch.area)).count() < MOST_TRIES
            && !found.iter().any(|lattice| lattice.area.overlaps(patch.area));
        let content = could_be_tile.then(|| cells::content(picture, patch.area));
        if let Some(Content::Marks(Some(Number { is_sure: true, .. }))) = content {
            tried.push(patch.area);
            found.extend(Tiling::new(patch.area, &patches).board(picture, &patches));
        }
    }
    found
}

fn is_same_size(a: Area, b: Area) -> bool {
    let from_zero = |span: Span| Span::new(0.0, span.length());
    from_zero(a.x).resembles(from_zero(b.x)) && from_zero(a.y).resembles(from_zero(b.y))
}

/// The places at which cells would be, going by one tile and the pitch along each axis.
struct Tiling {
    tile: [Span; 2],
    pitches: [f32; 2],
}

/// The cells that a patch reaches over.
#[derive(Clone, Copy)]
struct Block {
    /// Along each axis, the first and the last, counted from the tile.
    places: [[i32; 2]; 2],
    patch: Patch,
}

impl Tiling {
    /// Takes the pitch from neighbours of the tile's size. Without any, the cells must touch.
    fn new(tile: Area, patches: &[Patch]) -> Tiling {
        let alike = patches.iter().filter(|patch| is_same_size(patch.area, tile));
        let cells: Vec<[Span; 2]> = alike.map(|patch| patch.area.spans()).collect();
        let tile = tile.spans();
        let gaps = [0, 1].map(|axis| {
            let side = tile[axis].length();
            let gap = |a: &[Span; 2], b: &[Span; 2]| {
                let gap = (b[axis].at(0.5) - a[axis].at(0.5)).abs() - side;
                let is_near = (-HAIRLINE..WIDEST_GAP * (side + gap)).contains(&gap);
                (is_near && a[1 - axis].resembles(b[1 - axis])).then_some(gap)
            };
            // The tile's own gap is good to a pixel, and the mean of all that are like it to less.
            let own = cells.iter().filter_map(|cell| gap(&tile, cell)).reduce(f32::min)?;
            let all = cells.iter().flat_map(|a| cells.iter().filter_map(move |b| gap(a, b)));
            let near: Vec<f32> = all.filter(|gap| (gap - own).abs() <= 2.0).collect();
            Some(near.iter().sum::<f32>() / near.len() as f32)
        });
        let pitch =
            |axis: usize| tile[axis].length() + gaps[axis].or(gaps[1 - axis]).unwrap_or(1.0);
        Tiling { tile, pitches: [0, 1].map(pitch) }
    }

    fn gaps(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.pitches[axis] - self.tile[axis].length()).max(0.0))
    }

    /// Whether cells of one colour may run together.
    fn is_tight(&self) -> bool {
        self.gaps().iter().all(|&gap| gap <= HAIRLINE)
    }

    /// Empty cells that are not drawn show only as a patch around the tile. So does the page, and a
    /// picture that gives a different board with that patch and without it gives none.
    fn board(&self, picture: &Picture, patches: &[Patch]) -> Option<Lattice> {
        let [x, y] = self.tile;
        let is_around = |patch: &&Patch| Area { x, y }.is_within(patch.area);
        let (around, others): (Vec<&Patch>, Vec<&Patch>) = patches.iter().partition(is_around);
        let mut blocks: Vec<Block> =
            others.iter().filter_map(|&&patch| self.block(patch)).collect();
        blocks.retain(|block| self.is_tight() || block.is_one_cell());
        let without = self.lattice(picture, &blocks, &others);
        let ground =
            around.iter().rev().find_map(|&&patch| self.block(self.trimmed(picture, patch)));
        let with = ground
            .and_then(|ground| self.lattice(picture, &[blocks, vec![ground]].concat(), &others));
        match (without, with) {
            (Some(without), Some(with)) if without.size != with.size => None,
            _ => without.or(with),
        }
    }

    /// For each end of a span, the nearest place, and how far the span reaches beyond that cell.
    fn ends(&self, axis: usize, span: Span) -> [(i32, f32); 2] {
        let (tile, pitch) = (self.tile[axis], self.pitches[axis]);
        [(span.start - tile.start, -1.0), (span.end - tile.end, 1.0)].map(|(offset, outwards)| {
            let place = (offset / pitch).round();
            (place as i32, outwards * (offset - place * pitch))
        })
    }

    /// The patch without its rim. One that runs out of the picture has no rim, but is the page.
    fn trimmed(&self, picture: &Picture, patch: Patch) -> Patch {
        let Area { x, y } = patch.area;
        let ends = [self.ends(0, x), self.ends(1, y)];
        let rim = ends.as_flattened().iter().map(|end| end.1).sum::<f32>() / 4.0;
        let has_rim = rim > 0.0 && patch.area.is_within(picture.area());
        let [x, y] = [x, y].map(|span| span.widened(if has_rim { -rim } else { 0.0 }));
        Patch { area: Area { x, y }, ..patch }
    }

    /// `None` unless all its sides are on the borders of cells.
    fn block(&self, patch: Patch) -> Option<Block> {
        let places = |axis: usize| {
            let ends = self.ends(axis, patch.area.spans()[axis]);
            // An error in the pitch adds up from cell to cell.
            let slack = |place: i32| 2.0 + 0.05 * self.pitches[axis] + 0.7 * place.abs() as f32;
            let fits = ends.iter().all(|&(place, excess)| excess.abs() <= slack(place));
            (fits && ends[0].0 <= ends[1].0).then(|| ends.map(|end| end.0))
        };
        Some(Block { places: [places(0)?, places(1)?], patch })
    }

    /// The board that the blocks make with the tile, if it is whole and each empty cell is in a patch
    /// that keeps within it.
    fn lattice(&self, picture: &Picture, blocks: &[Block], patches: &[&Patch]) -> Option<Lattice> {
        let (reach, blocks) = joined(blocks);
        let [columns, rows] = reach.map(|[first, last]| (last - first + 1) as usize);
        let size = Size::new(rows, columns).ok().filter(|_| rows.min(columns) >= 3)?;
        let outermost = |axis: usize, end: usize| {
            blocks.iter().filter(move |block| block.places[axis][end] == reach[axis][end])
        };
        let [x, y] = [0, 1].map(|axis| {
            let end = |end: usize, position: fn(Span) -> f32| {
                median(outermost(axis, end).map(|block| position(block.patch.area.spans()[axis])))
            };
            Span { start: end(0, |span| span.start), end: end(1, |span| span.end) }
        });
        let on = |ground| Lattice::rimless(Area { x, y }, size, self.gaps(), ground);
        let bare = on(picture.colour(x.start as i32 - 2, y.at(0.5) as i32));

        // Empty cells that run together also fill the corners of rounded tiles, and make no block.
        let bounds = Area { x: x.widened(HAIRLINE), y: y.widened(HAIRLINE) };
        let within = patches.iter().copied().filter(|patch| patch.area.is_within(bounds));
        let parts: Vec<&Patch> = blocks.iter().map(|block| &block.patch).chain(within).collect();
        let (mut empties, mut are_merged) = (Vec::new(), false);
        for cell in bare.cells() {
            let Some(colour) = cells::blank(picture, cell) else { continue };
            let holding = parts.iter().filter(|patch| patch.area.holds_middle_of(cell));
            let distance = |patch: &Patch| patch.colour.distance(colour);
            let own = holding.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            are_merged |= !self.block(**own).is_some_and(|block| block.is_one_cell());
            empties.push(colour);
        }
        let empty = (!empties.is_empty()).then(|| Colour::median(&empties));
        let lattice = empty.map_or(bare, on);
        let is_clear = empty.filter(|_| are_merged).is_none_or(|empty| {
            let is_tile = |colour: Colour| colour.distance(empty) > SAME_COLOUR;
            // A line of empty cells that run together could be a title bar.
            let ends_in_tiles = [(0, 0), (0, 1), (1, 0), (1, 1)]
                .into_iter()
                .all(|(axis, end)| outermost(axis, end).any(|block| is_tile(block.patch.colour)));
            !empties.iter().copied().any(is_tile)
                && (rows == columns
                    || ends_in_tiles
                    || surroundings::show_rim(picture, &lattice, empty))
        });
        (is_clear && surroundings::show_whole(picture, &lattice, empty)).then_some(lattice)
    }
}

impl Block {
    fn is_one_cell(&self) -> bool {
        self.places.iter().all(|[first, last]| first == last)
    }
}

/// The places that blocks fill, neighbour by neighbour from the tile, and those blocks.
fn joined(blocks: &[Block]) -> ([[i32; 2]; 2], Vec<Block>) {
    let (mut reach, mut joined, mut rest) = ([[0; 2]; 2], Vec::new(), blocks.to_vec());
    let touches = |block: &Block, reach: [[i32; 2]; 2]| {
        block
            .places
            .iter()
            .zip(reach)
            .all(|(own, all)| own[0] <= all[1] + 1 && all[0] <= own[1] + 1)
    };
    while let Some(index) = rest.iter().position(|block| touches(block, reach)) {
        let block = rest.swap_remove(index);
        for (all, own) in reach.iter_mut().zip(block.places) {
            *all = [all[0].min(own[0]), all[1].max(own[1])];
        }
        joined.push(block);
    }
    (reach, joined)
}
