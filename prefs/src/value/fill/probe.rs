//! Asks a type about one of its structs, by loading its default with that struct edited.
//!
//! A default is small, so a probe costs little however large the save is.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::iter::zip;

use crate::value::fault::{Cause, Fault};
use crate::value::node::Node;
use crate::value::token::{Token, tag};

/// A stored field that is longer than this has the default's value in a probe.
const LONGEST_PROBED: usize = 256;

/// A type, as far as filling needs to know it.
#[derive(Clone, Copy)]
pub(super) struct Filler<'a> {
    pub(super) default: Node<'a>,
    /// Loads a value as the type, and encodes the result.
    pub(super) round_trip: fn(Node<'_>) -> Result<Vec<u8>, Fault>,
}

/// A name and an encoded value.
pub(super) type Field<'a> = (&'a str, Cow<'a, [u8]>);

pub(super) struct Probe<'a> {
    whole: Filler<'a>,
    /// The struct in the default that is asked about.
    part: Node<'a>,
    /// That struct's fields. Every index in this file is into them.
    pub(super) defaults: Vec<(&'a str, Node<'a>)>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(&whole: &Filler<'a>, part: Node<'a>) -> Option<Self> {
        let mut defaults = part.fields()?;
        defaults.retain(|(_, value)| !value.is_skipped());
        Some(Self {
            whole,
            part,
            defaults,
        })
    }

    pub(super) fn field(&self, index: usize) -> Field<'a> {
        (self.defaults[index].0, self.defaults[index].1.bytes.into())
    }

    /// The tags in which `stored` has another variant than the default. A tag looks like a text
    /// field, but refuses unknown text.
    pub(super) fn other_tags(
        &self,
        stored: &[(&'a str, Node<'a>)],
        known: &mut BTreeMap<&'a str, bool>,
    ) -> Vec<usize> {
        let differs = |&index: &usize| {
            let (name, default) = self.defaults[index];
            let is_other =
                |field: &(_, Node<'_>)| field.0 == name && field.1.token() != default.token();
            let is_tag = || {
                let fault = self.fault_with(&[index], Some((name, &[tag::STR, 1, 0])));
                fault.is_some_and(|fault| matches!(fault.cause(), Cause::UnknownVariant(_)))
            };
            default.bytes[0] == tag::STR
                && stored.iter().any(is_other)
                && *known.entry(name).or_insert_with(is_tag)
        };
        (0..self.defaults.len()).filter(differs).collect()
    }

    /// Whether a field may belong to the default's variant, where another variant is stored.
    ///
    /// A variant's fields follow its tag, and so may those of a struct that flattens the enum. Only
    /// the struct's own are still reported as missing once the tag is gone.
    fn is_of_other_variant(&self, index: usize, other_tags: &[usize]) -> bool {
        other_tags.iter().any(|&tag| {
            let fault = || self.fault_with(&[tag, index], None);
            tag < index && fault().is_none_or(|fault| !self.is_missed(index, &fault))
        })
    }

    /// For each stored field, the default's field that stands for it.
    pub(super) fn matches(
        &self,
        stored: &[(&'a str, Node<'a>)],
        other_tags: &[usize],
    ) -> Vec<Option<usize>> {
        let index_of = |name: &str| self.defaults.iter().position(|field| field.0 == name);
        // Beside the new name, the type takes an alias for a duplicate.
        let renamed = |name| match self.fault_with(&[], Some((name, &[tag::NULL])))?.cause() {
            Cause::DuplicateField(new) => index_of(new),
            _ => None,
        };
        let is_stored = |name| stored.iter().any(|field| field.0 == name);
        let lacks_one = !self.defaults.iter().all(|field| is_stored(field.0));
        let find = |name| index_of(name).or_else(|| lacks_one.then(|| renamed(name))?);
        let is_usable = |&index: &usize| !self.is_of_other_variant(index, other_tags);
        let matches = stored.iter().map(|field| find(field.0).filter(is_usable));
        matches.collect()
    }

    /// The fewest of the default's fields with which `stored` loads whole.
    pub(super) fn needed(
        &self,
        stored: &[Field<'a>],
        matches: &[Option<usize>],
        other_tags: &[usize],
    ) -> Vec<usize> {
        let mut unstored = Vec::from_iter(0..self.defaults.len());
        unstored.retain(|&i| !matches.contains(&Some(i)));
        unstored.retain(|&i| !self.is_of_other_variant(i, other_tags));
        let load_with = |added: &[usize]| {
            let short = zip(stored, matches).map(|((name, value), found)| match found {
                Some(index) if value.len() > LONGEST_PROBED => self.field(*index),
                _ => (*name, Cow::Borrowed(&**value)),
            });
            self.load(short.chain(added.iter().map(|&index| self.field(index))))
        };

        // As a rule, serde names each field that it misses.
        let mut named = Vec::new();
        let loaded = loop {
            if unstored.is_empty() {
                return named;
            }
            let loaded = load_with(&named);
            let is_missed = |&i: &usize| matches!(&loaded, Err(fault) if self.is_missed(i, fault));
            match unstored.iter().position(is_missed) {
                Some(position) => named.push(unstored.remove(position)),
                None => break loaded,
            }
        };

        // An untagged enum or a flattened `Option` does not. It fails with no name, or becomes a
        // smaller variant or `None`, and so drops stored fields that the default has too.
        let shared = zip(stored, matches).filter(|(field, _)| *field.1 != [tag::SKIPPED]);
        let names = shared.filter_map(|(_, found)| Some(self.defaults[(*found)?].0));
        let expected = self.edited(names.map(|name| (name, vec![tag::NULL].into())));
        let expected = self.whole.default.at(&expected);
        let is_whole = |new: &Result<Vec<u8>, _>| matches!(new, Ok(n) if keeps_fields(expected, n));
        // A struct that fails, and has fields that the default lacks, is another variant.
        if is_whole(&loaded) || (loaded.is_err() && matches.contains(&None)) {
            return named;
        }
        // Add every field, and take out each that it can do without.
        let mut added = [&named[..], &unstored].concat();
        for index in unstored {
            let without: Vec<_> = added.iter().copied().filter(|&i| i != index).collect();
            if is_whole(&load_with(&without)) {
                added = without;
            }
        }
        let helps = loaded.is_err() || is_whole(&load_with(&added));
        if helps { added } else { named }
    }

    fn is_missed(&self, index: usize, fault: &Fault) -> bool {
        matches!(fault.cause(), Cause::MissingField(name) if *name == self.defaults[index].0)
    }

    /// The error, if any, from the default with some fields removed and one added.
    fn fault_with(&self, removed: &[usize], added: Option<(&'a str, &'a [u8])>) -> Option<Fault> {
        let kept = (0..self.defaults.len()).filter(|index| !removed.contains(index));
        let added = added.map(|(name, value)| (name, value.into()));
        self.load(kept.map(|i| self.field(i)).chain(added)).err()
    }

    fn load<'f>(&self, fields: impl Iterator<Item = Field<'f>>) -> Result<Vec<u8>, Fault> {
        (self.whole.round_trip)(self.whole.default.at(&self.edited(fields)))
    }

    /// The whole default, with these fields in place of the struct's.
    fn edited<'f>(&self, fields: impl Iterator<Item = Field<'f>>) -> Vec<u8> {
        let (whole, part) = (self.whole.default.bytes, self.part.bytes);
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        let new = write_struct(&Vec::from_iter(fields));
        [&whole[..start], &new, &whole[start + part.len()..]].concat()
    }
}

