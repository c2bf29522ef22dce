//! The second reading, for audio that the first leaves in doubt.
//!
//! It matches the whole waveform, in phase, against whitened audio on the tape's own clock, which
//! is close to the best that any receiver can do. Waveform, clock, levels and noise are all learnt
//! from the previous reading, and the margins are true likelihoods.

use super::Audio;
use super::tape_time::{GRID, STRIDE, TapeTime};
use super::timing::Timing;
use super::trellis::{Lengths, Step, Trellis};
use super::waveform::{LEAD, TAPS, Waveform, taps_of, whiten};
use crate::decode::bit::{Bit, Rival, SURE};
use crate::decode::dsp::{
    around, correlate, dot, follow, larger, median, moving_mean, smaller, smooth,
};
use std::ops::Range;

/// The most log-likelihood that one pulse can give, however quiet the tape.
const PULSE_EVIDENCE: f32 = 12.0;
/// The most that a missing burst costs.
const MISSING: f32 = 24.0;
/// Rivals are kept while the program's structure could still make up their cost.
const RIVAL_LIMIT: f32 = SURE + 8.0;
const TINY: f32 = 1e-18;

#[derive(Default)]
pub struct Reading {
    pub bits: Vec<Bit>,
    pub rivals: Vec<Rival>,
}

/// Reads again the time that `bits` cover. There is data during `span`, and `noise` is the
/// variance of the bits' levels.
pub fn read(audio: Audio, bits: &[Bit], span: &Range<f64>, timing: Timing, noise: f32) -> Reading {
    let mut bits = lock_phase(audio, bits, span, timing, noise);
    let mut timing = timing;
    let mut rivals = Vec::new();
    for _ in 0..2 {
        timing = timing.fitted_to(&bits);
        let tape = TapeTime::new(audio, &bits, timing, 3);
        let previous = bits;
        Reading { bits, rivals } = match_waveform(&tape, &previous, span);
        // Another round helps only if this one learnt from bits that it then changed.
        let inside = |bits: &[Bit]| -> Vec<bool> {
            let span = span.start + 0.1..span.end - 0.1;
            bits.iter()
                .filter(|bit| span.contains(&bit.time))
                .map(|bit| bit.value)
                .collect()
        };
        if inside(&bits) == inside(&previous) {
            break;
        }
    }
    Reading { bits, rivals }
}

/// Places each burst to a fraction of a pulse, by matching a plain tone.
fn lock_phase(
    audio: Audio,
    bits: &[Bit],
    span: &Range<f64>,
    timing: Timing,
    noise: f32,
) -> Vec<Bit> {
    let tape = TapeTime::new(audio, bits, timing, 8);
    let levels = steady_levels(bits.iter().map(|bit| bit.level).collect(), |_| noise / 2.0);
    let weights: Vec<f32> = levels
        .iter()
        .map(|level| 1.0 / (level * level + TINY))
        .collect();
    let model = Model {
        waveform: Waveform::learn(
            &tape.samples,
            &tape.path,
            &levels,
            &weights,
            tape.lengths[0],
        )
        .plain(),
        noises: vec![noise * TAPS as f32; levels.len()],
        levels,
    };
    let path = model
        .trellis(&tape, &tape.samples, 0.14 * GRID as f32)
        .best_path();
    let levels = model.fitted_levels(&tape.samples, &path);
    let bit = |(step, level): (&Step, f32)| {
        let time = tape.time_of(step.start);
        Bit {
            time,
            level,
            margin: if span.contains(&time) { SURE } else { 0.0 },
            value: step.value,
        }
    };
    path.iter().zip(levels).map(bit).collect()
}

fn match_waveform(tape: &TapeTime, bits: &[Bit], span: &Range<f64>) -> Reading {
    let path = &tape.path;
    let in_span: Vec<bool> = bits.iter().map(|bit| span.contains(&bit.time)).collect();
    let levels: Vec<f32> = bits.iter().map(|bit| bit.level).collect();
    let typical = median(levels.iter().copied()).powi(2);
    let weights: Vec<f32> = levels
        .iter()
        .zip(&in_span)
        .map(|(level, &in_span)| f32::from(in_span) / (level * level + typical + TINY))
        .collect();
    let learn = |samples: &[f32]| Model {
        waveform: Waveform::learn(samples, path, &levels, &weights, tape.lengths[0]),
        levels: levels.clone(),
        noises: Vec::new(),
    };
    let mut white = whiten(
        &tape.samples,
        &learn(&tape.samples).even_residue(&tape.samples, path, &in_span),
    );
    let mut model = learn(&white);
    model.fit(&white, path, &in_span);
    if model.blank_clicks(&mut white, path) {
        model.fit(&white, path, &in_span);
    }

    let trellis = model.trellis(tape, &white, timing_spread(tape, &in_span));
    let path = trellis.best_path();
    let (margins, detours) = trellis.doubts(&path, 2 * GRID + GRID / 4, RIVAL_LIMIT);
    let levels = model.fitted_levels(&white, &path);
    let bit = |((step, level), margin): ((&Step, f32), f32)| Bit {
        time: tape.time_of(step.start),
        level,
        margin,
        value: step.value,
    };
    let mut bits: Vec<Bit> = path.iter().zip(levels).zip(margins).map(bit).collect();
    let mut rivals: Vec<Rival> = detours
        .into_iter()
        .map(|detour| Rival {
            from: bits[detour.replaces.start].time,
            to: bits[detour.replaces.end].time,
            values: detour.values,
            cost: detour.cost,
        })
        .collect();
    rivals.sort_by(|a, b| a.from.total_cmp(&b.from));
    bits.pop();
    Reading { bits, rivals }
}

