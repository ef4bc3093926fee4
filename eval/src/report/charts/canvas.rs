//! Lines, markers, text and axes on an SVG or PNG picture.

use plotters::prelude::{
    BitMapBackend, Color, DrawingBackend, IntoFont, RGBColor, SVGBackend, WHITE,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontStyle, register_font};

use super::Look;
use super::axis::Axis;

pub type Pixel = (i32, i32);

pub const INK: RGBColor = RGBColor(0x37, 0x3D, 0x45);
const GRID: RGBColor = RGBColor(0xE4, 0xE7, 0xEB);
const BASELINE: RGBColor = RGBColor(0x9A, 0xA1, 0xAA);
const IN_MEMORY: &str = "drawing into memory cannot fail";
const FONT: &str = "sans-serif";
/// The dots of a PNG for each pixel of the SVG: 300 to the inch across a page.
const DOTS: i32 = 3;

/// It is drawn on in pixels of the SVG, each of which is `scale` of the backend's.
pub struct Canvas<B> {
    backend: B,
    scale: i32,
}

/// A picture on white. The backend escapes all text.
pub fn picture(width: i32, height: i32, draw: impl FnOnce(&mut Canvas<SVGBackend>)) -> String {
    let mut svg = String::new();
    let backend = SVGBackend::with_string(&mut svg, (width as u32, height as u32));
    let mut canvas = Canvas { backend, scale: 1 };
    canvas.block((0, 0), (width, height), WHITE);
    draw(&mut canvas);
    canvas.backend.present().expect(IN_MEMORY);
    drop(canvas);
    svg
}

/// The same as a PNG file, in a font that the program carries. The backend does not smooth edges, so
/// it draws at twice the size.
pub fn png(width: i32, height: i32, draw: impl FnOnce(&mut Canvas<BitMapBackend>)) -> Vec<u8> {
    let registered = register_font(FONT, FontStyle::Normal, dejavu::sans::regular());
    assert!(registered.is_ok(), "the font is sound");
    let [across, down] = [width, height].map(|side| (side * DOTS) as usize);
    let mut large = vec![[255u8; 3]; 4 * across * down];
    let size = (2 * across as u32, 2 * down as u32);
    let backend = BitMapBackend::with_buffer(large.as_flattened_mut(), size);
    draw(&mut Canvas { backend, scale: 2 * DOTS });
    let mean_of_four = |byte: usize| {
        let (row, column) = (byte / 3 / across, byte / 3 % across);
        let corner = 4 * across * row + 2 * column;
        let four = [0, 1, 2 * across, 2 * across + 1].map(|step| large[corner + step][byte % 3]);
        (four.map(u16::from).iter().sum::<u16>() / 4) as u8
    };
    let (pixels, mut file): (Vec<u8>, _) =
        ((0..3 * across * down).map(mean_of_four).collect(), Vec::new());
    let mut encoder = png::Encoder::new(&mut file, across as u32, down as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels))
        .expect(IN_MEMORY);
    file
}

/// A name of at most `most` characters. Paths differ at their ends, so the middle goes.
fn shortened(name: &str, most: usize) -> String {
    // XML has no way to write most control characters, or these two.
    let is_no_text = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let letters: Vec<char> = name.replace(is_no_text, " ").chars().collect();
    if letters.len() <= most {
        return letters.into_iter().collect();
    }
    let head = most / 3;
    let tail = &letters[letters.len() - (most - head - 1)..];
    letters[..head].iter().chain(&['…']).chain(tail).collect()
}

impl<B: DrawingBackend> Canvas<B> {
    fn dot(&self, (x, y): Pixel) -> Pixel {
        (x * self.scale, y * self.scale)
    }

