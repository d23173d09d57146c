//! Lines of sight, and what a team sees.

use crate::grid::{Point, length};
use crate::{Cell, CellSet, Grid, Map, Range, Team, Terrain};

/// The cells that a team sees. Keep it and pass it again, and it reuses its memory.
///
/// Give it to [`Mover::in_fog`](crate::Mover::in_fog). It hides the team's enemies on all other
/// cells.
#[derive(Clone, Debug, Default)]
#[doc(alias = "FogOfWar")]
pub struct Vision {
    pub(crate) team: Team,
    cells: CellSet,
}

impl Vision {
    /// The cells seen.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    /// Adds a cell, as for a flare or a town that the team owns. Cells outside the bounds of the
    /// map are left out.
    pub fn reveal(&mut self, cell: Cell) {
        if let Some(at) = self.cells.frame().index(cell) {
            self.cells.insert(at);
        }
    }

    /// Keeps only the cells that `keep` accepts, as for woods that hide what is in them.
    pub fn retain(&mut self, keep: impl FnMut(Cell) -> bool) {
        self.cells.retain(keep);
    }
}

impl Map {
    /// Makes a terrain block sight, or not. On a new map none does. Objects and holes never do.
    pub fn set_opaque(&mut self, terrain: Terrain, opaque: bool) {
        if opaque {
            self.opaque.insert(terrain);
        } else {
            self.opaque.remove(&terrain);
        }
    }

    /// Whether two cells of the map see each other. The answer is the same both ways round.
    ///
    /// Only the cells between them count, so a wall can be seen. A line that runs exactly between
    /// two cells is blocked only if it is blocked on both sides.
    #[doc(alias = "Linecast")]
    pub fn line_of_sight(&self, a: Cell, b: Cell) -> bool {
        self.index(a).is_ok()
            && self.index(b).is_ok()
            && (self.is_clear(a, b, 1) || self.is_clear(a, b, -1))
    }

    /// Finds the cells that a team and its allies see. `radius_of` is asked how far each of their
    /// units sees, by its id.
    pub fn vision(&self, team: Team, mut radius_of: impl FnMut(u64) -> u8, vision: &mut Vision) {
        vision.team = team;
        vision.cells.reset(&self.frame);
        for unit in self
            .objects()
            .filter(|it| it.team.is_some_and(|it| self.allied(team, it)))
        {
            let range = Range::new(0..=radius_of(unit.id)).in_sight();
            self.add_in_range([unit.cell], range, &mut vision.cells);
        }
    }

    /// Samples the line between two centres, moved a hair to one `side`. The samples are the same
    /// points from either end, which makes sight symmetric.
    fn is_clear(&self, from: Cell, to: Cell, side: i64) -> bool {
        let grid = self.grid();
        let is_hex = matches!(grid, Grid::Hex(_));
        let (origin, vector) = (grid.point(from), grid.vector(from, to));
        let is_opaque = |(a, b): Point| {
            let terrain = self.terrain(grid.cell((origin.0 + a, origin.1 + b)));
            terrain.is_some_and(|terrain| self.opaque.contains(&terrain))
        };
        let samples = length(if is_hex { 6 } else { 8 }, vector);
        let mut last = (0, 0);
        (1..=samples).all(|sample| {
            // In eighths of a sample, so that the hair is less than any true difference.
            let exact = (
                8 * sample * vector.0 + side,
                8 * sample * vector.1 + 2 * side,
            );
            let next = nearest(exact, 8 * samples, is_hex);
            let is_diagonal = !is_hex && next.0 != last.0 && next.1 != last.1;
            let is_shut = is_diagonal && is_opaque((next.0, last.1)) && is_opaque((last.0, next.1));
            last = next;
            !is_shut && (sample == samples || !is_opaque(next))
        })
    }
}

/// The lattice point whose cell holds `(a / scale, b / scale)`.
fn nearest((a, b): Point, scale: i64, is_hex: bool) -> Point {
    let round = |exact: i64| (exact + scale / 2).div_euclid(scale);
    let (near_a, near_b) = (round(a), round(b));
    if !is_hex {
        return (near_a, near_b);
    }
    // A hexagon has a third axis. The one that rounded worst follows from the other two.
    let near_sum = round(a + b);
    let [off_a, off_b, off_sum] = [(near_a, a), (near_b, b), (near_sum, a + b)]
        .map(|(near, exact)| (near * scale - exact).abs());
    if off_a > off_b.max(off_sum) {
        (near_sum - near_b, near_b)
    } else if off_b > off_sum {
        (near_a, near_sum - near_a)
    } else {
        (near_a, near_b)
    }
}
