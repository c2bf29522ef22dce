//! The firmware's calculator and expressions, against results recorded from the Sinclair ROM.

mod common;

use std::collections::BTreeMap;

use common::{open, program};
use zx81_basic::sysvars::{ERR_NR, STKBOT, STKEND};
use zx81_machine::{Config, Machine};

const CALCULATIONS: &str = include_str!("firmware_maths/calculator.tsv");
const EXPRESSIONS: &str = include_str!("firmware_maths/expressions.tsv");
/// Sets the variables that the expressions use.
const VARIABLES: &str = include_str!("firmware_maths/variables.bas");

const CODE_AT: u16 = 0x7000;
const RST_28: u8 = 0xEF;
const END_CALCULATION: u8 = 0x34;
const NO_REPORT: u8 = 0xFF;
/// Many times the slowest calculation, with the display running.
const PATIENCE_T_STATES: u64 = 20_000_000;

/// The fields of each line that is not a comment.
fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split('\t').collect::<Vec<_>>().try_into().expect(line))
}

fn bytes(hex: &str) -> Vec<u8> {
    let pairs = hex
        .split(' ')
        .flat_map(|word| (0..word.len()).step_by(2).map(|at| &word[at..at + 2]));
    pairs
        .map(|pair| u8::from_str_radix(pair, 16).expect(hex))
        .collect()
}

fn start(listing: &str) -> Machine {
    open(Config::default(), vec![program(listing)])
}

/// Steps to `address` or a report, and returns the T-states that took.
fn run_to(machine: &mut Machine, address: u16) -> u64 {
    let began = machine.now();
    while machine.cpu().registers.pc != address && machine.peek(ERR_NR) == NO_REPORT {
        assert!(
            machine.now() - began < PATIENCE_T_STATES,
            "never reached {address:04X}"
        );
        machine.step();
    }
    machine.now() - began
}

/// A machine that has just called USR, in FAST or SLOW.
fn in_machine_code(mode: &str) -> Machine {
    let mut machine = start(&format!("10 {mode}\n20 PRINT USR {CODE_AT}\n"));
    run_to(&mut machine, CODE_AT);
    machine
}

/// Runs calculator codes as a program would. Returns the stack or the report, and the time taken.
fn calculate(machine: &Machine, codes: &str, operands: &str) -> (String, u64) {
    let mut machine = machine.clone();
    let (codes, operands) = (bytes(codes), bytes(operands));
    let code = [&[RST_28], &codes[..], &[END_CALCULATION]].concat();
    let bottom = machine.peek_word(STKBOT);
    machine.poke_bytes(CODE_AT, &code);
    machine.poke_bytes(bottom, &operands);
    machine.poke_bytes(STKEND, &(bottom + operands.len() as u16).to_le_bytes());
    let place = machine.cpu().registers.hl_alt;

    let time = run_to(&mut machine, CODE_AT + code.len() as u16);
    if machine.peek(ERR_NR) != NO_REPORT {
        return (format!("report {:X}", machine.peek(ERR_NR) + 1), time);
    }
    let (registers, end) = (&machine.cpu().registers, machine.peek_word(STKEND));
    assert_eq!(
        (registers.hl, registers.de, registers.hl_alt),
        (end - 5, end, place)
    );
    let entries = machine.memory()[bottom.into()..end.into()].chunks(5);
    let hex = entries.map(|entry| entry.iter().map(|byte| format!("{byte:02X}")).collect());
    (hex.collect::<Vec<String>>().join(" "), time)
}

#[test]
fn calculator_codes_give_the_recorded_bits_while_the_display_runs() {
    let machine = in_machine_code("SLOW");
    for [codes, operands, result, _] in rows(CALCULATIONS) {
        assert_eq!(
            calculate(&machine, codes, operands).0,
            result,
            "{codes} on {operands}"
        );
    }
}

#[test]
fn calculator_codes_keep_the_recorded_pace() {
    let machine = in_machine_code("FAST");
    let mut totals = BTreeMap::<_, (u64, u64)>::new();
    for [codes, operands, _, time] in rows(CALCULATIONS) {
        if let Ok(recorded) = time.parse::<u64>() {
            let total = totals.entry(codes).or_default();
            total.0 += calculate(&machine, codes, operands).1;
            total.1 += recorded;
        }
    }
    assert!(!totals.is_empty());
    for (codes, (ours, recorded)) in totals {
        assert!(
            ours.abs_diff(recorded) * 100 <= recorded * 15,
            "{codes}: {ours} T for {recorded}"
        );
    }
}

#[test]
fn expressions_print_what_was_recorded() {
    for [expression, printed, report] in rows(EXPRESSIONS) {
        let mut machine = start(&format!("{VARIABLES}100 PRINT {expression}\n"));
        assert!(machine.run_until_ready(2000), "{expression} never ended");
        let screen = machine.screen_text();
        let ends = (screen.lines().next(), screen.lines().last());
        assert_eq!(ends, (Some(printed), Some(report)), "{expression}");
    }
}
