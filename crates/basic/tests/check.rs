//! Each kind of damage is noticed, at the right place.

use zx81_basic::check::{Kind, check};
use zx81_basic::image::{HEADER_LEN, Image};
use zx81_basic::listing::tokenise;
use zx81_basic::sysvars::MARGIN;

fn sound() -> Vec<u8> {
    tokenise("10 PRINT 2.5E-3;\"\\7E\"\n20 GOTO 10\n#!variables=46 0100 26 80").unwrap()
}

#[test]
fn a_sound_program_has_no_problems() {
    assert_eq!(check(&sound()), []);
}

#[test]
fn another_tokenisers_rounding_is_no_problem() {
    assert_eq!(
        check(&tokenise("1 PRINT .5\\7E\\80\\00\\00\\00\\00").unwrap()),
        []
    );
}

#[test]
fn one_wrong_byte_is_found_with_its_line() {
    let sound = sound();
    let image = Image::new(&sound);
    let second = image.lines().nth(1).unwrap().offset;
    for (offset, value, kind, line) in [
        (4, 0x3F, Kind::Layout, None),
        (31, 54, Kind::SystemVariable(MARGIN), None),
        (HEADER_LEN + 2, 99, Kind::LineLength, Some(10)),
        (HEADER_LEN + 4, 38, Kind::Syntax, Some(10)),
        (HEADER_LEN + 5, 31, Kind::NumberMismatch, Some(10)),
        (second + 1, 4, Kind::LineOrder, Some(4)),
        (second + 12, 1, Kind::NumberMismatch, Some(20)),
        (
            image.display_range().start + 3,
            0x77,
            Kind::DisplayFile,
            None,
        ),
        (image.variables_range().start + 1, 2, Kind::Variables, None),
    ] {
        let mut damaged = sound.clone();
        damaged[offset] = value;
        let problems = check(&damaged);
        let found = problems
            .iter()
            .find(|problem| problem.kind == kind)
            .expect("it is noticed");
        assert!(
            (found.offset..found.offset + found.len).contains(&offset),
            "{found:?}"
        );
        assert_eq!(found.line, line);
        assert!(
            problems
                .iter()
                .all(|problem| problem.kind != Kind::CutShort)
        );
    }
}

#[test]
fn a_program_cut_short_cannot_work() {
    let sound = sound();
    for len in 0..sound.len() {
        assert!(
            check(&sound[..len])
                .iter()
                .any(|problem| problem.kind == Kind::CutShort),
            "{len}"
        );
    }
}
