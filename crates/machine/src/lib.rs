//! A cycle-exact ZX81 and Timex Sinclair 1000. It does no I/O and has no clock but its own, so the
//! same calls always give the same result.

mod add_ons;
mod board;
mod bus;
mod cassette;
mod config;
mod debug;
mod deck;
mod event;
mod inspect;
mod machine;
mod memory;
mod original;
mod rom;
mod run;
mod setup;
pub mod snapshot;
mod sound;
mod startup;
mod typing;
mod video;

pub use config::{Automatic, Config, Fitted, Model, Ram};
pub use deck::Deck;
pub use event::Event;
pub use machine::Machine;
pub use original::Need;
pub use rom::{ROM_LEN, Rom, RomSizeError};
pub use setup::{Finding, Needs, examine};
pub use startup::{Start, TAP_FRAMES};
pub use typing::Typist;
pub use zx81_basic::keyboard::{Key, Keys};
pub use zx81_basic::spelled::{Mishap, Stroke};
pub use zx81_tape::{Program, Tape};
pub use zx81_ula::{CLOCK_HZ, Frame, Image, PALETTE, Standard, View};
pub use zx81_z80::{Cpu, Registers};