/// How far bits' lengths stray from the clock, in samples.
fn timing_spread(tape: &TapeTime, in_span: &[bool]) -> f32 {
    let pairs = tape
        .path
        .windows(2)
        .zip(in_span)
        .filter(|&(_, &in_span)| in_span);
    let errors: Vec<f32> = pairs
        .map(|(pair, _)| {
            (pair[1].start - pair[0].start) as f32 - tape.lengths[usize::from(pair[0].value)]
        })
        .map(|error| smaller(error.abs(), GRID as f32 / 3.0))
        .collect();
    (dot(&errors, &errors) / errors.len().max(1) as f32 + 0.1).sqrt()
}

/// Smooths levels as much as their noise calls for, while following a dropout bit by bit.
fn steady_levels(mut own: Vec<f32>, variance: impl Fn(usize) -> f32) -> Vec<f32> {
    let measured = own.clone();
    for (index, level) in own.iter_mut().enumerate() {
        // One burst far above both its neighbours has a click in it.
        let others = around(index, 1, measured.len()).filter(|&other| other != index);
        *level = smaller(
            *level,
            1.5 * others.map(|other| measured[other]).fold(0.0, larger),
        );
    }
    let (slow, quick) = (smooth(&own, 8), smooth(&own, 1));
    let level = |index: usize| {
        let quick = follow(slow[index], quick[index], variance(index) / 4.0);
        follow(quick, own[index], variance(index))
    };
    (0..own.len()).map(level).collect()
}

/// What the audio is expected to be, with a level and a noise variance for each bit of a path.
struct Model {
    waveform: Waveform,
    levels: Vec<f32>,
    noises: Vec<f32>,
}

impl Model {
    fn fitted_levels(&self, samples: &[f32], path: &[Step]) -> Vec<f32> {
        let energies = self.waveform.energies();
        let level = |step: &Step| {
            let matched: f32 = taps_of(samples, step)
                .zip(self.waveform.of(step))
                .map(|(a, b)| a * b)
                .sum();
            larger(matched / energies[usize::from(step.value)], 0.0)
        };
        path.iter().map(level).collect()
    }

    /// What is left of a bit when the expected waveform is taken away.
    fn residue(&self, samples: &[f32], step: &Step, level: f32) -> impl Iterator<Item = f32> {
        taps_of(samples, step)
            .zip(self.waveform.of(step))
            .map(move |(sample, tap)| sample - level * tap)
    }

    /// The residue of the data, with no bit's louder than is usual, so that clicks do not colour it.
    fn even_residue(&self, samples: &[f32], path: &[Step], in_span: &[bool]) -> Vec<f32> {
        let bits = path
            .iter()
            .zip(&self.levels)
            .zip(in_span)
            .filter(|&(_, &in_span)| in_span);
        let residues: Vec<Vec<f32>> = bits
            .map(|((step, &level), _)| self.residue(samples, step, level).collect())
            .collect();
        let power = |residue: &Vec<f32>| dot(residue, residue) / residue.len() as f32 + TINY;
        let usual = 2.0 * median(residues.iter().map(power));
        let even = residues.iter().flat_map(|residue| {
            let scale = smaller(1.0, usual / power(residue)).sqrt();
            residue.iter().map(move |sample| sample * scale)
        });
        even.collect()
    }

