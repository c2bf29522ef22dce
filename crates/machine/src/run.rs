//! The run loop. [`step`] is the whole truth; [`run`] reaches the same state by short cuts, each of
//! which follows from the state of the hardware alone.

use zx81_ula::{CELL, is_displayed};
use zx81_z80::Cpu;

use crate::board::Board;
use crate::bus::QuietBus;
use crate::video::display_address;

/// T-states in the longest instruction, and bytes.
const LONGEST_TIME: u64 = 23;
const LONGEST_BYTES: u16 = 4;
/// The address line that is wired to INT, which is active low.
const A6: u16 = 0x40;

/// One instruction, and the response to any interrupt that follows it.
pub(crate) fn step(cpu: &mut Cpu, board: &mut Board) {
    execute_one(cpu, board);
    take_interrupt(cpu, board);
}

/// Steps until `board.stop_at`.
pub(crate) fn run(cpu: &mut Cpu, board: &mut Board) {
    while board.now < board.stop_at {
        let took_short_cut = if cpu.is_halted() {
            skip_halt(cpu, board)
        } else if !cpu.is_running() {
            false
        } else if cpu.registers.pc >= board.display_start {
            skip_forced_nops(cpu, board)
        } else {
            run_quietly(cpu, board)
        };
        if !took_short_cut {
            execute_one(cpu, board);
        }
        take_interrupt(cpu, board);
    }
}

#[inline(never)]
fn execute_one(cpu: &mut Cpu, board: &mut Board) {
    cpu.step(board);
}

#[inline(always)]
fn take_interrupt(cpu: &mut Cpu, board: &mut Board) {
    if board.now >= board.ula.nmi_due() && cpu.accepts_nmi() {
        cpu.nmi(board);
    } else if board.last_address & A6 == 0 && cpu.accepts_interrupt() {
        cpu.interrupt(board);
    }
}

fn refresh_address(cpu: &Cpu) -> u16 {
    u16::from_be_bytes([cpu.registers.i, cpu.r()])
}

/// How many NOPs, at least one, run before the loop must stop or an interrupt is taken.
#[inline(always)]
fn nops_until_event(cpu: &Cpu, board: &Board) -> u64 {
    let until = board.stop_at.min(board.ula.nmi_due());
    let count = until.saturating_sub(board.now).div_ceil(CELL).max(1);
    if !cpu.registers.iff1 {
        return count;
    }
    // R counts up to its wrap, and the fetch after that has A6 low.
    let r = u64::from(cpu.r() & 0x7F);
    count.min(if r & u64::from(A6) == 0 {
        1
    } else {
        0x80 - r + 1
    })
}

#[inline(always)]
fn pass_nops(cpu: &mut Cpu, board: &mut Board, count: u16) {
    cpu.skip_nops(count - 1);
    board.last_address = refresh_address(cpu);
    cpu.skip_nops(1);
    board.now += CELL * u64::from(count);
}

#[inline(always)]
fn skip_halt(cpu: &mut Cpu, board: &mut Board) -> bool {
    let count = nops_until_event(cpu, board).min(u16::MAX.into());
    pass_nops(cpu, board, count as u16);
    true
}

#[inline(always)]
fn skip_forced_nops(cpu: &mut Cpu, board: &mut Board) -> bool {
    let address = cpu.registers.pc;
    let start = usize::from(display_address(address));
    // With the generator on, WAIT can fall between any two cells.
    if board.ula.is_generator_on() || !is_displayed(board.memory.bytes()[start]) {
        return false;
    }
    let (row, before_hsync) = board.ula.begin_cells(board.now);
    let before_next_16k = 0x4000 - u64::from(address % 0x4000);
    let most = nops_until_event(cpu, board)
        .min(before_hsync)
        .min(before_next_16k);
    let count = count_displayed(&board.memory.bytes()[start..][..most as usize]);
    board.show_cells(address, count, refresh_address(cpu), row);
    pass_nops(cpu, board, count as u16);
    true
}

/// How many bytes at the start of `bytes` are displayed.
#[inline(always)]
fn count_displayed(bytes: &[u8]) -> usize {
    let merged = |group: &[u8; 8]| u64::from_ne_bytes(*group) & u64::from_ne_bytes([0x40; 8]);
    let whole = 8 * bytes
        .as_chunks()
        .0
        .iter()
        .take_while(|group| merged(group) == 0)
        .count();
    whole
        + bytes[whole..]
            .iter()
            .take_while(|&&byte| is_displayed(byte))
            .count()
}

/// Runs ordinary code, for as long as nothing else in the machine can affect it.
#[inline(always)]
fn run_quietly(cpu: &mut Cpu, board: &mut Board) -> bool {
    let undisturbed = board
        .ula
        .undisturbed_until(board.now)
        .saturating_sub(LONGEST_TIME);
    let code_end = board.display_start - LONGEST_BYTES;
    let possible = !cpu.registers.iff1 && board.now < undisturbed && cpu.registers.pc < code_end;
    if possible {
        run_on_quiet_bus(cpu, board, undisturbed.min(board.stop_at), code_end);
    }
    possible
}

#[inline(never)]
fn run_on_quiet_bus(cpu: &mut Cpu, board: &mut Board, until: u64, code_end: u16) {
    let mut bus = QuietBus {
        now: board.now,
        until,
        board,
    };
    cpu.run(&mut bus, |bus, pc| bus.now < bus.until && pc < code_end);
    bus.board.now = bus.now;
}
