//! This core beside the `z80` crate, on the instruction mix in `mix.asm`. Needs pasmo.

use std::process::Command;
use std::time::Instant;

use zx81_z80::{Bus, Cpu};

const T_STATES: u64 = 1_000_000_000;
const TRIES: usize = 7;

type Memory = [u8; 0x10000];

struct FlatBus<'a> {
    memory: &'a mut Memory,
    now: u64,
}

impl Bus for FlatBus<'_> {
    fn fetch(&mut self, address: u16, _refresh: u16) -> u8 {
        self.now += 1;
        self.read(address)
    }

    fn read(&mut self, address: u16) -> u8 {
        self.now += 3;
        self.memory[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.now += 3;
        self.memory[usize::from(address)] = value;
    }

    fn input(&mut self, _port: u16) -> u8 {
        self.now += 4;
        0xFF
    }

    fn output(&mut self, _port: u16, _value: u8) {
        self.now += 4;
    }

    fn idle(&mut self, t_states: u8) {
        self.now += u64::from(t_states);
    }

    fn acknowledge_interrupt(&mut self, _address: u16, _refresh: u16) -> u8 {
        unreachable!("the mix raises no interrupt")
    }
}

impl z80::Z80_io for FlatBus<'_> {
    fn read_byte(&self, address: u16) -> u8 {
        self.memory[usize::from(address)]
    }

    fn write_byte(&mut self, address: u16, value: u8) {
        self.memory[usize::from(address)] = value;
    }
}

#[inline(never)]
fn run_ours(memory: &mut Memory) {
    let mut bus = FlatBus { memory, now: 0 };
    Cpu::default().run(&mut bus, |bus, _| bus.now < T_STATES);
}

#[inline(never)]
fn run_theirs(memory: &mut Memory) {
    let mut bus = FlatBus { memory, now: 0 };
    let mut cpu = z80::Z80::new();
    while bus.now < T_STATES {
        bus.now += u64::from(cpu.step(&mut bus));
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
        let mut memories = [program; 2];
        for (index, run) in [run_ours, run_theirs].into_iter().enumerate() {
            let start = Instant::now();
            run(&mut memories[index]);
            best[index] = best[index].max(T_STATES as f64 / 1e6 / start.elapsed().as_secs_f64());
        }
        assert!(
            memories[0] == memories[1],
            "the two cores did different work"
        );
    }
    let [ours, theirs] = best;
    println!(
        "zx81-z80 {ours:.0} MHz, z80 crate {theirs:.0} MHz, ratio {:.2}",
        ours / theirs
    );
}
