//! Registers and conditions, as the bit fields of an opcode name them.

use super::Executor;
use crate::Bus;
use crate::alu::{CARRY, PARITY, SIGN, ZERO};

/// The register that stands for HL in this instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pointer {
    Hl,
    Ix,
    Iy,
}

/// The byte operand that means (HL), or (IX+d) or (IY+d).
pub(super) const MEMORY: u8 = 6;

impl<B: Bus> Executor<'_, B> {
    /// BC, DE, HL or SP.
    #[inline(always)]
    pub(super) fn pair(&mut self, field: u8, pointer: Pointer) -> &mut u16 {
        match field & 3 {
            0 => &mut self.cpu.registers.bc,
            1 => &mut self.cpu.registers.de,
            2 => self.pointer(pointer),
            _ => &mut self.cpu.registers.sp,
        }
    }

    #[inline(always)]
    pub(super) fn pointer(&mut self, pointer: Pointer) -> &mut u16 {
        match pointer {
            Pointer::Hl => &mut self.cpu.registers.hl,
            Pointer::Ix => &mut self.cpu.registers.ix,
            Pointer::Iy => &mut self.cpu.registers.iy,
        }
    }

    /// B, C, D, E, H, L or A. The caller deals with [`MEMORY`].
    #[inline(always)]
    pub(super) fn register(&mut self, field: u8, pointer: Pointer) -> u8 {
        match field {
            0 | 2 | 4 => (*self.pair(field >> 1, pointer) >> 8) as u8,
            1 | 3 | 5 => *self.pair(field >> 1, pointer) as u8,
            _ => self.cpu.registers.a,
        }
    }

    #[inline(always)]
    pub(super) fn set_register(&mut self, field: u8, pointer: Pointer, value: u8) {
        if field >= MEMORY {
            self.cpu.registers.a = value;
        } else {
            let pair = self.pair(field >> 1, pointer);
            let mut halves = pair.to_be_bytes();
            halves[usize::from(field & 1)] = value;
            *pair = u16::from_be_bytes(halves);
        }
    }

    #[inline(always)]
    pub(super) fn af(&self) -> u16 {
        u16::from_be_bytes([self.cpu.registers.a, self.f])
    }

    #[inline(always)]
    pub(super) fn set_af(&mut self, value: u16) {
        [self.cpu.registers.a, self.f] = value.to_be_bytes();
    }

    /// Counts B down and returns it.
    #[inline(always)]
    pub(super) fn decrement_b(&mut self) -> u8 {
        self.cpu.registers.bc = self.cpu.registers.bc.wrapping_sub(0x100);
        (self.cpu.registers.bc >> 8) as u8
    }

    /// Reads a displacement and adds it to an index register.
    #[inline(always)]
    pub(super) fn displaced(&mut self, pointer: Pointer) -> u16 {
        let displacement = self.immediate() as i8;
        let address = self
            .pointer(pointer)
            .wrapping_add_signed(displacement.into());
        self.cpu.registers.memptr = address;
        address
    }

    /// The address of the [`MEMORY`] operand.
    #[inline(always)]
    pub(super) fn operand_address(&mut self, pointer: Pointer) -> u16 {
        if pointer == Pointer::Hl {
            return self.cpu.registers.hl;
        }
        let address = self.displaced(pointer);
        self.bus.idle(5);
        address
    }

    #[inline(always)]
    pub(super) fn operand(&mut self, field: u8, pointer: Pointer) -> u8 {
        if field == MEMORY {
            let address = self.operand_address(pointer);
            self.bus.read(address)
        } else {
            self.register(field, pointer)
        }
    }

    /// The first half of a read-modify-write.
    #[inline(always)]
    pub(super) fn read_to_modify(&mut self, address: u16) -> u8 {
        let value = self.bus.read(address);
        self.bus.idle(1);
        value
    }

    /// NZ, Z, NC, C, PO, PE, P or M.
    #[inline(always)]
    pub(super) fn condition(&self, field: u8) -> bool {
        let mask = [ZERO, CARRY, PARITY, SIGN][usize::from((field >> 1) & 3)];
        (self.f & mask != 0) == (field & 1 != 0)
    }
}
