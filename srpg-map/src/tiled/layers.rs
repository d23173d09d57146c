//! Layers and their groups.

use std::{string::String, sync::Arc, vec::Vec};

use super::{Properties, element::Element, error::Result, properties};
use crate::Pixel;

/// A tile layer, an object layer, an image layer or a group.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Its name, or `""`.
    pub name: String,
    /// Its class, or `""`.
    pub class: String,
    /// The group that it is in.
    pub group: Option<Arc<Layer>>,
    /// How far it is drawn from its cells, with the offsets of its groups added.
    pub offset: Pixel,
    /// False if it, or a group that it is in, is hidden.
    pub visible: bool,
    /// Its own custom properties.
    pub properties: Properties,
}

/// Layers from the bottom up, each with its element. A group comes before the layers in it.
pub(super) type Layers<'a> = Vec<(Arc<Layer>, &'a Element<'a>)>;

/// Reads the layers of a map, or of a `group`.
pub(super) fn read<'a>(parent: &'a Element<'a>, group: Option<&Arc<Layer>>) -> Result<Layers<'a>> {
    let (base, visible) = group.map_or(((0.0, 0.0), true), |it| (it.offset, it.visible));
    let mut layers = Vec::new();
    for element in &parent.children {
        if let "layer" | "objectgroup" | "imagelayer" | "group" = element.name {
            let (x, y) = element.pair_or(["offsetx", "offsety"], (0.0, 0.0))?;
            let layer = Arc::new(Layer {
                name: element.get_or("name", String::new())?,
                class: element.get_or("class", String::new())?,
                group: group.cloned(),
                offset: (base.0 + x, base.1 + y),
                visible: element.flag_or("visible", true)? && visible,
                properties: properties::read(element, Properties::new())?,
            });
            layers.push((layer.clone(), element));
            layers.extend(read(element, Some(&layer))?);
        }
    }
    Ok(layers)
}
