//! Views of the few seconds of audio that are in memory.

use std::borrow::Cow;
use std::f32::consts::FRAC_1_SQRT_2;

/// The weights of the left and right channels.
pub type Mix = [f32; 2];

const LEFT: Mix = [1.0, 0.0];
const MIXES: [Mix; 4] = [
    LEFT,
    [0.0, 1.0],
    [FRAC_1_SQRT_2; 2],
    [FRAC_1_SQRT_2, -FRAC_1_SQRT_2],
];

/// One channel.
#[derive(Clone, Copy)]
pub struct Audio<'a> {
    pub samples: &'a [f32],
    pub rate: f64,
    /// The time of the first sample.
    pub start: f64,
}

impl Audio<'_> {
    /// As much as there is between two times.
    pub fn part(self, from: f64, to: f64) -> Self {
        let index = |time: f64| {
            (((time - self.start) * self.rate).round() as usize).min(self.samples.len())
        };
        let (from, to) = (index(from), index(to.max(from)));
        Self {
            samples: &self.samples[from..to],
            start: self.start + from as f64 / self.rate,
            ..self
        }
    }
}

/// One or two channels.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub left: Audio<'a>,
    pub right: Option<Audio<'a>>,
}

/// A window mixed down to one channel.
pub struct Mixed<'a> {
    samples: Cow<'a, [f32]>,
    left: Audio<'a>,
}

impl<'a> Window<'a> {
    pub fn end(self) -> f64 {
        self.left.start + self.left.samples.len() as f64 / self.left.rate
    }

    pub fn part(self, from: f64, to: f64) -> Self {
        Self {
            left: self.left.part(from, to),
            right: self.right.map(|right| right.part(from, to)),
        }
    }

    /// The mixes worth trying: either channel may be dead, noisy or inverted.
    pub fn mixes(self) -> &'static [Mix] {
        match self.right {
            Some(right) if right.samples != self.left.samples => &MIXES,
            Some(_) => &MIXES[2..3],
            None => &[LEFT],
        }
    }

    pub fn mixed(self, mix: Mix) -> Mixed<'a> {
        let samples = self.right.map_or(self.left.samples.into(), |right| {
            let pairs = self.left.samples.iter().zip(right.samples);
            pairs
                .map(|(left, right)| mix[0] * left + mix[1] * right)
                .collect()
        });
        Mixed {
            samples,
            left: self.left,
        }
    }
}

impl Mixed<'_> {
    pub fn audio(&self) -> Audio<'_> {
        Audio {
            samples: &self.samples,
            ..self.left
        }
    }
}
