//! The colour and the marker that stand for an agent.

use plotters::style::RGBColor;

/// Okabe and Ito's colour-blind-safe palette, without the yellow that vanishes on white.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x56, 0xB4, 0xE9),
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0x33, 0x33, 0x33),
];

/// Corners, in pixels from the centre: a square, two triangles and a diamond.
const OUTLINES: [&[(i32, i32)]; 4] = [
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -5), (5, 4), (-5, 4)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(-5, -4), (5, -4), (0, 5)],
];

/// The look of the nth agent. Seven colours and five markers repeat together only after 35.
#[derive(Clone, Copy)]
pub struct Look(pub usize);

impl Look {
    pub fn colour(self) -> RGBColor {
        COLOURS[self.0 % COLOURS.len()]
    }

    /// The marker's corners; `None` for a disc.
    pub fn outline(self) -> Option<&'static [(i32, i32)]> {
        (self.0 % (OUTLINES.len() + 1)).checked_sub(1).map(|nth| OUTLINES[nth])
    }
}
