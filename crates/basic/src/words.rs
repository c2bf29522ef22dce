//! Decides which letters of a line are keywords, for listings and for spelled typing alike.
//!
//! What a word means depends on where it stands: `TO` after a value is a keyword, `TOTAL` where
//! a value is due is a name, and nothing in a string or a REM is a keyword.

use crate::charset::{self, *};
use crate::image::Line;
use crate::notation::Symbol;
use crate::number::{Literal, Number};
use crate::token::{self, *};
use std::collections::BTreeSet;

/// Other spellings of keywords. A space stands for any number of them, including none.
const ALIASES: &[(u8, &str)] = &[
    (GOTO, "GO TO"),
    (GOSUB, "GO SUB"),
    (CONT, "CONTINUE"),
    (RAND, "RANDOMIZE"),
    (RAND, "RANDOMISE"),
    (ASN, "ARCSIN"),
    (ACS, "ARCCOS"),
    (ATN, "ARCTAN"),
    (LESS_OR_EQUAL, "< ="),
    (GREATER_OR_EQUAL, "> ="),
    (NOT_EQUAL, "< >"),
];

/// What comes next in a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A command: at the start, and after THEN.
    Statement,
    /// The variable of a LET, FOR, NEXT, DIM or INPUT.
    Variable,
    Value,
    /// More of a name, or an operator.
    Name,
    Operator,
    String,
    Remark,
    /// So many more of a number's hidden bytes.
    Hidden(u8),
}

impl Place {
    #[must_use]
    pub fn after(self, code: u8) -> Self {
        match (self, code) {
            (Self::Hidden(1), _) | (Self::String, QUOTE) => Self::Operator,
            (Self::Hidden(left), _) => Self::Hidden(left - 1),
            (Self::String | Self::Remark, _) | (_, SPACE) => self,
            (Self::Statement | Self::Name, _) if charset::is_digit(code) => self,
            (_, QUOTE) => Self::String,
            (_, REM) => Self::Remark,
            (_, THEN) => Self::Statement,
            (_, NUMBER) => Self::Hidden(Number::SIZE as u8),
            (_, LET | FOR | NEXT | DIM | INPUT) => Self::Variable,
            (_, CLOSE_BRACKET | DOLLAR | POINT | RND | INKEY | PI) => Self::Operator,
            _ if charset::is_digit(code) => Self::Operator,
            _ if charset::is_letter(code) => Self::Name,
            _ => Self::Value,
        }
    }

    /// Whether codes here are BASIC, and not data.
    pub fn is_code(self) -> bool {
        !matches!(self, Self::String | Self::Remark | Self::Hidden(_))
    }
}

/// Each code of a line, with the place in which it stands.
pub fn places(text: &[u8]) -> impl Iterator<Item = (Place, u8)> {
    text.iter().scan(Place::Statement, |place, &code| {
        Some((std::mem::replace(place, place.after(code)), code))
    })
}

/// The names that a program assigns to which could be taken for functions, such as `PI` or `LN2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names(BTreeSet<Vec<u8>>);

