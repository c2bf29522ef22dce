//! A trial run, to say what a program needs without anybody playing it.

use zx81_basic::keyboard::{Key, Keys};

use crate::{Config, Finding, Machine, Need, Rom, Start, Tape};

/// Keys that commonly get past a title screen, each pressed in its own second. SPACE is BREAK.
const KEYS: [Key; 8] = [
    Key::Enter,
    Key::Digit1,
    Key::S,
    Key::Digit0,
    Key::Y,
    Key::P,
    Key::Enter,
    Key::Digit8,
];
const FRAMES_PER_KEY: u32 = 100;
const FRAMES_HELD: u32 = 10;

/// What a trial run showed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub findings: Vec<Finding>,
    /// Why the built-in firmware will not do, if it will not.
    pub sinclair_rom: Option<Need>,
}

/// Runs the tape's first program on the firmware for a quarter of a minute, pressing a few keys.
pub fn examine(tape: Tape) -> Needs {
    let mut machine = Machine::new(Config::default(), Rom::firmware());
    machine.open(tape, Start::Run);
    for key in KEYS {
        for frame in (0..FRAMES_PER_KEY).rev() {
            let is_held = frame < FRAMES_HELD && !machine.has_stopped();
            machine.set_keys(if is_held { key.into() } else { Keys::NONE });
            machine.run_frame();
        }
    }
    Needs {
        findings: machine.findings().to_vec(),
        sinclair_rom: machine.needs_sinclair_rom(),
    }
}
