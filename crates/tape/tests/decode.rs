//! The decoder on seeded wear: what it recovers, and what it admits to.

mod wear;

use fastrand::Rng;
use wear::{Dropouts, Hiss, Wear, program, signal, tune};
use zx81_basic::check;
use zx81_basic::image::Image;
use zx81_tape::decode::{
    Decoder, Empty, Error, Kind, Reason, Recovered, Side, Status, Trace, combine,
};
use zx81_tape::{CLOCK_HZ, Program, Signal};

/// Half the usual rate, which halves the time that the tests take.
const RATE: u32 = 22_050;

fn tape() -> Wear {
    Wear {
        rate: RATE,
        gain: 0.2,
        ..Wear::default()
    }
}

fn rounds(default: u64) -> u64 {
    std::env::var("ZX81_FUZZ_ROUNDS").map_or(default, |rounds| rounds.parse().unwrap())
}

fn at(seconds: f64) -> usize {
    (seconds * f64::from(RATE)) as usize
}

#[track_caller]
fn only(side: &Side) -> &Recovered {
    assert_eq!(side.programs.len(), 1, "programs found");
    &side.programs[0]
}

#[track_caller]
fn assert_good(found: &Recovered, program: &Program) {
    assert_eq!(found.doubts, []);
    assert_eq!(found.status, Status::Good);
    let sent: Vec<u8> = program.tape_bytes().collect();
    assert_eq!([&found.name[..], &found.image].concat(), sent);
}

/// A recording with silence for `length` seconds at each of `times`.
fn with_holes(
    wear: &Wear,
    program: &Program,
    times: &[f64],
    length: f64,
    rng: &mut Rng,
) -> Vec<f32> {
    let mut samples = wear.record(&signal(program), rng);
    let mut hiss = Hiss(rng.fork());
    for &time in times {
        samples[at(time)..at(time + length)].fill_with(|| 0.002 * hiss.sample());
    }
    samples
}

fn kinds(side: &Side) -> Vec<Kind> {
    side.stretches.iter().map(|stretch| stretch.kind).collect()
}

/// Square cycles of these lengths in T-states.
fn cycles(lengths: impl IntoIterator<Item = u64>) -> Signal {
    let mut signal = Signal::default();
    for length in lengths {
        signal.hold(true, length / 2);
        signal.hold(false, length / 2);
    }
    signal
}

#[test]
fn ordinary_tapes_are_good() {
    for seed in 0..rounds(30) {
        let mut rng = Rng::with_seed(seed);
        let (wear, program) = (Wear::ordinary(&mut rng), program(200, &mut rng));
        let side = wear.round_trip(&program, &mut rng);
        assert_good(only(&side), &program);
        assert_eq!(kinds(&side), [], "seed {seed}");
    }
}

#[test]
fn ruined_tapes_are_recovered() {
    let dropouts = Dropouts {
        per_second: 1.0,
        decibels: 24.0,
        longest: 0.08,
        is_abrupt: false,
    };
    let tapes = [
        Wear { snr: 8.0, ..tape() },
        Wear {
            snr: 34.0,
            fade: 1.5,
            dropouts,
            ..tape()
        },
        Wear {
            snr: 14.0,
            bass: 200.0,
            treble: 1800.0,
            wow: 0.01,
            speed: 1.05,
            ..tape()
        },
        Wear {
            snr: 20.0,
            echo: (0.15, 2.0),
            hum: 0.5,
            wow: 0.012,
            flutter: 0.004,
            ..tape()
        },
        Wear {
            wow: 0.025,
            flutter: 0.008,
            ..tape()
        },
        Wear {
            speed: 0.8,
            ..tape()
        },
        Wear {
            speed: 1.22,
            ..tape()
        },
        Wear {
            clicks: 1.0,
            ..tape()
        },
        Wear {
            music: 1.0,
            ..tape()
        },
        Wear {
            gain: 5.0,
            ..tape()
        },
    ];
    let mut rng = Rng::with_seed(1);
    for wear in tapes {
        let program = program(600, &mut rng);
        assert_eq!(
            only(&wear.round_trip(&program, &mut rng)).image,
            program.bytes,
            "{wear:?}"
        );
    }
}

#[test]
fn a_wrong_program_is_never_good() {
    let mut wrong = 0;
    for seed in 0..rounds(60) {
        let mut rng = Rng::with_seed(seed);
        let (wear, program) = (Wear::hopeless(&mut rng), program(200, &mut rng));
        for found in wear.round_trip(&program, &mut rng).programs {
            assert_eq!(found.status == Status::Good, found.doubts.is_empty());
            if found.image != program.bytes {
                assert_ne!(found.status, Status::Good, "seed {seed}");
                wrong += 1;
            }
        }
    }
    assert!(wrong > 0, "the tapes were not hopeless");
}

