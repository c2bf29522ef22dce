//! Snapshots that are kept without being asked for, so that no program is lost.
//!
//! They are numbered files in one folder, and `--resume` opens the highest. Those that hold a
//! listing that has been edited and is on no tape have `-unsaved` in their names, and are never deleted.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zx81_basic::charset;
use zx81_basic::image::Image;
use zx81_machine::{Machine, Program};

use crate::files;

const FOLDER: &str = "resume";
const EXTENSION: &str = "snapshot";
const UNSAVED: &str = "-unsaved";
/// How many snapshots of programs that are safe elsewhere are kept.
const MOST_SAVED: usize = 20;

pub struct Keeper {
    data: PathBuf,
    /// The listings that are known to be in a file.
    saved_listings: HashSet<Vec<u8>>,
    /// A program line has been typed. Until then a change is a program's own doing, as when machine
    /// code keeps its data in a REM.
    has_edited: bool,
    /// The snapshot of the work in progress, which the next one replaces.
    current: Option<Kept>,
    /// The last unsaved program that has since left the machine.
    set_aside: Option<Kept>,
}

struct Kept {
    path: PathBuf,
    listing: Vec<u8>,
    variables: Vec<u8>,
}

impl Keeper {
    pub fn new(data: &Path) -> Self {
        Self {
            data: data.into(),
            saved_listings: HashSet::new(),
            has_edited: false,
            current: None,
            set_aside: None,
        }
    }

    /// Call it after each frame.
    pub fn follow(&mut self, machine: &Machine) {
        let line = machine.edit_line();
        let first = line.iter().find(|&&code| code != charset::SPACE);
        self.has_edited |=
            first.is_some_and(|&code| charset::is_digit(code)) && line.contains(&charset::CURSOR);
    }

    /// Notes that what the machine and its tape hold has come from a file.
    pub fn trust(&mut self, machine: &Machine) {
        self.saved_listings.insert(listing(machine).into());
        for program in machine.deck().tape().programs() {
            self.trust_program(program);
        }
    }

    /// Notes that a program is in a file.
    pub fn trust_program(&mut self, program: &Program) {
        let listing = Image::new(&program.bytes).program();
        self.saved_listings.insert(listing.into());
    }

    /// Whether the machine holds the only copy of a listing.
    pub fn would_lose(&self, machine: &Machine) -> bool {
        self.is_unsaved(listing(machine))
    }

    fn is_unsaved(&self, listing: &[u8]) -> bool {
        self.has_edited && !listing.is_empty() && !self.saved_listings.contains(listing)
    }

    /// Keeps the machine if its program or variables have changed, against a crash or a kill.
    pub fn keep_changes(&mut self, machine: &Machine) -> Result<()> {
        let is_kept =
            |kept: &Kept| kept.listing == listing(machine) && kept.variables == variables(machine);
        if self.current.as_ref().is_some_and(is_kept) {
            return Ok(());
        }
        self.keep(machine)
    }

    /// Keeps a machine that is about to be lost. Returns whether it holds an unsaved program.
    pub fn set_aside(&mut self, machine: &Machine) -> Result<bool> {
        self.keep(machine)?;
        if let Some(kept) = self.current.take()
            && self.is_unsaved(&kept.listing)
        {
            self.set_aside = Some(kept);
        }
        Ok(self.would_lose(machine))
    }

    fn keep(&mut self, machine: &Machine) -> Result<()> {
        let (listing, variables) = (listing(machine), variables(machine));
        if listing.is_empty() && !Image::new(machine.saved_memory()).has_variables() {
            return Ok(());
        }
        let folder = self.data.join(FOLDER);
        fs::create_dir_all(&folder).with_context(|| files::shown(&folder))?;
        let is_unsaved = self.is_unsaved(listing);
        let path = next_path(&folder, is_unsaved);
        files::write(&path, machine.snapshot())?;
        let replaced = self.current.replace(Kept {
            path,
            listing: listing.into(),
            variables: variables.into(),
        });
        match replaced {
            // NEW or LOAD has put something else in the place of an unsaved program.
            Some(old) if self.is_unsaved(&old.listing) && !is_edit_of(listing, &old.listing) => {
                self.set_aside = Some(old);
            }
            Some(old) => discard(&old.path),
            None => {}
        }
        if !is_unsaved {
            self.put_unsaved_first(&folder);
        }
        let all = numbered(&folder);
        let saved = all.iter().rev().filter(|(_, path)| !holds_unsaved(path));
        saved.skip(MOST_SAVED).for_each(|(_, path)| discard(path));
        Ok(())
    }

    /// `--resume` is for the program that would otherwise be lost, not the one that came after it.
    fn put_unsaved_first(&mut self, folder: &Path) {
        if let Some(mut kept) = self.set_aside.take()
            && self.is_unsaved(&kept.listing)
        {
            let first = next_path(folder, true);
            if fs::rename(&kept.path, &first).is_ok() {
                kept.path = first;
            }
            self.set_aside = Some(kept);
        }
    }

    /// The one slot for quick save and quick load.
    pub fn quick_path(&self) -> PathBuf {
        self.data.join("quick").with_extension(EXTENSION)
    }

    pub fn quick_save(&mut self, machine: &Machine) -> Result<()> {
        // The next quick save overwrites this one, which may be a program's only copy.
        self.set_aside(machine)?;
        fs::create_dir_all(&self.data).with_context(|| files::shown(&self.data))?;
        files::write(&self.quick_path(), machine.snapshot())?;
        self.trust(machine);
        Ok(())
    }
}

/// The snapshot that `--resume` opens.
pub fn newest(data: &Path) -> Result<PathBuf> {
    let folder = data.join(FOLDER);
    let (_, path) = numbered(&folder)
        .pop()
        .with_context(|| format!("there is nothing to resume in {}", files::shown(&folder)))?;
    Ok(path)
}

fn listing(machine: &Machine) -> &[u8] {
    Image::new(machine.saved_memory()).program()
}

fn variables(machine: &Machine) -> &[u8] {
    Image::new(machine.saved_memory()).variable_bytes()
}

/// Whether a listing still has at least half as much in it as before.
fn is_edit_of(new: &[u8], old: &[u8]) -> bool {
    let same = |(a, b): &(&u8, &u8)| a == b;
    let start = new.iter().zip(old).take_while(same).count();
    let end = (new.iter().rev().zip(old.iter().rev())).take_while(same);
    2 * (start + end.count()) >= old.len()
}

/// The kept snapshots, oldest first.
fn numbered(folder: &Path) -> Vec<(u64, PathBuf)> {
    let number = |path: &Path| {
        let stem = path.file_name()?.to_str()?.strip_suffix(EXTENSION)?;
        let stem = stem.strip_suffix('.')?.trim_end_matches(UNSAVED);
        stem.parse::<u32>().ok().map(u64::from)
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries
        .filter_map(|entry| Some((number(&entry.path())?, entry.path())))
        .collect();
    found.sort();
    found
}

fn next_path(folder: &Path, is_unsaved: bool) -> PathBuf {
    let number = numbered(folder).last().map_or(1, |(last, _)| last + 1);
    let mark = if is_unsaved { UNSAVED } else { "" };
    folder.join(format!("{number:06}{mark}.{EXTENSION}"))
}

fn holds_unsaved(path: &Path) -> bool {
    (path.file_stem()).is_some_and(|stem| stem.to_string_lossy().ends_with(UNSAVED))
}

/// A snapshot that cannot be deleted only takes up room.
fn discard(path: &Path) {
    let _ = fs::remove_file(path);
}
