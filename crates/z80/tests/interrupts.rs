//! NMI, the three interrupt modes, the EI delay and HALT, which the single-step cases leave out.

use zx81_z80::{Bus, Cpu};

const START: u16 = 0x1000;
const PARITY: u8 = 0x04;

struct Bench {
    memory: Vec<u8>,
    t_states: u32,
    acknowledged_with: u8,
}

impl Bus for Bench {
    fn fetch(&mut self, address: u16, _refresh: u16) -> u8 {
        self.idle(1);
        self.read(address)
    }

    fn read(&mut self, address: u16) -> u8 {
        self.idle(3);
        self.memory[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.idle(3);
        self.memory[usize::from(address)] = value;
    }

    fn input(&mut self, _port: u16) -> u8 {
        unreachable!("no test reads a port")
    }

    fn output(&mut self, _port: u16, _value: u8) {
        unreachable!("no test writes a port")
    }

    fn idle(&mut self, t_states: u8) {
        self.t_states += u32::from(t_states);
    }

    fn acknowledge_interrupt(&mut self, _address: u16, _refresh: u16) -> u8 {
        self.idle(6);
        self.acknowledged_with
    }
}

/// The state after `steps` steps of `code`, with the clock reset.
fn after(code: &[u8], steps: usize) -> (Cpu, Bench) {
    let mut bench = Bench {
        memory: vec![0; 0x10000],
        t_states: 0,
        acknowledged_with: 0xFF,
    };
    bench.memory[START.into()..][..code.len()].copy_from_slice(code);
    let mut cpu = Cpu::default();
    (cpu.registers.pc, cpu.registers.sp) = (START, 0x8000);
    (0..steps).for_each(|_| cpu.step(&mut bench));
    bench.t_states = 0;
    (cpu, bench)
}

fn return_address(bench: &Bench) -> u16 {
    u16::from_le_bytes([bench.memory[0x7FFE], bench.memory[0x7FFF]])
}

#[test]
fn an_interrupt_waits_for_the_instruction_after_the_last_ei() {
    let accepted =
        [0, 1, 2, 3].map(|steps| after(&[0xFB, 0xFB, 0x00], steps).0.accepts_interrupt());
    assert_eq!(accepted, [false, false, false, true]);
}

#[test]
fn nothing_interrupts_a_chain_of_prefixes() {
    let code = [0xFB, 0xDD, 0xDD, 0xFD, 0x21, 0x34, 0x12];
    let (cpu, _) = after(&code, 3);
    assert!(!cpu.accepts_nmi() && !cpu.accepts_interrupt());
    let (cpu, _) = after(&code, 4);
    assert!(cpu.accepts_interrupt());
    assert_eq!((cpu.registers.ix, cpu.registers.iy), (0, 0x1234));
}

#[test]
fn nmi_ends_a_halt_and_retn_restores_the_enable() {
    let (mut cpu, mut bench) = after(&[0xFB, 0x76], 5);
    assert_eq!((cpu.is_halted(), cpu.r()), (true, 5));
    bench.memory[0x66..0x68].copy_from_slice(&[0xED, 0x45]);
    cpu.nmi(&mut bench);
    assert_eq!((cpu.registers.pc, bench.t_states, cpu.r()), (0x66, 11, 6));
    assert_eq!((cpu.registers.iff1, cpu.registers.iff2), (false, true));
    cpu.step(&mut bench);
    assert_eq!((cpu.registers.pc, cpu.registers.iff1), (START + 2, true));
}

#[test]
fn mode_0_executes_the_byte_on_the_bus() {
    let (mut cpu, mut bench) = after(&[0xFB, 0x00], 2);
    bench.acknowledged_with = 0xD7;
    cpu.interrupt(&mut bench);
    cpu.step(&mut bench);
    assert_eq!(
        (cpu.registers.pc, bench.t_states, return_address(&bench)),
        (0x10, 13, START + 2)
    );
}

#[test]
fn mode_1_calls_0038_and_disables_interrupts() {
    let (mut cpu, mut bench) = after(&[0xED, 0x56, 0xFB, 0x76], 3);
    cpu.interrupt(&mut bench);
    assert_eq!(
        (cpu.registers.pc, bench.t_states, return_address(&bench)),
        (0x38, 13, START + 4)
    );
    assert!(!cpu.registers.iff1 && !cpu.registers.iff2 && !cpu.is_halted());
}

#[test]
fn mode_2_calls_through_the_table() {
    let (mut cpu, mut bench) = after(&[0xED, 0x5E, 0xFB, 0x00], 3);
    cpu.registers.i = 0x40;
    bench.memory[0x40FF..0x4101].copy_from_slice(&[0x34, 0x12]);
    cpu.interrupt(&mut bench);
    assert_eq!(
        (cpu.registers.pc, cpu.registers.memptr, bench.t_states),
        (0x1234, 0x1234, 19)
    );
}

#[test]
fn an_interrupt_just_after_ld_a_i_clears_parity() {
    let (mut cpu, mut bench) = after(&[0xFB, 0xED, 0x57], 2);
    assert_eq!(cpu.registers.f & PARITY, PARITY);
    cpu.interrupt(&mut bench);
    assert_eq!(cpu.registers.f & PARITY, 0);
}
