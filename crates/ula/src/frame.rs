//! A finished frame, cropped to what a viewer sees.

use crate::Standard;
use crate::raster::Raster;
use crate::standard::HSYNC;

/// Red, green and blue for each colour index, whose bits are bright, green, red and blue from the
/// top. A monochrome picture uses only 0 and 15.
pub const PALETTE: [[u8; 3]; 16] = {
    let mut palette = [[0; 3]; 16];
    let mut index = 0;
    while index < 16 {
        let level = if index & 8 == 0 { 0xC0 } else { 0xFF };
        palette[index as usize] = [
            (index >> 1 & 1) * level,
            (index >> 2 & 1) * level,
            (index & 1) * level,
        ];
        index += 1;
    }
    palette
};

/// Pixels from the start of HSYNC to the text area of the usual display.
const TEXT_LEFT: usize = 110;
/// The scan lines of the usual display that are neither text nor margin.
const SYNC_LINES: usize = 6;
const TEXT_WIDTH: usize = 256;

/// How much of the raster to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// 320 x 240, with the text area at (32, 24).
    #[default]
    Normal,
    /// The whole of each line after HSYNC: 384 x 296 at 50 Hz and 384 x 248 at 60 Hz.
    Overscan,
}

impl View {
    /// Width and height in pixels.
    pub const fn size(self, standard: Standard) -> (usize, usize) {
        match (self, standard) {
            (Self::Normal, _) => (320, 240),
            (Self::Overscan, Standard::Hz50) => (384, 296),
            (Self::Overscan, Standard::Hz60) => (384, 248),
        }
    }
}

/// Rows of indices into [`PALETTE`], one a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
}

/// One whole frame, as the beam drew it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Frame<'a> {
    raster: &'a Raster,
    standard: Standard,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(raster: &'a Raster, standard: Standard) -> Self {
        Self { raster, standard }
    }

    pub fn image(&self, view: View) -> Image {
        let (width, height) = view.size(self.standard);
        let left = match view {
            View::Normal => TEXT_LEFT - (width - TEXT_WIDTH) / 2,
            View::Overscan => 2 * HSYNC as usize,
        };
        let top = (self.standard.lines() as usize - SYNC_LINES - height) / 2;
        let mut pixels = vec![0; width * height];
        for (row, pixels) in (top..).zip(pixels.chunks_exact_mut(width)) {
            self.raster.read_row(row, left, pixels);
        }
        Image {
            width,
            height,
            pixels,
        }
    }
}
