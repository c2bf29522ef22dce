//! Combines two recordings of one program.
//!
//! A dropout loses the count of bits as well as their values, so the two are walked in step and,
//! after any trouble, put back in step by the time that has passed and the bits that follow.

use super::Recording;
use crate::decode::bit::{Bit, GUESS, SURE, index_at, pack, weakest};
use crate::program::SYSTEM_VARIABLES_LEN;
use std::collections::HashMap;

/// The longest trouble, in seconds, that the two can be put back in step after.
const LONGEST_TROUBLE: f64 = 6.0;
/// A fragment must agree with a program for this many bits to be taken for part of it.
const LEAST_AGREEMENT: usize = 400;

/// Two saves of one program differ in their system variables, if only in the frame count.
const LOOSE: usize = 8 * SYSTEM_VARIABLES_LEN;

/// The best of both, with the times of `base`; or `None` if they are not one program. Where their
/// system variables differ, `base` wins.
pub fn merge(base: &Recording, other: &Recording) -> Option<Recording> {
    let from_start = || merge_from(base, other, (0, 0), false).filter(|_| !other.name.is_empty());
    let from_within = || merge_from(base, other, common_place(&base.bits, &other.bits)?, true);
    from_start().or_else(|| (!other.starts_clearly()).then(from_within)?)
}

fn merge_from(
    base: &Recording,
    other: &Recording,
    (mut i, mut j): (usize, usize),
    is_fragment: bool,
) -> Option<Recording> {
    let (a, b) = (&base.bits[..], &other.bits[..]);
    let mut bits = a[..i].to_vec();
    let mut pace = Pace::default();
    let mut agreed = 0;
    loop {
        let run = agreement(&a[i..], &b[j..]);
        bits.extend(a[i..i + run].iter().zip(&b[j..]).map(|(&a, b)| vote(a, b)));
        pace.add(&a[i..i + run], &b[j..j + run]);
        (i, j, agreed) = (i + run, j + run, agreed + run);
        if i == a.len() || j == b.len() {
            break;
        }
        if a[i].is_sure() && b[j].is_sure() && i < LOOSE {
            bits.push(a[i]);
            (i, j) = (i + 1, j + 1);
            continue;
        }
        let Some((a_len, b_len)) = trouble(&a[i..], &b[j..], pace.ratio()) else {
            // Unless one is all but over, or they were never alike, one is lost from here on.
            let ahead =
                |bits: &[Bit]| weakest(&bits[..bits.len().min(24)]) >= SURE && bits.len() > 24;
            if ahead(&a[i..]) && ahead(&b[j..]) {
                return None;
            }
            break;
        };
        let ratio = (b[j + b_len].time - b[j].time) / (a[i + a_len].time - a[i].time).max(1e-6);
        let (ours, theirs) = (
            &a[i..i + a_len],
            retimed(&b[j..j + b_len], a[i].time, ratio.max(0.1)),
        );
        if weakest(ours).min(weakest(&theirs)) >= SURE {
            return None;
        }
        bits.extend(settle(ours, &theirs));
        (i, j) = (i + a_len, j + b_len);
    }
    // Any two programs begin much alike, so it is what follows that counts.
    let shared = a.len().min(b.len());
    let enough = if is_fragment {
        LEAST_AGREEMENT
    } else {
        (shared / 4).max(LOOSE + 64).min(shared * 3 / 4)
    };
    if agreed < enough {
        return None;
    }
    let resume = a.get(i).or(a.last()).map_or(0.0, |bit| bit.time) + 1e-4;
    let theirs = retimed(&b[j..], resume, pace.ratio());
    let sure = |bits: &[Bit]| bits.iter().filter(|bit| bit.is_sure()).count();
    let last = if a[i..].len() == theirs.len() {
        settle(&a[i..], &theirs)
    } else if sure(&theirs) > sure(&a[i..]) {
        theirs
    } else {
        a[i..].to_vec()
    };
    bits.extend(last);
    let has_better_name = !is_fragment && weakest(&other.name) > weakest(&base.name);
    let name = if has_better_name {
        &other.name
    } else {
        &base.name
    };
    Some(Recording {
        place: base.place,
        name: name.clone(),
        bits,
        rivals: base.rivals.clone(),
    })
}

