//! The syntax check that the ZX81 makes before it takes a line.

use crate::charset::*;
use crate::number::{Literal, Number};
use crate::token::{self, *};

/// How deep brackets and functions may nest, which is far more than a line on the screen holds.
const DEEPEST: usize = 1000;

/// What the line should have had at an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expected {
    pub index: usize,
    pub what: &'static str,
}

/// Checks a line's codes, hidden numbers included.
pub fn check(line: &[u8]) -> Result<(), Expected> {
    let mut parser = Parser {
        line,
        index: 0,
        depth: 0,
    };
    while parser.statement()? == Next::Statement {}
    match parser.peek() {
        None => Ok(()),
        Some(_) if line[parser.index] == COLON => {
            parser.fail("a new line: the ZX81 takes one statement to a line")
        }
        Some(_) => parser.fail("the end of the line"),
    }
}

#[derive(PartialEq)]
enum Next {
    Statement,
    End,
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Number,
    String,
}

struct Parser<'a> {
    line: &'a [u8],
    index: usize,
    depth: usize,
}

impl Parser<'_> {
    fn statement(&mut self) -> Result<Next, Expected> {
        let Some(command) = self.peek() else {
            return Ok(Next::End);
        };
        self.expect_where(token::is_command, "a command, such as LET or PRINT")?;
        match command {
            REM => self.index = self.line.len(),
            IF => {
                self.value(Type::Number, 0)?;
                self.expect(THEN, "THEN")?;
                return Ok(Next::Statement);
            }
            LIST | LLIST | RUN | RAND if self.peek().is_none() => {}
            LIST | LLIST | RUN | RAND | GOTO | GOSUB | PAUSE => self.value(Type::Number, 0)?,
            LOAD | SAVE => self.value(Type::String, 0)?,
            POKE | PLOT | UNPLOT => self.pair()?,
            PRINT | LPRINT => self.print_items()?,
            INPUT => _ = self.variable()?,
            LET => {
                let kind = self.variable()?;
                self.expect(EQUALS, "=")?;
                self.value(kind, 0)?;
            }
            NEXT => self.single_letter()?,
            FOR => {
                self.single_letter()?;
                self.expect(EQUALS, "=")?;
                self.value(Type::Number, 0)?;
                self.expect(TO, "TO")?;
                self.value(Type::Number, 0)?;
                if self.eat(STEP) {
                    self.value(Type::Number, 0)?;
                }
            }
            DIM => {
                self.single_letter()?;
                self.eat(DOLLAR);
                self.expect(OPEN_BRACKET, "(")?;
                self.subscripts(Type::Number)?;
            }
            _ => {}
        }
        Ok(Next::End)
    }

    fn print_items(&mut self) -> Result<(), Expected> {
        loop {
            match self.peek() {
                None | Some(COMMA | SEMICOLON) => {}
                _ if self.eat(AT) => self.pair()?,
                _ if self.eat(TAB) => self.value(Type::Number, 0)?,
                _ => _ = self.expression(0)?,
            }
            if matches!(self.peek(), None | Some(COLON)) {
                return Ok(());
            }
            self.expect_where(
                |code| code == COMMA || code == SEMICOLON,
                "; or , between items",
            )?;
        }
    }

    fn pair(&mut self) -> Result<(), Expected> {
        self.value(Type::Number, 0)?;
        self.expect(COMMA, "a comma")?;
        self.value(Type::Number, 0)
    }

    fn value(&mut self, wanted: Type, binding: u8) -> Result<(), Expected> {
        self.peek();
        let index = self.index;
        match (self.expression(binding)?, wanted) {
            (Type::Number, Type::String) => Err(Expected {
                index,
                what: "a string, not a number",
            }),
            (Type::String, Type::Number) => Err(Expected {
                index,
                what: "a number, not a string",
            }),
            _ => Ok(()),
        }
    }

    /// An expression, as far as its operators bind more tightly than `binding`.
    fn expression(&mut self, binding: u8) -> Result<Type, Expected> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return self.fail("brackets and functions nested at most 1000 deep");
        }
        let mut left = self.operand()?;
        loop {
            let (priority, right, result) = match (self.peek(), left) {
                (Some(AND), _) => (3, Type::Number, left),
                (Some(EQUALS | LESS | GREATER | LESS_OR_EQUAL..=NOT_EQUAL), _) => {
                    (5, left, Type::Number)
                }
                (Some(PLUS), _) => (6, left, left),
                (Some(OR), _) => (2, Type::Number, Type::Number),
                (Some(MINUS), _) => (6, Type::Number, Type::Number),
                (Some(STAR | SLASH), _) => (8, Type::Number, Type::Number),
                (Some(POWER), _) => (10, Type::Number, Type::Number),
                _ => break,
            };
            if priority <= binding {
                break;
            }
            if left == Type::String && right == Type::Number && result == Type::Number {
                return self.fail("+, AND or a comparison after a string");
            }
            self.index += 1;
            self.value(right, priority)?;
            left = result;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Type, Expected> {
        let code = self.peek().unwrap_or(NEWLINE);
        let function = match code {
            MINUS => Some((Type::Number, 9, Type::Number)),
            NOT => Some((Type::Number, 4, Type::Number)),
            CODE | VAL | LEN => Some((Type::String, 16, Type::Number)),
            STR | CHR => Some((Type::Number, 16, Type::String)),
            SIN..=USR => Some((Type::Number, 16, Type::Number)),
            _ => None,
        };
        if let Some((argument, binding, result)) = function {
            self.index += 1;
            return self.value(argument, binding).map(|()| result);
        }
        let kind = match code {
            _ if is_letter(code) => return self.variable(),
            _ if is_digit(code) || code == POINT => return self.number(),
            _ if self.eat(RND) || self.eat(PI) => Type::Number,
            _ if self.eat(INKEY) => Type::String,
            QUOTE => {
                let text = &self.line[self.index + 1..];
                match text.iter().position(|&code| code == QUOTE) {
                    Some(len) => self.index += len + 2,
                    None => return self.fail("a closing quote for this string"),
                }
                Type::String
            }
            _ if self.eat(OPEN_BRACKET) => {
                let kind = self.expression(0)?;
                self.expect(CLOSE_BRACKET, ")")?;
                kind
            }
            _ => return self.fail("a value"),
        };
        self.slices(kind)
    }

    fn number(&mut self) -> Result<Type, Expected> {
        let rest = &self.line[self.index..];
        let len = rest
            .iter()
            .position(|&code| code == NUMBER)
            .unwrap_or(rest.len());
        let text = rest[..len].iter().copied().filter(|&code| code != SPACE);
        let is_whole =
            Literal::scan(text.clone()).is_some_and(|literal| literal.len == text.count());
        if !is_whole || len + Number::SIZE >= rest.len() {
            return self.fail("a number");
        }
        self.index += len + 1 + Number::SIZE;
        Ok(Type::Number)
    }

    fn variable(&mut self) -> Result<Type, Expected> {
        self.expect_where(is_letter, "a variable")?;
        if self.peek().is_some_and(is_alphanumeric) {
            let index = self.index - 1;
            while self.peek().is_some_and(is_alphanumeric) {
                self.index += 1;
            }
            return match self.peek() {
                Some(DOLLAR | OPEN_BRACKET) => Err(Expected {
                    index,
                    what: "a function, or a one-letter name for a string or array",
                }),
                _ => Ok(Type::Number),
            };
        }
        let kind = if self.eat(DOLLAR) {
            Type::String
        } else {
            Type::Number
        };
        if self.eat(OPEN_BRACKET) {
            self.subscripts(kind)?;
        }
        self.slices(kind)
    }

    /// What follows an opening bracket. A string's subscripts may end with a slice.
    fn subscripts(&mut self, kind: Type) -> Result<(), Expected> {
        loop {
            if kind == Type::String && matches!(self.peek(), Some(TO | CLOSE_BRACKET)) {
                break;
            }
            self.value(Type::Number, 0)?;
            if !self.eat(COMMA) {
                break;
            }
        }
        self.close(kind)
    }

    fn slices(&mut self, kind: Type) -> Result<Type, Expected> {
        while kind == Type::String && self.eat(OPEN_BRACKET) {
            if !matches!(self.peek(), Some(TO | CLOSE_BRACKET)) {
                self.value(Type::Number, 0)?;
            }
            self.close(kind)?;
        }
        Ok(kind)
    }

    fn close(&mut self, kind: Type) -> Result<(), Expected> {
        if kind == Type::String && self.eat(TO) && self.peek() != Some(CLOSE_BRACKET) {
            self.value(Type::Number, 0)?;
        }
        self.expect(CLOSE_BRACKET, ")")
    }

    fn single_letter(&mut self) -> Result<(), Expected> {
        self.expect_where(is_letter, "a variable")?;
        match self.peek() {
            Some(code) if is_alphanumeric(code) => self.fail("a name of one letter"),
            _ => Ok(()),
        }
    }

    /// The next code that is not a space.
    fn peek(&mut self) -> Option<u8> {
        while *self.line.get(self.index)? == SPACE {
            self.index += 1;
        }
        Some(self.line[self.index])
    }

    fn eat(&mut self, wanted: u8) -> bool {
        self.expect(wanted, "").is_ok()
    }

    fn expect(&mut self, wanted: u8, what: &'static str) -> Result<(), Expected> {
        self.expect_where(|code| code == wanted, what)
    }

    fn expect_where(
        &mut self,
        wanted: impl Fn(u8) -> bool,
        what: &'static str,
    ) -> Result<(), Expected> {
        if !self.peek().is_some_and(wanted) {
            return self.fail(what);
        }
        self.index += 1;
        Ok(())
    }

    fn fail<T>(&self, what: &'static str) -> Result<T, Expected> {
        Err(Expected {
            index: self.index,
            what,
        })
    }
}
