//! Any program goes to text and back, and no input makes a reader panic.

use fastrand::Rng;
use std::path::PathBuf;
use zx81_basic::charset::{NEWLINE, NUMBER, QUOTE};
use zx81_basic::image::{Image, Line, Parts};
use zx81_basic::listing::{export, list, list_variables, tokenise};
use zx81_basic::{check, token};

const SAMPLE: &str = "#!basic-start=20
10 REM \\76\\7E%A
20 LET TOTAL=INT (RND*6.5E-1)+LEN A$(2 TO )
30 IF TOTAL<>PI AND NOT B THEN PRINT AT 1,2;\"\\:'\\\"TO\";TAB 3
40 LET LN2=0\\7E\\81\\00\\00\\00\\00
#!variables=69824000 0000 C7 0B00 02 0200 0300 282639 292C34 A6A7 8100000000 80
";

fn rounds() -> u64 {
    std::env::var("ZX81_FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap())
}

fn assert_survives(image: &[u8]) {
    let before = Image::new(image);
    for (text, keeps_variables) in [(list(image), false), (export(image), true)] {
        let rebuilt = tokenise(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let after = Image::new(&rebuilt);
        assert_eq!(after.program(), before.program(), "{text}");
        assert_eq!(after.start_line(), before.start_line(), "{text}");
        if keeps_variables && before.has_variables() {
            assert_eq!(after.variable_bytes(), before.variable_bytes(), "{text}");
        }
    }
}

/// Mostly what confuses a tokeniser: keywords both spelled and not, numbers, quotes and spaces.
fn arbitrary_text(rng: &mut Rng) -> Vec<u8> {
    let mut text = Vec::new();
    for _ in 0..rng.usize(..12) {
        let &(code, spelling) = rng.choice(token::ALL).unwrap();
        match rng.u8(..8) {
            0 => text.push(rng.u8(..)),
            1 | 2 => text.push(code),
            3 => text.extend(spelling.chars().filter_map(zx81_basic::charset::encode)),
            4 => text.extend([29, NUMBER, 0x81, 0, 0, 0, rng.u8(..2)]),
            5 => text.push(
                rng.choice([0, QUOTE, token::LET, token::THEN, 27, 42])
                    .unwrap(),
            ),
            _ => text.push(rng.u8(11..64)),
        }
    }
    text
}

fn image_of(lines: &[(u16, Vec<u8>)], start: Option<usize>) -> Vec<u8> {
    let mut parts = Parts::default();
    for (index, (number, text)) in lines.iter().enumerate() {
        if start == Some(index) {
            parts.start = Some(parts.program.len());
        }
        let declared_len = text.len() as u16 + 1;
        Line {
            offset: 0,
            number: *number,
            declared_len,
            text,
            has_newline: true,
        }
        .write(&mut parts.program);
    }
    parts.build().unwrap()
}

#[test]
fn arbitrary_lines_survive() {
    for seed in 0..rounds() {
        let rng = &mut Rng::with_seed(seed);
        let lines: Vec<_> = (0..rng.usize(..5))
            .map(|_| (rng.u16(..) >> rng.u8(..16), arbitrary_text(rng)))
            .collect();
        assert_survives(&image_of(&lines, Some(rng.usize(..8))));
    }
}

#[test]
fn all_256_codes_survive_in_a_remark_a_string_and_code() {
    for opening in [
        vec![token::REM],
        vec![token::PRINT, QUOTE],
        vec![token::PRINT],
        vec![],
    ] {
        let all = opening.iter().copied().chain(0..=255).collect();
        assert_survives(&image_of(&[(1, all)], None));
        for code in 0..=255 {
            assert_survives(&image_of(&[(1, [&opening[..], &[code]].concat())], None));
        }
    }
}

#[test]
fn a_listing_of_odd_lines_is_still_readable() {
    let lines: Vec<&str> = SAMPLE.lines().take(5).collect();
    assert_eq!(list(&tokenise(SAMPLE).unwrap()), lines.join("\n") + "\n");
}

#[test]
fn a_wrong_length_spoils_only_its_own_line() {
    let mut image = tokenise("1 CLS\n2 STOP\n3 RUN").unwrap();
    let second = Image::new(&image).lines().nth(1).unwrap().offset;
    image[second + 3] = 1;
    assert_eq!(list(&image), "1 CLS\n#!length=258\n2 STOP\n3 RUN\n");
    assert_survives(&image);
    assert_eq!(
        list(&image[..second + 5]),
        "1 CLS\n#!length=258\n#!no-newline\n2 STOP\n"
    );
}

#[test]
fn damaged_images_list_and_survive() {
    let sample = tokenise(SAMPLE).unwrap();
    for seed in 0..rounds() {
        let mut rng = Rng::with_seed(seed);
        let mut image = sample.clone();
        for _ in 0..rng.usize(1..6) {
            let at = rng.usize(..image.len());
            image[at] = [rng.u8(..), NEWLINE, image[at] ^ 1 << rng.u8(..8)][rng.usize(..3)];
        }
        let is_whole = rng.u8(..4) != 0;
        if !is_whole {
            image.truncate(rng.usize(..image.len()));
        }
        assert!(
            check::check(&image)
                .iter()
                .all(|problem| problem.offset + problem.len <= image.len())
        );
        assert!(
            !(export(&image) + &list_variables(&image))
                .contains(|c: char| c.is_control() && c != '\n')
        );
        if is_whole && Image::new(&image).is_laid_out() {
            assert_survives(&image);
        }
    }
}

#[test]
fn mutated_listings_are_read_or_refused_at_a_real_place() {
    let extras: Vec<char> = "\\%\"#!@:{}\n\r \t.E09(£█\u{332}é".chars().collect();
    for seed in 0..rounds() {
        let mut rng = Rng::with_seed(seed);
        let mut text: Vec<char> = SAMPLE.chars().collect();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..text.len());
            text.splice(
                at..at + rng.usize(..2),
                rng.choice(&extras).copied().filter(|_| rng.bool()),
            );
        }
        let text = String::from_iter(text);
        match tokenise(&text) {
            Ok(image) => assert_survives(&image),
            Err(error) => {
                let line = text
                    .replace("\r\n", "\n")
                    .split(['\n', '\r'])
                    .nth(error.line - 1)
                    .map(str::to_owned);
                assert!(
                    error.column <= line.unwrap().chars().count() + 1,
                    "{error}\n{text}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs ZX81_TEST_DATA"]
fn recorded_programs_have_the_bytes_that_the_sinclair_rom_gave_them() {
    let data = PathBuf::from(std::env::var_os("ZX81_TEST_DATA").expect("ZX81_TEST_DATA is set"));
    let folders = ["basic", "hangman", "pace"].map(|folder| data.join(folder).read_dir().unwrap());
    let paths = folders
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    let listings: Vec<_> = paths
        .filter(|path| path.extension() == Some("bas".as_ref()))
        .collect();
    assert!(listings.len() > 112);
    for path in listings {
        let recorded = std::fs::read(path.with_extension("p")).unwrap();
        let built = tokenise(&std::fs::read_to_string(&path).unwrap()).unwrap();
        assert_eq!(
            Image::new(&built).program(),
            Image::new(&recorded).program(),
            "{path:?}"
        );
        assert_eq!(check::check(&recorded), [], "{path:?}");
        assert_survives(&recorded);
    }
}
