//! Appends numbers and strings to a buffer, and takes them off the front of a slice.
//!
//! The encoding is postcard's. An integer is a *varint*: seven bits to a byte, the lowest first.

use std::io::Write;

use serde::{Deserialize, Serialize};

/// The bit that is set in every byte of a varint but its last. A number below this is one byte.
pub(crate) const VARINT_CONTINUES: u8 = 0x80;

/// Appends bytes to a `Vec` or a `SmallVec`.
pub(super) fn append(out: &mut impl Write, bytes: &[u8]) {
    out.write_all(bytes).expect("writing to memory");
}

/// Appends a value, in postcard's encoding, to a `Vec` or a `SmallVec`.
#[inline]
pub(crate) fn put<T: Serialize + ?Sized>(out: &mut impl Write, value: &T) {
    postcard::to_io(value, out).expect("writing plain data to memory");
}

/// Appends a tag and a varint.
///
/// Short varints are written by hand. postcard calls `memcpy` once for the tag and once for the
/// number, which would slow `store` by half.
#[inline(always)]
#[expect(clippy::inline_always, reason = "the row prefs/store needs it")]
pub(super) fn put_tagged_varint(out: &mut impl Write, tag: u8, number: u64) {
    let low = number as u8;
    let middle = (number >> 7) as u8;
    let high = (number >> 14) as u8;

    if number < 1 << 7 {
        append(out, &[tag, low]);
    } else if number < 1 << 14 {
        append(out, &[tag, low | VARINT_CONTINUES, middle]);
    } else if number < 1 << 21 {
        let bytes = [tag, low | VARINT_CONTINUES, middle | VARINT_CONTINUES, high];
        append(out, &bytes);
    } else {
        put(out, &(tag, number));
    }
}

/// Appends a tag, the length of `bytes`, and `bytes`.
#[inline]
pub(super) fn put_tagged_bytes(out: &mut impl Write, tag: u8, bytes: &[u8]) {
    put_tagged_varint(out, tag, bytes.len() as u64);
    append(out, bytes);
}

/// Takes a `T` off the front. If the input does not start with one, it stays as it was.
#[inline]
pub(crate) fn take<'a, T: Deserialize<'a>>(input: &mut &'a [u8]) -> Option<T> {
    let mut deserializer = postcard::Deserializer::from_bytes(input);
    let value = T::deserialize(&mut deserializer).ok()?;
    *input = deserializer.finalize().ok()?;
    Some(value)
}

/// Takes `tag` and the `T` that follows it, if they come next.
#[inline]
pub(crate) fn take_tagged<'a, T: Deserialize<'a>>(input: &mut &'a [u8], tag: u8) -> Option<T> {
    let mut rest = input.strip_prefix(&[tag])?;
    let value = take(&mut rest)?;
    *input = rest;
    Some(value)
}

/// Takes `tag` if it comes next, and tells whether it did.
#[inline]
pub(super) fn take_tag(input: &mut &[u8], tag: u8) -> bool {
    let Some(rest) = input.strip_prefix(&[tag]) else {
        return false;
    };
    *input = rest;
    true
}

/// Takes the number of values in a list or a map.
///
/// Every value takes a byte or more, so a count above the number of bytes that are left is false.
/// It is refused here, before anyone allocates by it.
pub(super) fn take_count(input: &mut &[u8]) -> Option<usize> {
    let count: usize = take(input)?;
    if count > input.len() {
        return None;
    }
    Some(count)
}
