//! Arithmetic as pure functions. Each returns its result, then the whole flag register.

pub const CARRY: u8 = 0x01;
pub const SUBTRACT: u8 = 0x02;
pub const PARITY: u8 = 0x04;
pub const HALF: u8 = 0x10;
pub const ZERO: u8 = 0x40;
pub const SIGN: u8 = 0x80;
/// The undocumented flags 3 and 5.
pub const XY: u8 = 0x28;
pub const SIGN_ZERO_PARITY: u8 = SIGN | ZERO | PARITY;

/// One flag byte for each value of `$value`.
macro_rules! flag_table {
    (|$value:ident| $flags:expr) => {{
        let mut table = [0; 256];
        let mut index = 0;
        while index < table.len() {
            let $value = index as u8;
            table[index] = $flags;
            index += 1;
        }
        table
    }};
}

static LOGIC: [u8; 256] =
    flag_table!(|value| sign_zero(value) | flag(PARITY, value.count_ones().is_multiple_of(2)));
static INCREMENTED: [u8; 256] = flag_table!(|value| {
    sign_zero(value) | flag(HALF, value & 0x0F == 0) | flag(PARITY, value == 0x80)
});
static DECREMENTED: [u8; 256] = flag_table!(|value| {
    sign_zero(value) | flag(HALF, value & 0x0F == 0x0F) | flag(PARITY, value == 0x7F) | SUBTRACT
});

#[inline(always)]
pub const fn flag(mask: u8, set: bool) -> u8 {
    if set { mask } else { 0 }
}

/// S, Z, 5 and 3 for a result.
#[inline(always)]
pub const fn sign_zero(value: u8) -> u8 {
    (value & (SIGN | XY)) | flag(ZERO, value == 0)
}

/// S, Z, 5, 3 and parity for a result.
#[inline(always)]
pub fn logic(value: u8) -> u8 {
    LOGIC[usize::from(value)]
}

/// H, P/V and C, given bits 0 to 8 of `a ^ b ^ result`: the carry into each bit.
#[inline(always)]
fn carry_flags(carries: u32) -> u8 {
    static TABLE: [u8; 256] = flag_table!(|upper| {
        let (into_sign, out) = (upper & 0x08 != 0, upper & 0x10 != 0);
        flag(HALF, upper & 1 != 0) | flag(PARITY, into_sign != out) | flag(CARRY, out)
    });
    TABLE[usize::from((carries >> 4) as u8)]
}

#[inline(always)]
pub fn add(a: u8, b: u8, carry: u8) -> (u8, u8) {
    let sum = u32::from(a) + u32::from(b) + u32::from(carry);
    (
        sum as u8,
        (logic(sum as u8) & !PARITY) | carry_flags(u32::from(a ^ b) ^ sum),
    )
}

#[inline(always)]
pub fn subtract(a: u8, b: u8, carry: u8) -> (u8, u8) {
    let difference = u32::from(a).wrapping_sub(u32::from(b) + u32::from(carry));
    let carries = carry_flags(u32::from(a ^ b) ^ difference);
    (
        difference as u8,
        (logic(difference as u8) & !PARITY) | carries | SUBTRACT,
    )
}

#[inline(always)]
pub fn increment(value: u8, f: u8) -> (u8, u8) {
    let result = value.wrapping_add(1);
    (result, INCREMENTED[usize::from(result)] | (f & CARRY))
}

#[inline(always)]
pub fn decrement(value: u8, f: u8) -> (u8, u8) {
    let result = value.wrapping_sub(1);
    (result, DECREMENTED[usize::from(result)] | (f & CARRY))
}

/// ADD HL,rr, which keeps S, Z and P/V.
#[inline(always)]
pub fn add_words(a: u16, b: u16, f: u8) -> (u16, u8) {
    let sum = u32::from(a) + u32::from(b);
    let half = ((u32::from(a ^ b) ^ sum) >> 8) as u8 & HALF;
    (
        sum as u16,
        (f & SIGN_ZERO_PARITY) | ((sum >> 8) as u8 & XY) | half | (sum >> 16) as u8,
    )
}

#[inline(always)]
pub fn add_words_with_carry(a: u16, b: u16, f: u8) -> (u16, u8) {
    let sum = u32::from(a) + u32::from(b) + u32::from(f & CARRY);
    (sum as u16, word_flags(a, b, sum))
}

#[inline(always)]
pub fn subtract_words_with_carry(a: u16, b: u16, f: u8) -> (u16, u8) {
    let difference = u32::from(a).wrapping_sub(u32::from(b) + u32::from(f & CARRY));
    (difference as u16, word_flags(a, b, difference) | SUBTRACT)
}

#[inline(always)]
fn word_flags(a: u16, b: u16, result: u32) -> u8 {
    ((result >> 8) as u8 & (SIGN | XY))
        | flag(ZERO, result as u16 == 0)
        | carry_flags((u32::from(a ^ b) ^ result) >> 8)
}

/// RLC, RRC, RL, RR, SLA, SRA, SLL or SRL, for `kind` 0 to 7. Returns the result and the carry.
#[inline(always)]
pub fn shift(kind: u8, value: u8, f: u8) -> (u8, u8) {
    let result = match kind & 7 {
        0 => value.rotate_left(1),
        1 => value.rotate_right(1),
        2 => (value << 1) | (f & CARRY),
        3 => (value >> 1) | (f << 7),
        4 => value << 1,
        5 => (value >> 1) | (value & 0x80),
        6 => (value << 1) | 1,
        _ => value >> 1,
    };
    (result, if kind & 1 == 0 { value >> 7 } else { value & 1 })
}

/// DAA.
#[inline]
pub fn decimal_adjust(a: u8, f: u8) -> (u8, u8) {
    let carry = f & CARRY != 0 || a > 0x99;
    let correction = flag(0x60, carry) | flag(0x06, f & HALF != 0 || a & 0x0F > 9);
    let result = if f & SUBTRACT == 0 {
        a.wrapping_add(correction)
    } else {
        a.wrapping_sub(correction)
    };
    (
        result,
        logic(result) | ((a ^ result) & HALF) | (f & SUBTRACT) | flag(CARRY, carry),
    )
}
