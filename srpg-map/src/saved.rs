//! The saved forms of a map, a movement class and a range.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::frame::Frame;
use crate::{CellStatus, Grid, Map, MoveClass, Object, Range, Team, Terrain};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Map")]
struct SavedMap {
    #[serde(deserialize_with = "known_version")]
    version: u32,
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
}

/// Refuses another version before its fields can be misread.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format_args!(
            "the map was saved in format {other}, and this build reads only format {VERSION}"
        ))),
    }
}

impl SavedMap {
    /// Builds the map with the calls that a game would make, so that each checks its part.
    fn restore(self) -> Result<Map, String> {
        let text = |error: crate::Error| error.to_string();
        let (xs, ys) = (self.xs.0..self.xs.1, self.ys.0..self.ys.1);
        let frame = Frame::new(self.grid, xs.clone(), ys.clone()).map_err(text)?;
        let cells = xs.len() * ys.len();
        for (name, found) in [
            ("terrain", self.terrain.len()),
            ("status", self.status.len()),
        ] {
            if found != cells {
                return Err(format!("it has {cells} cells, but {name} for {found}"));
            }
        }
        let statuses = self
            .status
            .iter()
            .map(|&bits| CellStatus::from_bits_retain(bits));
        let mut tiles = self.terrain.iter().zip(statuses.clone());
        let mut map = Map::from_fn(self.grid, xs, ys, |_| {
            let (&terrain, status) = tiles.next()?;
            status
                .contains(CellStatus::TERRAIN_TILE)
                .then_some(Terrain(terrain))
        })
        .map_err(text)?;
        self.objects
            .into_iter()
            .try_for_each(|object| map.add(object))
            .map_err(text)?;
        for (cell, status) in frame.cells().zip(statuses).filter(|(_, it)| !it.is_empty()) {
            map.switch_on(cell, status).map_err(text)?;
            if map.status(cell) != status {
                return Err(format!(
                    "cell {cell:?} cannot have the flags {:#04x}",
                    status.bits()
                ));
            }
        }
        self.alliances
            .into_iter()
            .for_each(|(a, b)| map.set_allied(a, b, true));
        self.opaque
            .into_iter()
            .for_each(|terrain| map.set_opaque(terrain, true));
        map.set_zone_of_control(self.zone_of_control);
        Ok(map)
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (xs, ys) = self.bounds();
        let cells = xs.len() * ys.len();
        let (mut terrain, mut status) = (Vec::with_capacity(cells), Vec::with_capacity(cells));
        for at in self.frame.cells().filter_map(|cell| self.frame.index(cell)) {
            terrain.push(self.tiles[at].terrain.0);
            status.push(self.tiles[at].status.bits());
        }
        let saved = SavedMap {
            version: VERSION,
            grid: self.grid(),
            xs: (xs.start, xs.end),
            ys: (ys.start, ys.end),
            terrain,
            status,
            objects: self.objects().collect(),
            alliances: self.alliances.iter().copied().collect(),
            opaque: self.opaque.iter().copied().collect(),
            zone_of_control: self.zone_of_control,
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let restored = SavedMap::deserialize(deserializer)?.restore();
        restored.map_err(|cause| D::Error::custom(format_args!("invalid saved map: {cause}")))
    }
}

/// Saved as a list of `(terrain, cost)`.
impl Serialize for MoveClass {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.table().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for MoveClass {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::new)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Range")]
struct SavedRange {
    distances: Vec<u8>,
    in_sight: bool,
}

/// Saved as `distances`, a list, and `in_sight`.
impl Serialize for Range {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let distances = self.distances().map(|distance| distance as u8).collect();
        SavedRange {
            distances,
            in_sight: self.needs_sight,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Range {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedRange {
            distances,
            in_sight,
        } = SavedRange::deserialize(deserializer)?;
        let range = distances
            .into_iter()
            .fold(Self::default(), |range, it| range.and(it..=it));
        Ok(if in_sight { range.in_sight() } else { range })
    }
}
