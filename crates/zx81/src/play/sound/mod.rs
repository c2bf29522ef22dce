//! Playing the machine's sound on the host.

#[cfg_attr(
    any(feature = "sound", target_os = "macos", windows),
    path = "speaker.rs"
)]
#[cfg_attr(
    not(any(feature = "sound", target_os = "macos", windows)),
    path = "no_speaker.rs"
)]
mod speaker;

use std::time::Duration;

use zx81_machine::Machine;

use speaker::Speaker;

/// Enough samples a second to tell sound from silence.
const LISTENING_RATE: u32 = 4000;
const AUDIBLE: f32 = 0.01;

pub enum Sound {
    Playing(Speaker),
    /// Why nothing can be played, which is said when there is first something to hear.
    Lacking(String),
    Off,
}

impl Sound {
    pub fn open() -> Self {
        match Speaker::open() {
            Ok(speaker) => Self::Playing(speaker),
            Err(cause) => Self::Lacking(format!("carrying on without sound: {cause}")),
        }
    }

    /// Call it before a frame that may be heard.
    pub fn listen(&self, machine: &mut Machine) {
        machine.set_sample_rate(match self {
            Self::Playing(speaker) => Some(speaker.wanted_rate()),
            Self::Lacking(_) => Some(LISTENING_RATE),
            Self::Off => None,
        });
    }

    /// Plays a frame's samples, or with none, keeps silent for `time`. Returns anything to be said.
    pub fn play(&mut self, samples: Option<Vec<f32>>, time: Duration) -> Option<String> {
        match self {
            Self::Playing(speaker) => speaker.play(samples, time),
            Self::Lacking(note) if samples?.iter().any(|sample| sample.abs() > AUDIBLE) => {
                let note = std::mem::take(note);
                *self = Self::Off;
                return Some(note);
            }
            _ => {}
        }
        None
    }
}
