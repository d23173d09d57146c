//! Walks a stored value beside the default, and writes it out with its new fields.

use std::iter::zip;

use hashbrown::HashMap;

use super::probe::{Plan, Probe, Type, has_other_text};
use crate::value::node::{Field, Node};
use crate::value::tag;
use crate::value::token::Token;
use crate::value::wire::put;

/// An encoded struct with no fields.
const EMPTY_STRUCT: &[u8] = &[tag::FLAT, 0];

/// The stored value, with the fields that the type needs copied in from its default.
pub(super) fn fill<'a>(stored: Node<'a>, whole_type: Type<'a>) -> Vec<u8> {
    let mut filler = Filler {
        whole_type,
        out: Vec::new(),
    };
    filler.write_value(stored, whole_type.default, &mut Memo::default());
    filler.out
}

/// What probes have found out about one position in the type. With it, an array of a thousand
/// structs is probed once.
#[derive(Default)]
struct Memo<'a> {
    plans: HashMap<PlanKey<'a>, Plan>,
    /// The answer of `Probe::takes_null`, once it has been asked.
    takes_null: Option<bool>,
    /// By index among the default's fields or elements.
    children: HashMap<usize, Memo<'a>>,
}

impl Memo<'_> {
    fn takes_null(&mut self, probe: &Probe<'_>) -> bool {
        *self.takes_null.get_or_insert_with(|| probe.takes_null())
    }
}

/// Structs at one position share a plan if they agree in all of this.
#[derive(PartialEq, Eq, Hash)]
struct PlanKey<'a> {
    stored_names: Vec<&'a str>,
    default_names: Vec<&'a str>,
    /// The indices of the default's text fields for which something else is stored. Each may be an
    /// enum's tag that names another variant.
    other_texts: Vec<usize>,
}

impl<'a> PlanKey<'a> {
    fn new(stored: &[Field<'a>], defaults: &[Field<'a>]) -> Self {
        Self {
            stored_names: stored.iter().map(|field| field.name).collect(),
            default_names: defaults.iter().map(|field| field.name).collect(),
            other_texts: (0..defaults.len())
                .filter(|&index| has_other_text(stored, defaults[index]))
                .collect(),
        }
    }
}

struct Filler<'a> {
    whole_type: Type<'a>,
    /// The filled value so far.
    out: Vec<u8>,
}

impl<'a> Filler<'a> {
    /// Appends `stored` with its new fields. If the default is of another kind, it gets none.
    fn write_value(&mut self, stored: Node<'a>, default: Node<'a>, memo: &mut Memo<'a>) {
        if default.is_tuple()
            && stored.tag().is_some_and(tag::is_list_or_tuple)
            && let Some(elements) = stored.children()
            && let Some(defaults) = default.children()
            && elements.len() == defaults.len()
        {
            self.write_tuple(&elements, default, &defaults, memo);
            return;
        }

        if default.tag().is_some_and(tag::is_struct)
            && let Some(probe) = Probe::new(self.whole_type, default)
            && let Some(fields) = stored_fields(stored, &probe, memo)
        {
            self.write_struct(&fields, &probe, memo);
            return;
        }

        self.out.extend_from_slice(stored.bytes);
    }

    fn write_tuple(
        &mut self,
        elements: &[Node<'a>],
        default: Node<'a>,
        defaults: &[Node<'a>],
        memo: &mut Memo<'a>,
    ) {
        put(&mut self.out, &(tag::TUPLE, elements.len()));

        // The elements of an array have one type, and so share a memo.
        let is_array = default.tag() == Some(tag::ARRAY);
        for (index, &element) in elements.iter().enumerate() {
            let position = if is_array { 0 } else { index };
            let element_memo = memo.children.entry(position).or_default();
            self.write_value(element, defaults[index], element_memo);
        }
    }

    /// Writes a struct as a map: first its stored fields, then those that it needs of the default.
    fn write_struct(&mut self, stored: &[Field<'a>], probe: &Probe<'a>, memo: &mut Memo<'a>) {
        let defaults = probe.fields();
        let plan = memo
            .plans
            .entry(PlanKey::new(stored, defaults))
            .or_insert_with(|| probe.clone().plan(stored));

        let kept_count = stored.iter().filter(|field| !field.is_skipped()).count();
        Token::Flat(kept_count + plan.added.len()).write(&mut self.out);

        for (field, &default_index) in zip(stored, &plan.matches) {
            if field.is_skipped() {
                continue;
            }
            let Some(index) = default_index else {
                field.write(&mut self.out);
                continue;
            };
            Token::Str(field.name).write(&mut self.out);
            let field_memo = memo.children.entry(index).or_default();
            self.write_value(field.value, defaults[index].value, field_memo);
        }

        for &index in &plan.added {
            defaults[index].write(&mut self.out);
        }
    }
}

/// The fields of a stored value whose default is a struct. `None` if it is not to be filled.
fn stored_fields<'a>(
    stored: Node<'a>,
    probe: &Probe<'a>,
    memo: &mut Memo<'a>,
) -> Option<Vec<Field<'a>>> {
    let token = stored.token()?;

    // A unit variant has gained fields. The default is then a struct whose one field has the
    // variant's name.
    if let Some(name) = token.to_str()
        && let [variant] = probe.fields()
        && variant.name == name
    {
        let value = stored.with_bytes(EMPTY_STRUCT);
        return Some(vec![Field { name, value }]);
    }

    // A unit struct has gained fields. But where the type takes `Null`, it is a `None`, and stays.
    if token == Token::Null && !memo.takes_null(probe) {
        return Some(Vec::new());
    }

    stored.fields()
}
