//! Cuts a listing's text into lines, joining those that are continued.

use super::{Cause, ListingError};

/// A line of the listing, with any that a final backslash joins to it.
pub struct SourceLine {
    pub text: String,
    /// The number in the file of its first line.
    pub number: usize,
    /// Where in `text` each further line begins.
    joins: Vec<usize>,
}

impl SourceLine {
    /// Places a fault that is at a byte offset in the text.
    pub fn error(&self, at: usize, cause: Cause) -> ListingError {
        let joined = self.joins.partition_point(|&join| join <= at);
        let start = self.joins[..joined].last().copied().unwrap_or(0);
        let column = self.text[start..at].chars().count() + 1;
        ListingError {
            line: self.number + joined,
            column,
            cause,
        }
    }

    /// The offset of the first character at or after `from` that is not a space.
    pub fn skip_spaces(&self, from: usize) -> usize {
        self.text.len() - self.text[from..].trim_start().len()
    }
}

/// The lines that are not blank.
pub fn lines(text: &str) -> Vec<SourceLine> {
    let mut lines: Vec<SourceLine> = Vec::new();
    let mut is_continued = false;
    for (index, piece) in crate::text::lines(text).enumerate() {
        let is_comment = !is_continued && piece.trim_start().starts_with('#');
        let continued = piece.strip_suffix('\\').filter(|_| !is_comment);
        let piece = continued.unwrap_or(piece);
        match lines.last_mut() {
            Some(line) if is_continued => {
                line.joins.push(line.text.len());
                line.text.push_str(piece);
            }
            _ if piece.trim().is_empty() => continue,
            _ => lines.push(SourceLine {
                text: piece.into(),
                number: index + 1,
                joins: Vec::new(),
            }),
        }
        is_continued = continued.is_some();
    }
    lines
}
