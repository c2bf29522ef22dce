//! From a listing's text to an image.

use super::directive::Directive;
use super::source::{self, SourceLine};
use super::statement::{self, Labels};
use super::{Cause, ListingError};
use crate::image::{Display, HEADER_LEN, Line, Parts, TooLarge};
use crate::notation::Symbol;
use crate::syntax;
use crate::words::Names;

/// The highest line number that the editor takes.
pub(super) const HIGHEST_TYPED: u16 = 9999;
/// Over ten times what 48K takes when written wholly in hexadecimal.
const LONGEST_TEXT_MB: usize = 2;
/// The step between lines in a listing that has no numbers.
const NUMBERING_STEP: u16 = 10;

/// Makes a program that LOAD accepts, with the bytes that typing each line would give.
pub fn tokenise(text: &str) -> Result<Vec<u8>, ListingError> {
    if text.len() > LONGEST_TEXT_MB << 20 {
        let cause = Cause::TooLong(LONGEST_TEXT_MB);
        return Err(ListingError {
            line: 1,
            column: 1,
            cause,
        });
    }
    let source = source::lines(text);
    let mut listing = Listing::default();
    let (comments, statements): (Vec<_>, Vec<_>) = source
        .iter()
        .partition(|line| line.text.trim_start().starts_with('#'));
    let mut directives = Vec::new();
    for line in comments {
        let at = line.skip_spaces(0);
        // `#!/usr/bin/env zx81` is a comment, not a directive.
        if let Some(text) = line.text[at..]
            .strip_prefix("#!")
            .filter(|text| !text.starts_with('/'))
        {
            directives.push((
                line,
                Directive::parse(text).map_err(|cause| line.error(at, cause))?,
            ));
        }
    }
    listing.is_verbatim = directives
        .iter()
        .any(|(_, found)| *found == Directive::Verbatim);
    listing.number_lines(&statements)?;
    for (line, directive) in directives {
        listing.apply(line, directive);
    }
    listing.encode_lines()?;
    listing.build()
}

#[derive(Default)]
struct Listing<'a> {
    entries: Vec<Entry<'a>>,
    labels: Labels,
    is_verbatim: bool,
    start: Option<(&'a SourceLine, u16)>,
    system: Option<(&'a SourceLine, Vec<u8>)>,
    tail: Vec<u8>,
    parts: Parts,
}

/// A program line on its way from text to codes.
struct Entry<'a> {
    source: &'a SourceLine,
    number: u16,
    /// Where the statement starts in the source line.
    at: usize,
    symbols: Vec<Symbol>,
    declared_len: Option<u16>,
    has_newline: bool,
}

