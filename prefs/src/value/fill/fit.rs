//! Tells whether a type kept all the fields that it was given.
//!
//! Some types drop fields and report no error. A flattened `Option` that misses one field becomes
//! `None`, and an untagged enum becomes a smaller variant. To notice that, the loaded value is
//! encoded again and compared.

use std::iter::zip;

use hashbrown::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::value::decode::decode;
use crate::value::encode::encode;
use crate::value::fault::Result;
use crate::value::node::{Node, Tree};
use crate::value::tag;

/// How well a value that loaded without an error fits its type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fit {
    /// It has every field that it was expected to have.
    Whole,
    DropsFields,
}

/// Decodes `encoded`, and tells whether the result has every field that `expected` has.
pub(super) fn decode_and_check<T>(encoded: Node<'_>, expected: Node<'_>) -> Result<(T, Fit)>
where
    T: DeserializeOwned + Serialize,
{
    let decoded = decode(encoded)?;
    if decoded.may_drop_fields && !has_fields_of(&decoded.value, expected) {
        return Ok((decoded.value, Fit::DropsFields));
    }
    Ok((decoded.value, Fit::Whole))
}

fn has_fields_of(value: &impl Serialize, expected: Node<'_>) -> bool {
    let Ok(encoded) = encode(value, 0, Vec::new()) else {
        return false;
    };
    let Ok(tree) = Tree::parse(&encoded) else {
        return false;
    };
    keeps_fields(expected, tree.root())
}

/// Whether every field in `old`, through nested structs and tuples, is also in `new`.
fn keeps_fields(old: Node<'_>, new: Node<'_>) -> bool {
    let (Some(old_tag), Some(new_tag)) = (old.tag(), new.tag()) else {
        return false;
    };
    if tag::is_list_or_tuple(old_tag) && new_tag == tag::TUPLE {
        return tuple_keeps_fields(old, new);
    }
    if tag::is_struct_or_map(old_tag) && new_tag != tag::MAP {
        return struct_keeps_fields(old, new);
    }
    true
}

fn tuple_keeps_fields(old: Node<'_>, new: Node<'_>) -> bool {
    let (Some(old_elements), Some(new_elements)) = (old.children(), new.children()) else {
        return false;
    };
    zip(old_elements, new_elements).all(|(old, new)| keeps_fields(old, new))
}

fn struct_keeps_fields(old: Node<'_>, new: Node<'_>) -> bool {
    let (Some(old_fields), Some(new_fields)) = (old.fields(), new.fields()) else {
        return false;
    };
    let new_values: HashMap<&str, Node<'_>> = new_fields
        .iter()
        .map(|field| (field.name, field.value))
        .collect();

    let mut written = old_fields.iter().filter(|field| !field.is_skipped());
    written.all(|old_field| match new_values.get(old_field.name) {
        Some(&new_value) => keeps_fields(old_field.value, new_value),
        None => false,
    })
}
