//! Finds where programs begin and end among a take's bits.

use super::{Recording, declared_bits};
use crate::MAX_NAME_LEN;
use crate::decode::Place;
use crate::decode::bit::{Bit, GUESS, SURE, bytes, typical_level};
use crate::decode::dsp::{median, runs};
use crate::decode::listen::Heard;
use crate::decode::stretches::is_zx80;
use crate::program::{declared_len, name_len};
use std::ops::Range;
use zx81_basic::charset::NEWLINE;
use zx81_basic::sysvars::{
    D_FILE, DF_CC, DF_SZ, E_LINE, MARGIN, MEM, MEMBOT, PR_CC, PROGRAM, STKBOT, STKEND, VARS, VERSN,
};

/// The length of an average bit, in seconds.
const AVERAGE_BIT: f64 = 0.003;
/// The longest silence, in bits, that a program can go on after. SAVE leaves more before the next.
const LONGEST_DROPOUT: usize = 1300;
/// Tools that turn files into sound send any bytes that follow E_LINE; real files have up to 37.
pub const USUAL_OVERRUN: usize = 8 * 64;
/// Print-through is fainter than this, and within this many seconds of its source.
const ECHO_LEVEL: f32 = 0.6;
const ECHO_SECONDS: f64 = 8.0;

/// The programs, and the runs of bits outside them.
pub fn frame(heard: &mut Heard) -> (Vec<Recording>, Vec<Vec<Bit>>) {
    let mut bits = fill_gaps(std::mem::take(&mut heard.bits));
    let data = data_runs(&bits);
    let starts = starts(&bits, &data);
    distrust_jumps(&mut bits);
    let mut is_free = vec![true; bits.len()];
    let mut recordings = Vec::new();
    for (index, name) in starts.iter().enumerate() {
        let limit = starts.get(index + 1).map_or(bits.len(), |next| next.start);
        let end = end(&bits[..limit], &data, name.end);
        is_free[name.start..end].fill(false);
        let place = Place::of(&bits[name.start..end]);
        let [from, to] = [place.start, place.end]
            .map(|time| heard.rivals.partition_point(|rival| rival.from < time));
        recordings.push(Recording {
            place,
            name: bits[name.clone()].to_vec(),
            bits: bits[name.end..end].to_vec(),
            rivals: heard.rivals[from..to].to_vec(),
        });
    }
    let sources: Vec<Source> = recordings.iter().map(Source::new).collect();
    let mut own = sources.iter();
    recordings.retain(|_| {
        own.next()
            .is_some_and(|own| !sources.iter().any(|source| own.is_echo_of(source)))
    });

    let mut leftovers = Vec::new();
    for run in data {
        for free in runs(run.len(), 0, |index| is_free[run.start + index]) {
            let bits = &bits[run.start + free.start..run.start + free.end];
            if bits.len() >= 64 && !sources.iter().any(|source| source.is_echoed_by(bits)) {
                leftovers.push(bits.to_vec());
            }
        }
    }
    (recordings, leftovers)
}

/// Puts guesses where nothing was heard, so that a count of bits stands for a length of time.
fn fill_gaps(heard: Vec<Bit>) -> Vec<Bit> {
    let mut bits: Vec<Bit> = Vec::with_capacity(heard.len());
    for bit in heard {
        if let Some(&last) = bits
            .last()
            .filter(|last| bit.time - last.time > 3.0 * AVERAGE_BIT)
        {
            let gap = bit.time - last.time;
            let count = ((gap / AVERAGE_BIT) as usize).min(LONGEST_DROPOUT + 100);
            bits.extend(
                (1..count).map(|index| Bit::guess(last.time + gap * index as f64 / count as f64)),
            );
        }
        bits.push(bit);
    }
    bits
}

