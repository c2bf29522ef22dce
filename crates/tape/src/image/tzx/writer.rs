//! Writes a tape as TZX 1.20.

use std::ops::Range;

use super::{DIRECT_RECORDING, GENERALISED_DATA, SIGNATURE, TZX_HZ};
use crate::signal::{BIT_GAP, LEAD_IN, PULSE_HIGH, PULSE_LOW, PULSES};
use crate::{CLOCK_HZ, Program, Signal, Tape};

const VERSION: [u8; 2] = [1, 20];
const STARTS_HIGH: u8 = 3;
const WIDTHS_PER_SYMBOL: usize = 2 * PULSES[1] as usize;
const PAUSE_MS: u16 = (LEAD_IN * 1000 / CLOCK_HZ) as u16;
/// The step of a direct recording: 12 microseconds, a whole number of both clocks' T-states.
const SAMPLE: u64 = 39;
/// Keeps a direct recording's length within its three bytes.
const MAX_SAMPLES: usize = 1 << 26;

/// Each program becomes a generalised data block, and any other signal a direct recording.
pub fn write(tape: &Tape) -> Vec<u8> {
    let mut file = [SIGNATURE, &VERSION].concat();
    let count = tape.programs().len();
    let gap_before = |index: usize| {
        let start = index
            .checked_sub(1)
            .map_or(0, |previous| tape.span(previous).end);
        let end = if index < count {
            tape.span(index).start
        } else {
            tape.duration()
        };
        let last_edge = tape.is_recording().then(|| {
            tape.signal()
                .edges_from(start)
                .take_while(|&edge| edge < end)
                .last()
        });
        last_edge
            .flatten()
            .map(|last_edge| start..last_edge + BIT_GAP)
    };
    for index in 0..=count {
        if let Some(gap) = gap_before(index) {
            write_recording(&mut file, tape.signal(), gap);
        }
        if let Some(program) = tape.programs().get(index) {
            let pause = if gap_before(index + 1).is_some() {
                0
            } else {
                PAUSE_MS
            };
            write_program(&mut file, program, pause);
        }
    }
    file
}

fn write_program(file: &mut Vec<u8>, program: &Program, pause: u16) {
    let data: Vec<u8> = program.tape_bytes().collect();
    let no_pilot = [0; 6];
    let mut block = [
        &pause.to_le_bytes()[..],
        &no_pilot,
        &(8 * data.len() as u32).to_le_bytes(),
    ]
    .concat();
    block.extend([WIDTHS_PER_SYMBOL as u8, PULSES.len() as u8]);
    for pulses in PULSES {
        let mut widths = [PULSE_HIGH, PULSE_LOW].repeat(pulses as usize);
        widths[2 * pulses as usize - 1] += BIT_GAP;
        widths.resize(WIDTHS_PER_SYMBOL, 0);
        block.push(STARTS_HIGH);
        block.extend(widths.into_iter().flat_map(tzx_time));
    }
    block.extend(data);
    file.push(GENERALISED_DATA);
    file.extend((block.len() as u32).to_le_bytes());
    file.extend(block);
}

fn write_recording(file: &mut Vec<u8>, signal: &Signal, times: Range<u64>) {
    for start in times.clone().step_by(MAX_SAMPLES * SAMPLE as usize) {
        let end = times.end.min(start + MAX_SAMPLES as u64 * SAMPLE);
        let byte_at = |time: u64| {
            (0..8).fold(0, |byte, bit| {
                byte << 1 | u8::from(signal.level_at(time + bit * SAMPLE))
            })
        };
        let data: Vec<u8> = (start..end)
            .step_by(8 * SAMPLE as usize)
            .map(byte_at)
            .collect();
        let pause = if end == times.end { PAUSE_MS } else { 0 };
        file.push(DIRECT_RECORDING);
        file.extend(tzx_time(SAMPLE));
        file.extend(pause.to_le_bytes());
        file.push(8);
        file.extend(&(data.len() as u32).to_le_bytes()[..3]);
        file.extend(data);
    }
}

fn tzx_time(t_states: u64) -> [u8; 2] {
    (((t_states * TZX_HZ + CLOCK_HZ / 2) / CLOCK_HZ) as u16).to_le_bytes()
}
