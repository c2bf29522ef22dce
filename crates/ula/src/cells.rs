//! From character codes to pixels, eight cells at a time, with the first cell in the top byte.

/// Cells in a full row of text.
const WIDTH: usize = 32;
/// A row of the display file is longer than this, so the rows of a screen take different slots.
const SLOT_SPACING: usize = 32;
const SLOTS: usize = 32;

/// `pattern` gives the byte read during refresh, for a cell's index and code.
#[inline(always)]
pub(crate) fn pixels(codes: [u8; 8], pattern: impl Fn(usize, u8) -> u8) -> u64 {
    let patterns = std::array::from_fn(|index| pattern(index, codes[index]));
    let inverse = (u64::from_be_bytes(codes) >> 7) & 0x0101_0101_0101_0101;
    u64::from_be_bytes(patterns) ^ (inverse * 0xFF)
}

/// The pixels of the rows of text seen lately, for character sets that cannot change.
///
/// A row is fetched eight times a frame and seldom differs from the frame before, and comparing its
/// codes is several times cheaper than looking each one up.
#[derive(Clone, Default)]
pub struct TextCache {
    slots: [Slot; SLOTS],
}

#[derive(Clone, Default)]
struct Slot {
    codes: [u8; WIDTH],
    /// The address of the character set.
    set: usize,
    /// A bit for each of `lines` that has been worked out.
    known: u8,
    lines: [[[u8; 8]; WIDTH / 8]; 8],
}

impl TextCache {
    /// One scan line of the row of `codes` that lies at `address`, in the set at `set` in `rom`.
    #[inline(always)]
    pub fn line(
        &mut self,
        address: u16,
        codes: &[u8; WIDTH],
        rom: &[u8],
        set: usize,
        row: u8,
    ) -> &[[u8; 8]] {
        let slot = &mut self.slots[usize::from(address) / SLOT_SPACING % SLOTS];
        let row = usize::from(row % 8);
        if slot.codes != *codes || slot.set != set || slot.known & (1 << row) == 0 {
            slot.work_out(codes, rom, set, row);
        }
        &slot.lines[row]
    }
}

impl Slot {
    #[inline(never)]
    fn work_out(&mut self, codes: &[u8; WIDTH], rom: &[u8], set: usize, row: usize) {
        if self.codes != *codes || self.set != set {
            (self.codes, self.set, self.known) = (*codes, set, 0);
        }
        self.known |= 1 << row;
        let pattern = character_pattern(rom, set, row as u8);
        for (group, &codes) in self.lines[row].iter_mut().zip(codes.as_chunks().0) {
            *group = pixels(codes, &pattern).to_be_bytes();
        }
    }
}

/// Looks up one row of the patterns in the 64-character set at `set`.
#[inline(always)]
pub fn character_pattern(memory: &[u8], set: usize, row: u8) -> impl Fn(usize, u8) -> u8 {
    let patterns = &memory[set + usize::from(row % 8)..][..64 * 8 - 7];
    move |_, code| patterns[usize::from(code & 0x3F) * 8]
}
