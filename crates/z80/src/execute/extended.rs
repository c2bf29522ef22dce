//! The ED group. Opcodes that it leaves undefined do nothing.

use super::operands::{MEMORY, Pointer};
use super::{Executor, Flow};
use crate::Bus;
use crate::alu::{self, CARRY, PARITY};

impl<B: Bus> Executor<'_, B> {
    #[inline(always)]
    pub(super) fn execute_extended(&mut self, opcode: u8) -> Flow {
        match opcode {
            0x40..=0x7F => self.execute_assorted((opcode >> 3) & 7, opcode & 7),
            0xA0..=0xBF if opcode & 4 == 0 => self.execute_block(opcode),
            _ => Flow::Continue,
        }
    }

    #[inline(always)]
    fn execute_assorted(&mut self, y: u8, z: u8) -> Flow {
        let (p, odd) = (y >> 1, y & 1 != 0);
        match z {
            // IN r,(C); IN (C)
            0 => {
                let port = self.port_in_bc();
                let value = self.bus.input(port);
                self.set_flags(alu::logic(value) | (self.f & CARRY));
                if y != MEMORY {
                    self.set_register(y, Pointer::Hl, value);
                }
            }
            // OUT (C),r; OUT (C),0
            1 => {
                let value = if y == MEMORY {
                    0
                } else {
                    self.register(y, Pointer::Hl)
                };
                let port = self.port_in_bc();
                self.bus.output(port, value);
            }
            // SBC HL,rr; ADC HL,rr
            2 => {
                let (a, b) = (self.cpu.registers.hl, *self.pair(p, Pointer::Hl));
                self.bus.idle(7);
                self.cpu.registers.memptr = a.wrapping_add(1);
                self.cpu.registers.hl = self.flagged(if odd {
                    alu::add_words_with_carry(a, b, self.f)
                } else {
                    alu::subtract_words_with_carry(a, b, self.f)
                });
            }
            // LD rr,(nn); LD (nn),rr
            3 if odd => *self.pair(p, Pointer::Hl) = self.load_word_direct(),
            3 => {
                let value = *self.pair(p, Pointer::Hl);
                self.store_word_direct(value);
            }
            // NEG
            4 => self.cpu.registers.a = self.flagged(alu::subtract(0, self.cpu.registers.a, 0)),
            // RETN; RETI
            5 => {
                self.cpu.registers.iff1 = self.cpu.registers.iff2;
                self.ret();
                return Flow::Yield;
            }
            // IM
            6 => self.cpu.registers.interrupt_mode = (y & 3).saturating_sub(1),
            _ => match y {
                0..=3 => self.move_special_register(y),
                4 | 5 => self.rotate_digits(odd),
                _ => {}
            },
        }
        Flow::Continue
    }

    #[inline(always)]
    fn port_in_bc(&mut self) -> u16 {
        self.cpu.registers.memptr = self.cpu.registers.bc.wrapping_add(1);
        self.cpu.registers.bc
    }

    /// LD I,A; LD R,A; LD A,I; LD A,R.
    #[inline(always)]
    fn move_special_register(&mut self, y: u8) {
        self.bus.idle(1);
        match y {
            0 => self.cpu.registers.i = self.cpu.registers.a,
            1 => self.cpu.set_r_at(self.fetches, self.cpu.registers.a),
            _ => {
                self.cpu.registers.a = if y == 2 {
                    self.cpu.registers.i
                } else {
                    self.cpu.r_at(self.fetches)
                };
                let iff2 = alu::flag(PARITY, self.cpu.registers.iff2);
                self.set_flags(alu::sign_zero(self.cpu.registers.a) | iff2 | (self.f & CARRY));
                self.cpu.stamps.copied_iff2 = self.fetches;
            }
        }
    }

    /// RLD or RRD.
    #[inline(always)]
    fn rotate_digits(&mut self, left: bool) {
        let address = self.cpu.registers.hl;
        let value = self.bus.read(address);
        self.bus.idle(4);
        let (stored, digit) = if left {
            ((value << 4) | (self.cpu.registers.a & 0x0F), value >> 4)
        } else {
            ((self.cpu.registers.a << 4) | (value >> 4), value & 0x0F)
        };
        self.bus.write(address, stored);
        self.cpu.registers.a = (self.cpu.registers.a & 0xF0) | digit;
        self.cpu.registers.memptr = address.wrapping_add(1);
        self.set_flags(alu::logic(self.cpu.registers.a) | (self.f & CARRY));
    }
}
