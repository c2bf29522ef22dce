//! The CB group: shifts, BIT, RES and SET.

use super::operands::{MEMORY, Pointer};
use super::{Executor, Flow};
use crate::Bus;
use crate::alu::{self, CARRY, HALF, XY};

impl<B: Bus> Executor<'_, B> {
    #[inline(always)]
    pub(super) fn execute_indexed_bits(&mut self, pointer: Pointer) -> Flow {
        let (address, opcode) = self.displaced_then_byte(pointer);
        // The undocumented forms also copy the result to a register.
        if let Some(result) = self.bits_in_memory(opcode, address)
            && opcode & 7 != MEMORY
        {
            self.set_register(opcode & 7, Pointer::Hl, result);
        }
        Flow::Continue
    }

    #[inline(always)]
    pub(super) fn execute_bits(&mut self, opcode: u8) -> Flow {
        let field = opcode & 7;
        if field == MEMORY {
            self.bits_in_memory(opcode, self.cpu.registers.hl);
        } else {
            let value = self.register(field, Pointer::Hl);
            if let Some(result) = self.bit_operation(opcode, value, value) {
                self.set_register(field, Pointer::Hl, result);
            }
        }
        Flow::Continue
    }

    #[inline(always)]
    fn bits_in_memory(&mut self, opcode: u8, address: u16) -> Option<u8> {
        let value = self.read_to_modify(address);
        let result = self.bit_operation(opcode, value, (self.cpu.registers.memptr >> 8) as u8)?;
        self.bus.write(address, result);
        Some(result)
    }

    /// Returns the value to store. BIT has none, and takes flags 3 and 5 from `undocumented`.
    #[inline(always)]
    fn bit_operation(&mut self, opcode: u8, value: u8, undocumented: u8) -> Option<u8> {
        let y = (opcode >> 3) & 7;
        match opcode >> 6 {
            0 => {
                let (result, carry) = alu::shift(y, value, self.f);
                self.set_flags(alu::logic(result) | carry);
                Some(result)
            }
            1 => {
                let tested = alu::logic(value & (1 << y)) & !XY;
                self.set_flags(tested | (undocumented & XY) | HALF | (self.f & CARRY));
                None
            }
            2 => Some(value & !(1 << y)),
            _ => Some(value | (1 << y)),
        }
    }
}
