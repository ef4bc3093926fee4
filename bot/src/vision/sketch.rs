//! Draws what was seen: the board in blue, read cells in green with their numbers, unread ones in
//! red, and an overlay's buttons in magenta.

use g2048_env::tile_of;

use super::View;
use super::cells::Cell;
use super::digits;
use super::pixels::{Area, Colour, Span};
use crate::Picture;

const BLUE: Colour = Colour([0.0, 80.0, 255.0]);
const GREEN: Colour = Colour([0.0, 130.0, 40.0]);
const RED: Colour = Colour([230.0, 0.0, 0.0]);
const MAGENTA: Colour = Colour([230.0, 0.0, 230.0]);
const WHITE: Colour = Colour([255.0; 3]);

pub fn draw(picture: &Picture, views: &[View]) -> Picture {
    let mut sketch = picture.clone();
    for view in views {
        let pen = (view.lattice.area.x.length() / 250.0).max(1.0);
        frame(&mut sketch, view.lattice.area, pen, BLUE);
        for (cell, area) in view.cells.iter().zip(view.lattice.cells()) {
            frame(&mut sketch, area, pen, if cell.rank().is_some() { GREEN } else { RED });
            if let Cell::Read(rank @ 1..) = *cell {
                label(&mut sketch, area, tile_of(rank));
            }
        }
        for &button in &view.buttons {
            frame(&mut sketch, button, pen, MAGENTA);
        }
    }
    sketch
}

fn paint(sketch: &mut Picture, area: Area, colour_at: impl Fn(i32, i32) -> Colour) {
    for (x, y) in area.pixels().filter(|&(x, y)| x >= 0 && y >= 0) {
        if let Some(pixel) = sketch.0.get_pixel_mut_checked(x as u32, y as u32) {
            pixel.0 = colour_at(x, y).0.map(|channel| channel as u8);
        }
    }
}

fn frame(sketch: &mut Picture, Area { x, y }: Area, pen: f32, colour: Colour) {
    let ends = |span: Span| [Span::new(span.start, pen), Span::new(span.end - pen, pen)];
    let sides = [ends(x).map(|x| Area { x, y }), ends(y).map(|y| Area { x, y })];
    for &side in sides.as_flattened() {
        paint(sketch, side, |_, _| colour);
    }
}

/// In the cell's top left corner.
fn label(sketch: &mut Picture, cell: Area, tile: u64) {
    let height = (0.22 * cell.y.length()).max(10.0);
    let (mut left, top) = (cell.x.pixels().start, cell.y.pixels().start);
    for character in tile.to_string().bytes() {
        let ink = digits::written(character - b'0', height);
        let (width, height) = (ink.area().x.length(), ink.area().y.length());
        let area = Area { x: Span::new(left as f32, width), y: Span::new(top as f32, height) };
        paint(sketch, area, |x, y| GREEN.towards(WHITE, ink.at(x - left, y - top)));
        left += width as i32;
    }
}
