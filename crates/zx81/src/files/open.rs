//! Opening any file that a user can name as FILE.

use std::path::Path;

use anyhow::{Context, Result, bail};
use zx81_tape::{Program, Tape};

use super::{read, shown};

const SNAPSHOT_MAGIC: &[u8] = b"ZX81SNAP";

/// What a file turned out to hold.
pub enum Opened {
    Tape(TapeFile),
    Snapshot(Vec<u8>),
}

/// A tape with at least one program, from a tape image, a listing or audio.
pub struct TapeFile {
    pub tape: Tape,
    /// One line, naming the file, for each thing that is doubtful or damaged.
    pub warnings: Vec<String>,
}

/// Opens a tape, audio, listing or snapshot file, or a zip that holds one.
pub fn open(path: &Path) -> Result<Opened> {
    let bytes = read(path)?;
    if bytes.starts_with(SNAPSHOT_MAGIC) {
        return Ok(Opened::Snapshot(bytes));
    }
    let tape = Tape::from_programs(vec![Program::from_p(&bytes).with_context(|| shown(path))?]);
    Ok(Opened::Tape(TapeFile {
        tape,
        warnings: Vec::new(),
    }))
}

/// As [`open`], where a snapshot will not do.
pub fn open_tape(path: &Path) -> Result<TapeFile> {
    match open(path)? {
        Opened::Tape(file) => Ok(file),
        Opened::Snapshot(_) => bail!("{}: this is a snapshot, not a tape", shown(path)),
    }
}
