//! A television: it starts a line at each HSYNC and a frame at the end of each long sync pulse.
//!
//! Once locked, it waits for a frame of three quarters to nine sevenths of the usual length. When no
//! VSYNC comes it runs free at the nominal rate, and then locks to the first one that does.

use serde::{Deserialize, Serialize};

use crate::raster::{Pen, Position, ROWS, Raster};
use crate::{Frame, LINE, Standard};

/// A shorter pulse is only a black dash, like the one on each line of pseudo hi-res.
const SHORTEST_VSYNC: u64 = LINE * 3 / 4;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Television {
    standard: Standard,
    /// When the beam last went back to the left.
    line_start: u64,
    /// When it last moved down a row.
    row_start: u64,
    row: usize,
    frame_start: u64,
    locked: bool,
    /// When the sync level began, and from where it has yet to be painted black.
    sync: Option<(u64, Position)>,
    border: Option<u8>,
    frames: u64,
    drawing: Raster,
    finished: Raster,
}

impl Television {
    pub(crate) fn new(standard: Standard) -> Self {
        Self {
            standard,
            line_start: 0,
            row_start: 0,
            row: 0,
            frame_start: 0,
            locked: false,
            sync: None,
            border: None,
            frames: 0,
            drawing: Raster::default(),
            finished: Raster::default(),
        }
    }

    pub(crate) fn is_consistent(&self, now: u64) -> bool {
        let sync_start = self.sync.map_or(0, |(start, _)| start);
        [
            self.line_start,
            self.row_start,
            self.frame_start,
            sync_start,
        ]
        .iter()
        .all(|&t| t <= now)
            && now < self.frame_deadline()
            && self.frames <= now
            && self.row <= ROWS
            && self.drawing.is_consistent()
            && self.finished.is_consistent()
    }

    #[inline]
    pub fn standard(&self) -> Standard {
        self.standard
    }

    /// Frames finished since power-on.
    #[inline]
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Whether the last frame was ended by VSYNC.
    pub fn is_locked(&self) -> bool {
        self.locked
    }

    /// The last whole frame.
    pub fn frame(&self) -> Frame<'_> {
        Frame::new(&self.finished, self.standard)
    }

    /// The scan line, counted from the end of VSYNC, and the T-states since its HSYNC began.
    pub fn beam(&self, now: u64) -> (usize, u64) {
        (self.row, now.saturating_sub(self.line_start))
    }

    /// When the frame ends if no VSYNC ends it sooner.
    #[inline]
    pub fn frame_deadline(&self) -> u64 {
        let nominal = self.standard.frame_length();
        self.frame_start
            + if self.locked {
                nominal * 9 / 7
            } else {
                nominal
            }
    }

    #[inline(always)]
    fn position(&self, now: u64) -> Position {
        Position::new(self.row, now - self.line_start)
    }

    /// An HSYNC at `first`, and `further` more at regular intervals.
    #[inline(always)]
    pub(crate) fn horizontal_sync(&mut self, first: u64, further: u64) {
        // A pulse that follows hard on another finds the beam no lower.
        let rows = further + u64::from(first - self.row_start >= LINE / 2);
        self.line_start = first + further * LINE;
        if rows != 0 {
            self.row_start = self.line_start;
            self.row = (self.row + rows as usize).min(ROWS);
        }
    }

    pub(crate) fn start_sync(&mut self, now: u64) {
        self.sync = Some((now, self.position(now)));
    }

    pub(crate) fn end_sync(&mut self, now: u64) {
        let Some((start, from)) = self.sync.take() else {
            return;
        };
        self.drawing.blacken(from, self.position(now));
        if now - start < SHORTEST_VSYNC {
            return;
        }
        if now - self.frame_start >= self.standard.frame_length() * 3 / 4 {
            self.finish_frame();
        } else if self.locked {
            return;
        }
        self.locked = true;
        self.start_frame(now);
    }

    pub(crate) fn free_run(&mut self, now: u64) {
        let deadline = self.frame_deadline();
        if now >= deadline {
            if let Some((_, from)) = &mut self.sync {
                self.drawing
                    .blacken(std::mem::take(from), Position::new(ROWS, 0));
            }
            self.finish_frame();
            self.locked = false;
            self.start_frame(deadline);
        }
    }

    fn finish_frame(&mut self) {
        self.drawing
            .paint_border(Position::new(ROWS, 0), self.border);
        std::mem::swap(&mut self.drawing, &mut self.finished);
        self.frames += 1;
    }

    fn start_frame(&mut self, now: u64) {
        self.drawing.clear();
        (self.frame_start, self.row) = (now, 0);
    }

    /// A pen for `cells` cells from `now` on, unless they fall outside the raster.
    #[inline(always)]
    pub(crate) fn pen(&mut self, now: u64, cells: usize) -> Option<Pen<'_>> {
        self.drawing.pen(self.position(now), cells)
    }

    pub(crate) fn colour(&mut self, now: u64, attributes: impl Iterator<Item = u8>) {
        let position = self.position(now);
        self.drawing.paint_border(position, self.border);
        self.drawing.colour(position, attributes);
    }

    pub(crate) fn set_border(&mut self, now: u64, border: Option<u8>) {
        self.drawing.paint_border(self.position(now), self.border);
        self.border = border;
    }
}
