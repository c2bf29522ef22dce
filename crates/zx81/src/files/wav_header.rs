//! The faults of a WAV header that the audio library would misname, be slow over or die of.

use anyhow::{Result, bail, ensure};
use zx81_tape::MAX_HOURS;

use super::read::MAX_FILE_MB;

/// More than this after a header that declares no samples must be the samples.
const STRAY_BYTES: usize = 4096;

/// Looks at the `start` of an audio file of `size` bytes. Anything but WAV passes.
pub fn check(start: &[u8], size: u64) -> Result<()> {
    let mut rest = match start.split_at_checked(12) {
        Some(([b'R', b'I', b'F', b'F', ..], chunks)) => chunks,
        Some(([b'R', b'F', b'6', b'4', ..] | [b'R', b'I', b'F', b'X', ..], _)) => {
            bail!("RF64 and big-endian WAV cannot be read; export it as FLAC or plain WAV")
        }
        _ => return Ok(()),
    };
    let mut bytes_a_second = None;
    while let (Some(len), Some(body)) = (number_at(rest, 4), rest.get(8..)) {
        match &rest[..4] {
            b"fmt " => bytes_a_second = pcm_bytes_a_second(body),
            b"data" => return check_data(len, body, bytes_a_second.filter(|_| len <= size)),
            _ => {}
        }
        // The library would allocate this much for a tag.
        ensure!(
            len <= MAX_FILE_MB << 20,
            "the audio header is damaged: it has a chunk of {len} bytes"
        );
        rest = body
            .get(len.next_multiple_of(2) as usize..)
            .unwrap_or_default();
    }
    Ok(())
}

/// `bytes_a_second` is given only if `len` can be believed.
fn check_data(len: u64, body: &[u8], bytes_a_second: Option<u64>) -> Result<()> {
    ensure!(
        len > 0 || body.len() <= STRAY_BYTES,
        "the header says there are no samples, yet more follows: the recorder never finished the file; \
         `sox --ignore-length IN.wav OUT.wav` mends it"
    );
    check_length(
        bytes_a_second
            .and_then(|rate| len.checked_div(rate))
            .unwrap_or(0) as f64,
    )
}

pub fn check_length(seconds: f64) -> Result<()> {
    ensure!(
        seconds <= (MAX_HOURS * 3600) as f64,
        "longer than the limit of {MAX_HOURS} hours"
    );
    Ok(())
}

/// From the sample rate and the frame size, since some files have a wrong byte rate.
fn pcm_bytes_a_second(format: &[u8]) -> Option<u64> {
    Some(number_at(format, 4)? * (number_at(format, 12)? & 0xffff))
}

fn number_at(bytes: &[u8], offset: usize) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?).into())
}
