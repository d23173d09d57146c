//! The `Map` itself: its fields, how one is made, and how its cells are looked up.

use alloc::vec;
use alloc::vec::Vec;
use core::{fmt, ops};

use super::link::LinkList;
use super::object::{Object, Placed, Team};
use super::status::CellStatus;
use super::tile::{Terrain, Tile};
use crate::error::Error;
use crate::geometry::{Cell, Grid};
use crate::storage::{ByteSet, CellLayout, CellSet, IndexSet, Planes, bits, clone_reusing_memory};

/// The board: terrain, heights, walls, links, units, obstacles and each cell's flags.
///
/// Queries take `&self` and write into a result that the game keeps. A result is a snapshot:
/// ask again once the map has changed. Equal maps give equal results, and the default map has no
/// cells.
///
/// ```
/// use sortie_srpg_map::{Grid, Map, Team, Terrain};
///
/// let mut map = Map::from_rows(Grid::Square, &["..~", "..."], |c| Some(Terrain(c as u8)))?;
/// map.place(1, (0, 0), Team(0))?;
///
/// let mut trial = Map::default();
/// trial.clone_from(&map); // reuses the trial's memory from now on
/// trial.move_to(1, (1, 1))?;
/// assert_ne!(trial, map);
/// # Ok::<(), sortie_srpg_map::Error>(())
/// ```
#[doc(alias = "MapGraph", alias = "MapData", alias = "Tilemap")]
pub struct Map {
    pub(crate) layout: CellLayout,

    // These have an item for each index.
    pub(crate) tiles: Vec<Tile>,
    pub(crate) heights: Vec<u8>,
    /// A bit for each direction in which a wall or a ledge stops a step out of the cell.
    pub(crate) step_blocks: Vec<u8>,
    /// A bit for each compass direction in which sight cannot leave the cell, and one more bit if
    /// the cell's terrain is opaque.
    pub(super) sight_blocks: Vec<u16>,
    /// The id of the object on the cell. It is valid only while the cell is occupied.
    pub(crate) ids: Vec<u64>,
    /// The team of the object on the cell. It is valid only while the cell is occupied.
    pub(crate) teams: Vec<Option<Team>>,

    // These have a bit for each index, for the danger zone.
    pub(crate) by_terrain: Planes<Terrain>,
    /// The plane of height 0 is always in use.
    pub(crate) by_height: Planes<u8>,
    /// The cells within the bounds, holes included.
    pub(crate) within_bounds: Vec<u64>,

    /// Sorted by id.
    pub(crate) objects: Vec<Placed>,
    /// Sorted pairs of allies, the lower team first.
    pub(crate) alliances: Vec<(Team, Team)>,
    pub(crate) links: LinkList,
    /// The same links with their ends swapped, for searching backwards.
    pub(super) reversed_links: LinkList,
    pub(crate) wall_count: usize,
    /// The terrains that block sight.
    pub(crate) opaque: ByteSet,
    pub(super) eye_height: u8,
    pub(super) zone_of_control: bool,
    /// Every cell that has had a cursor since they were last cleared.
    pub(super) shown: IndexSet,
}

clone_reusing_memory!(
    Map: layout, tiles, heights, step_blocks, sight_blocks, ids, teams, by_terrain, by_height,
    within_bounds, objects, alliances, links, reversed_links, wall_count, opaque, eye_height,
    zone_of_control, shown
);

impl Map {
    /// Makes a map of the cells in `xs` by `ys`. Where `terrain_at` gives `None`, there is a hole.
    /// It is called once for each cell, row by row from the top, and from left to right.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// let land = |(x, y): Cell| (x * x + y * y < 9).then_some(Terrain(0));
    /// let island = Map::from_fn(Grid::Square, -3..4, -3..4, land)?;
    /// assert_eq!(island.terrain((0, -2)), Some(Terrain(0)));
    /// assert_eq!(island.terrain((3, 3)), None);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// The map is past a limit, or the grid's diagonal cost is out of range.
    pub fn from_fn(
        grid: Grid,
        xs: ops::Range<i32>,
        ys: ops::Range<i32>,
        mut terrain_at: impl FnMut(Cell) -> Option<Terrain>,
    ) -> Result<Self, Error> {
        let layout = CellLayout::new(grid, xs.clone(), ys.clone())?;
        let mut map = Self::all_holes(layout);
        for y in ys {
            for x in xs.clone() {
                let at = layout.index((x, y)).expect("it is within the bounds");
                if let Some(terrain) = terrain_at((x, y)) {
                    let status = CellStatus::TERRAIN_TILE;
                    map.tiles[at] = Tile { terrain, status };
                    map.by_terrain.insert(terrain, at);
                } else {
                    bits::insert(&mut map.within_bounds, at);
                }
            }
        }

        // All land starts at height 0. It goes into these two planes a word at a time.
        let land = map.by_height.get_mut(0);
        for (_, cells) in map.by_terrain.iter() {
            bits::add(land, cells);
        }
        bits::add(&mut map.within_bounds, land);
        Ok(map)
    }

