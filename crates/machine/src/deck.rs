//! The tape deck. Nobody has to press PLAY: the tape moves while the computer listens to it.

use serde::{Deserialize, Serialize};
use zx81_tape::{Program, SaveReader, Tape};
use zx81_ula::CLOCK_HZ;

// Tape times are used as machine times, and neither crate knows the other.
const _: () = assert!(zx81_tape::CLOCK_HZ == CLOCK_HZ);

/// Port reads are counted over this long, about a frame.
const WINDOW: u64 = CLOCK_HZ / 50;
/// So many reads in a window are a loader; displays and key scans make fewer.
const READS_TO_START: u32 = 400;
/// The tape stops after this long with no such window.
const RUN_ON: u64 = CLOCK_HZ / 2;
/// How much of the silence before a program is played.
const LEAD_IN: u64 = CLOCK_HZ / 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Deck {
    #[serde(skip)]
    pub(crate) tape: Tape,
    /// The program that `LOAD ""` takes.
    next: usize,
    /// T-states from the start of the tape.
    position: u64,
    /// A program that plays, from the given place, before the tape goes on.
    interlude: Option<(Tape, u64)>,
    /// While the tape moves: when it had reached `position`, and when it will stop.
    motor: Option<(u64, u64)>,
    window_start: u64,
    reads: u32,
    /// Hears standard SAVEs on MIC.
    recorder: SaveReader,
}

impl Deck {
    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    /// The index of the program that `LOAD ""` takes. It is past the last when the tape has run out.
    pub fn next_program(&self) -> usize {
        self.next
    }

    /// T-states from the start of the tape.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Whether the computer is listening to the tape, or saving through MIC.
    pub fn is_moving(&self) -> bool {
        self.motor.is_some() || self.recorder.is_reading()
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.motor.is_some()
    }

    /// Winds to just before a program.
    pub(crate) fn cue(&mut self, index: usize) {
        self.wind_past(index);
        self.next = index;
        if index < self.tape.programs().len() {
            self.position = self.tape.span(index).start.saturating_sub(LEAD_IN);
        }
    }

    /// Winds to just after a program.
    pub(crate) fn wind_past(&mut self, index: usize) {
        let on_tape = index < self.tape.programs().len();
        self.position = if on_tape {
            self.tape.span(index).end
        } else {
            self.tape.duration()
        };
        (self.next, self.interlude, self.motor) = (index.saturating_add(1), None, None);
    }

    /// Plays a program of the tape, and whatever follows it.
    pub(crate) fn play(&mut self, index: usize) {
        self.cue(index);
        self.next = index + 1;
    }

    /// Plays a program that is not on the tape.
    pub(crate) fn play_loose(&mut self, program: Program) {
        let tape = Tape::from_programs(vec![program]);
        let start = tape.span(0).start.saturating_sub(LEAD_IN);
        (self.interlude, self.motor) = (Some((tape, start)), None);
    }

    /// The computer reads EAR.
    #[inline]
    pub(crate) fn listen(&mut self, now: u64) -> bool {
        if now.abs_diff(self.window_start) > WINDOW {
            (self.window_start, self.reads) = (now, 0);
        }
        self.reads = self.reads.saturating_add(1);
        if self.reads == READS_TO_START {
            self.motor = Some((self.motor.map_or(now, |(since, _)| since), now + RUN_ON));
        }
        self.motor.is_some() && self.wind_on(now)
    }

    /// Moves the tape on to `now`, and returns its level there.
    fn wind_on(&mut self, now: u64) -> bool {
        let Some((since, stop)) = self.motor else {
            return false;
        };
        let (tape, position) = match &mut self.interlude {
            Some((tape, position)) => (&*tape, position),
            None => (&self.tape, &mut self.position),
        };
        *position = position
            .saturating_add(now.min(stop).saturating_sub(since))
            .min(tape.duration());
        let running = now < stop && *position < tape.duration();
        let level = running && tape.signal().level_at(*position);
        if *position == tape.duration() {
            self.interlude = None;
        }
        self.motor = running.then_some((now, stop));
        level
    }

    /// MIC changes level. Returns a program that has just been saved in full.
    #[inline]
    pub(crate) fn record(&mut self, now: u64, level: bool) -> Option<Program> {
        self.recorder.edge(now, level)
    }

    /// Lets time pass. Returns a program that has just been saved in full.
    pub(crate) fn idle(&mut self, now: u64) -> Option<Program> {
        self.wind_on(now);
        self.recorder.poll(now)
    }
}
