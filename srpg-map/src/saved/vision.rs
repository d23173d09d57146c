//! The saved form of a vision.

use alloc::vec::Vec;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Version;
use crate::cell_layout::CellLayout;
use crate::{Cell, Grid, Team, Vision};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Vision")]
struct SavedVision {
    version: Version<1>,
    team: Option<Team>,
    /// The grid and the bounds of its map.
    grid: Grid,
    xs: (i32, i32),
    ys: (i32, i32),
    cells: Vec<Cell>,
}

impl Serialize for Vision {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (xs, ys) = self.cells.layout.bounds();
        let saved = SavedVision {
            version: Version(1),
            team: self.team,
            grid: self.cells.layout.grid,
            xs: (xs.start, xs.end),
            ys: (ys.start, ys.end),
            cells: self.cells.iter().collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Vision {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let invalid = |cause| D::Error::custom(format_args!("invalid saved vision: {cause}"));
        let saved = SavedVision::deserialize(deserializer)?;
        let (xs, ys) = (saved.xs.0..saved.xs.1, saved.ys.0..saved.ys.1);
        let layout = CellLayout::new(saved.grid, xs, ys).map_err(invalid)?;
        let mut vision = Self {
            team: saved.team,
            ..Self::default()
        };
        vision.cells.reset(&layout);
        for cell in saved.cells {
            let at = layout.index(cell).ok_or(crate::Error::OffMap(cell));
            vision.cells.insert(at.map_err(invalid)?);
        }
        Ok(vision)
    }
}
