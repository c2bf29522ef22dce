//! Faults that other emulators have had, sound, and automatic set-up, all from small programs.
//! The pictures of the display modes are in the workspace's tests/add-ons.

mod hardware;
mod original;
mod printer;
mod setup;
mod sound;

use zx81_basic::listing::tokenise;
use zx81_machine::{Config, Machine, Program, Rom, Start, Tape};

/// Free RAM for a test's machine code.
const CODE: u16 = 0x7000;

fn program(listing: &str) -> Program {
    Program::from_p(&tokenise(listing).unwrap()).unwrap()
}

fn open(config: Config, programs: Vec<Program>) -> Machine {
    let mut machine = Machine::new(config, Rom::firmware());
    machine.open(Tape::from_programs(programs), Start::Run);
    machine
}

/// The machine after a listing has run to its end.
fn run(config: Config, listing: &str) -> Machine {
    let mut machine = open(config, vec![program(listing)]);
    assert!(machine.run_until_ready(5000), "{}", machine.screen_text());
    machine
}

/// A machine in SLOW that is about to call `code` with USR.
fn calling(config: Config, code: &[u8]) -> Machine {
    let mut machine = open(config, vec![program(&format!("10 RAND USR {CODE}"))]);
    machine.poke_bytes(CODE, code);
    machine
}

/// A machine that has just been switched on, with `code` in place of its ROM.
fn bare(config: Config, code: &[u8]) -> Machine {
    let mut image = code.to_vec();
    image.resize(zx81_machine::ROM_LEN, 0);
    Machine::new(config, Rom::from_image(&image).unwrap())
}

fn run_frames(machine: &mut Machine, frames: u32) {
    (0..frames).for_each(|_| machine.run_frame());
}

fn first_line(machine: &Machine) -> String {
    machine.screen_text().lines().next().unwrap().into()
}
