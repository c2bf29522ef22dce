//! Quadrature demodulation: the strength and phase of the pulse tone, about twice a pulse.

use super::Audio;
use crate::decode::dsp::{LANES, correlate, dot, hann};
use std::f64::consts::TAU;

/// The lowest rate that still places a burst to within a quarter of a pulse.
const LOWEST_RATE: f64 = 6300.0;

pub struct Baseband {
    parts: [Vec<f32>; 2],
    /// The time of the first sample.
    pub start: f64,
    pub rate: f64,
    pulse: f64,
}

impl Baseband {
    /// Tunes to pulses that last `pulse` seconds.
    pub fn new(audio: Audio, pulse: f64) -> Self {
        let step = ((audio.rate / LOWEST_RATE) as usize).max(1);
        let per_pulse = audio.rate * pulse;
        let [cosine, sine] = filters(per_pulse);
        let (turn_im, turn_re) = (TAU * step as f64 / per_pulse).sin_cos();
        let (turn_re, turn_im) = (turn_re as f32, turn_im as f32);
        let (mut re, mut im) = (1.0, 0.0);
        let windows = audio.samples.windows(cosine.len()).step_by(step);
        let mut parts = [(); 2].map(|()| vec![0.0; windows.len()]);
        let [real, imaginary] = &mut parts;
        for ((window, real), imaginary) in windows.zip(real).zip(imaginary) {
            let (c, s) = (dot(window, &cosine), dot(window, &sine));
            (*real, *imaginary) = (c * re - s * im, c * im + s * re);
            (re, im) = (re * turn_re - im * turn_im, re * turn_im + im * turn_re);
        }
        Self {
            parts,
            start: audio.start + (cosine.len() - 1) as f64 / 2.0 / audio.rate,
            rate: audio.rate / step as f64,
            pulse,
        }
    }

    /// The length of a pulse of the strongest tone nearby, from how fast the phase turns.
    pub fn heard_pulse(&self) -> f64 {
        let lag = ((self.rate * self.pulse).round() as usize).max(1);
        let len = self.parts[0].len().saturating_sub(lag);
        let [re, im] = self.parts.each_ref().map(|part| &part[..len]);
        let [re_later, im_later] = self.parts.each_ref().map(|part| &part[part.len() - len..]);
        let turn =
            (dot(im, re_later) - dot(re, im_later)).atan2(dot(re, re_later) + dot(im, im_later));
        1.0 / (1.0 / self.pulse + f64::from(turn) / TAU * self.rate / lag as f64)
    }

    /// The matched filter: the amplitude of a four-pulse burst starting at each sample.
    pub fn bursts(&self) -> Vec<f32> {
        let len = (4.0 * self.rate * self.pulse).round() as usize;
        let taps = vec![1.0 / len as f32; len];
        let [mut re, im] = self.parts.each_ref().map(|part| correlate(part, &taps, 1));
        for (re, im) in re.iter_mut().zip(im) {
            *re = (*re * *re + im * im).sqrt();
        }
        re
    }
}

/// A window two pulses long has its nulls at zero frequency and at the pulses' harmonics.
fn filters(per_pulse: f64) -> [Vec<f32>; 2] {
    let len = ((1.8 * per_pulse) as usize).max(1).next_multiple_of(LANES);
    let pulses = (0..len).map(|tap| (tap as f64 - (len - 1) as f64 / 2.0) / per_pulse);
    let window: Vec<f32> = pulses.clone().map(|at| hann(at as f32 / 2.0)).collect();
    let total: f32 = window.iter().sum();
    [f64::cos, f64::sin].map(|wave| {
        let wave: Vec<f32> = pulses.clone().map(|at| wave(TAU * at) as f32).collect();
        let offset = dot(&wave, &window) / total;
        wave.iter()
            .zip(&window)
            .map(|(wave, window)| (wave - offset) * window * 2.0 / total)
            .collect()
    })
}
