//! The saved form of a map.

use alloc::{boxed::Box, format, vec::Vec};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

use crate::cell_layout::CellLayout;
use crate::{Cell, CellStatus, Grid, Layout, Map, Object, Team, Terrain, Wall};

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Map")]
struct SavedMap {
    #[serde(deserialize_with = "super::version::<VERSION, _>")]
    version: u32,
    grid: SavedGrid,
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

/// Version 1 has a [`Grid`] here, which reads as one of the first four variants. What version 2
/// adds is a variant, because a format without field names cannot tell that a field is missing.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid")]
enum SavedGrid {
    Square,
    Square8 { diagonal_percent: u8 },
    Hex(Layout),
    Staggered(Layout),
    WithFeatures(Grid, Features),
}

#[derive(Serialize, Deserialize)]
struct Features {
    /// Each cell whose height is not 0.
    heights: Vec<(Cell, u8)>,
    eye_height: u8,
    walls: Vec<(Cell, Cell, Wall)>,
    links: Vec<(Cell, Cell, u8)>,
    /// The id and the size of each object that is larger than a cell.
    sizes: Vec<(u64, (u8, u8))>,
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (cells, (xs, ys)) = (|| self.layout.cells(), self.bounds());
        let heights = cells().filter_map(|cell| Some((cell, self.height(cell)?)));
        let sizes = (self.objects()).filter_map(|it| Some((it.id, self.size(it.id)?)));
        let features = Features {
            heights: heights.filter(|&(_, height)| height > 0).collect(),
            eye_height: self.eye_height(),
            walls: self.walls().collect(),
            links: self.links().collect(),
            sizes: sizes.filter(|&(_, size)| size != (1, 1)).collect(),
        };
        let saved = SavedMap {
            version: VERSION,
            grid: SavedGrid::WithFeatures(self.grid(), features),
            xs: (xs.start, xs.end),
            ys: (ys.start, ys.end),
            terrain: Vec::from_iter(cells().map(|it| self.terrain(it).unwrap_or_default().0)),
            status: Vec::from_iter(cells().map(|it| self.status(it).bits())),
            objects: self.objects().collect(),
            alliances: self.alliances.clone(),
            opaque: self.opaque.iter().map(|it| Terrain(it as u8)).collect(),
            zone_of_control: self.zone_of_control(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let restored = restore(SavedMap::deserialize(deserializer)?);
        restored.map_err(|cause| D::Error::custom(format_args!("invalid saved map: {cause}")))
    }
}

/// Builds the map with the calls that a game would make, so that each checks its part.
fn restore(mut saved: SavedMap) -> Result<Map, Box<dyn core::error::Error>> {
    let (grid, features) = match saved.grid {
        SavedGrid::Square => (Grid::Square, None),
        SavedGrid::Square8 { diagonal_percent } => (Grid::Square8 { diagonal_percent }, None),
        SavedGrid::Hex(layout) => (Grid::Hex(layout), None),
        SavedGrid::Staggered(layout) => (Grid::Staggered(layout), None),
        SavedGrid::WithFeatures(grid, features) => (grid, Some(features)),
    };
    let (xs, ys) = (saved.xs.0..saved.xs.1, saved.ys.0..saved.ys.1);
    let layout = CellLayout::new(grid, xs.clone(), ys.clone())?;
    for (name, bytes) in [("terrain", &saved.terrain), ("status", &saved.status)] {
        let (cells, found) = (xs.len() * ys.len(), bytes.len());
        if found != cells {
            return Err(format!("it has {cells} cells, but {name} for {found}").into());
        }
    }
    let statuses = saved.status.into_iter().map(CellStatus::from_bits_retain);
    let mut tiles = saved.terrain.into_iter().map(Terrain).zip(statuses.clone());
    let is_land = |(_, status): &(_, CellStatus)| status.contains(CellStatus::TERRAIN_TILE);
    let mut map = Map::from_fn(grid, xs, ys, |_| Some(tiles.next().filter(is_land)?.0))?;
    // In this order, each one goes at the end of the map's list.
    saved.objects.sort_by_key(|object| object.id);
    saved.alliances.sort_unstable();
    for Object { id, cell, team } in saved.objects {
        map.add(id, cell, team)?;
    }
    if let Some(it) = features {
        map.set_eye_height(it.eye_height);
        (it.heights.into_iter()).try_for_each(|(cell, height)| map.set_height(cell, height))?;
        (it.walls.into_iter()).try_for_each(|(a, b, wall)| map.set_wall(a, b, Some(wall)))?;
        (it.links.into_iter()).try_for_each(|(a, b, extra)| map.set_link(a, b, Some(extra)))?;
        (it.sizes.into_iter()).try_for_each(|(id, size)| map.set_size(id, size))?;
    }
    for (cell, status) in layout.cells().zip(statuses).filter(|it| !it.1.is_empty()) {
        map.switch_on(cell, status)?;
        if map.status(cell) != status {
            return Err(format!("cell {cell:?} cannot have the flags {status:#04x}").into());
        }
    }
    (saved.alliances.into_iter()).for_each(|(a, b)| map.set_allied(a, b, true));
    (saved.opaque.into_iter()).for_each(|terrain| map.set_opaque(terrain, true));
    map.set_zone_of_control(saved.zone_of_control);
    Ok(map)
}