impl<'a> Listing<'a> {
    /// Reads line numbers and labels. If no line has a number, they are numbered in tens.
    fn number_lines(&mut self, statements: &[&'a SourceLine]) -> Result<(), ListingError> {
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let is_numbered = statements
            .iter()
            .any(|line| digits(line.text.trim_start()) > 0);
        let highest = if self.is_verbatim {
            u16::MAX
        } else {
            HIGHEST_TYPED
        };
        let mut waiting_labels = Vec::new();
        for &source in statements {
            let mut at = source.skip_spaces(0);
            let mut take_labels = |at: &mut usize| {
                while let Some(name) = statement::label(&source.text[*at..])
                    .filter(|name| source.text[*at + 1 + name.len()..].starts_with(':'))
                {
                    waiting_labels.push((source, *at, name));
                    *at = source.skip_spaces(*at + name.len() + 2);
                }
            };
            take_labels(&mut at);
            if at == source.text.len() {
                continue;
            }
            let len = digits(&source.text[at..]);
            let number = match len {
                0 if is_numbered => return Err(source.error(at, Cause::NoLineNumber)),
                0 => self
                    .entries
                    .last()
                    .map_or(0, |last| last.number)
                    .checked_add(NUMBERING_STEP),
                _ => source.text[at..at + len].parse().ok(),
            };
            let number = (number.filter(|&number| number <= highest))
                .ok_or_else(|| source.error(at, Cause::LineNumberTooBig(highest)))?;
            at = source.skip_spaces(at + len);
            take_labels(&mut at);
            for (source, at, name) in waiting_labels.drain(..) {
                if self
                    .labels
                    .insert(name.to_ascii_uppercase(), number)
                    .is_some()
                {
                    return Err(source.error(at, Cause::RepeatedLabel(name.into())));
                }
            }
            let symbols = Vec::new();
            self.entries.push(Entry {
                source,
                number,
                at,
                symbols,
                declared_len: None,
                has_newline: true,
            });
        }
        match waiting_labels.first() {
            Some((source, at, _)) => {
                Err(source.error(*at, Cause::Expected("a line after this label")))
            }
            None => Ok(()),
        }
    }

    fn apply(&mut self, source: &'a SourceLine, directive: Directive) {
        let following = self
            .entries
            .partition_point(|entry| entry.source.number < source.number);
        let next = self.entries.get_mut(following).into_iter();
        match (directive, &mut self.parts.display) {
            (Directive::Verbatim, _) => {}
            (Directive::Start(line), _) => self.start = Some((source, line)),
            (Directive::Length(len), _) => next.for_each(|entry| entry.declared_len = Some(len)),
            (Directive::NoNewline, _) => next.for_each(|entry| entry.has_newline = false),
            (Directive::Tail(bytes), _) => self.tail.extend(bytes),
            (Directive::System(bytes), _) => self
                .system
                .get_or_insert((source, Vec::new()))
                .1
                .extend(bytes),
            (Directive::Display(Display::Bytes(more)), Display::Bytes(bytes)) => bytes.extend(more),
            (Directive::Display(given), display) => *display = given,
            (Directive::Variables(bytes), _) => self.parts.variables.extend(bytes),
        }
    }

    fn encode_lines(&mut self) -> Result<(), ListingError> {
        self.encode_with(&Names::default())?;
        let mut names = Names::default();
        for entry in &self.entries {
            names.add_from(&statement::codes(&entry.symbols));
        }
        if !names.is_empty() {
            self.encode_with(&names)?;
        }
        if self.is_verbatim {
            return Ok(());
        }
        self.entries.iter().try_for_each(Entry::check_syntax)?;
        self.entries.sort_by_key(|entry| entry.number);
        for pair in self.entries.windows(2) {
            let (first, second) = (&pair[0], &pair[1]);
            let is_same = || statement::codes(&first.symbols) == statement::codes(&second.symbols);
            if first.number == second.number && !is_same() {
                let cause = Cause::RepeatedLine {
                    number: first.number,
                    first: first.source.number,
                };
                return Err(second.source.error(second.source.skip_spaces(0), cause));
            }
        }
        self.entries.dedup_by_key(|entry| entry.number);
        Ok(())
    }

    fn encode_with(&mut self, names: &Names) -> Result<(), ListingError> {
        for entry in &mut self.entries {
            entry.symbols = statement::encode(&entry.source.text[entry.at..], &self.labels, names)
                .map_err(|(at, cause)| entry.source.error(entry.at + at, cause))?;
        }
        Ok(())
    }

    fn build(mut self) -> Result<Vec<u8>, ListingError> {
        let mut offsets = Vec::new();
        for entry in &self.entries {
            offsets.push((entry.number, self.parts.program.len()));
            let text = statement::codes(&entry.symbols);
            let len = text.len() + usize::from(entry.has_newline);
            let true_len =
                u16::try_from(len).map_err(|_| entry.source.error(0, TooLarge(len).into()))?;
            let line = Line {
                offset: 0,
                number: entry.number,
                declared_len: entry.declared_len.unwrap_or(true_len),
                text: &text,
                has_newline: entry.has_newline,
            };
            line.write(&mut self.parts.program);
        }
        self.parts.program.extend(self.tail);
        if let Some((source, start)) = self.start {
            let later = offsets.iter().filter(|&&(number, _)| number >= start);
            let (_, offset) = later
                .min()
                .ok_or_else(|| source.error(0, Cause::NoStartLine(start)))?;
            self.parts.start = Some(*offset);
        }
        if let Some((source, bytes)) = self.system {
            let system = <[u8; HEADER_LEN]>::try_from(bytes)
                .map_err(|_| source.error(0, Cause::Expected("116 bytes of system variables")))?;
            self.parts.system = Some(system);
        }
        let line = self.entries.last().map_or(1, |last| last.source.number);
        (self.parts.build()).map_err(|cause| ListingError {
            line,
            column: 1,
            cause: cause.into(),
        })
    }
}

impl Entry<'_> {
    fn check_syntax(&self) -> Result<(), ListingError> {
        if self.symbols.is_empty() {
            return Err(self.source.error(
                self.at,
                Cause::Expected("a statement after the line number"),
            ));
        }
        syntax::check(&statement::codes(&self.symbols)).map_err(|expected| {
            let end = self.source.text.trim_end().len();
            let at = self
                .symbols
                .get(expected.index)
                .map_or(end, |symbol| self.at + symbol.at);
            self.source.error(at, Cause::Expected(expected.what))
        })
    }
}
