//! Addresses of the system variables, under the names that the ZX81's manual gives them.

/// The report code less one; 255 while there is no report.
pub const ERR_NR: u16 = 0x4000;
pub const FLAGS: u16 = 0x4001;
/// Where the machine stack ends and the GOSUB stack begins.
pub const ERR_SP: u16 = 0x4002;
/// The first byte above BASIC's memory.
pub const RAMTOP: u16 = 0x4004;
/// The cursor's mode.
pub const MODE: u16 = 0x4006;
/// The number of the line being run.
pub const PPC: u16 = 0x4007;
/// The first byte that SAVE writes.
pub const VERSN: u16 = 0x4009;
/// The number of the line that has the program cursor.
pub const E_PPC: u16 = 0x400A;
/// The display file, which is where the program ends.
pub const D_FILE: u16 = 0x400C;
/// The PRINT position in the display file.
pub const DF_CC: u16 = 0x400E;
pub const VARS: u16 = 0x4010;
/// The variable being assigned.
pub const DEST: u16 = 0x4012;
/// The edit line, which is where a saved program ends.
pub const E_LINE: u16 = 0x4014;
/// The next character to interpret.
pub const CH_ADD: u16 = 0x4016;
/// The place of a syntax error.
pub const X_PTR: u16 = 0x4018;
pub const STKBOT: u16 = 0x401A;
pub const STKEND: u16 = 0x401C;
pub const BERG: u16 = 0x401E;
/// The calculator's memories.
pub const MEM: u16 = 0x401F;
/// The number of lines in the lower part of the screen.
pub const DF_SZ: u16 = 0x4022;
/// The top line of an automatic listing.
pub const S_TOP: u16 = 0x4023;
pub const LAST_K: u16 = 0x4025;
pub const DEBOUNCE: u16 = 0x4027;
/// Blank lines above and below the picture: 55 at 50 Hz, 31 at 60 Hz.
pub const MARGIN: u16 = 0x4028;
/// The next line to run. A loaded program starts itself if this points at a line.
pub const NXTLIN: u16 = 0x4029;
/// The line that CONT goes to.
pub const OLDPPC: u16 = 0x402B;
pub const FLAGX: u16 = 0x402D;
/// The bit of [`FLAGX`] that is set during INPUT.
pub const IN_INPUT: u8 = 0x20;
pub const STRLEN: u16 = 0x402E;
pub const T_ADDR: u16 = 0x4030;
pub const SEED: u16 = 0x4032;
/// Counts down once a frame.
pub const FRAMES: u16 = 0x4034;
pub const COORDS: u16 = 0x4036;
pub const PR_CC: u16 = 0x4038;
/// The PRINT position: 33 less the column, then 24 less the line.
pub const S_POSN: u16 = 0x4039;
/// Bit 6 asks for SLOW, bit 7 is set while in SLOW, and bit 0 while a key is waiting.
pub const CDFLAG: u16 = 0x403B;
pub const PRBUFF: u16 = 0x403C;
pub const MEMBOT: u16 = 0x405D;
/// The first line of the program.
pub const PROGRAM: u16 = 0x407D;
