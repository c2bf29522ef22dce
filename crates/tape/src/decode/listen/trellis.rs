//! The Viterbi search over the times at which bits start.
//!
//! Every sample is a possible start. A path is a run of bits, each gaining the log-likelihood of
//! its burst and paying for the difference between its length and the expected one.

use crate::decode::bit::MAX_MARGIN;
use crate::decode::dsp::{larger, smaller};
use std::ops::Range;

/// The lengths that a bit of one value may have, in samples, and what each costs.
pub struct Lengths {
    shortest: usize,
    costs: Vec<f32>,
}

impl Lengths {
    /// Lengths within `reach` of `expected`. The cost is Gaussian near it and levels off further
    /// out, so that a jump in timing does not drag the bits around it out of place.
    pub fn new(expected: f32, spread: f32, reach: usize) -> Self {
        let shortest = (expected.round() as usize).saturating_sub(reach);
        let cost = |length: usize| {
            let gaussian = 0.5 * ((length as f32 - expected) / spread).powi(2);
            smaller(gaussian, 4.0 + gaussian.sqrt())
        };
        Self {
            shortest,
            costs: (shortest..=shortest + 2 * reach).map(cost).collect(),
        }
    }

    fn longest(&self) -> usize {
        self.shortest + self.costs.len() - 1
    }
}

/// A bit on a path.
#[derive(Clone, Copy)]
pub struct Step {
    pub start: usize,
    pub value: bool,
}

/// A path that leaves the best one and joins it again.
pub struct Detour {
    /// The steps of the best path that it goes round.
    pub replaces: Range<usize>,
    pub values: Vec<bool>,
    pub cost: f32,
}

/// No bit may be shorter than `BLOCK` samples, so that as many can be worked out at once.
pub struct Trellis<const BLOCK: usize> {
    gains: [Vec<f32>; 2],
    lengths: [Lengths; 2],
    /// The score of the best path that arrives at each sample.
    arriving: Vec<f32>,
    /// Paths begin and end anywhere within this many samples of the ends.
    edge: usize,
}

impl<const BLOCK: usize> Trellis<BLOCK> {
    /// `gains` holds the log-likelihood of a 0, and of a 1, starting at each sample.
    pub fn new(gains: [Vec<f32>; 2], mut lengths: [Lengths; 2]) -> Self {
        for lengths in &mut lengths {
            lengths.shortest = lengths.shortest.max(BLOCK);
        }
        let edge = lengths[0].longest().max(lengths[1].longest());
        let len = gains[0].len();
        let mut arriving = vec![0.0; len.min(edge)];
        arriving.reserve(len);
        let mut leaving = gains.clone();
        let costs = lengths
            .each_ref()
            .map(|l| l.costs.iter().rev().copied().collect::<Vec<_>>());
        while arriving.len() + BLOCK <= len {
            let at = arriving.len();
            let mut best = [f32::MIN; BLOCK];
            for ((leaving, lengths), costs) in leaving.iter().zip(&lengths).zip(&costs) {
                best = best_of(best, &leaving[at - lengths.longest()..], costs);
            }
            for leaving in &mut leaving {
                for (score, best) in leaving[at..][..BLOCK].iter_mut().zip(best) {
                    *score += best;
                }
            }
            arriving.extend(best);
        }
        Self {
            gains,
            lengths,
            arriving,
            edge,
        }
    }

    pub fn best_path(&self) -> Vec<Step> {
        let len = self.arriving.len();
        let ends = (len.saturating_sub(self.edge)..len).map(|at| (at, self.arriving[at]));
        let mut at = highest(ends).map_or(0, |(at, _)| at);
        let mut path = Vec::new();
        while let Some(step) = self.step_before(at) {
            path.push(step);
            at = step.start;
        }
        path.reverse();
        path
    }

