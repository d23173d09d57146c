//! A whole value that is a list of integers from 0 to 255, which is how serde sees a `Vec<u8>`.
//!
//! It is stored with one byte for each element, and no tags. So it is short, and `get` can lend it
//! as a `&[u8]`.

use super::tag;
use super::token::Token;
use super::wire::take_tagged;

/// The byte that an encoded element stands for, if it is an integer from 0 to 255.
pub(super) fn as_byte(mut element: &[u8]) -> Option<u8> {
    let number: i64 = take_tagged(&mut element, tag::INT)?;
    u8::try_from(number).ok()
}

/// Appends each byte as an element of an ordinary list.
pub(super) fn write_as_integers(bytes: &[u8], out: &mut Vec<u8>) {
    for &byte in bytes {
        Token::Int(byte.into()).write(out);
    }
}

/// The same value as an ordinary list. `None` if it is not a byte list.
pub(super) fn to_ordinary_list(mut value: &[u8]) -> Option<Vec<u8>> {
    let bytes: &[u8] = take_tagged(&mut value, tag::BYTE_LIST)?;
    let mut list = Token::List(bytes.len()).encoded();
    write_as_integers(bytes, &mut list);
    Some(list)
}
