//! The commands that read and write tapes, run as a user runs them.

mod archives;
mod audio;
mod bad_input;
mod conversion;
mod deck;
mod rescue;
mod scratch;
#[cfg(unix)]
mod writing;
