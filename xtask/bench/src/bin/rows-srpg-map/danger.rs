//! The danger zone. The peers find move ranges, and each cell's targets are then marked from a
//! table of offsets. `hexx` has no square grid.

use std::collections::BTreeSet;
use std::hint::black_box;

use bracket_pathfinding::prelude::DijkstraMap;
use fastrand::Rng;
use harness::Row;
use harness::srpg_map::{WEAPONS, classes, field, threats};
use sortie_srpg_map::{Danger, Grid, Map};

use crate::peers::Board;

const UNITS: u64 = 50;

/// One map, as the peers see it.
struct Battle {
    /// For each class.
    boards: [Board<4>; 3],
    is_occupied: Vec<bool>,
    groups: Vec<Group>,
}

/// The units that share a class and a weapon.
struct Group {
    class: usize,
    points: u32,
    starts: Vec<usize>,
    targets: Vec<i32>,
}

impl Battle {
    fn new(map: &Map) -> Self {
        let boards = classes().map(|(class, _)| Board::new(map, &class));
        let mut is_occupied = vec![false; boards[0].nodes()];
        map.objects()
            .for_each(|object| is_occupied[boards[0].node(object.cell) as usize] = true);
        let group = |first: usize| Group {
            class: first % 3,
            points: classes()[first % 3].1,
            starts: (first as u64..UNITS)
                .step_by(12)
                .map(|unit| crate::start(map, &boards[0], unit) as usize)
                .collect(),
            targets: boards[0].offsets_within(|distance| WEAPONS[first % 4].contains(distance)),
        };
        Self {
            groups: (0..12).map(group).collect(),
            boards,
            is_occupied,
        }
    }

    fn mark(&self, group: &Group, node: i32, cost: u32, zone: &mut [bool]) {
        if cost == 0 || !self.is_occupied[node as usize] {
            group
                .targets
                .iter()
                .for_each(|offset| zone[(node + offset) as usize] = true);
        }
    }

    fn pathfinding(&self, zone: &mut [bool]) {
        zone.fill(false);
        for group in &self.groups {
            for &start in &group.starts {
                let mark = |node, cost| self.mark(group, node, cost, zone);
                self.boards[group.class].pathfinding_range(start as i32, group.points, mark);
            }
        }
    }

    /// One search from all the units of a group.
    fn bracket(&self, depths: &mut [DijkstraMap; 3], zone: &mut [bool]) {
        zone.fill(false);
        for group @ &Group {
            class,
            points,
            ref starts,
            ..
        } in &self.groups
        {
            let mark = |node, cost| self.mark(group, node, cost, zone);
            self.boards[class].bracket_range(starts, points, &mut depths[class], mark);
        }
    }
}

pub fn case(row: &Row, side: i32) {
    let (classes, mut rng) = (classes(), Rng::with_seed(3));
    let maps: Vec<_> = (0..16)
        .map(|_| field(Grid::Square, side, UNITS, 20, &mut rng))
        .collect();
    let battles: Vec<_> = maps.iter().map(Battle::new).collect();
    let board = &battles[0].boards[0];
    let mut depths = classes
        .each_ref()
        .map(|&(_, points)| board.bracket_map(points));
    let mut zones = [(); 2].map(|()| vec![false; board.nodes()]);
    let mut danger = Danger::default();

    for (map, battle) in maps.iter().zip(&battles) {
        map.danger_zone(threats(&classes, UNITS), &mut danger)
            .unwrap();
        battle.pathfinding(&mut zones[0]);
        battle.bracket(&mut depths, &mut zones[1]);
        for zone in &zones {
            let cells = map.cells().map(|(cell, _)| cell);
            let theirs: BTreeSet<_> = cells.filter(|&it| zone[board.node(it) as usize]).collect();
            assert_eq!(theirs, danger.cells().iter().collect());
        }
    }

    let [pathfinding, bracket] = &mut zones;
    row.case(crate::name(Grid::Square, side))
        .per(maps.len())
        .ours(|bencher| {
            bencher.iter(|| {
                for map in &maps {
                    map.danger_zone(threats(&classes, UNITS), black_box(&mut danger))
                        .unwrap();
                }
            });
        })
        .peer("pathfinding", |bencher| {
            bencher.iter(|| {
                battles
                    .iter()
                    .for_each(|it| it.pathfinding(black_box(pathfinding)))
            });
        })
        .peer("bracket-pathfinding", |bencher| {
            bencher.iter(|| {
                battles
                    .iter()
                    .for_each(|it| it.bracket(&mut depths, black_box(bracket)))
            });
        })
        .run();
}
