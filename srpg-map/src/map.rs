//! The board, its terrain and its heights.

use alloc::vec;
use alloc::vec::Vec;
use core::{fmt, ops};

use crate::bits::{ByteSet, add, insert};
use crate::cell_layout::CellLayout;
use crate::clone::clone_reusing_memory;
use crate::links::Link;
use crate::objects::Placed;
use crate::planes::Planes;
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
    pub(crate) by_terrain: Planes<u8>,
    /// The plane of height 0 is always in use.
    pub(crate) by_height: Planes<u8>,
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

impl Map {
    /// Makes a map of the cells in `xs` by `ys`. Where `terrain_at` gives `None`, there is a hole.
    /// It is called once for each cell, row by row from the top, and from left to right.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// let is_land = |(x, y): Cell| x * x + y * y < 9;
    /// let island = Map::from_fn(Grid::Square, -3..4, -3..4, |it| is_land(it).then_some(Terrain(0)))?;
    /// assert_eq!((island.terrain((0, -2)), island.terrain((3, 3))), (Some(Terrain(0)), None));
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
        let layout = CellLayout::new(grid, xs, ys)?;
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
            links: Vec::new(),
            reversed_links: Vec::new(),
            wall_count: 0,
            opaque: ByteSet::EMPTY,
            eye_height: 1,
            zone_of_control: false,
            shown: CellSet::default(),
        };
        map.shown.reset(&layout);
        map.by_terrain.reset(layout.words());
        map.by_height.reset(layout.words());
        layout.cells().for_each(|cell| {
            let at = layout.index(cell).expect("it is within the bounds");
            let Some(terrain) = terrain_at(cell) else {
                return insert(&mut map.within_bounds, at);
            };
            let status = CellStatus::TERRAIN_TILE;
            map.tiles[at] = Tile { terrain, status };
            map.by_terrain.toggle(terrain.0, at);
        });
        let land = map.by_height.get_mut(0);
        (map.by_terrain.iter()).for_each(|(_, cells)| add(land, cells));
        add(&mut map.within_bounds, land);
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
        let terrain_at = |_| terrain_of(letters.next()?);
        Self::from_fn(grid, up_to(expected), up_to(rows.len()), terrain_at)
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
        (self.layout.cells()).filter_map(|cell| Some((cell, self.terrain(cell)?)))
    }

    /// A cell's terrain, or `None` off the map.
    #[doc(alias = "GetTile")]
    pub fn terrain(&self, cell: Cell) -> Option<Terrain> {
        self.index(cell).ok().map(|at| self.tiles[at].terrain)
    }

    /// Changes a cell's terrain. `None` makes a hole, which has no flags and no height.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// map.set_terrain((4, 0), None)?; // the bridge falls
    /// assert_eq!(map.place(1, (4, 0), Team(0)), Err(Error::OffMap((4, 0))));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// The cell is outside the bounds, or a hole would open under an object.
    #[doc(alias = "SetTile")]
    pub fn set_terrain(&mut self, cell: Cell, terrain: Option<Terrain>) -> Result<(), Error> {
        let at = self.index_in_bounds(cell)?;
        if terrain.is_none() {
            self.check_vacant(at, None)?;
        }
        self.toggle_in_planes(at);
        let status = self.tiles[at].status | CellStatus::TERRAIN_TILE;
        self.tiles[at] = terrain.map_or(Tile::default(), |terrain| Tile { terrain, status });
        self.heights[at] = terrain.map_or(0, |_| self.heights[at]);
        self.toggle_in_planes(at);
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
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let (knight, foot) = (1, MoveClass::new([(Terrain(0), 1)]));
    /// # map.place(knight, (0, 0), Team(0))?;
    /// map.set_height((1, 0), 3)?;
    /// let mut reach = Reach::default();
    /// map.move_range(knight, &foot.jumping(2).points(5), &mut reach)?;
    /// assert!(!reach.can_end((1, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// The cell is off the map.
    pub fn set_height(&mut self, cell: Cell, height: u8) -> Result<(), Error> {
        let at = self.index(cell)?;
        self.toggle_in_planes(at);
        self.heights[at] = height;
        self.toggle_in_planes(at);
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

    /// Takes a cell out of the planes of its terrain and its height, or puts it back in.
    fn toggle_in_planes(&mut self, at: usize) {
        if self.has_terrain(at) {
            self.by_terrain.toggle(self.tiles[at].terrain.0, at);
            self.by_height.toggle(self.heights[at], at);
        }
    }

    /// What a game has put into the map. The other fields follow from these.
    fn contents(&self) -> impl PartialEq {
        let ground = (&self.layout, &self.tiles, &self.heights);
        let steps = (&self.step_blocks, &self.links, self.zone_of_control);
        let sight = (&self.sight_blocks, self.opaque, self.eye_height);
        (ground, steps, sight, &self.objects, &self.alliances)
    }

    /// Whether all cells have height 0.
    pub(crate) fn is_flat(&self) -> bool {
        self.by_height.iter().nth(1).is_none()
    }

    pub(crate) fn has_terrain(&self, at: usize) -> bool {
        self.tiles[at].status.contains(CellStatus::TERRAIN_TILE)
    }

    /// The index of a cell that has terrain.
    pub(crate) fn index(&self, cell: Cell) -> Result<usize, Error> {
        let at = self.layout.index(cell).filter(|&at| self.has_terrain(at));
        at.ok_or(Error::OffMap(cell))
    }

    /// The index of a cell that has terrain or is a hole.
    pub(crate) fn index_in_bounds(&self, cell: Cell) -> Result<usize, Error> {
        self.layout.index(cell).ok_or(Error::OffMap(cell))
    }
}

impl Default for Map {
    fn default() -> Self {
        Self::from_fn(Grid::Square, 0..0, 0..0, |_| None).expect("no cells are within the limits")
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.contents() == other.contents()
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
