//! What content that moves costs a player, and chains of deltas for players who are far behind.

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use super::faulty_disk::FaultyDisk;
use super::host::Host;
use super::world::*;
use crate::disk::{Disk, Folder, Operation, RealDisk};
use crate::format::head::Signed;
use crate::{CHAIN_RELEASES, Updater, prune};

/// Updates the world's player to `expected`, and gives the bytes of data fetched. The plan must
/// have told them, and no scratch file may stay.
#[track_caller]
fn data_cost(world: &World, expected: &Files) -> usize {
    let host = Host::new(world);
    let updater = world.start_at(&host.url);
    let plan = plan_all(&updater);
    assert_holds(&updater.download(plan.clone()).wait().unwrap(), expected);
    assert_eq!(scratch_bytes(&read_all(&world.path("store"))), 0);
    let sent = host.take_data_sent();
    assert_eq!(plan.download_size(), sent as u64);
    sent
}

#[track_caller]
fn move_cost(old: &Files, new: &Files) -> usize {
    let world = World::new();
    world.ship(old);
    world.publish(new);
    data_cost(&world, new)
}

fn scratch_bytes(store: &Files) -> usize {
    let scratch = store.iter().filter(|(name, _)| name.ends_with(".scratch"));
    scratch.map(|(_, bytes)| bytes.len()).sum()
}

fn numbered(folder: &str, all: &[Vec<u8>]) -> Files {
    let name = |nth| format!("{folder}/{nth:02}");
    (0..).map(name).zip(all.iter().cloned()).collect()
}

/// Overwrites 40 bytes of each file.
fn touch(all: &mut Files, seed: u64) {
    for (nth, bytes) in (0..).zip(all.values_mut()) {
        let at = (seed as usize * 7919) % (bytes.len() - 40);
        bytes[at..at + 40].copy_from_slice(&noise(seed * 1000 + nth, 40));
    }
}

/// A player who has the first release built in, and a site where three files then changed in each
/// of `releases` more. Gives the newest too.
fn left_behind(releases: u64) -> (World, Files) {
    let world = World::new();
    let mut all = numbered("models", &[1, 2, 3].map(|n| noise(n, 30_000)));
    world.ship(&all);
    for seed in 1..=releases {
        touch(&mut all, seed);
        world.publish(&all);
    }
    (world, all)
}

#[test]
fn moved_content_is_found_under_any_name_and_at_any_offset() {
    let clips: Vec<_> = (0..12)
        .map(|n| noise(n, 900_000 + 1111 * n as usize))
        .collect();
    let bank = files([("bank", clips.concat())]);
    let reordered = [7, 0, 11, 3, 9, 1, 5, 10, 2, 8, 4, 6].map(|n| &clips[n][..]);
    assert!(move_cost(&bank, &files([("other", reordered.concat())])) < 10_000);
    assert!(move_cost(&bank, &numbered("clips", &clips)) < 10_000);
    assert!(move_cost(&numbered("clips", &clips), &bank) < 10_000);
}

#[test]
fn an_edited_copy_of_a_file_that_stays_costs_only_the_edit() {
    let old = files([("knight", noise(1, 90_000))]);
    let mut new = old.clone();
    new.insert("red knight".into(), edited(&old["knight"]));
    assert!(move_cost(&old, &new) < 200);
}

#[test]
fn edits_too_close_together_for_any_anchor_still_travel_as_a_delta() {
    let old = noise(1, 60_000);
    let new = old.chunks(30).collect::<Vec<_>>().join(&b'\r');
    assert!(move_cost(&files([("a", old)]), &files([("a", new)])) < 10_000);
}

#[test]
fn a_base_is_one_that_the_player_has_whatever_else_is_more_alike() {
    let rules = b"groups.extra = ['extra']\nvariants.fr = ['fr']".to_vec();
    let (shared, more) = (noise(1, 60_000), noise(2, 30_000));
    let both = [&shared[..], &more].concat();
    // Only a player with the group `extra`, or with no French, has `more`.
    let mut all = files([
        ("bundle.toml", rules),
        ("old", shared),
        ("extra/a", edited(&both)),
        ("text", edited(&edited(&both))),
        ("fr/text", noise(3, 100)),
    ]);
    let world = World::new();
    world.publish(&all);
    let players = [
        ("french", &["base"][..]),
        ("everything", &["base", "extra"]),
    ];
    let host = Host::new(&world);
    let costs = || {
        players.map(|(store, groups)| {
            let updater = Updater::new(None, world.path(store), &host.url, [key(1).public()], APP);
            let variants = if store == "french" { &["fr"][..] } else { &[] };
            update(&updater.unwrap().variants(variants), groups).unwrap();
            host.take_data_sent()
        })
    };
    costs();
    all.insert("new".into(), both);
    world.publish(&all);
    let [french, everything] = costs();
    assert!(
        (30_000..32_000).contains(&french) && everything < 1000,
        "{french} {everything}"
    );
}

