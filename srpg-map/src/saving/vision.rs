//! The saved form of a vision.

use alloc::vec::Vec;
use core::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

use super::version;
use crate::board::Team;
use crate::error::Error;
use crate::geometry::{Cell, Grid};
use crate::rules::Vision;
use crate::storage::{CellLayout, CellSet};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Vision")]
struct SavedVision {
    #[serde(deserialize_with = "version::read::<VERSION, _>")]
    version: u32,
    team: Option<Team>,
    /// The grid and the bounds of its map.
    grid: Grid,
    bounds: (Range<i32>, Range<i32>),
    cells: Vec<Cell>,
}

impl SavedVision {
    fn restore(self) -> Result<Vision, Error> {
        let (xs, ys) = self.bounds;
        let layout = CellLayout::new(self.grid, xs, ys)?;
        let mut cells = CellSet::default();
        cells.reset(&layout);
        for cell in self.cells {
            let at = layout.index(cell).ok_or(Error::OffMap(cell))?;
            cells.indices.insert(at);
        }
        Ok(Vision {
            team: self.team,
            cells,
        })
    }
}

impl Serialize for Vision {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedVision {
            version: VERSION,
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
        let saved = SavedVision::deserialize(deserializer)?;
        saved
            .restore()
            .map_err(|cause| D::Error::custom(format_args!("invalid saved vision: {cause}")))
    }
}
