//! Unity's strings, which need not be text.

use crate::value::Token;

/// Some games keep binary data in a string. That is imported as bytes, so none of it is lost.
pub(super) fn encode_string(bytes: &[u8]) -> Vec<u8> {
    match str::from_utf8(bytes) {
        Ok(text) => Token::Str(text).encoded(),
        Err(_) => Token::Bytes(bytes).encoded(),
    }
}
