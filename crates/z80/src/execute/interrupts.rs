//! The responses to NMI and INT.

use super::Executor;
use crate::Bus;
use crate::alu::PARITY;

const NMI_HANDLER: u16 = 0x0066;
const MODE_1_HANDLER: u16 = 0x0038;

impl<B: Bus> Executor<'_, B> {
    #[inline(always)]
    pub fn respond_to_nmi(&mut self) {
        self.cpu.halted = false;
        self.cpu.registers.iff1 = false;
        let refresh = self.refresh();
        self.bus.acknowledge_nmi(self.pc, refresh);
        self.call(NMI_HANDLER);
    }

    #[inline(always)]
    pub fn respond_to_interrupt(&mut self) {
        if self.cpu.stamps.copied_iff2 == self.fetches {
            self.f &= !PARITY;
        }
        self.cpu.halted = false;
        (self.cpu.registers.iff1, self.cpu.registers.iff2) = (false, false);
        let refresh = self.refresh();
        let data = self.bus.acknowledge_interrupt(self.pc, refresh);
        match self.cpu.registers.interrupt_mode {
            0 => self.cpu.held_opcode = Some(data),
            1 => self.call(MODE_1_HANDLER),
            _ => {
                self.push(self.pc);
                let handler = self.read_word(u16::from_be_bytes([self.cpu.registers.i, data]));
                self.jump(handler);
            }
        }
    }
}
