//! The built-in firmware.

pub const IMAGE: &[u8; 8192] = &[0; 8192];
pub const LOAD_LISTEN: u16 = 0;
pub const SAVE_LISTEN: u16 = 0;
pub const KEY_WAIT: u16 = 0;
pub const KEY_WAIT_END: u16 = 0;
