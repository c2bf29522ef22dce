//! Drawing shapes and text into the window's pixels.

use std::borrow::Cow;
use std::collections::HashMap;

use ab_glyph::{Font, FontRef, ScaleFont};
use anyhow::Result;
use zx81_machine::{Image, PALETTE};

/// 0xRRGGBB.
pub type Colour = u32;

pub const BACKGROUND: Colour = 0x17181C;
pub const PANEL: Colour = 0x26282F;
pub const RAISED: Colour = 0x3B3E49;
pub const CASE: Colour = 0x08080A;
pub const BRIGHT: Colour = 0xF2F0EA;
pub const DIM: Colour = 0xA4A8B4;
pub const RED: Colour = 0xD2231E;
pub const AMBER: Colour = 0xFFC247;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    pub fn contains(self, x: f32, y: f32) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn centre(self) -> (f32, f32) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// A rectangle measured from this one's corner.
    pub fn part(self, x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::new(self.x + x, self.y + y, width, height)
    }

    pub fn grown(self, by: f32) -> Self {
        self.part(-by, -by, self.width + 2.0 * by, self.height + 2.0 * by)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    size: f32,
    colour: Colour,
    is_bold: bool,
    /// How much of the text lies to the left of the point given.
    anchor: f32,
}

impl Style {
    pub const fn new(size: f32, colour: Colour) -> Self {
        Self {
            size,
            colour,
            is_bold: false,
            anchor: 0.0,
        }
    }

    pub const fn bold(mut self) -> Self {
        self.is_bold = true;
        self
    }

    pub const fn centred(mut self) -> Self {
        self.anchor = 0.5;
        self
    }

    pub const fn right(mut self) -> Self {
        self.anchor = 1.0;
        self
    }
}

/// How shapes and text are placed: `scale` pixels to a unit, from `origin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grid {
    pub origin: (f32, f32),
    pub scale: f32,
}

impl Grid {
    /// To whole pixels, so that edges are sharp.
    pub fn to_pixels(self, area: Rect) -> Rect {
        let (x, y) = self.point(area.x, area.y);
        let (right, bottom) = self.point(area.right(), area.y + area.height);
        Rect::new(x, y, right - x, bottom - y)
    }

    fn point(self, x: f32, y: f32) -> (f32, f32) {
        let (left, top) = self.origin;
        (
            (left + x * self.scale).round(),
            (top + y * self.scale).round(),
        )
    }
}

/// The pixels that a character covers, from its place on the base line, and how fully.
type Glyph = Vec<(f32, f32, f32)>;

#[derive(Default)]
struct Surface {
    width: usize,
    pixels: Vec<Colour>,
}

pub struct Canvas {
    surface: Surface,
    pub grid: Grid,
    /// Regular and bold.
    fonts: [FontRef<'static>; 2],
    /// By character, boldness and size in pixels.
    glyphs: HashMap<(char, bool, u32), Glyph>,
}

impl Canvas {
    pub fn new() -> Result<Self> {
        Ok(Self {
            surface: Surface::default(),
            grid: Grid::default(),
            fonts: [
                FontRef::try_from_slice(dejavu::sans::regular())?,
                FontRef::try_from_slice(dejavu::sans_condensed::bold())?,
            ],
            glyphs: HashMap::new(),
        })
    }

    pub fn pixels(&self) -> &[Colour] {
        &self.surface.pixels
    }

    pub fn clear(&mut self, (width, height): (usize, usize)) {
        let surface = &mut self.surface;
        if surface.pixels.len() != width * height {
            self.glyphs.clear();
        }
        surface.width = width;
        surface.pixels.clear();
        surface.pixels.resize(width * height, BACKGROUND);
    }

    /// Draws an image in the middle of an area given in pixels, enlarged by the greatest whole
    /// number that fits. Rows that are the same in `old` are taken to be there already.
    pub fn image(&mut self, area: Rect, image: &Image, old: Option<&Image>) {
        let Surface { width, pixels } = &mut self.surface;
        let room = (area.width as usize, area.height as usize);
        let scale = (room.0 / image.width).min(room.1 / image.height).max(1);
        let left = area.x as usize + room.0.saturating_sub(scale * image.width) / 2;
        let top = area.y as usize + room.1.saturating_sub(scale * image.height) / 2;
        let colours = PALETTE.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        let mut line = vec![0; scale * image.width];
        let visible = line.len().min(width.saturating_sub(left));
        let mut old_rows = old.into_iter().flat_map(|old| old.pixels.chunks(old.width));
        for (y, row) in image.pixels.chunks(image.width).enumerate() {
            if old_rows.next() == Some(row) {
                continue;
            }
            line.clear();
            for run in row.chunk_by(|a, b| a == b) {
                line.resize(line.len() + scale * run.len(), colours[usize::from(run[0])]);
            }
            for target in pixels.chunks_mut(*width).skip(top + y * scale).take(scale) {
                target[left..left + visible].copy_from_slice(&line[..visible]);
            }
        }
    }

