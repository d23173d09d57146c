//! Windows: a `.reg` file, as `reg export` and the Registry Editor write it.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_8, UTF_16LE};
use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::string_or_bytes;
use crate::Error;
use crate::import::{Batch, refuse};
use crate::value::Token;

const HEADER: &str = "Windows Registry Editor Version 5.00";

/// The values of all sections go into one batch.
pub(super) fn read(text: &str) -> Result<Batch, Error> {
    let text = text.replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(';'));
    let first = lines.next().map_or("", |(_, line)| line);
    let header = first.split_whitespace().collect::<Vec<_>>().join(" ");
    if !header.eq_ignore_ascii_case(HEADER) && !header.eq_ignore_ascii_case("REGEDIT4") {
        let start = format!("it starts with `{first:.60}`, not with XML or `{HEADER}`");
        return Err(refuse(format!("the file is not Unity's: {start}")));
    }
    let mut batch = Batch::default();
    while let Some((number, line)) = lines.next() {
        if line.starts_with('[') && line.ends_with(']') {
            continue;
        }
        let refuse = |reason: &str| refuse(format!("line {number}: {reason}"));
        let mut line = line.to_owned();
        while line.ends_with('\\') {
            line.pop();
            let cut = || refuse("the file ends inside this value");
            line += lines.next().ok_or_else(cut)?.1;
        }
        add(&mut batch, &line).map_err(|reason| refuse(&reason))?;
    }
    Ok(batch)
}

fn add(batch: &mut Batch, line: &str) -> Result<(), String> {
    // A section's unnamed value is never Unity's.
    if line.starts_with('@') {
        return Ok(());
    }
    let assignment = quoted(line)
        .and_then(|(name, rest)| Some((name, rest.trim_start().strip_prefix('=')?.trim_start())));
    let (name, data) = assignment.ok_or("expected a [section] or \"name\"=value")?;
    let value = value(data).map_err(|reason| format!("{name:?} {reason}"))?;
    batch.add(&key(&name), value)
}

/// The string that `text` starts with, and what follows it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut chars = text.strip_prefix('"')?.chars();
    let mut string = String::new();
    loop {
        match chars.next()? {
            '"' => return Some((string, chars.as_str())),
            '\\' => string.push(chars.next().filter(|c| matches!(c, '\\' | '"'))?),
            c => string.push(c),
        }
    }
}

fn value(data: &str) -> Result<Vec<u8>, &'static str> {
    if data.starts_with('"') {
        let whole = quoted(data).filter(|(_, rest)| rest.is_empty());
        let (text, _) = whole.ok_or("is a string with a stray backslash or quote")?;
        return Ok(Token::Str(&text).encoded());
    }
    let (kind, digits) = data.split_once(':').ok_or("has no type")?;
    let kind = kind.trim_end().to_ascii_lowercase();
    if kind == "dword" {
        let n = hex(digits, 8).ok_or("is not a dword of eight hex digits")?;
        return Ok(Token::Int(n.cast_signed().into()).encoded());
    }
    let byte = |digits| hex(digits, 2).map(|byte| byte as u8);
    let bytes: Option<Vec<u8>> = digits.split_terminator(',').map(byte).collect();
    let bytes = bytes.ok_or("has a byte that is not hex")?;
    let (four, eight) = (bytes[..].try_into(), bytes[..].try_into());
    let text = UTF_16LE.decode_without_bom_handling_and_without_replacement(&bytes);
    let token = match (&*kind, four, eight) {
        ("hex" | "hex(3)", ..) => match &bytes[..] {
            [text @ .., 0] | text @ [] => string_or_bytes(text),
            _ => return Err("is a string that does not end in 00: is the file cut short?"),
        },
        ("hex(4)", _, Ok(eight)) => Token::F64(f64::from_le_bytes(eight)),
        ("hex(4)", Ok(four), _) => Token::Int(i32::from_le_bytes(four).into()),
        ("hex(b)", _, Ok(eight)) => Token::Int(i64::from_le_bytes(eight)),
        ("hex(4)" | "hex(b)", ..) => return Err("is a number that does not have eight bytes"),
        ("hex(1)" | "hex(2)", ..) => {
            Token::Str(text.as_ref().ok_or("is not UTF-16")?.trim_end_matches('\0'))
        }
        _ => return Err("has a type that Unity does not write"),
    };
    Ok(token.encoded())
}

fn hex(digits: &str, most: usize) -> Option<u32> {
    let digits = Some(digits.trim()).filter(|digits| digits.len() <= most)?;
    u32::from_str_radix(digits, 16).ok()
}

/// A value's name without Unity's `_h` and hash.
///
/// Windows may have taken the UTF-8 of a key for the player's code page. The hash is of the true
/// bytes, so it tells when that can be undone.
fn key(name: &str) -> String {
    let (key, hash) = name.rsplit_once("_h").unwrap_or_default();
    let Ok(hash) = hash.parse::<u32>() else {
        return name.into();
    };
    let single_byte = [WINDOWS_1252, WINDOWS_1251, WINDOWS_1250];
    let multi_byte = [GBK, SHIFT_JIS, EUC_KR, BIG5];
    let mut pages = [UTF_8].into_iter().chain(single_byte).chain(multi_byte);
    let restored = pages.find_map(|page| {
        let bytes = page.encode(key).0;
        let step = |hash: u32, byte| hash.wrapping_mul(33) ^ byte;
        let hashed = |widen: fn(u8) -> u32| bytes.iter().copied().map(widen).fold(5381, step);
        // C leaves it open whether a `char` has a sign.
        let matches = [hashed(u32::from), hashed(|byte| byte as i8 as u32)].contains(&hash);
        matches.then(|| String::from_utf8(bytes.into_owned()).ok())?
    });
    restored.unwrap_or_else(|| key.into())
}