    pub fn block(&mut self, top_left: Pixel, bottom_right: Pixel, colour: impl Color) {
        self.backend
            .draw_rect(self.dot(top_left), self.dot(bottom_right), &colour.filled(), true)
            .expect(IN_MEMORY);
    }

    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = Pixel>,
        colour: impl Color,
        width: u32,
    ) {
        let mut points: Vec<Pixel> = points.into_iter().map(|point| self.dot(point)).collect();
        // A long log has far more rows than the picture has pixels.
        points.dedup();
        let style = colour.stroke_width(width * self.scale as u32);
        if self.scale == 1 {
            return self.backend.draw_path(points, &style).expect(IN_MEMORY);
        }
        // A bitmap's thick path has holes where it turns sharply.
        for ends in points.windows(2) {
            self.backend.draw_line(ends[0], ends[1], &style).expect(IN_MEMORY);
            self.backend
                .draw_circle(ends[1], style.stroke_width / 2, &colour.filled(), true)
                .expect(IN_MEMORY);
        }
    }

    pub fn area(&mut self, corners: impl IntoIterator<Item = Pixel>, colour: impl Color) {
        let corners: Vec<Pixel> = corners.into_iter().map(|corner| self.dot(corner)).collect();
        self.backend.fill_polygon(corners, &colour.filled()).expect(IN_MEMORY);
    }

    /// An upright interval with a cap at each end.
    pub fn whisker(&mut self, low: Pixel, high: Pixel, look: Look) {
        let cap = |(x, y): Pixel| [(x, y), (x - 3, y), (x + 3, y), (x, y)];
        self.line(cap(low).into_iter().chain(cap(high)), look.colour().mix(0.6), 1);
    }

    pub fn marker(&mut self, (x, y): Pixel, look: Look) {
        let colour = look.colour();
        match look.outline() {
            Some(corners) => self.area(corners.iter().map(|(dx, dy)| (x + dx, y + dy)), colour),
            None => self
                .backend
                .draw_circle(self.dot((x, y)), 4 * self.scale as u32, &colour.filled(), true)
                .expect(IN_MEMORY),
        }
    }

    fn text(&mut self, text: &str, at: Pixel, anchor: HPos) {
        let style =
            (FONT, 16 * self.scale).into_font().color(&INK).pos(Pos::new(anchor, VPos::Center));
        self.backend.draw_text(text, &style, self.dot(at)).expect(IN_MEMORY);
    }

    /// A marker and its name, within `width` pixels.
    pub fn key(&mut self, name: &str, look: Look, (x, y): Pixel, width: i32) {
        self.marker((x + 6, y), look);
        self.text(&shortened(name, (width / 8) as usize), (x + 17, y), HPos::Left);
    }
}

/// The part of a picture that holds the data.
pub struct Frame {
    pub left: i32,
    pub right: i32,
    pub top: i32,
    pub bottom: i32,
    pub x: Axis,
    pub y: Axis,
}

impl Frame {
    /// The height of the labels under a frame.
    pub const FOOT: i32 = 46;

    /// Fills a picture of this size, less the room for labels.
    pub fn new(width: i32, height: i32, x: Axis, y: Axis) -> Frame {
        let longest = y.ticks.iter().map(|(_, label)| label.chars().count() as i32).max();
        let (left, top) = longest.map_or((20, 4), |letters| (10 + 9 * letters.max(4), 34));
        Frame { left, right: width - 20, top, bottom: height - Frame::FOOT, x, y }
    }

    pub fn pixel(&self, x: f64, y: f64) -> Pixel {
        let between =
            |from: i32, to: i32, share: f64| from + (f64::from(to - from) * share).round() as i32;
        (
            between(self.left, self.right, self.x.place(x)),
            between(self.bottom, self.top, self.y.place(y)),
        )
    }

    /// The grid and the labels. The upright axis is named above it, so that no text is turned.
    pub fn draw(&self, canvas: &mut Canvas<impl DrawingBackend>, x_title: &str, y_title: &str) {
        for (value, label) in &self.x.ticks {
            let (x, _) = self.pixel(*value, 0.0);
            canvas.line([(x, self.top), (x, self.bottom)], GRID, 1);
            canvas.text(label, (x, self.bottom + 15), HPos::Center);
        }
        for (value, label) in &self.y.ticks {
            let (_, y) = self.pixel(0.0, *value);
            canvas.line([(self.left, y), (self.right, y)], GRID, 1);
            canvas.text(label, (self.left - 7, y), HPos::Right);
        }
        canvas.line([(self.left, self.bottom), (self.right, self.bottom)], BASELINE, 1);
        let middle = (self.left + self.right) / 2;
        canvas.text(&self.x.title(x_title), (middle, self.bottom + 35), HPos::Center);
        canvas.text(&self.y.title(y_title), (4, 12), HPos::Left);
    }
}

#[test]
fn long_names_lose_their_middle() {
    assert_eq!(shortened("runs/a", 12), "runs/a");
    assert_eq!(shortened("runs/ééééééééé/seed-12", 12), "runs…seed-12");
}