#[test]
fn a_side_holds_programs_of_any_speed_and_level() {
    let mut rng = Rng::with_seed(2);
    let (mut samples, mut expected) = (Vec::new(), Vec::new());
    for (speed, gain, leader) in [
        (1.0, 0.3, 0.0),
        (0.88, 0.03, 0.3),
        (1.12, 0.4, 5.0),
        (1.0, 0.1, 1.0),
    ] {
        let program = program(rng.usize(200..400), &mut rng);
        let start = samples.len() as f64 / f64::from(RATE) + f64::from(leader);
        samples.extend(
            Wear {
                speed,
                gain,
                leader,
                ..tape()
            }
            .record(&signal(&program), &mut rng),
        );
        expected.push((program, start));
    }
    let side = tape().decode(&samples);
    assert_eq!(side.programs.len(), expected.len());
    for (found, (program, start)) in side.programs.iter().zip(&expected) {
        assert_good(found, program);
        assert!((found.places[0].start - start).abs() < 0.003);
    }
    assert_eq!(kinds(&side), []);
}

#[test]
fn the_size_of_the_blocks_makes_no_difference() {
    let mut rng = Rng::with_seed(3);
    let program = program(200, &mut rng);
    let wear = Wear {
        rate: 96_000,
        channels: vec![0.0, 1.0, 0.0],
        ..tape()
    };
    let samples = wear.record(&signal(&program), &mut rng);
    let mut decoder = Decoder::new(wear.rate, 3).unwrap();
    let mut rest = &samples[..];
    while !rest.is_empty() {
        let (block, after) = rest.split_at(rng.usize(..40).min(rest.len()));
        decoder.feed(block);
        rest = after;
    }
    let side = decoder.finish();
    assert_good(only(&side), &program);
    assert_eq!(
        side.traces[0].points,
        wear.decode(&samples).traces[0].points
    );
}

#[test]
fn a_dropout_is_placed_and_what_follows_is_kept() {
    let mut rng = Rng::with_seed(4);
    let program = program(900, &mut rng);
    let side = tape().decode(&with_holes(&tape(), &program, &[16.0], 0.03, &mut rng));
    let found = only(&side);
    assert_eq!(found.status, Status::Damaged);
    let lost = found
        .doubts
        .iter()
        .find(|doubt| doubt.reason == Reason::Lost)
        .unwrap();
    assert!((lost.seconds - 16.0).abs() < 0.04);
    assert_eq!(
        lost.line,
        Some(
            Image::new(&program.bytes)
                .line_at(lost.byte)
                .unwrap()
                .number
        )
    );
    assert_eq!(found.image[..lost.byte], program.bytes[..lost.byte]);
    assert_eq!(
        found.image[lost.byte + lost.length..],
        program.bytes[lost.byte + lost.length..]
    );

    let confidence =
        |seconds: f64| side.traces[0].points[(seconds / Trace::STEP) as usize].confidence;
    assert_eq!([confidence(0.5), confidence(10.0)], [None, Some(1.0)]);
    assert!(confidence(16.01).unwrap() < 0.5);
}

#[test]
fn a_program_cut_short_does_not_swallow_the_next() {
    let mut rng = Rng::with_seed(5);
    let (first, second) = (program(900, &mut rng), program(200, &mut rng));
    let mut samples = Wear {
        kept: 0.5,
        ..tape()
    }
    .record(&signal(&first), &mut rng);
    samples.extend(tape().record(&signal(&second), &mut rng));
    let side = tape().decode(&samples);
    let cut = &side.programs[0];
    assert_eq!(
        (cut.status, cut.image.len()),
        (Status::Damaged, first.bytes.len())
    );
    assert!(
        cut.doubts
            .iter()
            .any(|doubt| doubt.reason == Reason::CutShort)
    );
    assert_eq!(cut.image[..400], first.bytes[..400]);
    assert_good(&side.programs[1], &second);
}

#[test]
fn takes_that_fail_alone_are_exact_together() {
    for seed in 0..rounds(6) {
        let mut rng = Rng::with_seed(seed);
        // The holes fall in the system variables, the lines and the blank screen.
        let program = program(1500, &mut rng);
        let length = 0.01 + 0.3 * rng.f64().powi(2);
        let takes = [
            (1.0, [1.8, 9.0, 25.0, 30.0]),
            (1.04, [3.0, 12.0, 22.0, 27.0]),
        ]
        .map(|(speed, times)| {
            let wear = Wear { speed, ..tape() };
            wear.decode(&with_holes(&wear, &program, &times, length, &mut rng))
        });
        assert!(
            takes
                .iter()
                .flat_map(|take| &take.programs)
                .all(|found| found.status != Status::Good)
        );
        let side = combine(takes.into());
        assert_eq!(
            (only(&side).status, &only(&side).image),
            (Status::Good, &program.bytes),
            "seed {seed}"
        );
        assert_eq!(
            only(&side)
                .places
                .iter()
                .map(|place| place.take)
                .collect::<Vec<_>>(),
            [0, 1]
        );
    }
}