    /// Each bit's margin, and the detours that cost less than `limit`. Starts within `same`
    /// samples of each other belong to one reading.
    pub fn doubts(&self, path: &[Step], same: usize, limit: f32) -> (Vec<f32>, Vec<Detour>) {
        let onward = self.onward();
        let through = |at: usize| self.arriving[at] + onward[at];
        let mut margins = vec![MAX_MARGIN; path.len()];
        let mut detours: Vec<Detour> = Vec::new();
        for (index, pair) in path.windows(2).enumerate() {
            let inside = pair[0].start + same..pair[1].start - same;
            let Some((at, score)) = highest(inside.map(|at| (at, through(at)))) else {
                continue;
            };
            let cost = larger(through(pair[0].start) - score, 0.0);
            let detour = (cost < limit)
                .then(|| self.detour(path, &onward, at, same, cost))
                .flatten();
            let affected = detour
                .as_ref()
                .map_or(index..index + 1, |d| d.replaces.clone());
            for margin in &mut margins[affected] {
                *margin = smaller(*margin, cost);
            }
            let repeats = |new: &Detour, old: &Detour| {
                old.replaces == new.replaces && old.values == new.values
            };
            detours
                .extend(detour.filter(|new| !detours.last().is_some_and(|old| repeats(new, old))));
        }
        (margins, detours)
    }

    /// The score of the best path that goes on from each sample.
    fn onward(&self) -> Vec<f32> {
        let mut onward = vec![0.0; self.arriving.len()];
        let mut end = onward.len().saturating_sub(self.edge);
        while let Some(at) = end.checked_sub(BLOCK) {
            let [zero, one] = self
                .lengths
                .each_ref()
                .map(|l| best_of([f32::MIN; BLOCK], &onward[at + l.shortest..], &l.costs));
            let [zero_gain, one_gain] = self.gains.each_ref().map(|gains| &gains[at..end]);
            for (lane, score) in onward[at..end].iter_mut().enumerate() {
                *score = larger(zero[lane] + zero_gain[lane], one[lane] + one_gain[lane]);
            }
            end = at;
        }
        onward
    }

    /// The best path through sample `via`, unless it stays away from `path` for very long.
    fn detour(
        &self,
        path: &[Step],
        onward: &[f32],
        via: usize,
        same: usize,
        cost: f32,
    ) -> Option<Detour> {
        const LONGEST: usize = 48;
        let joins = |at: usize| {
            let index = path.partition_point(|step| step.start + same <= at);
            path.get(index)
                .filter(|step| step.start.abs_diff(at) < same)
                .map(|_| index)
        };
        let mut values = Vec::new();
        let (mut from, mut to) = (via, via);
        while joins(from).is_none() && values.len() < LONGEST {
            let step = self.step_before(from)?;
            values.insert(0, step.value);
            from = step.start;
        }
        while joins(to).is_none() && values.len() < LONGEST {
            let (value, next) = self.step_after(to, onward)?;
            values.push(value);
            to = next;
        }
        Some(Detour {
            replaces: joins(from)?..joins(to)?,
            values,
            cost,
        })
    }

    fn step_before(&self, at: usize) -> Option<Step> {
        if at < self.edge {
            return None;
        }
        let (value, length) = self
            .best_step(|value, length| self.arriving[at - length] + self.gains[value][at - length]);
        Some(Step {
            start: at - length,
            value,
        })
    }

    fn step_after(&self, at: usize, onward: &[f32]) -> Option<(bool, usize)> {
        onward.get(at + self.edge)?;
        let (value, length) =
            self.best_step(|value, length| self.gains[value][at] + onward[at + length]);
        Some((value, at + length))
    }

    /// The value and length that score highest once the length is paid for.
    #[inline]
    fn best_step(&self, score: impl Fn(usize, usize) -> f32) -> (bool, usize) {
        let mut best = (f32::MIN, 0, self.lengths[0].shortest);
        for (value, lengths) in self.lengths.iter().enumerate() {
            for (length, cost) in (lengths.shortest..).zip(&lengths.costs) {
                let score = score(value, length) - cost;
                best =
                    std::hint::select_unpredictable(score > best.0, (score, value, length), best);
            }
        }
        (best.1 == 1, best.2)
    }
}

/// For each lane, the greatest of `best` and every `scores[lane + k] - costs[k]`.
#[inline]
fn best_of<const BLOCK: usize>(
    mut best: [f32; BLOCK],
    scores: &[f32],
    costs: &[f32],
) -> [f32; BLOCK] {
    for (scores, cost) in scores.windows(BLOCK).zip(costs) {
        for (best, score) in best.iter_mut().zip(scores) {
            *best = larger(*best, score - cost);
        }
    }
    best
}

#[inline]
fn highest<T>(scored: impl Iterator<Item = (T, f32)>) -> Option<(T, f32)> {
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best })
}
