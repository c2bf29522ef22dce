//! Text as editors save it.

/// The lines of a text, whether they end in LF, CRLF or CR. A final line end is followed by an
/// empty line. A byte-order mark at the start, and DOS's end-of-file mark or padding, are dropped.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{FEFF}')
        .trim_end_matches(['\u{1A}', '\0'])
        .split("\r\n")
        .flat_map(|part| part.split(['\n', '\r']))
}
