//! What the ULA reads during the refresh half of a forced NOP, which is what makes a display mode.

use zx81_ula::character_pattern;

use crate::board::Board;
use crate::{ROM_LEN, Ram};

/// Opcode fetches at C000-FFFF see 4000-7FFF, whatever RAM is there for data.
#[inline(always)]
pub(crate) fn display_address(address: u16) -> u16 {
    if address >= 0xC000 {
        address & 0x7FFF
    } else {
        address
    }
}

/// The Quicksilva board's 128 characters.
const QS_CHARACTERS: usize = 0x8400;

enum Patterns {
    /// A character set at this address: 64 patterns, or 128 if bit 7 of the code counts.
    Characters { base: usize, with_bit_7: bool },
    /// WRX: the byte at I:R itself.
    Bitmap,
    /// Nothing answers, and the data bus floats high.
    Floating,
}

impl Board {
    #[inline(always)]
    fn patterns(&self, i: u8) -> Patterns {
        let fitted = &self.config.fitted;
        let page = u16::from(i) << 8;
        let set = usize::from(page & 0xFE00);
        let characters = |base, with_bit_7| Patterns::Characters { base, with_bit_7 };
        if !self.memory.is_ram(page) {
            return if fitted.qs {
                characters(QS_CHARACTERS, true)
            } else {
                characters(set, false)
            };
        }
        match i {
            0x20..=0x3F if fitted.chr128 && i & 1 != 0 => characters(set & 0xFC00, true),
            0x20..=0x3F if !fitted.wrx => characters(set, false),
            // The internal RAM needs no modification.
            _ if fitted.wrx || self.config.ram <= Ram::K2 => Patterns::Bitmap,
            _ => Patterns::Floating,
        }
    }

    /// One forced NOP, which starts now.
    #[inline(never)]
    pub fn show_cell(&mut self, address: u16, refresh: u16) {
        let (row, _) = self.ula.begin_cells(self.now);
        self.show_cells(address, 1, refresh, row);
    }

    /// `count` forced NOPs that start now, at `address`, within one row of the characters.
    #[inline(always)]
    pub fn show_cells(&mut self, address: u16, count: usize, refresh: u16, row: u8) {
        let memory = self.memory.bytes();
        let codes = &memory[display_address(address).into()..][..count];
        if usize::from(refresh) < ROM_LEN
            && !self.config.fitted.qs
            && let Ok(whole_row) = codes.try_into()
        {
            let set = usize::from(refresh & 0xFE00);
            let pixels = self.text_cache.line(address, whole_row, memory, set, row);
            self.ula.show_pixels(self.now, pixels);
        } else {
            self.look_up_cells(address, count, refresh, row);
        }
    }

    #[inline(never)]
    fn look_up_cells(&mut self, address: u16, count: usize, refresh: u16, row: u8) {
        let [i, r] = refresh.to_be_bytes();
        let patterns = self.patterns(i);
        let (ula, now, memory) = (&mut self.ula, self.now, self.memory.bytes());
        let codes = &memory[display_address(address).into()..][..count];
        match patterns {
            Patterns::Characters {
                base,
                with_bit_7: false,
            } => {
                ula.show_cells(now, codes, character_pattern(memory, base, row));
            }
            Patterns::Characters {
                base,
                with_bit_7: true,
            } => {
                let set = &memory[base + usize::from(row)..][..128 * 8 - 7];
                ula.show_cells(now, codes, |_, code| set[wide_index(code) * 8]);
            }
            Patterns::Bitmap => {
                let bitmap = &memory[usize::from(refresh & 0xFF80)..][..0x80];
                ula.show_cells(now, codes, |index, _| {
                    bitmap[(usize::from(r) + index) & 0x7F]
                });
            }
            Patterns::Floating => ula.show_cells(now, codes, |_, _| 0xFF),
        }
    }
}

/// A code's place among 128 characters, where the inverse ones follow the normal ones.
#[inline(always)]
fn wide_index(code: u8) -> usize {
    usize::from((code & 0x3F) | (code & 0x80) >> 1)
}
