//! Devices on the edge connector that answer ports or addresses. Add-ons that are only memory are
//! in [`crate::memory`], and the display modes that they make are in [`crate::video`].

mod ay;
mod chroma;
mod printer;

use serde::{Deserialize, Serialize};
use zx81_ula::Ula;

use crate::Fitted;
use crate::board::Board;
use crate::sound::Sound;
pub(crate) use ay::{QsSound, ZonX};
pub(crate) use chroma::Chroma;
pub(crate) use printer::Printer;

/// What an add-on can act on.
pub(crate) struct Wires<'a> {
    pub now: u64,
    pub ula: &'a mut Ula,
    pub sound: &'a mut Sound,
}

/// A device sees each access that is not plainly the ULA's or the RAM's, and decodes it itself.
pub(crate) trait AddOn {
    /// The byte that it drives in a port read, if any.
    fn input(&mut self, _port: u16, _wires: &mut Wires) -> Option<u8> {
        None
    }

    fn output(&mut self, _port: u16, _value: u8, _wires: &mut Wires) {}

    /// A memory write, in a page that [`Board::set_traps`] lists.
    fn write(&mut self, _address: u16, _value: u8, _wires: &mut Wires) {}
}

/// Every device, each as it is at power-on until it is fitted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AddOns {
    pub chroma: Chroma,
    pub zonx: ZonX,
    pub qs_sound: QsSound,
    pub printer: Printer,
}

impl AddOns {
    fn fitted(&mut self, fitted: Fitted) -> impl Iterator<Item = &mut dyn AddOn> {
        let all: [(bool, &mut dyn AddOn); 4] = [
            (fitted.chroma, &mut self.chroma),
            (fitted.zonx, &mut self.zonx),
            (fitted.qs_sound, &mut self.qs_sound),
            (fitted.printer, &mut self.printer),
        ];
        all.into_iter()
            .filter_map(|(is_fitted, add_on)| is_fitted.then_some(add_on))
    }

    /// Whether deserialised devices can go on from `now`.
    pub fn is_consistent(&self, now: u64) -> bool {
        self.printer.is_consistent(now)
    }
}

/// FD, FE and FF, which the ROM uses on every frame, reach no add-on.
#[inline(always)]
pub(crate) fn is_expansion_port(port: u16) -> bool {
    (port as u8) < 0xFD
}

impl Board {
    fn for_each_add_on(&mut self, now: u64, mut access: impl FnMut(&mut dyn AddOn, &mut Wires)) {
        let mut wires = Wires {
            now,
            ula: &mut self.ula,
            sound: &mut self.sound,
        };
        for add_on in self.add_ons.fitted(self.config.fitted) {
            access(add_on, &mut wires);
        }
    }

    #[cold]
    pub fn add_on_input(&mut self, now: u64, port: u16) -> u8 {
        self.notice_port(port, None);
        let mut bus = 0xFF;
        self.for_each_add_on(now, |add_on, wires| {
            bus &= add_on.input(port, wires).unwrap_or(0xFF);
        });
        bus
    }

    #[cold]
    pub fn add_on_output(&mut self, now: u64, port: u16, value: u8) {
        self.notice_port(port, Some(value));
        self.for_each_add_on(now, |add_on, wires| add_on.output(port, value, wires));
    }

    pub fn add_on_write(&mut self, address: u16, value: u8) {
        self.for_each_add_on(self.now, |add_on, wires| {
            add_on.write(address, value, wires);
        });
    }
}
