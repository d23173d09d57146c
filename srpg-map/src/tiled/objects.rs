//! Objects, and what they inherit from templates and tiles.

use std::{mem, string::String, sync::Arc, vec::Vec};

use hashbrown::{HashMap, HashSet};

use super::tilesets::{GID_MASK, Reader, TileInfo, Tilesets};
use super::{Layer, Properties, Tile, element::Element, error::Result, layers::Layers, properties};
use crate::{Cell, Pixel};

/// An object in an object layer, with what it inherits from its template and its tile.
///
/// ```
/// # use sortie_srpg_map::{Cell, tiled::Level};
/// fn patrol_route<'a>(level: &'a Level, name: &str) -> Option<&'a [Cell]> {
///     Some(&level.objects.iter().find(|object| object.name == name)?.points)
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its id, which is never 0 and is unique within the map. An object gets a new one if the file
    /// gives it none, or gives it that of an earlier object.
    pub id: u32,
    /// The cell under its middle, under a tile object's feet, or under a polygon's origin. It may
    /// be off the map. [`Level::cells_under`](super::Level::cells_under) gives all its cells.
    pub cell: Cell,
    /// The cell under each point of a polygon or a polyline.
    pub points: Vec<Cell>,
    /// The name of its layer.
    pub layer: String,
    /// Its layer, with the layer's properties, group and offset.
    pub in_layer: Arc<Layer>,
    /// Its name, or `""`.
    pub name: String,
    /// Its class, or `""`.
    pub class: String,
    /// Its custom properties.
    pub properties: Properties,
    /// Its shape.
    pub shape: Shape,
    /// Its X and Y, as Tiled shows them.
    pub position: Pixel,
    /// Its width and height.
    pub size: Pixel,
    /// How far it is turned around its position, in degrees clockwise.
    pub rotation: f32,
    /// False if it is hidden. Its layer may be hidden too.
    pub visible: bool,
    /// Its tile's description, id and bits.
    pub(super) tile: Option<(Arc<TileInfo>, u32, u32)>,
}

/// The shape of an [`Object`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A rectangle of the object's size. A tile object is one too.
    #[default]
    Rectangle,
    /// An ellipse of the object's size.
    Ellipse,
    /// A rectangle of the object's size, with round ends.
    Capsule,
    /// A point.
    Point,
    /// A closed outline. Its points are measured from the object's position, before it is turned.
    Polygon(Vec<Pixel>),
    /// An open line, measured like a polygon.
    Polyline(Vec<Pixel>),
    /// Text in a rectangle of the object's size.
    Text(String),
}

impl Object {
    /// Its tile, if it is a tile object.
    pub fn tile(&self) -> Option<Tile<'_>> {
        let (info, id, bits) = self.tile.as_ref()?;
        Some(info.tile(&self.in_layer, *id, *bits))
    }

    /// Lays what an element says over the `template` that it is made from.
    fn read(element: &Element<'_>, template: Option<Self>, tilesets: &Tilesets) -> Result<Self> {
        let visible = template.as_ref().is_none_or(|template| template.visible);
        let base = template.unwrap_or_default();
        let bits = element.get_or("gid", 0)?;
        let tile = tilesets
            .find(bits)
            .map(|(info, id)| (info.clone(), id, bits));
        let shape = element.children.iter().find_map(shape);
        Ok(Self {
            id: element.get_or("id", 0)?,
            name: element.nonempty("name").map_or(base.name, String::from),
            class: element.class().map_or(base.class, String::from),
            properties: properties::read(element, base.properties)?,
            shape: shape.unwrap_or(Ok(base.shape))?,
            position: element.pair_or(["x", "y"], (0.0, 0.0))?,
            size: element.pair_or(["width", "height"], base.size)?,
            rotation: element.get_or("rotation", base.rotation)?,
            visible: element.flag_or("visible", visible)?,
            tile: tile.or(base.tile),
            ..base
        })
    }

    fn inherit_from_tile(&mut self) {
        let Some((info, ..)) = &self.tile else { return };
        if self.class.is_empty() {
            self.class.clone_from(&info.class);
        }
        let own = mem::replace(&mut self.properties, info.properties.clone());
        self.properties.extend(own);
    }
}