#[test]
fn a_take_with_no_beginning_still_mends_another() {
    let mut rng = Rng::with_seed(6);
    let program = program(900, &mut rng);
    let holed = tape().decode(&with_holes(&tape(), &program, &[15.0], 0.1, &mut rng));
    let late = tape().decode(&tape().record(&signal(&program), &mut rng)[at(8.0)..]);
    assert_eq!(late.why_empty(), Some(Empty::Other(Kind::Fragment)));
    let side = combine(vec![holed, late]);
    assert_good(only(&side), &program);
    assert_eq!(kinds(&side), []);
}

#[test]
fn a_take_given_twice_is_no_surer() {
    let mut rng = Rng::with_seed(7);
    let take = Wear { snr: 6.5, ..tape() }.round_trip(&program(600, &mut rng), &mut rng);
    assert_ne!(only(&take).status, Status::Good);
    assert_ne!(
        only(&combine(vec![take.clone(), take])).status,
        Status::Good
    );
}

#[test]
fn repeated_saves_mend_each_other_but_versions_stay_apart() {
    const FRAMES: usize = 0x34 - 9;
    let mut rng = Rng::with_seed(8);
    let first = program(600, &mut rng);
    let (mut again, mut edited) = (first.clone(), first.clone());
    again.bytes[FRAMES] ^= 0x55;
    edited.bytes[130] ^= 0x11;
    let copies = [(&first, 6.0), (&again, 9.0), (&edited, 12.0)];
    let samples =
        copies.map(|(program, hole)| with_holes(&tape(), program, &[hole], 0.05, &mut rng));
    let side = tape().decode(&samples.concat());
    let [mended, other] = &side.programs[..] else {
        panic!("{} programs", side.programs.len());
    };
    assert_eq!((mended.status, mended.places.len()), (Status::Good, 2));
    assert!(mended.image == first.bytes || mended.image == again.bytes);
    assert_eq!(
        (other.status, other.image[130]),
        (Status::Damaged, edited.bytes[130])
    );
}

#[test]
fn a_number_that_differs_from_its_text_is_noticed() {
    let mut rng = Rng::with_seed(9);
    let mut program = program(600, &mut rng);
    let lines = Image::new(&program.bytes).lines().skip(1);
    let marker = |line: &zx81_basic::image::Line| {
        line.text
            .iter()
            .position(|&code| code == zx81_basic::charset::NUMBER)
    };
    let (number, offset) = lines
        .filter_map(|line| Some((line.number, line.text_offset() + marker(&line)?)))
        .next()
        .unwrap();
    program.bytes[offset + 2] ^= 0x20;
    let side = tape().round_trip(&program, &mut rng);
    let found = only(&side);
    assert_eq!(found.status, Status::Doubtful);
    assert_eq!(
        (found.doubts[0].line, found.doubts[0].reason),
        (Some(number), Reason::Structure(check::Kind::NumberMismatch))
    );
}

/// A program that is code from its first byte to its last, apart from E_LINE.
fn all_code(rng: &mut Rng) -> Program {
    let mut bytes: Vec<u8> = (0..120).map(|_| rng.u8(..)).collect();
    bytes[11..13].copy_from_slice(&(0x4009_u16 + 120).to_le_bytes());
    Program {
        bytes,
        ..program(200, rng)
    }
}

#[test]
fn code_in_the_system_variables_loads() {
    for seed in 0..rounds(12) {
        let mut rng = Rng::with_seed(seed);
        let program = all_code(&mut rng);
        let wear = Wear {
            echo: (0.1 * f32::from(seed % 2 == 1), 1.2),
            ..tape()
        };
        assert_good(only(&wear.round_trip(&program, &mut rng)), &program);
    }
}

#[test]
fn a_loaders_data_is_cleaned_for_it() {
    let mut rng = Rng::with_seed(10);
    let loader = all_code(&mut rng);
    let mut slow = Signal::default();
    slow.push_bytes((0..100).map(|_| rng.u8(..)));
    let fast = cycles((0..8000).map(|_| if rng.bool() { 900 } else { 1800 }));
    for (kind, data) in [(Kind::LoaderData, slow), (Kind::FastLoader, fast)] {
        let mut sent = signal(&loader);
        let start = sent.duration() + CLOCK_HZ / 5;
        data.edges().for_each(|edge| sent.push_edge(start + edge));
        let wear = Wear {
            snr: 30.0,
            bass: 300.0,
            ..Wear::default()
        };
        let side = wear.decode(&wear.record(&sent, &mut rng));
        assert_good(only(&side), &loader);
        assert_eq!(kinds(&side), [kind]);
        // A loader times whole cycles, and may hear them either way up.
        let lengths = |signal: &Signal, skip| {
            let edges: Vec<u64> = signal.edges().skip(skip).step_by(2).collect();
            edges
                .windows(2)
                .map(|pair| pair[1] - pair[0] > 1350)
                .collect::<Vec<_>>()
        };
        let (sent, cleaned) = (
            lengths(&data, 0),
            side.stretches[0].signal.as_ref().unwrap(),
        );
        let has_all = |skip| {
            lengths(cleaned, skip)
                .windows(sent.len() - 2)
                .any(|heard| heard == &sent[1..sent.len() - 1])
        };
        assert!(has_all(0) || has_all(1), "{kind}");
    }
}

