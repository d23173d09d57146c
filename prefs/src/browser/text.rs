//! `localStorage` holds only text. So what follows the prefix `sortie-prefs 2 ` is kept in base64.
//!
//! Anything else passes as it is, so that the copy of a damaged item has the same text.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::bytes::Prefix;

pub(super) fn from_bytes(bytes: &[u8]) -> String {
    // Sound prefs are never plain text: a checksum of 0, or a value's tag, is a control character.
    let is_plain_text = !bytes.iter().any(u8::is_ascii_control);
    match Prefix::of(bytes) {
        Some(prefix) if !is_plain_text => {
            let (prefix, body) = bytes.split_at(prefix.len);
            let mut text = String::from_utf8_lossy(prefix).into_owned();
            BASE64_STANDARD.encode_string(body, &mut text);
            text
        }
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}

pub(super) fn to_bytes(text: String) -> Vec<u8> {
    let text = text.into_bytes();
    let Some(prefix) = Prefix::of(&text) else {
        return text;
    };
    let (prefix, base64) = text.split_at(prefix.len);
    match BASE64_STANDARD.decode(base64) {
        Ok(body) => [prefix, &body].concat(),
        Err(_) => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Error, Prefs};

    const VERSION_1: &str = "sortie-prefs 1 2y5dqQFuAgQC";

    fn open(text: &str) -> Result<Prefs, Error> {
        Prefs::from_bytes(to_bytes(text.into()))
    }

    #[test]
    fn the_first_format_opens_and_is_still_written_for_small_scalars() {
        let prefs = open(VERSION_1).unwrap();
        assert_eq!(prefs.get("n"), Some(1));
        assert_eq!(from_bytes(&prefs.to_bytes().unwrap()), VERSION_1);
    }

    #[test]
    fn the_second_format_keeps_the_prefix() {
        let mut prefs = Prefs::in_memory();
        prefs.store("range", &(1..2)).unwrap();
        let text = from_bytes(&prefs.to_bytes().unwrap());
        assert_eq!(
            text,
            "sortie-prefs 2 NICR4gVyYW5nZRMVAQIFc3RhcnQDZW5kEAAEAgQE"
        );
        assert_eq!(open(&text).unwrap().load("range").unwrap(), Some(1..2));
    }

    #[test]
    fn other_texts_are_named_and_are_copied_unchanged() {
        let wrong_checksum = "sortie-prefs 1 AAAAAAFuAgQC";
        let cut_short = "sortie-prefs 1 2y5dqQFuA";
        for text in [wrong_checksum, cut_short] {
            assert!(matches!(open(text), Err(Error::Damaged { .. })));
        }
        assert!(matches!(
            open("sortie-prefs 3 "),
            Err(Error::NewerFormat { version: 3, .. })
        ));
        assert!(matches!(open("{}"), Err(Error::NotPrefs { .. })));

        for text in [wrong_checksum, cut_short, "{}", "sortie-prefs 1 AAAAAA=="] {
            assert_eq!(from_bytes(&to_bytes(text.into())), text);
        }
    }
}
