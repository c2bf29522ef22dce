//! A cycle-exact NMOS Z80 that knows no machine.
//!
//! The [`Cpu`] makes one [`Bus`] call per machine cycle and keeps no clock: time passes inside those
//! calls, which is also where a machine inserts wait states. Between instructions the machine
//! samples its own interrupt lines and calls [`Cpu::nmi`] or [`Cpu::interrupt`].

mod alu;
mod bus;
mod cpu;
mod execute;

pub use bus::Bus;
pub use cpu::{Cpu, Latches, Registers};
