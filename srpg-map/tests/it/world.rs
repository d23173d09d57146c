//! Random maps, units and rules, as plain data.

use std::collections::BTreeMap;
use std::ops;

use fastrand::Rng;
use proptest::prelude::*;
use sortie_srpg_map::Layout::{EvenColumns, EvenRows, OddColumns, OddRows};
use sortie_srpg_map::{Cell, Grid, Map, MoveClass, Mover, Range, Team, Terrain, Vision, Wall};

pub const GRIDS: [Grid; 12] = [
    Grid::Square,
    Grid::Square8 {
        diagonal_percent: 100,
    },
    Grid::Square8 {
        diagonal_percent: 150,
    },
    Grid::Square8 {
        diagonal_percent: 141,
    },
    Grid::Hex(OddRows),
    Grid::Hex(EvenRows),
    Grid::Hex(OddColumns),
    Grid::Hex(EvenColumns),
    Grid::Staggered(OddRows),
    Grid::Staggered(EvenRows),
    Grid::Staggered(OddColumns),
    Grid::Staggered(EvenColumns),
];

pub const OPAQUE: Terrain = Terrain(4);
/// The team whose fog the queries use. It is allied with team 2.
pub const VIEWER: Team = Team(0);

/// The id of the first obstacle.
pub const OBSTACLES: u64 = 1000;

pub type Size = (u8, u8);

#[derive(Clone, Debug, Default)]
pub struct World {
    pub grid: Grid,
    pub bounds: (ops::Range<i32>, ops::Range<i32>),
    pub terrain: BTreeMap<Cell, Terrain>,
    pub heights: BTreeMap<Cell, u8>,
    pub eye_height: u8,
    /// Each is listed from one of its sides.
    pub walls: BTreeMap<(Cell, Cell), Wall>,
    pub links: BTreeMap<(Cell, Cell), u8>,
    /// Each with its jump.
    pub classes: Vec<(MoveClass, u8)>,
    pub units: Vec<Unit>,
    pub obstacles: Vec<(Cell, Size)>,
    pub zones: bool,
    /// How far each unit sees, if there is fog.
    pub sight: Option<u8>,
    /// Cells to ask about.
    pub probes: Vec<Cell>,
}

#[derive(Clone, Copy, Debug)]
pub struct Unit {
    /// Its place in the list.
    pub id: u64,
    pub cell: Cell,
    /// Where its queries start from, which is usually `cell`.
    pub start: Cell,
    pub without: Option<u64>,
    pub size: Size,
    pub team: Team,
    pub class: usize,
    pub points: u32,
    pub through_enemies: bool,
    pub over_obstacles: bool,
    pub ignores_zones: bool,
    pub climbs: bool,
    pub range: Range,
    pub needs_sight: bool,
    pub vertical: Option<(u8, u8)>,
}

/// The cells of a rectangle, row by row.
pub fn body((x, y): Cell, size: Size) -> impl Iterator<Item = Cell> + Clone {
    let columns = move |down| (0..i32::from(size.0)).map(move |across| (x + across, y + down));
    (0..i32::from(size.1)).flat_map(columns)
}

/// A step rule that differs by direction, and forbids some steps.
pub fn climb(from: Cell, to: Cell) -> Option<u8> {
    let height = |(x, y): Cell| (x.rem_euclid(5) * 3 + y.rem_euclid(7)) as u8 % 4;
    Some(height(to).saturating_sub(height(from))).filter(|&rise| rise < 3)
}

/// Worlds that each use a random choice of the rules. `crowded` ones are small, and half full of
/// allies.
pub fn worlds(crowded: bool) -> impl Strategy<Value = World> {
    let size = prop_oneof![
        12 => (1..14, 1..14), 3 => (60..135, 1..5), 3 => (1..5, 60..135), 1 => (18..26, 18..26)
    ];
    let size = if crowded {
        (3..10, 2..8).boxed()
    } else {
        size.boxed()
    };
    let grid = prop_oneof![1 => Just(Grid::Square), 4 => prop::sample::select(&GRIDS[..])];
    (grid, size, any::<u64>()).prop_map(move |(grid, size, seed)| {
        let rng = &mut Rng::with_seed(seed);
        let mut world = World::ground(grid, size, rng);
        world.add_features(rng);
        world.add_objects(crowded, rng);
        world
    })
}

impl World {
    fn ground(grid: Grid, (width, height): (i32, i32), rng: &mut Rng) -> Self {
        let far = rng.choice([0, 0, 999_999_000, -999_999_000]).unwrap();
        let (left, top) = (far + rng.i32(-9..9), rng.i32(-9..9) - far);
        let bounds = (left..left + width, top..top + height);
        let mut world = Self {
            grid,
            bounds,
            ..Self::default()
        };
        let roughness = rng.choice([0.0, 0.1, 0.5]).unwrap();
        for cell in world.shuffled_cells(rng) {
            let terrain = if rng.f32() < roughness {
                rng.u8(1..6)
            } else {
                0
            };
            world
                .terrain
                .extend((terrain < 5).then_some((cell, Terrain(terrain))));
        }
        world
    }

