//! Turns the text after a line number into codes.

use super::Cause;
use crate::charset::{self, NUMBER, SPACE};
use crate::notation::{self, Symbol};
use crate::number::Number;
use crate::words::{Names, Place, Word, Words};
use std::collections::HashMap;

/// The line number of each label, by its name in capitals.
pub type Labels = HashMap<String, u16>;

/// A fault and its byte offset in the text.
pub type Fault = (usize, Cause);

pub fn encode(text: &str, labels: &Labels, names: &Names) -> Result<Vec<Symbol>, Fault> {
    let symbols = read_symbols(text, labels)?;
    let mut line = Vec::with_capacity(symbols.len());
    let mut words = Words::new(&symbols, Place::Statement, names);
    while let Some(word) = words.next() {
        match word {
            Word::Keyword(code, at) => line.push(Symbol::plain(code, at)),
            Word::Plain(plain) => line.extend(plain),
            Word::Number(digits) => {
                line.extend(digits);
                let mut after = words.rest().iter().map(|symbol| symbol.code);
                if after.find(|&code| code != SPACE) != Some(NUMBER) {
                    let at = digits[0].at;
                    let number =
                        Number::from_literal(&codes(digits)).ok_or((at, Cause::NumberTooBig))?;
                    let hidden = [NUMBER].into_iter().chain(number.0);
                    line.extend(hidden.map(|code| Symbol::escaped(code, at)));
                }
            }
        }
    }
    Ok(line)
}

pub fn codes(symbols: &[Symbol]) -> Vec<u8> {
    symbols.iter().map(|symbol| symbol.code).collect()
}

/// The name of the label that `text` starts with, after its `@`.
pub fn label(text: &str) -> Option<&str> {
    let name = text.strip_prefix('@')?;
    let len = name
        .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .unwrap_or(name.len());
    Some(&name[..len]).filter(|name| !name.is_empty())
}

fn read_symbols(text: &str, labels: &Labels) -> Result<Vec<Symbol>, Fault> {
    // Editors trim the space that ends an escape such as `% ` at the end of a line.
    let padded = format!("{text} ");
    let end = text.trim_end().len();
    let mut symbols = Vec::with_capacity(end);
    let mut at = 0;
    while at < end {
        if let Some(name) = label(&text[at..]).filter(|_| !labels.is_empty()) {
            let number = labels.get(&name.to_ascii_uppercase());
            let digits = number
                .ok_or_else(|| (at, Cause::UnknownLabel(name.into())))?
                .to_string();
            let digits = digits.chars().filter_map(charset::encode);
            symbols.extend(digits.map(|code| Symbol::plain(code, at)));
            at += 1 + name.len();
        } else {
            let (symbol, len) = notation::read(&padded[at..], at).map_err(|cause| (at, cause))?;
            symbols.push(symbol);
            at += len;
        }
    }
    Ok(symbols)
}
