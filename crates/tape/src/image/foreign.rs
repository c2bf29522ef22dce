//! Recognises the files of the ZX81's relatives, so that a user is told what they have.

use super::plain::{MAX_PADDING, word};
use crate::Error;

/// Says whose file this is, if it is a ZX80's or a Spectrum's.
pub fn identify(file: &[u8]) -> Option<Error> {
    if is_zx80(file) {
        Some(Error::Zx80)
    } else {
        is_spectrum(file).then_some(Error::Spectrum)
    }
}

/// A ZX80 saves from 4000 to its E_LINE. The program starts at 4028, and 80 ends the variables.
fn is_zx80(file: &[u8]) -> bool {
    let (Some(vars), Some(e_line)) = (word(file, 8), word(file, 10)) else {
        return false;
    };
    (0x4028..e_line).contains(&vars)
        && file.get(e_line - 0x4001) == Some(&0x80)
        && file.len() <= e_line - 0x4000 + MAX_PADDING
}

/// A .tap file starts with the length of a header, 19, and a header's bytes cancel out.
fn is_spectrum(file: &[u8]) -> bool {
    let header = file.strip_prefix(&[19, 0]).and_then(|rest| rest.get(..19));
    header.is_some_and(|header| {
        header[0] == 0 && header.iter().fold(0, |parity, byte| parity ^ byte) == 0
    })
}
