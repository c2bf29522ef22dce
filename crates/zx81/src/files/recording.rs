//! What the decoder found in one or more takes of a side, with the files that it came from.

use anyhow::{Result, bail};
use zx81_basic::charset;
use zx81_tape::decode::{self, Place, Point, Recovered, Side, Status};
use zx81_tape::{CLOCK_HZ, Piece, Program};

use super::audio::Take;
use super::title;

pub struct Recording {
    pub side: Side,
    /// Each take's file, as messages name it.
    pub names: Vec<String>,
    /// One line for each file that ends before its header says it should.
    pub cut_off: Vec<String>,
}

impl Recording {
    /// A take that is a copy of another is dropped, as it would vouch for the other's mistakes.
    pub fn new(all_takes: Vec<Take>) -> Self {
        let mut takes: Vec<Take> = Vec::new();
        for take in all_takes {
            if !takes.iter().any(|earlier| sound(earlier).eq(sound(&take))) {
                takes.push(take);
            }
        }
        let cut_off = takes.iter().filter_map(|take| {
            let held = take.side.traces.first().map_or(0.0, |trace| trace.seconds);
            let promised = clock(take.promised_seconds?);
            Some(format!(
                "{}: the file is cut off at {}; its header promises {promised}",
                take.name,
                clock(held)
            ))
        });
        Self {
            cut_off: cut_off.collect(),
            names: takes.iter().map(|take| take.name.clone()).collect(),
            side: decode::combine(takes.into_iter().map(|take| take.side).collect()),
        }
    }

    /// Fails, with the likely cause, if there is no ZX81 program.
    pub fn ensure_programs(&self) -> Result<()> {
        let Some(cause) = self.side.why_empty() else {
            return Ok(());
        };
        let cut_off: String = self
            .cut_off
            .iter()
            .map(|line| format!("\n{line}"))
            .collect();
        bail!("{}: {cause}{cut_off}", self.names.join(", "))
    }

    /// A line for each program that is not good.
    pub fn warnings(&self) -> Vec<String> {
        let suspect = self
            .side
            .programs
            .iter()
            .filter(|found| found.status != Status::Good);
        let mut warnings: Vec<_> = suspect.map(|found| self.warning(found)).collect();
        // A recorder that streams leaves a header that promises too much, and that alone is harmless.
        if !warnings.is_empty() {
            warnings.extend(self.cut_off.iter().cloned());
        }
        warnings
    }

    fn warning(&self, found: &Recovered) -> String {
        let place = &found.places[0];
        let cause = found
            .doubts
            .first()
            .map(|doubt| format!(": {}", doubt.reason))
            .unwrap_or_default();
        format!(
            "{}: {} at {} is {}{cause} (`zx81 rescue` gives a full report)",
            self.names[place.take],
            title(&program_of(found)),
            clock(place.start),
            found.status,
        )
    }

    /// From when to when, and in which take if there are several.
    pub fn describe_place(&self, place: &Place) -> String {
        format!(
            "{} to {}",
            self.describe_time(place.take, place.start),
            clock(place.end)
        )
    }

    pub fn describe_time(&self, take: usize, seconds: f64) -> String {
        match self.names.len() {
            1 => clock(seconds),
            _ => format!("take {} {}", take + 1, clock(seconds)),
        }
    }

    /// The side as a tape: each program wherever it was heard, and the signals between them.
    pub fn pieces(&self) -> Vec<Piece> {
        let programs = self.side.programs.iter().flat_map(|found| {
            let in_one_take = found
                .places
                .iter()
                .filter(|place| place.take == found.places[0].take);
            in_one_take.map(|place| (place, Piece::Program(program_of(found))))
        });
        let stretches = self.side.stretches.iter();
        let signals = stretches
            .filter_map(|stretch| Some((&stretch.place, Piece::Signal(stretch.signal.clone()?))));
        let mut placed: Vec<(&Place, Piece)> = programs.chain(signals).collect();
        placed.sort_by(|(a, _), (b, _)| a.take.cmp(&b.take).then(a.start.total_cmp(&b.start)));

        let mut pieces = Vec::new();
        let mut last_end = 0.0;
        for (place, piece) in placed {
            pieces.extend([
                Piece::Pause(((place.start - last_end) * CLOCK_HZ as f64) as u64),
                piece,
            ]);
            last_end = place.end;
        }
        pieces
    }
}

fn sound(take: &Take) -> impl Iterator<Item = &Point> {
    take.side.traces.iter().flat_map(|trace| &trace.points)
}

pub fn program_of(found: &Recovered) -> Program {
    Program {
        name: found
            .name
            .iter()
            .map(|code| code & !charset::INVERSE)
            .collect(),
        bytes: found.image.clone(),
    }
}

/// Minutes and seconds, as an audio editor shows them.
pub fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}
