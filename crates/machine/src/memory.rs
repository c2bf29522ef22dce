//! The 64K that the CPU sees. Mirrors are real copies, so that a read is a plain array access.

use std::ops::RangeInclusive;

use crate::{Config, ROM_LEN, Ram};

pub(crate) const SIZE: usize = 0x10000;
/// The smallest piece of the map: a RAM chip's 1K.
const BLOCK: usize = 1024;
const BLOCKS: usize = SIZE / BLOCK;
/// In [`Memory::routes`]: the write is left to [`Memory::write`].
const SPECIAL: u8 = 1;
/// In [`Memory::routes`]: internal RAM, which repeats throughout 4000-7FFF and C000-FFFF.
const REPEATED: u8 = 2;

/// What answers at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Chip {
    /// The ROM, from this offset.
    Rom(u16),
    /// RAM, named by the address at which it is not a mirror.
    Ram(u16),
}

/// The address decoding of the machine and its RAM packs.
fn chip_at(config: &Config, address: u16) -> Chip {
    let Config { ram, fitted, .. } = *config;
    let low_ram = ram == Ram::K56 || fitted.has_low_ram();
    match address {
        0x2000..=0x3FFF if low_ram => Chip::Ram(address),
        0x8400..=0x87FF if fitted.qs => Chip::Ram(address),
        0x8000..=0xBFFF if ram >= Ram::K32 => Chip::Ram(address),
        0xA000..=0xBFFF if low_ram => Chip::Ram(address & 0x7FFF),
        0xC000..=0xFFFF if ram >= Ram::K48 || fitted.chroma => Chip::Ram(address),
        0x0000..=0x3FFF | 0x8000..=0xBFFF => Chip::Rom(address % ROM_LEN as u16),
        _ => Chip::Ram(0x4000 + address % (1024 * ram.min(Ram::K16).kilobytes() as u16)),
    }
}

/// Tells the optimiser to lay out the branch that calls it away from the usual one.
#[cold]
#[inline(always)]
fn unusual() {}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Memory {
    bytes: [u8; SIZE],
    /// How each address is written: [`SPECIAL`], [`REPEATED`], or what to XOR with its high byte to
    /// reach its one mirror, if it has one.
    routes: [u8; SIZE],
    /// The distance between the mirrors of [`REPEATED`] RAM.
    period: u16,
    /// For each block of RAM, the set of blocks that show it.
    mirrors: [u64; BLOCKS],
}

impl Memory {
    /// Lays out `config`'s memory, with `ram` giving the byte at each RAM address.
    pub fn new(config: &Config, rom: &[u8], ram: &[u8; SIZE]) -> Self {
        let mut memory = Self {
            bytes: [0; SIZE],
            routes: [SPECIAL; SIZE],
            period: 1024 * config.ram.min(Ram::K16).kilobytes() as u16,
            mirrors: [0; BLOCKS],
        };
        let chips: [Chip; BLOCKS] = std::array::from_fn(|n| chip_at(config, (n * BLOCK) as u16));
        for (block, &chip) in chips.iter().enumerate() {
            let source = match chip {
                Chip::Rom(offset) => &rom[offset.into()..],
                Chip::Ram(home) => {
                    let same = (0..BLOCKS).filter(|&other| chips[other] == chip);
                    memory.mirrors[block] = same.fold(0, |set, other| set | 1 << other);
                    &ram[home.into()..]
                }
            };
            memory.bytes[block * BLOCK..][..BLOCK].copy_from_slice(&source[..BLOCK]);
        }
        memory.set_traps([]);
        memory
    }

    /// The byte at each RAM address, with zeros for ROM and mirrors. `config` gave the layout.
    pub fn ram(&self, config: &Config) -> [u8; SIZE] {
        let mut ram = self.bytes;
        for (address, block) in (0..=u16::MAX).step_by(BLOCK).zip(ram.chunks_mut(BLOCK)) {
            if chip_at(config, address) != Chip::Ram(address) {
                block.fill(0);
            }
        }
        ram
    }

    /// Makes [`try_write`](Self::try_write) refuse these addresses, and no other RAM that it can write.
    pub fn set_traps(&mut self, traps: impl IntoIterator<Item = RangeInclusive<u16>>) {
        for (block, routes) in self.routes.chunks_mut(BLOCK).enumerate() {
            let mirrors = self.mirrors[block];
            routes.fill(match mirrors ^ 1 << block {
                0 => 0,
                others if others == 1 << (block ^ (BLOCKS / 2)) => 0x80,
                _ if mirrors.count_ones() == 0x8000 / u32::from(self.period) => REPEATED,
                _ => SPECIAL,
            });
        }
        for trap in traps {
            self.routes[usize::from(*trap.start())..=usize::from(*trap.end())].fill(SPECIAL);
        }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8; SIZE] {
        &self.bytes
    }

    #[inline(always)]
    pub fn read(&self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    pub fn is_ram(&self, address: u16) -> bool {
        self.mirrors[usize::from(address) / BLOCK] != 0
    }

    /// Writes ordinary RAM. Anything else is left to [`write`](Self::write).
    #[inline(always)]
    pub fn try_write(&mut self, address: u16, value: u8) -> bool {
        let route = self.routes[usize::from(address)];
        if route & (SPECIAL | REPEATED) == 0 {
            self.bytes[usize::from(address)] = value;
            self.bytes[usize::from(address ^ u16::from(route) << 8)] = value;
            return true;
        }
        unusual();
        if route == REPEATED {
            let mut mirror = 0x4000 | (address & (self.period - 1));
            while mirror < 0x8000 {
                self.bytes[usize::from(mirror)] = value;
                self.bytes[usize::from(mirror | 0x8000)] = value;
                mirror += self.period;
            }
        }
        route == REPEATED
    }

    pub fn write(&mut self, address: u16, value: u8) {
        let mut blocks = self.mirrors[usize::from(address) / BLOCK];
        while blocks != 0 {
            self.bytes[blocks.trailing_zeros() as usize * BLOCK + usize::from(address) % BLOCK] =
                value;
            blocks &= blocks - 1;
        }
    }
}
