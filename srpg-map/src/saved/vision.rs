//! The saved form of a vision.

use alloc::vec::Vec;
use core::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

use crate::{Cell, Error, Grid, Team, Vision, cell_layout::CellLayout};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Vision")]
struct SavedVision {
    #[serde(deserialize_with = "super::version::<1, _>")]
    version: u32,
    team: Option<Team>,
    /// The grid and the bounds of its map.
    grid: Grid,
    bounds: (Range<i32>, Range<i32>),
    cells: Vec<Cell>,
}

impl Serialize for Vision {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedVision {
            version: 1,
            team: self.team,
            grid: self.cells.layout.grid,
            bounds: self.cells.layout.bounds(),
            cells: self.cells.iter().collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Vision {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let invalid = |cause| D::Error::custom(format_args!("invalid saved vision: {cause}"));
        let (saved, mut vision) = (SavedVision::deserialize(deserializer)?, Self::default());
        let layout =
            CellLayout::new(saved.grid, saved.bounds.0, saved.bounds.1).map_err(invalid)?;
        vision.team = saved.team;
        vision.cells.reset(&layout);
        for cell in saved.cells {
            let at = layout.index(cell).ok_or(Error::OffMap(cell));
            vision.cells.insert(at.map_err(invalid)?);
        }
        Ok(vision)
    }
}
