//! Takes the fields of a block from the front of a file.

use crate::Error;

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    rest: &'a [u8],
    /// Where `rest` starts in the file.
    offset: usize,
    /// Where the block being read starts, for errors.
    block: usize,
}

impl<'a> Fields<'a> {
    /// The fields after `signature`, if the file starts with it.
    pub fn after(signature: &[u8], file: &'a [u8]) -> Option<Self> {
        Some(Self {
            rest: file.strip_prefix(signature)?,
            offset: signature.len(),
            block: 0,
        })
    }

    /// Moves on to the next block, if there is one.
    pub fn start_block(&mut self) -> bool {
        self.block = self.offset;
        !self.rest.is_empty()
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], Error> {
        let cut_off = Error::BlockCutOff { offset: self.block };
        let bytes = self.rest.split_off(..count).ok_or(cut_off)?;
        self.offset += count;
        Ok(bytes)
    }

    /// A little-endian number of `width` bytes.
    pub fn number(&mut self, width: usize) -> Result<usize, Error> {
        let bytes = self.bytes(width)?;
        Ok(bytes
            .iter()
            .rev()
            .fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// A count of `width` bytes, and then that many items of `size` bytes.
    pub fn counted(&mut self, width: usize, size: usize) -> Result<Self, Error> {
        let count = self.number(width)?;
        self.part(count.saturating_mul(size))
    }

    /// The next `len` bytes, as fields of their own.
    pub fn part(&mut self, len: usize) -> Result<Self, Error> {
        let start = *self;
        Ok(Self {
            rest: self.bytes(len)?,
            ..start
        })
    }

    pub fn fault(&self, fault: &'static str) -> Error {
        Error::BadBlock {
            offset: self.block,
            fault,
        }
    }
}
