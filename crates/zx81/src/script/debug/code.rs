//! Views of memory, as bytes and as instructions.

use std::collections::BTreeMap;
use std::ops::Range;

use zx81_basic::charset;
use zx81_machine::disassemble::{Instruction, Word, hex};
use zx81_machine::{Machine, ROM_LEN};

use super::symbols::Symbols;

/// Where a program's own code can be: above the ROM, and below the display's echo.
pub const USER_CODE: Range<u16> = ROM_LEN as u16..0xC000;
const BYTES_PER_ROW: usize = 16;

fn hex_bytes(bytes: &[u8]) -> String {
    let digits: Vec<_> = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
    digits.join(" ")
}

pub fn dump(start: u16, bytes: &[u8]) -> String {
    let character = |&code: &u8| match code {
        _ if charset::is_character(code) => charset::screen_text(code),
        _ => "·",
    };
    let row = |(bytes, offset): (&[u8], usize)| {
        let address = start.wrapping_add(offset as u16);
        let (digits, width) = (hex_bytes(bytes), 3 * BYTES_PER_ROW);
        let text: String = bytes.iter().map(character).collect();
        format!("{address:04X}  {digits:width$} │{text}│\n")
    };
    let offsets = (0..).step_by(BYTES_PER_ROW);
    bytes.chunks(BYTES_PER_ROW).zip(offsets).map(row).collect()
}

/// The symbol for an instruction's operand, and its value.
fn symbol_in<'a>(instruction: &Instruction, symbols: &'a Symbols) -> Option<(&'a str, u16)> {
    match instruction.word? {
        // Small numbers are far more often counts than addresses.
        Word::Immediate(value) if value < USER_CODE.start => None,
        word => Some((symbols.name_of(word.value())?, word.value())),
    }
}

pub fn decode(machine: &Machine, address: u16) -> Instruction {
    Instruction::decode(address, |address| machine.peek(address))
}

/// The instruction at PC, in one line.
pub fn place(machine: &Machine, symbols: &Symbols) -> String {
    let pc = machine.cpu().registers.pc;
    let instruction = decode(machine, pc);
    let source = instruction.source(symbol_in(&instruction, symbols).map(|(name, _)| name));
    let near = symbols.near(pc).map(|name| format!(" ({name})"));
    format!("> {pc:04X}{}  {source}", near.unwrap_or_default())
}

/// Source that assembles to the bytes of `count` instructions, or of as many as memory has left.
pub fn disassembly(machine: &Machine, symbols: &Symbols, start: u16, count: u32) -> String {
    let mut text = format!("        org {}\n", hex(start, 4));
    let (mut used, mut labels) = (BTreeMap::new(), Vec::new());
    let mut next = Some(start);
    for _ in 0..count {
        let Some(address) = next else { break };
        let instruction = decode(machine, address);
        if let Some(label) = symbols.name_of(address) {
            text += &format!("{label}:\n");
            labels.push(label);
        }
        let symbol = symbol_in(&instruction, symbols);
        used.extend(symbol);
        let source = instruction.source(symbol.map(|(name, _)| name));
        let bytes = hex_bytes(&instruction.bytes);
        text += &format!("        {source:<23} ; {address:04X}  {bytes}\n");
        next = address.checked_add(instruction.bytes.len() as u16);
    }
    labels.iter().for_each(|label| _ = used.remove(label));
    for (name, value) in used {
        text += &format!("{name:<7} equ {}\n", hex(value, 4));
    }
    text
}
