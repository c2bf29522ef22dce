//! Everything on the CPU's bus.

use zx81_basic::sysvars::PPC;
use zx81_ula::{TextCache, Ula};

use crate::bus::HeldWrites;
use crate::memory::{Memory, SIZE};
use crate::{Config, Deck, Event, Ram, Rom};

/// The high byte of PPC, written last when BASIC starts a line.
const LINE_STARTED: u16 = PPC + 1;
/// From this high byte on, PPC stands for a command rather than a line.
const NO_LINE: u8 = 0x40;

#[derive(Clone)]
pub(crate) struct Board {
    /// T-states since power-on.
    pub now: u64,
    /// The run loop returns at the first instruction boundary from this time on.
    pub stop_at: u64,
    /// What the address bus held in the last T-state. A6 is wired to INT.
    pub last_address: u16,
    /// Opcode fetches from here up go to the ULA.
    pub display_start: u16,
    /// An instruction that starts below this address ends below `display_start`.
    pub burst_end: u16,
    pub keys: u64,
    pub config: Config,
    pub ula: Ula,
    pub deck: Deck,
    pub events: Vec<Event>,
    watching_lines: bool,
    pub line_started: bool,
    pub held_writes: HeldWrites,
    pub text_cache: TextCache,
    pub memory: Memory,
}

impl Board {
    pub fn new(config: Config, rom: &Rom, ram: &[u8; SIZE]) -> Self {
        let display_start = if config.ram >= Ram::K32 {
            0xC000
        } else {
            0x8000
        };
        Self {
            now: 0,
            stop_at: 0,
            last_address: 0,
            display_start,
            burst_end: display_start - 3,
            keys: 0,
            config,
            ula: Ula::new(config.model.standard()),
            deck: Deck::default(),
            events: Vec::new(),
            watching_lines: false,
            line_started: false,
            held_writes: HeldWrites::default(),
            text_cache: TextCache::default(),
            memory: Memory::new(&config, rom.image(), ram),
        }
    }

    /// Ends the run loop after this instruction.
    #[inline(always)]
    pub fn stop(&mut self) {
        self.stop_at = 0;
    }

    pub fn watch_lines(&mut self, watching: bool) {
        self.line_started &= watching;
        if self.watching_lines != watching {
            self.watching_lines = watching;
            self.memory.trap_pages(watching.then_some(LINE_STARTED));
        }
    }

    /// A write to anything but ordinary RAM.
    #[cold]
    #[inline(never)]
    pub fn write_special(&mut self, address: u16, value: u8) {
        self.memory.write(address, value);
        if address == LINE_STARTED && self.watching_lines && value < NO_LINE {
            self.line_started = true;
            self.stop();
        }
    }

    /// A port read in the I/O cycle that starts now.
    #[inline(never)]
    pub fn input(&mut self, port: u16) -> u8 {
        let now = self.now + 1;
        let was_vsync = self.ula.is_vsync();
        let listening = port & 1 == 0 && !self.ula.is_generator_on();
        let ear = listening && self.deck.listen(now);
        let value = self.ula.read_port(now, port, self.keys, ear);
        self.pass_on_mic(now, was_vsync);
        if listening {
            // LOAD or SAVE may have begun.
            self.stop();
        }
        value
    }

    /// A port write in the I/O cycle that starts now.
    #[inline(never)]
    pub fn output(&mut self, port: u16, _value: u8) {
        let now = self.now + 1;
        let was_vsync = self.ula.is_vsync();
        self.ula.write_port(now, port);
        self.pass_on_mic(now, was_vsync);
        if was_vsync {
            // The frame may have ended.
            self.stop();
        }
    }

    fn pass_on_mic(&mut self, now: u64, was_vsync: bool) {
        if self.ula.is_vsync() != was_vsync {
            self.events
                .extend(self.deck.record(now, was_vsync).map(Event::Saved));
        }
    }
}
