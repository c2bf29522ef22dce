//! Running in one go gives the same state and pixels as stepping one instruction at a time.

mod common;

use common::rounds;
use fastrand::Rng;
use zx81_machine::{Config, Fitted, Keys, Machine, Model, ROM_LEN, Ram, Rom};

/// Instructions that reach the ULA, which plain random bytes hold too few of.
const PROVOCATIONS: [&[u8]; 14] = [
    &[0xD3, 0xFE],       // OUT (FE),A
    &[0xD3, 0xFD],       // OUT (FD),A
    &[0xD3, 0xFF],       // OUT (FF),A
    &[0xDB, 0xFE],       // IN A,(FE)
    &[0xFB],             // EI
    &[0xFB, 0x76],       // EI; HALT
    &[0xED, 0x45],       // RETN
    &[0xED, 0x47],       // LD I,A
    &[0xED, 0x4F],       // LD R,A
    &[0xED, 0x56],       // IM 1
    &[0xDD, 0xFD, 0xDD], // a chain of prefixes
    &[0xCD, 0x00, 0xC2], // CALL into the display
    &[0xC3, 0xFD, 0x7F], // JP to the edge of it
    &[0x00; 32],
];

fn random_code(rng: &mut Rng, length: usize) -> Vec<u8> {
    let mut code = Vec::new();
    while code.len() < length {
        match rng.u8(..40) {
            0..8 => code.extend(rng.choice(PROVOCATIONS).unwrap()),
            8 => code.extend((0..rng.u8(..40)).map(|_| rng.u8(..) & !0x40).chain([0x76])),
            // A HALT with no interrupt to end it would waste the rest of the round.
            _ => code.extend(Some(rng.u8(..)).filter(|&byte| byte != 0x76)),
        }
    }
    code.truncate(length);
    code
}

fn random_config(rng: &mut Rng) -> Config {
    let mut sometimes = || rng.u8(..4) == 0;
    let fitted = Fitted {
        wrx: sometimes(),
        udg: sometimes(),
        chr128: sometimes(),
        qs: sometimes(),
        chroma: sometimes(),
        zonx: sometimes(),
        qs_sound: sometimes(),
        printer: sometimes(),
    };
    let model = rng.choice([Model::Zx81, Model::Ts1000]).unwrap();
    Config {
        model,
        ram: rng.choice(Ram::ALL).unwrap(),
        fitted,
        ..Config::default()
    }
}

/// Runs both ways for a random time, and compares everything.
fn compare(run: &mut Machine, stepped: &mut Machine, rng: &mut Rng, seed: u64) {
    let end = run.now() + rng.u64(1..40_000);
    run.run_until(end);
    while stepped.now() < end {
        stepped.step();
    }
    assert_eq!(
        (run.now(), run.cpu()),
        (stepped.now(), stepped.cpu()),
        "seed {seed}"
    );
    assert!(
        run.checkpoint() == stepped.checkpoint(),
        "seed {seed}: the states differ"
    );
    assert_eq!(run.take_events(), stepped.take_events(), "seed {seed}");
}

#[test]
fn on_random_code() {
    // Seed 3319 stops on a prefix that has met WAIT, with the NMI still to be taken.
    for seed in (0..rounds(150)).chain([3319]) {
        let mut rng = Rng::with_seed(seed);
        let rom = Rom::from_image(&random_code(&mut rng, ROM_LEN)).unwrap();
        let mut run = Machine::new(random_config(&mut rng), rom);
        run.poke_bytes(0x2000, &random_code(&mut rng, 0xE000));
        for _ in 0..8 {
            // Random code soon settles into a loop, so keep throwing it somewhere new.
            let registers = &mut run.cpu_mut().registers;
            (registers.pc, registers.sp, registers.iff1) = (rng.u16(..), rng.u16(..), true);
            let mut stepped = run.clone();
            compare(&mut run, &mut stepped, &mut rng, seed);
        }
    }
}

#[test]
fn on_the_firmware_with_random_keys_and_damage() {
    for seed in 0..rounds(12) {
        let mut rng = Rng::with_seed(seed);
        let mut run = Machine::new(random_config(&mut rng), Rom::firmware());
        run.boot();
        let mut stepped = run.clone();
        for _ in 0..10 {
            let keys = Keys::from_bits(1 << rng.u8(..48) & ((1 << 40) - 1));
            let (address, value) = (rng.u16(0x4000..0x4400), rng.u8(..));
            for machine in [&mut run, &mut stepped] {
                machine.set_keys(keys);
                machine.poke(address, value);
            }
            for _ in 0..20 {
                compare(&mut run, &mut stepped, &mut rng, seed);
            }
        }
    }
}
