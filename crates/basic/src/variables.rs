//! The variables area. The top three bits of a variable's first byte give its kind, and the
//! other five its first letter.

mod text;

pub use text::{LookupError, find, list};

use crate::charset::{self, INVERSE};
use crate::number::Number;

/// Follows the last variable.
pub const END: u8 = 0x80;

const STRING: u8 = 0b010;
const NUMBER: u8 = 0b011;
const NUMBER_ARRAY: u8 = 0b100;
const LONG_NAME: u8 = 0b101;
const STRING_ARRAY: u8 = 0b110;
const LOOP: u8 = 0b111;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable<'a> {
    /// Capital letters and digits, without any `$`.
    pub name: String,
    pub value: Value<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    Number(Number),
    /// A FOR variable. NEXT goes back to the first line numbered `line` or more.
    Loop {
        value: Number,
        limit: Number,
        step: Number,
        line: u16,
    },
    String(&'a [u8]),
    /// Five bytes an element, the last subscript changing fastest.
    NumberArray {
        dimensions: Vec<u16>,
        elements: &'a [u8],
    },
    StringArray {
        dimensions: Vec<u16>,
        elements: &'a [u8],
    },
}

impl Variable<'_> {
    pub fn is_string(&self) -> bool {
        matches!(self.value, Value::String(_) | Value::StringArray { .. })
    }

    /// Appends the variable as it is stored. The name must suit the kind of value.
    pub fn write(&self, area: &mut Vec<u8>) {
        let name: Vec<u8> = self.name.chars().filter_map(charset::encode).collect();
        let counted = |bytes: &[u8]| [&(bytes.len() as u16).to_le_bytes(), bytes].concat();
        let array = |dimensions: &[u16], elements: &[u8]| {
            let mut bytes = vec![dimensions.len() as u8];
            bytes.extend(dimensions.iter().flat_map(|size| size.to_le_bytes()));
            bytes.extend(elements);
            counted(&bytes)
        };
        let (kind, body) = match (&self.value, name.as_slice()) {
            (Value::Number(number), [_, middle @ .., last]) => {
                (LONG_NAME, [middle, &[last | INVERSE], &number.0].concat())
            }
            (Value::Number(number), _) => (NUMBER, number.0.to_vec()),
            (
                Value::Loop {
                    value,
                    limit,
                    step,
                    line,
                },
                _,
            ) => (
                LOOP,
                [&value.0[..], &limit.0, &step.0, &line.to_le_bytes()].concat(),
            ),
            (Value::String(codes), _) => (STRING, counted(codes)),
            (
                Value::NumberArray {
                    dimensions,
                    elements,
                },
                _,
            ) => (NUMBER_ARRAY, array(dimensions, elements)),
            (
                Value::StringArray {
                    dimensions,
                    elements,
                },
                _,
            ) => (STRING_ARRAY, array(dimensions, elements)),
        };
        area.extend(name.first().map(|letter| kind << 5 | letter & 0x1F));
        area.extend(body);
    }
}

/// Walks a variables area, up to its end marker or the first thing that is no variable.
#[derive(Clone)]
pub struct Variables<'a> {
    rest: &'a [u8],
}

impl<'a> Variables<'a> {
    pub fn new(area: &'a [u8]) -> Self {
        Self { rest: area }
    }

    /// What has not been read. After the last variable of a sound area, it starts with [`END`].
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }
}

impl<'a> Iterator for Variables<'a> {
    type Item = Variable<'a>;

    fn next(&mut self) -> Option<Variable<'a>> {
        let mut reader = Reader(self.rest);
        let variable = reader.variable()?;
        self.rest = reader.0;
        Some(variable)
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn variable(&mut self) -> Option<Variable<'a>> {
        let first = self.byte()?;
        let letter = Some(first & 0x1F | 0x20).filter(|&code| charset::is_letter(code))?;
        let mut name = vec![letter];
        let value = match first >> 5 {
            NUMBER => Value::Number(self.number()?),
            LONG_NAME => {
                while name.last()? & INVERSE == 0 {
                    name.push(
                        self.byte()
                            .filter(|code| charset::is_alphanumeric(code & !INVERSE))?,
                    );
                }
                Value::Number(self.number()?)
            }
            LOOP => Value::Loop {
                value: self.number()?,
                limit: self.number()?,
                step: self.number()?,
                line: self.word()?,
            },
            STRING => Value::String(self.counted()?),
            NUMBER_ARRAY => {
                let (dimensions, elements) = self.array(Number::SIZE)?;
                Value::NumberArray {
                    dimensions,
                    elements,
                }
            }
            STRING_ARRAY => {
                let (dimensions, elements) = self.array(1)?;
                Value::StringArray {
                    dimensions,
                    elements,
                }
            }
            _ => return None,
        };
        Some(Variable {
            name: charset::plain_text(&name),
            value,
        })
    }

    fn array(&mut self, element_size: usize) -> Option<(Vec<u16>, &'a [u8])> {
        let mut body = Reader(self.counted()?);
        let dimensions: Vec<u16> = (0..body.byte()?)
            .map(|_| body.word())
            .collect::<Option<_>>()?;
        let size =
            (dimensions.iter()).try_fold(element_size, |size, &n| size.checked_mul(n.into()))?;
        (!dimensions.is_empty() && size > 0 && size == body.0.len()).then_some((dimensions, body.0))
    }

    fn counted(&mut self) -> Option<&'a [u8]> {
        let len = usize::from(self.word()?);
        self.0.split_off(..len)
    }

    fn number(&mut self) -> Option<Number> {
        Number::read(self.0.split_off(..Number::SIZE)?)
    }

    fn word(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes([self.byte()?, self.byte()?]))
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }
}
