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
pub(super) struct Type<'a> {
    pub(super) default: Node<'a>,
    /// Loads a value as the type, and tells whether the result has all the second value's fields.
    pub(super) load: fn(Node<'_>, Node<'_>) -> Result<bool>,
}

/// How to fill a struct. Each index is among the fields that it has in the default.
pub(super) struct Plan {
    /// For each stored field, the field that stands for it.
    pub(super) matches: Vec<Option<usize>>,
    pub(super) added: Vec<usize>,
}

impl<'a> Type<'a> {
    /// `part` is the struct in the default, and `defaults` are its fields.
    pub(super) fn plan(
        &self,
        part: Node<'a>,
        defaults: &[Field<'a>],
        stored: &[Field<'a>],
    ) -> Plan {
        let mut probe = Probe {
            whole: self,
            part,
            fields: defaults.into(),
            expected: Vec::new(),
        };
        let mut unstored = probe.fields_of_variant(stored);
        let mut matches = probe.matches(stored);
        for found in &mut matches {
            *found = found.filter(|index| unstored.contains(index));
        }
        unstored.retain(|&index| !matches.contains(&Some(index)));
        probe.use_stored_values(stored, &matches);
        let added = probe.needed(unstored, matches.contains(&None));
        Plan { matches, added }
    }
}

/// Whether the default's field is text, and holds something else in `stored`.
pub(super) fn has_other_text(stored: &[Field<'_>], (name, default): Field<'_>) -> bool {
    let differs = |field: &Field<'_>| field.0 == name && field.1.token() != default.token();
    default.bytes[0] == tag::STR && stored.iter().any(differs)
}

pub(super) fn write_field((name, value): Field<'_>, out: &mut Vec<u8>) {
    Token::Str(name).write(out);
    out.extend_from_slice(value.bytes);
}

struct Probe<'t, 'a> {
    whole: &'t Type<'a>,
    /// The struct in the default that is asked about.
    part: Node<'a>,
    /// That struct's fields. Every index in this file is into them.
    fields: Vec<Field<'a>>,
    /// The default, with only those of the struct's fields that a load must not drop.
    expected: Vec<u8>,
}

impl<'a> Probe<'_, 'a> {
    /// The fields that cannot belong to another variant than the stored one.
    ///
    /// A tag looks like a text field, but refuses unknown text. A variant's fields follow its tag,
    /// and so may those of a struct that flattens the enum. Only the struct's own are still
    /// reported as missing once the tag is gone.
    fn fields_of_variant(&self, stored: &[Field<'a>]) -> Vec<usize> {
        let mut usable = Vec::from_iter(0..self.fields.len());
        for (tag, &field) in self.fields.iter().enumerate() {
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

    /// For each stored field, the field that has its name, or has that as an alias.
    fn matches(&self, stored: &[Field<'a>]) -> Vec<Option<usize>> {
        // Beside the new name, the type takes an alias for a duplicate.
        let renamed = |name| match self
            .load(&[], Some((name, self.part.at(&[tag::NULL]))))
            .err()?
            .cause()
        {
            Cause::DuplicateField(new) => self.index_of(new),
            _ => None,
        };
        let is_stored = |name| stored.iter().any(|field| field.0 == name);
        let lacks_one = !self.fields.iter().all(|field| is_stored(field.0));
        let find = |name| {
            self.index_of(name)
                .or_else(|| lacks_one.then(|| renamed(name))?)
        };
        stored.iter().map(|field| find(field.0)).collect()
    }

    /// Has later probes load the stored values, since an untagged enum goes by their types, and
    /// expect to keep them. A value that may itself need filling stays the default's.
    fn use_stored_values(&mut self, stored: &[Field<'a>], matches: &[Option<usize>]) {
        let mut kept = Vec::new();
        for (&(_, value), &found) in zip(stored, matches).filter(|pair| !pair.0.1.is_skipped()) {
            let Some((name, default)) = found.map(|index| &mut self.fields[index]) else {
                continue;
            };
            let is_fillable = matches!(default.bytes[0], tag::TUPLE | tag::FLAT..=tag::SPARSE);
            if !is_fillable && value.bytes.len() <= LONGEST_PROBED {
                *default = value;
            }
            kept.push((*name, value.at(&[tag::NULL])));
        }
        self.expected = self.edited(&kept);
    }

    /// The fewest of the `unstored` fields with which the struct loads whole.
    fn needed(&self, mut unstored: Vec<usize>, has_unknown_fields: bool) -> Vec<usize> {
        // As a rule, serde names each field that it misses.
        let mut needed = Vec::new();
        while !unstored.is_empty() {
            let loaded = self.load(&unstored, None);
            if let Some(index) = self
                .missed(&loaded)
                .filter(|index| unstored.contains(index))
            {
                needed.push(index);
                unstored.retain(|&other| other != index);
                continue;
            }
            // An untagged enum or a flattened `Option` does not. It becomes a smaller variant or
            // `None`, or fails with no name. If it fails and has unknown fields, it is another variant.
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
        let fields = Vec::from_iter(kept.map(|index| self.fields[index]).chain(added));
        (self.whole.load)(
            self.part.at(&self.edited(&fields)),
            self.part.at(&self.expected),
        )
    }

    /// The whole default, with these fields in place of the struct's.
    fn edited(&self, fields: &[Field<'_>]) -> Vec<u8> {
        let (whole, part) = (self.whole.default.bytes, self.part.bytes);
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        let mut out = whole[..start].to_vec();
        Token::Flat(fields.len()).write(&mut out);
        fields
            .iter()
            .for_each(|&field| write_field(field, &mut out));
        out.extend_from_slice(&whole[start + part.len()..]);
        out
    }
}
