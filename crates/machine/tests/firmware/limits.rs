//! Small memories, the real tape signal, and keys that are down at awkward moments.

use zx81_basic::listing::tokenise;
use zx81_basic::sysvars::{ERR_NR, SEED, STKEND};
use zx81_machine::{Config, Event, Key, Keys, Machine, Ram, Tape};

use crate::{PATIENCE_FRAMES, booted, enter, open, settle, start};

fn one_k() -> Config {
    Config {
        ram: Ram::K1,
        ..Config::default()
    }
}

fn last_row(machine: &mut Machine) -> String {
    settle(machine).lines().last().unwrap().to_owned()
}

fn hold(machine: &mut Machine, key: Key, frames: u32) {
    machine.set_keys(key.into());
    (0..frames).for_each(|_| machine.run_frame());
    machine.set_keys(Keys::NONE);
}

#[test]
fn a_952_byte_program_runs_in_1k() {
    // The machine code stores 12345 in SEED.
    let listing = |padding| {
        let rem = "X".repeat(padding);
        format!("#!basic-start=2\n1 REM \\01\\39\\30\\ED\\43\\32\\40\\C9{rem}\n2 PRINT USR 16514\n")
    };
    let mut image = tokenise(&listing(0)).unwrap();
    image = tokenise(&listing(952 - image.len())).unwrap();
    assert_eq!(image.len(), 952);
    let mut machine = open(one_k(), &image);
    settle(&mut machine);
    assert_eq!(machine.peek_word(SEED), 12345);
}

/// Whatever fills the memory, the stack never meets it and the machine goes on working.
#[test]
fn running_out_of_memory_gives_report_4() {
    for statement in [
        "GOSUB 20",
        "LET A$=A$+\"X\"",
        "PRINT SQR 2;TAB 31;",
        "LET A$=A$+STR$ ASN .3",
        "LET A$=A$+CHR$ VAL \"1+(2*(3+(4*(5+6))))\"",
    ] {
        let rem = "X".repeat(500);
        let listing = format!("1 REM {rem}\n10 LET A$=\"\"\n20 {statement}\n30 GOTO 20\n");
        let mut machine = open(one_k(), &tokenise(&listing).unwrap());
        settle(&mut machine);
        assert!(machine.peek_word(STKEND) < machine.cpu().registers.sp);
        assert!(last_row(&mut machine).starts_with('4'), "{statement}");
        enter(&mut machine, "NEW");
        assert_eq!(last_row(&mut machine), "k", "{statement}");
    }
}

#[test]
fn a_program_survives_the_real_signal_and_resumes_after_its_save() {
    let config = Config {
        real_time_tape: true,
        ..one_k()
    };
    let mut machine = booted(config);
    for line in [
        "10 SAVE \"AB\"",
        "20 PRINT A$",
        "LET A$=\"KEPT\"",
        "GOTO 10",
    ] {
        enter(&mut machine, line);
    }
    let screen = settle(&mut machine);
    assert!(screen.starts_with("KEPT\n"));
    (0..50).for_each(|_| machine.run_frame());
    let [Event::Saved(program)] = &machine.take_events()[..] else {
        panic!("one program is saved");
    };

    let mut decoy = program.clone();
    decoy.name.insert(0, decoy.name[0]);
    let kept = decoy.bytes.len() - 2;
    decoy.bytes[kept] = 0;
    let mut machine = booted(config);
    machine.insert_tape(Tape::from_programs(vec![decoy, program.clone()]));
    enter(&mut machine, "LOAD \"AB\"");
    assert_eq!(settle(&mut machine), screen);
}

#[test]
fn break_stops_a_search_of_the_tape() {
    let mut machine = booted(Config {
        real_time_tape: true,
        ..Config::default()
    });
    enter(&mut machine, "LOAD \"\"");
    assert!(!machine.run_until_ready(100));
    machine.set_keys(Key::Space.into());
    machine.run_until(machine.now() + 5_000);
    machine.set_keys(Keys::NONE);
    assert_eq!(last_row(&mut machine), "D/0");
}

#[test]
fn break_is_reported_at_the_line_after_a_pause() {
    let mut machine = start("10 PAUSE 4E4\n20 STOP\n");
    assert!(!machine.run_until_ready(100));
    hold(&mut machine, Key::Space, 10);
    assert_eq!(last_row(&mut machine), "D/20");
    assert_eq!(machine.peek(ERR_NR), 12);
}

#[test]
fn a_key_that_ends_a_program_does_not_reach_the_editor() {
    for phase in 10..20 {
        let mut machine = start("1 IF INKEY$=\"\" THEN GOTO 1\n");
        machine.run_until(machine.now() + phase * 20_011);
        hold(&mut machine, Key::G, 6);
        assert_eq!(last_row(&mut machine), "0/1");
    }
}

#[test]
fn a_line_too_long_for_the_screen_can_be_listed_past() {
    if crate::recording_rom().is_some() {
        // The Sinclair ROM lists such a program for ever.
        return;
    }
    let mut machine = start(&format!("1 REM {}\n", "X".repeat(900)));
    enter(&mut machine, "2 STOP");
    assert!(machine.run_until_ready(PATIENCE_FRAMES));
    assert!(machine.screen_text().contains("STOP"));
}
