//! Walks a stored value beside what its type wrote for it, and lists the fields that are dropped.

use hashbrown::HashSet;

use super::pairs;
use super::probe::{Prober, Verdict};
use super::trail::{Form, Kind, Trail};
use crate::value::limits::MAX_READ_DEPTH;
use crate::value::node::{Field, Node};
use crate::value::tag;
use crate::value::token::Token;

/// Once the listed paths come to this many bytes, only the first field of each kind is added.
const MAX_PATH_BYTES: usize = 1 << 20;

/// A stored map with more entries than this is taken for a real map, and not for a struct from JSON.
const MAX_IMPORTED_FIELDS: usize = 64;

/// What a type has dropped of a stored value.
#[derive(Default)]
pub(crate) struct Dropped {
    pub(in crate::value) fields: Vec<DroppedField>,
    /// There were too many kinds of suspects to probe them all, so more may have been dropped.
    is_incomplete: bool,
}

pub(in crate::value) struct DroppedField {
    /// From the top of the value, such as `.items[3].rarity`.
    path: String,
    pub(in crate::value) name: String,
    /// It held a `None`, so nothing is lost.
    is_none: bool,
}

impl Dropped {
    /// The paths of the dropped fields that held something.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        let lost = self.fields.iter().filter(|field| !field.is_none);
        lost.map(|field| field.path.as_str())
    }

    /// Whether it is certain that nothing is lost.
    pub(crate) fn is_nothing(&self) -> bool {
        !self.is_incomplete && self.paths().next().is_none()
    }
}

pub(super) fn find_dropped<'a>(stored: Node<'a>, written: Node<'a>, prober: Prober<'a>) -> Dropped {
    let mut walk = Walk {
        trail: Trail::new(prober),
        has_same_shapes: stored.shapes == written.shapes,
        dropped: Dropped::default(),
        listed_kinds: HashSet::new(),
        path_bytes: 0,
    };
    walk.compare(stored, written);
    walk.dropped
}

/// Stands for the written side where the type wrote nothing.
const NOTHING: Node<'static> = Node::without_shapes(&[]);

struct Walk<'a> {
    trail: Trail<'a>,
    /// Both values number their shapes alike, so equal bytes mean equal fields.
    has_same_shapes: bool,
    dropped: Dropped,
    /// The kinds of which a field that held something is listed.
    listed_kinds: HashSet<Kind>,
    path_bytes: usize,
}

impl<'a> Walk<'a> {
    fn compare(&mut self, stored: Node<'a>, written: Node<'a>) {
        let is_unchanged = self.has_same_shapes && stored.bytes == written.bytes;
        // No type reads deeper than the limit.
        if is_unchanged || self.trail.depth() > MAX_READ_DEPTH {
            return;
        }
        if is_whole_map_of_scalars(stored, written) {
            return;
        }
        if stored.tag().is_some_and(tag::is_list_or_tuple) {
            self.compare_elements(stored, written);
        } else if let Some(fields) = stored.fields() {
            self.compare_fields(stored, fields, written);
        } else if stored.tag().is_some_and(tag::is_struct_or_map) {
            self.compare_entries(stored, written);
        }
    }

    fn compare_elements(&mut self, stored: Node<'a>, written: Node<'a>) {
        let elements = stored.children().unwrap_or_default();
        let mut written_elements = Vec::new();
        if written.tag().is_some_and(tag::is_list_or_tuple) {
            written_elements = written.children().unwrap_or_default();
        }
        let stored_texts: Vec<_> = elements.iter().map(leading_text).collect();
        let written_texts: Vec<_> = written_elements.iter().map(leading_text).collect();
        let pairs = pairs::by_key_or_order(&stored_texts, &written_texts);

        self.trail.enter(Form::List, stored, Vec::new());
        for (index, pair) in pairs.into_iter().enumerate() {
            self.trail.go_to(index);
            let written = pair.map_or(NOTHING, |position| written_elements[position]);
            self.compare(elements[index], written);
        }
        self.trail.leave();
    }

