//! One side of a cassette: its programs, and the signal that carries them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::signal::{CLOCK_HZ, LEAD_IN, sending_time};
use crate::{Program, Signal};

/// The silence after the last program, so that a player does not cut off its last bit.
const LEAD_OUT: u64 = CLOCK_HZ;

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

    /// A recording, with the programs found on it and their places, in order of time.
    pub fn from_recording(signal: Signal, found: Vec<(Program, Range<u64>)>) -> Self {
        let (programs, spans) = found.into_iter().unzip();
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
