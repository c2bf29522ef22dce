use zx81_machine::{CLOCK_HZ, Config, Event, Machine, Rom, Tape};
use zx81_tape::SaveReader;

use crate::{calling, open, program, run_frames};

const RATE: u32 = 48_000;
/// Channel A alone, at full volume, with a period of 200.
const TONE: [(u8, u8); 4] = [(0, 200), (1, 0), (7, 0x3E), (8, 15)];
const RET: u8 = 0xC9;

/// The sound of the next `frames` frames.
fn listen(machine: &mut Machine, frames: u32) -> Vec<f32> {
    machine.set_sample_rate(Some(RATE));
    let frame = |_| {
        machine.run_frame();
        machine.take_samples()
    };
    (0..frames).flat_map(frame).collect()
}

/// Cycles a second, from the first and last times that the sound swings from low to high.
fn pitch(samples: &[f32]) -> f64 {
    let loud = samples
        .iter()
        .enumerate()
        .filter(|(_, sample)| sample.abs() > 0.05);
    let mut was_high = true;
    let rises: Vec<usize> = loud
        .filter(|&(_, &sample)| !std::mem::replace(&mut was_high, sample > 0.0) && sample > 0.0)
        .map(|(index, _)| index)
        .collect();
    assert!(rises.len() > 10, "no tone");
    (rises.len() - 1) as f64 * f64::from(RATE) / (rises[rises.len() - 1] - rises[0]) as f64
}

fn assert_pitch(machine: &mut Machine, expected: f64) {
    listen(machine, 25);
    let found = pitch(&listen(machine, 50));
    assert!(
        (found / expected - 1.0).abs() < 0.001,
        "{found} Hz, not {expected}"
    );
}

fn zonx(register_port: u8, data_port: u8, writes: &[(u8, u8)]) -> Machine {
    // ld a,register; out (register_port),a; ld a,value; out (data_port),a
    let write = |&(register, value): &(u8, u8)| {
        [
            0x3E,
            register,
            0xD3,
            register_port,
            0x3E,
            value,
            0xD3,
            data_port,
        ]
    };
    let code: Vec<u8> = writes.iter().flat_map(write).chain([RET]).collect();
    calling(Config::default(), &code)
}

#[test]
fn a_zonx_tone_has_the_right_pitch_at_each_of_its_ports() {
    for (register_port, data_port) in [(0xDF, 0x0F), (0xCF, 0x0F), (0xCF, 0x1F), (0xDF, 0x1F)] {
        let mut machine = zonx(register_port, data_port, &TONE);
        assert_pitch(&mut machine, 1_625_000.0 / 16.0 / 200.0);
    }
}

#[test]
fn a_quicksilva_tone_is_an_octave_lower() {
    let pokes = TONE.iter().zip(1..).map(|((register, value), line)| {
        format!("{line}0 POKE A,{register}\n{line}5 POKE 32766,{value}\n")
    });
    let listing = pokes.collect::<String>() + "1 LET A=32767";
    let mut machine = open(Config::default(), vec![program(&listing)]);
    assert_pitch(&mut machine, 812_500.0 / 16.0 / 200.0);
}

#[test]
fn a_tone_goes_on_after_a_snapshot_but_a_finished_envelope_does_not_return() {
    let fading = [(0, 200), (7, 0x3E), (8, 16), (12, 2), (13, 0)];
    for (writes, goes_on) in [(&TONE[..], true), (&fading, false)] {
        let mut machine = zonx(0xDF, 0x0F, writes);
        assert!(listen(&mut machine, 50).iter().any(|&sample| sample > 0.05));
        machine.restore(&machine.snapshot()).unwrap();
        assert_eq!(machine.sample_rate(), Some(RATE));
        let is_loud = listen(&mut machine, 10).iter().any(|&sample| sample > 0.01);
        assert_eq!(is_loud, goes_on);
    }
}

#[test]
fn vsync_makes_a_note() {
    #[rustfmt::skip]
    let code = [
        0xD3, 0xFD,             // out (0FDh),a
        0xDB, 0xFE, 0x10, 0xFE, // in a,(0FEh); djnz $
        0xD3, 0xFF, 0x10, 0xFE, // out (0FFh),a; djnz $
        0x18, 0xF6,             // jr to the IN
    ];
    let period = 2 * (11 + 256 * 13 - 5) + 12;
    let mut machine = calling(Config::default(), &code);
    assert_pitch(&mut machine, CLOCK_HZ as f64 / f64::from(period));
}

#[test]
fn a_picture_is_silent() {
    let basic = program("10 PRINT 1\n20 PAUSE 20\n30 FAST\n40 PAUSE 20\n50 SLOW\n60 RUN");
    let pseudo_hi_res = crate::setup::display_mode("pseudo");
    for program in [basic, pseudo_hi_res] {
        let samples = listen(&mut open(Config::default(), vec![program]), 200);
        assert!(samples.iter().all(|&sample| sample == 0.0));
    }
}

#[test]
fn samples_keep_step_with_emulated_time() {
    let mut machine = zonx(0xDF, 0x0F, &TONE);
    let start = machine.now();
    let count = listen(&mut machine, 500).len() as u64;
    let due = (machine.now() - start) * u64::from(RATE) / CLOCK_HZ;
    assert!(count.abs_diff(due) <= 1, "{count} for {due}");
}

#[test]
fn listening_changes_nothing() {
    let mut heard = zonx(0xDF, 0x0F, &TONE);
    let mut unheard = heard.clone();
    listen(&mut heard, 20);
    run_frames(&mut unheard, 20);
    assert!(heard.snapshot() == unheard.snapshot());
    assert!(unheard.take_samples().is_empty());
}

#[test]
fn a_real_time_load_is_heard_as_pulses_of_the_tape() {
    let config = Config {
        real_time_tape: true,
        ..Config::default()
    };
    let mut machine = Machine::new(config, Rom::firmware());
    machine.begin_loading(Tape::from_programs(vec![program("10 REM")]), 0);
    listen(&mut machine, 40);
    // From 4 pulses in 2.55 ms to 9 in 4.05 ms.
    let pulses = pitch(&listen(&mut machine, 50));
    assert!((1550.0..2250.0).contains(&pulses), "{pulses}");
}

#[test]
fn save_goes_through_mic_while_that_is_recorded() {
    let mut machine = open(Config::default(), vec![program("10 SAVE \"AB\"")]);
    machine.record_mic();
    assert!(machine.run_until_ready(3000));
    let signal = machine.take_mic_recording().unwrap();
    let mut reader = SaveReader::default();
    let mut edges = signal.edges().zip([true, false].into_iter().cycle());
    let heard = edges
        .find_map(|(time, level)| reader.edge(time, level))
        .unwrap();
    assert_eq!(heard.name, [38, 39]);
    assert_eq!(machine.take_events(), [Event::Saved(heard)]);
}

#[test]
fn looking_for_a_program_is_silent() {
    let mut machine = open(Config::default(), vec![program("10 LOAD \"AB\"")]);
    assert!(listen(&mut machine, 50).iter().all(|&sample| sample == 0.0));
}
