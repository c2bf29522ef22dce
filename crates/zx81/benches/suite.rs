//! How long `zx81 test` takes over 200 tests of 30 emulated seconds each.
//!
//! Every test powers on, opens a workload, and compares its screen and picture with goldens.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

const TESTS: usize = 200;
const EMULATED_SECONDS: u32 = 30;
const WORKLOADS: [&str; 3] = ["slow-basic", "fast-basic", "idle"];
const TRIES: usize = 3;

fn time_suite(folder: &Path, options: &[&str]) -> Result<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_zx81"));
    command.arg("test").arg(folder).args(options);
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(status.success(), "the tests failed");
    Ok(start.elapsed().as_secs_f64())
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let workloads = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/workloads");
    for (number, name) in (0..TESTS).zip(WORKLOADS.iter().cycle()) {
        let listing = workloads.join(format!("{name}.bas"));
        let steps = format!(
            "open {}\nseconds {EMULATED_SECONDS}\nexpect screen {name}.txt\nexpect png {name}.png\n",
            listing.display()
        );
        fs::write(scratch.path().join(format!("{number}.zxtest")), steps)?;
    }
    time_suite(scratch.path(), &["--update"])?;
    let cores = format!("{} cores", std::thread::available_parallelism()?);
    for (label, options) in [(cores.as_str(), &[][..]), ("1 core", &["--jobs", "1"])] {
        let mut best = f64::INFINITY;
        for _ in 0..TRIES {
            best = best.min(time_suite(scratch.path(), options)?);
        }
        println!("{TESTS} tests of {EMULATED_SECONDS} s on {label}: {best:.2} s");
    }
    Ok(())
}
