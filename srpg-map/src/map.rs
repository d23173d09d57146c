//! The board, its terrain and its heights.

use alloc::vec;
use alloc::vec::Vec;
use core::{fmt, ops};

use crate::bits::{ByteSet, CellsByValue, bit};
use crate::cell_layout::CellLayout;
use crate::clone::clone_reusing_memory;
use crate::links::Link;
use crate::objects::Placed;
use crate::{Cell, CellSet, CellStatus, Error, Grid, Team};

/// A kind of ground. The game chooses the numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Terrain(pub u8);

/// The two bytes that a search reads of every cell. The default is a hole.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tile {
    pub terrain: Terrain,
    pub status: CellStatus,
}

impl Tile {
    #[inline]
    fn new(terrain: Option<Terrain>, flags: CellStatus) -> Self {
        let status = flags | CellStatus::TERRAIN_TILE;
        terrain.map_or_else(Self::default, |terrain| Self { terrain, status })
    }
}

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
    /// A bit for each compass direction in which sight cannot leave the cell, and `OPAQUE`.
    pub(crate) sight_blocks: Vec<u16>,
    /// The id and the team of the object on the cell. They are valid only under `MAP_OBJECT`.
    pub(crate) ids: Vec<u64>,
    pub(crate) teams: Vec<Option<Team>>,

    // These have a bit for each index, for the danger zone.
    pub(crate) by_terrain: CellsByValue,
    pub(crate) by_height: CellsByValue,
    /// The cells within the bounds, holes included.
    pub(crate) within_bounds: Vec<u64>,

    /// Sorted by id.
    pub(crate) objects: Vec<Placed>,
    /// Sorted pairs of allies, the lower team first.
    pub(crate) alliances: Vec<(Team, Team)>,
    /// Sorted by their two ends.
    pub(crate) links: Vec<Link>,
    /// The same links with their ends swapped, for searching backwards. Sorted too.
    pub(crate) reversed_links: Vec<Link>,
    pub(crate) wall_count: usize,
    pub(crate) opaque: ByteSet,
    pub(crate) eye_height: u8,
    pub(crate) zone_of_control: bool,
    /// Every cell that has had a cursor since they were last cleared.
    pub(crate) shown: CellSet,
}

clone_reusing_memory!(
    Map: layout, tiles, heights, step_blocks, sight_blocks, ids, teams, by_terrain, by_height,
    within_bounds, objects, alliances, links, reversed_links, wall_count, opaque, eye_height,
    zone_of_control, shown
);

/// The eye height of a new map.
pub(crate) const EYE_HEIGHT: u8 = 1;

impl Map {
    /// Makes a map of the cells in `xs` by `ys`. Where `terrain_at` gives `None`, there is a hole.
    /// It is called once for each cell, row by row from the top, and from left to right.
    ///
    /// # Errors
    /// The map is past a limit, or the grid's diagonal cost is out of range.
    pub fn from_fn(
        grid: Grid,
        xs: ops::Range<i32>,
        ys: ops::Range<i32>,
        mut terrain_at: impl FnMut(Cell) -> Option<Terrain>,
    ) -> Result<Self, Error> {
        let layout = CellLayout::new(grid, xs, ys)?;
        let mut map = Self {
            layout,
            tiles: vec![Tile::default(); layout.slots()],
            heights: vec![0; layout.slots()],
            step_blocks: vec![0; layout.slots()],
            sight_blocks: vec![0; layout.slots()],
            ids: vec![0; layout.slots()],
            teams: vec![None; layout.slots()],
            by_terrain: CellsByValue::new(layout.words()),
            by_height: CellsByValue::new(layout.words()),
            within_bounds: vec![0; layout.words()],
            objects: Vec::new(),
            alliances: Vec::new(),
            links: Vec::new(),
            reversed_links: Vec::new(),
            wall_count: 0,
            opaque: ByteSet::EMPTY,
            eye_height: EYE_HEIGHT,
            zone_of_control: false,
            shown: CellSet::default(),
        };
        map.shown.reset(&layout);
        for cell in layout.cells() {
            let at = map.index_in_bounds(cell)?;
            map.within_bounds[at / 64] |= bit(at);
            map.tiles[at] = Tile::new(terrain_at(cell), CellStatus::empty());
            map.toggle_in_sets(at);
        }
        Ok(map)
    }

