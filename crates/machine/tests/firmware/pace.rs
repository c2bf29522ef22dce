//! Games take their speed from the interpreter, so it keeps the Sinclair ROM's. All times here
//! are emulated ones.

use std::fs;

use zx81_machine::{Config, Machine, Model};

use crate::common::test_data;
use crate::{PATIENCE_FRAMES, open, settle, start};

const SET_UP: &str =
    "1 FAST\n2 LET A=2\n3 LET B=3\n4 LET A$=\"ABCDE\"\n5 DIM V(3,3)\n6 RAND 31234\n7 CLS";

/// T-states in FAST on the Sinclair ROM, after `SET_UP`.
const STATEMENTS: &[(&str, u64)] = &[
    ("REM", 1_183),
    ("LET A=A+1", 8_380),
    ("LET N=A*B", 17_511),
    ("LET A=INT (RND*10)", 53_662),
    ("LET V(A,B)=V(B,A)", 26_768),
    ("LET A$=A$+\"X\"", 19_150),
    ("LET A$(A)=CHR$ B", 17_058),
    ("LET A=CODE A$(A TO B)", 16_528),
    ("LET A=PEEK 16398", 9_154),
    ("LET A=VAL \"12\"", 33_857),
    ("LET A=A+(INKEY$=\"8\")-(INKEY$=\"5\")", 21_457),
    ("IF INKEY$=\"5\" THEN STOP", 8_372),
    ("IF A<B THEN GOTO 20", 14_506),
    ("GOSUB 90", 9_957),
    ("FOR A=1 TO B", 23_058),
    ("POKE 16507,A", 7_032),
    ("DIM Q(100)", 19_257),
    ("PRINT \"ABCDEFGHIJKLMNOPQRST\";", 13_190),
    ("PRINT AT 10,A;\"X\"", 33_123),
    ("PRINT A,TAB 20;", 394_477),
    ("PLOT A,B", 11_776),
    ("SCROLL", 28_527),
    ("CLS", 291_199),
    ("LIST", 273_219),
];

fn run_to_line(machine: &mut Machine, line: u16) {
    let reached = (0..PATIENCE_FRAMES).any(|_| machine.run_line() == Some(line));
    assert!(reached, "line {line} never ran");
}

fn percent_off(measured: u64, expected: u64) -> u64 {
    100 * measured.abs_diff(expected) / expected
}

#[test]
fn each_kind_of_statement_is_within_a_tenth() {
    let mut misses = Vec::new();
    for &(statement, expected) in STATEMENTS {
        let mut machine = start(&format!("{SET_UP}\n10 {statement}\n20 STOP\n90 RETURN\n"));
        run_to_line(&mut machine, 10);
        let began = machine.now();
        run_to_line(&mut machine, 20);
        let measured = machine.now() - began;
        if percent_off(measured, expected) >= 10 {
            misses.push((statement, measured, expected));
        }
    }
    assert_eq!(misses, []);
}

#[test]
fn pause_lasts_its_count_of_frames() {
    for mode in ["SLOW", "FAST"] {
        let mut machine = start(&format!("1 {mode}\n10 PAUSE 750\n20 STOP\n"));
        run_to_line(&mut machine, 10);
        let began = machine.now();
        run_to_line(&mut machine, 20);
        assert_eq!((machine.now() - began) / 64_163, 750, "{mode}");
    }
}

#[test]
#[ignore = "needs ZX81_TEST_DATA"]
fn the_pace_programs_are_within_five_percent() {
    let folder = test_data("pace");
    let table = fs::read_to_string(folder.join("pace.tsv")).unwrap();
    assert_eq!(table.lines().count(), 9);
    for row in table.lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let image = fs::read(folder.join(fields[0]).with_extension("p")).unwrap();
        for (model, expected) in [(Model::Zx81, fields[1]), (Model::Ts1000, fields[2])] {
            let screen = settle(&mut open(
                Config {
                    model,
                    ..Config::default()
                },
                &image,
            ));
            let frames = screen.lines().next().unwrap().parse().unwrap();
            println!("{} {model:?}: {frames} for {expected}", fields[0]);
            assert!(percent_off(frames, expected.parse().unwrap()) < 5);
        }
    }
}