    /// Makes a map from rows of text, a character for each cell, starting at `(0, 0)`. Where
    /// `terrain_of` gives `None`, there is a hole.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// let map = Map::from_rows(Grid::Square, &[".f", " ."], |c| (c != ' ').then_some(Terrain(c as u8)))?;
    /// assert_eq!((map.terrain((1, 0)), map.terrain((0, 1))), (Some(Terrain(b'f')), None));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// The rows differ in length, or as for [`from_fn`](Self::from_fn).
    pub fn from_rows(
        grid: Grid,
        rows: &[&str],
        mut terrain_of: impl FnMut(char) -> Option<Terrain>,
    ) -> Result<Self, Error> {
        let expected = rows.first().map_or(0, |row| row.chars().count());
        for (y, row) in rows.iter().enumerate() {
            let length = row.chars().count();
            if length != expected {
                return Err(Error::RaggedRow {
                    y,
                    length,
                    expected,
                });
            }
        }

        let width = i32::try_from(expected).unwrap_or(i32::MAX);
        let height = i32::try_from(rows.len()).unwrap_or(i32::MAX);
        // `from_fn` asks for the cells in the order of the text.
        let mut letters = rows.iter().flat_map(|row| row.chars());
        Self::from_fn(grid, 0..width, 0..height, |_| terrain_of(letters.next()?))
    }

    /// A map with no terrain, and with no index in any of its planes.
    fn all_holes(layout: CellLayout) -> Self {
        let mut map = Self {
            layout,
            tiles: vec![Tile::default(); layout.slots()],
            heights: vec![0; layout.slots()],
            step_blocks: vec![0; layout.slots()],
            sight_blocks: vec![0; layout.slots()],
            ids: vec![0; layout.slots()],
            teams: vec![None; layout.slots()],
            by_terrain: Planes::default(),
            by_height: Planes::default(),
            within_bounds: vec![0; layout.words()],
            objects: Vec::new(),
            alliances: Vec::new(),
            links: LinkList::default(),
            reversed_links: LinkList::default(),
            wall_count: 0,
            opaque: ByteSet::EMPTY,
            eye_height: 1,
            zone_of_control: false,
            shown: IndexSet::default(),
        };
        map.shown.reset(&layout);
        map.by_terrain.reset(layout.words());
        map.by_height.reset(layout.words());
        map
    }

    /// Which cells are neighbours.
    pub fn grid(&self) -> Grid {
        self.layout.grid
    }

    /// The x and the y that the map spans.
    #[doc(alias = "cellBounds")]
    pub fn bounds(&self) -> (ops::Range<i32>, ops::Range<i32>) {
        self.layout.bounds()
    }

    /// Whether entering a cell beside an enemy ends a move.
    pub fn zone_of_control(&self) -> bool {
        self.zone_of_control
    }

    /// Turns zones of control on or off. A new map has them off.
    pub fn set_zone_of_control(&mut self, on: bool) {
        self.zone_of_control = on;
    }

    /// Fills `set` with cells of the game's choice, such as a spell's area to [`show`](Self::show).
    /// Cells that are off the map are left out.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..4, 0..4, |_| Some(Terrain(0)))?;
    /// let mut beam = CellSet::default();
    /// map.cell_set(map.grid().line((0, 0), (9, 0)), &mut beam);
    /// map.show(&Reach::default(), &beam);
    /// assert_eq!(beam.len(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cell_set(&self, cells: impl IntoIterator<Item = Cell>, set: &mut CellSet) {
        set.reset(&self.layout);
        for cell in cells {
            if let Ok(at) = self.index(cell) {
                set.indices.insert(at);
            }
        }
    }

    /// The index of a cell that has terrain.
    pub(crate) fn index(&self, cell: Cell) -> Result<usize, Error> {
        match self.layout.index(cell) {
            Some(at) if self.has_terrain(at) => Ok(at),
            _ => Err(Error::OffMap(cell)),
        }
    }

    /// The index of a cell that has terrain or is a hole.
    pub(crate) fn index_in_bounds(&self, cell: Cell) -> Result<usize, Error> {
        self.layout.index(cell).ok_or(Error::OffMap(cell))
    }

    pub(crate) fn has_terrain(&self, at: usize) -> bool {
        self.tiles[at].status.contains(CellStatus::TERRAIN_TILE)
    }

    /// Whether all cells have height 0.
    #[inline]
    pub(crate) fn is_flat(&self) -> bool {
        self.by_height.iter().nth(1).is_none()
    }

    pub(crate) fn is_occupied(&self, at: usize) -> bool {
        self.tiles[at].status.contains(CellStatus::MAP_OBJECT)
    }

    /// Fails if an object is at this index.
    pub(crate) fn check_vacant(&self, at: usize) -> Result<(), Error> {
        if self.is_occupied(at) {
            return Err(Error::Occupied {
                cell: self.layout.cell(at),
                by: self.ids[at],
            });
        }
        Ok(())
    }
}

impl Default for Map {
    fn default() -> Self {
        Self::from_fn(Grid::Square, 0..0, 0..0, |_| None).expect("no cells are within the limits")
    }
}

impl PartialEq for Map {
    /// Compares what a game has put into the maps. The other fields follow from these.
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout
            && self.tiles == other.tiles
            && self.heights == other.heights
            && self.step_blocks == other.step_blocks
            && self.links == other.links
            && self.zone_of_control == other.zone_of_control
            && self.sight_blocks == other.sight_blocks
            && self.opaque == other.opaque
            && self.eye_height == other.eye_height
            && self.objects == other.objects
            && self.alliances == other.alliances
    }
}

impl Eq for Map {}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let objects: Vec<Object> = self
            .objects
            .iter()
            .map(|object| object.describe(&self.layout))
            .collect();
        f.debug_struct("Map")
            .field("grid", &self.grid())
            .field("bounds", &self.bounds())
            .field("objects", &objects)
            .finish_non_exhaustive()
    }
}