#[test]
fn a_player_far_behind_follows_a_chain_that_has_survived_pruning() {
    let (world, all) = left_behind(30);
    prune(world.path("site"), 2).unwrap();
    assert!(data_cost(&world, &all) < 30 * 3 * 40 * 3 / 2);
    assert!(
        size_of_folder(&world.path("store")) < 110_000,
        "no middle block is stored"
    );
}

#[test]
fn a_chain_passes_through_new_files_renames_and_large_insertions() {
    let world = World::new();
    let mut all = files([("a", noise(1, 20_000)), ("bank", noise(2, 3 * MIB))]);
    world.ship(&all);
    for seed in 1..=14 {
        touch(&mut all, seed);
        match seed {
            2 => drop(all.insert("b".into(), noise(3, 20_000))),
            3 => drop(
                all.get_mut("bank")
                    .unwrap()
                    .splice(..0, noise(4, MIB + 999)),
            ),
            7 => all = numbered("renamed", &Vec::from_iter(all.into_values())),
            10 => drop(all.get_mut("renamed/02").unwrap().drain(..MIB / 2)),
            _ => {}
        }
        world.publish(&all);
    }
    let cost = data_cost(&world, &all);
    assert!(cost < MIB + 40_000, "{cost}");
}

#[test]
fn a_chain_that_cannot_beat_the_whole_file_is_neither_taken_nor_kept() {
    let (world, mut bytes) = (World::new(), noise(0, 50_000));
    world.ship(&files([("a", bytes.clone())]));
    for seed in 1..=30 {
        bytes.drain(..8000);
        bytes.extend(noise(seed, 8000));
        world.publish(&files([("a", bytes.clone())]));
    }
    prune(world.path("site"), 2).unwrap();
    assert_eq!(data_cost(&world, &files([("a", bytes)])), 50_000);
    assert!(size_of_folder(&world.path("site")) < 7 * 50_000);
}

#[test]
fn chains_reach_back_64_releases_and_no_further() {
    let (world, mut all) = left_behind(CHAIN_RELEASES as u64);
    assert!(data_cost(&world, &all) < 15_000);
    let mut sizes = Vec::new();
    for seed in 100..112 {
        touch(&mut all, seed);
        world.publish(&all);
        let head = Signed::parse(&fs::read(world.path("site/head")).unwrap()).unwrap();
        sizes.push(head.claims.manifest_size);
    }
    assert!(sizes[11] < sizes[0] + sizes[0] / 50, "{sizes:?}");
    write_all(&world.path("store"), &Files::new());
    assert_eq!(data_cost(&world, &all), 90_000);
}

