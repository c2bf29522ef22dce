//! `zx81 completions`.

use anyhow::Result;
use clap::CommandFactory;

use crate::cli::Cli;
use crate::{Outcome, files};

/// Print a shell's tab-completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  zx81 completions bash > ~/.local/share/bash-completion/completions/zx81"
)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "zx81", &mut script);
    files::print(script)?;
    Ok(Outcome::Success)
}
