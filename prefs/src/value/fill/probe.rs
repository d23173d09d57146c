//! Asks a type about one of its structs, by loading its default with that struct edited.
//!
//! For example, to learn whether the type needs the field `luck`, a probe removes `luck` from the
//! default and loads the rest. A default is small, so that costs little however large the save is.

use std::iter::zip;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::value::dropped::{Dropped, decode_and_check};
use crate::value::fault::{Cause, Result};
use crate::value::node::{Field, Node, UNKNOWN_NAME};
use crate::value::tag;

/// A stored field that is longer than this, in bytes, has the default's value in a probe.
const LONGEST_PROBED: usize = 256;

/// An encoded `None` or `()`.
const NULL: &[u8] = &[tag::NULL];

/// A type, as far as filling needs to know it.
#[derive(Clone, Copy)]
pub(super) struct Type<'a> {
    pub(super) default: Node<'a>,
    /// Loads a value as the type, and tells what that drops.
    load: fn(Node<'_>) -> Result<Dropped>,
}

impl<'a> Type<'a> {
    /// The type `T`, whose encoded default is `default`.
    pub(super) fn of<T: DeserializeOwned + Serialize>(default: Node<'a>) -> Self {
        Self {
            default,
            load: load_as::<T>,
        }
    }

    fn try_load(&self, value: Node<'_>) -> Result<Dropped> {
        (self.load)(value)
    }
}

fn load_as<T: DeserializeOwned + Serialize>(value: Node<'_>) -> Result<Dropped> {
    let checked = decode_and_check::<T>(value)?;
    Ok(checked.dropped)
}

/// The position of a field in `Probe::fields`.
type FieldIndex = usize;

/// How to fill a struct.
pub(super) struct Plan {
    /// For each stored field, the default's field that stands for it, if any does.
    pub(super) matches: Vec<Option<FieldIndex>>,
    /// The default's fields to add.
    pub(super) added: Vec<FieldIndex>,
}

#[derive(Clone)]
pub(super) struct Probe<'a> {
    whole_type: Type<'a>,
    /// The struct that is asked about. It is a part of the type's default.
    part: Node<'a>,
    /// That struct's fields, less any that are skipped.
    fields: Vec<Field<'a>>,
    /// The names of those fields that are not stored. A load may drop them: they may belong to a
    /// flattened `Option` that was stored as `None`.
    unstored_names: Vec<&'a str>,
}

impl<'a> Probe<'a> {
    /// `None` if `part` has no named fields.
    pub(super) fn new(whole_type: Type<'a>, part: Node<'a>) -> Option<Self> {
        let mut fields = part.fields()?;
        fields.retain(|field| !field.is_skipped());
        Some(Self {
            whole_type,
            part,
            fields,
            unstored_names: Vec::new(),
        })
    }

    pub(super) fn fields(&self) -> &[Field<'a>] {
        &self.fields
    }

    /// Whether the type takes `Null` in place of the struct, as it does for one in an `Option`.
    pub(super) fn takes_null(&self) -> bool {
        let edited = self.default_with_value(NULL);
        let edited = self.part.with_bytes(&edited);
        self.whole_type.try_load(edited).is_ok()
    }

