//! Paints screenshots of a game in real typefaces, none of which the reader holds.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use g2048_bot::{Overlay, Picture};
use g2048_env::{Grid, Size, tile_of};
use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use rand::RngExt;
use rand_pcg::Pcg32;

pub type Colour = [f32; 3];
/// Left, top, width and height.
pub type Rect = [f32; 4];

pub const PAPER: Colour = [248.0, 246.0, 238.0];
const BOARD: Colour = [184.0, 171.0, 158.0];
const EMPTY: Colour = [203.0, 192.0, 178.0];
const DARK: Colour = [105.0, 96.0, 88.0];
const BUTTON: Colour = [140.0, 120.0, 100.0];
const GOLD: Colour = [238.0, 195.0, 45.0];

pub fn fonts() -> [&'static [u8]; 8] {
    [
        ttf_noto_sans::BOLD,
        ttf_noto_sans::REGULAR,
        dejavu::sans::bold(),
        dejavu::sans::regular(),
        dejavu::sans_condensed::bold(),
        dejavu::sans_mono::bold(),
        dejavu::serif::bold(),
        dejavu::serif_condensed::regular(),
    ]
}

/// All tiles above 2048 share one colour.
pub fn face(rank: u8) -> Colour {
    let step = f32::from(rank);
    match rank {
        0 => EMPTY,
        1..=2 => [238.0, 231.0 - 4.0 * step, 235.0 - 17.0 * step],
        3..=6 => [244.0, 255.0 - 27.0 * step, 180.0 - 20.0 * step],
        7..=11 => [237.0, 228.0 - 3.0 * step, 232.0 - 17.0 * step],
        _ => [60.0, 58.0, 52.0],
    }
}

/// How a game looks, and where it is.
#[derive(Clone, Debug)]
pub struct Style {
    pub size: Size,
    pub font: usize,
    pub side: f32,
    pub gap: f32,
    /// The paper to the left of the board, above, to the right and below.
    pub margins: [f32; 4],
    /// Multiplies each colour.
    pub tint: Colour,
}

impl Style {
    pub fn plain(size: Size) -> Style {
        Style {
            size,
            font: 0,
            side: 60.0,
            gap: 8.0,
            margins: [20.0, 50.0, 30.0, 20.0],
            tint: [1.0; 3],
        }
    }

    pub fn random(rng: &mut Pcg32, size: Size) -> Style {
        let side = rng.random_range(44.0..800.0 / size.rows().max(size.columns()) as f32);
        Style {
            size,
            font: rng.random_range(0..fonts().len()),
            side,
            gap: side * rng.random_range(0.08..0.18),
            margins: [(); 4].map(|()| rng.random_range(5.0..120.0)),
            tint: [(); 3].map(|()| rng.random_range(0.85..1.03)),
        }
    }

    pub fn board(&self) -> Rect {
        let length = |cells: usize| cells as f32 * (self.side + self.gap) + self.gap;
        [self.margins[0], self.margins[1], length(self.size.columns()), length(self.size.rows())]
    }

    pub fn cell(&self, index: usize) -> Rect {
        let offset = |cells: usize| self.gap + cells as f32 * (self.side + self.gap);
        let (row, column) = (index / self.size.columns(), index % self.size.columns());
        [self.margins[0] + offset(column), self.margins[1] + offset(row), self.side, self.side]
    }

    pub fn buttons(&self, overlay: Overlay) -> Vec<(&'static str, Rect)> {
        let [left, top, width, height] = self.board();
        let at =
            |share: f32| [left + share * width, top + 0.68 * height, 0.27 * width, 0.085 * width];
        match overlay {
            Overlay::Won => vec![("Keep going", at(0.21)), ("Try again", at(0.52))],
            Overlay::Over => vec![("Try again", at(0.365))],
        }
    }
}

pub struct Painting<'a> {
    style: &'a Style,
    pub image: RgbImage,
}