/// How many bits the two agree on before they differ or either is a guess.
fn agreement(a: &[Bit], b: &[Bit]) -> usize {
    a.iter().zip(b).take_while(|&(a, b)| agree(a, b)).count()
}

fn agree(a: &Bit, b: &Bit) -> bool {
    a.value == b.value && a.margin.min(b.margin) >= GUESS
}

/// The surer of two readings of a bit. Margins that agree are not added up, because takes of one
/// tape share its faults.
fn vote(a: Bit, b: &Bit) -> Bit {
    let value = if b.margin > a.margin {
        b.value
    } else {
        a.value
    };
    let margin = if a.value == b.value {
        a.margin.max(b.margin)
    } else {
        (a.margin - b.margin).abs()
    };
    Bit { value, margin, ..a }
}

/// One reading of a stretch where the two were out of step or at odds.
fn settle(ours: &[Bit], theirs: &[Bit]) -> Vec<Bit> {
    let doubt = |bits: &[Bit]| bits.iter().map(|bit| (-bit.margin).exp()).sum::<f32>();
    let (better, worse) = if doubt(theirs) < doubt(ours) {
        (theirs, ours)
    } else {
        (ours, theirs)
    };
    let guesses = |bits: &[Bit]| bits.iter().filter(|bit| bit.margin < GUESS).count();
    let is_aligned = ours.len() == theirs.len() && guesses(worse) <= 4;
    if is_aligned && (guesses(worse) == 0 || guesses(better) > 0) {
        ours.iter().zip(theirs).map(|(&a, b)| vote(a, b)).collect()
    } else if guesses(better) > 0 && guesses(worse) > 0 {
        splice(ours, theirs)
    } else {
        // Among guesses, even bits that were heard well may be in the wrong place.
        let against = if guesses(worse) > 0 {
            0.0
        } else {
            weakest(worse)
        };
        better
            .iter()
            .map(|&bit| Bit {
                margin: (bit.margin - against).max(0.0),
                ..bit
            })
            .collect()
    }
}

/// Where both have a dropout: the one whose dropout is later, then the other from the end of its own.
fn splice(a: &[Bit], b: &[Bit]) -> Vec<Bit> {
    /// A third of the difference between a 0 and a 1, in seconds.
    const SAME_TIME: f64 = 0.0005;
    let last_guess = |bits: &[Bit]| bits.iter().rposition(|bit| bit.margin < GUESS).unwrap_or(0);
    let (first, second) = if a[last_guess(a)].time > b[last_guess(b)].time {
        (a, b)
    } else {
        (b, a)
    };
    let suffix = &second[last_guess(second) + 1..];
    let Some(join) = suffix.first() else {
        return first.to_vec();
    };
    let kept = index_at(first, join.time - SAME_TIME);
    let is_in_step = first
        .get(kept)
        .is_some_and(|bit| bit.time < join.time + SAME_TIME && agree(bit, join));
    let mut bits = [&first[..kept], suffix].concat();
    if !is_in_step {
        bits[kept.saturating_sub(1)].margin = 0.0;
    }
    bits
}

