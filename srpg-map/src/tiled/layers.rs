//! Layers and their groups.

use std::{string::String, sync::Arc, vec::Vec};

use super::element::Element;
use super::error::Result;
use super::properties::{self, Properties};
use crate::geometry::Pixel;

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

impl Layer {
    fn read(element: &Element<'_>, group: Option<&Arc<Self>>) -> Result<Self> {
        let group_offset = group.map_or((0.0, 0.0), |group| group.offset);
        let is_group_visible = group.is_none_or(|group| group.visible);
        let own_offset = element.pair_or(["offsetx", "offsety"], (0.0, 0.0))?;
        Ok(Self {
            name: element.get_or("name", String::new())?,
            class: element.get_or("class", String::new())?,
            group: group.cloned(),
            offset: (group_offset.0 + own_offset.0, group_offset.1 + own_offset.1),
            visible: element.flag_or("visible", true)? && is_group_visible,
            properties: properties::read(element, Properties::new())?,
        })
    }
}

/// A layer, and the element that holds its tiles or its objects.
pub(super) struct LayerEntry<'a> {
    pub layer: Arc<Layer>,
    pub element: &'a Element<'a>,
}

/// Reads the layers of a map, from the bottom up. A group comes before the layers in it.
pub(super) fn read<'a>(map: &'a Element<'a>) -> Result<Vec<LayerEntry<'a>>> {
    let mut layers = Vec::new();
    add_layers(map, None, &mut layers)?;
    Ok(layers)
}

/// Adds the layers in `parent`, which is the element of a map or of this `group`.
fn add_layers<'a>(
    parent: &'a Element<'a>,
    group: Option<&Arc<Layer>>,
    layers: &mut Vec<LayerEntry<'a>>,
) -> Result<()> {
    for element in &parent.children {
        if matches!(
            element.name,
            "layer" | "objectgroup" | "imagelayer" | "group"
        ) {
            let layer = Arc::new(Layer::read(element, group)?);
            layers.push(LayerEntry {
                layer: Arc::clone(&layer),
                element,
            });
            add_layers(element, Some(&layer), layers)?;
        }
    }
    Ok(())
}