    fn shuffled_cells(&self, rng: &mut Rng) -> Vec<Cell> {
        let (xs, ys) = &self.bounds;
        let mut cells =
            Vec::from_iter(body((xs.start, ys.start), (xs.len() as u8, ys.len() as u8)));
        rng.shuffle(&mut cells);
        cells
    }

    /// Adds heights, walls and links, each to about a third of the worlds.
    fn add_features(&mut self, rng: &mut Rng) {
        let [hills, walls] = [(); 2].map(|()| rng.choice([0.0, 0.0, 0.0, 0.1, 0.6]).unwrap());
        let (base, scale) = rng.choice([(0, 1), (0, 1), (3, 1), (0, 63)]).unwrap();
        let levels = if scale == 1 {
            rng.choice([5, 5, 30]).unwrap()
        } else {
            5
        };
        self.eye_height = rng.u8(0..3);
        let cells = self.shuffled_cells(rng);
        for &cell in &cells {
            if hills > 0.0 && self.terrain.contains_key(&cell) {
                let rise = if rng.f32() < hills {
                    rng.u8(0..levels)
                } else {
                    0
                };
                self.heights.insert(cell, base + scale * rise);
            }
            let beside = rng
                .choice(Vec::from_iter(self.grid.neighbours(cell)))
                .unwrap();
            let is_diagonal = matches!(self.grid, Grid::Square8 { .. })
                && cell.0 != beside.0
                && cell.1 != beside.1;
            let is_free = self.bounds.0.contains(&beside.0)
                && self.bounds.1.contains(&beside.1)
                && !self.walls.contains_key(&(beside, cell));
            if rng.f32() < walls && is_free && !is_diagonal {
                let kinds = [
                    Wall::Solid,
                    Wall::Solid,
                    Wall::Fence,
                    Wall::LedgeDown,
                    Wall::LedgeUp,
                ];
                self.walls
                    .insert((cell, beside), rng.choice(kinds).unwrap());
            }
        }
        for _ in 0..rng.choice([0, 0, 0, 1, 6]).unwrap() {
            // Some are wide enough for a large unit.
            let (ends, size) = (
                [(); 2].map(|()| *rng.choice(&cells).unwrap()),
                (rng.u8(1..4), 2),
            );
            for (from, to) in body(ends[0], size).zip(body(ends[1], size)) {
                if from != to && cells.contains(&from) && cells.contains(&to) {
                    self.links
                        .insert((from, to), rng.choice([0, 0, 1, 2, 255]).unwrap());
                }
            }
        }
    }

    fn add_objects(&mut self, crowded: bool, rng: &mut Rng) {
        let cells = self.shuffled_cells(rng);
        self.probes = cells
            .iter()
            .rev()
            .take(4)
            .chain(cells.iter().take(2))
            .copied()
            .collect();
        (self.zones, self.sight) = (rng.bool(), (!crowded && rng.bool()).then(|| rng.u8(0..6)));
        let scale = rng.choice([1, 1, 1, 2, 50]).unwrap();
        for _ in 0..2 {
            let jump = rng.choice([0, 1, 2, 130, 255, 255]).unwrap();
            let cost = |terrain| rng.u8(if terrain == 0 { 1..2 } else { 0..5 }) * scale;
            let class = MoveClass::new((0..4).map(Terrain).zip((0..4).map(cost)));
            self.classes.push((class.jumping(jump), jump));
        }
        let weapons = [(); 2].map(|()| {
            let (first, gap) = (rng.u8(0..4), rng.u8(0..3));
            let far = rng.choice([0, 0, 0, 3, 70]).unwrap();
            let near = Range::new(first..=first + rng.u8(0..2));
            let vertical = rng
                .bool()
                .then(|| (rng.u8(0..3), rng.choice([0, 1, 255]).unwrap()));
            (
                if far > 0 {
                    near.and(far + gap..=far + 2)
                } else {
                    near
                },
                vertical,
            )
        });
        // Half of the worlds have few kinds of unit, so that many share a wave.
        let oddness = rng.choice([0.0, 0.3]).unwrap();
        let is_square = matches!(self.grid, Grid::Square | Grid::Square8 { .. });
        let largeness = if is_square {
            rng.choice([0.0, 0.5]).unwrap()
        } else {
            0.0
        };
        let long = self.bounds.0.len().max(self.bounds.1.len()) > 50 && rng.bool();
        let (crowd, teams) = match crowded {
            true => (cells.len() / 2, [0, 0, 0, 0, 2, 1]),
            false => (
                rng.usize(1..=14).min(cells.len().div_ceil(3)),
                [0, 0, 1, 1, 1, 2],
            ),
        };
        let obstacles = rng.usize(0..3);

        let mut free = self.terrain.clone();
        for &cell in &cells {
            let is_large = rng.f32() < largeness;
            let size = if is_large {
                (rng.u8(1..4), rng.u8(2..4))
            } else {
                (1, 1)
            };
            if self.units.len() == crowd || !body(cell, size).all(|it| free.contains_key(&it)) {
                continue;
            }
            body(cell, size).for_each(|it| _ = free.remove(&it));
            if self.obstacles.len() < obstacles {
                self.obstacles.push((cell, size));
                continue;
            }
            let [
                needs_sight,
                through_enemies,
                over_obstacles,
                ignores_zones,
                climbs,
            ] = [(); 5].map(|()| rng.f32() < oddness);
            let (range, vertical) = rng.choice(weapons).unwrap();
            let range = vertical.map_or(range, |(up, down)| range.vertical(up, down));
            let points = if long {
                60..140
            } else if crowded {
                1..5
            } else {
                0..9
            };
            self.units.push(Unit {
                id: self.units.len() as u64,
                cell,
                start: cell,
                without: None,
                size,
                team: Team(rng.choice(teams).unwrap()),
                class: rng.usize(0..2),
                points: rng.u32(points) * u32::from(scale),
                through_enemies,
                over_obstacles,
                ignores_zones,
                climbs,
                range: if needs_sight { range.in_sight() } else { range },
                needs_sight,
                vertical,
            });
        }

        let without = rng
            .choice([None, None, None, Some(1), Some(OBSTACLES)])
            .unwrap();
        for unit in self.units.iter_mut().filter(|_| !crowded) {
            let start = *rng.choice(&cells).unwrap();
            let is_free =
                |it| free.contains_key(&it) || body(unit.cell, unit.size).any(|own| own == it);
            if rng.f32() < oddness && body(start, unit.size).all(is_free) {
                unit.start = start;
            }
            unit.without = without.filter(|_| rng.f32() >= oddness);
        }
    }

