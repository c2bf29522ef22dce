//! From an image to a listing's text.

use super::directive::Directive;
use super::statement::{self, Labels};
use super::tokenise::HIGHEST_TYPED;
use crate::charset::{self, NUMBER, SPACE};
use crate::image::{Display, HEADER_LEN, Image, Line, offset_of};
use crate::number::{Literal, Number};
use crate::sysvars::{CDFLAG, MEMBOT, NXTLIN, PRBUFF, VERSN};
use crate::words::{self, Names, Place};
use crate::{notation, syntax, token, variables};

/// How many codes of a line are put in hexadecimal one by one before all are.
const MOST_REPAIRS: usize = 24;

/// The lines, and where the program starts itself. A damaged image lists as far as it can.
pub fn list(image: &[u8]) -> String {
    let image = Image::new(image);
    let is_beyond_lines = offset_of(image.word(NXTLIN)) >= Some(image.program_range().end);
    match has_odd_start(image) {
        false => list_lines(image),
        true if is_beyond_lines || !image.is_laid_out() => export(image.bytes()),
        true => list_lines(image) + &system(image),
    }
}

/// As [`list`], followed by whatever else the program needs in order to run as it did:
/// its variables, its screen and its system variables.
pub fn export(image: &[u8]) -> String {
    let image = Image::new(image);
    let mut text = list_lines(image);
    let mut printer_buffer = (PRBUFF..MEMBOT - 1).filter_map(|address| image.byte(address));
    let mut needs_system = image.byte(VERSN) != Some(0) || printer_buffer.any(|byte| byte != SPACE);
    // Any other program begins with RUN, which clears the screen and the variables.
    if image.starts_itself() || image.has_variables() || !image.is_laid_out() {
        let other_len = HEADER_LEN + image.program().len() + image.variable_bytes().len();
        let blank = [Display::Automatic, Display::Full, Display::Collapsed]
            .into_iter()
            .find(|blank| image.is_laid_out() && blank.bytes(other_len) == image.display_file());
        let is_fast = image.byte(CDFLAG).is_some_and(|flags| flags & 0x40 == 0);
        needs_system |= blank.is_none() || is_fast || has_odd_start(image);
        if blank != Some(Display::Automatic) {
            let display = blank.unwrap_or_else(|| Display::Bytes(image.display_file().to_vec()));
            text += &Directive::Display(display).to_string();
        }
    }
    if image.variable_bytes() != [variables::END] || !image.is_laid_out() {
        text += &Directive::Variables(image.variable_bytes().to_vec()).to_string();
    }
    if needs_system {
        text += &system(image);
    }
    text
}

/// One line with its number, as a debugger shows it.
pub fn list_line(line: &Line) -> String {
    line_text(line, &Names::of_lines([*line].into_iter()))
}

fn system(image: Image) -> String {
    let header = image.bytes().get(..HEADER_LEN);
    header
        .map(|bytes| Directive::System(bytes.to_vec()).to_string())
        .unwrap_or_default()
}

/// The start line, if its number alone says which line it is.
fn plain_start(image: Image) -> Option<u16> {
    let number = image.start_line()?;
    let first = image.lines().find(|line| line.number == number)?;
    (Some(first.offset) == offset_of(image.word(NXTLIN))).then_some(number)
}

fn has_odd_start(image: Image) -> bool {
    image.starts_itself() && plain_start(image).is_none()
}

fn list_lines(image: Image) -> String {
    let mut walk = image.lines();
    let lines: Vec<Line> = walk.by_ref().collect();
    let names = Names::of_lines(lines.iter().copied());
    let could_be_typed = |line: &Line| {
        line.number <= HIGHEST_TYPED && !line.text.is_empty() && syntax::check(line.text).is_ok()
    };
    let is_regular =
        lines.is_sorted_by(|a, b| a.number < b.number) && lines.iter().all(could_be_typed);

    let mut text = String::new();
    text.extend(plain_start(image).map(|line| Directive::Start(line).to_string()));
    text.extend((!is_regular).then(|| Directive::Verbatim.to_string()));
    for line in &lines {
        text.extend(
            (!line.has_true_length()).then(|| Directive::Length(line.declared_len).to_string()),
        );
        text.extend((!line.has_newline).then(|| Directive::NoNewline.to_string()));
        text += &line_text(line, &names);
        text.push('\n');
    }
    text + &Directive::Tail(walk.rest().to_vec()).to_string()
}

