//! Names the sounds between programs, and cleans those that are data.

use super::assemble::Recording;
use super::bit::{Bit, bytes, sure_share, typical_level, variety};
use super::dsp::{median, quantile, runs};
use super::sound::{Cycles, EDGE_UNIT, FRAME_T_STATES, Frame, Slice};
use super::{Kind, Place, Stretch, Trace};
use crate::signal::{PULSE_HIGH, PULSE_LOW, PULSES};
use crate::{CLOCK_HZ, Signal};
use std::ops::Range;

/// Shorter sounds are clicks, and shorter pauses do not end a stretch.
const SHORTEST_FRAMES: usize = 5;
const PAUSE_FRAMES: usize = 12;
/// The most seconds between a program, or its loader's data, and more of that data.
const LOADER_WAIT: f64 = 10.0;

/// `leftovers` are the runs of bits that belong to none of the `programs`.
pub fn find(frames: &[Frame], programs: &[Recording], leftovers: &[Vec<Bit>]) -> Vec<Stretch> {
    let program_level = median(programs.iter().map(|program| typical_level(&program.bits)));
    let mut is_sound = stand_out(frames, program_level);
    let mut stretches: Vec<Stretch> = Vec::new();
    for bits in leftovers {
        let place = Place::of(bits);
        let loaders = stretches
            .iter()
            .filter(|stretch| stretch.kind == Kind::LoaderData);
        let mut earlier = programs
            .iter()
            .map(|program| program.place)
            .chain(loaders.map(|data| data.place));
        let follows = earlier.any(|other| (-1.0..LOADER_WAIT).contains(&(place.start - other.end)));
        let is_clear = sure_share(bits) > 0.99;
        // One byte over and over can be data too, but a steady note gives only one value of bit.
        let ones = bits.iter().filter(|bit| bit.value).count();
        let is_varied = variety(bits) >= 4 || ones.min(bits.len() - ones) > bits.len() / 10;
        let kind = if is_zx80(&bytes(bits)) {
            Kind::Zx80
        } else if follows && is_clear && is_varied {
            Kind::LoaderData
        } else {
            Kind::Fragment
        };
        // Speech, music and fast loaders all pass for poor or monotonous bits now and then.
        let is_other_data = || {
            let run = frames_of(place, frames.len());
            let sliced = frames[run.clone()]
                .iter()
                .filter(|frame| frame.slice.is_some())
                .count();
            !is_clear && 10 * sliced > 9 * run.len() && sound(frames, run, &[]).signal.is_some()
        };
        if kind != Kind::Fragment
            || sure_share(bits) > 0.7 && variety(bits) >= 24 && !is_other_data()
        {
            stretches.push(Stretch {
                place,
                kind,
                signal: Some(pulses(bits)),
            });
        } else {
            is_sound[frames_of(place, frames.len())].fill(true);
        }
    }
    let mut taken: Vec<Place> = programs.iter().map(|program| program.place).collect();
    taken.extend(stretches.iter().map(|stretch| stretch.place));
    for run in sounds(&is_sound, &taken) {
        stretches.push(sound(frames, run, &taken));
    }
    stretches.sort_by(|a, b| a.place.start.total_cmp(&b.place.start));
    stretches
}

/// Whether the bytes are a ZX80 program, and little more.
pub fn is_zx80(data: &[u8]) -> bool {
    crate::zx80::saved_len(data).is_some_and(|len| data.len() < len + 64)
}

/// The bits as ideal pulses, each at the time that it was heard.
fn pulses(bits: &[Bit]) -> Signal {
    let mut signal = Signal::default();
    for bit in bits {
        signal.extend_to(((bit.time - bits[0].time) * CLOCK_HZ as f64) as u64);
        for _ in 0..PULSES[usize::from(bit.value)] {
            signal.hold(true, PULSE_HIGH);
            signal.hold(false, PULSE_LOW);
        }
    }
    signal
}

fn frames_of(place: Place, len: usize) -> Range<usize> {
    let frame = |time: f64| ((time / Trace::STEP).round() as usize).min(len);
    frame(place.start)..frame(place.end)
}

/// Whether each frame stands out from the tape's hiss.
fn stand_out(frames: &[Frame], program_level: f32) -> Vec<bool> {
    let slices = frames.iter().filter_map(|frame| frame.slice.as_ref());
    let background = quantile(slices.map(|slice| slice.level), 0.1);
    let faintest = (0.1 * program_level).max(2e-4);
    let stands_out = |slice: &Slice| {
        // On a side with no pauses, the quietest part is not hiss but more of the same.
        let is_unbroken =
            slice.is_pitched && (program_level == 0.0 || slice.level > 0.25 * program_level);
        slice.level > faintest && (slice.level > 2.5 * background || is_unbroken)
    };
    frames
        .iter()
        .map(|frame| frame.slice.as_ref().is_some_and(stands_out))
        .collect()
}