    /// Fills a rectangle whose corners have this radius.
    pub fn fill(&mut self, area: Rect, radius: f32, colour: Colour) {
        let area = self.grid.to_pixels(area);
        let radius = (radius * self.grid.scale).min(area.width.min(area.height) / 2.0);
        let corner = radius.ceil().min((area.width / 2.0).floor());
        for y in (0..area.height as usize).map(|y| y as f32) {
            let rise = (radius - y.min(area.height - 1.0 - y) - 0.5).max(0.0);
            let (row, right) = (area.y + y, area.right());
            self.surface
                .span(area.x + corner, right - corner, row, colour);
            for x in (0..corner as usize).map(|x| x as f32) {
                let cover = radius + 0.5 - (radius - x - 0.5).max(0.0).hypot(rise);
                self.surface.blend(area.x + x, row, colour, cover);
                self.surface.blend(right - 1.0 - x, row, colour, cover);
            }
        }
    }

    /// Writes one line, whose capitals have their middle at `y`.
    pub fn text(&mut self, (x, y): (f32, f32), text: &str, style: Style) {
        const HALF_A_CAPITAL: f32 = 0.31;
        let left = x - style.anchor * self.text_width(text, style);
        let (mut x, y) = self.grid.point(left, y + HALF_A_CAPITAL * style.size);
        let size = style.size * self.grid.scale;
        let font = self.fonts[usize::from(style.is_bold)].as_scaled(size);
        for character in text.chars() {
            let key = (character, style.is_bold, size.to_bits());
            let glyph = self.glyphs.entry(key).or_insert_with(|| {
                let mut glyph = Glyph::new();
                if let Some(outline) = font.outline_glyph(font.scaled_glyph(character)) {
                    let corner = outline.px_bounds().min;
                    outline.draw(|x, y, cover| {
                        glyph.push((corner.x + x as f32, corner.y + y as f32, cover));
                    });
                }
                glyph
            });
            for &(right, down, cover) in glyph.iter() {
                (self.surface).blend(x.round() + right, y + down, style.colour, cover);
            }
            x += font.h_advance(font.glyph_id(character));
        }
    }

    /// Breaks text into lines that fit a width.
    pub fn wrap<'a>(&self, text: &'a str, style: Style, width: f32) -> Vec<Cow<'a, str>> {
        const FEWEST_COLUMNS: usize = 20;
        let mut columns = text.len().min((2.5 * width / style.size) as usize);
        loop {
            let lines = textwrap::wrap(text, columns.max(FEWEST_COLUMNS));
            let fits = |line: &Cow<str>| self.text_width(line, style) <= width;
            if columns <= FEWEST_COLUMNS || lines.iter().all(fits) {
                return lines;
            }
            columns -= 4;
        }
    }

    pub fn text_width(&self, text: &str, style: Style) -> f32 {
        let font = self.fonts[usize::from(style.is_bold)].as_scaled(style.size);
        text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum()
    }
}

impl Surface {
    fn row(&mut self, y: f32) -> Option<&mut [Colour]> {
        let start = usize::try_from(y as isize).ok()? * self.width;
        self.pixels.get_mut(start..start + self.width)
    }

    fn span(&mut self, left: f32, right: f32, y: f32, colour: Colour) {
        let columns = left as usize..(right as usize).min(self.width);
        if let Some(span) = self.row(y).and_then(|row| row.get_mut(columns)) {
            span.fill(colour);
        }
    }

    fn blend(&mut self, x: f32, y: f32, colour: Colour, cover: f32) {
        let column = usize::try_from(x as isize).ok();
        if let Some(pixel) = self.row(y).and_then(|row| row.get_mut(column?)) {
            let cover = (cover.clamp(0.0, 1.0) * 256.0) as u32;
            let mix = |mask: u32| {
                (((colour & mask) * cover + (*pixel & mask) * (256 - cover)) >> 8) & mask
            };
            *pixel = mix(0xFF00FF) | mix(0x00FF00);
        }
    }
}
