//! LDI, CPI, INI and OUTI, with their decrementing and repeating forms.

use super::{Executor, Flow};
use crate::Bus;
use crate::alu::{self, CARRY, HALF, PARITY, SIGN, SUBTRACT, XY, ZERO, flag};

/// Flags 3 and 5 are bits 3 and 1 of a value that the instruction computes on the side.
#[inline(always)]
fn undocumented_flags(value: u8) -> u8 {
    (value & 0x08) | ((value << 4) & 0x20)
}

impl<B: Bus> Executor<'_, B> {
    #[inline(always)]
    pub(super) fn execute_block(&mut self, opcode: u8) -> Flow {
        let step = if opcode & 0x08 == 0 { 1 } else { -1 };
        let address = self.cpu.registers.hl;
        self.cpu.registers.hl = address.wrapping_add_signed(step);
        let unfinished = match opcode & 3 {
            0 => self.block_copy(address, step),
            1 => self.block_compare(address, step),
            2 => self.block_input(address, step),
            _ => self.block_output(address, step),
        };
        if opcode & 0x10 != 0 && unfinished {
            self.bus.idle(5);
            self.pc = self.pc.wrapping_sub(2);
            self.cpu.registers.memptr = self.pc.wrapping_add(1);
            self.f = (self.f & !XY) | ((self.pc >> 8) as u8 & XY);
            if opcode & 2 != 0 {
                self.disturb_transfer_flags();
            }
        }
        Flow::Continue
    }

    /// Counts BC down and returns whether any is left.
    #[inline(always)]
    fn count_byte(&mut self) -> bool {
        self.cpu.registers.bc = self.cpu.registers.bc.wrapping_sub(1);
        self.cpu.registers.bc != 0
    }

    #[inline(always)]
    fn block_copy(&mut self, source: u16, step: i16) -> bool {
        let (value, target) = (self.bus.read(source), self.cpu.registers.de);
        self.bus.write(target, value);
        self.bus.idle(2);
        self.cpu.registers.de = target.wrapping_add_signed(step);
        let more = self.count_byte();
        let kept = self.f & (SIGN | ZERO | CARRY);
        self.set_flags(
            kept | flag(PARITY, more)
                | undocumented_flags(value.wrapping_add(self.cpu.registers.a)),
        );
        more
    }

    #[inline(always)]
    fn block_compare(&mut self, address: u16, step: i16) -> bool {
        let (difference, flags) = alu::subtract(self.cpu.registers.a, self.bus.read(address), 0);
        self.bus.idle(5);
        self.cpu.registers.memptr = self.cpu.registers.memptr.wrapping_add_signed(step);
        let more = self.count_byte();
        self.set_flags(
            (flags & (SIGN | ZERO | HALF | SUBTRACT))
                | (self.f & CARRY)
                | flag(PARITY, more)
                | undocumented_flags(difference.wrapping_sub(u8::from(flags & HALF != 0))),
        );
        more && difference != 0
    }

    #[inline(always)]
    fn block_input(&mut self, address: u16, step: i16) -> bool {
        let port = self.cpu.registers.bc;
        self.bus.idle(1);
        let value = self.bus.input(port);
        self.bus.write(address, value);
        self.cpu.registers.memptr = port.wrapping_add_signed(step);
        let count = self.decrement_b();
        self.set_transfer_flags(count, value, self.cpu.registers.memptr as u8);
        count != 0
    }

    #[inline(always)]
    fn block_output(&mut self, address: u16, step: i16) -> bool {
        self.bus.idle(1);
        let value = self.bus.read(address);
        let count = self.decrement_b();
        let port = self.cpu.registers.bc;
        self.bus.output(port, value);
        self.cpu.registers.memptr = port.wrapping_add_signed(step);
        self.set_transfer_flags(count, value, self.cpu.registers.hl as u8);
        count != 0
    }

    #[inline(always)]
    fn set_transfer_flags(&mut self, count: u8, value: u8, addend: u8) {
        let (sum, carry) = value.overflowing_add(addend);
        self.set_flags(
            alu::sign_zero(count)
                | flag(SUBTRACT, value & 0x80 != 0)
                | flag(HALF | CARRY, carry)
                | (alu::logic((sum & 7) ^ count) & PARITY),
        );
    }

    /// While a transfer repeats, the ALU counts B once more, which shows in H and P/V.
    #[inline(always)]
    fn disturb_transfer_flags(&mut self) {
        let count = (self.cpu.registers.bc >> 8) as u8;
        let recounted = match (self.f & CARRY != 0, self.f & SUBTRACT != 0) {
            (false, _) => count,
            (true, false) => count.wrapping_add(1),
            (true, true) => count.wrapping_sub(1),
        };
        let odd = !alu::logic(recounted & 7) & PARITY;
        self.f = ((self.f & !HALF) ^ odd) | ((count ^ recounted) & HALF);
    }
}
