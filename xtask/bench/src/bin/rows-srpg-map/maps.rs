//! The maps of a case.

use fastrand::Rng;
use harness::srpg_map::{HEX, battlefield};
use sortie_srpg_map::{Grid, Map};

const MAPS_PER_CASE: usize = 16;

/// Different battlefields of one size, each with so many red and blue units.
pub fn battlefields(grid: Grid, side: i32, reds: u64, blues: u64, rng: &mut Rng) -> Vec<Map> {
    let mut maps = Vec::with_capacity(MAPS_PER_CASE);
    for _ in 0..MAPS_PER_CASE {
        maps.push(battlefield(grid, side, reds, blues, rng));
    }
    maps
}

/// A map's shape and size, for the name of a case.
pub fn describe(grid: Grid, side: i32) -> String {
    let shape = if grid == HEX { "hex" } else { "square" };
    format!("{shape} {side}²")
}
