//! Finer control of the running machine, for scripts and debuggers. None of it costs a normal run
//! anything, and the machine passes through the same states however it is driven.

use zx81_basic::sysvars::{ERR_SP, RAMTOP};
use zx81_ula::is_displayed;
use zx81_z80::Bus;

use crate::Machine;
use crate::board::Board;
use crate::video::display_address;

/// The high byte of the word that ends the GOSUB stack, which is too high for a line number.
const GOSUB_STACK_END: u16 = 0x3E;

/// What one instruction did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Executed {
    pub address: u16,
    /// The addresses that it read, other than for its opcode.
    pub reads: Vec<u16>,
    pub writes: Vec<u16>,
    /// If an interrupt followed it, what SP will be again when that has returned.
    pub interrupted_sp: Option<u16>,
    /// The BASIC line that it started.
    pub line: Option<u16>,
}

impl Machine {
    /// Runs until the frame ends, `limit` passes or, if `watch_lines`, BASIC starts a line, whose
    /// number it then returns.
    pub fn run_slice(&mut self, limit: u64, watch_lines: bool) -> Option<u16> {
        self.board.watch_lines(watch_lines);
        self.advance(limit);
        self.take_started_line()
    }

    /// As [`step`](Self::step), and says what the instruction did.
    pub fn step_traced(&mut self) -> Executed {
        // A copy of the CPU rehearses the instruction, so the real bus needs no hooks.
        let mut cpu = self.cpu.clone();
        let mut rehearsal = Rehearsal {
            board: &self.board,
            executed: Executed::default(),
        };
        cpu.step(&mut rehearsal);
        let mut executed = rehearsal.executed;
        executed.address = self.cpu.registers.pc;
        executed.line = self.step();
        let sp = cpu.registers.sp;
        executed.interrupted_sp = (self.cpu.registers.sp == sp.wrapping_sub(2)).then_some(sp);
        executed
    }

    /// The lines of the GOSUBs that have not returned, the latest first.
    pub fn gosub_stack(&self) -> Vec<u16> {
        let start = self.peek_word(ERR_SP).saturating_add(2);
        let addresses = (start..self.peek_word(RAMTOP)).step_by(2);
        let words = addresses.map(|address| self.peek_word(address));
        // RETURN goes to the first line from the stored number on, which is one more than GOSUB's.
        (words.take_while(|word| word >> 8 != GOSUB_STACK_END))
            .map(|word| word.wrapping_sub(1))
            .collect()
    }

    /// Whether [`take_events`](Self::take_events) would give any.
    pub fn has_events(&self) -> bool {
        !self.board.events.is_empty()
    }
}

/// A bus that changes nothing, and notes what it is asked for.
struct Rehearsal<'a> {
    board: &'a Board,
    executed: Executed,
}

impl Bus for Rehearsal<'_> {
    fn fetch(&mut self, address: u16, _refresh: u16) -> u8 {
        if address < self.board.display_start {
            return self.board.memory.read(address);
        }
        let code = self.board.memory.read(display_address(address));
        if is_displayed(code) { 0 } else { code }
    }

    fn read(&mut self, address: u16) -> u8 {
        self.executed.reads.push(address);
        self.board.memory.read(address)
    }

    fn write(&mut self, address: u16, _value: u8) {
        self.executed.writes.push(address);
    }

    fn input(&mut self, _port: u16) -> u8 {
        u8::MAX
    }

    fn output(&mut self, _port: u16, _value: u8) {}

    fn idle(&mut self, _t_states: u8) {}

    fn acknowledge_interrupt(&mut self, _address: u16, _refresh: u16) -> u8 {
        u8::MAX
    }
}
