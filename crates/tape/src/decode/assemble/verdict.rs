//! Decides how far a program can be trusted.

use super::{Recording, declared_bits};
use crate::decode::bit::{Bit, GUESS, bytes};
use crate::decode::dsp::runs;
use crate::decode::{Doubt, Reason, Recovered, Status};
use crate::program::{NAME_END, declared_len};
use std::ops::Range;
use zx81_basic::check::{Kind, Problem, check};
use zx81_basic::image::Image;

pub fn judge(recording: Recording) -> Recovered {
    let Recording {
        place, name, bits, ..
    } = recording;
    let mut image = bytes(&bits);
    // Where E_LINE is a guess, it is still right if the sound stops there.
    let stated = declared_len(&image).filter(|len| len.abs_diff(image.len()) <= 2);
    let len = declared_bits(&bits).map(|bits| bits / 8).or(stated);
    let heard = image.len().min(len.unwrap_or(usize::MAX));
    image.resize(len.unwrap_or(heard), 0);

    let mut faults = faint_places(&bits[..8 * heard]);
    if heard < image.len() || len.is_none() && faults.is_empty() {
        faults.push((heard..image.len(), Reason::CutShort));
    }
    let mut problems = check(&image);
    problems.retain(|problem| problem.offset < heard && problem.kind != Kind::CutShort);
    let overrun = bits.len().saturating_sub(8 * image.len());
    if overrun > 0 && has_moved(&problems) {
        faults.push((heard - 1..heard, Reason::Overrun));
    }
    // Programmers bend the rules, so most problems count only where the sound is in doubt too.
    let is_in_doubt = |problem: &Problem| {
        let overlaps = |bytes: &Range<usize>| {
            bytes.start < problem.offset + problem.len && problem.offset < bytes.end
        };
        faults.iter().any(|(bytes, _)| overlaps(bytes))
    };
    problems.retain(is_in_doubt);
    faults.extend(problems.iter().map(|problem| {
        (
            problem.offset..problem.offset + problem.len,
            Reason::Structure(problem.kind),
        )
    }));
    faults.sort_by_key(|(bytes, _)| bytes.start);

    let status = faults
        .iter()
        .map(|&(_, reason)| status(reason))
        .max()
        .unwrap_or(Status::Good);
    let doubt = |(bytes, reason): (Range<usize>, Reason)| Doubt {
        take: place.take,
        seconds: bits.get(8 * bytes.start).map_or(place.end, |bit| bit.time),
        byte: bytes.start,
        length: bytes.len(),
        line: Image::new(&image)
            .line_at(bytes.start)
            .map(|line| line.number),
        reason,
    };
    let doubts = faults.into_iter().map(doubt).collect();
    let mut name: Vec<u8> = bytes(&name).iter().map(|code| code & !NAME_END).collect();
    if let Some(last) = name.last_mut() {
        *last |= NAME_END;
    }
    Recovered {
        name,
        image,
        places: vec![place],
        status,
        doubts,
    }
}

fn faint_places(bits: &[Bit]) -> Vec<(Range<usize>, Reason)> {
    /// More guesses than this in one place are unlikely all to be right.
    const LUCKY: usize = 5;
    let fault = |run: Range<usize>| {
        let guesses = bits[run.clone()]
            .iter()
            .filter(|bit| bit.margin < GUESS / 2.0)
            .count();
        (
            run.start / 8..run.end.div_ceil(8),
            if guesses > LUCKY {
                Reason::Lost
            } else {
                Reason::Unclear
            },
        )
    };
    runs(bits.len(), 15, |index| !bits[index].is_sure())
        .into_iter()
        .map(fault)
        .collect()
}

/// Whether the end of the program is not where its system variables say.
fn has_moved(problems: &[Problem]) -> bool {
    let has = |kind| problems.iter().any(|problem| problem.kind == kind);
    has(Kind::Variables)
}

fn status(reason: Reason) -> Status {
    match reason {
        Reason::Unclear | Reason::Overrun => Status::Doubtful,
        Reason::Lost | Reason::CutShort | Reason::Structure(_) => Status::Damaged,
    }
}