    /// Makes a map from rows of text, a character for each cell, starting at `(0, 0)`. Where
    /// `terrain_of` gives `None`, there is a hole.
    ///
    /// # Errors
    /// The rows differ in length, or as for [`from_fn`](Self::from_fn).
    pub fn from_rows(
        grid: Grid,
        rows: &[&str],
        mut terrain_of: impl FnMut(char) -> Option<Terrain>,
    ) -> Result<Self, Error> {
        let mut lengths = rows.iter().map(|row| row.chars().count()).enumerate();
        let expected = lengths.next().map_or(0, |(_, length)| length);
        if let Some((y, length)) = lengths.find(|&(_, length)| length != expected) {
            return Err(Error::RaggedRow {
                y,
                length,
                expected,
            });
        }
        let up_to = |length| 0..i32::try_from(length).unwrap_or(i32::MAX);
        let mut letters = rows.iter().flat_map(|row| row.chars());
        Self::from_fn(grid, up_to(expected), up_to(rows.len()), |_| {
            terrain_of(letters.next()?)
        })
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

    /// Each cell that has terrain, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, Terrain)> {
        self.layout
            .cells()
            .filter_map(|cell| Some((cell, self.terrain(cell)?)))
    }

    /// A cell's terrain, or `None` off the map.
    #[doc(alias = "GetTile")]
    pub fn terrain(&self, cell: Cell) -> Option<Terrain> {
        self.index(cell).ok().map(|at| self.tiles[at].terrain)
    }

    /// Changes a cell's terrain. `None` makes a hole, which has no flags and no height.
    ///
    /// # Errors
    /// The cell is outside the bounds, or a hole would open under an object.
    #[doc(alias = "SetTile")]
    pub fn set_terrain(&mut self, cell: Cell, terrain: Option<Terrain>) -> Result<(), Error> {
        let at = self.index_in_bounds(cell)?;
        if terrain.is_none() {
            self.check_vacant(at, None)?;
        }
        self.toggle_in_sets(at);
        self.tiles[at] = Tile::new(terrain, self.tiles[at].status);
        self.heights[at] = terrain.map_or(0, |_| self.heights[at]);
        self.toggle_in_sets(at);
        self.update_opacity(at);
        Ok(())
    }

    /// A cell's height, or `None` off the map.
    pub fn height(&self, cell: Cell) -> Option<u8> {
        self.index(cell).ok().map(|at| self.heights[at])
    }

    /// Changes a cell's height, which starts at 0. Heights limit [jumps](crate::MoveClass::jumping)
    /// and [weapons](crate::Range::vertical), and high ground blocks [sight](Self::line_of_sight).
    ///
    /// # Errors
    /// The cell is off the map.
    pub fn set_height(&mut self, cell: Cell, height: u8) -> Result<(), Error> {
        let at = self.index(cell)?;
        self.toggle_in_sets(at);
        self.heights[at] = height;
        self.toggle_in_sets(at);
        Ok(())
    }

    /// Whether entering a cell beside an enemy ends a move.
    pub fn zone_of_control(&self) -> bool {
        self.zone_of_control
    }

    /// Turns zones of control on or off. A new map has them off.
    pub fn set_zone_of_control(&mut self, on: bool) {
        self.zone_of_control = on;
    }

    /// Takes a cell out of the sets of its terrain and its height, or puts it back in.
    #[inline]
    fn toggle_in_sets(&mut self, at: usize) {
        if self.has_terrain(at) {
            self.by_terrain.toggle(at, self.tiles[at].terrain.0);
            self.by_height.toggle(at, self.heights[at]);
        }
    }

    /// Whether all cells have one height.
    #[inline]
    pub(crate) fn is_flat(&self) -> bool {
        self.by_height.len() <= 1
    }

    #[inline]
    pub(crate) fn has_terrain(&self, at: usize) -> bool {
        self.tiles[at].status.contains(CellStatus::TERRAIN_TILE)
    }

    /// The index of a cell that has terrain.
    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> Result<usize, Error> {
        let at = self.layout.index(cell).filter(|&at| self.has_terrain(at));
        at.ok_or(Error::OffMap(cell))
    }

    /// The index of a cell that has terrain or is a hole.
    pub(crate) fn index_in_bounds(&self, cell: Cell) -> Result<usize, Error> {
        self.layout.index(cell).ok_or(Error::OffMap(cell))
    }

    /// The indices of those `cells` that have terrain.
    pub(crate) fn indices(
        &self,
        cells: impl IntoIterator<Item = Cell>,
    ) -> impl Iterator<Item = usize> {
        cells.into_iter().filter_map(|cell| self.index(cell).ok())
    }
}

impl Default for Map {
    fn default() -> Self {
        Self::from_fn(Grid::Square, 0..0, 0..0, |_| None).expect("no cells are within the limits")
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout
            && self.tiles == other.tiles
            && self.heights == other.heights
            && self.step_blocks == other.step_blocks
            && self.sight_blocks == other.sight_blocks
            && self.links == other.links
            && self.opaque == other.opaque
            && self.eye_height == other.eye_height
            && self.objects == other.objects
            && self.alliances == other.alliances
            && self.zone_of_control == other.zone_of_control
    }
}

impl Eq for Map {}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("grid", &self.grid())
            .field("bounds", &self.bounds())
            .field("objects", &Vec::from_iter(self.objects()))
            .finish_non_exhaustive()
    }
}
