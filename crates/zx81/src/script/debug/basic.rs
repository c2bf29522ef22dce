//! Views of the BASIC program in memory.

use zx81_basic::image::{Image, LAST_LINE_NUMBER};
use zx81_basic::listing::list_line;
use zx81_basic::sysvars::{PPC, VERSN};
use zx81_machine::Machine;

/// How many lines a listing shows before the current one.
const LINES_BEFORE: usize = 3;

/// The line that BASIC is in or was last in, unless it has since been given a command.
pub fn current_line(machine: &Machine) -> Option<u16> {
    Some(machine.peek_word(PPC)).filter(|&line| line <= LAST_LINE_NUMBER)
}

pub struct Listing<'a>(Image<'a>);

impl<'a> Listing<'a> {
    pub fn of(machine: &'a Machine) -> Self {
        Self(Image::new(&machine.memory()[VERSN.into()..]))
    }

    pub fn has_line(&self, number: u16) -> bool {
        self.0.lines().any(|line| line.number == number)
    }

    /// A line with its number, or the number alone if the line is no longer there.
    pub fn line(&self, number: u16) -> String {
        let found = self.0.lines().find(|line| line.number == number);
        found.map_or(number.to_string(), |line| list_line(&line).trim().into())
    }

    /// `count` lines from `first`, or else from just before `current`, which is marked.
    pub fn lines(&self, first: Option<u16>, count: usize, current: Option<u16>) -> String {
        let wanted = first.or(current).unwrap_or(0);
        let before = self.0.lines().take_while(|line| line.number < wanted);
        let context = if first.is_some() { 0 } else { LINES_BEFORE };
        let lines = self.0.lines().skip(before.count().saturating_sub(context));
        let rows = lines.take(count).map(|line| {
            let mark = if Some(line.number) == current {
                '>'
            } else {
                ' '
            };
            format!("{mark} {}\n", list_line(&line).trim())
        });
        rows.collect()
    }
}

/// What BASIC is doing, in one line.
pub fn place(machine: &Machine) -> String {
    let line = current_line(machine).map(|line| Listing::of(machine).line(line));
    match line {
        Some(line) if !machine.wants_key() => format!("> {line}"),
        Some(line) if machine.is_in_input() => format!("waiting for input: {line}"),
        None if !machine.wants_key() => "no program line is running".into(),
        _ => match machine.screen_text().lines().last().map(str::trim) {
            Some(report) if report.chars().nth(1) == Some('/') => {
                format!("the program has stopped with report {report}")
            }
            _ => "the editor is waiting for a key".into(),
        },
    }
}

pub fn gosub_stack(machine: &Machine) -> String {
    let listing = Listing::of(machine);
    let callers = machine.gosub_stack().into_iter();
    let callers: String = callers
        .map(|line| format!("  from {}\n", listing.line(line)))
        .collect();
    format!("{}\n{callers}", place(machine))
}
