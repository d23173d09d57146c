//! Finds, for each stored part of a collection, the part that the type wrote for it.
//!
//! The order is not enough to go by: a `HashMap` or a `HashSet` is written in another order each time.

use std::hash::Hash;
use std::iter::zip;

use hashbrown::{HashMap, HashSet};

use crate::value::node::{Field, Node};
use crate::value::tag;
use crate::value::token::Token;

/// How much of two values is read to tell how alike they are.
const SAMPLE_TOKENS: usize = 32;
/// How many new fields are tried as the new name of an old one.
const MAX_CANDIDATES: usize = 64;

/// For each stored key, the position of an equal one among `written`. No position is given twice.
pub(super) fn by_key<K: Hash + Eq>(stored: &[K], written: &[K]) -> Vec<Option<usize>> {
    if stored == written {
        return (0..stored.len()).map(Some).collect();
    }

    // The positions of one key form a linked list, in their order.
    let mut first_position = HashMap::with_capacity(written.len());
    let mut next_position = vec![None; written.len()];
    for (position, key) in written.iter().enumerate().rev() {
        let later = first_position.insert(key, Some(position));
        next_position[position] = later.flatten();
    }

    let mut pairs = Vec::with_capacity(stored.len());
    for key in stored {
        let position = first_position.get(key).copied().flatten();
        if let Some(position) = position {
            first_position.insert(key, next_position[position]);
        }
        pairs.push(position);
    }
    pairs
}

/// As [`by_key`], and then the parts that are left on both sides are paired in their order. Their
/// keys may have changed, as when a variant has a new name.
pub(super) fn by_key_or_order<K: Hash + Eq>(stored: &[K], written: &[K]) -> Vec<Option<usize>> {
    let mut pairs = by_key(stored, written);
    let positions: Vec<usize> = (0..written.len()).collect();
    let free = unpaired(&positions, &pairs);
    let lonely = pairs.iter_mut().filter(|pair| pair.is_none());
    for (pair, position) in zip(lonely, free) {
        *pair = Some(position);
    }
    pairs
}

/// The parts of `written` that `pairs` does not name.
pub(super) fn unpaired<T: Copy>(written: &[T], pairs: &[Option<usize>]) -> Vec<T> {
    if pairs.iter().flatten().count() == written.len() {
        return Vec::new();
    }
    let mut parts: Vec<Option<T>> = written.iter().copied().map(Some).collect();
    for &position in pairs.iter().flatten() {
        parts[position] = None;
    }
    parts.into_iter().flatten().collect()
}

/// Guesses the new name of a field or variant whose old name is an alias: it is the candidate whose
/// value has the most names in common with `stored`.
pub(super) fn most_alike<'f, 'a>(
    stored: Node<'a>,
    candidates: &'f [Field<'a>],
) -> Option<&'f Field<'a>> {
    let tag = stored.tag()?;
    if !tag::is_struct_or_map(tag) && !tag::is_list_or_tuple(tag) {
        return None;
    }
    let names = first_names(stored);
    // Of equals, `max_by_key` gives the last. Going backwards makes that the first.
    let candidates = candidates.iter().take(MAX_CANDIDATES).rev();
    candidates.max_by_key(|candidate| first_names(candidate.value).intersection(&names).count())
}

/// The field names and texts near the start of a value.
fn first_names(value: Node<'_>) -> HashSet<&str> {
    let mut names = HashSet::new();
    let mut rest = value.bytes;
    for _ in 0..SAMPLE_TOKENS {
        match Token::take(&mut rest) {
            Some(Token::Struct(shape)) => {
                names.extend(value.shapes.get(shape).into_iter().flatten());
            }
            Some(Token::Str(text)) => names.extend([text]),
            Some(_) => {}
            None => break,
        }
    }
    names
}
