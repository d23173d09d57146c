//! Units, obstacles and alliances.

use crate::{Cell, CellStatus, Error, Map};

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
    /// Where it is.
    pub cell: Cell,
    /// A unit's team. An obstacle has none.
    pub team: Option<Team>,
}

/// An object, as the map keeps it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Standing {
    pub at: u32,
    pub team: Option<Team>,
}

impl Map {
    /// Puts a unit on the map.
    ///
    /// # Errors
    /// The cell is off the map or occupied, or the id is in use.
    pub fn place(&mut self, id: u64, cell: Cell, team: Team) -> Result<(), Error> {
        self.add(Object {
            id,
            cell,
            team: Some(team),
        })
    }

    /// Puts an obstacle on the map. It blocks every unit, and fog does not hide it.
    ///
    /// # Errors
    /// The cell is off the map or occupied, or the id is in use.
    pub fn place_obstacle(&mut self, id: u64, cell: Cell) -> Result<(), Error> {
        self.add(Object {
            id,
            cell,
            team: None,
        })
    }

    /// Puts an object on another cell, however far. [`walk`](Self::walk) moves by the rules.
    ///
    /// # Errors
    /// There is no such object, or the cell is off the map or holds another.
    pub fn move_to(&mut self, id: u64, cell: Cell) -> Result<(), Error> {
        let object = self.object(id).ok_or(Error::NoObject(id))?;
        let (from, to) = (self.index(object.cell)?, self.index(cell)?);
        if from != to {
            self.check_vacant(to)?;
            self.tiles[from].status.remove(CellStatus::MAP_OBJECT);
            self.occupy(to, Object { cell, ..object });
        }
        Ok(())
    }

    /// Takes an object off the map, and returns it if it was there.
    pub fn remove(&mut self, id: u64) -> Option<Object> {
        let standing = self.objects.remove(&id)?;
        self.tiles[standing.at as usize]
            .status
            .remove(CellStatus::MAP_OBJECT);
        Some(self.describe(id, standing))
    }

    /// The object with this id.
    pub fn object(&self, id: u64) -> Option<Object> {
        self.objects
            .get(&id)
            .map(|&standing| self.describe(id, standing))
    }

    /// The object on this cell.
    pub fn object_at(&self, cell: Cell) -> Option<Object> {
        let at = self.frame.index(cell).filter(|&at| self.is_occupied(at))?;
        Some(Object {
            id: self.ids[at],
            cell,
            team: self.teams[at],
        })
    }

    /// All objects, by rising id.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = Object> {
        self.objects
            .iter()
            .map(|(&id, &standing)| self.describe(id, standing))
    }

    /// Makes two teams allies of each other, or enemies again. An ally's ally is not an ally.
    pub fn set_allied(&mut self, a: Team, b: Team, allied: bool) {
        let pair = (a.min(b), a.max(b));
        if allied && a != b {
            self.alliances.insert(pair);
        } else {
            self.alliances.remove(&pair);
        }
    }

    /// Whether two teams are allies. A team is always its own ally.
    #[inline]
    pub fn allied(&self, a: Team, b: Team) -> bool {
        a == b || self.alliances.contains(&(a.min(b), a.max(b)))
    }

    pub(crate) fn add(&mut self, object: Object) -> Result<(), Error> {
        let at = self.index(object.cell)?;
        self.check_vacant(at)?;
        if self.objects.contains_key(&object.id) {
            return Err(Error::IdTaken(object.id));
        }
        self.occupy(at, object);
        Ok(())
    }

    #[inline]
    pub(crate) fn is_occupied(&self, at: usize) -> bool {
        self.tiles[at].status.contains(CellStatus::MAP_OBJECT)
    }

    pub(crate) fn check_vacant(&self, at: usize) -> Result<(), Error> {
        if self.is_occupied(at) {
            return Err(Error::Occupied {
                cell: self.frame.cell(at),
                by: self.ids[at],
            });
        }
        Ok(())
    }

    fn describe(&self, id: u64, Standing { at, team }: Standing) -> Object {
        Object {
            id,
            cell: self.frame.cell(at as usize),
            team,
        }
    }

    fn occupy(&mut self, at: usize, object: Object) {
        self.tiles[at].status.insert(CellStatus::MAP_OBJECT);
        self.ids[at] = object.id;
        self.teams[at] = object.team;
        self.objects.insert(
            object.id,
            Standing {
                at: at as u32,
                team: object.team,
            },
        );
    }
}
