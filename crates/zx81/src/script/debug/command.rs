//! The debugger's steps, and how each is written.

use std::path::PathBuf;

use anyhow::Result;
use zx81_basic::image::LAST_LINE_NUMBER;

use super::condition::Condition;
use crate::script::forms::{Form, form};
use crate::script::step::{Address, Step};
use crate::script::words::Words;

const ALL_MEMORY: u32 = 0x10000;
/// Each instruction undone is a replay of its own.
const MOST_UNDONE: u32 = 1000;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    BreakLine(u16, Option<Condition>),
    BreakAt(Address),
    WatchVariable(String),
    WatchMemory(Access, Address, u32),
    Points,
    Delete(Option<u32>),
    Move(Motion, u32),
    Back(Rewind, u32),
    Where,
    List(Option<u16>, u32),
    Print(Option<String>),
    Stack,
    TraceLines,
    TraceCode,
    TraceOff,
    ProfileOn,
    ProfileOff,
    Profile(u32),
    Registers,
    Set(String, Address),
    Memory(Address, u32),
    Disassemble(Option<Address>, u32),
    Symbols(Option<PathBuf>),
    Beam,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Continue,
    Line,
    OverGosub,
    OutOfGosub,
    Instruction,
    OverCall,
    OutOfCall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewind {
    Line,
    ToLine(u16),
    Instruction,
}

#[rustfmt::skip]
pub const FORMS: &[Form] = &[
    form("break LINE [if TEST]", "Stop as a BASIC line starts; TEST is such as K>=4",
        breakpoint),
    form("break at ADDRESS", "Stop before the instruction at an address",
        |w| debug(Command::BreakAt(w.address()?))),
    form("watch VARIABLE", "Stop after a line that changes a variable",
        watchpoint),
    form("watch write ADDRESS [COUNT]", "Stop after an instruction that writes there",
        |w| memory_watch(Access::Write, w)),
    form("watch read ADDRESS [COUNT]", "Stop after an instruction that reads there",
        |w| memory_watch(Access::Read, w)),
    form("breaks", "List the breakpoints and watchpoints",
        |_| debug(Command::Points)),
    form("delete [N]", "Remove one of them, or all",
        |w| debug(Command::Delete(w.optional(|w| w.number(1..=u32::MAX))?))),
    form("continue", "Run until one is hit, or the ZX81 wants a key",
        |_| debug(Command::Move(Motion::Continue, 1))),
    form("step [N]", "Run to the start of the next BASIC line",
        |w| repeated(Motion::Line, w)),
    form("next [N]", "The same, but over a GOSUB",
        |w| repeated(Motion::OverGosub, w)),
    form("finish", "Run until the current GOSUB has returned",
        |_| debug(Command::Move(Motion::OutOfGosub, 1))),
    form("back [N]", "Go back in time to the start of the last BASIC line",
        |w| debug(Command::Back(Rewind::Line, w.count_or(1, u32::MAX)?))),
    form("back to LINE", "Go back to when that line last started",
        |w| debug(Command::Back(Rewind::ToLine(w.line_number()?), 1))),
    form("stepi [N]", "Execute one instruction, and any interrupt that follows it",
        |w| repeated(Motion::Instruction, w)),
    form("nexti [N]", "The same, but over a CALL, an RST or a block instruction",
        |w| repeated(Motion::OverCall, w)),
    form("finishi", "Run until the current routine has returned",
        |_| debug(Command::Move(Motion::OutOfCall, 1))),
    form("backi [N]", "Go back in time by one instruction",
        |w| debug(Command::Back(Rewind::Instruction, w.count_or(1, MOST_UNDONE)?))),
    form("where", "Show the current BASIC line, and instruction if in RAM",
        |_| debug(Command::Where)),
    form("list [LINE] [COUNT]", "List BASIC from a line, or around the current one",
        |w| debug(Command::List(w.optional(Words::line_number)?, w.count_or(10, u32::MAX)?))),
    form("print [VARIABLE]", "Show a variable, such as K, A$ or B(2,3), or all of them",
        |w| debug(Command::Print(w.optional(Words::variable)?))),
    form("stack", "Show the GOSUB stack",
        |_| debug(Command::Stack)),
    form("trace on", "Print each BASIC line as it starts",
        |_| debug(Command::TraceLines)),
    form("trace code", "Print each instruction that runs in RAM",
        |_| debug(Command::TraceCode)),
    form("trace off", "Stop tracing",
        |_| debug(Command::TraceOff)),
    form("profile on", "Start counting the time that each BASIC line takes",
        |_| debug(Command::ProfileOn)),
    form("profile off", "Stop counting",
        |_| debug(Command::ProfileOff)),
    form("profile [N]", "Show the N lines (20) that took longest",
        |w| debug(Command::Profile(w.count_or(20, u32::MAX)?))),
    form("registers", "Show the Z80's registers",
        |_| debug(Command::Registers)),
    form("set REGISTER VALUE", "Change a register",
        |w| debug(Command::Set(w.word()?.into(), w.address()?))),
    form("memory ADDRESS [COUNT]", "Show memory in hexadecimal and as characters",
        |w| debug(Command::Memory(w.address()?, w.count_or(64, ALL_MEMORY)?))),
    form("disassemble [ADDRESS] [COUNT]", "Show COUNT instructions (10), as source for pasmo",
        |w| debug(Command::Disassemble(w.optional(Words::address)?, w.count_or(10, ALL_MEMORY)?))),
    form("symbols [FILE]", "Read a pasmo, sjasmplus or z88dk symbol file, or list the symbols",
        |w| debug(Command::Symbols(w.optional(Words::path)?))),
    form("beam", "Show where the television's beam is",
        |_| debug(Command::Beam)),
];

fn debug(command: Command) -> Result<Step> {
    Ok(Step::Debug(command))
}

fn repeated(motion: Motion, words: &mut Words) -> Result<Step> {
    debug(Command::Move(motion, words.count_or(1, u32::MAX)?))
}

/// What cannot be a line number, such as `0x4082` or a symbol, needs no `at`.
fn breakpoint(words: &mut Words) -> Result<Step> {
    let said_line = words.take("line");
    let is_line = |word: &str| word.parse().is_ok_and(|n: u16| n <= LAST_LINE_NUMBER);
    if !said_line && !is_line(words.peek()?) {
        return debug(Command::BreakAt(words.address()?));
    }
    let line = words.line_number()?;
    let condition = words.take("if").then(|| words.text()?.parse());
    debug(Command::BreakLine(line, condition.transpose()?))
}

/// A number is an address to watch for writes.
fn watchpoint(words: &mut Words) -> Result<Step> {
    if words.peek()?.starts_with(char::is_alphabetic) {
        debug(Command::WatchVariable(words.variable()?))
    } else {
        memory_watch(Access::Write, words)
    }
}

fn memory_watch(access: Access, words: &mut Words) -> Result<Step> {
    let (address, count) = (words.address()?, words.count_or(1, ALL_MEMORY)?);
    debug(Command::WatchMemory(access, address, count))
}
