//! Instructions as text that pasmo assembles back to the same bytes.
//!
//! An opcode is read as the fields `xxyyyzzz`, with `yyy` split again as `ppq`.

use std::fmt;

const REGISTERS: [&str; 8] = ["b", "c", "d", "e", "h", "l", "(hl)", "a"];
const MEMORY: usize = 6;
const CONDITIONS: [&str; 8] = ["nz", "z", "nc", "c", "po", "pe", "p", "m"];
const ARITHMETIC: [&str; 8] = [
    "add a,", "adc a,", "sub ", "sbc a,", "and ", "xor ", "or ", "cp ",
];
const SHIFTS: [&str; 8] = ["rlc", "rrc", "rl", "rr", "sla", "sra", "sll", "srl"];
const BLOCK: [[&str; 4]; 4] = [
    ["ldi", "cpi", "ini", "outi"],
    ["ldd", "cpd", "ind", "outd"],
    ["ldir", "cpir", "inir", "otir"],
    ["lddr", "cpdr", "indr", "otdr"],
];
/// Marks the place of the 16-bit operand in an instruction's text.
const WORD: &str = "@";

/// A 16-bit operand, which a symbol may stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// Where the instruction jumps, reads or writes.
    Address(u16),
    /// A number that is loaded into a register pair.
    Immediate(u16),
}

impl Word {
    pub fn value(self) -> u16 {
        let (Self::Address(value) | Self::Immediate(value)) = self;
        value
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Instruction {
    pub bytes: Vec<u8>,
    pub word: Option<Word>,
    /// A call, a restart or a repeating instruction: something that a debugger can step over.
    pub comes_back: bool,
    /// An assembler would not give these bytes for the text, so they are written as data.
    is_data: bool,
    text: String,
}

impl Instruction {
    /// The instruction at `address`, in the memory that `read` gives.
    pub fn decode(address: u16, read: impl Fn(u16) -> u8) -> Self {
        let mut decoder = Decoder {
            read: &read,
            address,
            index: None,
            used_index: false,
            found: Self::default(),
        };
        decoder.found.text = decoder.instruction();
        decoder.found
    }

    /// The assembly, with `symbol`, if any, in place of [`word`](Self::word).
    pub fn source(&self, symbol: Option<&str>) -> String {
        let number = self.word.map(|word| hex(word.value(), 4));
        let operand = symbol.or(number.as_deref()).unwrap_or_default();
        let text = self.text.replace(WORD, operand);
        if self.is_data {
            let bytes: Vec<_> = self.bytes.iter().map(|&byte| hex(byte, 2)).collect();
            format!("db {} ; {text}", bytes.join(","))
        } else {
            text
        }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.source(None))
    }
}

/// A number as assemblers write it, such as `0FFh`.
pub fn hex(value: impl Into<u16>, digits: usize) -> String {
    let text = format!("{:0digits$X}h", value.into());
    if text.starts_with(char::is_alphabetic) {
        format!("0{text}")
    } else {
        text
    }
}

fn fields(opcode: u8) -> (usize, usize, usize) {
    let opcode = usize::from(opcode);
    (opcode >> 6, opcode >> 3 & 7, opcode & 7)
}

struct Decoder<'a> {
    read: &'a dyn Fn(u16) -> u8,
    /// Of the next byte.
    address: u16,
    /// The register that a DD or FD prefix puts in place of HL.
    index: Option<&'static str>,
    used_index: bool,
    found: Instruction,
}

