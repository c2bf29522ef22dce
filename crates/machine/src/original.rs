//! Noticing that a program needs Sinclair's own bytes, which the firmware does not have.

use std::fmt;

use serde::{Deserialize, Serialize};
use zx81_basic::sysvars::CH_ADD;
use zx81_roms::ENTRY_POINTS;

use crate::board::Board;
use crate::video::FONT;
use crate::{Event, Machine, ROM_LEN};

/// For each address below the font, whether the firmware does there what Sinclair's ROM does. A
/// program that calls higher up wants the ROM of some interface, which is no more use to it.
static IS_PROVIDED: [bool; FONT] = {
    let mut is_provided = [false; FONT];
    let mut index = 0;
    while index < ENTRY_POINTS.len() {
        is_provided[ENTRY_POINTS[index] as usize] = true;
        index += 1;
    }
    is_provided
};

/// The firmware's USR writes here, to no effect, as it jumps to the address in BC.
const USR_SIGN: u16 = 0x1520;

/// Fewer scan lines of ROM patterns in a frame are an accident of a display driver.
const LEAST_LINES: u32 = 32;
/// Games also point I at ROM code for a moment of noise, with the ordinary display. Pseudo hi-res
/// has a driver of its own, and is certain at once.
const FRAMES_OF_NOISE: u32 = 250;
const FRAMES_OF_DRIVER: u32 = 5;

/// Why a program cannot run on the firmware.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    /// It shows the ROM's code as pixels.
    PseudoHiRes { i: u8 },
    /// It enters the ROM where the firmware has no such routine.
    Entry { address: u16 },
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::PseudoHiRes { i } => write!(f, "it draws pseudo hi-res with I = {i:02X}h"),
            Self::Entry { address } => write!(f, "it calls the ROM at {address:04X}h"),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RomWatch {
    need: Option<Need>,
    /// This frame's first jump into the ROM other than to an entry point: from where, and to where.
    stray_entry: Option<(u16, u16)>,
    is_in_usr: bool,
    /// Scan lines of this frame that were drawn from ROM code, and how the last one was.
    lines: u32,
    i: u8,
    has_own_driver: bool,
    /// Frames in a row that had such lines.
    frames: u32,
}

impl RomWatch {
    #[inline(always)]
    pub fn see_jump(&mut self, from: u16, to: u16) {
        if usize::from(from) > ROM_LEN {
            self.see_entry(from, to);
        }
    }

    #[inline(always)]
    fn see_entry(&mut self, from: u16, to: u16) {
        if IS_PROVIDED.get(usize::from(to)) == Some(&false) {
            self.stray_entry.get_or_insert((from, to));
        }
    }

    pub fn see_line_of_code(&mut self, i: u8, has_own_driver: bool) {
        self.lines = self.lines.saturating_add(1);
        (self.i, self.has_own_driver) = (i, has_own_driver);
    }
}

impl Board {
    pub fn notice_usr(&mut self, written: u16) {
        if written == USR_SIGN && self.has_firmware {
            self.rom_watch.is_in_usr = true;
            self.stop();
        }
    }

    /// Called at the end of each frame.
    pub fn look_for_rom_needs(&mut self) {
        // A mirror of the ROM jumps to the ROM too.
        if let Some((from, address)) = self.rom_watch.stray_entry.take()
            && self.memory.is_ram(from)
        {
            self.report(Need::Entry { address });
        }
        let watch = &mut self.rom_watch;
        watch.frames = match std::mem::take(&mut watch.lines) {
            ..LEAST_LINES => 0,
            _ => watch.frames.saturating_add(1),
        };
        let enough = match watch.has_own_driver {
            true => FRAMES_OF_DRIVER,
            false => FRAMES_OF_NOISE,
        };
        if watch.frames >= enough {
            let i = watch.i;
            self.report(Need::PseudoHiRes { i });
        }
    }

    fn report(&mut self, need: Need) {
        if self.has_firmware && self.rom_watch.need.is_none() {
            self.rom_watch.need = Some(need);
            self.events.push(Event::NeedsSinclairRom(need));
        }
    }
}

impl Machine {
    #[inline]
    pub(crate) fn attend_usr(&mut self) {
        if std::mem::take(&mut self.board.rom_watch.is_in_usr) {
            let line = self.peek_word(CH_ADD);
            self.board.rom_watch.see_entry(line, self.cpu.registers.bc);
        }
    }

    /// Why the program cannot run on the firmware, once [`Event::NeedsSinclairRom`] has said so.
    pub fn needs_sinclair_rom(&self) -> Option<Need> {
        self.board.rom_watch.need
    }
}
