//! Small numerical kernels, written so that the compiler vectorises them.

use std::f32::consts::TAU;
use std::ops::Range;

/// Filters that go through [`dot`] are fastest with a multiple of this many taps.
pub const LANES: usize = 8;

/// Unlike `f32::max`, this is one instruction, since it need not look for NaN.
#[inline]
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline]
pub fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The two slices must be of one length.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let halves: [f32; 4] = std::array::from_fn(|lane| sums[lane] + sums[lane + 4]);
    let whole = (halves[0] + halves[2]) + (halves[1] + halves[3]);
    a_rest
        .iter()
        .zip(b_rest)
        .fold(whole, |sum, (&a, &b)| sum + a * b)
}

/// For each `t`, the sum of `taps[k] * signal[t + k * stride]`. Zero where the taps would overrun.
pub fn correlate(signal: &[f32], taps: &[f32], stride: usize) -> Vec<f32> {
    const BLOCK: usize = 32;
    let mut out = Vec::with_capacity(signal.len());
    for reach in signal.windows(BLOCK + taps.len() * stride).step_by(BLOCK) {
        let mut sums = [0.0; BLOCK];
        for (k, tap) in taps.iter().enumerate() {
            for (sum, sample) in sums.iter_mut().zip(&reach[k * stride..][..BLOCK]) {
                *sum += tap * sample;
            }
        }
        out.extend(sums);
    }
    out.resize(signal.len(), 0.0);
    out
}

/// A first-order filter with its corner at this share of the sample rate.
pub fn high_pass(samples: &[f32], corner: f32) -> Vec<f32> {
    let keep = (-TAU * corner).exp();
    let (mut last, mut filtered) = (samples.first().copied().unwrap_or(0.0), 0.0);
    let filter = |&sample: &f32| {
        // The tiny constant keeps silence from decaying into slow subnormal numbers.
        filtered = keep * filtered + (sample - last + 1e-15);
        last = sample;
        filtered
    };
    samples.iter().map(filter).collect()
}

/// A raised cosine that is 1 at 0 and falls to 0 at plus and minus one half.
pub fn hann(x: f32) -> f32 {
    if x.abs() < 0.5 {
        0.5 + 0.5 * (TAU * x).cos()
    } else {
        0.0
    }
}

/// The value that `share` of the values lie below, or 0 if there are none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    if values.is_empty() {
        return 0.0;
    }
    let rank = (values.len() as f32 * share) as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}

pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(values, 0.5)
}

/// The indices within `radius` of `centre` in a slice of `len` items.
pub fn around(centre: usize, radius: usize, len: usize) -> Range<usize> {
    centre.saturating_sub(radius)..(centre + radius + 1).min(len)
}

/// The mean of the values within `radius` of each one.
pub fn moving_mean(values: &[f32], radius: usize) -> Vec<f32> {
    let mut sums = vec![0.0; values.len() + 1];
    let mut total = 0.0;
    for (sum, &value) in sums[1..].iter_mut().zip(values) {
        total += f64::from(value);
        *sum = total;
    }
    let width = 2 * radius + 1;
    let mean = |centre: usize| {
        let near = around(centre, radius, values.len());
        (sums[near.end] - sums[near.start]) as f32 / near.len() as f32
    };
    let mut means: Vec<f32> = (0..radius.min(values.len())).map(mean).collect();
    let whole = sums.iter().zip(sums.get(width..).unwrap_or_default());
    means.extend(whole.map(|(before, after)| (after - before) as f32 / width as f32));
    means.extend((means.len()..values.len()).map(mean));
    means
}

/// A moving mean with triangular weights, reaching twice `radius` each way.
pub fn smooth(values: &[f32], radius: usize) -> Vec<f32> {
    moving_mean(&moving_mean(values, radius), radius)
}

/// Moves a steady estimate towards a quick one, as far as noise of this variance cannot explain.
#[inline]
pub fn follow(steady: f32, quick: f32, variance: f32) -> f32 {
    let change = quick - steady;
    steady
        + change
            * larger(
                0.0,
                1.0 - 9.0 * variance / (change * change + f32::MIN_POSITIVE),
            )
}

/// The stretches of `0..len` where `test` holds, joined across breaks of up to `bridge` items.
pub fn runs(len: usize, bridge: usize, test: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in (0..len).filter(|&index| test(index)) {
        match runs.last_mut() {
            Some(run) if index - run.end <= bridge => run.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}