impl Decoder<'_> {
    fn next(&mut self) -> u8 {
        let byte = (self.read)(self.address);
        self.address = self.address.wrapping_add(1);
        self.found.bytes.push(byte);
        byte
    }

    fn instruction(&mut self) -> String {
        match self.next() {
            0xCB => self.bits(),
            0xED => self.extended(),
            0xDD => self.indexed("ix"),
            0xFD => self.indexed("iy"),
            opcode => self.unprefixed(opcode),
        }
    }

    fn indexed(&mut self, index: &'static str) -> String {
        self.index = Some(index);
        let text = match self.next() {
            0xCB => self.bits(),
            0xDD | 0xED | 0xFD => String::new(),
            opcode => self.unprefixed(opcode),
        };
        if self.used_index {
            return text;
        }
        self.found = Instruction {
            bytes: self.found.bytes[..1].into(),
            is_data: true,
            ..Instruction::default()
        };
        "a prefix with no effect".into()
    }

    fn byte(&mut self) -> String {
        hex(self.next(), 2)
    }

    fn word(&mut self, kind: fn(u16) -> Word) -> &'static str {
        self.found.word = Some(kind(u16::from_le_bytes([self.next(), self.next()])));
        WORD
    }

    fn absolute(&mut self) -> &'static str {
        self.word(Word::Address)
    }

    fn relative(&mut self) -> &'static str {
        let offset = i16::from(self.next() as i8);
        let (target, wraps) = self.address.overflowing_add_signed(offset);
        self.found.is_data |= wraps || self.address < 2;
        self.found.word = Some(Word::Address(target));
        WORD
    }

    fn hl(&mut self) -> &'static str {
        self.used_index = true;
        self.index.unwrap_or("hl")
    }

    /// The pair numbered `p`, of which the last is SP or AF.
    fn pair(&mut self, p: usize, last: &'static str) -> &'static str {
        match p {
            0 => "bc",
            1 => "de",
            2 => self.hl(),
            _ => last,
        }
    }

    fn register(&mut self, number: usize) -> String {
        match (self.index, number) {
            (Some(_), MEMORY) => format!("({}{:+})", self.hl(), self.next() as i8),
            (Some(_), 4 | 5) => format!("{}{}", self.hl(), REGISTERS[number]),
            _ => REGISTERS[number].into(),
        }
    }

    fn unprefixed(&mut self, opcode: u8) -> String {
        match fields(opcode) {
            (0, y, z) => self.first_quarter(y, z),
            (1, MEMORY, MEMORY) => "halt".into(),
            (1, MEMORY, z) => format!("ld {},{}", self.register(MEMORY), REGISTERS[z]),
            (1, y, MEMORY) => format!("ld {},{}", REGISTERS[y], self.register(MEMORY)),
            (1, y, z) => format!("ld {},{}", self.register(y), self.register(z)),
            (2, y, z) => format!("{}{}", ARITHMETIC[y], self.register(z)),
            (_, y, z) => self.last_quarter(y, z),
        }
    }

    fn first_quarter(&mut self, y: usize, z: usize) -> String {
        let (p, q) = (y >> 1, y & 1);
        match (z, y) {
            (0, 0) => "nop".into(),
            (0, 1) => "ex af,af'".into(),
            (0, 2) => format!("djnz {}", self.relative()),
            (0, 3) => format!("jr {}", self.relative()),
            (0, _) => format!("jr {},{}", CONDITIONS[y - 4], self.relative()),
            (1, _) if q == 0 => format!("ld {},{}", self.pair(p, "sp"), self.word(Word::Immediate)),
            (1, _) => format!("add {},{}", self.hl(), self.pair(p, "sp")),
            (2, _) => {
                let place = if p < 2 {
                    self.pair(p, "")
                } else {
                    self.absolute()
                };
                load(q, place, if p == 2 { self.hl() } else { "a" })
            }
            (3, _) => format!("{} {}", ["inc", "dec"][q], self.pair(p, "sp")),
            (4, _) => format!("inc {}", self.register(y)),
            (5, _) => format!("dec {}", self.register(y)),
            (6, _) => format!("ld {},{}", self.register(y), self.byte()),
            _ => ["rlca", "rrca", "rla", "rra", "daa", "cpl", "scf", "ccf"][y].into(),
        }
    }

    fn last_quarter(&mut self, y: usize, z: usize) -> String {
        self.found.comes_back = matches!((z, y), (4 | 7, _) | (5, 1));
        match (z, y) {
            (0, _) => format!("ret {}", CONDITIONS[y]),
            (1, 1) => "ret".into(),
            (1, 3) => "exx".into(),
            (1, 5) => format!("jp ({})", self.hl()),
            (1, 7) => format!("ld sp,{}", self.hl()),
            (1, _) => format!("pop {}", self.pair(y >> 1, "af")),
            (2, _) => format!("jp {},{}", CONDITIONS[y], self.absolute()),
            (3, 0) => format!("jp {}", self.absolute()),
            (3, 2) => format!("out ({}),a", self.byte()),
            (3, 3) => format!("in a,({})", self.byte()),
            (3, 4) => format!("ex (sp),{}", self.hl()),
            (3, 5) => "ex de,hl".into(),
            (3, 6) => "di".into(),
            (3, _) => "ei".into(),
            (4, _) => format!("call {},{}", CONDITIONS[y], self.absolute()),
            (5, 1) => format!("call {}", self.absolute()),
            (5, _) => format!("push {}", self.pair(y >> 1, "af")),
            (6, _) => format!("{}{}", ARITHMETIC[y], self.byte()),
            _ => format!("rst {}", hex(8 * y as u8, 2)),
        }
    }

    fn bits(&mut self) -> String {
        // After an index prefix the displacement comes before the opcode.
        let indexed = self.index.map(|_| self.register(MEMORY));
        let (x, y, z) = fields(self.next());
        let operand = indexed.as_deref().unwrap_or(REGISTERS[z]);
        let text = match x {
            0 => format!("{} {operand}", SHIFTS[y]),
            _ => format!("{} {y},{operand}", ["bit", "res", "set"][x - 1]),
        };
        self.found.is_data = indexed.is_some() && z != MEMORY;
        if self.found.is_data && x != 1 {
            format!("{text},{}", REGISTERS[z])
        } else {
            text
        }
    }

    fn extended(&mut self) -> String {
        let (x, y, z) = fields(self.next());
        let (p, q) = (y >> 1, y & 1);
        self.found.comes_back = x == 2 && y >= 6 && z < 4;
        let (text, is_usual) = match (x, z, y) {
            (1, 0, MEMORY) => ("in f,(c)".into(), false),
            (1, 0, _) => (format!("in {},(c)", REGISTERS[y]), true),
            (1, 1, MEMORY) => ("out (c),0".into(), false),
            (1, 1, _) => (format!("out (c),{}", REGISTERS[y]), true),
            (1, 2, _) => {
                let pair = self.pair(p, "sp");
                (format!("{} hl,{pair}", ["sbc", "adc"][q]), true)
            }
            (1, 3, _) => (load(q, self.absolute(), self.pair(p, "sp")), p != 2),
            (1, 4, _) => ("neg".into(), y == 0),
            (1, 5, 1) => ("reti".into(), true),
            (1, 5, _) => ("retn".into(), y == 0),
            (1, 6, _) => (format!("im {}", [0, 0, 1, 2][y & 3]), y < 4 && y != 1),
            (1, 7, ..6) => {
                let texts = ["ld i,a", "ld r,a", "ld a,i", "ld a,r", "rrd", "rld"];
                (texts[y].into(), true)
            }
            (2, ..4, 4..) => (BLOCK[y - 4][z].into(), true),
            _ => ("nop".into(), false),
        };
        self.found.is_data = !is_usual;
        text
    }
}

/// A store to `place` if `q` is 0, and otherwise a load from it.
fn load(q: usize, place: &str, register: &str) -> String {
    if q == 0 {
        format!("ld ({place}),{register}")
    } else {
        format!("ld {register},({place})")
    }
}
