//! How single codes are written in a listing: the notation of ZXText2P and of .b81 files.

use crate::charset::{self, INVERSE, INVERSE_MARK, POUND, QUOTE, SPACE};
use crate::listing::Cause;
use crate::token;

/// What follows the backslash for codes 0 to 10, then for their inverses. Each character draws
/// one half of the cell.
const GRAPHICS: [[&str; 11]; 2] = [
    [
        "  ", "' ", " '", "''", ". ", ": ", ".'", ":'", "##", ",,", "~~",
    ],
    [
        "::", ".:", ":.", "..", "':", " :", "'.", " .", "@@", ";;", "!!",
    ],
];

/// One code of a line, and where its text was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub code: u8,
    /// Written as an escape, so it stands for itself and is no part of a keyword or number.
    pub escaped: bool,
    /// A byte offset in the text.
    pub at: usize,
}

impl Symbol {
    pub fn plain(code: u8, at: usize) -> Self {
        let escaped = false;
        Self { code, escaped, at }
    }

    pub fn escaped(code: u8, at: usize) -> Self {
        let escaped = true;
        Self { code, escaped, at }
    }
}

/// Reads one code from the start of `text`, which is at byte offset `at`, and gives the length
/// of its text.
pub fn read(text: &str, at: usize) -> Result<(Symbol, usize), Cause> {
    let mut characters = text.chars();
    let (code, escaped) = match characters.next().ok_or(Cause::UnfinishedEscape)? {
        '\\' => {
            let (code, len) = read_escape(characters.as_str())?;
            return Ok((Symbol::escaped(code, at), 1 + len));
        }
        '%' => {
            let normal = characters.next().ok_or(Cause::UnfinishedEscape)?;
            (plain(normal)? ^ INVERSE, true)
        }
        '^' | '↑' => (token::POWER, true),
        normal if characters.as_str().starts_with(INVERSE_MARK) => {
            characters.next();
            (plain(normal)? | INVERSE, true)
        }
        normal => (plain(normal)?, false),
    };
    Ok((
        Symbol { code, escaped, at },
        text.len() - characters.as_str().len(),
    ))
}

/// The code for a character, allowing for what word processors and web pages substitute.
pub fn plain(character: char) -> Result<u8, Cause> {
    match character {
        '#' => Ok(POUND),
        '“' | '”' | '„' => Ok(QUOTE),
        '−' | '–' | '‐' | '‑' => Ok(charset::MINUS),
        _ if character.is_whitespace() => Ok(SPACE),
        _ => charset::encode(character).ok_or(Cause::NoSuchCharacter(character)),
    }
}

fn read_escape(text: &str) -> Result<(u8, usize), Cause> {
    if text.starts_with('"') {
        return Ok((token::QUOTE_IMAGE, 1));
    }
    if let Some(inside) = text.strip_prefix('{') {
        let (name, _) = inside.split_once('}').ok_or(Cause::UnfinishedEscape)?;
        let keyword = token::ALL
            .iter()
            .find(|(_, spelling)| spelling.eq_ignore_ascii_case(name));
        let code = keyword.map(|&(code, _)| code).or(name.parse().ok());
        return Ok((
            code.ok_or_else(|| Cause::UnknownEscape(format!("{{{name}}}")))?,
            name.len() + 2,
        ));
    }
    let pair: String = text.chars().take(2).collect();
    if pair.chars().count() < 2 {
        return Err(Cause::UnfinishedEscape);
    }
    let graphic = ([0, INVERSE].into_iter().zip(GRAPHICS)).find_map(|(first, shapes)| {
        Some(first + shapes.iter().position(|&shape| shape == pair)? as u8)
    });
    Ok((
        graphic
            .or(hex_byte(&pair))
            .ok_or(Cause::UnknownEscape(pair))?,
        2,
    ))
}

pub fn hex_byte(pair: &str) -> Option<u8> {
    let is_pair = pair.len() == 2 && pair.bytes().all(|digit| digit.is_ascii_hexdigit());
    u8::from_str_radix(pair, 16).ok().filter(|_| is_pair)
}

/// Appends a code as it is written where keywords are not recognised: in a string or a REM.
pub fn write(code: u8, text: &mut String) {
    let shapes = GRAPHICS[usize::from(code >= INVERSE)];
    match (
        code,
        shapes.get(usize::from(code & !INVERSE)),
        charset::character(code),
    ) {
        (SPACE, ..) => text.push(' '),
        (INVERSE, ..) => text.push_str("% "),
        (token::QUOTE_IMAGE, ..) => text.push_str("\\\""),
        (_, Some(shape), _) => text.extend(["\\", shape]),
        (_, _, Some(character)) => {
            text.extend((code >= INVERSE).then_some('%'));
            text.push(if character == '£' { '#' } else { character });
        }
        _ => write_hex(code, text),
    }
}

pub fn write_hex(code: u8, text: &mut String) {
    let digit = |nibble: u8| char::from(b"0123456789ABCDEF"[usize::from(nibble)]);
    text.extend(['\\', digit(code >> 4), digit(code & 15)]);
}

/// A string's value, between quotes.
pub fn quoted(codes: &[u8]) -> String {
    let mut text = String::from('"');
    for &code in codes {
        match code {
            QUOTE => write_hex(code, &mut text),
            _ => write(code, &mut text),
        }
    }
    text + "\""
}
