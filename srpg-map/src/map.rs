//! The board and its terrain.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;
use core::{fmt, ops};

use crate::cell_set::bit;
use crate::frame::Frame;
use crate::objects::Standing;
use crate::{Cell, CellSet, CellStatus, Error, Grid, Team};

/// A kind of ground. The game chooses the numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Terrain(pub u8);

/// All that a search reads of most cells. The default is a hole.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tile {
    pub terrain: Terrain,
    pub status: CellStatus,
}

/// The board: terrain, units, obstacles and each cell's flags.
///
/// Queries take `&self` and write into a result that the game keeps. A result is a snapshot:
/// ask again once the map has changed.
#[derive(Clone)]
#[doc(alias = "MapGraph", alias = "MapData", alias = "Tilemap")]
pub struct Map {
    pub(crate) frame: Frame,
    pub(crate) tiles: Vec<Tile>,
    /// A bit per index for each terrain that the map has had.
    pub(crate) terrain_bits: Vec<(Terrain, Vec<u64>)>,
    /// A bit for each index within the bounds, holes included.
    pub(crate) bounds_bits: Vec<u64>,
    pub(crate) opaque: BTreeSet<Terrain>,
    pub(crate) objects: BTreeMap<u64, Standing>,
    /// The id and the team at each index. They mean something only under `MAP_OBJECT`.
    pub(crate) ids: Vec<u64>,
    pub(crate) teams: Vec<Option<Team>>,
    /// Pairs of allies, the lower team first.
    pub(crate) alliances: BTreeSet<(Team, Team)>,
    pub(crate) zone_of_control: bool,
    /// Every cell that has had a cursor since they were last cleared.
    pub(crate) shown: CellSet,
}

impl Map {
    /// Makes a map of the cells in `xs` by `ys`. Where `terrain_at` gives `None`, there is a hole.
    ///
    /// # Errors
    /// The map is past a limit, or the grid's diagonal cost is out of range.
    pub fn from_fn(
        grid: Grid,
        xs: ops::Range<i32>,
        ys: ops::Range<i32>,
        mut terrain_at: impl FnMut(Cell) -> Option<Terrain>,
    ) -> Result<Self, Error> {
        let frame = Frame::new(grid, xs, ys)?;
        let mut map = Self {
            frame,
            tiles: vec![Tile::default(); frame.slots()],
            terrain_bits: Vec::new(),
            bounds_bits: vec![0; frame.words()],
            opaque: BTreeSet::new(),
            objects: BTreeMap::new(),
            ids: vec![0; frame.slots()],
            teams: vec![None; frame.slots()],
            alliances: BTreeSet::new(),
            zone_of_control: false,
            shown: CellSet::default(),
        };
        map.shown.reset(&frame);
        for cell in frame.cells() {
            map.set_terrain(cell, terrain_at(cell))?;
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
        self.frame.grid
    }

    /// The x and the y that the map spans.
    #[doc(alias = "cellBounds")]
    pub fn bounds(&self) -> (ops::Range<i32>, ops::Range<i32>) {
        self.frame.bounds()
    }

    /// Each cell that has terrain, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, Terrain)> {
        self.frame
            .cells()
            .filter_map(|cell| Some((cell, self.terrain(cell)?)))
    }

    /// A cell's terrain, or `None` off the map.
    #[doc(alias = "GetTile")]
    pub fn terrain(&self, cell: Cell) -> Option<Terrain> {
        self.index(cell).ok().map(|at| self.tiles[at].terrain)
    }

    /// Changes a cell's terrain. `None` makes a hole, which has no flags.
    ///
    /// # Errors
    /// The cell is outside the bounds, or a hole would open under an object.
    #[doc(alias = "SetTile")]
    pub fn set_terrain(&mut self, cell: Cell, terrain: Option<Terrain>) -> Result<(), Error> {
        let at = self.frame.index(cell).ok_or(Error::OffMap(cell))?;
        if terrain.is_none() {
            self.check_vacant(at)?;
        }
        self.bounds_bits[at / 64] |= bit(at);
        let old = self.tiles[at];
        if old.status.contains(CellStatus::TERRAIN_TILE) {
            self.bits_of(old.terrain)[at / 64] &= !bit(at);
        }
        self.tiles[at] = terrain.map_or_else(Tile::default, |terrain| {
            self.bits_of(terrain)[at / 64] |= bit(at);
            Tile {
                terrain,
                status: old.status | CellStatus::TERRAIN_TILE,
            }
        });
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

    /// The index of a cell that has terrain.
    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> Result<usize, Error> {
        let has_terrain = |&at: &usize| self.tiles[at].status.contains(CellStatus::TERRAIN_TILE);
        self.frame
            .index(cell)
            .filter(has_terrain)
            .ok_or(Error::OffMap(cell))
    }

    fn bits_of(&mut self, terrain: Terrain) -> &mut [u64] {
        let found = self
            .terrain_bits
            .binary_search_by_key(&terrain, |&(terrain, _)| terrain);
        let position = found.unwrap_or_else(|position| {
            self.terrain_bits
                .insert(position, (terrain, vec![0; self.frame.words()]));
            position
        });
        &mut self.terrain_bits[position].1
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.frame == other.frame
            && self.tiles == other.tiles
            && self.opaque == other.opaque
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
