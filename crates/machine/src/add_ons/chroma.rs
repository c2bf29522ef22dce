//! The Chroma 81 colour interface. It watches the ULA fetch each cell, and looks its ink and paper
//! up in RAM at C000: by character and pixel row, or at the cell's own address.

use serde::{Deserialize, Serialize};

use super::{AddOn, Wires};
use crate::memory::SIZE;
use crate::video::wide_index;

const COLOUR_ON: u8 = 0x20;
const BY_ADDRESS: u8 = 0x10;
const BORDER: u8 = 0x0F;
const COLOUR_TABLE: usize = 0xC000;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chroma {
    control: u8,
}

impl Chroma {
    pub const PORT: u16 = 0x7FEF;

    pub fn is_on(self) -> bool {
        self.control & COLOUR_ON != 0
    }

    /// Paper and ink for one pixel row of the cell that was fetched from `address`.
    #[inline(always)]
    pub fn attribute(self, memory: &[u8; SIZE], address: u16, code: u8, row: usize) -> u8 {
        if self.control & BY_ADDRESS != 0 {
            memory[usize::from(address)]
        } else {
            memory[COLOUR_TABLE + 8 * wide_index(code) + row]
        }
    }
}

impl AddOn for Chroma {
    /// Bit 5 low says that colour is available.
    fn input(&mut self, port: u16, _wires: &mut Wires) -> Option<u8> {
        (port == Self::PORT).then_some(!COLOUR_ON)
    }

    fn output(&mut self, port: u16, value: u8, wires: &mut Wires) {
        if port == Self::PORT {
            self.control = value;
            let border = self.is_on().then_some(value & BORDER);
            wires.ula.set_border(wires.now, border);
        }
    }
}
