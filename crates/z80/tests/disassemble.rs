//! The disassembler, against the CPU and against an assembler.

use std::fs;
use std::process::Command;

use zx81_z80::disassemble::{Instruction, Word};
use zx81_z80::{Bus, Cpu};

const ORIGIN: u16 = 0x4000;

/// Every opcode of every page, followed by `operands`.
fn every_opcode(operands: [u8; 2]) -> Vec<Vec<u8>> {
    let [first, second] = operands;
    let forms = |opcode| {
        [
            vec![opcode, first, second, 0],
            vec![0xCB, opcode],
            vec![0xED, opcode, first, second],
            vec![0xDD, opcode, first, second],
            vec![0xFD, opcode, first, second],
            vec![0xDD, 0xCB, first, opcode],
            vec![0xFD, 0xCB, first, opcode],
        ]
    };
    (0..=255).flat_map(forms).collect()
}

fn decode(address: u16, code: &[u8]) -> Instruction {
    Instruction::decode(address, |at| code[usize::from(at.wrapping_sub(address))])
}

#[test]
fn instructions_read_as_in_the_z80_manual() {
    let cases: [(&[u8], &str); 12] = [
        (&[0x3E, 0xFF], "ld a,0FFh"),
        (&[0x2A, 0x0C, 0x40], "ld hl,(400Ch)"),
        (&[0x10, 0xFE], "djnz 4000h"),
        (&[0xDC, 0x2A, 0x0A], "call c,0A2Ah"),
        (&[0xDD, 0x36, 0xFE, 0x07], "ld (ix-2),07h"),
        (&[0xFD, 0x66, 0x05], "ld h,(iy+5)"),
        (&[0xDD, 0x65], "ld ixh,ixl"),
        (&[0xFD, 0xCB, 0x3B, 0x7E], "bit 7,(iy+59)"),
        (&[0xED, 0x7B, 0x02, 0x40], "ld sp,(4002h)"),
        (&[0xED, 0x4C], "db 0EDh,4Ch ; neg"),
        (&[0xDD, 0xCB, 1, 0], "db 0DDh,0CBh,01h,00h ; rlc (ix+1),b"),
        (&[0xDD, 0xEB], "db 0DDh ; a prefix with no effect"),
    ];
    for (code, text) in cases {
        assert_eq!(decode(ORIGIN, code).to_string(), text);
    }
    let call = decode(ORIGIN, &[0xCD, 0x82, 0x40]);
    assert_eq!(call.word, Some(Word::Address(0x4082)));
    assert_eq!(call.source(Some("start")), "call start");
    assert!(call.comes_back);
}

/// Memory with one instruction at the origin, which notes how much of it the CPU reads.
struct Code<'a> {
    bytes: &'a [u8],
    read: usize,
}

impl Bus for Code<'_> {
    fn fetch(&mut self, address: u16, _refresh: u16) -> u8 {
        self.read(address)
    }

    fn read(&mut self, address: u16) -> u8 {
        let byte = self.bytes.get(usize::from(address.wrapping_sub(ORIGIN)));
        self.read += usize::from(byte.is_some());
        byte.copied().unwrap_or(0)
    }

    fn write(&mut self, _address: u16, _value: u8) {}

    fn input(&mut self, _port: u16) -> u8 {
        0
    }

    fn output(&mut self, _port: u16, _value: u8) {}

    fn idle(&mut self, _t_states: u8) {}

    fn acknowledge_interrupt(&mut self, _address: u16, _refresh: u16) -> u8 {
        0
    }
}

#[test]
fn every_instruction_is_as_long_as_the_cpu_finds_it() {
    for bytes in &every_opcode([0x12, 0x34]) {
        let instruction = decode(ORIGIN, bytes);
        let mut length = instruction.bytes.len();
        if matches!(instruction.bytes[..], [0xDD | 0xFD]) {
            length += match bytes[1] {
                // The CPU ends a step at a second prefix.
                0xDD | 0xED | 0xFD => continue,
                _ => decode(ORIGIN, &bytes[1..]).bytes.len(),
            };
        }
        let (mut cpu, mut code) = (Cpu::default(), Code { bytes, read: 0 });
        cpu.registers.pc = ORIGIN;
        cpu.step(&mut code);
        assert_eq!(length, code.read, "{instruction}");
    }
}

#[test]
#[ignore = "needs pasmo"]
fn every_opcode_reassembles_to_the_same_bytes() {
    let scratch = tempfile::tempdir().unwrap();
    let (source_file, binary_file) = (scratch.path().join("a.asm"), scratch.path().join("a.bin"));
    for (origin, operands) in [
        (ORIGIN, [0x00, 0x00]),
        (ORIGIN, [0x7F, 0x12]),
        (ORIGIN, [0x80, 0xAB]),
        (0x0000, [0x80, 0xFF]),
        (0xC000, [0xFF, 0xFF]),
    ] {
        let (mut source, mut bytes) = (format!(" org {origin}\n"), Vec::new());
        for code in every_opcode(operands) {
            let instruction = decode(origin + bytes.len() as u16, &code);
            source += &format!(" {instruction}\n");
            bytes.extend(instruction.bytes);
        }
        fs::write(&source_file, source).unwrap();
        let pasmo = Command::new("pasmo")
            .args([&source_file, &binary_file])
            .status();
        assert!(pasmo.expect("pasmo is installed").success());
        assert!(fs::read(&binary_file).unwrap() == bytes, "{operands:x?}");
    }
}

#[test]
fn only_undocumented_and_duplicate_opcodes_are_written_as_data() {
    let count = |prefix: &[u8]| {
        let text = |opcode| decode(ORIGIN, &[prefix, &[opcode, 0, 0]].concat()).to_string();
        (0..=255).filter(|&n| !text(n).starts_with("db")).count()
    };
    assert_eq!(count(&[0xCB]), 256);
    assert_eq!(count(&[0xED]), 56);
    assert_eq!(count(&[0xDD, 0xCB, 0]), 32);
}
