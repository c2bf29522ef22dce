//! The Z80's registers by name.

use anyhow::{Context, Result, ensure};
use zx81_machine::Cpu;

use crate::script::words::shown;

/// Each pair's name, then those of its halves.
const NAMES: [&[&str]; 13] = [
    &["AF", "A", "F"],
    &["BC", "B", "C"],
    &["DE", "D", "E"],
    &["HL", "H", "L"],
    &["IX", "IXH", "IXL"],
    &["IY", "IYH", "IYL"],
    &["SP"],
    &["PC"],
    &["AF'", "A'", "F'"],
    &["BC'", "B'", "C'"],
    &["DE'", "D'", "E'"],
    &["HL'", "H'", "L'"],
    &["IR", "I", "R"],
];
const FIRST_ROW: usize = 8;

/// The pairs in the order of [`NAMES`].
#[rustfmt::skip]
fn pairs(cpu: &Cpu) -> [u16; NAMES.len()] {
    let r = &cpu.registers;
    let (af, ir) = (u16::from_be_bytes([r.a, r.f]), u16::from_be_bytes([r.i, cpu.r()]));
    [af, r.bc, r.de, r.hl, r.ix, r.iy, r.sp, r.pc, r.af_alt, r.bc_alt, r.de_alt, r.hl_alt, ir]
}

#[rustfmt::skip]
fn set_pairs(cpu: &mut Cpu, pairs: [u16; NAMES.len()]) {
    let (r, af, ir, refresh);
    r = &mut cpu.registers;
    [af, r.bc, r.de, r.hl, r.ix, r.iy, r.sp, r.pc, r.af_alt, r.bc_alt, r.de_alt, r.hl_alt, ir] = pairs;
    ([r.a, r.f], [r.i, refresh]) = (af.to_be_bytes(), ir.to_be_bytes());
    cpu.set_r(refresh);
}

/// A register's pair, its shift within that, and its largest value.
fn locate(name: &str) -> Option<(usize, u32, u16)> {
    NAMES.iter().enumerate().find_map(|(pair, names)| {
        let part = names.iter().position(|n| n.eq_ignore_ascii_case(name))?;
        let (shift, most) = [(0, 0xFFFF), (8, 0xFF), (0, 0xFF)][part];
        Some((pair, shift, most))
    })
}

pub fn get(cpu: &Cpu, name: &str) -> Option<u16> {
    locate(name).map(|(pair, shift, most)| pairs(cpu)[pair] >> shift & most)
}

pub fn unknown(name: &str) -> String {
    format!("the Z80 has no register {}", shown(name))
}

pub fn set(cpu: &mut Cpu, name: &str, value: u16) -> Result<()> {
    let (pair, shift, most) = locate(name).with_context(|| unknown(name))?;
    ensure!(value <= most, "{value} does not fit in one byte");
    let mut pairs = pairs(cpu);
    pairs[pair] = pairs[pair] & !(most << shift) | value << shift;
    set_pairs(cpu, pairs);
    Ok(())
}

pub fn table(cpu: &Cpu) -> String {
    let cell = |(names, value): (&[&str], u16)| format!("{:<3} {value:04X}", names[0]);
    let cells: Vec<_> = NAMES.into_iter().zip(pairs(cpu)).map(cell).collect();
    let (first, second) = (cells[..FIRST_ROW].join("  "), cells[FIRST_ROW..].join("  "));
    let registers = &cpu.registers;
    let flag = |(name, bit): (char, u8)| {
        if registers.f << bit & 0x80 == 0 {
            '-'
        } else {
            name
        }
    };
    let flags: String = "SZ5H3PNC".chars().zip(0..).map(flag).collect();
    let mode = registers.interrupt_mode;
    let enabled = if registers.iff1 { "EI" } else { "DI" };
    let halted = if cpu.is_halted() { "  halted" } else { "" };
    format!("{first}\n{second}  {flags}  IM {mode}  {enabled}{halted}\n")
}
