//! The saved form of a map.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Version;
use crate::cell_layout::{CellLayout, ONE_CELL};
use crate::map::EYE_HEIGHT;
use crate::{Cell, CellStatus, Error, Grid, Map, Object, Team, Terrain, Wall};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Map")]
struct SavedMap {
    version: Version<2>,
    grid: Grid,
    /// The first x, and the one after the last.
    xs: (i32, i32),
    ys: (i32, i32),
    /// A byte for each cell within the bounds, row by row. A hole has 0 in both.
    terrain: Vec<u8>,
    status: Vec<u8>,
    objects: Vec<Object>,
    alliances: Vec<(Team, Team)>,
    opaque: Vec<Terrain>,
    zone_of_control: bool,
    /// What version 2 added. A map that uses none of it is saved as version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    features: Option<Features>,
}

#[derive(Serialize, Deserialize)]
struct Features {
    heights: Vec<u8>,
    eye_height: u8,
    walls: Vec<(Cell, Cell, Wall)>,
    links: Vec<(Cell, Cell, u8)>,
    /// The id and the size of each object that is larger than a cell.
    sizes: Vec<(u64, (u8, u8))>,
}

const FIELDS: &[&str] = &[
    "version",
    "grid",
    "xs",
    "ys",
    "terrain",
    "status",
    "objects",
    "alliances",
    "opaque",
    "zone_of_control",
    "features",
];

/// Reads a `SavedMap`. In a format without field names, only the version tells where it ends.
struct MapVisitor;

impl<'de> Visitor<'de> for MapVisitor {
    type Value = SavedMap;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved map")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<SavedMap, A::Error> {
        SavedMap::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<SavedMap, A::Error> {
        let version: Version<2> = next(&mut fields)?;
        Ok(SavedMap {
            version,
            grid: next(&mut fields)?,
            xs: next(&mut fields)?,
            ys: next(&mut fields)?,
            terrain: next(&mut fields)?,
            status: next(&mut fields)?,
            objects: next(&mut fields)?,
            alliances: next(&mut fields)?,
            opaque: next(&mut fields)?,
            zone_of_control: next(&mut fields)?,
            features: if version.0 > 1 {
                next(&mut fields)?
            } else {
                None
            },
        })
    }
}

fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(fields: &mut A) -> Result<T, A::Error> {
    (fields.next_element()?).ok_or_else(|| A::Error::custom("the saved map is cut short"))
}

/// A byte for each cell within the bounds, row by row.
fn bytes(map: &Map, byte_at: impl Fn(usize) -> u8) -> Vec<u8> {
    let indices = map.layout.cells().filter_map(|cell| map.layout.index(cell));
    indices.map(byte_at).collect()
}

impl Features {
    fn of(map: &Map) -> Option<Self> {
        let large = map.objects.iter().filter(|it| it.size != ONE_CELL);
        let is_used = map.by_height.iter().any(|(height, _)| height > 0)
            || map.eye_height != EYE_HEIGHT
            || map.wall_count > 0
            || map.has_links()
            || large.clone().next().is_some();
        is_used.then(|| Self {
            heights: bytes(map, |at| map.heights[at]),
            eye_height: map.eye_height,
            walls: map.walls().collect(),
            links: map.links().collect(),
            sizes: large.map(|it| (it.id, it.size)).collect(),
        })
    }

    fn restore(self, map: &mut Map) -> Result<(), Error> {
        map.set_eye_height(self.eye_height);
        let mut heights = map.layout.cells().zip(self.heights).filter(|it| it.1 > 0);
        heights.try_for_each(|(cell, height)| map.set_height(cell, height))?;
        (self.walls.into_iter()).try_for_each(|(a, b, wall)| map.set_wall(a, b, Some(wall)))?;
        (self.links.into_iter()).try_for_each(|(a, b, extra)| map.set_link(a, b, Some(extra)))?;
        (self.sizes.into_iter()).try_for_each(|(id, size)| map.set_size(id, size))
    }
}

impl SavedMap {
    /// Builds the map with the calls that a game would make, so that each checks its part.
    fn restore(mut self) -> Result<Map, String> {
        let text = |error: Error| error.to_string();
        let (xs, ys) = (self.xs.0..self.xs.1, self.ys.0..self.ys.1);
        let layout = CellLayout::new(self.grid, xs.clone(), ys.clone()).map_err(text)?;
        let cells = xs.len() * ys.len();
        let heights = self.features.as_ref().map_or(cells, |it| it.heights.len());
        let lengths = [self.terrain.len(), self.status.len(), heights];
        for (name, found) in ["terrain", "status", "heights"].into_iter().zip(lengths) {
            if found != cells {
                return Err(format!("it has {cells} cells, but {name} for {found}"));
            }
        }
        let statuses = self.status.into_iter().map(CellStatus::from_bits_retain);
        let mut tiles = self.terrain.into_iter().map(Terrain).zip(statuses.clone());
        let is_land = |(_, status): &(_, CellStatus)| status.contains(CellStatus::TERRAIN_TILE);
        let terrain_at = |_| Some(tiles.next().filter(is_land)?.0);
        let mut map = Map::from_fn(self.grid, xs, ys, terrain_at).map_err(text)?;
        // In this order, each one goes at the end of the map's list.
        self.objects.sort_by_key(|object| object.id);
        self.alliances.sort_unstable();
        for Object { id, cell, team } in self.objects {
            map.add(id, cell, team).map_err(text)?;
        }
        if let Some(features) = self.features {
            features.restore(&mut map).map_err(text)?;
        }
        for (cell, status) in layout.cells().zip(statuses).filter(|it| !it.1.is_empty()) {
            map.switch_on(cell, status).map_err(text)?;
            if map.status(cell) != status {
                let bits = status.bits();
                return Err(format!("cell {cell:?} cannot have the flags {bits:#04x}"));
            }
        }
        (self.alliances.into_iter()).for_each(|(a, b)| map.set_allied(a, b, true));
        (self.opaque.into_iter()).for_each(|terrain| map.set_opaque(terrain, true));
        map.set_zone_of_control(self.zone_of_control);
        Ok(map)
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (xs, ys) = self.bounds();
        let features = Features::of(self);
        let saved = SavedMap {
            version: Version(if features.is_some() { 2 } else { 1 }),
            grid: self.grid(),
            xs: (xs.start, xs.end),
            ys: (ys.start, ys.end),
            terrain: bytes(self, |at| self.tiles[at].terrain.0),
            status: bytes(self, |at| self.tiles[at].status.bits()),
            objects: self.objects().collect(),
            alliances: self.alliances.clone(),
            opaque: self.opaque.iter().map(|it| Terrain(it as u8)).collect(),
            zone_of_control: self.zone_of_control,
            features,
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let restored = deserializer
            .deserialize_struct("Map", FIELDS, MapVisitor)?
            .restore();
        restored.map_err(|cause| D::Error::custom(format_args!("invalid saved map: {cause}")))
    }
}