#[test]
fn other_sounds_are_named() {
    let mut rng = Rng::with_seed(11);
    let data = (0..4000).map(|_| if rng.bool() { 1588 } else { 3176 });
    let spectrum = cycles(std::iter::repeat_n(4026, 1600).chain(data));
    let mut memory = vec![0; 8];
    memory.extend([199, 0x40, 200, 0x40]);
    memory.resize_with(199, || rng.u8(..64));
    let mut zx80 = Signal::default();
    zx80.push_bytes(memory.into_iter().chain([0x80]));
    let mut hiss = Hiss(rng.fork());
    let sounds = [
        (Vec::new(), Empty::NoSamples),
        (vec![0.0; at(3.0)], Empty::Silence),
        (
            (0..at(6.0)).map(|_| 0.1 * hiss.sample()).collect(),
            Empty::Hiss,
        ),
        (
            tune(at(8.0), RATE, &mut rng),
            Empty::Other(Kind::SpeechOrMusic),
        ),
        (
            tape().record(&cycles([3250; 3000]), &mut rng),
            Empty::Other(Kind::Buzz),
        ),
        (
            tape().record(&spectrum, &mut rng),
            Empty::Other(Kind::Spectrum),
        ),
        (tape().record(&zx80, &mut rng), Empty::Other(Kind::Zx80)),
    ];
    for (samples, why) in sounds {
        assert_eq!(tape().decode(&samples).why_empty(), Some(why));
    }
}

#[test]
fn impossible_layouts_are_refused() {
    assert_eq!(Decoder::new(44_100, 0).err(), Some(Error::NoChannels));
    for rate in [0, 7_999, u32::MAX] {
        assert_eq!(Decoder::new(rate, 1).err(), Some(Error::Rate(rate)));
    }
}

#[test]
fn samples_that_are_not_numbers_are_passed_over() {
    let mut rng = Rng::with_seed(12);
    let program = program(200, &mut rng);
    let mut samples = tape().record(&signal(&program), &mut rng);
    for odd in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX].repeat(10) {
        let index = rng.usize(..samples.len());
        samples[index] = odd;
    }
    assert_good(only(&tape().decode(&samples)), &program);
}

#[test]
fn mangled_audio_is_survived() {
    for seed in 0..rounds(40) {
        let mut rng = Rng::with_seed(seed);
        let wear = Wear {
            rate: 11_025,
            leader: rng.f32(),
            ..tape()
        };
        let original = wear.record(&signal(&program(150, &mut rng)), &mut rng);
        let takes = [(); 2].map(|()| {
            let mut samples = original.clone();
            for _ in 0..rng.u8(..8) {
                let from = rng.usize(..=samples.len());
                let part = from..samples.len().min(from + (1 << rng.u8(..16)));
                let gain = rng
                    .choice([0.0, -1.0, 1e-30, 1e-6, 0.2, 3e4, f32::NAN])
                    .unwrap();
                match rng.u8(..5) {
                    0 => drop(samples.drain(part)),
                    1 => samples.extend_from_within(part),
                    2 => samples[part].reverse(),
                    3 => samples[part].fill_with(|| f32::from_bits(rng.u32(..))),
                    _ => samples[part].iter_mut().for_each(|sample| *sample *= gain),
                }
            }
            let rate = if rng.u8(..4) == 0 {
                rng.u32(8_000..200_000)
            } else {
                wear.rate
            };
            let mut decoder = Decoder::new(rate, 1 + u16::from(rng.u8(..8) == 0)).unwrap();
            decoder.feed(&samples);
            decoder.finish()
        });
        let side = combine(takes.into());
        assert!(
            side.traces
                .iter()
                .flat_map(|trace| &trace.points)
                .all(|point| point.level.is_finite())
        );
        for found in &side.programs {
            assert!(
                found.places.iter().all(|place| place.start <= place.end),
                "seed {seed}"
            );
            assert!(
                found
                    .doubts
                    .iter()
                    .all(|doubt| doubt.byte <= found.image.len()),
                "seed {seed}"
            );
        }
    }
}
