//! Windows: a `.reg` file, as `reg export` and the Registry Editor write it.
//!
//! ```text
//! Windows Registry Editor Version 5.00
//!
//! [HKEY_CURRENT_USER\Software\Studio\Game]
//! "name"=dword:00000003
//! "other name"=hex:41,64,\
//!   61,00
//! ```

use encoding_rs::UTF_16LE;

use super::reg_key;
use super::string::encode_string;
use crate::Error;
use crate::import::{Batch, refuse, refuse_line};
use crate::value::Token;

const HEADER: &str = "Windows Registry Editor Version 5.00";
const OLD_HEADER: &str = "REGEDIT4";

const BAD_NUMBER: &str = "is a number that does not have eight bytes";

/// An encoded value, or the end of a sentence that says why the value is refused.
type Encoded = Result<Vec<u8>, &'static str>;

/// A line that is not blank and not a comment.
struct Line<'a> {
    number: usize,
    text: &'a str,
}

/// The values of all sections go into one batch.
pub(super) fn read(text: &str) -> Result<Batch, Error> {
    let text = text.replace("\r\n", "\n");
    let mut lines = lines(&text);

    let first_line = lines.next().map_or("", |line| line.text);
    check_header(first_line)?;

    let mut batch = Batch::default();
    while let Some(line) = lines.next() {
        let is_section = line.text.starts_with('[') && line.text.ends_with(']');
        if is_section {
            continue;
        }
        let Some(assignment) = join_continued(line.text, &mut lines) else {
            return Err(refuse_line(line.number, "the file ends inside this value"));
        };
        add_assignment(&mut batch, &assignment)
            .map_err(|reason| refuse_line(line.number, reason))?;
    }
    Ok(batch)
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.split(['\n', '\r'])
        .enumerate()
        .map(|(index, line)| Line {
            number: index + 1,
            text: line.trim(),
        })
        .filter(|line| !line.text.is_empty() && !line.text.starts_with(';'))
}

fn check_header(first_line: &str) -> Result<(), Error> {
    let words: Vec<&str> = first_line.split_whitespace().collect();
    let header = words.join(" ");
    if header.eq_ignore_ascii_case(HEADER) || header.eq_ignore_ascii_case(OLD_HEADER) {
        return Ok(());
    }
    Err(refuse(format!(
        "the file is not Unity's: it starts with `{first_line:.60}`, not with XML or `{HEADER}`"
    )))
}

/// A line that ends with a backslash goes on in the next. `None` if there is no next.
fn join_continued<'a>(first: &str, lines: &mut impl Iterator<Item = Line<'a>>) -> Option<String> {
    let mut joined = first.to_owned();
    while joined.ends_with('\\') {
        joined.pop();
        let next = lines.next()?;
        joined.push_str(next.text);
    }
    Some(joined)
}

/// Adds the key and value of a `"name"=data`.
fn add_assignment(batch: &mut Batch, assignment: &str) -> Result<(), String> {
    // A section's unnamed value is never Unity's.
    if assignment.starts_with('@') {
        return Ok(());
    }
    let Some((name, data)) = split_assignment(assignment) else {
        return Err("expected a [section] or \"name\"=value".into());
    };
    let value = encode_data(data).map_err(|reason| format!("{name:?} {reason}"))?;
    batch.add(&reg_key::from_name(&name), value)
}

/// The name and the data.
fn split_assignment(assignment: &str) -> Option<(String, &str)> {
    let (name, rest) = split_quoted(assignment)?;
    let data = rest.trim_start().strip_prefix('=')?;
    Some((name, data.trim_start()))
}

/// The quoted string that `text` starts with, and what follows it.
fn split_quoted(text: &str) -> Option<(String, &str)> {
    let mut characters = text.strip_prefix('"')?.chars();
    let mut string = String::new();
    loop {
        match characters.next()? {
            '"' => return Some((string, characters.as_str())),
            '\\' => match characters.next()? {
                escaped @ ('\\' | '"') => string.push(escaped),
                _ => return None,
            },
            character => string.push(character),
        }
    }
}

/// `data` is a quoted string, or a type, a colon and hex digits.
fn encode_data(data: &str) -> Encoded {
    if data.starts_with('"') {
        let Some((text, "")) = split_quoted(data) else {
            return Err("is a string with a stray backslash or quote");
        };
        return Ok(Token::Str(&text).encoded());
    }

    let (kind, digits) = data.split_once(':').ok_or("has no type")?;
    let kind = kind.trim_end().to_ascii_lowercase();
    if kind == "dword" {
        let bits = parse_hex(digits, 8).ok_or("is not a dword of eight hex digits")?;
        let number = bits.cast_signed();
        return Ok(Token::Int(number.into()).encoded());
    }

    // The number in brackets is the registry's type.
    let bytes = parse_hex_bytes(digits).ok_or("has a byte that is not hex")?;
    match kind.as_str() {
        "hex" | "hex(3)" => encode_binary(&bytes),
        "hex(4)" => encode_dword(&bytes),
        "hex(b)" => encode_qword(&bytes),
        "hex(1)" | "hex(2)" => encode_utf16(&bytes),
        _ => Err("has a type that Unity does not write"),
    }
}

/// Unity writes a string as binary data that ends in a zero.
fn encode_binary(bytes: &[u8]) -> Encoded {
    match bytes {
        [] => Ok(encode_string(bytes)),
        [text @ .., 0] => Ok(encode_string(text)),
        _ => Err("is a string that does not end in 00: is the file cut short?"),
    }
}

/// Unity writes a float as a dword that has eight bytes instead of four.
fn encode_dword(bytes: &[u8]) -> Encoded {
    if let Ok(eight) = bytes.try_into() {
        return Ok(Token::F64(f64::from_le_bytes(eight)).encoded());
    }
    let four = bytes.try_into().map_err(|_| BAD_NUMBER)?;
    let number = i32::from_le_bytes(four);
    Ok(Token::Int(number.into()).encoded())
}

fn encode_qword(bytes: &[u8]) -> Encoded {
    let eight = bytes.try_into().map_err(|_| BAD_NUMBER)?;
    Ok(Token::Int(i64::from_le_bytes(eight)).encoded())
}

fn encode_utf16(bytes: &[u8]) -> Encoded {
    let text = UTF_16LE
        .decode_without_bom_handling_and_without_replacement(bytes)
        .ok_or("is not UTF-16")?;
    Ok(Token::Str(text.trim_end_matches('\0')).encoded())
}

/// Parses a list such as `41,64,61,00`.
fn parse_hex_bytes(list: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for digits in list.split_terminator(',') {
        let byte = parse_hex(digits, 2)?;
        bytes.push(byte as u8);
    }
    Some(bytes)
}

fn parse_hex(digits: &str, max_digits: usize) -> Option<u32> {
    let digits = digits.trim();
    if digits.len() > max_digits {
        return None;
    }
    u32::from_str_radix(digits, 16).ok()
}