pub(super) fn write_struct(fields: &[Field<'_>]) -> Vec<u8> {
    let written = fields.iter().filter(|field| *field.1 != [tag::SKIPPED]);
    let lens = fields.iter().map(|field| field.0.len() + field.1.len() + 3);
    let mut out = Vec::with_capacity(lens.sum::<usize>() + 4);
    Token::Flat(written.clone().count()).write(&mut out);
    for (name, value) in written {
        Token::Str(name).write(&mut out);
        out.extend_from_slice(value);
    }
    out
}

/// Whether every field in `old`, through nested structs and tuples, is also in the encoded `new`.
pub(super) fn keeps_fields(old: Node<'_>, new: &[u8]) -> bool {
    fn keeps(old: Node<'_>, new: Node<'_>) -> Option<()> {
        match (*old.bytes.first()?, *new.bytes.first()?) {
            (tag::TUPLE | tag::LIST, tag::TUPLE) => {
                zip(old.children()?, new.children()?).try_for_each(|(old, new)| keeps(old, new))
            }
            (tag::MAP..=tag::SPARSE, new_tag) if new_tag != tag::MAP => {
                let new: BTreeMap<_, _> = new.fields()?.into_iter().collect();
                let mut old = old.fields()?.into_iter().filter(|old| !old.1.is_skipped());
                old.try_for_each(|(name, old)| keeps(old, *new.get(name)?))
            }
            _ => Some(()),
        }
    }
    matches!(Node::with(new, |new| Ok(keeps(old, new))), Ok(Some(())))
}
