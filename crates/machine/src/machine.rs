use zx81_basic::keyboard::Keys;
use zx81_basic::sysvars::PPC;
use zx81_ula::Frame;
use zx81_z80::Cpu;

use crate::board::Board;
use crate::cassette::Cassette;
use crate::memory::SIZE;
use crate::{Config, Deck, Event, Rom, run};

/// A whole computer, with its television and tape deck.
#[derive(Clone)]
pub struct Machine {
    pub(crate) cpu: Cpu,
    pub(crate) board: Box<Board>,
    pub(crate) rom: Rom,
    pub(crate) cassette: Cassette,
}

impl Machine {
    /// A machine at the moment of power-on. [`boot`](Self::boot) or [`open`](Self::open) comes next.
    pub fn new(config: Config, rom: Rom) -> Self {
        Self {
            cpu: Cpu::default(),
            board: Box::new(Board::new(config, &rom, &[0; SIZE])),
            rom,
            cassette: Cassette::default(),
        }
    }

    /// Runs until the television finishes a frame, which is a nominal one while there is no picture.
    pub fn run_frame(&mut self) {
        self.board.watch_lines(false);
        self.advance(u64::MAX);
    }

    /// Runs to the first instruction boundary at or after `time`.
    pub fn run_until(&mut self, time: u64) {
        self.board.watch_lines(false);
        while self.now() < time {
            self.advance(time);
        }
    }

    /// Runs until BASIC starts a line, and returns its number, or else until the frame ends.
    pub fn run_line(&mut self) -> Option<u16> {
        self.run_slice(u64::MAX, true)
    }

    /// Executes one instruction, and the response to any interrupt that follows it. Returns the
    /// number of the BASIC line that this started, if any.
    pub fn step(&mut self) -> Option<u16> {
        self.board.watch_lines(true);
        self.board.stop_at = u64::MAX;
        run::step(&mut self.cpu, &mut self.board);
        self.attend();
        self.take_started_line()
    }

    /// Runs until `limit`, the end of the frame, or the start of a watched line.
    pub(crate) fn advance(&mut self, limit: u64) {
        let frame = self.frames();
        while self.frames() == frame && self.now() < limit && !self.board.line_started {
            self.board.stop_at = limit.min(self.board.ula.television.frame_deadline());
            run::run(&mut self.cpu, &mut self.board);
            self.attend();
        }
    }

    /// Deals with whatever stopped the run loop.
    #[inline]
    fn attend(&mut self) {
        self.board.ula.settle(self.board.now);
        self.attend_cassette();
        self.attend_add_ons();
    }

    pub(crate) fn take_started_line(&mut self) -> Option<u16> {
        std::mem::take(&mut self.board.line_started).then(|| self.peek_word(PPC))
    }

    /// T-states since power-on.
    pub fn now(&self) -> u64 {
        self.board.now
    }

    /// Frames since power-on.
    pub fn frames(&self) -> u64 {
        self.board.ula.television.frames()
    }

    /// The last whole frame.
    pub fn frame(&self) -> Frame<'_> {
        self.board.ula.television.frame()
    }

    /// Whether the television has a steady picture, which it lacks in FAST.
    pub fn has_picture(&self) -> bool {
        self.board.ula.television.is_locked()
    }

    /// The scan line, counted from the end of VSYNC, and the T-states since its HSYNC began.
    pub fn beam(&self) -> (usize, u64) {
        self.board.ula.television.beam(self.now())
    }

    /// Holds exactly these keys down.
    pub fn set_keys(&mut self, keys: Keys) {
        self.board.keys = keys.bits();
    }

    pub fn keys(&self) -> Keys {
        Keys::from_bits(self.board.keys)
    }

    /// What has happened since the last call. Call it after each frame.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.board.events)
    }

    pub fn config(&self) -> Config {
        self.board.config
    }

    pub fn rom(&self) -> &Rom {
        &self.rom
    }

    pub fn cpu(&self) -> &Cpu {
        &self.cpu
    }

    pub fn cpu_mut(&mut self) -> &mut Cpu {
        &mut self.cpu
    }

    pub fn deck(&self) -> &Deck {
        &self.board.deck
    }

    /// All that the CPU can read.
    pub fn memory(&self) -> &[u8; SIZE] {
        self.board.memory.bytes()
    }

    pub fn peek(&self, address: u16) -> u8 {
        self.board.memory.read(address)
    }

    pub fn peek_word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    /// Writes RAM. ROM stays as it is.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.board.memory.write(address, value);
    }

    pub fn poke_bytes(&mut self, address: u16, bytes: &[u8]) {
        for (offset, &byte) in bytes.iter().enumerate() {
            self.poke(address.wrapping_add(offset as u16), byte);
        }
    }
}
