//! Noticing that a program needs Sinclair's own bytes, which the firmware does not have.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::{Event, Machine};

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
    /// Scan lines of this frame that were drawn from ROM code, and how the last one was.
    lines: u32,
    i: u8,
    has_own_driver: bool,
    /// Frames in a row that had such lines.
    frames: u32,
}

impl RomWatch {
    pub fn see_line_of_code(&mut self, i: u8, has_own_driver: bool) {
        self.lines = self.lines.saturating_add(1);
        (self.i, self.has_own_driver) = (i, has_own_driver);
    }
}

impl Board {
    pub fn look_for_pseudo_hi_res(&mut self) {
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
    /// Why the program cannot run on the firmware, once [`Event::NeedsSinclairRom`] has said so.
    pub fn needs_sinclair_rom(&self) -> Option<Need> {
        self.board.rom_watch.need
    }
}
