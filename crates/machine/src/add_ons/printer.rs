//! The ZX Printer. A belt carries a stylus across the paper and round the back, an encoder pulses
//! at each dot, and the program switches the stylus in step with it.

use serde::{Deserialize, Serialize};
use zx81_ula::{CLOCK_HZ, Image};

use super::{AddOn, Wires};
use crate::{Event, Machine};

const STYLUS: u8 = 0x80;
const STOP: u8 = 0x04;
const SLOW: u8 = 0x02;
const AT_EDGE: u8 = 0x80;
const ENCODER: u8 = 0x01;
/// Bit 6 low says that there is a printer.
const PRESENT: u8 = 0x3E;

const WIDTH: usize = 256;
/// The belt moves two steps a T-state, or one when slow: 32 ms on the paper and 16 ms off it.
const STEPS_PER_DOT: u64 = 2 * 406;
const DOTS_PER_TURN: u64 = 384;
/// The edge of the paper is at dot 0. The pulse at 1 calls for the first mark, which is made by 2.
const FIRST_MARK: u64 = 2;
/// The paper is torn off at this many rows, about seven metres.
const LONGEST_SHEET: usize = 16_384;
/// A running program that has left the printer alone for this long has finished its sheet.
const PATIENCE: u64 = 60 * CLOCK_HZ;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Printer {
    /// The last byte written, if any.
    control: Option<u8>,
    /// Steps since the stylus last met the paper, or `None` before the first time.
    belt: Option<u64>,
    moved_at: u64,
    latches: u8,
    /// The leftmost dot of a row is its top bit.
    paper: Vec<[u8; WIDTH / 8]>,
}

impl Printer {
    pub const PORT: u8 = 0xFB;

    pub fn is_consistent(&self, now: u64) -> bool {
        self.moved_at <= now && self.belt < Some(DOTS_PER_TURN * STEPS_PER_DOT)
    }

    fn control(&self) -> u8 {
        self.control.unwrap_or(STOP)
    }

    fn is_running(&self) -> bool {
        self.control() & STOP == 0
    }

    fn move_belt(&mut self, now: u64) {
        let elapsed = now - std::mem::replace(&mut self.moved_at, now);
        if !self.is_running() {
            return;
        }
        let turn = DOTS_PER_TURN * STEPS_PER_DOT;
        let speed = if self.control() & SLOW == 0 { 2 } else { 1 };
        let from = self.belt.unwrap_or(turn * 3 / 4);
        // A motor that has been left on feeds no more than a line of paper.
        let to = from + (elapsed * speed).min(turn);
        for dot in from / STEPS_PER_DOT + 1..=to / STEPS_PER_DOT {
            self.pass(dot % DOTS_PER_TURN);
        }
        self.belt = Some(to % turn);
    }

    fn pass(&mut self, dot: u64) {
        if dot == 0 {
            self.latches = AT_EDGE;
            self.paper.push(Default::default());
            return;
        }
        self.latches |= ENCODER;
        let x = dot.wrapping_sub(FIRST_MARK) as usize;
        if x < WIDTH
            && self.control() & STYLUS != 0
            && let Some(row) = self.paper.last_mut()
        {
            row[x / 8] |= 0x80 >> (x % 8);
        }
    }

    /// Takes the first `rows` rows of the paper, unless they are blank.
    fn tear_off(&mut self, rows: usize) -> Option<Image> {
        let sheet: Vec<u8> = self.paper.drain(..rows).flatten().collect();
        let dots = |byte: u8| (0..8).map(move |bit| if byte << bit & 0x80 == 0 { 15 } else { 0 });
        sheet.iter().any(|&byte| byte != 0).then(|| Image {
            width: WIDTH,
            height: rows,
            pixels: sheet.iter().copied().flat_map(dots).collect(),
        })
    }
}

impl AddOn for Printer {
    fn input(&mut self, port: u16, wires: &mut Wires) -> Option<u8> {
        (port as u8 == Self::PORT).then(|| {
            self.move_belt(wires.now);
            PRESENT | self.latches | (self.control() & STYLUS)
        })
    }

    fn output(&mut self, port: u16, value: u8, wires: &mut Wires) {
        if port as u8 == Self::PORT {
            self.move_belt(wires.now);
            (self.control, self.latches) = (Some(value), 0);
        }
    }
}

impl Machine {
    /// Hands over what is still in the printer as an [`Event::Printed`]. Call it before switching off.
    pub fn tear_off_paper(&mut self) {
        self.tear_off_rows(self.board.add_ons.printer.paper.len());
    }

    /// Ends a sheet when BASIC has stopped, the printer has long been idle, or the sheet is very long.
    pub(crate) fn attend_printer(&mut self) {
        let printer = &self.board.add_ons.printer;
        if printer.paper.len() > LONGEST_SHEET {
            self.tear_off_rows(LONGEST_SHEET);
        } else if !printer.paper.is_empty()
            && (self.now() - printer.moved_at > PATIENCE || self.has_stopped())
        {
            self.tear_off_paper();
        }
    }

    fn tear_off_rows(&mut self, rows: usize) {
        let sheet = self.board.add_ons.printer.tear_off(rows);
        self.board.events.extend(sheet.map(Event::Printed));
    }
}