/// The shape that a child of an object gives it, if any.
fn shape(child: &Element<'_>) -> Option<Result<Shape>> {
    Some(match child.name {
        "ellipse" => Ok(Shape::Ellipse),
        "capsule" => Ok(Shape::Capsule),
        "point" => Ok(Shape::Point),
        "polygon" => points(child).map(Shape::Polygon),
        "polyline" => points(child).map(Shape::Polyline),
        "text" => Ok(Shape::Text(child.text.clone().into())),
        _ => return None,
    })
}

fn points(shape: &Element<'_>) -> Result<Vec<Pixel>> {
    let point = |text: &str| {
        let (x, y) = text.split_once(',')?;
        x.parse().ok().zip(y.parse().ok())
    };
    let texts = shape.get("points").map(str::split_whitespace);
    let points = texts.and_then(|texts| texts.map(point).collect());
    points.ok_or_else(|| shape.invalid("points", "a list of x,y"))
}

/// How many objects have a tile or a template.
pub(super) fn count_inheritors(layers: &Layers<'_>) -> usize {
    let objects = layers.iter().flat_map(|(_, layer)| layer.all("object"));
    let inherits = |it: &&Element<'_>| it.get("gid").or(it.get("template")).is_some();
    objects.filter(inherits).count()
}

/// Reads the objects of all layers. They have no cells yet, and the ids that the file gives them.
pub(super) fn read(layers: &Layers, sets: &Tilesets, reader: &mut Reader) -> Result<Vec<Object>> {
    let (mut objects, mut templates) = (Vec::new(), HashMap::new());
    for (layer, parent) in layers {
        parent.check_inherited(parent.all("object").count(), layer.name.len())?;
        for element in parent.all("object") {
            let path = element.nonempty("template");
            if let Some(path) = path.filter(|path| !templates.contains_key(path)) {
                templates.insert(path, read_template(path, sets, reader)?);
            }
            let template = path.map(|path| templates[path].clone());
            let mut object = Object::read(element, template, sets)?;
            (object.layer, object.in_layer) = (layer.name.clone(), layer.clone());
            object.inherit_from_tile();
            objects.push(object);
        }
    }
    Ok(objects)
}

fn read_template(path: &str, map_tilesets: &Tilesets, reader: &mut Reader<'_>) -> Result<Object> {
    let file = (reader.open)(path)?;
    let root = Element::root(&file, "template")?;
    root.check_inherited(reader.inheritors, root.source.len())?;
    let element = root.all("object").next();
    let element = element.ok_or_else(|| root.error("the template has no <object>"))?;
    if element.get("template").is_some() {
        return Err(element.error("a template cannot be made from another template"));
    }
    let mut object = Object::read(element, None, &reader.tilesets(&root)?)?;
    if let Some((info, id, bits)) = &mut object.tile {
        // A template has gids of its own.
        *bits = *bits & !GID_MASK | map_tilesets.gid(info, *id).unwrap_or(0);
    }
    Ok(object)
}

/// Gives a new id to each object that has none, or has that of an earlier object. New ids start
/// past every id that the map has used, so that no `object` property points to one by accident.
pub(super) fn make_ids_unique(objects: &mut [Object], next_id: u32) {
    let written: HashSet<_> = objects.iter().map(|it| it.id).chain([0]).collect();
    let first = written.iter().copied().fold(next_id, u32::max);
    let candidates = (first..=u32::MAX).chain(1..);
    let mut new_ids = candidates.filter(|id| !written.contains(id));
    let mut taken = HashSet::<u32>::from([0]);
    for object in objects.iter_mut().filter(|it| !taken.insert(it.id)) {
        object.id = new_ids.next().expect("ids outnumber objects");
    }
}