/// The most readable text that reads back as the same codes. The tokeniser is the judge: a code
/// that it would take another way is put in hexadecimal, and the line is tried again.
fn line_text(line: &Line, names: &Names) -> String {
    let mut forms = natural_forms(line.text);
    let mut text = render(line.text, &forms);
    for repairs in 0..=MOST_REPAIRS {
        let Some(wrong) = first_misread(&text, line.text, names) else {
            break;
        };
        let suspects = &mut forms[..line.text.len().min(wrong + 1)];
        match suspects.iter_mut().rfind(|form| **form != Form::Hex) {
            Some(form) if repairs < MOST_REPAIRS => *form = Form::Hex,
            _ => forms.fill(Form::Hex),
        }
        text = render(line.text, &forms);
    }
    format!("{} {text}", line.number).trim_end().into()
}

/// The index of the first code that the text does not give back.
fn first_misread(text: &str, codes: &[u8], names: &Names) -> Option<usize> {
    let Ok(symbols) = statement::encode(text, &Labels::new(), names) else {
        return Some(codes.len());
    };
    let read = statement::codes(&symbols);
    (read != codes).then(|| read.iter().zip(codes).take_while(|(a, b)| a == b).count())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Character,
    Keyword,
    Hex,
    /// Left for the tokeniser to work out, as a number's hidden bytes are.
    Implied,
}

fn natural_forms(codes: &[u8]) -> Vec<Form> {
    let mut forms = Vec::with_capacity(codes.len());
    for (index, (place, code)) in words::places(codes).enumerate() {
        if index < forms.len() {
            continue;
        }
        let starts_number = matches!(place, Place::Value | Place::Variable | Place::Operator);
        let literal = Literal::scan(codes[index..].iter().copied().take(if starts_number {
            usize::MAX
        } else {
            0
        }));
        if let Some(Literal { len, .. }) = literal {
            let (digits, after) = codes[index..].split_at(len);
            let hidden = after.strip_prefix(&[NUMBER]);
            let is_marked = after.iter().find(|&&code| code != SPACE) == Some(&NUMBER);
            forms.resize(
                index + len,
                if is_marked {
                    Form::Character
                } else {
                    Form::Hex
                },
            );
            if hidden
                .and_then(Number::read)
                .is_some_and(|number| Number::from_literal(digits) == Some(number))
            {
                forms.resize(forms.len() + 1 + Number::SIZE, Form::Implied);
            }
            continue;
        }
        forms.push(match place {
            Place::Hidden(_) => Form::Hex,
            _ if !place.is_code() => Form::Character,
            Place::Statement if charset::is_digit(code) => Form::Hex,
            _ if code == SPACE => Form::Hex,
            _ if code != token::QUOTE_IMAGE && token::spelling(code).is_some() => Form::Keyword,
            _ => Form::Character,
        });
    }
    forms
}

fn render(codes: &[u8], forms: &[Form]) -> String {
    let mut text = String::with_capacity(codes.len() * 2);
    let mut wants_space = false;
    for (index, (&code, &form)) in codes.iter().zip(forms).enumerate() {
        let spelling = token::spelling(code).filter(|_| form == Form::Keyword);
        let leads_with_space = spelling.is_some() && token::has_space_before(code) && index > 0;
        if form != Form::Implied && (wants_space || leads_with_space) {
            text.push(' ');
        }
        wants_space = spelling.is_some() && token::has_space_after(code);
        let start = text.len();
        match (form, spelling) {
            (_, Some(spelling)) => text.push_str(spelling),
            (Form::Hex, _) => notation::write_hex(code, &mut text),
            (Form::Implied, _) => {}
            _ => notation::write(code, &mut text),
        }
        // A space at the end of a line would not survive an editor.
        if index + 1 == codes.len() && text.ends_with(' ') {
            text.truncate(start);
            notation::write_hex(code, &mut text);
        }
    }
    text
}
