//! Puts lines, a display file and variables together as a program that LOAD accepts.

use super::{HEADER_LEN, Image};
use crate::charset::{NEWLINE, SPACE};
use crate::sysvars::*;
use crate::{screen, variables};

/// A program this small gets a collapsed display file, so that it loads in 1K or 2K.
const SMALL_IMAGE: usize = 2048;
/// The longest image that leaves the ROM room to work in 16K.
const ROOMY_IN_16K: usize = 16384 - 128;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Display {
    /// Full, unless the program is small or the room is needed to fit 16K.
    #[default]
    Automatic,
    /// 24 empty rows, as in a machine with under 3.25K.
    Collapsed,
    /// 24 rows of 32 spaces.
    Full,
    Bytes(Vec<u8>),
}

impl Display {
    /// The display file for an image that has `other_len` bytes besides.
    pub fn bytes(&self, other_len: usize) -> Vec<u8> {
        let blank = |width| {
            let row = std::iter::repeat_n(SPACE, width).chain([NEWLINE]);
            let rows = std::iter::repeat_n(row, screen::ROWS).flatten();
            [NEWLINE].into_iter().chain(rows).collect::<Vec<u8>>()
        };
        match self {
            Self::Bytes(bytes) => bytes.clone(),
            Self::Collapsed => blank(0),
            Self::Full => blank(screen::COLUMNS),
            Self::Automatic => {
                let with_full = other_len + screen::FULL_DISPLAY_LEN;
                let crowds_16k = (other_len..with_full).contains(&ROOMY_IN_16K);
                let is_collapsed = other_len < SMALL_IMAGE || crowds_16k;
                blank(if is_collapsed { 0 } else { screen::COLUMNS })
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the program takes {0} bytes, more than the ZX81's 48K can hold")]
pub struct TooLarge(pub usize);

/// What an image is made of.
#[derive(Clone, Debug, Default)]
pub struct Parts {
    /// System variables to keep in place of a fresh machine's.
    pub system: Option<[u8; HEADER_LEN]>,
    pub program: Vec<u8>,
    pub display: Display,
    /// The variables with their end marker, or nothing.
    pub variables: Vec<u8>,
    /// The offset in `program` of the line at which to start after loading.
    pub start: Option<usize>,
}

impl Parts {
    pub fn build(&self) -> Result<Vec<u8>, TooLarge> {
        if let Some(system) = self
            .system
            .filter(|system| !Image::new(system).is_laid_out())
        {
            // These system variables hold code, so there are no pointers to set.
            return Ok([
                &system,
                &self.program[..],
                &self.display.bytes(0),
                &self.variables,
            ]
            .concat());
        }
        let variables = match self.variables.as_slice() {
            [] => &[variables::END],
            given => given,
        };
        let other_len = HEADER_LEN + self.program.len() + variables.len();
        let display = self.display.bytes(other_len);
        let len = other_len + display.len();
        let e_line = u16::try_from(usize::from(VERSN) + len).map_err(|_| TooLarge(len))?;
        let vars = e_line - variables.len() as u16;
        let d_file = vars - display.len() as u16;

        let mut header = Header(
            self.system
                .unwrap_or_else(|| Header::fresh(d_file, e_line).0),
        );
        // Kept system variables may come from before the program was edited.
        let old = Image::new(&header.0);
        let (old_d_file, df_cc, nxtlin) = (old.word(D_FILE), old.word(DF_CC), old.word(NXTLIN));
        for (pointer, address) in [(DF_CC, df_cc), (NXTLIN, nxtlin)] {
            if let Some(beyond) = address.checked_sub(old_d_file) {
                header.set_word(pointer, d_file.wrapping_add(beyond));
            }
        }
        header.set_word(D_FILE, d_file);
        header.set_word(VARS, vars);
        header.set_word(E_LINE, e_line);
        if let Some(offset) = self.start {
            header.set_word(NXTLIN, PROGRAM + offset as u16);
        }
        Ok([&header.0, self.program.as_slice(), &display, variables].concat())
    }
}

struct Header([u8; HEADER_LEN]);

impl Header {
    /// As a 50 Hz machine in SLOW has them when SAVE is typed.
    fn fresh(d_file: u16, e_line: u16) -> Self {
        let mut header = Self([0; HEADER_LEN]);
        for (address, word) in [
            (D_FILE, d_file),
            (DF_CC, d_file + 1),
            (CH_ADD, e_line.wrapping_add(4)),
            (STKBOT, e_line.wrapping_add(5)),
            (STKEND, e_line.wrapping_add(5)),
            (MEM, MEMBOT),
            (LAST_K, 0xFFFF),
            (NXTLIN, d_file),
            (FRAMES, 0xFFFF),
        ] {
            header.set_word(address, word);
        }
        for (address, bytes) in [
            (DF_SZ, &[2][..]),
            (DEBOUNCE, &[0xFF]),
            (MARGIN, &[55]),
            (PR_CC, &[0xBC]),
            (S_POSN, &[33, 24]),
            (CDFLAG, &[0x40]),
            (MEMBOT - 1, &[NEWLINE]),
        ] {
            header.set(address, bytes);
        }
        header
    }

    fn set(&mut self, address: u16, bytes: &[u8]) {
        self.0[usize::from(address - VERSN)..][..bytes.len()].copy_from_slice(bytes);
    }

    fn set_word(&mut self, address: u16, word: u16) {
        self.set(address, &word.to_le_bytes());
    }
}
