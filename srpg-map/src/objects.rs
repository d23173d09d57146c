//! Units, obstacles and alliances.

use crate::cell_layout::{Area, ONE_CELL, Size};
use crate::{Cell, CellStatus, Error, Map};

/// The most cells along one side of a unit or an obstacle.
pub const MAX_SIZE: u8 = 16;

/// A side in the battle. The game chooses the numbers. Teams are enemies until they are allied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Team(pub u8);

/// A unit or an obstacle on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "MapObject", alias = "MapClass", alias = "MapObstacle")]
pub struct Object {
    /// The game's own id for it.
    pub id: u64,
    /// Where it is. For an object that is larger than a cell, this is its top-left cell.
    pub cell: Cell,
    /// A unit's team. An obstacle has none.
    pub team: Option<Team>,
}

/// An object, as the map keeps it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Placed {
    pub id: u64,
    /// The index of its top-left cell.
    pub at: usize,
    pub team: Option<Team>,
    pub size: Size,
}

impl Map {
    /// Puts a unit on the map.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// let knight = 1;
    /// map.place(knight, (2, 0), Team(0))?;
    /// assert_eq!(map.place(2, (2, 0), Team(1)), Err(Error::Occupied { cell: (2, 0), by: knight }));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// The cell is off the map or occupied, or the id is in use.
    pub fn place(&mut self, id: u64, cell: Cell, team: Team) -> Result<(), Error> {
        self.add(id, cell, Some(team))
    }

    /// Puts an obstacle on the map. It blocks the units of every team, and fog does not hide it.
    ///
    /// # Errors
    /// The cell is off the map or occupied, or the id is in use.
    pub fn place_obstacle(&mut self, id: u64, cell: Cell) -> Result<(), Error> {
        self.add(id, cell, None)
    }

    /// Puts an object on another cell, however far. [`walk`](Self::walk) moves by the rules.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let (knight, foot) = (1, MoveClass::new([(Terrain(0), 1)]));
    /// # map.place(knight, (0, 0), Team(0))?;
    /// map.move_to(knight, (8, 0))?;
    /// assert_eq!(map.object_at((8, 0)), map.object(knight));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// There is no such object, or a cell that it would cover is off the map or holds another.
    pub fn move_to(&mut self, id: u64, cell: Cell) -> Result<(), Error> {
        self.reshape(id, cell, self.placed(id)?.size)
    }

    /// Makes an object cover `width` by `height` cells, to the right of and below its own. The
    /// top-left cell stands for it in every call, range and path.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..4, 0..4, |_| Some(Terrain(0)))?;
    /// let dragon = 9;
    /// map.place(dragon, (1, 1), Team(1))?;
    /// map.set_size(dragon, (2, 2))?;
    /// assert_eq!(map.object_at((2, 2)), map.object(dragon));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`move_to`](Self::move_to). Also if the grid is not `Square` or `Square8`, or a side
    /// is 0 or past [`MAX_SIZE`].
    pub fn set_size(&mut self, id: u64, (width, height): (u8, u8)) -> Result<(), Error> {
        if width.min(height) == 0 || width.max(height) > MAX_SIZE {
            return Err(Error::Size(width, height));
        }
        if (width, height) != ONE_CELL && self.grid().stagger().is_some() {
            return Err(Error::NotSquare);
        }
        self.reshape(id, self.describe(self.placed(id)?).cell, (width, height))
    }

    /// The width and height of the object with this id.
    pub fn size(&self, id: u64) -> Option<(u8, u8)> {
        Some(self.placed(id).ok()?.size)
    }

    /// The cells that the object with this id covers, row by row.
    pub fn cells_of(&self, id: u64) -> impl Iterator<Item = Cell> {
        let indices = self.placed(id).into_iter().flat_map(|it| self.covered(it));
        indices.map(|at| self.layout.cell(at))
    }

    /// Takes an object off the map, and returns it if it was there.
    pub fn remove(&mut self, id: u64) -> Option<Object> {
        let object = self.objects.remove(self.position(id).ok()?);
        self.mark_cells(object, false);
        Some(self.describe(object))
    }

    /// The object with this id.
    pub fn object(&self, id: u64) -> Option<Object> {
        Some(self.describe(self.placed(id).ok()?))
    }

    /// The object that covers this cell.
    pub fn object_at(&self, cell: Cell) -> Option<Object> {
        Some(self.describe(self.placed_at(self.layout.index(cell)?)?))
    }

