//! Every file that the commands read or write goes through here, so that each gets the same
//! limits, the same care for what is already on disk, and errors that name it.

mod names;
mod open;
mod read;
mod save_folder;
mod write;

pub use names::shown;
pub use open::{Opened, TapeFile, open, open_tape};
pub use read::{read, read_text};
pub use save_folder::SaveFolder;
pub use write::{print, refuse_overwrite, write, write_new, write_with};
