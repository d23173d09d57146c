//! The row `srpg-map/sight`: every cell that a team's units see.

use std::hint::black_box;

use fastrand::Rng;
use harness::srpg_map::{HEX, RED};
use harness::{Row, over};
use sortie_srpg_map::{Grid, Map, Vision};

use crate::maps::{battlefields, describe};
use crate::sight_peers::{CELLS, Ground, HEX_PEERS, Peer, SIDE, SQUARE_PEERS};

const UNITS: u64 = 12;

pub fn cases(row: &Row) {
    for radius in [6, 15] {
        case(row, Grid::Square, radius, SQUARE_PEERS);
        case(row, HEX, radius, HEX_PEERS);
    }
}

fn case(row: &Row, grid: Grid, radius: u8, peers: &[Peer]) {
    let maps = battlefields(grid, SIDE, UNITS, 0, &mut Rng::with_seed(4));
    let grounds: Vec<Ground> = maps.iter().map(Ground::new).collect();

    let mut vision = Vision::default();
    for (map, ground) in maps.iter().zip(&grounds) {
        map.vision(RED, |_| radius, &mut vision);
        check_ours(map, ground, radius, &vision);
        for peer in peers {
            check_peer(peer, ground, radius, &vision);
        }
    }

    let ours = over(&maps, |map| {
        map.vision(RED, |_| radius, black_box(&mut vision));
    });
    let name = format!("{}, radius {radius}", describe(grid, SIDE));
    let mut case = row.case(name, ours).per(maps.len());
    for &peer in peers {
        let mut seen = [false; CELLS];
        let work = over(&grounds, move |ground| {
            peer.find_vision(ground, radius, black_box(&mut seen));
        });
        case = case.peer(peer.name, work);
    }
    case.run();
}

/// Checks our vision against `line_of_sight`, which the crate's tests hold to a slow model.
fn check_ours(map: &Map, ground: &Ground, radius: u8, vision: &Vision) {
    for (cell, _) in map.cells() {
        let is_seen = ground.units.iter().any(|&unit| {
            map.grid().distance(unit, cell) <= radius.into() && map.line_of_sight(unit, cell)
        });
        assert_eq!(vision.cells().contains(cell), is_seen);
    }
}

/// The peers' rules differ from ours, so this only checks that a peer sees about as many cells.
fn check_peer(peer: &Peer, ground: &Ground, radius: u8, vision: &Vision) {
    let mut seen = [false; CELLS];
    peer.find_vision(ground, radius, &mut seen);
    let theirs = seen.iter().filter(|&&is_seen| is_seen).count();
    let ours = vision.cells().len();
    assert!(theirs.abs_diff(ours) < ours / 3);
}
