//! Fills the fields that a type has gained from its `Default`.
//!
//! One pass walks the stored value beside the encoded default, and copies in the fields that the
//! type cannot do without. Only the type knows which those are, so `probe` asks it, once for each
//! kind of struct. Lists and maps are never entered: the default says nothing about their contents.

mod probe;

use std::iter::zip;

use hashbrown::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::probe::{Plan, Probe, Type, has_other_text, write_field};
use super::decode::decode;
use super::encode::encode;
use super::fault::Result;
use super::node::Node;
use super::shapes;
use super::token::{Token, tag};

/// A longer tuple is taken for an array, whose elements have one type and so share a `Memo`.
const LONGEST_TUPLE: usize = 3;

pub(crate) fn decode_with_defaults<T>(stored: Node<'_>) -> Result<T>
where
    T: DeserializeOwned + Serialize + Default,
{
    let plain = match decode_and_check(stored, stored) {
        Ok((value, true)) => return Ok(value),
        result => result.map(|(value, _)| value),
    };
    // Both values share one list of shapes, so that their parts can be mixed.
    let Ok(default) = encode(&T::default(), stored.shapes.len(), Vec::new()) else {
        return plain;
    };
    let mut bytes = &default[..];
    let shapes = &[stored.shapes, &shapes::take(&mut bytes)?].concat();
    let default = Node { shapes, bytes };
    let load = |value: Node<'_>, expected: Node<'_>| Ok(decode_and_check::<T>(value, expected)?.1);
    let (whole, out) = (Type { default, load }, Vec::new());
    let mut filler = Filler { whole, out };
    filler.value(default.at(stored.bytes), default, &mut Memo::default());
    let filled = decode(default.at(&filler.out)).map(|(value, _)| value);
    filled.or_else(|fault| plain.or(Err(fault)))
}

/// The value, and whether it still has every field that `expected` has.
fn decode_and_check<T>(value: Node<'_>, expected: Node<'_>) -> Result<(T, bool)>
where
    T: DeserializeOwned + Serialize,
{
    let (value, may_drop) = decode(value)?;
    let keeps = |new: Vec<u8>| Node::with(&new, |new| Ok(keeps_fields(expected, new).is_some()));
    let is_whole = !may_drop || matches!(encode(&value, 0, Vec::new()).and_then(keeps), Ok(true));
    Ok((value, is_whole))
}

/// `Some` if every field in `old`, through nested structs and tuples, is also in `new`.
fn keeps_fields(old: Node<'_>, new: Node<'_>) -> Option<()> {
    match (*old.bytes.first()?, *new.bytes.first()?) {
        (tag::TUPLE | tag::LIST, tag::TUPLE) => {
            zip(old.children()?, new.children()?).try_for_each(|(old, new)| keeps_fields(old, new))
        }
        (tag::MAP..=tag::SPARSE, new_tag) if new_tag != tag::MAP => {
            let new: HashMap<_, _> = new.fields()?.into_iter().collect();
            let mut old = old.fields()?.into_iter().filter(|old| !old.1.is_skipped());
            old.try_for_each(|(name, old)| keeps_fields(old, *new.get(name)?))
        }
        _ => Some(()),
    }
}

/// What probes have found out about one position in the type.
#[derive(Default)]
struct Memo<'a> {
    plans: HashMap<Names<'a>, Plan>,
    takes_null: Option<bool>,
    /// By index among the default's fields or elements.
    children: HashMap<usize, Memo<'a>>,
}

/// A struct's stored names, and its default's. Each of those has `true` if it may be a tag that
/// holds another variant.
type Names<'a> = (Vec<&'a str>, Vec<(&'a str, bool)>);

struct Filler<'a> {
    whole: Type<'a>,
    /// The filled value so far.
    out: Vec<u8>,
}

impl<'a> Filler<'a> {
    /// Appends `stored` with its new fields. If the default is of another kind, it gets none.
    fn value(&mut self, stored: Node<'a>, default: Node<'a>, memo: &mut Memo<'a>) {
        let filled = match (default.bytes[0], stored.bytes) {
            (tag::TUPLE, [tag::TUPLE | tag::LIST, ..]) => self.tuple(stored, default, memo),
            (tag::STRUCT | tag::SPARSE | tag::FLAT, _) => self.fields(stored, default, memo),
            _ => None,
        };
        filled.unwrap_or_else(|| self.out.extend_from_slice(stored.bytes));
    }

    fn tuple(&mut self, stored: Node<'a>, default: Node<'a>, memo: &mut Memo<'a>) -> Option<()> {
        let (elements, defaults) = (stored.children()?, default.children()?);
        let len = Some(elements.len()).filter(|&len| len == defaults.len())?;
        Token::List(len).write(&mut self.out);
        for (index, (element, default)) in zip(elements, defaults).enumerate() {
            let position = if len > LONGEST_TUPLE { 0 } else { index };
            self.value(element, default, memo.children.entry(position).or_default());
        }
        Some(())
    }

    fn fields(&mut self, stored: Node<'a>, default: Node<'a>, memo: &mut Memo<'a>) -> Option<()> {
        let probe = Probe::new(self.whole, default)?;
        let defaults = &probe.fields;
        let stored = match (stored.token()?, &defaults[..]) {
            // A unit variant or a unit struct has gained fields.
            (Token::Str(name) | Token::Variant(name), [(variant, _)]) if name == *variant => {
                vec![(name, stored.at(&[tag::FLAT, 0]))]
            }
            (Token::Null, _) if !*memo.takes_null.get_or_insert_with(|| probe.takes_null()) => {
                vec![]
            }
            _ => stored.fields()?,
        };
        let old = stored.iter().map(|field| field.0);
        let new = defaults.iter().map(|f| (f.0, has_other_text(&stored, f)));
        let plan = memo.plans.entry((old.collect(), new.collect()));
        let plan = plan.or_insert_with(|| probe.clone().plan(&stored));

        let written = zip(&stored, &plan.matches).filter(|(field, _)| !field.1.is_skipped());
        Token::Flat(written.clone().count() + plan.added.len()).write(&mut self.out);
        for (&(name, value), &found) in written {
            Token::Str(name).write(&mut self.out);
            match found {
                Some(i) => self.value(value, defaults[i].1, memo.children.entry(i).or_default()),
                None => self.out.extend_from_slice(value.bytes),
            }
        }
        for &index in &plan.added {
            write_field(defaults[index], &mut self.out);
        }
        Some(())
    }
}
