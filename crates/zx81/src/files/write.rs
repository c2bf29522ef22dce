//! Writing files so that a full disk or a kill never leaves half of one.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::names::{numbered, series, shown};

/// Writes results to standard output. Unlike `print!`, a failure is an error and not a panic.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush());
    written.context("cannot write to standard output")
}

/// Fails if `output` is one of `inputs`, under any name.
pub fn refuse_overwrite(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    ensure!(
        !inputs
            .into_iter()
            .any(|input| is_same_file(input.as_ref(), output)),
        "{}: this file is also an input, so it is not overwritten; choose another name",
        shown(output)
    );
    Ok(())
}

/// Whether two paths lead to one ordinary file.
fn is_same_file(a: &Path, b: &Path) -> bool {
    // Comparing opens both, which would block on a pipe.
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// Creates or replaces a file, all at once.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |out| Ok(out.write_all(bytes.as_ref())?))
}

/// Creates or replaces a file with what `fill` writes. If anything fails, the old file stays.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    let write = || -> Result<()> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe is written to, never replaced.
            return fill_file(&File::create(path)?, fill);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let draft = draft_in(folder_of(&target))?;
        if let Some(old) = old {
            ensure!(!old.permissions().readonly(), "the file is read-only");
            draft.as_file().set_permissions(old.permissions())?;
        }
        fill_file(draft.as_file(), fill)?;
        draft.as_file().sync_all()?;
        draft.persist(target).map_err(|failure| failure.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", shown(path)))
}

/// Writes `STEM.EXTENSION` in `folder`, or `STEM_2.EXTENSION` and so on: never over an earlier
/// file, and always numbered above every earlier one. Makes the folder if need be.
pub fn write_new(folder: &Path, stem: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let write = || -> Result<PathBuf> {
        fs::create_dir_all(folder)?;
        let mut draft = draft_in(folder)?;
        draft.as_file().write_all(bytes)?;
        draft.as_file().sync_all()?;
        let mut number = series(folder, stem, extension)
            .max()
            .map_or(0, |(number, _)| u64::from(number));
        loop {
            number += 1;
            let path = folder.join(numbered(stem, number, extension));
            match draft.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => draft = taken.file,
                Err(failure) => return Err(failure.error.into()),
            }
        }
    };
    write().with_context(|| {
        format!(
            "cannot write {}",
            shown(&folder.join(format!("{stem}.{extension}")))
        )
    })
}

/// As [`write_new`], unless a file of the series already holds these bytes.
pub fn write_once(folder: &Path, stem: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let holds_them = |(_, path): &(u32, PathBuf)| super::read(path).is_ok_and(|held| held == bytes);
    match series(folder, stem, extension).filter(holds_them).min() {
        Some((_, path)) => Ok(path),
        None => write_new(folder, stem, extension, bytes),
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// A hidden file with ordinary permissions, deleted unless it is given its real name.
fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".zx81-")
        .suffix(".part")
        .make_in(folder, |path| File::create_new(path))
}

fn fill_file(file: &File, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    fill(&mut out)?;
    Ok(out.flush()?)
}
