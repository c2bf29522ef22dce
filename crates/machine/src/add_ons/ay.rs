//! The two sound boards, each an AY-3-891x. Only the registers are here, being all that a program
//! can see; the tones are made in [`crate::sound`], when somebody listens.

use serde::{Deserialize, Serialize};

use super::{AddOn, Wires};
use crate::sound::{Change, Chip};

/// The bits that each register has.
const WIDTHS: [u8; 16] = [
    0xFF, 0x0F, 0xFF, 0x0F, 0xFF, 0x0F, 0x1F, 0xFF, 0x1F, 0x1F, 0x1F, 0xFF, 0xFF, 0x0F, 0xFF, 0xFF,
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ay {
    /// Above 15, the chip is not listening.
    selected: u8,
    pub registers: [u8; WIDTHS.len()],
}

impl Ay {
    fn write(&mut self, chip: Chip, value: u8, wires: &mut Wires) {
        let register = self.selected;
        if let Some(width) = WIDTHS.get(usize::from(register)) {
            let value = value & width;
            self.registers[usize::from(register)] = value;
            wires
                .sound
                .hear(wires.now, Change::Register(chip, register, value));
        }
    }
}

/// Bi-Pak's ZON-X: A0 to A3 high reach it, and A7 chooses between the register number and the data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ZonX(pub Ay);

impl ZonX {
    /// Whether this is how programs choose a register, rather than a stray OUT.
    pub fn is_addressed(port: u16, value: u8) -> bool {
        matches!(port as u8, 0xCF | 0xDF) && usize::from(value) < WIDTHS.len()
    }

    /// EF is left to the Chroma 81.
    fn is_register_port(port: u16) -> bool {
        port & 0x8F == 0x8F && (port as u8) < 0xEF
    }
}

impl AddOn for ZonX {
    fn input(&mut self, port: u16, _wires: &mut Wires) -> Option<u8> {
        let value = self.0.registers.get(usize::from(self.0.selected));
        value.copied().filter(|_| Self::is_register_port(port))
    }

    fn output(&mut self, port: u16, value: u8, wires: &mut Wires) {
        if Self::is_register_port(port) {
            self.0.selected = value;
        } else if port & 0x8F == 0x0F {
            self.0.write(Chip::ZonX, value, wires);
        }
    }
}

/// Quicksilva's sound board, which listens to writes to the last two bytes of a 16K RAM.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct QsSound(pub Ay);

impl QsSound {
    pub const REGISTER: u16 = 0x7FFF;
    pub const DATA: u16 = 0x7FFE;
}

impl AddOn for QsSound {
    fn write(&mut self, address: u16, value: u8, wires: &mut Wires) {
        match address {
            Self::REGISTER => self.0.selected = value,
            Self::DATA => self.0.write(Chip::Quicksilva, value, wires),
            _ => {}
        }
    }
}
