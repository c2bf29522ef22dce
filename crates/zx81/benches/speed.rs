//! Emulated seconds per second, through `zx81 run`, beside Debian's MAME.
//!
//! Both run the image named by `ZX81_ROM`, or else the firmware. Each figure is the difference
//! between a long run and a short one, best of three, which leaves out starting and loading.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

const ZX81: &str = env!("CARGO_BIN_EXE_zx81");
const WORKLOADS: [&str; 3] = ["slow-basic", "fast-basic", "idle"];
/// Where each workload counts its loops.
const LOOP_COUNT: u16 = 16507;
/// Long enough for MAME to load the cassette.
const SHORT_RUN: u32 = 60;
const TRIES: usize = 3;

fn seconds_taken(command: &mut Command) -> Result<(f64, String)> {
    let start = Instant::now();
    let output = command.stderr(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {:?}", command.get_program()))?;
    // The exit status is no guide: MAME 0.251 often crashes as it closes its Lua engine.
    Ok((
        start.elapsed().as_secs_f64(),
        String::from_utf8(output.stdout)?,
    ))
}

/// The speed over `seconds`. `command` runs for a given time, then prints the loop count's bytes.
fn speed(seconds: u32, command: impl Fn(u32) -> Command) -> Result<f64> {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..TRIES {
        for (best, length) in best.iter_mut().zip([SHORT_RUN, SHORT_RUN + seconds]) {
            let (taken, printed) = seconds_taken(&mut command(length))?;
            let has_counted = printed.lines().any(|line| {
                line.split(' ')
                    .map(str::parse::<u8>)
                    .any(|byte| byte.is_ok_and(|byte| byte > 0))
            });
            ensure!(has_counted, "the workload did not run");
            *best = best.min(taken);
        }
    }
    Ok(f64::from(seconds) / (best[1] - best[0]))
}

fn ours(rom: &Path, tape: &Path, seconds: u32) -> Command {
    let mut command = Command::new(ZX81);
    command.arg("run").arg(tape).arg("--rom").arg(rom);
    command.args([
        "-e",
        &format!("seconds {seconds}"),
        "-e",
        &format!("peek {LOOP_COUNT} 2"),
    ]);
    command
}

fn mame(folder: &Path, tape: &Path, seconds: u32) -> Command {
    let mut command = Command::new("mame");
    command
        .current_dir(folder)
        .args(["zx81", "-rompath", ".", "-ramsize", "16K", "-cass"])
        .arg(tape);
    command.args([
        "-video",
        "none",
        "-sound",
        "none",
        "-nothrottle",
        "-skip_gameinfo",
    ]);
    command.args(["-autoboot_delay", "4", "-autoboot_script", "load.lua"]);
    command
        .args(["-seconds_to_run", &seconds.to_string()])
        .env("SDL_VIDEODRIVER", "dummy");
    command
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let benches = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches");
    let rom = folder.join("zx81/zx81b.rom");
    std::fs::create_dir(folder.join("zx81"))?;
    std::fs::copy(benches.join("workloads/load.lua"), folder.join("load.lua"))?;
    match std::env::var_os("ZX81_ROM").map(PathBuf::from) {
        Some(path) => std::fs::write(&rom, std::fs::read(&path).context("cannot read ZX81_ROM")?)?,
        None => std::fs::write(&rom, zx81_roms::IMAGE)?,
    }

    println!("{:12}{:>8}{:>8}{:>8}", "workload", "zx81", "MAME", "ratio");
    for name in WORKLOADS {
        let tape = folder.join(name).with_extension("p");
        let listing = benches.join("workloads").join(name).with_extension("bas");
        ensure!(
            Command::new(ZX81)
                .arg("convert")
                .arg(listing)
                .arg(&tape)
                .status()?
                .success()
        );
        let ours = speed(1500, |seconds| ours(&rom, &tape, seconds))?;
        let mame = speed(300, |seconds| mame(folder, &tape, seconds))?;
        println!("{name:12}{ours:8.0}{mame:8.0}{:8.1}", ours / mame);
    }
    Ok(())
}