/// The unbroken runs of real bits, to the very bit where the sound allows.
fn data_runs(bits: &[Bit]) -> Vec<Range<usize>> {
    const SHORTEST: usize = 24;
    let is_solid = |index: usize| bits[index].margin > GUESS + 2.0;
    let mut found = runs(bits.len(), 12, is_solid);
    found.retain(|run| run.clone().filter(|&index| is_solid(index)).count() >= SHORTEST);
    let trim = |run: Range<usize>| {
        let inner = &bits[run.clone()];
        let edge = inner.len().min(96);
        let [first, last] =
            [&inner[..edge], &inner[inner.len() - edge..]].map(|edge| 0.5 * typical_level(edge));
        // Noise can leave the outermost bits in doubt, and a click can pass for one.
        let near = run.start.saturating_sub(4)..(run.end + 4).min(bits.len());
        let are_loud = |bits: &[Bit], level: f32| bits.iter().all(|bit| bit.level > level);
        let before = bits[near.clone()]
            .windows(4)
            .position(|bits| are_loud(bits, first))?;
        let after = bits[near.clone()]
            .windows(4)
            .rev()
            .position(|bits| are_loud(bits, last))?;
        Some(near.start + before..near.end - after).filter(|run| run.len() >= SHORTEST)
    };
    found.into_iter().filter_map(trim).collect()
}

/// Where the level leaps, one sound may have given way to another, such as its own echo.
fn distrust_jumps(bits: &mut [Bit]) {
    const LEAP: f32 = 4.0;
    for index in 1..bits.len() {
        let (before, after) = (bits[index - 1].level, bits[index].level);
        if before > LEAP * after || after > LEAP * before {
            let fainter = &mut bits[index - usize::from(before < after)];
            fainter.margin = fainter.margin.min(SURE - 1.0);
        }
    }
}

/// The bits of each program's name.
fn starts(bits: &[Bit], data: &[Range<usize>]) -> Vec<Range<usize>> {
    /// The scores that are enough near the start of a run, and anywhere.
    const LIKELY: u32 = 5;
    const CERTAIN: u32 = 8;
    let mut byte = 0;
    let shift = |bit: &Bit| {
        byte = byte << 1 | u8::from(bit.value);
        byte
    };
    let sliding: Vec<u8> = bits.iter().map(shift).skip(7).collect();
    let mut names: Vec<Range<usize>> = Vec::new();
    let mut open_until = 0;
    for run in data {
        let announced = announced_name(&bits[run.clone()], |at| {
            likeness(&sliding[run.start + at..])
        });
        let announced = announced.map(|len| run.start..run.start + len);
        for header in run.start.max(8)..run.end.min(sliding.len()) {
            let name = if announced.as_ref().is_some_and(|name| name.end == header) {
                run.start..header
            } else {
                let is_early = header < run.start + 8 * 40 && header >= open_until;
                if likeness(&sliding[header..]) < if is_early { LIKELY } else { CERTAIN } {
                    continue;
                }
                name_before(bits, header)
            };
            // A program may hold a copy of the system variables, but not with silence before it.
            let before = &bits[name.start.saturating_sub(160)..name.start];
            let is_fresh = typical_level(before) < ECHO_LEVEL * level_from(bits, header);
            let is_apart = names
                .last()
                .is_none_or(|last| name.start > last.end + 8 * 13);
            if is_apart && (is_fresh || header >= open_until) {
                open_until = header + declared_bits(&bits[header..]).unwrap_or(0);
                names.push(name);
            }
        }
    }
    names
}

/// The length in bits of the name that a run starts with, if the run is a program by LOAD's own
/// rules and by its length. This finds programs whose system variables hold code.
fn announced_name(run: &[Bit], likeness: impl Fn(usize) -> u32) -> Option<usize> {
    let data = bytes(run);
    let name = name_len(&data)?;
    let overrun = (data.len() - name).checked_sub(declared_len(&data[name..])?);
    let is_text = data[..name].iter().all(|code| code & 0x40 == 0);
    let fits = overrun.is_some_and(|bytes| bytes <= 2 || is_text && 8 * bytes <= USUAL_OVERRUN);
    ((fits || is_text && likeness(8 * name) >= 4) && !is_zx80(&data)).then_some(8 * name)
}

