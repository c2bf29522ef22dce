//! Instruction execution. Opcodes are decoded by their bit fields, `xxyyyzzz`.

/// Evaluates `$body` with `$opcode` as a constant, once for each of its values, so that the
/// optimiser folds the decoding away and leaves one jump table.
macro_rules! specialise {
    ($opcode:ident => $body:expr) => {
        if UNROLL {
            seq_macro::seq!(VALUE in 0..=255 {
                match $opcode {
                    #(VALUE => {
                        let $opcode: u8 = VALUE;
                        $body
                    })*
                }
            })
        } else {
            $body
        }
    };
}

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

/// A CPU joined to its bus. The busiest registers are copied out, so that they can live in the
/// host's registers; every method is inlined for the same reason.
pub(crate) struct Executor<'a, B, const UNROLL: bool> {
    cpu: &'a mut Cpu,
    pub bus: &'a mut B,
    pub pc: u16,
    fetches: u64,
    a: u8,
    f: u8,
}

impl<'a, B: Bus, const UNROLL: bool> Executor<'a, B, UNROLL> {
    #[inline(always)]
    pub fn new(cpu: &'a mut Cpu, bus: &'a mut B) -> Self {
        let crate::Registers { pc, a, f, .. } = cpu.registers;
        Self {
            pc,
            a,
            f,
            fetches: cpu.fetches,
            cpu,
            bus,
        }
    }

    #[inline(always)]
    pub fn finish(self) {
        let registers = &mut self.cpu.registers;
        (registers.pc, registers.a, registers.f) = (self.pc, self.a, self.f);
        self.cpu.fetches = self.fetches;
    }

    #[inline(always)]
    pub fn with(cpu: &'a mut Cpu, bus: &'a mut B, work: impl FnOnce(&mut Self)) {
        let mut executor = Self::new(cpu, bus);
        work(&mut executor);
        executor.finish();
    }

    #[inline(always)]
    pub fn step(&mut self) {
        if self.cpu.halted {
            let refresh = self.refresh();
            self.bus.fetch_halted(self.pc, refresh);
        } else {
            let opcode = match self.cpu.held_opcode.take() {
                Some(opcode) => opcode,
                None => self.fetch(),
            };
            self.dispatch(opcode);
        }
    }

    #[inline(always)]
    pub fn instruction(&mut self) -> Flow {
        let opcode = self.fetch();
        self.dispatch(opcode)
    }

    #[inline(always)]
    fn dispatch(&mut self, opcode: u8) -> Flow {
        specialise!(opcode => match opcode {
            0xCB => self.bit_group(),
            0xED => self.extended_group(),
            0xDD => self.indexed_group(Pointer::Ix),
            0xFD => self.indexed_group(Pointer::Iy),
            _ => self.execute(opcode, Pointer::Hl),
        })
    }

    #[inline(always)]
    fn indexed_group(&mut self, pointer: Pointer) -> Flow {
        let opcode = self.fetch();
        specialise!(opcode => match opcode {
            0xCB => self.indexed_bit_group(pointer),
            0xDD | 0xED | 0xFD => {
                self.cpu.held_opcode = Some(opcode);
                Flow::Yield
            }
            _ => self.execute(opcode, pointer),
        })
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