impl<'a> Painting<'a> {
    pub fn blank(style: &'a Style, width: f32, height: f32, colour: Colour) -> Painting<'a> {
        let mut painting = Painting { style, image: RgbImage::new(width as u32, height as u32) };
        painting.fill([0.0, 0.0, width, height], colour, 1.0);
        painting
    }

    /// The page without its board.
    pub fn page(style: &'a Style) -> Painting<'a> {
        let [left, top, width, height] = style.board();
        let (right, bottom) = (left + width + style.margins[2], top + height + style.margins[3]);
        let mut painting = Painting::blank(style, right, bottom, PAPER);
        painting.write("2048", [left, 0.0, 0.4 * width, top], 0.7 * top, DARK);
        painting.fill([left + 0.7 * width, 0.2 * top, 0.3 * width, 0.6 * top], BOARD, 1.0);
        painting
    }

    pub fn new(style: &'a Style, board: &Grid) -> Painting<'a> {
        let mut painting = Painting::page(style);
        painting.fill(style.board(), BOARD, 1.0);
        for (index, &rank) in board.ranks().iter().enumerate() {
            let label = if rank == 0 { String::new() } else { tile_of(rank).to_string() };
            painting.tile(style.cell(index), rank, &label);
        }
        painting
    }

    pub fn tile(&mut self, cell: Rect, rank: u8, label: &str) {
        self.fill(cell, face(rank), 1.0);
        self.write(label, cell, 0.52 * cell[2], if rank <= 2 { DARK } else { PAPER });
    }

    pub fn overlay(&mut self, overlay: Overlay) {
        let (veil, words, ink) = match overlay {
            Overlay::Won => (GOLD, "You win!", PAPER),
            Overlay::Over => (face(1), "Game over!", DARK),
        };
        let board = self.style.board();
        self.fill(board, veil, 0.5);
        self.write(words, board, 0.12 * board[2], ink);
        self.style
            .buttons(overlay)
            .into_iter()
            .for_each(|(label, place)| self.button(label, place));
    }

    pub fn button(&mut self, label: &str, place: Rect) {
        self.fill(place, BUTTON, 1.0);
        self.write(label, place, 0.45 * place[3], PAPER);
    }

    pub fn fill(&mut self, [left, top, width, height]: Rect, colour: Colour, opacity: f32) {
        let cover = |pixel: i32, start: f32, length: f32| {
            (pixel as f32 + 1.0).min(start + length) - (pixel as f32).max(start)
        };
        for y in top as i32..(top + height).ceil() as i32 {
            for x in left as i32..(left + width).ceil() as i32 {
                self.blend(x, y, colour, opacity * cover(x, left, width) * cover(y, top, height));
            }
        }
    }

    /// A box with rounded corners.
    pub fn plate(&mut self, [left, top, width, height]: Rect, radius: f32, colour: Colour) {
        for row in 0..height.ceil() as usize {
            let row = row as f32;
            let rise = (radius - (row + 0.5).min(height - row - 0.5)).clamp(0.0, radius);
            let inset = radius - (radius * radius - rise * rise).sqrt();
            self.fill([left + inset, top + row, width - 2.0 * inset, 1.0], colour, 1.0);
        }
    }

    /// A mouse's arrow, with a border of the other colour.
    pub fn pointer(&mut self, [x, y]: [f32; 2], height: f32, [inside, border]: [Colour; 2]) {
        for (colour, more) in [(border, 1.2), (inside, 0.0)] {
            for row in 0..height as usize {
                let (row, share) = (row as f32, row as f32 / height);
                let head = [0.0, if share < 0.62 { share } else { 2.0 * (0.85 - share) }];
                let tail = [0.4 * share - 0.05, 0.15];
                let parts = [(head, share < 0.85), (tail, share > 0.55)];
                for ([start, width], _) in parts.into_iter().filter(|part| part.1) {
                    let (left, width) = (x + start * height - more, width * height + 2.0 * more);
                    self.fill([left, y + row - more, width, 1.0 + 2.0 * more], colour, 1.0);
                }
            }
        }
    }

    /// Centred, at `em` pixels or as much less as makes it fit.
    pub fn write(&mut self, text: &str, [left, top, width, height]: Rect, em: f32, colour: Colour) {
        let font = FontRef::try_from_slice(fonts()[self.style.font]).unwrap();
        let unit = font.as_scaled(font.height_unscaled() / font.units_per_em().unwrap());
        let length: f32 = text.chars().map(|c| unit.h_advance(font.glyph_id(c))).sum();
        let em = em.min(0.9 * width / length);
        let mut pen = point(left + (width - em * length) / 2.0, top + height / 2.0 + 0.36 * em);
        for id in text.chars().map(|c| font.glyph_id(c)) {
            if let Some(glyph) =
                font.outline_glyph(id.with_scale_and_position(em * unit.scale.y, pen))
            {
                let corner = glyph.px_bounds().min;
                glyph.draw(|x, y, cover| {
                    self.blend(
                        corner.x as i32 + x as i32,
                        corner.y as i32 + y as i32,
                        colour,
                        cover,
                    );
                });
            }
            pen.x += em * unit.h_advance(id);
        }
    }

    fn blend(&mut self, x: i32, y: i32, colour: Colour, cover: f32) {
        let Some(Rgb(pixel)) = self.image.get_pixel_mut_checked(x as u32, y as u32) else { return };
        for (channel, (colour, tint)) in pixel.iter_mut().zip(colour.iter().zip(self.style.tint)) {
            let old = f32::from(*channel);
            *channel = (old + cover.min(1.0) * (colour * tint - old) + 0.5) as u8;
        }
    }

    pub fn picture(&self) -> Picture {
        picture(&self.image)
    }

    pub fn jpeg(&self, quality: u8) -> Vec<u8> {
        let mut file = Vec::new();
        JpegEncoder::new_with_quality(&mut file, quality).encode_image(&self.image).unwrap();
        file
    }
}

pub fn picture(image: &RgbImage) -> Picture {
    Picture::from_rgb(image.width(), image.height(), image.to_vec()).unwrap()
}
