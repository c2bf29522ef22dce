//! Automatic set-up. The machine starts as a plain 16K one, and each add-on is plugged in at the
//! moment when a program first reaches for it, so a program that never does sees no difference.

mod contents;
mod finding;
mod trial;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use zx81_basic::sysvars::{ERR_SP, RAMTOP};

use crate::add_ons::{Chroma, Printer, ZonX};
use crate::board::Board;
use crate::video::QS_CHARACTERS;
use crate::{Machine, Ram};
pub use finding::Finding;
pub use trial::{Needs, examine};

/// A font has a blank space, and at least this many bytes of ink.
const LEAST_INK: usize = 128;
/// With 3K or less, BASIC keeps the display file collapsed.
const SMALL_RAMTOP: u16 = 0x4C00;
/// Fewer bytes than this in new RAM may have got there by accident.
const LEAST_USE: usize = 32;
const LOW_RAM: Range<usize> = 0x2000..0x4000;
const HIGH_RAM: Range<usize> = 0x8000..0xC000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Setup {
    findings: Vec<Finding>,
    /// The last frame whose end has been dealt with.
    frame: u64,
    /// The only writes above 7FFF so far lie within the Quicksilva board's RAM.
    may_be_qs: bool,
    /// A driver of the program's own has drawn characters from RAM, so its blank rows are no bitmap.
    pub draws_characters: bool,
}

impl Board {
    /// Plugs in what a program needs, if the user has left that open.
    pub fn find(&mut self, finding: Finding) {
        let is_known = self
            .setup
            .findings
            .iter()
            .any(|&known| finding.repeats(known));
        if !is_known {
            self.replace_guess(|_| false, finding);
        }
    }

    /// Whether code can run at 8000-BFFF.
    pub fn has_m1not(&self) -> bool {
        self.config.ram >= Ram::K32 && !self.setup.findings.contains(&Finding::HighDisplay)
    }

    /// A port is about to be read, or written with a value.
    pub fn notice_port(&mut self, port: u16, written: Option<u8>) {
        if port == Chroma::PORT {
            self.find(Finding::Chroma);
        } else if written.is_some_and(|value| ZonX::is_addressed(port, value)) {
            self.find(Finding::ZonX { port: port as u8 });
        } else if port as u8 == Printer::PORT {
            self.find(Finding::Printer);
        }
    }

    /// Whether a write to the mirror at C000-FFFF may want RAM of its own, which it does only once
    /// the program has shown that it expects more than 16K.
    pub fn awaits_top_ram(&self) -> bool {
        self.config.can_grow() && self.config.ram == Ram::K32 && !self.config.fitted.chroma
    }

    /// An address outside ordinary RAM is about to be written.
    pub fn notice_write(&mut self, address: u16) {
        let high_ram = |ram| Finding::HighRam { ram, address };
        match address {
            0xC000.. if self.awaits_top_ram() && !self.has_stray_high_ram() => {
                self.find(high_ram(Ram::K48))
            }
            0x2000..0x4000 if !self.memory.is_ram(address) => {
                self.find(Finding::LowRam { address })
            }
            0x8000..0xC000 if self.config.ram == Ram::K16 && !self.is_qs_ram(address) => {
                let may_be_qs = QS_CHARACTERS.contains(&address.into());
                if self.config.can_grow() {
                    self.setup.may_be_qs = may_be_qs && self.config.automatic.add_ons;
                    self.replace_guess(|guess| guess == Finding::QsCharacters, high_ram(Ram::K32));
                } else if may_be_qs {
                    self.find(Finding::QsCharacters);
                }
            }
            _ => {}
        }
    }

    /// Many games write to the ROM's mirrors by accident. RAM that is meant is either probed at the
    /// edge of a page or put to some use.
    fn is_stray(&self, finding: Finding) -> bool {
        let (address, range) = match finding {
            Finding::LowRam { address } => (address, LOW_RAM),
            Finding::HighRam {
                ram: Ram::K32,
                address,
            } => (address, HIGH_RAM),
            _ => return false,
        };
        !matches!(address as u8, 0x00 | 0xFF) && self.ink(range) < LEAST_USE
    }

    fn has_stray_high_ram(&self) -> bool {
        let findings = self.setup.findings.iter();
        let mut high_ram = findings.filter(|finding| matches!(finding, Finding::HighRam { .. }));
        high_ram.any(|&finding| self.is_stray(finding))
    }

