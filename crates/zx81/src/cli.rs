//! The command line, and which module serves each command.

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::{Outcome, commands};

const EXAMPLES: &str = "\
Examples:
  zx81 tapes/hangman.p                  Play a program
  zx81 side-a.wav                       Play the first program on a cassette
  zx81 hangman words.txt                Play Hangman with your own words
  zx81 run game.p -e 'seconds 5' -e 'png shot.png'
  zx81 test tests                       Run every .zxtest file in a folder
  zx81 list game.p                      Show the BASIC
  zx81 convert game.bas game.wav        Make a tape for a real ZX81
  zx81 rescue side-a.wav --out saved    Recover every program, with a damage report

Exit status: 0 success; 1 an expectation or a wait failed, or a tape is doubtful or
damaged; 2 bad usage or unreadable input.";

/// A ZX81 and Timex Sinclair 1000 emulator, tape rescuer and test runner.
#[derive(Parser)]
#[command(name = "zx81", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    play: crate::play::Args,
}

#[derive(Subcommand)]
enum Command {
    Hangman(commands::hangman::Args),
    TallyHo(commands::tally_ho::Args),
    List(commands::list::Args),
    Info(commands::info::Args),
    Convert(commands::convert::Args),
    Rescue(commands::rescue::Args),
    Run(commands::run::Args),
    Test(commands::test::Args),
    Debug(commands::debug::Args),
    Completions(commands::completions::Args),
}

impl Cli {
    pub fn run(self) -> Result<Outcome> {
        match self.command {
            Some(Command::Hangman(args)) => commands::hangman::run(&args),
            Some(Command::TallyHo(args)) => commands::tally_ho::run(&args),
            Some(Command::List(args)) => commands::list::run(&args),
            Some(Command::Info(args)) => commands::info::run(&args),
            Some(Command::Convert(args)) => commands::convert::run(&args),
            Some(Command::Rescue(args)) => commands::rescue::run(&args),
            Some(Command::Run(args)) => commands::run::run(&args),
            Some(Command::Debug(args)) => commands::debug::run(&args),
            Some(Command::Test(args)) => commands::test::run(&args),
            Some(Command::Completions(args)) => commands::completions::run(&args),
            None => crate::play::run(&self.play),
        }
    }
}
