//! Reading the attributes of an XML element, in the forms in which C# writes them.

use std::str::FromStr;

use roxmltree::{Attribute, Node as Element};

use super::error::{Result, SceneError};

/// The minus sign of some locales.
const UNICODE_MINUS: char = '\u{2212}';

/// The attribute's text, or the empty string if it is absent.
pub(super) fn string(element: Element, name: &str) -> String {
    match find(element, name) {
        Some(attribute) => attribute.value().to_owned(),
        None => String::new(),
    }
}

/// A finite number for each of `names`. One that is absent is `default`.
pub(super) fn numbers<const N: usize>(
    element: Element,
    names: [&str; N],
    default: f32,
) -> Result<[f32; N]> {
    let mut numbers = [default; N];
    for (slot, name) in numbers.iter_mut().zip(names) {
        if let Some(number) = read(element, name, "is not a number", parse_finite)? {
            *slot = number;
        }
    }
    Ok(numbers)
}

pub(super) fn integer(element: Element, name: &str) -> Result<Option<i32>> {
    read(element, name, "is not a whole number", parse_number)
}

pub(super) fn flag(element: Element, name: &str) -> Result<Option<bool>> {
    read(element, name, "is neither True nor False", parse_flag)
}

/// Fails with `cause` if `element` has the attribute.
pub(super) fn refuse(element: Element, name: &str, cause: &str) -> Result<()> {
    match find(element, name) {
        Some(attribute) => Err(bad_value(element, attribute, cause)),
        None => Ok(()),
    }
}

/// Fails if a number in `elements` has two meanings, as `1,234` has in a file with both decimal
/// points and decimal commas. C# does not group digits unless asked to, but a person may.
pub(super) fn refuse_ambiguous_numbers<'a>(
    elements: impl Iterator<Item = Element<'a, 'a>> + Clone,
) -> Result<()> {
    let mixes_marks =
        has_decimal_mark(elements.clone(), ',') && has_decimal_mark(elements.clone(), '.');
    if !mixes_marks {
        return Ok(());
    }
    for element in elements {
        for attribute in element.attributes() {
            if is_like_thousands(attribute.value()) {
                let cause = "could be thousands or a fraction, as this file has decimal points and \
                             decimal commas: use only one of them";
                return Err(bad_value(element, attribute, cause));
            }
        }
    }
    Ok(())
}

/// Whether any attribute of `elements` is a number that is written with `mark`.
fn has_decimal_mark<'a>(elements: impl Iterator<Item = Element<'a, 'a>>, mark: char) -> bool {
    let mut attributes = elements.flat_map(|element| element.attributes());
    attributes.any(|attribute| {
        let text = attribute.value().trim();
        text.contains(mark) && parse_number::<f32>(text).is_some()
    })
}

/// Whether `text` has one to three digits, a point or a comma, and then three more.
fn is_like_thousands(text: &str) -> bool {
    let digits = text.trim().trim_start_matches(['-', '+', UNICODE_MINUS]);
    digits.len() <= "999,999".len()
        && matches!(
            digits.as_bytes(),
            [b'1'..=b'9', .., b'.' | b',', _, b'0'..=b'9', _]
        )
}

/// Gives `None` if the attribute is absent, and fails with `cause` if `parse` makes nothing of it.
fn read<T>(
    element: Element,
    name: &str,
    cause: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(attribute) = find(element, name) else {
        return Ok(None);
    };
    match parse(attribute.value().trim()) {
        Some(value) => Ok(Some(value)),
        None => Err(bad_value(element, attribute, cause)),
    }
}

/// The attribute with this name, in any letter case.
fn find<'a>(element: Element<'a, 'a>, name: &str) -> Option<Attribute<'a, 'a>> {
    element
        .attributes()
        .find(|attribute| attribute.name().eq_ignore_ascii_case(name))
}

fn parse_number<T: FromStr>(text: &str) -> Option<T> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    // C# writes the decimal comma and the minus sign of the exporter's locale.
    let plain = text.replace(',', ".").replace(UNICODE_MINUS, "-");
    plain.parse().ok()
}

fn parse_finite(text: &str) -> Option<f32> {
    let number: f32 = parse_number(text)?;
    number.is_finite().then_some(number)
}

fn parse_flag(text: &str) -> Option<bool> {
    if text.eq_ignore_ascii_case("true") || text == "1" {
        Some(true)
    } else if text.eq_ignore_ascii_case("false") || text == "0" {
        Some(false)
    } else {
        None
    }
}

fn bad_value(element: Element, attribute: Attribute, cause: &str) -> SceneError {
    SceneError::Invalid {
        line: element.document().text_pos_at(attribute.range().start).row,
        cause: format!("{}={:?} {cause}", attribute.name(), attribute.value()),
    }
}
