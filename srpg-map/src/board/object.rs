//! Units and obstacles, as plain data.

use crate::geometry::Cell;
use crate::storage::{Area, CellLayout, Size};

/// A side in the battle. The game chooses the numbers. Teams are enemies until they are allied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Team(pub u8);

/// A unit or an obstacle on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "MapObject", alias = "MapClass", alias = "MapObstacle")]
#[non_exhaustive]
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

impl Placed {
    pub fn area(self) -> Area {
        Area {
            at: self.at,
            size: self.size,
        }
    }

    /// The object as a game sees it.
    pub fn describe(self, layout: &CellLayout) -> Object {
        Object {
            id: self.id,
            cell: layout.cell(self.at),
            team: self.team,
        }
    }
}
