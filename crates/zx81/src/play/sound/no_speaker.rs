//! Takes the place of the speaker in a build without sound.

use std::time::Duration;

use anyhow::{Result, bail};

pub enum Speaker {}

impl Speaker {
    pub fn open() -> Result<Self> {
        bail!("this zx81 was built without `--features sound`")
    }

    pub fn wanted_rate(&self) -> u32 {
        match *self {}
    }

    pub fn play(&mut self, _: Option<Vec<f32>>, _: Duration) {
        match *self {}
    }
}
