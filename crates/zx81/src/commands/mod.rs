//! One module a command. Each has its `Args` and a `run`.

mod choice;
pub mod completions;
pub mod convert;
pub mod debug;
pub mod hangman;
pub mod info;
pub mod list;
pub mod rescue;
pub mod run;
pub mod test;
