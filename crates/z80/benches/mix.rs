//! This core beside the `z80` crate, on the instruction mix in `mix.asm`. Needs pasmo.

use std::process::Command;
use std::time::Instant;

use zx81_z80::{Cpu, LONGEST_BURST};

const T_STATES: i32 = 1_000_000_000;
const TRIES: usize = 7;

type Memory = [u8; 0x10000];

struct Flat(Memory);

impl zx81_z80::Memory for Flat {
    fn read(&self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) -> bool {
        self.0[usize::from(address)] = value;
        true
    }

    fn may_execute(&self, _address: u16) -> bool {
        true
    }
}

impl z80::Z80_io for Flat {
    fn read_byte(&self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    fn write_byte(&mut self, address: u16, value: u8) {
        self.0[usize::from(address)] = value;
    }
}

#[inline(never)]
fn run_ours(memory: &mut Flat) {
    let mut cpu = Cpu::default();
    let mut left = T_STATES;
    while left > 0 {
        let given = left.min(LONGEST_BURST as i32);
        left -= given - cpu.burst(memory, given as u32).left;
    }
}

#[inline(never)]
fn run_theirs(memory: &mut Flat) {
    let mut cpu = z80::Z80::new();
    let mut left = T_STATES;
    while left > 0 {
        left -= cpu.step(memory) as i32;
    }
}

fn assemble() -> Memory {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/mix.asm");
    let binary = concat!(env!("CARGO_TARGET_TMPDIR"), "/mix.bin");
    let status = Command::new("pasmo")
        .args([source, binary])
        .status()
        .expect("pasmo is installed");
    assert!(status.success());
    let mut memory = std::fs::read(binary).unwrap();
    memory.resize(0x10000, 0);
    memory.try_into().unwrap()
}

fn main() {
    let program = assemble();
    let mut best = [0.0_f64; 2];
    for _ in 0..TRIES {
        let mut memories = [program; 2].map(Flat);
        for (index, run) in [run_ours, run_theirs].into_iter().enumerate() {
            let start = Instant::now();
            run(&mut memories[index]);
            best[index] =
                best[index].max(f64::from(T_STATES) / 1e6 / start.elapsed().as_secs_f64());
        }
        assert!(
            memories[0].0 == memories[1].0,
            "the two cores did different work"
        );
    }
    let [ours, theirs] = best;
    println!(
        "zx81-z80 {ours:.0} MHz, z80 crate {theirs:.0} MHz, ratio {:.2}",
        ours / theirs
    );
}