    /// Compares two maps whose keys are not text. Such keys are no fields, but may hold some.
    fn compare_entries(&mut self, stored: Node<'a>, written: Node<'a>) {
        let entries = entries_of(stored);
        let written_entries = entries_of(written);
        let stored_keys: Vec<_> = entries.iter().map(|[key, _]| key.bytes).collect();
        let written_keys: Vec<_> = written_entries.iter().map(|[key, _]| key.bytes).collect();
        let pairs = pairs::by_key_or_order(&stored_keys, &written_keys);

        self.trail.enter(Form::List, stored, Vec::new());
        for (index, pair) in pairs.into_iter().enumerate() {
            self.trail.go_to(index);
            let [key, value] = entries[index];
            let [written_key, written_value] =
                pair.map_or([NOTHING; 2], |position| written_entries[position]);
            self.compare(key, written_key);
            self.compare(value, written_value);
        }
        self.trail.leave();
    }

    fn compare_fields(&mut self, stored: Node<'a>, fields: Vec<Field<'a>>, written: Node<'a>) {
        let written_fields = written.fields().unwrap_or_default();
        let stored_names: Vec<_> = fields.iter().map(|field| field.name).collect();
        let written_names: Vec<_> = written_fields.iter().map(|field| field.name).collect();
        let pairs = pairs::by_key(&stored_names, &written_names);

        let new_fields = pairs::unpaired(&written_fields, &pairs);

        let is_long_map = stored.tag() == Some(tag::MAP) && fields.len() > MAX_IMPORTED_FIELDS;
        let is_unwritten_map = is_long_map && written_fields.is_empty();
        let is_map = written.tag() == Some(tag::MAP) || is_unwritten_map;
        let form = if is_map { Form::Map } else { Form::Struct };

        self.trail.enter(form, stored, fields);
        for (index, pair) in pairs.into_iter().enumerate() {
            self.trail.go_to(index);
            let field = self.trail.field(index);
            match pair {
                Some(position) => self.compare(field.value, written_fields[position].value),
                None if field.is_skipped() => {}
                None => self.examine_suspect(field, &new_fields),
            }
        }
        self.trail.leave();
    }

    /// `field` is stored and not written. `new_fields` are those that are written and not stored.
    fn examine_suspect(&mut self, field: Field<'a>, new_fields: &[Field<'a>]) {
        match self.trail.verdict() {
            Some(Verdict::Dropped) => self.list(field),
            Some(Verdict::Retired) => {}
            Some(Verdict::Read { new_name }) => {
                let renamed = match new_name {
                    Some(name) => new_fields.iter().find(|new| new.name == name),
                    None => pairs::most_alike(field.value, new_fields),
                };
                self.compare(field.value, renamed.map_or(NOTHING, |new| new.value));
            }
            None => self.dropped.is_incomplete = true,
        }
    }

    /// Adds the current field to the dropped ones.
    fn list(&mut self, field: Field<'a>) {
        let is_none = field.value.token() == Some(Token::Null);
        let kind = self.trail.kind();
        let is_first_loss = !is_none && !self.listed_kinds.contains(&kind);
        if is_first_loss {
            self.listed_kinds.insert(kind);
        }
        if is_first_loss || self.path_bytes < MAX_PATH_BYTES {
            let path = self.trail.path();
            self.path_bytes += path.len();
            let name = field.name.into();
            self.dropped.fields.push(DroppedField {
                path,
                name,
                is_none,
            });
        }
    }
}

/// Whether a map with only scalars in it is written with as many entries as are stored. That is the
/// usual `HashMap`: it has changed its order, and can have dropped nothing.
fn is_whole_map_of_scalars(stored: Node<'_>, written: Node<'_>) -> bool {
    let mut rest = stored.bytes;
    let map = Token::take(&mut rest);
    if !matches!(map, Some(Token::Map(_))) || map != written.token() {
        return false;
    }
    while let Some(token) = Token::take(&mut rest) {
        if matches!(token, Token::Struct(_) | Token::Map(_) | Token::Flat(_)) {
            return false;
        }
    }
    true
}

/// The text in a struct's first field. That is where an enum has its tag.
fn leading_text<'a>(element: &Node<'a>) -> Option<&'a str> {
    let mut rest = element.bytes;
    match Token::take(&mut rest)? {
        Token::Struct(_) => {}
        // The field's name comes first.
        Token::Flat(_) => {
            Token::take(&mut rest)?;
        }
        _ => return None,
    }
    Token::first_of(rest)?.to_str()
}

/// Each key of a map with its value. Any other value has none.
fn entries_of(map: Node<'_>) -> Vec<[Node<'_>; 2]> {
    if !matches!(map.tag(), Some(tag::MAP | tag::FLAT)) {
        return Vec::new();
    }
    let children = map.children().unwrap_or_default();
    let (entries, _) = children.as_chunks();
    entries.to_vec()
}
