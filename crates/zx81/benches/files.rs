//! How long each file command takes, on one program, a cassette side and three hours of tape.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use zx81_basic::charset::encode_text;
use zx81_tape::image::write_p81;
use zx81_tape::{CLOCK_HZ, Program, Tape};

const COPIES: [usize; 3] = [1, 26, 104];
const TRIES: usize = 3;
/// Each may read what an earlier one wrote.
const COMMANDS: [&str; 9] = [
    "convert a.p81 a.tzx",
    "convert a.tzx a.p",
    "convert a.tzx a.bas",
    "convert a.bas b.p",
    "list a.tzx",
    "info a.tzx",
    "convert a.tzx a.wav",
    "convert a.wav b.tzx",
    "rescue a.wav --out saved",
];

fn best_seconds(folder: &Path, line: &str) -> Result<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_zx81"));
    command
        .args(line.split(' '))
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    (0..TRIES).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        ensure!(command.status()?.success(), "zx81 {line} failed");
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

fn main() -> Result<()> {
    for copies in COPIES {
        let hangman = |number| Program {
            name: encode_text(&format!("GAME {number}")).expect("the ZX81 has these characters"),
            bytes: zx81_tapes::HANGMAN.into(),
        };
        let tape = Tape::from_programs((0..copies).map(hangman).collect());
        let scratch = tempfile::tempdir()?;
        fs::write(scratch.path().join("a.p81"), write_p81(tape.programs()))?;
        println!(
            "{copies} x Hangman, {} s of tape",
            tape.duration() / CLOCK_HZ
        );
        for line in COMMANDS {
            println!("  {line:26}{:8.3} s", best_seconds(scratch.path(), line)?);
        }
    }
    Ok(())
}
