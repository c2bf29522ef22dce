//! Rectangles and lettering on a picture.

use std::ops::Range;

use zx81_basic::charset;
use zx81_machine::FONT;

use crate::picture::Picture;

/// The size of a letter, in pixels.
pub const LETTER: usize = 8;

pub type Colour = [u8; 3];

pub struct Canvas(Picture);

impl Canvas {
    pub fn new(width: usize, height: usize, paper: Colour) -> Self {
        Self(Picture {
            width,
            height,
            pixels: vec![paper; width * height],
        })
    }

    /// Whatever falls outside the picture is left out.
    pub fn fill(&mut self, across: Range<usize>, down: Range<usize>, colour: Colour) {
        for row in self
            .0
            .pixels
            .chunks_mut(self.0.width)
            .take(down.end)
            .skip(down.start)
        {
            row.iter_mut()
                .take(across.end)
                .skip(across.start)
                .for_each(|pixel| *pixel = colour);
        }
    }

    /// Writes as much of `text` as fits `across`, in the firmware's font.
    pub fn text(&mut self, across: Range<usize>, top: usize, text: &str, colour: Colour) {
        let cells = (0..across.len() / LETTER).map(|cell| across.start + cell * LETTER);
        for (left, letter) in cells.zip(text.chars()) {
            let code = charset::encode(letter).unwrap_or(charset::SPACE) & !charset::INVERSE;
            let rows = &zx81_roms::IMAGE[FONT + usize::from(code) * LETTER..][..LETTER];
            for (y, row) in (top..).zip(rows) {
                for x in (0..LETTER)
                    .filter(|x| row << x & 0x80 != 0)
                    .map(|x| left + x)
                {
                    self.fill(x..x + 1, y..y + 1, colour);
                }
            }
        }
    }

    pub fn to_png(&self) -> Vec<u8> {
        self.0.to_png()
    }
}
