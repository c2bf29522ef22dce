//! What the status line says.

use std::io::{self, Write};
use std::time::Duration;

/// How long the shortest message stays up.
const GLANCE: Duration = Duration::from_secs(3);
const READING_TIME_PER_CHARACTER: Duration = Duration::from_millis(80);
/// Reports that come together are shown together, up to this many.
const MOST_SHOWN: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub text: String,
    pub is_error: bool,
}

#[derive(Default)]
pub struct Status {
    /// Each note, whether it is a report, and how much longer it stays.
    shown: Vec<(Note, bool, Duration)>,
    unprinted: Vec<String>,
}

impl Status {
    /// Shows something of no lasting interest, until the next message.
    pub fn say(&mut self, text: impl Into<String>) {
        self.show(text.into(), false, false);
    }

    /// Shows something that also belongs on standard error, such as where a file went.
    pub fn report(&mut self, text: impl Into<String>) {
        self.show(text.into(), false, true);
    }

    pub fn error(&mut self, text: impl Into<String>) {
        self.show(text.into(), true, true);
    }

    fn show(&mut self, text: String, is_error: bool, is_report: bool) {
        if is_report {
            self.unprinted.push(text.clone());
        }
        let text = text.replace(char::is_control, " ");
        let length = text.chars().count().min(250) as u32;
        self.shown
            .retain(|(note, is_report, _)| *is_report && note.text != text);
        self.shown
            .drain(..self.shown.len().saturating_sub(MOST_SHOWN - 1));
        let time = GLANCE + length * READING_TIME_PER_CHARACTER;
        self.shown.push((Note { text, is_error }, is_report, time));
    }

    pub fn clear(&mut self) {
        self.shown.clear();
    }

    pub fn pass(&mut self, time: Duration) {
        self.shown.retain_mut(|(_, _, left)| {
            *left = left.saturating_sub(time);
            !left.is_zero()
        });
    }

    /// Oldest first.
    pub fn notes(&self) -> Vec<Note> {
        self.shown.iter().map(|(note, ..)| note.clone()).collect()
    }

    pub fn print_reports(&mut self) {
        for text in self.unprinted.drain(..) {
            // The terminal may be gone, which is no reason to stop.
            let _ = writeln!(io::stderr(), "zx81: {text}");
        }
    }
}
