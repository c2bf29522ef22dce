//! Instruction execution. Opcodes are decoded by their bit fields, `xxyyyzzz`.

mod bits;
mod block;
mod cycles;
mod extended;
mod interrupts;
mod operands;
mod unprefixed;

use crate::{Bus, Cpu};
use operands::Pointer;

/// Whether the next instruction may follow without a look at the interrupt lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    Yield,
}

pub(crate) const fn is_prefix(opcode: u8) -> bool {
    matches!(opcode, 0xCB | 0xDD | 0xED | 0xFD)
}

/// The busiest parts of a [`Cpu`], copied out so that they can live in the host's registers.
#[derive(Clone, Copy)]
pub(crate) struct Hot {
    pub pc: u16,
    pub fetches: u64,
    pub f: u8,
}

impl Hot {
    #[inline(always)]
    pub fn of(cpu: &Cpu) -> Self {
        Self {
            pc: cpu.registers.pc,
            fetches: cpu.fetches,
            f: cpu.registers.f,
        }
    }

    #[inline(always)]
    pub fn store(self, cpu: &mut Cpu) {
        (cpu.registers.pc, cpu.fetches, cpu.registers.f) = (self.pc, self.fetches, self.f);
    }
}

/// A CPU joined to its bus. Every method is inlined, so that a constant opcode folds the decoding away.
pub(crate) struct Executor<'a, B> {
    cpu: &'a mut Cpu,
    bus: &'a mut B,
    pc: u16,
    fetches: u64,
    f: u8,
}

impl<'a, B: Bus> Executor<'a, B> {
    #[inline(always)]
    pub fn new(cpu: &'a mut Cpu, bus: &'a mut B, Hot { pc, fetches, f }: Hot) -> Self {
        Self {
            cpu,
            bus,
            pc,
            fetches,
            f,
        }
    }

    #[inline(always)]
    pub fn hot(&self) -> Hot {
        Hot {
            pc: self.pc,
            fetches: self.fetches,
            f: self.f,
        }
    }

    #[inline(always)]
    pub fn with(cpu: &'a mut Cpu, bus: &'a mut B, work: impl FnOnce(&mut Self)) {
        let hot = Hot::of(cpu);
        let mut executor = Self::new(cpu, bus, hot);
        work(&mut executor);
        executor.hot().store(executor.cpu);
    }

    #[inline(always)]
    pub fn step(&mut self) {
        if self.cpu.halted {
            let refresh = self.refresh();
            return self.bus.fetch_halted(self.pc, refresh);
        }
        let first = match self.cpu.held_opcode.take() {
            Some(opcode) => opcode,
            None => self.fetch(),
        };
        if is_prefix(first) {
            let opcode = self.fetch();
            self.execute_prefixed(first, opcode);
        } else {
            self.execute_unprefixed(first);
        }
    }

    #[inline(always)]
    pub fn execute_unprefixed(&mut self, opcode: u8) -> Flow {
        self.execute(opcode, Pointer::Hl)
    }

    #[inline(always)]
    pub fn execute_prefixed(&mut self, prefix: u8, opcode: u8) -> Flow {
        let pointer = if prefix == 0xDD {
            Pointer::Ix
        } else {
            Pointer::Iy
        };
        match (prefix, opcode) {
            (0xCB, _) => self.execute_bits(opcode),
            (0xED, _) => self.execute_extended(opcode),
            (_, 0xCB) => self.execute_indexed_bits(pointer),
            (_, 0xDD | 0xED | 0xFD) => {
                self.cpu.held_opcode = Some(opcode);
                Flow::Yield
            }
            _ => self.execute(opcode, pointer),
        }
    }

    #[inline(always)]
    fn set_flags(&mut self, flags: u8) {
        self.f = flags;
        self.cpu.stamps.wrote_flags = self.fetches;
    }

    /// Takes the flags from an ALU function and passes its result on.
    #[inline(always)]
    fn flagged<T>(&mut self, (result, flags): (T, u8)) -> T {
        self.set_flags(flags);
        result
    }
}
