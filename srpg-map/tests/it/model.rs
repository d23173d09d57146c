//! Every rule again, the slow and obvious way, on geometry of its own.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sortie_srpg_map::{Cell, Grid, Layout, Team, Wall};

use crate::world::{OPAQUE, Size, Unit, VIEWER, World, body, climb};

/// A world as one query knows it.
pub struct Model<'a> {
    pub world: &'a World,
    /// The id and the team of the object on each cell that has a known one.
    objects: BTreeMap<Cell, (u64, Option<Team>)>,
}

fn allied(a: Team, b: Team) -> bool {
    a == b || a.0 + b.0 == 2
}

/// The cells of the square with this radius round `cell`.
fn around((x, y): Cell, radius: i32) -> impl Iterator<Item = Cell> {
    (x - radius..=x + radius).flat_map(move |x| (y - radius..=y + radius).map(move |y| (x, y)))
}

impl<'a> Model<'a> {
    pub fn without_fog(world: &'a World) -> Self {
        let cells = |(id, cell, size, team)| body(cell, size).map(move |cell| (cell, (id, team)));
        let objects = world.objects().flat_map(cells).collect();
        Self { world, objects }
    }

    pub fn new(world: &'a World) -> Self {
        let mut model = Self::without_fog(world);
        if let Some(radius) = world.sight {
            let seen = model.vision(radius);
            for unit in &world.units {
                if !body(unit.cell, unit.size).any(|cell| seen.contains(&cell)) {
                    model.objects.retain(|_, object| object.0 != unit.id);
                }
            }
        }
        model
    }

