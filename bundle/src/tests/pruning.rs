//! What `prune` deletes, and how large a site stays.

use std::fs;

use super::publishing::release;
use super::world::*;
use crate::disk::Folder;
use crate::job::Reporter;
use crate::{PublishOptions, prune, publish};

#[test]
fn prune_keeps_the_latest_releases_all_that_they_use_and_other_files() {
    let world = World::new();
    let site = world.path("site");
    let mut heads = Vec::new();
    for seed in 1..=5 {
        world.publish(&release(seed));
        heads.push(fs::read(site.join("head")).unwrap());
    }
    for name in ["notes.data", ".part-0"] {
        fs::write(site.join(name), "x").unwrap();
    }
    let before = size_of_folder(&site) as u64;
    let pruned = prune(&site, 3).unwrap();
    assert_eq!(pruned.kept, [3, 4, 5]);
    assert!(pruned.removed_size > 5000);
    assert!(pruned.removed_size == before - size_of_folder(&site) as u64);
    assert!(site.join("notes.data").exists());
    assert!(!site.join(".part-0").exists());
    assert_eq!(prune(&site, 9).unwrap().removed_files, 0);
    for seed in 3..=5 {
        fs::write(site.join("head"), &heads[seed - 1]).unwrap();
        write_all(&world.path("store"), &Files::new());
        let updated = update(&world.start(), &["base"]).unwrap();
        assert_holds(&updated, &release(seed as u64));
    }
    assert_says(&refusal(prune(world.path("source"), 2)), &["not a site"]);
}

#[test]
fn publish_and_prune_wait_for_one_lock() {
    let world = World::new();
    world.publish(&release(1));
    let site = world.path("site");
    let lock = Folder::new(&site)
        .lock(".lock", &Reporter::default())
        .unwrap();
    let mut publishing = publish(
        world.source(&release(2)),
        &site,
        &key(1),
        PublishOptions::default(),
    );
    let pruning = std::thread::spawn(|| prune(site, 2));
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(publishing.try_take().is_none());
    assert!(!pruning.is_finished());
    drop(lock);
    assert_eq!(publishing.wait().unwrap().release, 2);
    pruning.join().unwrap().unwrap();
}

#[test]
fn a_pruned_site_is_within_three_times_its_blocks_though_each_file_keeps_a_live_one() {
    let world = World::new();
    let mut all = Files::new();
    for release in 0..20 {
        // Each release is the last to change one more of the files.
        all.extend((release..20).map(|nth| (format!("{nth}"), noise(release * 100 + nth, 5000))));
        world.publish(&all);
    }
    prune(world.path("site"), 2).unwrap();
    let size = size_of_folder(&world.path("site"));
    assert!(size < 3 * 21 * 5000, "{size}");
    assert_holds(&update(&world.start(), &["base"]).unwrap(), &all);
}

/// The worst case: each release keeps just under half of the one before, so each copies all it has.
#[test]
fn a_shrinking_game_is_within_three_times_its_blocks_for_two_releases_and_four_for_more() {
    let counts = [64, 32, 31, 15, 7, 3];
    for (keep, times) in [(2, 3), (5, 4)] {
        let world = World::new();
        let mut all: Files = (0..64)
            .map(|nth| (format!("{nth}"), noise(nth, 20_000)))
            .collect();
        for count in &counts[..=keep] {
            all = all.into_iter().take(*count).collect();
            world.publish(&all);
        }
        prune(world.path("site"), keep).unwrap();
        let size = size_of_folder(&world.path("site"));
        let distinct = counts[1] * 20_000;
        assert!(size <= times * distinct, "{keep}: {size} for {distinct}");
        assert_holds(&update(&world.start(), &["base"]).unwrap(), &all);
    }
}
