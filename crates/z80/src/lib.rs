//! A cycle-exact NMOS Z80 that knows no machine.
//!
//! The [`Cpu`] makes one [`Bus`] call per machine cycle and keeps no clock: time passes inside those
//! calls, which is also where a machine inserts wait states. Between instructions the machine
//! samples its own interrupt lines and calls [`Cpu::nmi`] or [`Cpu::interrupt`].
//!
//! Where only plain memory is in play, [`Cpu::burst`] gives the same results several times faster.

mod alu;
mod burst;
mod bus;
mod cpu;
pub mod disassemble;
mod execute;

pub use burst::{Burst, LONGEST_BURST, Memory};
pub use bus::Bus;
pub use cpu::{Cpu, Latches, Registers};
