//! Recognising a ZX80 program, in a file or on a recording.

/// The length of the ZX80 program that starts `data`, if one does.
///
/// A ZX80 saves from 4000h with no name. VARS and then E_LINE, where it stops, are at 4008h. The
/// program starts at 4028h, and 80h ends the variables.
pub(crate) fn saved_len(data: &[u8]) -> Option<usize> {
    let offset = |at: usize| {
        let word = u16::from_le_bytes(*data.get(at..)?.first_chunk()?);
        word.checked_sub(0x4000).map(usize::from)
    };
    let (vars, e_line) = (offset(8)?, offset(10)?);
    ((0x28..e_line).contains(&vars) && data.get(e_line - 1) == Some(&0x80)).then_some(e_line)
}
