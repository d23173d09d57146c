//! From a scene table and a map to two armies in place.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sortie_bundle::scene::{Step, Walk};
use sortie_srpg_map::{Cell, Map, Reach, Team};

use super::battle::{BLUE, Battle, FOOT, TEAM_NAMES, Unit};

const STEPS_A_FRAME: usize = 4;
/// On someone else's map, the armies start at most this many movement points apart.
const GAP: u32 = 18;

/// What a node of a scene stands for.
#[derive(serde::Deserialize)]
pub(super) enum Model {
    Soldier(Unit),
    Obstacle,
    /// Lines of text art.
    Picture(Vec<String>),
}

/// What the level's scene holds, as far as it has been instantiated.
#[derive(Default)]
pub(super) struct Muster {
    /// The team of each group, by its id.
    teams: Vec<Option<usize>>,
    units: Vec<Unit>,
    obstacles: Vec<Cell>,
}

impl Muster {
    /// Does one frame's share of the work.
    pub fn advance(&mut self, walk: &mut Walk<Arc<Model>>) -> Result<()> {
        for step in walk.steps().take(STEPS_A_FRAME) {
            if let Step::Group { group, .. } = step {
                let team = TEAM_NAMES.iter().position(|&name| name == group.name);
                self.teams.push(team);
            } else if let Step::Node {
                parent,
                asset,
                node,
            } = step
            {
                let [x, _, z] = node.transform.position.map(|metres| metres as i32);
                let Model::Soldier(model) = &**asset else {
                    self.obstacles.push((x, z));
                    continue;
                };
                let team = parent.and_then(|group| self.teams[group]);
                let team = team.with_context(|| format!("{} is in neither army", node.name))?;
                let mut unit = model.clone();
                (unit.kind, unit.team, unit.cell) = (node.name.clone(), Team(team as u8), (x, z));
                self.units.push(unit);
            }
        }
        Ok(())
    }

    /// Moves the armies, or as much of them as fits, to the largest open area of someone else's
    /// map: blue to its middle, and red a short march away.
    pub fn move_to(&mut self, map: &mut Map) -> Result<()> {
        let (mut area, mut seen) = (Vec::new(), HashSet::<Cell>::new());
        for (cell, terrain) in Vec::from_iter(map.cells()) {
            if FOOT.cost(terrain).is_some() && !seen.contains(&cell) {
                let cells = around(map, cell, u32::MAX)?;
                seen.extend(&cells);
                area = std::cmp::max_by_key(cells, area, Vec::len);
            }
        }
        ensure!(area.len() >= 2, "the map has no two open cells that touch");
        let field = around(map, area[area.len() / 2], GAP)?;
        let size = field.len().div_ceil(4);
        let mut camps = [&field[..size], &field[field.len() - size..]].map(<[_]>::iter);
        self.units.retain_mut(|unit| {
            let free = camps[usize::from(unit.team.0)].next();
            free.inspect(|&&cell| unit.cell = cell).is_some()
        });
        self.obstacles.clear();
        Ok(())
    }

    /// Puts the obstacles and the armies on the battle's map.
    pub fn deploy(&self, Battle { map, units, .. }: &mut Battle) -> Result<()> {
        // No unit's handle is as small as these ids.
        for (id, &cell) in (0..).zip(&self.obstacles) {
            map.place_obstacle(id, cell)?;
        }
        for unit in &self.units {
            map.place(units.insert(unit.clone()).into(), unit.cell, unit.team)?;
        }
        Ok(())
    }
}

/// The cells that a walker with `points` can get to from `start`, cheapest first.
fn around(map: &mut Map, start: Cell, points: u32) -> Result<Vec<Cell>> {
    let mut reach = Reach::default();
    map.place(0, start, BLUE)?;
    map.move_range(0, &FOOT.points(points), &mut reach)?;
    map.remove(0);
    let mut cells: Vec<_> = reach.ends().collect();
    cells.sort_by_key(|&cell| reach.cost(cell));
    Ok(cells)
}
