//! The cassette decoder: audio in, programs and a damage report out.
//!
//! Audio is read a few seconds at a time into bits, each with the odds that it is right. When the
//! side ends, programs are found among the bits, mended from other copies and from what a program
//! must look like, and judged. `docs/decoder.md` describes the method.

mod assemble;
mod bit;
mod dsp;
mod listen;
mod report;
mod sound;
mod stretches;

pub use report::{
    Doubt, Empty, Kind, Place, Point, Reason, Recovered, Side, Status, Stretch, Trace,
};

use assemble::Recording;
use listen::{Audio, LEAD, Listener, OVERLAP, WINDOW, Window};
use sound::Frame;

const LOWEST_RATE: u32 = 8_000;
const HIGHEST_RATE: u32 = 1_536_000;
/// Audio at twice this rate or more is averaged down towards it as it comes in.
const AMPLE_RATE: u32 = 40_000;
/// Samples are held within this, which leaves room for a float file scaled like 16-bit integers.
const LOUDEST: f32 = 65_536.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the audio has no channels")]
    NoChannels,
    #[error("the audio has {0} samples a second, and a tape needs {LOWEST_RATE} to {HIGHEST_RATE}")]
    Rate(u32),
}

/// Decodes one take of a cassette side.
pub struct Decoder {
    /// Frames a second, after averaging.
    rate: f64,
    channels: usize,
    /// How many input samples make one frame.
    group: usize,
    /// Samples that do not yet make a whole frame.
    partial: Vec<f32>,
    /// The audio in memory. The right channel is empty for mono.
    audio: [Vec<f32>; 2],
    /// The frame that `audio` begins with. A lead of silence makes it negative at first.
    first_frame: i64,
    listener: Listener,
    frames: Vec<Frame>,
}

impl Decoder {
    /// Only the first two channels are listened to.
    pub fn new(rate: u32, channels: u16) -> Result<Self, Error> {
        if channels == 0 {
            return Err(Error::NoChannels);
        }
        if !(LOWEST_RATE..=HIGHEST_RATE).contains(&rate) {
            return Err(Error::Rate(rate));
        }
        // Freeing a large block once makes glibc keep each window's buffers for the next, instead of
        // returning them to the system, which would cost a seventh of the time in page faults.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
        let averaged = (rate / AMPLE_RATE).max(1);
        let rate = f64::from(rate) / f64::from(averaged);
        let lead = (LEAD * rate) as usize;
        Ok(Self {
            rate,
            channels: channels.into(),
            group: averaged as usize * usize::from(channels),
            partial: Vec::new(),
            audio: [
                vec![0.0; lead],
                vec![0.0; if channels > 1 { lead } else { 0 }],
            ],
            first_frame: -(lead as i64),
            listener: Listener::default(),
            frames: Vec::new(),
        })
    }

    /// Takes the next samples, interleaved, with full scale 1. A block may end in mid-frame.
    pub fn feed(&mut self, samples: &[f32]) {
        for block in samples.chunks(self.group << 14) {
            let wanted = (self.group - self.partial.len()) % self.group;
            let (completion, block) = block.split_at(wanted.min(block.len()));
            self.partial.extend(completion);
            if self.partial.len() == self.group {
                let frame = std::mem::take(&mut self.partial);
                self.store(&frame);
            }
            let (frames, rest) = block.split_at(block.len() - block.len() % self.group);
            self.store(frames);
            self.partial.extend(rest);
            while self.end() >= self.listener.done - LEAD + WINDOW {
                self.listen();
            }
        }
    }

    pub fn finish(mut self) -> Side {
        let seconds = self.end();
        // Silence after the end lets the last bits be read like any others.
        for audio in self.audio.iter_mut().take(self.channels) {
            audio.resize(audio.len() + ((OVERLAP + LEAD) * self.rate) as usize, 0.0);
        }
        while self.listener.done < seconds {
            self.listen();
        }
        self.frames
            .truncate((seconds / Trace::STEP).ceil() as usize);

        let mut heard = self.listener.heard;
        let (recordings, leftovers) = assemble::frame(&mut heard);
        let points = self.frames.iter().map(|frame| frame.point).collect();
        let stretches = stretches::find(&self.frames, &recordings, &leftovers);
        let fragments = leftovers.into_iter().map(Recording::fragment);
        let recordings = recordings.into_iter().chain(fragments).collect();
        assemble::side(recordings, stretches, vec![Trace { seconds, points }])
    }

    fn end(&self) -> f64 {
        (self.first_frame + self.audio[0].len() as i64) as f64 / self.rate
    }

    fn store(&mut self, frames: &[f32]) {
        let tame = |sample: f32| if sample.abs() <= LOUDEST { sample } else { 0.0 };
        let (channels, scale) = (self.channels, self.channels as f32 / self.group as f32);
        for (channel, audio) in self.audio.iter_mut().take(channels).enumerate() {
            // The commonest layouts get loops of their own, which vectorise.
            match (self.group, channels) {
                (1, _) => audio.extend(frames.iter().map(|&sample| tame(sample))),
                (2, 2) => audio.extend(
                    frames
                        .as_chunks::<2>()
                        .0
                        .iter()
                        .map(|frame| tame(frame[channel])),
                ),
                _ => audio.extend(frames.chunks_exact(self.group).map(|frame| {
                    tame(frame[channel..].iter().step_by(channels).sum::<f32>() * scale)
                })),
            }
        }
    }

    /// Reads the next window, then forgets the audio that is finished with.
    fn listen(&mut self) {
        let start = self.first_frame as f64 / self.rate;
        let [left, right] = self.audio.each_ref().map(|samples| Audio {
            samples,
            rate: self.rate,
            start,
        });
        let held = Window {
            left,
            right: (self.channels > 1).then_some(right),
        };
        let from = self.listener.done - LEAD;
        self.listener.listen(held.part(from, from + WINDOW));
        while (self.frames.len() + 1) as f64 * Trace::STEP <= self.listener.done {
            let from = self.frames.len() as f64 * Trace::STEP;
            let previous = self.frames.last();
            self.frames
                .push(Frame::new(held, from, &self.listener.heard, previous));
        }
        let finished =
            (((self.listener.done - LEAD - start) * self.rate) as usize).min(self.audio[0].len());
        for audio in self.audio.iter_mut().take(self.channels) {
            audio.drain(..finished);
        }
        self.first_frame += finished as i64;
    }
}

/// Merges takes of one side. Takes are numbered from 0 in the order given.
pub fn combine(takes: Vec<Side>) -> Side {
    let (mut recordings, mut stretches, mut traces) = (Vec::new(), Vec::new(), Vec::new());
    for mut side in takes {
        let places = side
            .recordings
            .iter_mut()
            .map(|recording| &mut recording.place);
        let others = side.stretches.iter_mut().map(|stretch| &mut stretch.place);
        places
            .chain(others)
            .for_each(|place| place.take += traces.len());
        recordings.append(&mut side.recordings);
        stretches.append(&mut side.stretches);
        traces.append(&mut side.traces);
    }
    assemble::side(recordings, stretches, traces)
}
