//! The two ways the CPU is wired to the board: in full, and stripped down for quiet stretches.

use zx81_ula::is_displayed;
use zx81_z80::Bus;

use crate::board::Board;
use crate::video::display_address;

/// How far into each kind of cycle WAIT is sampled, rounded down.
const MEMORY_WAIT: u64 = 1;
const PORT_WAIT: u64 = 2;
/// The data bus when nothing drives it.
const FLOATING: u8 = 0xFF;

impl Board {
    #[inline(always)]
    fn wait(&mut self, sample: u64) {
        self.now += self.ula.wait_states(self.now + sample);
    }

    #[inline(always)]
    fn end_cycle(&mut self, length: u64, address: u16) {
        self.now += length;
        self.last_address = address;
    }
}

/// Every signal: WAIT, forced NOPs, and the address line that drives INT.
impl Bus for Board {
    #[inline(always)]
    fn fetch(&mut self, address: u16, refresh: u16) -> u8 {
        self.wait(MEMORY_WAIT);
        let mut opcode = self.memory.read(address);
        if address >= self.display_start {
            opcode = self.memory.read(display_address(address));
            if is_displayed(opcode) {
                self.show_cell(address, refresh);
                opcode = 0;
            }
        }
        self.end_cycle(4, refresh);
        opcode
    }

    #[inline(always)]
    fn fetch_halted(&mut self, _address: u16, refresh: u16) {
        self.end_cycle(4, refresh);
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.wait(MEMORY_WAIT);
        self.end_cycle(3, address);
        self.memory.read(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.wait(MEMORY_WAIT);
        if !self.memory.try_write(address, value) {
            self.write_special(address, value);
        }
        self.end_cycle(3, address);
    }

    #[inline(always)]
    fn input(&mut self, port: u16) -> u8 {
        self.wait(PORT_WAIT);
        let value = Board::input(self, port);
        self.end_cycle(4, port);
        value
    }

    #[inline(always)]
    fn output(&mut self, port: u16, value: u8) {
        self.wait(PORT_WAIT);
        Board::output(self, port, value);
        self.end_cycle(4, port);
    }

    #[inline(always)]
    fn idle(&mut self, t_states: u8) {
        self.now += u64::from(t_states);
    }

    #[inline(always)]
    fn acknowledge_nmi(&mut self, address: u16, refresh: u16) {
        self.ula.acknowledge_nmi(self.now);
        self.fetch(address, refresh);
    }

    /// The reset ends any HSYNC before WAIT is sampled, so this cycle never waits.
    #[inline(always)]
    fn acknowledge_interrupt(&mut self, _address: u16, refresh: u16) -> u8 {
        self.ula.acknowledge_interrupt(self.now);
        self.end_cycle(6, refresh);
        FLOATING
    }
}

/// The board while no WAIT, interrupt or display fetch can happen: only memory and a clock.
pub(crate) struct QuietBus<'a> {
    pub board: &'a mut Board,
    pub now: u64,
    /// No instruction may start from this time on.
    pub until: u64,
}

impl Bus for QuietBus<'_> {
    #[inline(always)]
    fn fetch(&mut self, address: u16, _refresh: u16) -> u8 {
        self.now += 4;
        self.board.memory.read(address)
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.now += 3;
        self.board.memory.read(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        if !self.board.memory.try_write(address, value) {
            self.board.now = self.now;
            self.board.write_special(address, value);
            self.until = self.until.min(self.board.stop_at);
        }
        self.now += 3;
    }

    #[inline(always)]
    fn input(&mut self, port: u16) -> u8 {
        self.board.now = self.now;
        let value = self.board.input(port);
        self.until = self.until.min(self.board.stop_at);
        self.now += 4;
        value
    }

    #[inline(always)]
    fn output(&mut self, port: u16, value: u8) {
        self.board.now = self.now;
        self.board.output(port, value);
        // The NMI generator may have been switched.
        self.until = 0;
        self.now += 4;
    }

    #[inline(always)]
    fn idle(&mut self, t_states: u8) {
        self.now += u64::from(t_states);
    }

    fn acknowledge_interrupt(&mut self, _address: u16, _refresh: u16) -> u8 {
        unreachable!("interrupts are taken on the full bus")
    }
}
