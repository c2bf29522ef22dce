//! Turns bits into programs.

mod byte_model;
mod framing;
mod header;
mod merge;
mod repair;
mod verdict;

pub use framing::frame;

use super::bit::{Bit, GUESS, Rival, bytes, weakest};
use super::{Kind, Place, Recovered, Side, Status, Stretch, Trace};
use crate::program::declared_len;
use std::ops::Range;

/// The bits of E_LINE, which gives a program's length.
const LENGTH_BITS: Range<usize> = 8 * 11..8 * 13;

/// One copy of a program as it was heard, or a fragment of one.
#[derive(Clone, Debug)]
pub struct Recording {
    pub place: Place,
    /// Empty for a fragment.
    name: Vec<Bit>,
    /// From the first system variable to wherever the sound stops.
    pub bits: Vec<Bit>,
    rivals: Vec<Rival>,
}

impl Place {
    pub(super) fn of(bits: &[Bit]) -> Self {
        /// The burst of a 1, which is the longer.
        const BURST: f64 = 0.003;
        let [start, last] =
            [bits.first(), bits.last()].map(|bit| bit.map_or(0.0, |bit| bit.time.max(0.0)));
        Self {
            take: 0,
            start,
            end: last + BURST,
        }
    }
}

impl Recording {
    /// Whether the name and the pointers that the program was found by are beyond doubt.
    fn starts_clearly(&self) -> bool {
        !self.name.is_empty()
            && self
                .name
                .iter()
                .chain(self.bits.iter().take(8 * 24))
                .all(Bit::is_sure)
    }

    pub fn fragment(bits: Vec<Bit>) -> Self {
        Self {
            place: Place::of(&bits),
            name: Vec::new(),
            bits,
            rivals: Vec::new(),
        }
    }
}

/// How many bits E_LINE says that a program has, unless E_LINE is impossible or a guess.
fn declared_bits(bits: &[Bit]) -> Option<usize> {
    let len = declared_len(&bytes(bits.get(..LENGTH_BITS.end)?))?;
    (weakest(&bits[LENGTH_BITS]) >= GUESS).then_some(8 * len)
}

/// A program, and the bits that it was read from.
struct Group {
    recording: Recording,
    program: Recovered,
}

impl Group {
    fn new(recording: Recording) -> Self {
        Self {
            program: verdict::judge(repair::repair(recording.clone())),
            recording,
        }
    }

    /// Whether the other adds nothing, or `None` if that takes a closer look.
    fn has_same_image(&self, other: &Self) -> Option<bool> {
        let are_good = self.program.status.max(other.program.status) == Status::Good;
        are_good.then(|| self.program.image == other.program.image)
    }

    fn has_other_name(&self, other: &Self) -> bool {
        self.program.name != other.program.name
            && self.recording.starts_clearly()
            && other.recording.starts_clearly()
    }

    /// Takes in another copy, unless that turns out to be a different program.
    fn absorb(&mut self, other: &Recording) -> bool {
        let Some(recording) = merge::merge(&self.recording, other) else {
            return false;
        };
        if self.program.status != Status::Good {
            let places = std::mem::take(&mut self.program.places);
            *self = Self::new(recording);
            self.program.places = places;
        }
        true
    }
}

/// Makes one program of each set of copies.
pub fn side(recordings: Vec<Recording>, mut stretches: Vec<Stretch>, traces: Vec<Trace>) -> Side {
    let (fragments, whole): (Vec<_>, Vec<_>) = recordings
        .iter()
        .partition(|recording| recording.name.is_empty());
    let mut copies: Vec<Group> = whole.into_iter().cloned().map(Group::new).collect();
    // The best copy leads, since the others are lined up against it.
    copies.sort_by_key(|Group { recording, program }| {
        let in_doubt: usize = program.doubts.iter().map(|doubt| doubt.length).sum();
        (
            program.status != Status::Good,
            !recording.starts_clearly(),
            in_doubt,
        )
    });
    let mut groups: Vec<Group> = Vec::new();
    for copy in copies {
        let home = groups.iter_mut().find_map(|group| {
            let is_same = !group.has_other_name(&copy)
                && group
                    .has_same_image(&copy)
                    .unwrap_or_else(|| group.absorb(&copy.recording));
            is_same.then_some(group)
        });
        match home {
            Some(group) => group.program.places.push(copy.recording.place),
            None => groups.push(copy),
        }
    }
    for fragment in fragments {
        let is_listed =
            |stretch: &Stretch| stretch.place == fragment.place && stretch.kind == Kind::Fragment;
        if let Some(group) = groups
            .iter_mut()
            .find_map(|group| group.absorb(fragment).then_some(group))
            && let Some(listed) = stretches.iter().position(is_listed)
        {
            group.program.places.push(stretches.remove(listed).place);
        }
    }
    let order = |a: &Place, b: &Place| a.take.cmp(&b.take).then(a.start.total_cmp(&b.start));
    let mut programs: Vec<Recovered> = groups.into_iter().map(|group| group.program).collect();
    programs
        .iter_mut()
        .for_each(|program| program.places.sort_by(order));
    programs.sort_by(|a, b| order(&a.places[0], &b.places[0]));
    Side {
        programs,
        stretches,
        traces,
        recordings,
    }
}
