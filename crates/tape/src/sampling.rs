//! A signal as audio samples.

use crate::signal::PULSE_LOW;
use crate::{CLOCK_HZ, Signal};

/// Loud, as a real ZX81 needs, with room for a player's filters to overshoot.
const PEAK: i64 = 28_000;
/// Silence is a shade below zero, so that a reader that looks only at the sign takes it for low.
const REST: i64 = -256;

impl Signal {
    /// The signal as sound at `rate` samples a second.
    ///
    /// A pulse swings to both sides and then comes to rest, so nothing is lost in an output that
    /// blocks DC. Each sample is the mean over its own period, which keeps edge times exact.
    pub fn samples(&self, rate: u32) -> impl Iterator<Item = i16> + '_ {
        // In these units a T-state lasts `rate` and a sample lasts `CLOCK_HZ`.
        let rate = u64::from(rate);
        let mut steps = self
            .steps()
            .map(move |(end, value)| (end.saturating_mul(rate), value));
        let mut next_step = move || steps.next().unwrap_or((u64::MAX, REST));
        let (mut end, mut value) = next_step();
        (0..self.duration().saturating_mul(rate).div_ceil(CLOCK_HZ)).map(move |sample| {
            let (mut from, to) = (sample * CLOCK_HZ, (sample + 1) * CLOCK_HZ);
            if end >= to {
                return value as i16;
            }
            let mut area = 0;
            while end < to {
                area += end.saturating_sub(from) as i64 * value;
                from = end.max(from);
                (end, value) = next_step();
            }
            ((area + (to - from) as i64 * value) / CLOCK_HZ as i64) as i16
        })
    }

    /// Each stretch of constant sound: when it ends, and its value.
    fn steps(&self) -> impl Iterator<Item = (u64, i64)> + '_ {
        let mut edges = self.edges().peekable();
        let pulses = std::iter::from_fn(move || {
            let rise = edges.next()?;
            let fall = edges.next().unwrap_or(self.duration());
            let settled = (fall + PULSE_LOW).min(edges.peek().copied().unwrap_or(u64::MAX));
            Some([(rise, REST), (fall, PEAK), (settled, -PEAK)])
        });
        pulses.flatten()
    }
}
