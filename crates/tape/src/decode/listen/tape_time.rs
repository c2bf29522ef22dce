//! Resamples audio by the tape's own clock, which takes out speed error and wow.

use super::Audio;
use super::timing::{EXTRA_PULSES, Timing};
use super::trellis::Step;
use crate::decode::bit::{Bit, weakest};
use crate::decode::dsp::{LANES, dot, hann, smooth};
use std::f32::consts::{PI, TAU};

/// Samples in a pulse, which sets how finely a burst's phase is followed.
pub const GRID: usize = 12;
/// The audio is filtered so that one sample in this many holds all of it.
pub const STRIDE: usize = 3;
/// The steps between one input sample and the next that the filter is worked out for.
const PHASES: usize = 64;

pub struct TapeTime {
    pub samples: Vec<f32>,
    /// The bits that gave the clock.
    pub path: Vec<Step>,
    /// The length of a 0, and of a 1, in samples.
    pub lengths: [f32; 2],
    /// The time of every [`GRID`]th sample.
    times: Vec<f64>,
}

impl TapeTime {
    /// Covers the time of `bits`, whose speed is averaged over about `radius` of them each way.
    pub fn new(audio: Audio, bits: &[Bit], timing: Timing, radius: usize) -> Self {
        let pulse = (timing.bits[1] - timing.bits[0]) / EXTRA_PULSES;
        let (times, path) = clock(bits, timing, pulse, radius);
        Self {
            samples: resample(audio, &times, pulse),
            path,
            lengths: timing
                .bits
                .map(|seconds| (seconds / pulse) as f32 * GRID as f32),
            times,
        }
    }

    pub fn time_of(&self, sample: usize) -> f64 {
        let [from, to] = [0, 1].map(|next| self.times[sample / GRID + next]);
        from + (to - from) * (sample % GRID) as f64 / GRID as f64
    }
}

/// The times of a steady run of pulses at the speed that the bits show, and the bits among them.
fn clock(bits: &[Bit], timing: Timing, pulse: f64, radius: usize) -> (Vec<f64>, Vec<Step>) {
    let (mut errors, mut weights) = (Vec::new(), Vec::new());
    for pair in bits.windows(2) {
        let expected = timing.of(pair[0].value);
        // Guesses say nothing about speed, but the clock must still run through them.
        let weight = if weakest(pair) > 1.0 { 1.0 } else { 0.3 };
        errors.push(weight * (pair[1].time - pair[0].time - expected) as f32);
        weights.push(weight * expected as f32);
    }
    // The last bit has no length to show.
    errors.push(0.0);
    weights.push(1e-6);
    let stretches = smooth(&errors, radius)
        .into_iter()
        .zip(smooth(&weights, radius));
    let mut time = bits.first().map_or(0.0, |bit| bit.time - 2.0 * pulse);
    let (mut times, mut path) = (vec![time], Vec::new());
    for (bit, (error, weight)) in bits.iter().zip(stretches) {
        let pulse = pulse * f64::from(1.0 + (error / weight).clamp(-0.15, 0.15));
        while time < bit.time {
            time += pulse;
            times.push(time);
        }
        let pulses = (times.len() - 1) as f64 - (time - bit.time) / pulse;
        path.push(Step {
            start: (pulses * GRID as f64).round() as usize,
            value: bit.value,
        });
    }
    times.extend((1..=24).map(|pulses| time + f64::from(pulses) * pulse));
    (times, path)
}

fn resample(audio: Audio, times: &[f64], pulse: f64) -> Vec<f32> {
    let per_pulse = (audio.rate * pulse) as f32;
    let cutoff = (1.7 / per_pulse).min(0.5);
    let len = ((2.0 / cutoff) as usize).max(16).next_multiple_of(LANES);
    let tap = |at: f32| {
        let ideal = if at == 0.0 {
            2.0 * cutoff
        } else {
            (TAU * cutoff * at).sin() / (PI * at)
        };
        ideal * hann(at / len as f32)
    };
    let filters: Vec<Vec<f32>> = (0..PHASES)
        .map(|phase| {
            let centre = (len / 2 - 1) as f32 + (phase as f32 + 0.5) / PHASES as f32;
            let taps: Vec<f32> = (0..len).map(|index| tap(index as f32 - centre)).collect();
            let total: f32 = taps.iter().sum();
            taps.iter().map(|tap| tap / total).collect()
        })
        .collect();
    let position =
        |time: f64| ((time - audio.start) * audio.rate - (len / 2 - 1) as f64) * PHASES as f64;
    let mut samples = Vec::with_capacity(times.len() * GRID);
    let mut drift = None;
    for pair in times.windows(2) {
        let (from, to) = (position(pair[0]), position(pair[1]));
        let step = (to - from) / GRID as f64;
        // Offset and hum go, from about 200 Hz down.
        for index in 0..GRID as u32 {
            let at = (from + step * f64::from(index)) as u32 as usize;
            let window = audio.samples.get(at / PHASES..at / PHASES + len);
            let sample = window.map_or(0.0, |window| dot(window, &filters[at % PHASES]));
            let drift = drift.get_or_insert(sample + 1e-12);
            samples.push(sample - *drift);
            *drift += (sample + 1e-12 - *drift) * (0.4 / GRID as f32);
        }
    }
    samples
}
