//! Where the results and messages of steps go.

use anyhow::Result;

use crate::files;

#[derive(Debug)]
pub enum Console {
    /// Results to standard output, and messages to standard error.
    Streams,
    /// Both kept, to be shown if a test fails.
    Captured(String),
}

impl Console {
    /// Writes whole lines of results.
    pub fn print(&mut self, lines: &str) -> Result<()> {
        match self {
            Self::Streams => files::print(lines)?,
            Self::Captured(text) => text.push_str(lines),
        }
        Ok(())
    }

    pub fn print_line(&mut self, line: impl AsRef<str>) -> Result<()> {
        self.print(&format!("{}\n", line.as_ref()))
    }

    pub fn captured(&self) -> &str {
        match self {
            Self::Streams => "",
            Self::Captured(text) => text,
        }
    }

    pub fn tell(&mut self, message: &str) {
        match self {
            Self::Streams => crate::tell(message),
            Self::Captured(text) => text.extend([message, "\n"]),
        }
    }
}
