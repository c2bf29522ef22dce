//! The two ways the CPU is wired to the board: in full, and stripped down for bursts.

use zx81_ula::is_displayed;
use zx81_z80::Bus;

use crate::board::Board;
use crate::video::display_address;

/// How far into each kind of cycle WAIT is sampled, rounded down.
pub(crate) const MEMORY_WAIT: u64 = 1;
const PORT_WAIT: u64 = 2;
/// The address line that is wired to INT, which is active low.
pub(crate) const A6: u16 = 0x40;
/// The data bus when nothing drives it.
const FLOATING: u8 = 0xFF;

impl Board {
    #[inline(always)]
    fn wait(&mut self, sample: u64) {
        self.now += self.ula.wait_states(self.now + sample);
    }

    #[inline(always)]
    fn pass(&mut self, t_states: u64) {
        self.now += t_states;
        self.int = false;
    }

    /// An M1 cycle, whose refresh address is on the bus when the CPU samples INT.
    #[inline(always)]
    pub fn pass_m1(&mut self, t_states: u64, refresh: u16) {
        self.now += t_states;
        self.int = refresh & A6 == 0;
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
        self.pass_m1(4, refresh);
        opcode
    }

    #[inline(always)]
    fn fetch_halted(&mut self, _address: u16, refresh: u16) {
        self.pass_m1(4, refresh);
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.wait(MEMORY_WAIT);
        self.pass(3);
        self.memory.read(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.wait(MEMORY_WAIT);
        zx81_z80::Memory::write(self, address, value);
        self.pass(3);
    }

    #[inline(always)]
    fn input(&mut self, port: u16) -> u8 {
        self.wait(PORT_WAIT);
        let value = Board::input(self, port);
        self.pass(4);
        value
    }

    #[inline(always)]
    fn output(&mut self, port: u16, value: u8) {
        self.wait(PORT_WAIT);
        Board::output(self, port, value);
        self.pass(4);
    }

    #[inline(always)]
    fn idle(&mut self, t_states: u8) {
        self.pass(t_states.into());
    }

    #[inline(always)]
    fn jump(&mut self, from: u16, to: u16) {
        self.rom_watch.see_jump(from, to);
    }

    #[inline(always)]
    fn acknowledge_nmi(&mut self, address: u16, refresh: u16) {
        self.fetch(address, refresh);
        self.ula.acknowledge_nmi();
    }

    /// The reset ends any HSYNC before WAIT is sampled, so this cycle never waits.
    #[inline(always)]
    fn acknowledge_interrupt(&mut self, _address: u16, refresh: u16) -> u8 {
        self.ula.acknowledge_interrupt(self.now);
        self.pass_m1(6, refresh);
        FLOATING
    }
}

/// Only memory, for the stretches in which no interrupt or display fetch can happen.
impl zx81_z80::Memory for Board {
    #[inline(always)]
    fn read(&self, address: u16) -> u8 {
        self.memory.read(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) -> bool {
        let is_ordinary = self.memory.try_write(address, value);
        if !is_ordinary {
            self.held_writes.hold(address, value);
        }
        is_ordinary
    }

    #[inline(always)]
    fn jump(&mut self, from: u16, to: u16) {
        self.rom_watch.see_jump(from, to);
    }

    #[inline(always)]
    fn may_execute(&self, address: u16) -> bool {
        address < self.burst_end
    }
}

/// Writes to anything but ordinary RAM, held until the instruction ends so that no call has to be
/// made from within it. An instruction writes at most twice, and reads nothing after that.
#[derive(Clone, Default)]
pub(crate) struct HeldWrites {
    writes: [(u16, u8); 2],
    count: u8,
}

impl HeldWrites {
    #[inline(always)]
    fn hold(&mut self, address: u16, value: u8) {
        self.writes[usize::from(self.count & 1)] = (address, value);
        self.count += 1;
    }
}

impl Board {
    #[inline(always)]
    pub fn release_writes(&mut self) {
        if self.held_writes.count != 0 {
            let HeldWrites { writes, count } = std::mem::take(&mut self.held_writes);
            for &(address, value) in &writes[..count.into()] {
                self.write_special(address, value);
            }
        }
    }
}