impl Names {
    pub fn of_lines<'a>(lines: impl Iterator<Item = Line<'a>>) -> Self {
        let mut names = Self::default();
        lines.for_each(|line| names.add_from(line.text));
        names
    }

    pub fn add_from(&mut self, line: &[u8]) {
        let mut places =
            places(line).map(|(place, code)| place == Place::Variable && code != SPACE);
        if let Some(start) = places.position(|is_name| is_name) {
            let name = line[start..].iter().copied();
            self.add(name.take_while(|&code| is_alphanumeric(code)).collect());
        }
    }

    pub fn add(&mut self, name: Vec<u8>) {
        let symbols: Vec<Symbol> = (name.iter()).map(|&code| Symbol::plain(code, 0)).collect();
        if keyword(&symbols, starts_value).is_some() {
            self.0.insert(name);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// One step of splitting a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word<'a> {
    /// A keyword, and the byte offset of its text.
    Keyword(u8, usize),
    /// A number's text.
    Number(&'a [Symbol]),
    /// Codes that stand for themselves.
    Plain(&'a [Symbol]),
}

/// Splits a line's symbols into words, dropping the spaces that mean nothing.
pub struct Words<'a> {
    rest: &'a [Symbol],
    place: Place,
    names: &'a Names,
}

impl<'a> Words<'a> {
    pub fn new(symbols: &'a [Symbol], place: Place, names: &'a Names) -> Self {
        Self {
            rest: symbols,
            place,
            names,
        }
    }

    pub fn place(&self) -> Place {
        self.place
    }

    /// The symbols not yet split.
    pub fn rest(&self) -> &'a [Symbol] {
        self.rest
    }

    fn take(&mut self, len: usize) -> &'a [Symbol] {
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        self.place = (taken.iter()).fold(self.place, |place, symbol| place.after(symbol.code));
        taken
    }

    fn take_keyword(&mut self, code: u8, len: usize) -> Word<'a> {
        let at = self.rest[0].at;
        self.rest = &self.rest[len..];
        self.place = self.place.after(code);
        if code == REM && plain(self.rest, 0) == Some(SPACE) {
            self.rest = &self.rest[1..];
        }
        Word::Keyword(code, at)
    }

    /// The keyword that the remaining symbols begin with, if they do in this place.
    fn keyword(&self, is_spaced: bool) -> Option<(u8, usize)> {
        match self.place {
            _ if !is_letter(plain(self.rest, 0)?) => keyword(self.rest, |code| {
                matches!(code, POWER | LESS_OR_EQUAL..=NOT_EQUAL)
            }),
            Place::Statement => keyword(self.rest, token::is_command),
            Place::Value => {
                keyword(self.rest, starts_value).filter(|&found| self.is_function(found))
            }
            Place::Operator => keyword(self.rest, joins_values),
            Place::Name if is_spaced => keyword(self.rest, joins_values).filter(|&(code, len)| {
                let after = &self.rest[len..];
                !plain(after, 0).is_some_and(is_letter)
                    || code == THEN && keyword(after, token::is_command).is_some()
            }),
            _ => None,
        }
    }

    /// Tells `INT X`, `PEEK16396` and `LENA$` from the names `INTEREST` and `LEN1`.
    fn is_function(&self, (code, len): (u8, usize)) -> bool {
        let word_len = run(self.rest, is_alphanumeric);
        if word_len < len {
            return true;
        }
        let word: Vec<u8> = self.rest[..word_len]
            .iter()
            .map(|symbol| symbol.code)
            .collect();
        let after = &self.rest[word_len..];
        let takes_nothing = matches!(code, RND | PI);
        if self.names.0.contains(&word) {
            let next = after.get(run(after, is_space)).map(|symbol| symbol.code);
            let has_argument = next.is_some_and(|next| {
                is_alphanumeric(next) || matches!(next, QUOTE | OPEN_BRACKET | POINT)
            });
            let joined = Words::new(after, Place::Name, self.names).next();
            let is_joined = matches!(joined, Some(Word::Keyword(..)));
            return word_len == len && has_argument && !is_joined && !takes_nothing;
        }
        match &word[len..] {
            [] => true,
            _ if takes_nothing => false,
            [letter] if is_letter(*letter) => plain(after, 0) == Some(DOLLAR),
            tail => !matches!(code, CODE | VAL | LEN) && tail.iter().all(|&code| is_digit(code)),
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        if !self.place.is_code() {
            self.rest.first()?;
            let is_doubled = [0, 1].map(|index| plain(self.rest, index)) == [Some(QUOTE); 2];
            return Some(match self.place {
                Place::String if is_doubled => self.take_keyword(QUOTE_IMAGE, 2),
                _ => Word::Plain(self.take(1)),
            });
        }
        let spaces = self.take(run(self.rest, is_space));
        self.rest.first()?;
        if let Some((code, len)) = self.keyword(!spaces.is_empty()) {
            return Some(self.take_keyword(code, len));
        }
        let codes = self
            .rest
            .iter()
            .map(|symbol| if symbol.escaped { SPACE } else { symbol.code });
        Some(match (self.place, Literal::scan(codes)) {
            (Place::Statement, Some(literal)) => Word::Plain(self.take(literal.len)),
            (place, Some(literal)) if place != Place::Name => {
                let digits = self.take(literal.len);
                self.place = Place::Operator;
                Word::Number(digits)
            }
            _ => Word::Plain(self.take(run(self.rest, is_alphanumeric).max(1))),
        })
    }
}

fn is_space(code: u8) -> bool {
    code == SPACE
}

/// TO is among these for slices such as `A$( TO 3)`.
fn starts_value(code: u8) -> bool {
    matches!(code, RND..=PI | AT..=NOT | TO)
}

fn joins_values(code: u8) -> bool {
    matches!(code, OR | AND | THEN | TO | STEP)
}

/// The code at an index, unless it was written as an escape.
fn plain(symbols: &[Symbol], index: usize) -> Option<u8> {
    symbols
        .get(index)
        .filter(|symbol| !symbol.escaped)
        .map(|symbol| symbol.code)
}

fn run(symbols: &[Symbol], wanted: fn(u8) -> bool) -> usize {
    symbols
        .iter()
        .take_while(|symbol| !symbol.escaped && wanted(symbol.code))
        .count()
}

/// Every spelling of the keywords wanted.
pub fn spellings(wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = (u8, &'static str)> {
    token::ALL
        .iter()
        .chain(ALIASES)
        .copied()
        .filter(move |&(code, _)| wanted(code))
}

/// The longest of the keywords wanted that `symbols` begin with, and how many it takes.
fn keyword(symbols: &[Symbol], wanted: impl Fn(u8) -> bool) -> Option<(u8, usize)> {
    spellings(wanted)
        .filter_map(|(code, spelling)| match spelled(symbols, spelling) {
            (len, true) => Some((code, len)),
            _ => None,
        })
        .max_by_key(|&(_, len)| len)
}

/// How many of `symbols` follow a spelling, and whether they complete it.
pub fn spelled(symbols: &[Symbol], spelling: &str) -> (usize, bool) {
    let mut len = 0;
    for wanted in spelling.chars() {
        if wanted == ' ' {
            len += run(&symbols[len..], is_space);
        } else if plain(symbols, len)
            .filter(|&code| code < INVERSE)
            .and_then(character)
            == Some(wanted)
        {
            len += 1;
        } else {
            return (len, false);
        }
    }
    (len, true)
}
