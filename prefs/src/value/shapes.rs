//! Shapes: the field names of each kind of struct, written once at the head of a value.

use std::iter::zip;
use std::ptr;

use super::MAX_NAME;
use super::fault::{Fault, Result};
use super::token::{put, tag, take_tagged};

pub(super) type Shape<'a> = Vec<&'a str>;

/// The index of the shape with these names, which is added if it is new.
#[inline]
pub(super) fn index<'a>(shapes: &mut Vec<Shape<'a>>, names: &[&'a str]) -> usize {
    // The structs of one type give their names from the same addresses.
    let is_same = |(a, b): (&&str, &&str)| ptr::eq(*a, *b) || a == b;
    let has_names =
        |shape: &Shape<'_>| shape.len() == names.len() && zip(shape, names).all(is_same);
    shapes.iter().position(has_names).unwrap_or_else(|| {
        shapes.push(names.into());
        shapes.len() - 1
    })
}

/// Puts the shapes, if any, before the value in `out`.
pub(super) fn prepend(shapes: &[Shape<'_>], out: &mut Vec<u8>) -> Result {
    if !shapes.is_empty() {
        let value_len = out.len();
        put(out, &(tag::SHAPES, shapes));
        out.rotate_left(value_len);
    }
    check(shapes)
}

/// Takes the shapes, if any, off the front of a value.
pub(super) fn take<'a>(input: &mut &'a [u8]) -> Result<Vec<Shape<'a>>> {
    let shapes: Vec<_> = take_tagged(input, tag::SHAPES).unwrap_or_default();
    check(&shapes).map(|()| shapes)
}

/// A name is stored once and used many times, so its length bounds how far a value can expand.
fn check(shapes: &[Shape<'_>]) -> Result {
    if shapes.iter().flatten().any(|name| name.len() > MAX_NAME) {
        let reason = format!("a name is past the limit of {MAX_NAME} bytes");
        return Err(Fault::other(reason));
    }
    Ok(())
}
