//! The line being typed, as the editor keeps it in memory.

use crate::charset::{CURSOR, LETTER_A, NEWLINE, QUOTE};
use crate::image::Image;
use crate::sysvars::{FLAGX, IN_INPUT};
use crate::token;
use crate::words::Place;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditLine {
    /// The codes to the left of the cursor.
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    pub is_input: bool,
    /// The cursor is F or G, which the user asked for, so keys mean what they do there.
    pub has_special_cursor: bool,
}

impl EditLine {
    /// `mode` is the system variable MODE, which lies below the start of an image.
    pub fn read(memory: Image, mode: u8) -> Self {
        let area = memory
            .bytes()
            .get(memory.declared_len()..)
            .unwrap_or_default();
        let line = area
            .split(|&code| code == NEWLINE)
            .next()
            .unwrap_or_default();
        let mut halves = line.splitn(2, |&code| code == CURSOR).map(<[u8]>::to_vec);
        Self {
            before: halves.next().unwrap_or_default(),
            after: halves.next().unwrap_or_default(),
            is_input: memory
                .byte(FLAGX)
                .is_some_and(|flags| flags & IN_INPUT != 0),
            has_special_cursor: mode != 0,
        }
    }

    /// Whether the line holds nothing but the quotes that INPUT supplies.
    pub fn is_blank(&self) -> bool {
        self.before
            .iter()
            .chain(&self.after)
            .all(|&code| code == QUOTE)
    }

    /// What the start of the line takes.
    pub fn first_place(&self) -> Place {
        if self.is_input {
            Place::Value
        } else {
            Place::Statement
        }
    }

    /// Whether the cursor is K, at which letters give commands. THEN makes it so, even in a
    /// string, and it stays so through digits and punctuation.
    pub fn has_keyword_cursor(&self) -> bool {
        let last = self.before.iter().rfind(|&&code| code >= LETTER_A);
        last.map_or(!self.is_input, |&code| code == token::THEN)
    }
}
