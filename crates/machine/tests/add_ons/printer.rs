use zx81_machine::{Automatic, Config, Event, Image, Machine, View};

use crate::{open, program, run, run_frames};

fn sheets(machine: &mut Machine) -> Vec<Image> {
    let sheet = |event| match event {
        Event::Printed(sheet) => sheet,
        other => panic!("{other:?}"),
    };
    machine.take_events().into_iter().map(sheet).collect()
}

/// The first rows of the text area.
fn screen(machine: &Machine, rows: usize) -> Image {
    let frame = machine.frame().image(View::Normal);
    let lines = frame.pixels.chunks(frame.width).skip(24).take(8 * rows);
    Image {
        width: 256,
        height: 8 * rows,
        pixels: lines.flat_map(|line| &line[32..288]).copied().collect(),
    }
}

#[test]
fn copy_prints_the_screen_dot_for_dot() {
    let listing =
        "10 FOR N=0 TO 43\n20 PLOT N,N\n30 PLOT 63-N,N\n40 NEXT N\n50 PRINT AT 9,0;PI\n60 COPY";
    let mut machine = run(Config::default(), listing);
    assert!(sheets(&mut machine) == [screen(&machine, 22)]);
}

#[test]
fn lprint_and_llist_make_one_sheet() {
    let listing = "10 LPRINT \"PAPER\",1\n20 PRINT \"PAPER\",1\n30 LLIST 30";
    let mut machine = run(Config::default(), listing);
    let [sheet] = &sheets(&mut machine)[..] else {
        panic!("not one sheet");
    };
    assert_eq!(sheet.height, 16);
    assert!(sheet.pixels.starts_with(&screen(&machine, 1).pixels));
}

#[test]
fn a_running_program_keeps_its_sheet_until_it_is_torn_off() {
    let mut machine = open(Config::default(), vec![program("10 LPRINT 1\n20 INPUT A")]);
    run_frames(&mut machine, 200);
    assert!(sheets(&mut machine).is_empty());
    let mut machine = Machine::from_snapshot(&machine.snapshot()).unwrap();
    machine.tear_off_paper();
    assert_eq!(sheets(&mut machine).len(), 1);
}

#[test]
fn with_no_printer_the_statements_do_nothing() {
    let config = Config {
        automatic: Automatic::OFF,
        ..Config::default()
    };
    let mut machine = run(config, "10 LPRINT 1\n20 COPY\n30 LLIST");
    assert!(sheets(&mut machine).is_empty());
    assert!(machine.screen_text().ends_with("0/30\n"));
}
