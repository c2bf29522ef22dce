//! The size of BASIC's screen, in cells.

pub const ROWS: usize = 24;
pub const COLUMNS: usize = 32;

/// A display file with every row full: a NEWLINE, then each row and its NEWLINE.
pub const FULL_DISPLAY_LEN: usize = 1 + ROWS * (COLUMNS + 1);
