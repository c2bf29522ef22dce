//! The built-in firmware: an independently written ZX81 ROM. `build.sh` makes it from `src/`.

mod labels;

pub use labels::{ENTRY_POINTS, KEY_WAIT, KEY_WAIT_END, LOAD_LISTEN, SAVE_LISTEN};

/// The ROM as it would go in an EPROM.
pub const IMAGE: &[u8; 8192] = include_bytes!("firmware.rom");