    /// All objects, by rising id.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = Object> {
        self.objects.iter().map(|&object| self.describe(object))
    }

    /// Makes two teams allies of each other, or enemies again. An ally's ally is not an ally.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// let (player, villagers) = (Team(0), Team(1));
    /// map.set_allied(player, villagers, true);
    /// assert!(map.allied(villagers, player));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_allied(&mut self, a: Team, b: Team, allied: bool) {
        let pair = (a.min(b), a.max(b));
        match self.alliances.binary_search(&pair) {
            Err(position) if allied && a != b => self.alliances.insert(position, pair),
            Ok(position) if !allied => _ = self.alliances.remove(position),
            _ => {}
        }
    }

    /// Whether two teams are allies. A team is always its own ally.
    pub fn allied(&self, a: Team, b: Team) -> bool {
        a == b || self.alliances.binary_search(&(a.min(b), a.max(b))).is_ok()
    }

    pub(crate) fn add(&mut self, id: u64, cell: Cell, team: Option<Team>) -> Result<(), Error> {
        let (at, size) = (self.index(cell)?, ONE_CELL);
        self.check_vacant(at, None)?;
        let position = self.position(id).err().ok_or(Error::IdTaken(id))?;
        self.objects.insert(position, Placed { id, at, team, size });
        self.mark_cells(self.objects[position], true);
        Ok(())
    }

    #[inline]
    pub(crate) fn placed(&self, id: u64) -> Result<Placed, Error> {
        Ok(self.objects[self.position(id).or(Err(Error::NoObject(id)))?])
    }

    pub(crate) fn placed_at(&self, at: usize) -> Option<Placed> {
        let id = self.is_occupied(at).then_some(self.ids[at])?;
        self.placed(id).ok()
    }

    /// The area of the object that covers an index, or else of that one cell.
    pub(crate) fn area_at(&self, at: usize) -> Area {
        (self.placed_at(at)).map_or((at, ONE_CELL), |object| (object.at, object.size))
    }

    /// The indices that an object covers.
    pub(crate) fn covered(&self, object: Placed) -> impl Iterator<Item = usize> + use<> {
        self.layout.footprint(object.at, object.size)
    }

    pub(crate) fn is_occupied(&self, at: usize) -> bool {
        self.tiles[at].status.contains(CellStatus::MAP_OBJECT)
    }

    /// Fails if an object is at this index, unless it is the one `allowed`.
    pub(crate) fn check_vacant(&self, at: usize, allowed: Option<u64>) -> Result<(), Error> {
        if self.is_occupied(at) && Some(self.ids[at]) != allowed {
            let (cell, by) = (self.layout.cell(at), self.ids[at]);
            return Err(Error::Occupied { cell, by });
        }
        Ok(())
    }

    /// The index of `cell`, if an object of this size there would have terrain under all of it.
    pub(crate) fn fit(&self, (x, y): Cell, size: Size) -> Result<usize, Error> {
        let at = self.index((x, y))?;
        for nth in 1..i32::from(size.0) * i32::from(size.1) {
            self.index((x + nth % i32::from(size.0), y + nth / i32::from(size.0)))?;
        }
        Ok(at)
    }

    /// Where an id is in `objects`, or where it would go.
    #[inline]
    fn position(&self, id: u64) -> Result<usize, usize> {
        self.objects.binary_search_by_key(&id, |object| object.id)
    }

    fn describe(&self, Placed { id, at, team, .. }: Placed) -> Object {
        let cell = self.layout.cell(at);
        Object { id, cell, team }
    }

    fn reshape(&mut self, id: u64, cell: Cell, size: Size) -> Result<(), Error> {
        let position = self.position(id).or(Err(Error::NoObject(id)))?;
        let (old, at) = (self.objects[position], self.fit(cell, size)?);
        let new = Placed { at, size, ..old };
        (self.covered(new)).try_for_each(|at| self.check_vacant(at, Some(id)))?;
        self.mark_cells(old, false);
        self.mark_cells(new, true);
        self.objects[position] = new;
        Ok(())
    }

    fn mark_cells(&mut self, object: Placed, occupied: bool) {
        for at in self.covered(object) {
            self.tiles[at].status.set(CellStatus::MAP_OBJECT, occupied);
            (self.ids[at], self.teams[at]) = (object.id, object.team);
        }
    }
}