    /// Measures the level and the noise along `path`.
    fn fit(&mut self, samples: &[f32], path: &[Step], in_span: &[bool]) {
        let own = self.fitted_levels(samples, path);
        let energies = self.waveform.energies();
        let (mut powers, mut in_band, mut residue) = (Vec::new(), Vec::new(), Vec::new());
        for (step, &level) in path.iter().zip(&own) {
            residue.clear();
            residue.extend(self.residue(samples, step, level));
            powers.push(dot(&residue, &residue) / residue.len() as f32 + TINY);
            in_band.push(tone_power(
                &residue[residue.len().saturating_sub(3 * TAPS)..],
            ));
        }
        let usual = |values: &[f32]| {
            median(
                values
                    .iter()
                    .zip(in_span)
                    .filter(|pair| *pair.1)
                    .map(|pair| *pair.0),
            ) + TINY
        };
        let floor = usual(&powers);
        // An echo is noise at the pitch of the pulses, too narrow to whiten, and it fools them more.
        let narrowness = larger(1.0, usual(&in_band) / std::f32::consts::LN_2 / floor);
        let nearby = moving_mean(&powers, 2);
        let noise = |(&own, nearby): (&f32, f32)| {
            narrowness * larger(floor, larger(own / 1.7, nearby / 1.3))
        };
        self.noises = powers.iter().zip(nearby).map(noise).collect();
        self.levels = steady_levels(own, |index| {
            narrowness * floor / energies[usize::from(path[index].value)]
        });
    }

    /// Turns down whatever is much louder than a burst could be. Returns whether there was any.
    fn blank_clicks(&self, samples: &mut [f32], path: &[Step]) -> bool {
        let loudest = self.waveform.bits[0]
            .windows(TAPS)
            .map(|pulse| dot(pulse, pulse))
            .fold(0.0, larger);
        let noise = median(self.noises.iter().copied());
        let mut found = false;
        for (index, pair) in path.windows(2).enumerate() {
            let level = self.levels[around(index, 1, path.len())]
                .iter()
                .copied()
                .fold(0.0, larger);
            let limit = (1.3 * level * loudest.sqrt() + 4.0 * noise.sqrt()).powi(2) * STRIDE as f32;
            for pulse in samples[pair[0].start..pair[1].start].chunks_mut(GRID) {
                let energy = dot(pulse, pulse);
                if energy > limit {
                    pulse
                        .iter_mut()
                        .for_each(|sample| *sample *= 0.5 * limit / energy);
                    found = true;
                }
            }
        }
        found
    }

    fn trellis(&self, tape: &TapeTime, samples: &[f32], spread: f32) -> Trellis<32> {
        let energies = self.waveform.energies();
        let misfit = (energies[1] - energies[0]) / 5.0 / (2.0 * PULSE_EVIDENCE);
        // A sample counts by level over variance, and a burst costs by the level again.
        let (mut weighted, mut costs) = (samples.to_vec(), Vec::with_capacity(samples.len()));
        for (pulse, (level, noise)) in weighted.chunks_mut(GRID).zip(self.along(tape)) {
            let weight = level / (noise + misfit * level * level + TINY);
            pulse.iter_mut().for_each(|sample| *sample *= weight);
            costs.extend([0.5 * weight * level; GRID]);
        }
        costs.resize(samples.len() + 10 * GRID, 0.0);
        weighted.splice(..0, [0.0; LEAD]);
        let gains = [0, 1].map(|value| {
            let mut gains = correlate(&weighted, &self.waveform.bits[value], STRIDE);
            gains.truncate(samples.len());
            let extra = energies[value] - energies[0];
            let parts = costs[2 * GRID..].iter().zip(&costs[6 * GRID + GRID / 2..]);
            for (gain, (head, tail)) in gains.iter_mut().zip(parts) {
                *gain = larger(*gain - head * energies[0] - tail * extra, -MISSING);
            }
            gains
        });
        Trellis::new(
            gains,
            tape.lengths
                .map(|length| Lengths::new(length, spread, 2 * GRID / 3)),
        )
    }

    /// The level and noise at each pulse, drawn between the middles of the bursts.
    fn along<'a>(&'a self, tape: &'a TapeTime) -> impl Iterator<Item = (f32, f32)> + 'a {
        let middle = |index: usize| {
            let step = tape.path[index];
            step.start as f32 / GRID as f32 + if step.value { 4.0 } else { 1.5 }
        };
        let mut index = 0;
        (0..).map_while(move |pulse| {
            let pulse = pulse as f32;
            while index + 2 < tape.path.len() && middle(index + 1) < pulse {
                index += 1;
            }
            tape.path.get(index + 1)?;
            let share =
                ((pulse - middle(index)) / (middle(index + 1) - middle(index))).clamp(0.0, 1.0);
            let between = |from: f32, to: f32| from + share * (to - from);
            // Fades are smooth in decibels, which square roots come near enough to.
            let level = between(self.levels[index].sqrt(), self.levels[index + 1].sqrt()).powi(2);
            Some((level, between(self.noises[index], self.noises[index + 1])))
        })
    }
}

/// The variance that white noise would need to put as much at the pulses' pitch as `taps` have.
fn tone_power(taps: &[f32]) -> f32 {
    let (mut cosine, mut sine) = (0.0, 0.0);
    for pulse in taps.as_chunks::<TAPS>().0 {
        cosine += pulse[0] - pulse[2];
        sine += pulse[1] - pulse[3];
    }
    (cosine * cosine + sine * sine) / taps.len() as f32
}
