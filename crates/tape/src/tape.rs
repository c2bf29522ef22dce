//! One side of a cassette: its programs, and the signal that carries them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::signal::{CLOCK_HZ, LEAD_IN, sending_time};
use crate::{Program, Signal};

/// The silence after the last program, so that a player does not cut off its last bit.
const LEAD_OUT: u64 = CLOCK_HZ;

const LEAST_ROOM_PER_EDGE: u64 = 200;

/// The longest tape or recording that is read.
pub const MAX_HOURS: u64 = 4;

/// One thing on a tape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Program(Program),
    /// Silence, in T-states.
    Pause(u64),
    /// Anything else, such as data for a program's own loader.
    Signal(Signal),
}

impl Piece {
    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::Program(program) => Some(program),
            _ => None,
        }
    }

    /// What the piece counts for against [`MAX_HOURS`], in T-states. Edges that are closer than
    /// any loader needs count for more than their time, so that the limit bounds memory too.
    pub fn room(&self) -> u64 {
        match self {
            Self::Program(program) => LEAD_IN + sending_time(program.tape_bytes()),
            Self::Pause(length) => *length,
            Self::Signal(signal) => signal
                .duration()
                .max(signal.edge_count() as u64 * LEAST_ROOM_PER_EDGE),
        }
    }
}

/// Programs in order, and where each lies in the signal. Cloning is cheap.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tape {
    programs: Arc<Vec<Program>>,
    spans: Arc<Vec<Range<u64>>>,
    /// The signal, when there is more on it than the programs.
    recording: Option<Arc<Signal>>,
    #[serde(skip)]
    standard_signal: Arc<OnceLock<Signal>>,
}

impl Tape {
    /// The tape that saving each program in turn would make.
    pub fn from_programs(programs: Vec<Program>) -> Self {
        let mut end = 0;
        let place = |program: &Program| {
            let start = end + LEAD_IN;
            end = start + sending_time(program.tape_bytes());
            start..end
        };
        Self {
            spans: Arc::new(programs.iter().map(place).collect()),
            programs: Arc::new(programs),
            ..Self::default()
        }
    }

    /// Lays pieces end to end. A program always gets its lead-in, however short the pause before it.
    pub fn from_pieces(pieces: Vec<Piece>) -> Self {
        let programs = pieces.iter().filter_map(Piece::program).cloned().collect();
        if !pieces.iter().any(|piece| matches!(piece, Piece::Signal(_))) {
            return Self::from_programs(programs);
        }
        let mut signal = Signal::default();
        let mut spans = Vec::new();
        let mut quiet_since = 0;
        for piece in pieces {
            match piece {
                Piece::Pause(length) => {
                    signal.hold(false, length);
                    continue;
                }
                Piece::Signal(other) => signal.append(&other),
                Piece::Program(program) => {
                    signal.hold(
                        false,
                        (quiet_since + LEAD_IN).saturating_sub(signal.duration()),
                    );
                    let start = signal.duration();
                    signal.push_bytes(program.tape_bytes());
                    spans.push(start..signal.duration());
                }
            }
            quiet_since = signal.duration();
        }
        signal.hold(false, LEAD_OUT);
        Self {
            programs: Arc::new(programs),
            spans: Arc::new(spans),
            recording: Some(Arc::new(signal)),
            ..Self::default()
        }
    }

    pub fn programs(&self) -> &[Program] {
        &self.programs
    }

    /// From a program's first pulse to the end of its last bit. Empty if there is no such program.
    pub fn span(&self, index: usize) -> Range<u64> {
        self.spans.get(index).cloned().unwrap_or_default()
    }

    /// Whether the signal may hold more than the programs, such as data for a loader of their own.
    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// The length of the signal, without making it.
    pub fn duration(&self) -> u64 {
        match &self.recording {
            Some(signal) => signal.duration(),
            None => self
                .spans
                .last()
                .map_or(0, |span| span.end.saturating_add(LEAD_OUT)),
        }
    }

    /// What EAR hears when the tape plays. Made on first use, since most loads never need it.
    pub fn signal(&self) -> &Signal {
        match &self.recording {
            Some(signal) => signal,
            None => self.standard_signal.get_or_init(|| self.make_signal()),
        }
    }

    fn make_signal(&self) -> Signal {
        let mut signal = Signal::default();
        for program in self.programs.iter() {
            signal.hold(false, LEAD_IN);
            signal.push_bytes(program.tape_bytes());
        }
        if !self.programs.is_empty() {
            signal.hold(false, LEAD_OUT);
        }
        signal
    }
}
