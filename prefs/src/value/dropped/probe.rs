//! Asks a type about one stored field, by loading the whole value again with that field spoiled.

use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::value::decode::decode;
use crate::value::encode::encode;
use crate::value::fault::{Cause, Result};
use crate::value::node::{Field, Node, Tree, UNKNOWN_NAME};
use crate::value::tag;
use crate::value::token::Token;

/// An encoded value that hardly any type takes: bytes that are not text.
const SPOILED: &[u8] = &[tag::BYTES, 1, 0xff];

/// What a type does with a stored field that it does not write.
#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Dropped,
    /// It reads the field as some type, which may in turn drop fields inside it. If the stored name
    /// is an alias, `new_name` is the name that it is written under.
    Read {
        new_name: Option<&'static str>,
    },
    /// It knows the field and takes any value there, as a retired `IgnoredAny` does.
    Retired,
}

/// How a load of an edited value differs from that of the stored one.
enum Reaction {
    None,
    /// The load succeeds, and gives something else: a smaller variant, or `None`.
    OtherValue,
    DuplicateField(&'static str),
    OtherError,
}

pub(super) struct Prober<'a> {
    stored: Node<'a>,
    /// What the type wrote after it had loaded `stored`.
    written: Node<'a>,
    written_outline: OnceCell<u64>,
    /// Loads a value as the type, and encodes the result.
    reload: fn(Node<'_>) -> Result<Vec<u8>>,
}

impl<'a> Prober<'a> {
    pub(super) fn new<T: DeserializeOwned + Serialize>(
        stored: Node<'a>,
        written: Node<'a>,
    ) -> Self {
        Self {
            stored,
            written,
            written_outline: OnceCell::new(),
            reload: reload_as::<T>,
        }
    }

    /// Judges `fields[index]`. `holder` is the stored struct that has these fields.
    pub(super) fn judge(&self, holder: Node<'a>, fields: &[Field<'a>], index: usize) -> Verdict {
        let spoiled = Field {
            name: fields[index].name,
            value: holder.with_bytes(SPOILED),
        };

        // A type that knows a field refuses to get it twice, or refuses the spoiled value.
        let twice = [fields, &[spoiled]].concat();
        let new_name = match self.load_with(holder, &twice) {
            Reaction::None => return Verdict::Dropped,
            Reaction::DuplicateField(name) => Some(name),
            _ => None,
        };

        let mut once = fields.to_vec();
        once[index] = spoiled;
        match self.load_with(holder, &once) {
            Reaction::None => Verdict::Retired,
            _ => Verdict::Read { new_name },
        }
    }

    /// Whether the text `fields[index]` is an enum's tag, and so decides which other fields are read.
    pub(super) fn is_enum_tag(&self, holder: Node<'a>, fields: &[Field<'a>], index: usize) -> bool {
        let mut edited = fields.to_vec();
        edited[index].value = holder.with_bytes(UNKNOWN_NAME);
        let written = match self.reload_with(holder, &edited) {
            Ok(written) => written,
            Err(fault) => return matches!(fault.cause(), Cause::UnknownVariant(_)),
        };
        // With `serde(other)`, an unknown tag is no error. But ordinary text is written back as it
        // was read, and such a tag is not.
        let was_written = contains(self.written.bytes, fields[index].value.bytes);
        was_written && !contains(&written, UNKNOWN_NAME)
    }

    /// Loads the stored value with `fields` in place of those of `holder`, and encodes the result.
    fn reload_with(&self, holder: Node<'a>, fields: &[Field<'a>]) -> Result<Vec<u8>> {
        let edited = self
            .stored
            .with_part_replaced(holder, &Field::encode_all(fields));
        (self.reload)(self.stored.with_bytes(&edited))
    }

    /// How the type takes `fields` in place of those of `holder`.
    fn load_with(&self, holder: Node<'a>, fields: &[Field<'a>]) -> Reaction {
        let written = match self.reload_with(holder, fields) {
            Ok(written) => written,
            Err(fault) => {
                return match fault.cause() {
                    Cause::DuplicateField(name) => Reaction::DuplicateField(name),
                    _ => Reaction::OtherError,
                };
            }
        };

        let expected = *self.written_outline.get_or_init(|| outline(self.written));
        match Tree::parse(&written) {
            Ok(tree) if outline(tree.root()) == expected => Reaction::None,
            _ => Reaction::OtherValue,
        }
    }
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

fn reload_as<T: DeserializeOwned + Serialize>(value: Node<'_>) -> Result<Vec<u8>> {
    let decoded = decode::<T>(value)?;
    Ok(encode_again(&decoded.value))
}

/// Encodes a loaded value. One that cannot be encoded counts as writing no field.
pub(super) fn encode_again(value: &impl Serialize) -> Vec<u8> {
    encode(value, Vec::new()).unwrap_or_else(|_| Token::Null.encoded())
}

/// A hash of how many values there are, and of the field names of the structs among them.
///
/// Two loads of the same bytes have the same outline. Their bytes may differ, by the order of a
/// `HashMap` or by a default that reads the clock.
fn outline(value: Node<'_>) -> u64 {
    let shape_hashes: Vec<u64> = value.shapes.iter().map(hash_of).collect();
    let mut sum = 0_u64;
    let mut rest = value.bytes;
    while let Some(token) = Token::take(&mut rest) {
        let term = match token {
            Token::Struct(shape) => shape_hashes[shape],
            _ => 1,
        };
        sum = sum.wrapping_add(term);
    }
    sum
}

/// A hash that is the same in every run.
pub(super) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