    /// Works out how to fill a struct that has these fields stored.
    pub(super) fn plan(mut self, stored: &[Field<'a>]) -> Plan {
        let usable = self.fields_of_stored_variant(stored);

        let mut matches = Vec::new();
        for field in stored {
            let index = self.index_for_stored(field.name, stored);
            matches.push(index.filter(|index| usable.contains(index)));
        }
        let has_unknown_fields = matches.contains(&None);

        let mut unstored = usable;
        unstored.retain(|&index| !matches.contains(&Some(index)));

        self.use_stored_values(stored, &matches);
        let added = self.needed_fields(unstored, has_unknown_fields);
        Plan { matches, added }
    }

    /// The default's fields, less those that belong to another variant than the stored one.
    fn fields_of_stored_variant(&self, stored: &[Field<'a>]) -> Vec<FieldIndex> {
        let mut usable: Vec<FieldIndex> = (0..self.fields.len()).collect();
        for (index, &field) in self.fields.iter().enumerate() {
            if has_other_text(stored, field) && self.is_enum_tag(index) {
                usable.retain(|&other| self.is_outside_enum(other, index));
            }
        }
        usable
    }

    /// Whether a text field is an enum's tag. Unlike ordinary text, a tag refuses unknown names.
    fn is_enum_tag(&self, index: FieldIndex) -> bool {
        let unknown = Field {
            name: self.fields[index].name,
            value: self.part.with_bytes(UNKNOWN_NAME),
        };
        match self.load_edited(&[index], Some(unknown)) {
            Err(fault) => matches!(fault.cause(), Cause::UnknownVariant(_)),
            Ok(_) => false,
        }
    }

    /// Whether a field belongs to a struct that flattens an enum, rather than to the enum itself.
    fn is_outside_enum(&self, index: FieldIndex, enum_tag: FieldIndex) -> bool {
        // The enum's fields start with its tag.
        if index <= enum_tag {
            return index < enum_tag;
        }
        // Fields of both kinds follow the tag. Once the tag is gone, only the struct's own are
        // still reported as missing.
        let loaded = self.load_without(&[enum_tag, index]);
        self.missing_field(&loaded) == Some(index)
    }

    /// The default's field that stands for the stored field `name`.
    fn index_for_stored(&self, name: &'a str, stored: &[Field<'a>]) -> Option<FieldIndex> {
        if let Some(index) = self.index_of(name) {
            return Some(index);
        }

        // `name` may be the alias of a field that was renamed. A type that is given both names
        // reports a duplicate of the new one, whatever the second value is.
        let is_stored = |field: &Field<'_>| stored.iter().any(|old| old.name == field.name);
        let new_field = self.fields.iter().find(|field| !is_stored(field))?;
        let alias = Field {
            name,
            value: new_field.value,
        };
        let fault = self.load_edited(&[], Some(alias)).err()?;
        match fault.cause() {
            Cause::DuplicateField(new_name) => self.index_of(new_name),
            _ => None,
        }
    }

    /// Has later probes load the stored values, and expect the type to keep their fields.
    ///
    /// An untagged enum picks its variant by the types of the values, so the default's would
    /// mislead it. But a value that may itself need filling stays the default's.
    fn use_stored_values(&mut self, stored: &[Field<'a>], matches: &[Option<FieldIndex>]) {
        self.unstored_names = self.fields.iter().map(|field| field.name).collect();
        for (stored_field, &index) in zip(stored, matches) {
            let Some(index) = index else {
                continue;
            };
            if stored_field.is_skipped() {
                continue;
            }

            let field = &mut self.fields[index];
            if !can_be_filled(field.value) && stored_field.value.bytes.len() <= LONGEST_PROBED {
                field.value = stored_field.value;
            }
            self.unstored_names.retain(|&name| name != field.name);
        }
    }

    /// The fewest of the `unstored` fields with which the struct loads whole.
    fn needed_fields(
        &self,
        mut unstored: Vec<FieldIndex>,
        has_unknown_fields: bool,
    ) -> Vec<FieldIndex> {
        let mut needed = Vec::new();
        while !unstored.is_empty() {
            let loaded = self.load_without(&unstored);

            // As a rule, serde names a field that it misses.
            if let Some(missing) = self.missing_field(&loaded)
                && unstored.contains(&missing)
            {
                unstored.retain(|&index| index != missing);
                needed.push(missing);
                continue;
            }

            // An untagged enum or a flattened `Option` names none. It becomes a smaller variant or
            // `None`, or it fails.
            let needs_more = match loaded {
                Ok(dropped) => !self.is_whole(&dropped),
                // With fields that the default does not have, it is another variant.
                Err(_) => !has_unknown_fields,
            };
            if needs_more {
                needed.extend(self.needed_one_by_one(unstored));
            }
            break;
        }
        needed
    }

    /// Those of the fields without which the struct does not load whole, each tried alone.
    fn needed_one_by_one(&self, mut candidates: Vec<FieldIndex>) -> Vec<FieldIndex> {
        // If it does not even load with all of them, adding some cannot help.
        if !self.is_whole_without(&[]) {
            return Vec::new();
        }
        candidates.retain(|&index| !self.is_whole_without(&[index]));
        candidates
    }

    fn is_whole_without(&self, removed: &[FieldIndex]) -> bool {
        self.load_without(removed)
            .is_ok_and(|dropped| self.is_whole(&dropped))
    }

    /// Whether a load has kept all but the struct's unstored fields.
    fn is_whole(&self, dropped: &Dropped) -> bool {
        let mut names = dropped.fields.iter().map(|field| field.name.as_str());
        names.all(|name| self.unstored_names.contains(&name))
    }

    fn index_of(&self, name: &str) -> Option<FieldIndex> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// The field that a load has reported as missing.
    fn missing_field(&self, loaded: &Result<Dropped>) -> Option<FieldIndex> {
        let fault = loaded.as_ref().err()?;
        match fault.cause() {
            Cause::MissingField(name) => self.index_of(name),
            _ => None,
        }
    }

    /// Loads the default with some of the struct's fields removed. `removed` must be sorted.
    fn load_without(&self, removed: &[FieldIndex]) -> Result<Dropped> {
        self.load_edited(removed, None)
    }

    /// As `load_without`, and perhaps with one more field at the end.
    fn load_edited(&self, removed: &[FieldIndex], added: Option<Field<'a>>) -> Result<Dropped> {
        let mut fields = Vec::new();
        for (index, &field) in self.fields.iter().enumerate() {
            if removed.binary_search(&index).is_err() {
                fields.push(field);
            }
        }
        if let Some(added) = added {
            fields.push(added);
        }

        let edited = self.default_with_value(&Field::encode_all(&fields));
        let edited = self.part.with_bytes(&edited);
        self.whole_type.try_load(edited)
    }

    /// The whole default, with another encoded value in place of the struct.
    fn default_with_value(&self, value: &[u8]) -> Vec<u8> {
        self.whole_type.default.with_part_replaced(self.part, value)
    }
}

/// Whether a default is a struct or a tuple, the two kinds that filling goes into.
fn can_be_filled(default: Node<'_>) -> bool {
    default.is_tuple() || default.tag().is_some_and(tag::is_struct)
}

/// Whether the default's field is text, and holds something else in `stored`.
pub(super) fn has_other_text(stored: &[Field<'_>], default: Field<'_>) -> bool {
    if default.value.tag() != Some(tag::STR) {
        return false;
    }
    stored
        .iter()
        .any(|field| field.name == default.name && field.value.token() != default.value.token())
}