/// How many bits of each go by before they are in step again. `ratio` is b's time over a's.
fn trouble(a: &[Bit], b: &[Bit], ratio: f64) -> Option<(usize, usize)> {
    let mut in_reach = (1..a.len()).take_while(|&i| a[i].time - a[0].time < LONGEST_TROUBLE);
    let (first, j) = in_reach.find_map(|i| Some((i, partner(a, b, ratio, i)?)))?;
    // In a run of like bits, a false partner can come out of the trouble before the true one does.
    let later = (first + 4..first + 8)
        .take_while(|&i| i < a.len())
        .find_map(|i| Some((i, partner(a, b, ratio, i)?)));
    let Some((i, j)) = later.filter(|&(i, later)| {
        later + first != i + j && agreement(&a[first..i], &b[j..]) == i - first
    }) else {
        return Some((first, j));
    };
    let pairs = a[1..i].iter().rev().zip(b[..j].iter().rev());
    let back = pairs.take_while(|&(a, b)| agree(a, b)).count();
    Some((i - back, j - back))
}

/// The bit of `b` that comes at the same time as `a[i]` and is followed by the same bits.
fn partner(a: &[Bit], b: &[Bit], ratio: f64, i: usize) -> Option<usize> {
    const LOOK_AHEAD: usize = 2000;
    const PROOF: usize = 40;
    let elapsed = (a[i].time - a[0].time) * ratio;
    let (expected, slack) = (
        b[0].time + elapsed,
        0.0011 + 0.03 * elapsed.min(0.15) + 0.006 * elapsed,
    );
    let ahead = &a[i..a.len().min(i + LOOK_AHEAD)];
    // The more places the time allows, the more bits it takes to choose among them.
    let needed = (5 + (200.0 * elapsed) as usize).min(PROOF);
    let candidates =
        (index_at(b, expected - slack)..index_at(b, expected + slack)).filter_map(|j| {
            let run = agreement(ahead, &b[j..]);
            let next = ahead.get(run).zip(b.get(j + run));
            let is_contradicted = next.is_some_and(|(a, b)| a.is_sure() && b.is_sure());
            let lateness = ((b[j].time - expected).abs() * 1e6) as u64;
            let is_enough =
                run >= if is_contradicted { PROOF } else { needed } || run > 0 && next.is_none();
            is_enough.then_some((is_contradicted, lateness, j))
        });
    candidates.min().map(|(.., j)| j)
}

/// Moves bits to start at `start` and to go at the other recording's pace.
fn retimed(bits: &[Bit], start: f64, ratio: f64) -> Vec<Bit> {
    bits.iter()
        .map(|&bit| Bit {
            time: start + (bit.time - bits[0].time) / ratio,
            ..bit
        })
        .collect()
}

/// The first place in `b` whose next 64 bits occur just once in `a`, and that place in `a`.
fn common_place(a: &[Bit], b: &[Bit]) -> Option<(usize, usize)> {
    const KEY: usize = 64;
    let mut places: HashMap<u64, Option<usize>> = HashMap::new();
    for (i, key) in a
        .windows(KEY)
        .enumerate()
        .step_by(32)
        .filter(|(_, key)| weakest(key) >= GUESS)
    {
        places
            .entry(pack(key))
            .and_modify(|place| *place = None)
            .or_insert(Some(i));
    }
    let mut key = 0;
    let (i, j) = b.iter().enumerate().find_map(|(j, bit)| {
        key = key << 1 | u64::from(bit.value);
        let is_distinctive = (key ^ key >> 1).count_ones() >= 12 && key << 8 >> 8 != key >> 8;
        Some((
            (*places.get(&key).filter(|_| is_distinctive)?)?,
            (j + 1).checked_sub(KEY)?,
        ))
    })?;
    Some((i, j))
}

/// How long the bits that agree have taken in each recording.
#[derive(Default)]
struct Pace([f64; 2]);

impl Pace {
    fn add(&mut self, a: &[Bit], b: &[Bit]) {
        for (total, bits) in self.0.iter_mut().zip([a, b]) {
            *total += bits.last().map_or(0.0, |last| last.time - bits[0].time);
        }
    }

    fn ratio(&self) -> f64 {
        const PRIOR_SECONDS: f64 = 0.005;
        (self.0[1] + PRIOR_SECONDS) / (self.0[0] + PRIOR_SECONDS)
    }
}
