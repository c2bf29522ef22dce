//! How likely a byte is, going by the rest of the same program.

use std::collections::HashMap;
use std::ops::Range;

/// The most earlier bytes that a prediction looks at.
pub const ORDER: usize = 3;

/// Up to [`ORDER`] bytes, with a 1 above them to mark how many.
type Context = u32;

#[derive(Clone, Copy, Default)]
struct Seen {
    total: i32,
    distinct: i32,
}

/// Counts of what follows each context, blended by Witten and Bell's rule.
#[derive(Default)]
pub struct ByteModel {
    counts: HashMap<(Context, u8), i32>,
    contexts: HashMap<Context, Seen>,
}

impl ByteModel {
    pub fn learn(&mut self, image: &[u8], range: Range<usize>) {
        self.count(image, range, 1);
    }

    pub fn forget(&mut self, image: &[u8], range: Range<usize>) {
        self.count(image, range, -1);
    }

    /// Minus the logarithm of the probability of the bytes in `range`.
    pub fn surprise(&self, image: &[u8], range: Range<usize>) -> f32 {
        let probability = |at: usize| {
            contexts(image, at).fold(1.0 / 256.0, |shorter, context| {
                let seen = self.contexts.get(&context).copied().unwrap_or_default();
                let count = self.counts.get(&(context, image[at])).copied().unwrap_or(0);
                let novelty = 1.0 + 3.0 * seen.distinct as f32;
                (count as f32 + novelty * shorter) / (seen.total as f32 + novelty)
            })
        };
        range.map(|at| -f32::ln(probability(at))).sum()
    }

    fn count(&mut self, image: &[u8], range: Range<usize>, change: i32) {
        for at in range {
            for context in contexts(image, at) {
                let count = self.counts.entry((context, image[at])).or_default();
                let seen = self.contexts.entry(context).or_default();
                seen.distinct += i32::from(*count + change > 0) - i32::from(*count > 0);
                seen.total += change;
                *count += change;
            }
        }
    }
}

/// The contexts of the byte at `at`, shortest first.
fn contexts(image: &[u8], at: usize) -> impl Iterator<Item = Context> {
    (0..=ORDER.min(at)).map(move |order| {
        image[at - order..at]
            .iter()
            .fold(1, |context, &byte| context << 8 | Context::from(byte))
    })
}
