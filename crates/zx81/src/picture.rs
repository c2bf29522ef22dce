//! Frames as PNG files.

use std::io::Cursor;

use anyhow::{Context, Result};
use zx81_machine::{Image, PALETTE};

/// Red, green and blue for each pixel, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
}

/// The PNG file of a frame, one pixel a pixel.
pub fn frame_png(image: &Image) -> Vec<u8> {
    Picture::from(image).to_png()
}

impl From<&Image> for Picture {
    fn from(image: &Image) -> Self {
        let colour = |&index: &u8| PALETTE[usize::from(index)];
        Self {
            width: image.width,
            height: image.height,
            pixels: image.pixels.iter().map(colour).collect(),
        }
    }
}

impl Picture {
    /// The same picture always gives the same bytes. It must not be empty.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()))
            .expect("the pixels fill the picture, and memory takes any write");
        file
    }

    /// Reads a PNG of any colour type and depth, as optimisers leave them. Transparency is ignored.
    pub fn from_png(file: &[u8]) -> Result<Self> {
        const LARGEST: usize = 64 << 20;
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().context("not a PNG file")?;
        let size = reader.output_buffer_size().filter(|&size| size <= LARGEST);
        let mut samples = vec![0; size.context("the picture is far too large for a frame")?];
        let info = reader.next_frame(&mut samples).context("damaged PNG")?;
        let colour = |pixel: &[u8]| match *pixel {
            [red, green, blue, ..] => [red, green, blue],
            _ => [pixel[0]; 3],
        };
        let pixels = samples[..info.buffer_size()].chunks(info.color_type.samples());
        Ok(Self {
            width: info.width as usize,
            height: info.height as usize,
            pixels: pixels.map(colour).collect(),
        })
    }
}