    /// The units that their own queries do not hide.
    pub fn units(&self) -> impl Iterator<Item = &'a Unit> {
        let units = self.world.units.iter();
        units.filter(|unit| self.object(unit.cell).is_some() && unit.without != Some(unit.id))
    }

    pub fn object(&self, cell: Cell) -> Option<u64> {
        Some(self.objects.get(&cell)?.0)
    }

    /// The team of the object that a unit's query knows to be on a cell, other than the unit.
    fn other(&self, unit: &Unit, cell: Cell) -> Option<Option<Team>> {
        let &(id, team) = self.objects.get(&cell)?;
        (id != unit.id && Some(id) != unit.without).then_some(team)
    }

    /// The top-left cell and the size of what a unit aims at, when it aims at a cell.
    pub fn target(&self, unit: &Unit, cell: Cell) -> (Cell, Size) {
        let id = self.other(unit, cell).and(self.object(cell));
        let object = self.world.objects().find(|it| Some(it.0) == id);
        object.map_or((cell, (1, 1)), |it| (it.1, it.2))
    }

    fn height(&self, cell: Cell) -> i64 {
        self.world.heights.get(&cell).map_or(0, |&it| it.into())
    }

    pub fn wall(&self, a: Cell, b: Cell) -> Option<Wall> {
        let from_behind = self.world.walls.get(&(b, a)).map(|&wall| match wall {
            Wall::LedgeDown => Wall::LedgeUp,
            Wall::LedgeUp => Wall::LedgeDown,
            wall => wall,
        });
        self.world.walls.get(&(a, b)).copied().or(from_behind)
    }

    /// From one centre to another, where neighbours across a side are 1 apart.
    fn offset(&self, from: Cell, to: Cell) -> (f64, f64) {
        let (Grid::Hex(layout) | Grid::Staggered(layout)) = self.world.grid else {
            return (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
        };
        let place = |(x, y): Cell| {
            let (along, line, is_pushed) = match layout {
                Layout::OddRows => (x, y, y % 2 != 0),
                Layout::EvenRows => (x, y, y % 2 == 0),
                Layout::OddColumns => (y, x, x % 2 != 0),
                Layout::EvenColumns => (y, x, x % 2 == 0),
            };
            (
                f64::from(along) + if is_pushed { 0.5 } else { 0.0 },
                f64::from(line),
            )
        };
        let (along, lines) = (place(to).0 - place(from).0, place(to).1 - place(from).1);
        match self.world.grid {
            Grid::Hex(_) => (along, lines * 0.75_f64.sqrt()),
            _ => (lines / 2.0 + along, lines / 2.0 - along),
        }
    }

    pub fn distance(&self, from: Cell, to: Cell) -> u32 {
        let (x, y) = self.offset(from, to);
        let (x, y) = (x.abs(), y.abs());
        let lines = y / 0.75_f64.sqrt();
        match self.world.grid {
            Grid::Square | Grid::Staggered(_) => x + y,
            Grid::Square8 { .. } => x.max(y),
            Grid::Hex(_) => lines + (x - lines / 2.0).max(0.0),
        }
        .round() as u32
    }

    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        around(cell, 1).filter(move |&other| self.distance(cell, other) == 1)
    }

    pub fn sees(&self, from: Cell, to: Cell) -> bool {
        let (x, y) = self.offset(from, to);
        let is_hex = matches!(self.world.grid, Grid::Hex(_));
        let samples = if is_hex {
            self.distance(from, to)
        } else {
            x.abs().max(y.abs()) as u32
        };
        let eye = |cell| self.height(cell) + i64::from(self.world.eye_height);
        // The line is so many half samples along.
        let blocks = |cell: Cell, halves: u32| {
            let (done, left) = (i64::from(halves), i64::from(2 * samples - halves));
            self.world.terrain.get(&cell) == Some(&OPAQUE)
                || self.height(cell) * (done + left) > eye(from) * left + eye(to) * done
        };
        let is_solid = |a, b| self.wall(a, b) == Some(Wall::Solid);
        [1e-6, -1e-6].into_iter().any(|side| {
            let mut last = from;
            (1..=samples).all(|sample| {
                let part = f64::from(sample) / f64::from(samples);
                let miss = |&cell: &Cell| {
                    let centre = self.offset(from, cell);
                    (centre.0 - x * part - y * side).hypot(centre.1 - y * part + x * side)
                };
                let next = around(last, 2)
                    .min_by(|a, b| miss(a).total_cmp(&miss(b)))
                    .unwrap();
                let touches = |a, b| {
                    let (x, y) = self.offset(a, b);
                    x.hypot(y) < 1.1
                };
                let mut between =
                    around(last, 1).filter(|&it| touches(it, last) && touches(it, next));
                let is_shut = match touches(last, next) {
                    true => is_solid(last, next),
                    false => between.all(|it| {
                        is_solid(last, it) || blocks(it, 2 * sample - 1) || is_solid(it, next)
                    }),
                };
                last = next;
                !is_shut && (next == to || !blocks(next, 2 * sample))
            })
        })
    }

    pub fn vision(&self, radius: u8) -> BTreeSet<Cell> {
        let eyes = || {
            self.world
                .units
                .iter()
                .filter(|unit| allied(unit.team, VIEWER))
        };
        let sees = |eye: &Unit, cell| {
            body(eye.cell, eye.size)
                .any(|it| self.distance(it, cell) <= radius.into() && self.sees(it, cell))
        };
        self.world
            .terrain
            .keys()
            .copied()
            .filter(|&cell| eyes().any(|eye| sees(eye, cell)))
            .collect()
    }

    pub fn can_end(&self, unit: &Unit, cell: Cell) -> bool {
        body(cell, unit.size).all(|cell| self.other(unit, cell).is_none())
    }

    fn has_enemy(&self, unit: &Unit, cell: Cell) -> bool {
        (self.other(unit, cell).flatten()).is_some_and(|team| !allied(team, unit.team))
    }

    pub fn heeds_zones(&self, unit: &Unit) -> bool {
        self.world.zones && !unit.ignores_zones
    }

    fn is_in_zone(&self, unit: &Unit, cell: Cell) -> bool {
        let is_controlled = |cell| {
            (self.neighbours(cell))
                .any(|it| self.has_enemy(unit, it) && self.can_cross(unit, it, cell))
        };
        self.heeds_zones(unit) && body(cell, unit.size).any(is_controlled)
    }

    /// The cells that a step to a neighbour squeezes between.
    fn corners(&self, from: Cell, to: Cell) -> Vec<Cell> {
        let is_diagonal =
            matches!(self.world.grid, Grid::Square8 { .. }) && from.0 != to.0 && from.1 != to.1;
        if is_diagonal {
            vec![(from.0, to.1), (to.0, from.1)]
        } else {
            vec![]
        }
    }

    fn can_cross(&self, unit: &Unit, from: Cell, to: Cell) -> bool {
        let is_open_by =
            |&it: &Cell| self.can_cross(unit, from, it) && self.can_cross(unit, it, to);
        (self.height(from) - self.height(to)).abs() <= self.world.classes[unit.class].1.into()
            && matches!(self.wall(from, to), None | Some(Wall::LedgeDown))
            && self.corners(from, to).iter().all(is_open_by)
    }

    /// The cost of the cheapest single step from one cell to another.
    pub fn step(&self, unit: &Unit, from: Cell, to: Cell) -> Option<u32> {
        let entry = |cell| {
            if body(from, unit.size).any(|own| own == cell) {
                return Some(0);
            }
            let is_blocked = self.other(unit, cell) == Some(None) && !unit.over_obstacles
                || self.has_enemy(unit, cell) && !unit.through_enemies;
            let cost = self.world.classes[unit.class]
                .0
                .cost(*self.world.terrain.get(&cell)?);
            cost.filter(|_| !is_blocked).map(u32::from)
        };
        let on_foot = |(from, to)| {
            (self.distance(from, to) == 1 && self.can_cross(unit, from, to)).then_some(())?;
            let mut percent = 100;
            for corner in self.corners(from, to) {
                let Grid::Square8 { diagonal_percent } = self.world.grid else {
                    unreachable!()
                };
                percent = entry(corner).and(Some(diagonal_percent.into()))?;
            }
            Some((entry(to)? * percent).div_ceil(100))
        };
        let by_link =
            |(from, to)| Some(u32::from(*self.world.links.get(&(from, to))?) + entry(to)?);
        let dearest = |cost: &dyn Fn((Cell, Cell)) -> Option<u32>| {
            let mut parts = body(from, unit.size).zip(body(to, unit.size));
            parts.try_fold(0, |dearest, part| Some(cost(part)?.max(dearest)))
        };
        let mut cost = [dearest(&on_foot), dearest(&by_link)]
            .into_iter()
            .flatten()
            .min()?;
        let mut pairs = body(to, unit.size).flat_map(|a| body(to, unit.size).map(move |b| (a, b)));
        let is_astride = pairs.any(|(a, b)| {
            (a.0 - b.0).abs() + (a.1 - b.1).abs() == 1
                && !self.can_cross(unit, a, b)
                && !self.can_cross(unit, b, a)
        });
        if unit.climbs {
            cost += u32::from(climb(from, to)?);
        }
        (cost <= unit.points && !is_astride).then_some(cost)
    }

    /// The least cost of each cell that `steps` lead to from `start`.
    fn relax(start: Cell, steps: impl Fn(Cell, u32) -> Vec<(Cell, u32)>) -> BTreeMap<Cell, u32> {
        let (mut costs, mut changed) = (BTreeMap::from([(start, 0)]), VecDeque::from([start]));
        while let Some(from) = changed.pop_front() {
            for (to, cost) in steps(from, costs[&from]) {
                if costs.get(&to).is_none_or(|&old| cost < old) {
                    costs.insert(to, cost);
                    changed.push_back(to);
                }
            }
        }
        costs
    }

    /// The least cost of each cell that the unit can get to, in one turn or in any number.
    pub fn costs(&self, unit: &Unit, one_turn: bool) -> BTreeMap<Cell, u32> {
        Self::relax(unit.start, |from, spent| {
            if from != unit.start
                && self.is_in_zone(unit, from)
                && (one_turn || !self.can_end(unit, from))
            {
                return vec![];
            }
            let linked = self
                .world
                .links
                .keys()
                .filter(|it| it.0 == from)
                .map(|it| it.1);
            let steps = self.neighbours(from).chain(linked);
            let steps = steps.filter_map(|to| Some((to, spent + self.step(unit, from, to)?)));
            steps
                .filter(|it| !one_turn || it.1 <= unit.points)
                .collect()
        })
    }

    /// The least cost of each cell that some sequence of whole moves gets the unit to.
    pub fn walkable(&self, unit: &Unit) -> BTreeMap<Cell, u32> {
        Self::relax(unit.start, |start, spent| {
            let costs = self.costs(&Unit { start, ..*unit }, true).into_iter();
            let ends = costs.filter(|it| self.can_end(unit, it.0));
            ends.map(|(cell, cost)| (cell, spent + cost)).collect()
        })
    }

    pub fn ends(&self, unit: &Unit) -> BTreeSet<Cell> {
        let cells = self.costs(unit, true).into_keys();
        cells.filter(|&cell| self.can_end(unit, cell)).collect()
    }

    /// Whether the unit's weapon hits from one cell to another.
    pub fn hits_cell(&self, unit: &Unit, from: Cell, to: Cell) -> bool {
        let (is_on_map, rise) = (
            || self.world.terrain.contains_key(&to),
            || self.height(to) - self.height(from),
        );
        unit.range.contains(self.distance(from, to))
            && (unit.vertical).is_none_or(|(up, down)| {
                is_on_map() && (-i64::from(down)..=up.into()).contains(&rise())
            })
            && (!unit.needs_sight || is_on_map() && self.sees(from, to))
    }

    pub fn hits(&self, unit: &Unit, from: Cell, (to, size): (Cell, Size)) -> bool {
        body(from, unit.size).any(|from| body(to, size).any(|to| self.hits_cell(unit, from, to)))
    }

    pub fn targets(&self, unit: &Unit, from: &BTreeSet<Cell>) -> BTreeSet<Cell> {
        let cells = self.world.terrain.keys().copied();
        cells
            .filter(|&to| from.iter().any(|&from| self.hits(unit, from, (to, (1, 1)))))
            .collect()
    }

    /// The cost after each of the `steps` from `from` that the unit can take in one turn.
    pub fn turn(&self, unit: &Unit, mut from: Cell, steps: &[Cell]) -> Vec<u32> {
        let mut costs = Vec::new();
        for &to in steps {
            let cost = self
                .step(unit, from, to)
                .map(|step| step + costs.last().unwrap_or(&0));
            let Some(cost) = cost.filter(|&cost| cost <= unit.points) else {
                break;
            };
            costs.push(cost);
            if self.is_in_zone(unit, to) {
                break;
            }
            from = to;
        }
        costs
    }

    /// How many of the `steps` the unit has taken when it ends its turn.
    pub fn steps_taken(&self, unit: &Unit, from: Cell, steps: &[Cell]) -> usize {
        let possible = &steps[..self.turn(unit, from, steps).len()];
        possible
            .iter()
            .rposition(|&cell| self.can_end(unit, cell))
            .map_or(0, |last| last + 1)
    }
}
