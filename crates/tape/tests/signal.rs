//! Signals, tapes, and reading a SAVE back from its edges.

mod common;

use common::program;
use zx81_tape::signal::{BIT_GAP, BYTE_GAP, LEAD_IN};
use zx81_tape::{CLOCK_HZ, Piece, Program, SaveReader, Signal, Tape};

fn read_back(edges: impl Iterator<Item = u64>) -> Vec<Program> {
    let mut reader = SaveReader::default();
    let levels = [true, false].into_iter().cycle();
    let mut programs: Vec<_> = edges
        .zip(levels)
        .filter_map(|(time, level)| reader.edge(time, level))
        .collect();
    programs.extend(reader.poll(u64::MAX));
    programs
}

#[test]
fn the_level_follows_the_edges_across_pages_and_long_silences() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut signal = Signal::default();
    let mut edges = vec![0, 65_535, 65_536];
    for _ in 0..2000 {
        let longest = [3, 1000, 500_000][rng.usize(..3)];
        edges.push(edges[edges.len() - 1] + rng.u64(1..longest));
    }
    edges.iter().for_each(|&edge| signal.push_edge(edge));
    signal.extend_to(signal.duration() + 1);
    assert!(signal.edges().eq(edges.iter().copied()));
    for (index, &edge) in edges.iter().enumerate().skip(1) {
        assert_eq!(
            (signal.level_at(edge - 1), signal.level_at(edge)),
            (index % 2 == 1, index % 2 == 0)
        );
        assert_eq!(signal.edges_from(edge).next(), Some(edge));
    }
    assert!(!signal.level_at(signal.duration()));
}

#[test]
fn a_byte_has_the_timings_of_a_real_machine() {
    let mut signal = Signal::default();
    signal.push_bytes([0x80]);
    let edges: Vec<_> = signal.edges().collect();
    assert_eq!(edges.len(), 2 * (9 + 7 * 4));
    assert_eq!(edges[..3], [0, 492, 975]);
    assert_eq!(edges[18], 9 * 975 + 4389);
    assert_eq!(signal.duration(), 37 * 975 + 8 * 4389 + 136);
}

#[test]
fn spans_say_where_the_signal_has_each_program() {
    let tape = Tape::from_programs(vec![program("ONE", 200), program("TWO", 300)]);
    let signal = tape.signal();
    assert_eq!(tape.duration(), signal.duration());
    assert_eq!(signal.edges().next(), Some(tape.span(0).start));
    assert_eq!(
        signal.edges_from(tape.span(0).end).next(),
        Some(tape.span(1).start)
    );
    assert_eq!(
        signal.edges().last(),
        Some(tape.span(1).end - BYTE_GAP - BIT_GAP - 483)
    );
}

#[test]
fn a_signal_keeps_its_distance_from_the_program_before_it() {
    let mut blip = Signal::default();
    blip.hold(true, 100);
    let pieces = vec![
        Piece::Program(program("A", 200)),
        Piece::Pause(777),
        Piece::Signal(blip),
    ];
    let tape = Tape::from_pieces(pieces);
    let (start, end) = (tape.span(0).start, tape.span(0).end);
    assert_eq!(start, LEAD_IN);
    assert_eq!(
        tape.signal().edges_from(end).collect::<Vec<_>>(),
        [end + 777, end + 877]
    );
}

#[test]
fn saves_are_read_back_among_the_sync_pulses_of_a_picture() {
    let programs = vec![program("FIRST", 200), program("2", 1000)];
    let mut signal = Signal::default();
    for program in &programs {
        for _ in 0..50 {
            signal.hold(true, 1232);
            signal.hold(false, 64_170 - 1232);
        }
        signal.push_bytes(program.tape_bytes());
    }
    assert_eq!(read_back(signal.edges()), programs);
    assert_eq!(
        read_back(signal.edges().skip(1)),
        programs,
        "the other way up"
    );
}

#[test]
fn a_save_broken_off_gives_nothing_and_does_not_spoil_the_next() {
    let whole = program("WHOLE", 200);
    let mut signal = Signal::default();
    signal.push_bytes(program("BROKEN", 400).tape_bytes().take(250));
    signal.hold(false, CLOCK_HZ);
    signal.push_bytes(whole.tape_bytes());
    assert_eq!(read_back(signal.edges()), [whole]);
}

#[test]
fn samples_carry_the_program_at_any_usual_rate() {
    let tape = Tape::from_programs(vec![program("SOUND", 200)]);
    for rate in [22_050, 44_100, 96_000] {
        let high: Vec<bool> = tape
            .signal()
            .samples(rate)
            .map(|sample| sample > 0)
            .collect();
        assert_eq!(
            high.len() as u64,
            (tape.duration() * u64::from(rate)).div_ceil(CLOCK_HZ)
        );
        let changes = (1..high.len()).filter(|&index| high[index] != high[index - 1]);
        let edges = changes.map(|index| index as u64 * CLOCK_HZ / u64::from(rate));
        assert_eq!(read_back(edges), tape.programs());
    }
}
