//! Fills the fields that a type has gained from its `Default`.
//!
//! One pass walks the stored value beside the encoded default, and copies in the fields that the
//! type cannot do without. Only the type knows which those are, so `probe` asks it, once for each
//! kind of struct. Lists and maps are never entered: the default says nothing about their contents.

mod probe;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::iter::zip;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::probe::{Field, Filler, Probe, keeps_fields, write_struct};
use super::decode::{attempt, decode};
use super::encode::encode;
use super::fault::Fault;
use super::node::Node;
use super::shapes::Shape;
use super::token::{Token, tag};

/// A longer tuple is taken for an array, whose elements have one type and so share a `Memo`.
const LONGEST_TUPLE: usize = 3;

pub(crate) fn decode_with_defaults<T>(stored: Node<'_>) -> Result<T, Fault>
where
    T: DeserializeOwned + Serialize + Default,
{
    let is_whole = |value: &T| encoded(value).is_ok_and(|new| keeps_fields(stored, &new));
    let plain = match attempt(stored, true) {
        Ok((value, may_drop)) if !may_drop || is_whole(&value) => return Ok(value),
        result => result.ok().map(|(value, _)| value),
    };
    // Both values share one list of shapes, so that their parts can be mixed.
    let Ok(default) = encode(&T::default(), stored.shapes.len(), Vec::new()) else {
        return decode(stored);
    };
    let mut bytes = &default[..];
    let shapes = &[stored.shapes, &Shape::read_all(&mut bytes)?].concat();
    let filler = Filler {
        default: Node { shapes, bytes },
        round_trip: |value| encoded(&decode::<T>(value)?),
    };
    let stored = filler.default.at(stored.bytes);
    let filled = filler.value(stored, filler.default, &mut Memo::default());
    let filled = stored.at(filled.as_deref().unwrap_or(stored.bytes));
    decode(filled).or_else(|fault| plain.ok_or(fault))
}

fn encoded(value: &impl Serialize) -> Result<Vec<u8>, Fault> {
    encode(value, 0, Vec::new())
}

/// What probes have found out about one position in the type.
#[derive(Default)]
struct Memo<'a> {
    /// Whether the text field of this name is an enum's tag.
    tags: BTreeMap<&'a str, bool>,
    plans: Vec<Plan<'a>>,
    /// By index among the default's fields or elements.
    children: BTreeMap<usize, Memo<'a>>,
}

/// How to fill the structs that have these stored names, default names and differing tags.
struct Plan<'a> {
    names: [Vec<&'a str>; 2],
    other_tags: Vec<usize>,
    /// For each stored field, the index of the default's field that stands for it.
    matches: Vec<Option<usize>>,
    /// The default's fields to add. `None` until the first such struct has been probed.
    added: Option<Vec<usize>>,
}

impl<'a> Filler<'a> {
    /// `stored` with its new fields, or `None` if it gets none.
    fn value(&self, stored: Node<'a>, default: Node<'a>, memo: &mut Memo<'a>) -> Option<Vec<u8>> {
        match (default.bytes.first()?, stored.bytes.first()?) {
            (&tag::TUPLE, &(tag::TUPLE | tag::LIST)) => self.tuple(stored, default, memo),
            (&(tag::STRUCT | tag::SPARSE | tag::FLAT), _) => self.fields(stored, default, memo),
            _ => None,
        }
    }

    fn tuple(&self, stored: Node<'a>, default: Node<'a>, memo: &mut Memo<'a>) -> Option<Vec<u8>> {
        let (elements, defaults) = (stored.children()?, default.children()?);
        let (mut out, mut changed) = (Vec::with_capacity(stored.bytes.len()), false);
        Token::Tuple(elements.len()).write(&mut out);
        let is_array = defaults.len() > LONGEST_TUPLE;
        for (index, element) in elements.into_iter().enumerate() {
            let memo = memo
                .children
                .entry(if is_array { 0 } else { index })
                .or_default();
            let filled = self.value(element, *defaults.get(index)?, memo);
            changed |= filled.is_some();
            out.extend_from_slice(filled.as_deref().unwrap_or(element.bytes));
        }
        changed.then_some(out)
    }

    fn fields(&self, stored: Node<'a>, default: Node<'a>, memo: &mut Memo<'a>) -> Option<Vec<u8>> {
        let probe = Probe::new(self, default)?;
        let defaults = &probe.defaults;
        let (stored, mut changed) = match (stored.token()?.to_str(), &defaults[..]) {
            // A unit variant has gained fields.
            (Some(name), [(variant, _)]) if name == *variant => {
                (vec![(name, stored.at(&[tag::FLAT, 0]))], true)
            }
            _ => (stored.fields()?, false),
        };

        let other_tags = probe.other_tags(&stored, &mut memo.tags);
        let names = [&stored, defaults].map(|fields| fields.iter().map(|field| field.0));
        let is_known = |plan: &Plan<'_>| {
            let mut lists = zip(&plan.names, names.clone());
            plan.other_tags == other_tags && lists.all(|(old, new)| new.eq(old.iter().copied()))
        };
        let index = memo.plans.iter().position(is_known).unwrap_or_else(|| {
            memo.plans.push(Plan {
                names: names.map(Vec::from_iter),
                matches: probe.matches(&stored, &other_tags),
                other_tags,
                added: None,
            });
            memo.plans.len() - 1
        });
        let plan = &mut memo.plans[index];

        let mut fields: Vec<Field<'_>> = Vec::with_capacity(stored.len() + defaults.len());
        for (&(name, value), found) in zip(&stored, &plan.matches) {
            let fill =
                |i: usize| self.value(value, defaults[i].1, memo.children.entry(i).or_default());
            let filled = found.and_then(fill);
            changed |= filled.is_some();
            fields.push((name, filled.map_or(value.bytes.into(), Cow::Owned)));
        }
        let needed = || probe.needed(&fields, &plan.matches, &plan.other_tags);
        let added = plan.added.get_or_insert_with(needed);
        fields.extend(added.iter().map(|&index| probe.field(index)));
        (changed || !added.is_empty()).then(|| write_struct(&fields))
    }
}