    /// How many of these bytes are not zero, as all were when the RAM was fitted.
    fn ink(&self, range: Range<usize>) -> usize {
        let bytes = &self.memory.bytes()[range];
        bytes.iter().filter(|&&byte| byte != 0).count()
    }

    fn is_qs_ram(&self, address: u16) -> bool {
        self.config.fitted.qs && QS_CHARACTERS.contains(&address.into())
    }

    /// Acts on a finding, taking back a wrong guess between the character board and more RAM.
    fn replace_guess(&mut self, is_wrong: impl Fn(Finding) -> bool, finding: Finding) {
        let (mut config, findings) = (self.config, &mut self.setup.findings);
        for guess in findings.extract_if(.., |guess| is_wrong(*guess)) {
            match guess {
                Finding::QsCharacters => config.fitted.qs = false,
                _ => config.ram = Ram::K16,
            }
        }
        if finding.apply(&mut config) {
            findings.push(finding);
            self.refit(config);
        }
    }

    /// The Quicksilva board has a switch and no port, so it shows only as a font at 8400.
    fn look_for_qs_font(&mut self) {
        if !self.setup.may_be_qs {
            return;
        }
        let font = self.ink(QS_CHARACTERS);
        let has_space = self.ink(QS_CHARACTERS.start..QS_CHARACTERS.start + 8) == 0;
        self.setup.may_be_qs = self.config.ram == Ram::K32 && self.ink(HIGH_RAM) == font;
        if self.setup.may_be_qs && has_space && font >= LEAST_INK {
            self.setup.may_be_qs = false;
            let is_ram = |guess| matches!(guess, Finding::HighRam { .. });
            self.replace_guess(is_ram, Finding::QsCharacters);
        }
    }
}

impl Machine {
    /// What the program has been found to need so far, and why.
    pub fn findings(&self) -> Vec<Finding> {
        let findings = self.board.setup.findings.iter().copied();
        findings
            .filter(|&finding| !self.board.is_stray(finding))
            .collect()
    }

    /// Called whenever the run loop stops. Most of it waits for the end of a frame.
    #[inline]
    pub(crate) fn attend_add_ons(&mut self) {
        self.attend_usr();
        if self.board.setup.frame != self.frames() {
            self.board.setup.frame = self.frames();
            self.board.look_for_qs_font();
            self.board.look_for_rom_needs();
            self.attend_printer();
        }
    }

    /// Fits what a program's bytes call for.
    pub(crate) fn fit_for(&mut self, program: &[u8]) {
        contents::needs(program).for_each(|finding| self.board.find(finding));
    }

    /// As [`fit_for`](Self::fit_for), during LOAD. If the program needs more RAM than BASIC has, or
    /// less, RAMTOP and the stack move; returns what that adds to SP.
    pub(crate) fn make_room_for(&mut self, program: &[u8]) -> u16 {
        self.fit_for(program);
        if !self.config().can_grow() {
            return 0;
        }
        let findings = &mut self.board.setup.findings;
        let was_small = findings.contains(&Finding::CollapsedDisplay);
        findings.retain(|&finding| finding != Finding::CollapsedDisplay);
        let is_untouched = was_small || self.peek_word(RAMTOP) == Ram::K16.top();
        if is_untouched && trial::needs_collapsed_display(program, &self.rom) {
            self.board.find(Finding::CollapsedDisplay);
            self.move_ramtop(SMALL_RAMTOP)
        } else if was_small || contents::size(program).is_some() {
            self.move_ramtop(self.config().ram.top())
        } else {
            0
        }
    }

    fn move_ramtop(&mut self, new_top: u16) -> u16 {
        let (sp, top) = (self.cpu.registers.sp, self.peek_word(RAMTOP));
        let Some(stack) = self.memory().get(sp.into()..top.into()).map(<[u8]>::to_vec) else {
            return 0;
        };
        let rise = new_top.wrapping_sub(top);
        self.cpu.registers.sp = sp.wrapping_add(rise);
        self.poke_bytes(sp.wrapping_add(rise), &stack);
        for pointer in [ERR_SP, RAMTOP] {
            let moved = self.peek_word(pointer).wrapping_add(rise);
            self.poke_bytes(pointer, &moved.to_le_bytes());
        }
        rise
    }
}
