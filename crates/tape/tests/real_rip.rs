//! The decoder on a real cassette, which the wear generator had no part in.

use sha2::{Digest, Sha256};
use std::path::PathBuf;
use zx81_tape::decode::{Decoder, Kind, Status};

#[test]
#[ignore = "needs ZX81_TEST_DATA"]
fn a_real_cassette_gives_the_known_program() {
    const SHA_256: &str = "c24ca08949969f02f0239c8fceb69326db6c3513f8a3185c9ea1c908645654ff";
    let data = PathBuf::from(std::env::var_os("ZX81_TEST_DATA").expect("ZX81_TEST_DATA is set"));
    let mut wav = hound::WavReader::open(data.join("tape/rips/orquesta-2020.wav")).unwrap();
    let mut decoder = Decoder::new(wav.spec().sample_rate, wav.spec().channels).unwrap();
    let samples: Vec<f32> = wav
        .samples::<i8>()
        .map(|sample| f32::from(sample.unwrap()) / 128.0)
        .collect();
    decoder.feed(&samples);
    let side = decoder.finish();

    let [program] = &side.programs[..] else {
        panic!("{} programs", side.programs.len());
    };
    assert_eq!(program.status, Status::Good);
    assert_eq!(format!("{:x}", Sha256::digest(&program.image)), SHA_256);
    let kinds: Vec<Kind> = side.stretches.iter().map(|stretch| stretch.kind).collect();
    assert_eq!(kinds, [Kind::Buzz]);
}
