//! Finds what is inconsistent in an image.
//!
//! Tapes carry no checksum, but a program has plenty of structure. Programmers bend it on
//! purpose, so every kind of problem but [`Kind::CutShort`] turns up in working programs, and is
//! only a hint of damage.

use crate::charset::{self, NEWLINE, NUMBER, SPACE};
use crate::image::{HEADER_LEN, Image, LAST_LINE_NUMBER, Line, offset_of};
use crate::number::Number;
use crate::sysvars::*;
use crate::words::{self, Place};
use crate::{screen, syntax, variables};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Where in the image the inconsistency shows.
    pub offset: usize,
    /// How many bytes from there could be the cause.
    pub len: usize,
    /// The BASIC line that it is in.
    pub line: Option<u16>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The image ends before E_LINE says it does.
    CutShort,
    /// D_FILE, VARS and E_LINE are not in order.
    Layout,
    /// The system variable at this address is not as SAVE leaves it.
    SystemVariable(u16),
    LineLength,
    LineOrder,
    Syntax,
    /// A number's hidden bytes are not the value of its text.
    NumberMismatch,
    DisplayFile,
    Variables,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::CutShort => "the program is cut short",
            Self::Layout => "the system variables do not describe a program",
            Self::SystemVariable(address) => {
                return write!(f, "the system variable at {address} has an unusual value");
            }
            Self::LineLength => "the line does not end where its length says",
            Self::LineOrder => "the line number is out of order",
            Self::Syntax => "the line is not valid BASIC",
            Self::NumberMismatch => "a number's hidden value differs from its text",
            Self::DisplayFile => "the display file is malformed",
            Self::Variables => "the variables are malformed",
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "byte {}", self.offset)?;
        self.line
            .iter()
            .try_for_each(|line| write!(f, " (line {line})"))?;
        write!(f, ": {}", self.kind)
    }
}

/// Every inconsistency, in order of offset.
pub fn check(image: &[u8]) -> Vec<Problem> {
    let mut checker = Checker {
        image: Image::new(image),
        line: None,
        problems: Vec::new(),
    };
    let is_whole = image.len() >= checker.image.declared_len().max(HEADER_LEN);
    if !is_whole {
        checker.report(image.len(), 0, Kind::CutShort);
    }
    if image.len() >= HEADER_LEN {
        checker.system_variables();
        checker.lines();
        if !checker.image.is_laid_out() {
            checker.report(
                usize::from(D_FILE - VERSN),
                usize::from(CH_ADD - D_FILE),
                Kind::Layout,
            );
        } else if is_whole {
            checker.display_file();
            checker.variables();
        }
    }
    checker.problems.sort_by_key(|problem| problem.offset);
    checker.problems
}

struct Checker<'a> {
    image: Image<'a>,
    line: Option<u16>,
    problems: Vec<Problem>,
}

