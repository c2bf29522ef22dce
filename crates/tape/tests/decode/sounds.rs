//! Loaders, and sounds that are not ZX81 programs.

use super::*;

/// Square cycles of these lengths in T-states.
fn cycles(lengths: impl IntoIterator<Item = u64>) -> Signal {
    let mut signal = Signal::default();
    for length in lengths {
        signal.hold(true, length / 2);
        signal.hold(false, length / 2);
    }
    signal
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
