//! Lines that start with `#!`, which carry what a program holds besides well-formed lines.
//! Other tools take them for comments.

use super::Cause;
use crate::image::Display;
use crate::notation;
use std::fmt;

const BYTES_TO_A_LINE: usize = 33;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Directive {
    /// The program starts itself at this line.
    Start(u16),
    /// Lines stay in the order given, with any numbers, and their syntax is not checked.
    Verbatim,
    /// The next line's length field.
    Length(u16),
    /// The next line does not end with NEWLINE.
    NoNewline,
    /// Bytes between the last line and the display file.
    Tail(Vec<u8>),
    System(Vec<u8>),
    Display(Display),
    Variables(Vec<u8>),
}

impl Directive {
    /// Reads what follows the `#!`.
    pub fn parse(text: &str) -> Result<Self, Cause> {
        let text = text.trim().to_ascii_lowercase();
        let (name, value) = text.split_once(['=', ' ', '\t']).unwrap_or((&text, ""));
        let value = value.trim_start_matches(['=', ' ', '\t']);
        let number = || {
            value
                .parse()
                .map_err(|_| Cause::Expected("a number after the ="))
        };
        let bytes = || {
            let digits: Vec<char> = value
                .chars()
                .filter(|digit| !digit.is_whitespace())
                .collect();
            let bytes = digits
                .chunks(2)
                .map(|pair| notation::hex_byte(&String::from_iter(pair)));
            bytes
                .collect::<Option<Vec<u8>>>()
                .ok_or(Cause::Expected("pairs of hexadecimal digits"))
        };
        Ok(match (name, value) {
            ("basic-start", _) => Self::Start(number()?),
            ("verbatim", "") => Self::Verbatim,
            ("length", _) => Self::Length(number()?),
            ("no-newline", "") => Self::NoNewline,
            ("tail", _) => Self::Tail(bytes()?),
            ("system", _) => Self::System(bytes()?),
            ("display", "auto") => Self::Display(Display::Automatic),
            ("display", "full") => Self::Display(Display::Full),
            ("display", "collapsed") => Self::Display(Display::Collapsed),
            ("display", _) => Self::Display(Display::Bytes(bytes()?)),
            ("variables", _) => Self::Variables(bytes()?),
            _ => return Err(Cause::UnknownDirective(name.into())),
        })
    }
}

/// One or more whole lines.
impl fmt::Display for Directive {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, bytes) = match self {
            Self::Start(line) => return writeln!(f, "#!basic-start={line}"),
            Self::Verbatim => return writeln!(f, "#!verbatim"),
            Self::Length(len) => return writeln!(f, "#!length={len}"),
            Self::NoNewline => return writeln!(f, "#!no-newline"),
            Self::Display(Display::Automatic) => return writeln!(f, "#!display=auto"),
            Self::Display(Display::Full) => return writeln!(f, "#!display=full"),
            Self::Display(Display::Collapsed) => return writeln!(f, "#!display=collapsed"),
            Self::Display(Display::Bytes(bytes)) if bytes.is_empty() => {
                return writeln!(f, "#!display=");
            }
            Self::Display(Display::Bytes(bytes)) => ("display", bytes),
            Self::Tail(bytes) => ("tail", bytes),
            Self::System(bytes) => ("system", bytes),
            Self::Variables(bytes) => ("variables", bytes),
        };
        for row in bytes.chunks(BYTES_TO_A_LINE) {
            write!(f, "#!{name}=")?;
            row.iter().try_for_each(|byte| write!(f, "{byte:02X}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}
