//! Streams an audio file through the tape decoder.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressBar;
use rodio::Source;
use rodio::decoder::{DecoderBuilder, DecoderError};
use zx81_tape::decode::{Decoder, Side};

use super::wav_header;

/// Frames handed to the tape decoder at a time.
const BLOCK: usize = 1 << 14;
/// How far a header's length may be from the true one before the file counts as cut off.
const LENGTH_TOLERANCE: f64 = 0.5;

/// One audio file, decoded.
pub struct Take {
    pub name: String,
    pub side: Side,
    /// The length that the header gives, in seconds, if the file ends before that.
    pub promised_seconds: Option<f64>,
}

/// Reads a file of which `start` has already been read.
pub(super) fn read_file(
    start: Vec<u8>,
    mut file: File,
    name: String,
    progress: &ProgressBar,
) -> Result<Take> {
    let size = file.metadata().with_context(|| name.clone())?.len();
    if file.rewind().is_err() {
        return read_stream(start, file, size, name);
    }
    wav_header::check(&start, size).with_context(|| name.clone())?;
    progress.reset();
    progress.set_length(size);
    read(
        DecoderBuilder::new()
            .with_data(progress.wrap_read(file))
            .with_byte_len(size),
        name,
    )
}

/// As [`read_file`], where `rest` cannot be wound back.
pub(super) fn read_stream(
    start: Vec<u8>,
    rest: impl Read + Send + Sync + 'static,
    size: u64,
    name: String,
) -> Result<Take> {
    wav_header::check(&start, size).with_context(|| name.clone())?;
    let stream = Cursor::new(start).chain(rest);
    read(
        DecoderBuilder::new()
            .with_data(Unseekable(stream))
            .with_seekable(false),
        name,
    )
}

fn read(
    audio: DecoderBuilder<impl Read + Seek + Send + Sync + 'static>,
    name: String,
) -> Result<Take> {
    let (side, promised_seconds) = decode(audio).with_context(|| name.clone())?;
    Ok(Take {
        name,
        side,
        promised_seconds,
    })
}

fn decode(
    audio: DecoderBuilder<impl Read + Seek + Send + Sync + 'static>,
) -> Result<(Side, Option<f64>)> {
    let (mut samples, rate, channels) = survive(|| {
        audio.build().map(|samples| {
            let (rate, channels) = (samples.sample_rate().get(), samples.channels().get());
            (samples, rate, channels)
        })
    })?
    .map_err(explain)?;
    let promised = samples
        .total_duration()
        .map(|duration| duration.as_secs_f64());
    let mut decoder = Decoder::new(rate, channels)?;
    let mut block = vec![0.0; BLOCK * usize::from(channels)];
    let mut seconds = 0.0;
    loop {
        let count = survive(|| {
            block
                .iter_mut()
                .zip(&mut samples)
                .map(|(slot, sample)| *slot = sample)
                .count()
        })?;
        decoder.feed(&block[..count]);
        seconds += count as f64 / f64::from(channels) / f64::from(rate);
        wav_header::check_length(seconds)?;
        if count < block.len() {
            return Ok((
                decoder.finish(),
                promised.filter(|&promised| promised > seconds + LENGTH_TOLERANCE),
            ));
        }
    }
}

fn explain(error: DecoderError) -> anyhow::Error {
    match error {
        DecoderError::UnrecognizedFormat => anyhow!(
            "not audio that can be read: WAV, FLAC, MP3, Ogg Vorbis, M4A or AIFF, with a whole header"
        ),
        DecoderError::IoError(cause) => {
            anyhow!("not audio, or cut off before its first sample ({cause})")
        }
        DecoderError::DecodeError(cause) | DecoderError::LimitError(cause) => {
            anyhow!("the audio header is damaged ({cause})")
        }
        other => other.into(),
    }
}

/// The audio library panics on some impossible headers, such as a sample rate of 0.
fn survive<T>(call: impl FnOnce() -> T) -> Result<T> {
    thread_local!(static IN_LIBRARY: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IN_LIBRARY.get() {
                report(panic);
            }
        }));
    });
    IN_LIBRARY.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    IN_LIBRARY.set(false);
    result.map_err(|_| {
        anyhow!("the audio is damaged: it gives an impossible sample rate, channel count or length")
    })
}

/// The audio library asks for `Seek` even where it is told not to use it.
struct Unseekable<R>(R);

impl<R: Read> Read for Unseekable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R> Seek for Unseekable<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(ErrorKind::NotSeekable.into())
    }
}
