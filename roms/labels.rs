//! Addresses in the firmware. Written by build.sh.

/// Just after the port read with which LOAD starts to search; DE is the wanted name.
pub const LOAD_LISTEN: u16 = 0x06D7;

/// Just after the port read in SAVE's opening silence; DE is the name.
pub const SAVE_LISTEN: u16 = 0x1C90;

/// The start of the loop in which the editor and INPUT wait for a key.
pub const KEY_WAIT: u16 = 0x19B7;

/// The first address past that loop.
pub const KEY_WAIT_END: u16 = 0x19C4;
