//! Takes and repeated saves.

use super::*;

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
