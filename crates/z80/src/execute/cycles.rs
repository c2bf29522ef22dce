//! The sequences of machine cycles that instructions share.

use super::Executor;
use crate::Bus;

impl<B: Bus> Executor<'_, B> {
    /// The refresh address of the M1 cycle about to happen, which this counts.
    #[inline(always)]
    pub(super) fn refresh(&mut self) -> u16 {
        let address = u16::from_be_bytes([self.cpu.registers.i, self.cpu.r_at(self.fetches)]);
        self.fetches += 1;
        address
    }

    #[inline(always)]
    fn advance_pc(&mut self) -> u16 {
        let address = self.pc;
        self.pc = address.wrapping_add(1);
        address
    }

    #[inline(always)]
    pub fn fetch(&mut self) -> u8 {
        let (address, refresh) = (self.advance_pc(), self.refresh());
        self.bus.fetch(address, refresh)
    }

    #[inline(always)]
    pub(super) fn immediate(&mut self) -> u8 {
        let address = self.advance_pc();
        self.bus.read(address)
    }

    #[inline(always)]
    pub(super) fn immediate_word(&mut self) -> u16 {
        u16::from_le_bytes([self.immediate(), self.immediate()])
    }

    #[inline(always)]
    pub(super) fn read_word(&mut self, address: u16) -> u16 {
        u16::from_le_bytes([
            self.bus.read(address),
            self.bus.read(address.wrapping_add(1)),
        ])
    }

    /// The source of LD rr,(nn).
    #[inline(always)]
    pub(super) fn load_word_direct(&mut self) -> u16 {
        let address = self.immediate_word();
        self.cpu.registers.memptr = address.wrapping_add(1);
        self.read_word(address)
    }

    /// LD (nn),rr.
    #[inline(always)]
    pub(super) fn store_word_direct(&mut self, value: u16) {
        let address = self.immediate_word();
        self.cpu.registers.memptr = address.wrapping_add(1);
        self.bus.write(address, value as u8);
        self.bus.write(address.wrapping_add(1), (value >> 8) as u8);
    }

    /// Includes the T-state in which SP is first decremented.
    #[inline(always)]
    pub(super) fn push(&mut self, value: u16) {
        let sp = self.cpu.registers.sp;
        self.cpu.registers.sp = sp.wrapping_sub(2);
        self.bus.idle(1);
        self.bus.write(sp.wrapping_sub(1), (value >> 8) as u8);
        self.bus.write(sp.wrapping_sub(2), value as u8);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> u16 {
        let sp = self.cpu.registers.sp;
        self.cpu.registers.sp = sp.wrapping_add(2);
        self.read_word(sp)
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, target: u16) {
        self.pc = target;
        self.cpu.registers.memptr = target;
    }

    #[inline(always)]
    pub(super) fn call(&mut self, target: u16) {
        self.push(self.pc);
        self.jump(target);
    }

    #[inline(always)]
    pub(super) fn ret(&mut self) {
        let target = self.pop();
        self.jump(target);
    }
}
