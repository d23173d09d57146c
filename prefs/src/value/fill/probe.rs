//! Asks a type about one of its structs, by loading its default with that struct edited.
//!
//! A default is small, so a probe costs little however large the save is.

use std::iter::zip;

use crate::value::fault::{Cause, Result};
use crate::value::node::{Field, Node};
use crate::value::token::{Token, tag};

/// A stored field that is longer than this has the default's value in a probe.
const LONGEST_PROBED: usize = 256;

/// A type, as far as filling needs to know it.
#[derive(Clone, Copy)]
pub(super) struct Type<'a> {
    pub(super) default: Node<'a>,
    /// Loads a value as the type, and tells whether the result has all the second value's fields.
    pub(super) load: fn(Node<'_>, Node<'_>) -> Result<bool>,
}

/// How to fill a struct.
pub(super) struct Plan {
    /// For each stored field, the default's field that stands for it.
    pub(super) matches: Vec<Option<usize>>,
    /// The default's fields to add.
    pub(super) added: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Probe<'a> {
    whole: Type<'a>,
    /// The struct in the default that is asked about.
    part: Node<'a>,
    /// That struct's fields. Every index in this file is into them.
    pub(super) fields: Vec<Field<'a>>,
    /// The default, with only those of the struct's fields that a load must not drop.
    expected: Vec<u8>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(whole: Type<'a>, part: Node<'a>) -> Option<Self> {
        let mut fields = part.fields()?;
        fields.retain(|(_, value)| !value.is_skipped());
        Some(Self {
            whole,
            part,
            fields,
            expected: Vec::new(),
        })
    }

    /// Whether the struct loads from `Null` as it is, as one in an `Option` does.
    pub(super) fn takes_null(&self) -> bool {
        (self.whole.load)(self.part.at(&self.replaced(&[tag::NULL])), Node::default()).is_ok()
    }

    pub(super) fn plan(mut self, stored: &[Field<'a>]) -> Plan {
        let mut unstored = self.fields_of_variant(stored);
        let find = |&(name, _): &Field<'a>| {
            let found = self.index_of(name).or_else(|| self.renamed(name, stored));
            found.filter(|index| unstored.contains(index))
        };
        let matches = Vec::from_iter(stored.iter().map(find));
        unstored.retain(|&index| !matches.contains(&Some(index)));
        self.use_stored_values(stored, &matches);
        let added = self.needed(unstored, matches.contains(&None));
        Plan { matches, added }
    }

    /// The fields that cannot belong to another variant than the stored one.
    ///
    /// A tag looks like a text field, but refuses unknown text. A variant's fields follow its tag,
    /// and so may those of a struct that flattens the enum. Only the struct's own are still
    /// reported as missing once the tag is gone.
    fn fields_of_variant(&self, stored: &[Field<'a>]) -> Vec<usize> {
        let mut usable = Vec::from_iter(0..self.fields.len());
        for (tag, field) in self.fields.iter().enumerate() {
            let nonsense = (field.0, self.part.at(&[tag::STR, 1, 0]));
            if has_other_text(stored, field)
                && let Err(fault) = self.load(&[tag], Some(nonsense))
                && let Cause::UnknownVariant(_) = fault.cause()
            {
                let is_own = |index| self.missed(&self.load(&[tag, index], None)) == Some(index);
                usable.retain(|&index| index < tag || (index > tag && is_own(index)));
            }
        }
        usable
    }

    /// The field that has `name` as an alias. Beside its new name, the type calls that a duplicate.
    fn renamed(&self, name: &'a str, stored: &[Field<'a>]) -> Option<usize> {
        let is_new = |new: &&Field<'_>| stored.iter().all(|old| old.0 != new.0);
        let &(_, value) = self.fields.iter().find(is_new)?;
        match self.load(&[], Some((name, value))).err()?.cause() {
            Cause::DuplicateField(new) => self.index_of(new),
            _ => None,
        }
    }

    /// Has later probes load the stored values, since an untagged enum goes by their types, and
    /// expect to keep them. A value that may itself need filling stays the default's.
    fn use_stored_values(&mut self, stored: &[Field<'a>], matches: &[Option<usize>]) {
        let mut kept = Vec::new();
        for (&(_, value), &found) in zip(stored, matches) {
            if let Some(index) = found.filter(|_| !value.is_skipped()) {
                let (name, default) = &mut self.fields[index];
                let is_fillable = matches!(default.bytes[0], tag::TUPLE | tag::FLAT..=tag::SPARSE);
                if !is_fillable && value.bytes.len() <= LONGEST_PROBED {
                    *default = value;
                }
                kept.push((*name, value.at(&[tag::NULL])));
            }
        }
        self.expected = self.with_fields(&kept);
    }

    /// The fewest of the `unstored` fields with which the struct loads whole.
    fn needed(&self, mut unstored: Vec<usize>, has_unknown_fields: bool) -> Vec<usize> {
        let mut needed = Vec::new();
        while !unstored.is_empty() {
            let loaded = self.load(&unstored, None);
            let missed = self.missed(&loaded);
            // As a rule, serde names a field that it misses.
            if let Some(position) = unstored.iter().position(|&index| Some(index) == missed) {
                needed.push(unstored.remove(position));
                continue;
            }
            // An untagged enum or a flattened `Option` names none. It becomes a smaller variant or
            // `None`, or it fails. One that fails and has unknown fields is another variant.
            let is_whole = |removed: &[usize]| self.load(removed, None).unwrap_or(false);
            if !loaded.unwrap_or(has_unknown_fields) && is_whole(&[]) {
                needed.extend(unstored.iter().filter(|&&index| !is_whole(&[index])));
            }
            break;
        }
        needed
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.0 == name)
    }

    /// The field that a load has reported as missing.
    fn missed(&self, loaded: &Result<bool>) -> Option<usize> {
        match loaded.as_ref().err()?.cause() {
            Cause::MissingField(name) => self.index_of(name),
            _ => None,
        }
    }

    /// Loads the default with some fields removed and perhaps one added. `removed` is sorted.
    fn load(&self, removed: &[usize], added: Option<Field<'a>>) -> Result<bool> {
        let kept = (0..self.fields.len()).filter(|index| removed.binary_search(index).is_err());
        let edited = self.with_fields(&Vec::from_iter(kept.map(|i| self.fields[i]).chain(added)));
        (self.whole.load)(self.part.at(&edited), self.part.at(&self.expected))
    }

    /// The whole default, with these fields in place of the struct's.
    fn with_fields(&self, fields: &[Field<'_>]) -> Vec<u8> {
        let mut part = Token::Flat(fields.len()).encoded();
        for &field in fields {
            write_field(field, &mut part);
        }
        self.replaced(&part)
    }

    /// The whole default, with another value in place of the struct.
    fn replaced(&self, new: &[u8]) -> Vec<u8> {
        let (whole, part) = (self.whole.default.bytes, self.part.bytes);
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        [&whole[..start], new, &whole[start + part.len()..]].concat()
    }
}

/// Whether the default's field is text, and holds something else in `stored`.
pub(super) fn has_other_text(stored: &[Field<'_>], (name, default): &Field<'_>) -> bool {
    let differs = |field: &Field<'_>| field.0 == *name && field.1.token() != default.token();
    default.bytes[0] == tag::STR && stored.iter().any(differs)
}

pub(super) fn write_field((name, value): Field<'_>, out: &mut Vec<u8>) {
    Token::Str(name).write(out);
    out.extend_from_slice(value.bytes);
}