impl Checker<'_> {
    fn report(&mut self, offset: usize, len: usize, kind: Kind) {
        self.problems.push(Problem {
            offset,
            len,
            line: self.line,
            kind,
        });
    }

    fn system_variables(&mut self) {
        let image = self.image;
        let byte = |address| image.byte(address).unwrap_or(0);
        let word = |address| image.word(address);
        let [d_file, vars, e_line] = [D_FILE, VARS, E_LINE].map(word);
        let next_line = word(NXTLIN);
        let is_at_line = || {
            image
                .lines()
                .any(|line| Some(line.offset) == offset_of(next_line))
        };
        for (address, len, is_usual) in [
            (VERSN, 1, byte(VERSN) == 0),
            (DF_CC, 2, (d_file..=vars).contains(&word(DF_CC))),
            (
                STKBOT,
                4,
                e_line <= word(STKBOT) && word(STKBOT) <= word(STKEND),
            ),
            (
                MEM,
                2,
                word(MEM) == MEMBOT || (vars..e_line).contains(&word(MEM)),
            ),
            (DF_SZ, 1, byte(DF_SZ) <= 24),
            (MARGIN, 1, matches!(byte(MARGIN), 31 | 55)),
            (
                NXTLIN,
                2,
                !(PROGRAM..d_file).contains(&next_line) || is_at_line(),
            ),
            (S_POSN, 2, byte(S_POSN) <= 33 && byte(S_POSN + 1) <= 24),
            (MEMBOT - 1, 1, byte(MEMBOT - 1) == NEWLINE),
        ] {
            if !is_usual {
                self.report(
                    usize::from(address - VERSN),
                    len,
                    Kind::SystemVariable(address),
                );
            }
        }
    }

    fn lines(&mut self) {
        let mut lines = self.image.lines();
        let mut previous: Option<Line> = None;
        for line in &mut lines {
            self.line = Some(line.number);
            // Lines that hold machine code are often all numbered 0.
            let is_in_order = previous
                .is_none_or(|previous| previous.number < line.number || previous.number == 0);
            if !is_in_order || line.number > LAST_LINE_NUMBER {
                let from = previous.map_or(line.offset, |previous| previous.offset);
                self.report(from, line.offset + 2 - from, Kind::LineOrder);
            }
            if !line.has_true_length() {
                self.report(line.offset + 2, 2, Kind::LineLength);
            } else if !line.has_newline {
                self.report(line.end() - 1, 1, Kind::LineLength);
            } else if syntax::check(line.text).is_err() {
                self.report(line.text_offset(), line.text.len(), Kind::Syntax);
            }
            self.numbers(&line);
            previous = Some(line);
        }
        self.line = None;
        if !lines.rest().is_empty() {
            let len = lines.rest().len();
            self.report(self.image.program_range().end - len, len, Kind::LineLength);
        }
    }

    fn numbers(&mut self, line: &Line) {
        let mut start = None;
        for (index, (place, code)) in words::places(line.text).enumerate() {
            if place == Place::Value && (charset::is_digit(code) || code == charset::POINT) {
                start.get_or_insert(index);
            }
            let is_marker = place.is_code() && code == NUMBER;
            let Some(start) = start.take_if(|_| is_marker) else {
                continue;
            };
            let digits: Vec<u8> = line.text[start..index]
                .iter()
                .copied()
                .filter(|&code| code != SPACE)
                .collect();
            let hidden = Number::read(&line.text[index + 1..]);
            if !hidden.zip(Number::from_literal(&digits)).is_some_and(agree) {
                let len = (index + 1 + Number::SIZE).min(line.text.len()) - start;
                self.report(line.text_offset() + start, len, Kind::NumberMismatch);
            }
        }
    }

    /// A NEWLINE, then 24 rows of up to 32 characters, each ended by a NEWLINE.
    fn display_file(&mut self) {
        let range = self.image.display_range();
        let mut offset = range.start;
        let mut rows = 0;
        let reported = self.problems.len();
        for row in self
            .image
            .display_file()
            .split_inclusive(|&code| code == NEWLINE)
        {
            let cells = row.strip_suffix(&[NEWLINE]);
            let widest = if rows == 0 { 0 } else { screen::COLUMNS };
            match cells.filter(|cells| cells.len() <= widest) {
                None => self.report(offset, row.len(), Kind::DisplayFile),
                Some(cells) => {
                    let strays = (offset..)
                        .zip(cells)
                        .filter(|&(_, &code)| !charset::is_character(code));
                    strays.for_each(|(offset, _)| self.report(offset, 1, Kind::DisplayFile));
                }
            }
            offset += row.len();
            rows += 1;
        }
        if rows != 1 + screen::ROWS && self.problems.len() == reported {
            self.report(range.start, range.len(), Kind::DisplayFile);
        }
    }

    fn variables(&mut self) {
        let mut variables = self.image.variables();
        let mut suspect = variables.rest();
        while let (before, Some(_)) = (variables.rest(), variables.next()) {
            suspect = before;
        }
        if variables.rest() != [variables::END] {
            // A wrong length in the last variable read would also have led here.
            let end = self.image.variables_range().end;
            self.report(end - suspect.len(), suspect.len(), Kind::Variables);
        }
    }
}

/// Tokenisers other than the ROM round the last bits their own way, though never a whole number's.
fn agree((hidden, read): (Number, Number)) -> bool {
    let (hidden, read) = (hidden.value(), read.value());
    let is_exact = read.fract() == 0.0 && read < 1e9;
    hidden == read || !is_exact && (hidden - read).abs() <= read * 2e-9
}