    /// The id, the top-left cell, the size and the team of each unit and obstacle.
    pub fn objects(&self) -> impl Iterator<Item = (u64, Cell, Size, Option<Team>)> {
        let units = self
            .units
            .iter()
            .map(|it| (it.id, it.cell, it.size, Some(it.team)));
        units.chain(
            (OBSTACLES..)
                .zip(&self.obstacles)
                .map(|(id, it)| (id, it.0, it.1, None)),
        )
    }

    /// The real map, brought to this state through changes, and what the viewer sees of it.
    pub fn build(&self) -> (Map, Vision) {
        let (xs, ys) = self.bounds.clone();
        let first = |(x, y): Cell| Some(Terrain((x ^ y) as u8 % 5));
        let mut map = Map::from_fn(self.grid, xs, ys, first).unwrap();
        [Terrain(1), OPAQUE]
            .into_iter()
            .for_each(|it| map.set_opaque(it, true));
        for (&(a, b), &wall) in &self.walls {
            map.set_wall(b, a, Some(Wall::Solid)).unwrap();
            map.set_wall(a, b, Some(wall)).unwrap();
        }
        for (cell, terrain) in Vec::from_iter(map.cells()) {
            map.set_height(cell, terrain.0).unwrap();
            map.set_terrain(cell, self.terrain.get(&cell).copied())
                .unwrap();
            _ = map.set_height(cell, self.heights.get(&cell).copied().unwrap_or(0));
        }
        for (&(from, to), &extra) in &self.links {
            map.set_link(from, to, Some(extra)).unwrap();
        }
        let last = self.objects().last();
        for (id, cell, size, team) in self.objects() {
            let (_, spare, ..) = last.unwrap();
            match team {
                Some(team) => map.place(id, spare, team).unwrap(),
                None => map.place_obstacle(id, spare).unwrap(),
            }
            map.move_to(id, cell).unwrap();
            map.set_size(id, size).unwrap();
        }
        map.set_allied(VIEWER, Team(2), true);
        map.set_opaque(Terrain(1), false);
        map.set_eye_height(self.eye_height);
        map.set_zone_of_control(self.zones);
        let mut vision = Vision::default();
        map.vision(VIEWER, |_| self.sight.unwrap_or(0), &mut vision);
        (map, vision)
    }

    pub fn mover<'a>(&'a self, unit: &Unit, vision: &'a Vision) -> Mover<'a> {
        let options: [(bool, &dyn Fn(Mover<'a>) -> Mover<'a>); 7] = [
            (unit.through_enemies, &Mover::through_enemies),
            (unit.over_obstacles, &Mover::over_obstacles),
            (unit.ignores_zones, &Mover::ignoring_zones),
            (unit.climbs, &|it| it.step_rule(&climb)),
            (unit.start != unit.cell, &|it| it.starting_at(unit.start)),
            (unit.without.is_some(), &|it| {
                it.without(unit.without.unwrap())
            }),
            (self.sight.is_some(), &|it| it.in_fog(vision)),
        ];
        let plain = self.classes[unit.class].0.points(unit.points);
        let chosen = options.into_iter().filter(|option| option.0);
        chosen.fold(plain, |mover, (_, option)| option(mover))
    }
}