/// How much the bytes at every eighth place of `sliding` look like system variables, up to 13.
fn likeness(sliding: &[u8]) -> u32 {
    let byte = |address: u16| {
        sliding
            .get(8 * usize::from(address - VERSN))
            .copied()
            .unwrap_or(0xFF)
    };
    let word = |address| u16::from_le_bytes([byte(address), byte(address + 1)]);
    let [d_file, vars, e_line] = [D_FILE, VARS, E_LINE].map(word);
    let is_laid_out =
        d_file >= PROGRAM && (25..=793).contains(&vars.wrapping_sub(d_file)) && vars < e_line;
    let has_memory = word(MEM) == MEMBOT;
    if !is_laid_out && !has_memory {
        return 0;
    }
    let has_stack =
        word(STKBOT).wrapping_sub(e_line) < 256 && word(STKEND).wrapping_sub(word(STKBOT)) < 64;
    let signs = [
        (3, is_laid_out),
        (2, has_memory),
        (2, has_stack),
        (1, byte(VERSN) == 0),
        (1, is_laid_out && (d_file..=vars).contains(&word(DF_CC))),
        (1, byte(DF_SZ) == 2),
        (1, matches!(byte(MARGIN), 31 | 55)),
        (1, byte(PR_CC) == 0xBC),
        (1, byte(MEMBOT - 1) == NEWLINE),
    ];
    signs
        .iter()
        .map(|&(weight, is_there)| weight * u32::from(is_there))
        .sum()
}

fn level_from(bits: &[Bit], start: usize) -> f32 {
    typical_level(&bits[start..bits.len().min(start + 96)])
}

/// Goes back from the system variables for as long as there are whole characters.
fn name_before(bits: &[Bit], header: usize) -> Range<usize> {
    let level = level_from(bits, header);
    let is_character = |byte: &&[Bit]| {
        !(byte[0].value && byte[0].is_sure())
            && median(byte[..5].iter().map(|bit| bit.level)) > ECHO_LEVEL * level
    };
    let earlier = bits[..header - 8]
        .rchunks_exact(8)
        .take(MAX_NAME_LEN - 1)
        .take_while(is_character)
        .count();
    header - 8 * (earlier + 1)..header
}

/// Where the sound stops of the program whose system variables start at `header`.
fn end(bits: &[Bit], data: &[Range<usize>], header: usize) -> usize {
    let wanted = declared_bits(&bits[header..]).map_or(usize::MAX, |len| header + len);
    let mut end = header;
    for run in &data[data.partition_point(|run| run.end <= header)..] {
        if end + 16 >= wanted || run.start >= bits.len() || run.start > end + LONGEST_DROPOUT {
            break;
        }
        end = run.end.min(bits.len());
    }
    if end + 16 < wanted {
        return end;
    }
    // An echo may go on after the program, and the very last bits may have been too faint to count.
    let level = typical_level(&bits[wanted.saturating_sub(128).max(header)..wanted.min(end)]);
    let wanted = wanted.min(bits.len());
    let is_faint = |bits: &[Bit]| {
        bits.iter()
            .filter(|bit| bit.level > ECHO_LEVEL * level)
            .count()
            < 2
    };
    let overrun = bits[wanted..bits.len().min(end.max(wanted) + 4)]
        .windows(4)
        .position(is_faint);
    let end = overrun.map_or(end.max(wanted), |overrun| {
        wanted + overrun + usize::from(overrun > 0)
    });
    // Much more than a program, with nothing amiss, is data that it will load for itself.
    let is_whole = bits[header..wanted].iter().all(|bit| bit.margin >= GUESS);
    if is_whole && end - wanted > 16 * USUAL_OVERRUN {
        wanted
    } else {
        end
    }
}

/// What tells a program from the faint copy that it prints on the neighbouring turns of tape.
struct Source {
    place: Place,
    level: f32,
    len: Option<usize>,
    is_clear: bool,
}

impl Source {
    fn new(recording: &Recording) -> Self {
        let header = &recording.bits[..recording.bits.len().min(8 * 32)];
        Self {
            place: recording.place,
            level: typical_level(header),
            len: declared_bits(header),
            is_clear: header.iter().all(Bit::is_sure),
        }
    }

    fn is_echo_of(&self, source: &Self) -> bool {
        self.level < ECHO_LEVEL * source.level
            && (self.place.start - source.place.start).abs() < ECHO_SECONDS
            && (self.len == source.len || !self.is_clear)
    }

    fn is_echoed_by(&self, bits: &[Bit]) -> bool {
        let Place { start, end, .. } = Place::of(bits);
        start > self.place.start - ECHO_SECONDS
            && end < self.place.end + ECHO_SECONDS
            && typical_level(bits) < ECHO_LEVEL * self.level
    }
}
