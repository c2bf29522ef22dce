//! Noticing that the opened file has been written again.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

type Stamp = Option<(SystemTime, u64)>;

/// The path is polled rather than the file watched, because editors save by replacing it.
pub struct Watch {
    pub path: PathBuf,
    loaded: Stamp,
    seen: Stamp,
}

impl Watch {
    pub fn new(path: &Path) -> Self {
        let stamp = stamp(path);
        Self {
            path: path.into(),
            loaded: stamp,
            seen: stamp,
        }
    }

    /// Whether the file has changed, and has stayed the same since the last call, so that whoever
    /// was writing it has finished.
    pub fn poll(&mut self) -> bool {
        let now = stamp(&self.path);
        let is_due = now.is_some() && now == self.seen && now != self.loaded;
        self.seen = now;
        if is_due {
            self.loaded = now;
        }
        is_due
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
