//! Setting up the armies: reading them from the level's scene, and placing them on a map.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sortie_bundle::scene::{Node, Step, Walk};
use sortie_srpg_map::{Cell, Map, Reach, Team, Terrain};

use super::battle::Battle;
use super::scenes::Model;
use super::unit::{BLUE, FOOT, Unit, team_named};

/// How many steps of the scene are read in one frame. A step is, for example, a group or a node.
const STEPS_PER_FRAME: usize = 4;
/// On a map from `--map`, the armies start at most this many movement points apart.
const MAX_GAP: u32 = 18;

/// Reads the level's scene a few steps at a time, so that no frame takes long.
pub(super) struct Muster {
    /// The steps of the scene that have not been read yet.
    walk: Walk<Arc<Model>>,
    /// The team of each group of the scene, by the group's id. Scenery has no team.
    group_teams: Vec<Option<Team>>,
    /// What has been read so far.
    pub lineup: Lineup,
}

/// The units and obstacles that a battle starts with.
#[derive(Default)]
pub(super) struct Lineup {
    units: Vec<Unit>,
    obstacles: Vec<Cell>,
}

impl Muster {
    pub fn new(walk: Walk<Arc<Model>>) -> Self {
        Self {
            walk,
            group_teams: Vec::new(),
            lineup: Lineup::default(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.walk.remaining() == 0
    }

    /// Does one frame's share of the work.
    pub fn advance(&mut self) -> Result<()> {
        for step in self.walk.steps().take(STEPS_PER_FRAME) {
            match step {
                Step::Group { group, .. } => self.group_teams.push(team_named(&group.name)),
                Step::Node {
                    parent,
                    asset,
                    node,
                } => {
                    let team = parent.and_then(|group| self.group_teams[group]);
                    self.lineup.add(node, asset, team)?;
                }
                // A game in a terminal has no use for materials.
                _ => {}
            }
        }
        Ok(())
    }
}

impl Lineup {
    /// Adds a node of the scene. Whatever is not a soldier is an obstacle.
    fn add(&mut self, node: &Node, model: &Model, team: Option<Team>) -> Result<()> {
        // The ground is the scene's x-z plane, and a cell is one metre wide.
        let [x, _, z] = node.transform.position;
        let cell = (x as i32, z as i32);

        let Model::Soldier(soldier) = model else {
            self.obstacles.push(cell);
            return Ok(());
        };
        let mut unit = soldier.clone();
        unit.kind = node.name.clone();
        unit.team = team.with_context(|| format!("{} is in neither army", node.name))?;
        unit.cell = cell;
        self.units.push(unit);
        Ok(())
    }

    /// Moves the armies to a map that the scene was not made for. Blue starts in the middle of the
    /// largest open area, and red a short march away. Obstacles are left out, and so are units
    /// that do not fit.
    pub fn fit_to(&mut self, map: &mut Map) -> Result<()> {
        let area = largest_open_area(map)?;
        ensure!(area.len() >= 2, "the map has no two open cells that touch");
        let middle = area[area.len() / 2];
        let cells = reachable_cells(map, middle, MAX_GAP)?;

        // Blue gets the quarter of those cells that is nearest the middle, and red the farthest.
        let camp_size = cells.len().div_ceil(4);
        let mut blue_camp = cells[..camp_size].iter();
        let mut red_camp = cells[cells.len() - camp_size..].iter();

        let mut placed = Vec::new();
        for mut unit in self.units.drain(..) {
            let free_cell = if unit.team == BLUE {
                blue_camp.next()
            } else {
                red_camp.next()
            };
            if let Some(&cell) = free_cell {
                unit.cell = cell;
                placed.push(unit);
            }
        }
        self.units = placed;
        self.obstacles.clear();
        Ok(())
    }

    /// Puts the obstacles and the armies on the battle's map.
    pub fn deploy(&self, battle: &mut Battle) -> Result<()> {
        // Obstacles are numbered from 0. A unit's id is its handle, which is never that small.
        for (id, &cell) in self.obstacles.iter().enumerate() {
            battle.map.place_obstacle(id as u64, cell)?;
        }
        for unit in &self.units {
            battle.add_unit(unit)?;
        }
        Ok(())
    }
}

/// The largest set of cells that a soldier can walk to from one cell.
fn largest_open_area(map: &mut Map) -> Result<Vec<Cell>> {
    let cells: Vec<(Cell, Terrain)> = map.cells().collect();
    let mut seen: HashSet<Cell> = HashSet::new();
    let mut largest = Vec::new();
    for (cell, terrain) in cells {
        let is_open = FOOT.cost(terrain).is_some();
        if !is_open || seen.contains(&cell) {
            continue;
        }
        let area = reachable_cells(map, cell, u32::MAX)?;
        seen.extend(&area);
        if area.len() > largest.len() {
            largest = area;
        }
    }
    Ok(largest)
}

/// The cells that a soldier on foot can reach from `start` with `points`, cheapest first.
fn reachable_cells(map: &mut Map, start: Cell, points: u32) -> Result<Vec<Cell>> {
    // A move range belongs to a unit, so a scout stands on the map during the query.
    const SCOUT: u64 = 0;
    let mut reach = Reach::default();
    map.place(SCOUT, start, BLUE)?;
    map.move_range(SCOUT, &FOOT.points(points), &mut reach)?;
    map.remove(SCOUT);

    let mut cells: Vec<Cell> = reach.ends().collect();
    cells.sort_by_key(|&cell| reach.cost(cell));
    Ok(cells)
}