/// The runs of frames that hold sound and lie outside the `taken` places.
fn sounds(is_sound: &[bool], taken: &[Place]) -> Vec<Range<usize>> {
    let mut is_free = vec![true; is_sound.len()];
    for &place in taken {
        is_free[frames_of(place, is_sound.len())].fill(false);
    }
    let mut found = Vec::new();
    for free in runs(is_free.len(), 0, |index| is_free[index]) {
        let sounds = runs(free.len(), PAUSE_FRAMES, |index| {
            is_sound[free.start + index]
        });
        found.extend(
            sounds
                .into_iter()
                .map(|run| free.start + run.start..free.start + run.end),
        );
    }
    found.retain(|run| run.clone().filter(|&index| is_sound[index]).count() >= SHORTEST_FRAMES);
    found
}

fn sound(frames: &[Frame], run: Range<usize>, taken: &[Place]) -> Stretch {
    // Data may begin or end in the frames either side, too briefly to have raised their level.
    let run = run.start.saturating_sub(1)..(run.end + 1).min(frames.len());
    let [start, end] = [run.start, run.end].map(|frame| frame as f64 * Trace::STEP);
    let middle = (start + end) / 2.0;
    let start = taken
        .iter()
        .map(|place| place.end)
        .filter(|&end| end < middle)
        .fold(start, f64::max);
    let end = taken
        .iter()
        .map(|place| place.start)
        .filter(|&start| start > middle)
        .fold(end, f64::min);

    let slices: Vec<Option<&Slice>> = frames[run.clone()]
        .iter()
        .map(|frame| frame.slice.as_ref())
        .collect();
    let level = quantile(slices.iter().flatten().map(|slice| slice.level), 0.8);
    let above = |share: f32| {
        let numbered = (run.start as u64..).zip(&slices);
        numbered.filter_map(move |(frame, slice)| {
            Some((frame, slice.filter(|slice| slice.level > share * level)?))
        })
    };
    // The loud part says what the sound is, but a loader needs the faded parts too.
    let core = || {
        above(0.4).filter(|&(frame, _)| {
            (run.start + 2..run.end.saturating_sub(1)).contains(&(frame as usize))
        })
    };
    let regular = core().filter(|(_, slice)| !slice.edges.is_empty()).count();
    let kind = if 2 * regular > core().count() {
        kind_of(&edges(core()))
    } else {
        Kind::SpeechOrMusic
    };
    let signal = matches!(kind, Kind::FastLoader | Kind::Spectrum)
        .then(|| two_levels(&edges(above(0.12)), start));
    Stretch {
        place: Place {
            take: 0,
            start,
            end,
        },
        kind,
        signal,
    }
}

/// The time of each change in numbered frames, and whether it is a rise.
fn edges<'a>(frames: impl Iterator<Item = (u64, &'a Slice)>) -> Vec<(u64, bool)> {
    let mut edges = Vec::new();
    for (frame, slice) in frames {
        let times = slice
            .edges
            .iter()
            .map(|&edge| frame * FRAME_T_STATES + u64::from(edge) * EDGE_UNIT);
        edges.extend(times.zip([!slice.starts_high, slice.starts_high].into_iter().cycle()));
    }
    edges.dedup_by_key(|&mut (_, level)| level);
    edges
}

fn kind_of(edges: &[(u64, bool)]) -> Kind {
    /// The cycles of a Spectrum's leader, 1 and 0, in microseconds, and a 1's half with a 0's.
    const SPECTRUM: [f32; 4] = [1239.0, 977.0, 733.0, 489.0];
    const TV_FRAMES: [f32; 2] = [20_000.0, 16_667.0];
    let cycles = Cycles::of(edges.iter().map(|&(time, _)| time));
    let spectrum = SPECTRUM.map(|length| cycles.share_near(length));
    let span = edges
        .last()
        .zip(edges.first())
        .map_or(0, |(last, first)| last.0 - first.0);
    let per_second = edges.len() as u64 * CLOCK_HZ / span.max(1);
    if spectrum.iter().sum::<f32>() > 0.85 && spectrum[0] > 0.005 && spectrum[3] > 0.01 {
        Kind::Spectrum
    } else if per_second > 800 && cycles.regularity() > 0.75 && cycles.surprise() > 0.06 {
        Kind::FastLoader
    } else if cycles.regularity() > 0.95
        || TV_FRAMES
            .iter()
            .any(|&frame| cycles.share_near(frame) > 0.2)
    {
        Kind::Buzz
    } else {
        Kind::SpeechOrMusic
    }
}

/// A ZX81's output rests low, so whichever level lasts longer is taken for that.
fn two_levels(edges: &[(u64, bool)], start: f64) -> Signal {
    /// Pauses longer than this, in T-states, count for no more.
    const LONG: u64 = 8_000;
    let mut totals = [0; 2];
    for pair in edges.windows(2) {
        totals[usize::from(pair[0].1)] += pair[1].0.saturating_sub(pair[0].0).min(LONG);
    }
    let is_inverted = totals[1] > totals[0];
    let start = (start * CLOCK_HZ as f64) as u64;
    let mut signal = Signal::default();
    for &(time, level) in edges.iter().filter(|&&(time, _)| time >= start) {
        if (level != is_inverted) != signal.last_level() {
            signal.push_edge(time - start);
        }
    }
    signal.hold(signal.last_level(), PULSE_HIGH);
    signal.hold(false, PULSE_LOW);
    signal
}
