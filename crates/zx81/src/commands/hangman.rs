//! `zx81 hangman`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use zx81_basic::charset;
use zx81_machine::{Program, Ram, Tape};
use zx81_tapes::library::{self, Name, Words, WordsError};

use crate::files::{self, Opened, TapeFile, shown};
use crate::session::{MachineOptions, Session};
use crate::{Outcome, play};

const DEFAULT_NAME: &str = "EVERYDAY WORDS";
/// With more words than this, the game runs out of 16K in mid-round.
const MOST_WORDS_IN_16K: usize = 680;
/// Enough to show what is wrong when the file is no word list at all.
const MOST_ENTRIES_NAMED: usize = 50;
const MOST_CHARACTERS_QUOTED: usize = 40;

/// Play the 1983 Softsync Hangman, with a built-in word list or your own
#[derive(clap::Args)]
#[command(after_help = "\
Press a letter to guess it, within 15 seconds. SPACE stops the game; GOTO 50 restarts it.

Examples:
  zx81 hangman
  zx81 hangman animals.txt
  zx81 hangman animals.txt --name ZOO --out zoo.p")]
pub struct Args {
    /// A text file with one word or phrase to a line
    #[arg(value_name = "WORDS.txt")]
    words: Option<PathBuf>,

    /// The library's name, of up to 17 characters [default: the file's]
    #[arg(long)]
    name: Option<Name>,

    /// Do not play, but write the tape that the game would save, to be started with GOTO 50
    #[arg(long, value_name = "FILE.p")]
    out: Option<PathBuf>,

    #[command(flatten)]
    options: play::Options,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let words = match &args.words {
        Some(path) => {
            Words::parse(&files::read_text(path)?).map_err(|error| explain(path, &error))?
        }
        None => Words::parse(library::BUILT_IN_WORDS)?,
    };
    let name = args
        .name
        .clone()
        .or_else(|| name_of(args.words.as_deref()?));
    let name = name.map_or_else(|| DEFAULT_NAME.parse(), Ok)?;
    let Some(out) = &args.out else {
        return play::with_session(&args.options, "Hangman", |options| {
            start(options, &words, &name)
        });
    };
    ensure!(
        matches!(files::extension(out).as_str(), "p" | "81"),
        "{}: the name must end in .p; zx81 convert makes other kinds of tape from that",
        shown(out)
    );
    files::refuse_overwrite(out, &args.words)?;
    files::write(out, library::saved(&words, &name))?;
    eprintln!(
        "zx81: wrote {}; open it, and type GOTO 50 to play",
        shown(out)
    );
    Ok(Outcome::Success)
}

fn start(options: &MachineOptions, words: &Words, name: &Name) -> Result<Session> {
    let needed = if words.count() > MOST_WORDS_IN_16K {
        Ram::K32
    } else {
        Ram::K16
    };
    let ram = options.ram.unwrap_or(needed);
    ensure!(
        ram >= needed,
        "the game needs --ram {} or more for these words",
        needed.kilobytes()
    );
    let program = Program {
        name: name.codes().into(),
        bytes: library::playing(words, name, fastrand::u16(..)),
    };
    let file = TapeFile {
        tape: Tape::from_programs(vec![program]),
        warnings: Vec::new(),
    };
    let options = MachineOptions {
        ram: Some(ram),
        ..options.clone()
    };
    Session::with_opened(&options, None, Some(Opened::Tape(file)))
}

fn name_of(path: &Path) -> Option<Name> {
    let mut codes = files::name_from_path(path);
    codes.truncate(library::LONGEST);
    charset::plain_text(&codes).parse().ok()
}

fn explain(path: &Path, error: &WordsError) -> anyhow::Error {
    let file = shown(path);
    let mut text = format!("{file}: {error}");
    if let WordsError::BadEntries(entries) = error {
        for entry in entries.iter().take(MOST_ENTRIES_NAMED) {
            let quoted: String = entry.text.chars().take(MOST_CHARACTERS_QUOTED).collect();
            text += &format!("\n{file}:{}: {quoted:?}: {}", entry.line, entry.cause);
        }
        if entries.len() > MOST_ENTRIES_NAMED {
            text += &format!("\nand {} more", entries.len() - MOST_ENTRIES_NAMED);
        }
    }
    anyhow!(text)
}

#[cfg(test)]
mod tests {
    use zx81_machine::{Event, Typist};

    use super::*;

    #[test]
    fn the_library_in_the_deck_loads_by_its_name() {
        let (words, name) = (Words::parse("cat").unwrap(), "zoo".parse().unwrap());
        let playing = start(&MachineOptions::default(), &words, &name).unwrap();
        let mut machine = Session::open(&MachineOptions::default(), None)
            .unwrap()
            .machine;
        machine.insert_tape(playing.machine.deck().tape().clone());
        let mut typist = Typist::default();
        typist.paste("LOAD \"ZOO\"\n");
        assert!(typist.finish(&mut machine, 1000));
        (0..50).for_each(|_| machine.run_frame());
        let wanted = Event::Wanted(name.codes().into());
        assert_eq!(
            (machine.take_events(), machine.deck().next_program()),
            (vec![wanted], 1)
        );
    }
}
