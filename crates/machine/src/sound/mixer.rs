//! Turns timed changes into band-limited samples.

use blip_buf::BlipBuf;
use psg::{ChipType, PSG};
use zx81_ula::CLOCK_HZ;

use super::{Change, Chip};

type Registers = [u8; 16];

/// The chips are rendered at a rate of their own, so that the listener's can change at any time.
const T_STATES_PER_TICK: u64 = 64;
/// The most T-states that the buffer takes at once, and room for their samples at any rate.
const SLICE: u64 = 16_384;
const SLICE_SAMPLES: usize = 2048;
/// Each source's full swing, of 32,768.
const LEVEL_VOLUME: i32 = 7000;
const CHANNEL_VOLUME: f64 = 7000.0;
const ENVELOPE_SHAPE: u8 = 13;

pub(super) struct Mixer {
    rate: u32,
    buffer: BlipBuf,
    slice_start: u64,
    now: u64,
    level: bool,
    /// Indexed by [`Chip`].
    voices: [Voice; 2],
}

struct Voice {
    registers: Registers,
    /// Built once the chip has something to play.
    synthesiser: Option<Box<PSG>>,
    output: i32,
}

impl Voice {
    fn synthesiser(&mut self, chip: Chip) -> &mut PSG {
        self.synthesiser.get_or_insert_with(|| {
            let divider = match chip {
                Chip::ZonX => 2,
                Chip::Quicksilva => 4,
            };
            // Only the ratio of the two rates matters.
            let mut psg = PSG::new((T_STATES_PER_TICK / divider) as f64, 1)
                .expect("a tick is short enough for the chip's clock");
            psg.set_chip_type(ChipType::AY);
            (0..3).for_each(|channel| psg.channel_mut(channel).set_panning(0.0, false));
            // An envelope that began before anyone listened has run its course.
            psg.set_register(ENVELOPE_SHAPE, self.registers[usize::from(ENVELOPE_SHAPE)]);
            for _ in 0..64 {
                psg.render();
            }
            for (register, value) in (0..ENVELOPE_SHAPE).zip(self.registers) {
                psg.set_register(register, value);
            }
            Box::new(psg)
        })
    }
}

impl Mixer {
    pub fn new(rate: u32, now: u64, chips: [Registers; 2]) -> Self {
        let mut mixer = Self {
            rate,
            buffer: BlipBuf::new(SLICE_SAMPLES as u32),
            slice_start: now,
            now,
            level: false,
            voices: chips.map(|registers| Voice {
                registers,
                synthesiser: None,
                output: 0,
            }),
        };
        mixer.set_rate(rate);
        for (voice, chip) in mixer.voices.iter_mut().zip([Chip::ZonX, Chip::Quicksilva]) {
            if voice.registers != Registers::default() {
                voice.synthesiser(chip);
            }
        }
        mixer
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    pub fn set_rate(&mut self, rate: u32) {
        self.rate = rate.clamp(4000, 384_000);
        self.buffer
            .set_rates(CLOCK_HZ as f64, self.rate.into())
            .expect("the rate is within the buffer's range");
    }

    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Level(level) => {
                let step = i32::from(level) - i32::from(std::mem::replace(&mut self.level, level));
                add_step(
                    &mut self.buffer,
                    self.now - self.slice_start,
                    step * LEVEL_VOLUME,
                );
            }
            Change::Register(chip, register, value) => {
                let voice = &mut self.voices[chip as usize];
                voice.synthesiser(chip).set_register(register, value);
                voice.registers[usize::from(register)] = value;
            }
        }
    }

    pub fn run_until(&mut self, time: u64, samples: &mut Vec<f32>) {
        while self.now < time {
            let until = time.min(self.slice_start + SLICE);
            self.render_voices(until);
            self.now = until;
            if until == self.slice_start + SLICE {
                self.flush(samples);
            }
        }
    }

    fn render_voices(&mut self, until: u64) {
        let first_tick = self.now.next_multiple_of(T_STATES_PER_TICK);
        for voice in &mut self.voices {
            let Some(synthesiser) = &mut voice.synthesiser else {
                continue;
            };
            for tick in (first_tick..until).step_by(T_STATES_PER_TICK as usize) {
                let output = (synthesiser.render().0 * CHANNEL_VOLUME) as i32;
                let step = output - std::mem::replace(&mut voice.output, output);
                add_step(&mut self.buffer, tick - self.slice_start, step);
            }
        }
    }

    /// Appends every sample that is complete.
    pub fn flush(&mut self, samples: &mut Vec<f32>) {
        let length = self.now - std::mem::replace(&mut self.slice_start, self.now);
        self.buffer
            .end_frame(length as u32)
            .expect("the buffer holds a slice");
        let mut slice = [0; SLICE_SAMPLES];
        let count = self.buffer.read_samples(&mut slice, false);
        samples.extend(
            slice[..count]
                .iter()
                .map(|&sample| f32::from(sample) / 32768.0),
        );
    }
}

fn add_step(buffer: &mut BlipBuf, time: u64, step: i32) {
    buffer
        .add_delta(time as u32, step)
        .expect("the buffer holds a slice");
}

/// Neither library's state can be copied, so a copy starts its notes afresh.
impl Clone for Mixer {
    fn clone(&self) -> Self {
        let chips = self.voices.each_ref().map(|voice| voice.registers);
        Self::new(self.rate, self.now, chips)
    }
}