#[test]
fn the_manifest_follows_a_chain_too_and_comes_whole_if_that_is_broken() {
    let world = World::new();
    let mut all: Files = (0..600).map(|n| (format!("{n}"), noise(n, 8))).collect();
    world.ship(&all);
    let manifest_cost = |all: &Files| {
        write_all(&world.path("store"), &Files::new());
        let host = Host::new(&world);
        assert_holds(&update(&world.start_at(&host.url), &[]).unwrap(), all);
        let log = host.take_log().into_iter();
        let manifests = log.filter(|request| request.file.ends_with(".index"));
        manifests
            .map(|r| (r.file, r.sent))
            .unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let mut publish = |seed: u64| {
        fs::write(world.path("source/7"), noise(1000 + seed, 8)).unwrap();
        all.insert("7".into(), noise(1000 + seed, 8));
        let options = crate::PublishOptions::default();
        let job = crate::publish(world.path("source"), world.path("site"), &key(1), options);
        job.wait().unwrap();
        all.clone()
    };
    let newest = (0..CHAIN_RELEASES as u64).map(&mut publish).last().unwrap();
    prune(world.path("site"), 2).unwrap();
    let (names, sizes) = manifest_cost(&newest);
    assert!(
        sizes.len() == 16 && sizes.iter().sum::<usize>() < 5000,
        "{sizes:?}"
    );
    // Version 0.1 reads no more of a head than this.
    assert!(fs::read(world.path("site/head")).unwrap().len() < 16 << 10);

    let delta = world.path("site").join(&names[5]);
    fs::write(&delta, noise(0, sizes[5])).unwrap();
    assert_eq!(manifest_cost(&newest).1.len(), 7);
    fs::remove_file(&delta).unwrap();
    assert!(manifest_cost(&newest).1.last().unwrap() > &19_000);
    // The next release leaves out the chain that is broken.
    assert_eq!(manifest_cost(&publish(99)).1.len(), 1);
}

#[test]
fn a_chain_resumes_at_its_last_delta_and_keeps_little_on_the_disk() {
    let (world, all) = left_behind(20);
    let start = |store| world.start_on(store, &world.site());
    let (disk, store) = FaultyDisk::under(&world.path("store"), usize::MAX);
    let updater = start(store);
    let plan = plan_all(&updater);
    updater.download(plan.clone()).wait().unwrap();
    // Windows cannot delete the packs that it maps.
    drop(updater);
    let restart = |wreck: &Files| {
        write_all(&world.path("store"), wreck);
        let updater = start(FaultyDisk::under(&world.path("store"), usize::MAX).1);
        let left = plan_all(&updater).download_size();
        assert_holds(&update(&updater, &[]).unwrap(), &all);
        left
    };
    let mut left = Vec::new();
    for killed in disk.moments().iter().map(|moment| moment.written()) {
        assert!(scratch_bytes(&killed) <= 2 * 90_000);
        assert!(killed.values().map(Vec::len).sum::<usize>() as u64 <= plan.disk_space());
        left.push(restart(&killed));
    }
    assert!(left.is_sorted_by(|a, b| a >= b), "{left:?}");
    left.dedup();
    assert_eq!(
        left.len(),
        6,
        "one for each of five deltas, and then 0: {left:?}"
    );
    disk.wrecks()
        .into_iter()
        .for_each(|wreck| _ = restart(&wreck));
}

#[test]
fn a_wrong_byte_in_any_delta_of_a_chain_is_never_used() {
    let (world, all) = left_behind(12);
    for wrong in 0..3 {
        write_all(&world.path("store"), &Files::new());
        let (host, seen) = (Host::new(&world), std::sync::Mutex::new(0..));
        host.misbehave_on_data(3, move |_, reply| {
            let middle = reply.body.len() / 2;
            reply.body[middle] ^= u8::from(seen.lock().unwrap().next() == Some(wrong));
        });
        assert_holds(&update(&world.start_at(&host.url), &[]).unwrap(), &all);
        assert!(host.take_data_sent() > 30_000);
        assert!(world.is_settled());
    }
}

#[test]
fn a_chain_from_a_damaged_base_gives_way_to_whole_blocks() {
    let (world, all) = left_behind(12);
    damage(&world.path("game.pack"), &noise(2, 100));
    assert_holds(&update(&world.start(), &[]).unwrap(), &all);
}

#[test]
fn a_chain_that_fills_the_disk_gives_way_to_whole_blocks() {
    /// It has room for the release, but not for a second copy of its 90,000 bytes.
    struct Small;
    impl Disk for Small {
        fn apply(&self, path: &Path, operation: Operation) -> io::Result<()> {
            if let Operation::Append(file, bytes) = operation {
                let room = 130_000 - size_of_folder(path.parent().unwrap());
                if bytes.len() > room {
                    RealDisk.apply(path, Operation::Append(file, &bytes[..room]))?;
                    return Err(io::ErrorKind::StorageFull.into());
                }
            }
            RealDisk.apply(path, operation)
        }
    }
    // The journal meets the full disk after a short chain, and a scratch file in a longer one.
    for releases in [8, 12] {
        let (world, all) = left_behind(releases);
        let (path, disk) = (world.path("store"), Arc::new(Small));
        let updater = world.start_on(Folder { path, disk }, &world.site());
        assert_holds(&update(&updater.connections(1), &[]).unwrap(), &all);
    }
}
