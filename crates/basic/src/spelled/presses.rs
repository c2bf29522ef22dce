//! Which keys give which codes.

use super::edit_line::EditLine;
use crate::charset::{self, INVERSE};
use crate::keyboard::{Key, Keys};

pub const LEFT: Keys = Keys::shifted(Key::Digit5);
pub const RIGHT: Keys = Keys::shifted(Key::Digit8);
pub const RUBOUT: Keys = Keys::shifted(Key::Digit0);
const GRAPHICS: Keys = Keys::shifted(Key::Digit9);
const FUNCTION: Keys = Keys::shifted(Key::Enter);
const TO: Keys = Keys::shifted(Key::Digit4);
const THEN: Keys = Keys::shifted(Key::Digit3);

/// The cursor at which some keys give a code.
enum Way {
    /// K or L.
    Either(Keys),
    Letter(Keys),
    Keyword(Key),
    Function(Key),
    Graphics(Keys),
}

fn way(code: u8) -> Option<Way> {
    let key_with =
        |legend: fn(Key) -> Option<u8>| Key::ALL.into_iter().find(|&key| legend(key) == Some(code));
    let plain = Keys::for_code(code);
    (plain.filter(|_| charset::is_letter(code)).map(Way::Letter))
        .or_else(|| plain.map(Way::Either))
        .or_else(|| key_with(Key::keyword).map(Way::Keyword))
        .or_else(|| key_with(Key::function).map(Way::Function))
        .or_else(|| key_with(Key::graphic).map(|key| Way::Graphics(Keys::shifted(key))))
        .or_else(|| {
            Keys::for_code(code ^ INVERSE)
                .filter(|_| charset::is_character(code))
                .map(Way::Graphics)
        })
}

pub fn can_type(code: u8) -> bool {
    way(code).is_some()
}

/// Presses that bring the codes before the cursor nearer to `wanted`.
pub fn towards(wanted: &[u8], line: &EditLine) -> Vec<Keys> {
    let Some(missing) = wanted.strip_prefix(line.before.as_slice()) else {
        return vec![RUBOUT];
    };
    // The cursor follows the code before it, so one typed and then rubbed out can change it.
    let by_way_of = |helper, keys| vec![helper, keys, LEFT, RUBOUT, RIGHT];
    let mut ways = missing.iter().map_while(|&code| way(code));
    match (ways.next(), line.has_keyword_cursor()) {
        (None, _) => Vec::new(),
        (Some(Way::Either(keys)), _) | (Some(Way::Letter(keys)), false) => vec![keys],
        (Some(Way::Letter(keys)), true) => by_way_of(TO, keys),
        (Some(Way::Keyword(key)), true) => vec![key.into()],
        (Some(Way::Keyword(key)), false) => by_way_of(THEN, key.into()),
        (Some(Way::Function(key)), _) => vec![FUNCTION, key.into()],
        (Some(Way::Graphics(first)), _) => {
            let more = ways.map_while(|way| {
                if let Way::Graphics(keys) = way {
                    Some(keys)
                } else {
                    None
                }
            });
            [GRAPHICS, first]
                .into_iter()
                .chain(more)
                .chain([GRAPHICS])
                .collect()
        }
    }
}
