//! Custom properties.

use std::{collections::HashMap, string::String, vec::Vec};

use super::{element::Element, error::Result, file::resolve};

/// The custom properties of a map, a layer, a tile or an object, by name.
pub type Properties = HashMap<String, PropertyValue>;

/// The value of a custom property. An enum is its string or its number.
///
/// ```
/// # use sortie_srpg_map::tiled::{Object, PropertyValue};
/// fn health(unit: &Object) -> i32 {
///     match unit.properties.get("health") {
///         Some(&PropertyValue::IntValue(health)) => health,
///         _ => 10,
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum PropertyValue {
    /// A `bool`.
    BoolValue(bool),
    /// A `float`.
    FloatValue(f32),
    /// An `int`.
    IntValue(i32),
    /// A `color`. One that is not set is an empty [`StringValue`](Self::StringValue).
    ColorValue(Color),
    /// A `string`.
    StringValue(String),
    /// A `file`, as a path from the map's folder, even if a tileset or a template holds it.
    FileValue(String),
    /// An `object`: its id, or 0 if it is not set.
    ObjectValue(u32),
    /// A `list`.
    ListValue(Vec<PropertyValue>),
    /// A value of a custom class.
    ClassValue {
        /// The name of the class.
        property_type: String,
        /// The members that are set. Tiled does not write the others to the file.
        properties: Properties,
    },
}

/// A colour, with an `alpha` of 255 if it is opaque.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Color {
    pub alpha: u8,
    pub red: u8,
    pub green: u8,
    pub blue: u8,
}

/// Adds the properties of `owner` to those that it `inherits`, which give way to its own.
pub(super) fn read(owner: &Element<'_>, mut inherits: Properties) -> Result<Properties> {
    for property in owner.all("property") {
        inherits.insert(property.required("name")?, value(property)?);
    }
    Ok(inherits)
}

fn value(element: &Element<'_>) -> Result<PropertyValue> {
    use PropertyValue::*;
    // A string of several lines is the element's text.
    let text = element.get("value").unwrap_or(&element.text);
    Ok(match element.get("type").unwrap_or("string") {
        "string" => StringValue(text.into()),
        "bool" => BoolValue(element.required("value")?),
        "int" => IntValue(element.required("value")?),
        "float" => FloatValue(element.required("value")?),
        "object" => ObjectValue(element.required("value")?),
        "file" => FileValue(resolve(&element.file.from_map, text)),
        "color" if text.is_empty() => StringValue(String::new()),
        "color" => ColorValue(color(text).ok_or_else(|| element.invalid("value", "a colour"))?),
        "list" => ListValue(element.all("item").map(value).collect::<Result<_>>()?),
        "class" => ClassValue {
            property_type: element.get_or("propertytype", String::new())?,
            properties: read(element, Properties::new())?,
        },
        _ => return Err(element.invalid("type", "a type of property")),
    })
}

/// Parses `#AARRGGBB` or `#RRGGBB`.
fn color(text: &str) -> Option<Color> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    let alpha = if digits.len() == 6 { u8::MAX } else { alpha };
    matches!(digits.len(), 6 | 8).then_some(Color {
        alpha,
        red,
        green,
        blue,
    })
}
