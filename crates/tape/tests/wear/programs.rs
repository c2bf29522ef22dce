//! Made-up programs: part BASIC, and part random bytes that no structure can vouch for.

use fastrand::Rng;
use zx81_basic::charset::{NEWLINE, encode_text};
use zx81_basic::image::{Display, HEADER_LEN, Image, Parts};
use zx81_basic::listing::tokenise;
use zx81_basic::token::REM;
use zx81_tape::Program;

/// A program of about `len` bytes, and at least 150.
pub fn program(len: usize, rng: &mut Rng) -> Program {
    let display = if len > 1300 {
        Display::Full
    } else {
        Display::Collapsed
    };
    let room = len.saturating_sub(HEADER_LEN + display.bytes(0).len() + 1);
    let code_len = room / 4;
    let mut lines = vec![0, 1];
    lines.extend((code_len as u16 + 2).to_le_bytes());
    lines.push(REM);
    lines.extend(
        (0..code_len)
            .map(|_| rng.u8(..))
            .map(|byte| if byte == NEWLINE { 0 } else { byte }),
    );
    lines.push(NEWLINE);
    for number in (10..).step_by(5) {
        let line = tokenise(&format!("{number} {}", statement(rng))).unwrap();
        let line = Image::new(&line).program();
        if lines.len() + line.len() > room {
            break;
        }
        lines.extend(line);
    }
    let parts = Parts {
        program: lines,
        display,
        ..Parts::default()
    };
    Program {
        name: encode_text(&word(rng)).unwrap(),
        bytes: parts.build().unwrap(),
    }
}

fn statement(rng: &mut Rng) -> String {
    let (a, b, number) = (rng.uppercase(), rng.uppercase(), rng.u32(..2000));
    match rng.u8(..5) {
        0 => format!("LET {a}={b}*{number}"),
        1 => format!("PRINT \"{} {}\";{a}", word(rng), word(rng)),
        2 => format!("IF {a}>{b} THEN GOTO {number}"),
        3 => format!("FOR {a}=1 TO {b}"),
        _ => format!("LET {a}$={b}$+\"{}\"", word(rng)),
    }
}

fn word(rng: &mut Rng) -> String {
    (0..rng.usize(1..9)).map(|_| rng.uppercase()).collect()
}
