//! From a file's bytes to its text, by XML's rule: the byte order mark, the declaration, or UTF-8.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::error::{Result, SceneError};

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    // A byte order mark overrules the declaration.
    let (text, encoding, is_malformed) = declared_encoding(bytes)?.decode(bytes);

    let starts_with_zero = text.chars().take(2).any(|character| character == '\0');
    if starts_with_zero {
        let name = "UTF-32, or UTF-16 without a byte order mark";
        return Err(SceneError::Encoding(name.into()));
    }
    if is_malformed {
        let before_fault = text.split(char::REPLACEMENT_CHARACTER).next();
        return Err(SceneError::Invalid {
            line: last_line(before_fault.unwrap_or_default()),
            cause: format!("the text is not {}: save it as UTF-8", encoding.name()),
        });
    }
    Ok(text)
}

/// The number of the line on which `text` ends.
pub(super) fn last_line(text: &str) -> u32 {
    u32::try_from(text.split('\n').count()).unwrap_or(u32::MAX)
}

/// The encoding that the XML declaration names, or UTF-8 if it names none.
fn declared_encoding(bytes: &[u8]) -> Result<&'static Encoding> {
    let Some(label) = declared_label(bytes) else {
        return Ok(UTF_8);
    };
    let Some(encoding) = Encoding::for_label_no_replacement(label) else {
        return Err(SceneError::Encoding(label.escape_ascii().to_string()));
    };
    // C#'s `StringWriter` declares UTF-16, and its text is then saved as UTF-8. A declaration that
    // could be read byte by byte is not in UTF-16, so `output_encoding` turns that into UTF-8.
    Ok(encoding.output_encoding())
}

/// The `GB2312` in `<?xml version="1.0" encoding="GB2312"?>`.
fn declared_label(bytes: &[u8]) -> Option<&[u8]> {
    let rest = bytes.strip_prefix(b"<?xml")?;
    let declaration = rest.split(|&byte| byte == b'>').next()?;

    // Between the quotes, names and values take turns.
    let parts = declaration.split(|byte| matches!(byte, b'"' | b'\''));
    let mut from_name = parts.skip_while(|part| !part.trim_ascii_start().starts_with(b"encoding"));
    from_name.nth(1)
}
