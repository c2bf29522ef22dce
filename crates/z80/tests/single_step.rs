//! The SingleStepTests cases: registers, memory, T-states, and the order and time of bus accesses.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use flate2::read::GzDecoder;
use serde::Deserialize;
use zx81_z80::{Bus, Cpu, Latches, Registers};

/// Address, data and pins for one T-state.
type Tick = (u16, Option<u8>, String);
/// Port, data and direction.
type PortAccess = (u16, u8, char);

#[derive(Deserialize)]
struct Case {
    name: String,
    initial: State,
    #[serde(rename = "final")]
    expected: State,
    cycles: Vec<Tick>,
    #[serde(default)]
    ports: Vec<PortAccess>,
}

#[derive(Deserialize)]
struct State {
    ram: Vec<(u16, u8)>,
    #[serde(flatten)]
    values: BTreeMap<String, u16>,
}

impl State {
    fn cpu(&self) -> (Registers, u8, Latches) {
        let word = |name: &str| self.values[name];
        let byte = |name| word(name) as u8;
        let pair = |high, low| u16::from_be_bytes([byte(high), byte(low)]);
        let registers = Registers {
            a: byte("a"),
            f: byte("f"),
            bc: pair("b", "c"),
            de: pair("d", "e"),
            hl: pair("h", "l"),
            ix: word("ix"),
            iy: word("iy"),
            sp: word("sp"),
            pc: word("pc"),
            af_alt: word("af_"),
            bc_alt: word("bc_"),
            de_alt: word("de_"),
            hl_alt: word("hl_"),
            memptr: word("wz"),
            i: byte("i"),
            interrupt_mode: byte("im"),
            iff1: word("iff1") != 0,
            iff2: word("iff2") != 0,
        };
        let latches = Latches {
            wrote_flags: word("q") != 0,
            enabled_interrupts: word("ei") != 0,
            copied_iff2: word("p") != 0,
        };
        (registers, byte("r"), latches)
    }
}

struct RecordingBus {
    ram: BTreeMap<u16, u8>,
    port_value: u8,
    ticks: Vec<Tick>,
    ports: Vec<PortAccess>,
}

impl RecordingBus {
    fn record(&mut self, address: u16, ticks: &[(Option<u8>, &str)]) {
        self.ticks.extend(
            ticks
                .iter()
                .map(|&(data, pins)| (address, data, pins.into())),
        );
    }
}

const QUIET: (Option<u8>, &str) = (None, "----");

impl Bus for RecordingBus {
    fn fetch(&mut self, address: u16, refresh: u16) -> u8 {
        let value = self.ram[&address];
        self.record(address, &[QUIET, (None, "r-m-")]);
        self.record(refresh, &[(Some(value), "----"), QUIET]);
        value
    }

    fn read(&mut self, address: u16) -> u8 {
        let value = self.ram[&address];
        self.record(address, &[QUIET, (None, "r-m-"), (Some(value), "----")]);
        value
    }

    fn write(&mut self, address: u16, value: u8) {
        self.ram.insert(address, value);
        self.record(address, &[QUIET, (Some(value), "-wm-"), QUIET]);
    }

    fn input(&mut self, port: u16) -> u8 {
        self.ports.push((port, self.port_value, 'r'));
        self.record(
            port,
            &[
                QUIET,
                QUIET,
                (None, "r--i"),
                (Some(self.port_value), "----"),
            ],
        );
        self.port_value
    }

    fn output(&mut self, port: u16, value: u8) {
        self.ports.push((port, value, 'w'));
        self.record(port, &[QUIET, QUIET, (Some(value), "-w-i"), QUIET]);
    }

    fn idle(&mut self, t_states: u8) {
        let address = self.ticks.last().expect("a cycle comes first").0;
        self.record(address, &vec![QUIET; t_states.into()]);
    }

    fn acknowledge_interrupt(&mut self, _: u16, _: u16) -> u8 {
        unreachable!("no case raises INT")
    }
}

fn check(case: &Case, execute: fn(&mut Cpu, &mut RecordingBus)) {
    let mut cpu = Cpu::default();
    let (registers, r, latches) = case.initial.cpu();
    cpu.registers = registers;
    cpu.set_r(r);
    cpu.set_latches(latches);
    let mut bus = RecordingBus {
        ram: case.initial.ram.iter().copied().collect(),
        port_value: case.ports.first().map_or(0, |access| access.1),
        ticks: Vec::new(),
        ports: Vec::new(),
    };
    execute(&mut cpu, &mut bus);

    // The cases give Q as a value, so flags written as zero look unwritten.
    let mut latches = cpu.latches();
    latches.wrote_flags &= cpu.registers.f != 0;
    let name = &case.name;
    assert_eq!(
        (cpu.registers.clone(), cpu.r(), latches),
        case.expected.cpu(),
        "{name}"
    );
    assert_eq!(
        bus.ram,
        case.expected.ram.iter().copied().collect(),
        "{name}"
    );
    assert_eq!(bus.ticks, case.cycles, "{name}");
    assert_eq!(bus.ports, case.ports, "{name}");
}

#[test]
#[ignore = "needs ZX81_TEST_DATA"]
fn every_case_passes_stepped_and_run() {
    let data = std::env::var_os("ZX81_TEST_DATA").expect("ZX81_TEST_DATA is set");
    let file = File::open(Path::new(&data).join("z80/single-step.jsonl.gz")).unwrap();
    let mut count = 0;
    for line in BufReader::new(GzDecoder::new(file)).lines() {
        let case: Case = serde_json::from_str(&line.unwrap()).unwrap();
        check(&case, |cpu, bus| cpu.step(bus));
        check(&case, |cpu, bus| {
            cpu.run(bus, |bus, _| bus.ticks.is_empty())
        });
        count += 1;
    }
    assert_eq!(count, 80_200);
}
