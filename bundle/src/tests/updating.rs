//! How little an update fetches, writes and keeps.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::host::Host;
use super::world::*;
use crate::{Answer, Event, Result, Status, Transport};

/// Updates from `old`, built in, to `new`. Gives the bytes of data fetched.
fn cost(old: &Files, new: &Files) -> usize {
    let world = World::new();
    world.ship(old);
    let published = world.publish(new);
    let host = Host::new(&world);
    assert_holds(&update(&world.start_at(&host.url), &["base"]).unwrap(), new);
    assert_holds(&world.start().installed(), new);
    let log = host.take_log();
    let sent: usize = log.iter().map(|request| request.sent).sum();
    assert_eq!(
        published.update_size,
        Some(sent as u64),
        "publish tells what a player downloads"
    );
    log.iter()
        .filter(|request| request.is_data())
        .map(|request| request.sent)
        .sum()
}

#[test]
fn bytes_that_are_here_under_any_name_are_not_fetched() {
    let old = files([("a", noise(1, 9000))]);
    assert_eq!(
        cost(
            &old,
            &files([("b", noise(1, 9000)), ("c/d", noise(1, 9000))])
        ),
        0
    );
    assert_eq!(
        cost(&old, &files([("b", noise(2, 9000)), ("c", noise(2, 9000))])),
        9000
    );
}

#[test]
fn an_edit_travels_as_a_delta_in_a_file_of_any_size() {
    for size in [2000, 300_000, 3 * MIB] {
        let old = noise(1, size);
        assert!(cost(&files([("a", old.clone())]), &files([("a", edited(&old))])) < 500);
    }
}

#[test]
fn small_files_that_change_alike_share_a_delta() {
    let stamped = |stamp: u64| -> Files {
        let file = |nth| [noise(nth, 300), noise(stamp, 40)].concat();
        (0..100)
            .map(|nth| (format!("flags/{nth}"), file(nth)))
            .collect()
    };
    assert!(cost(&stamped(1000), &stamped(1001)) < 100 * 10);
}

#[test]
fn a_large_insertion_costs_only_itself() {
    let old = noise(1, 4 * MIB);
    let inserted = noise(2, 2 * MIB + 12_345);
    let new = [&old[..1000], &inserted, &old[1000..]].concat();
    assert!(cost(&files([("a", old)]), &files([("a", new)])) < inserted.len() + 70_000);
}

#[test]
fn one_change_among_many_assets_takes_three_small_requests() {
    let world = World::new();
    let mut all: Files = (0..1500)
        .map(|nth| (format!("units/{nth}"), noise(nth, 20)))
        .collect();
    world.ship(&all);
    all.insert("units/700-b".into(), noise(9999, 20));
    world.publish(&all);
    let host = Host::new(&world);
    update(&world.start_at(&host.url), &["base"]).unwrap();
    let log = host.take_log();
    assert_eq!(log.len(), 3);
    assert!(
        log.iter().map(|request| request.sent).sum::<usize>() < 800,
        "{log:?}"
    );
}

#[test]
fn neighbouring_blocks_come_in_one_request() {
    let world = World::new();
    world.publish(
        &(0..200)
            .map(|nth| (format!("{nth}"), noise(nth, 100)))
            .collect(),
    );
    let host = Host::new(&world);
    update(&world.start_at(&host.url), &["base"]).unwrap();
    assert_eq!(host.take_data_requests(), 1);
}

#[test]
fn a_player_who_skipped_ten_releases_fetches_no_more_than_the_changed_assets() {
    let world = World::new();
    let mut all: Files = (0..30)
        .map(|nth| (format!("{nth:02}"), noise(nth, 4000)))
        .collect();
    world.ship(&all);
    for nth in 0..10 {
        // One file changes in every release, and each of ten others in just one.
        for name in ["29".into(), format!("{nth:02}")] {
            all.insert(name.clone(), edited(&all[&name]));
        }
        world.publish(&all);
    }
    crate::prune(world.path("site"), 2).unwrap();
    let host = Host::new(&world);
    let updated = update(&world.start_at(&host.url), &["base"]).unwrap();
    assert_holds(&updated, &all);
    assert!(host.take_data_sent() < all["29"].len() + 1000);
}

#[test]
fn a_rollback_fetches_only_what_the_player_lacks_and_uploads_no_asset_again() {
    let world = World::new();
    let first = files([("a", noise(1, 9000)), ("b", noise(2, 9000))]);
    world.ship(&first);
    let good = files([("a", noise(1, 9000)), ("b", noise(3, 9000))]);
    let bad = files([("a", noise(4, 9000)), ("b", edited(&good["b"]))]);
    let host = Host::new(&world);
    for release in [&good, &bad] {
        world.publish(release);
        update(&world.start(), &["base"]).unwrap();
    }
    assert!(world.publish(&good).upload_size < 2000);
    let bundle = update(&world.start_at(&host.url), &["base"]).unwrap();
    assert_holds(&bundle, &good);
    assert_eq!(bundle.release(), 4);
    assert!(host.take_data_sent() < 100);
}

#[test]
fn the_plan_tells_the_sizes_before_any_asset_is_fetched() {
    let world = World::new();
    world.publish(&files([("a", noise(1, 50_000)), ("b", prose(2, 50_000))]));
    let host = Host::new(&world);
    let updater = world.start_at(&host.url);
    assert!(!updater.installed().has_group("base"));
    let head = updater.check().wait().unwrap();
    assert_eq!(head.status(), Status::Newer);
    let plan = updater.plan(head, ["base"]).wait().unwrap();
    assert_eq!(host.take_data_sent(), 0);

    let mut job = updater.download(plan.clone());
    let mut events = Vec::new();
    until(|| {
        events.extend(job.events());
        matches!(events.last(), Some(Event::Succeeded(_)))
    });
    let size = host.take_data_sent() as u64;
    assert_eq!(plan.download_size(), size);
    assert_eq!(job.progress().done, size);
    assert_eq!(job.progress().total, size);
    let written = size_of_folder(&world.path("store")) as u64;
    assert!((written..written * 3 / 2).contains(&plan.disk_space()));

    let head = updater.check().wait().unwrap();
    let again = updater.plan(head, ["base"]).wait().unwrap();
    assert!(again.is_empty());
    assert!(updater.download(again).wait().unwrap().release() == 1);
    assert_eq!(host.take_log().len(), 1, "only the head is fetched");
}

#[test]
fn an_update_writes_only_the_new_asset_and_the_catalog() {
    let world = World::new();
    let mut all = files([("large", noise(1, MIB)), ("small", noise(2, 100))]);
    world.publish(&all);
    update(&world.start(), &["base"]).unwrap();
    let before = read_all(&world.path("store"));
    all.insert("small".into(), noise(3, 100));
    world.publish(&all);
    update(&world.start(), &["base"]).unwrap();
    let after = read_all(&world.path("store"));
    assert!(after["00000001.pack"] == before["00000001.pack"]);
    assert!(after["00000002.pack"].len() < 1000);
}

#[test]
fn an_open_bundle_keeps_its_release_after_its_packs_are_deleted() {
    let world = World::new();
    let old = files([("a", noise(1, 90_000))]);
    let new = files([("a", noise(2, 1000))]);
    world.publish(&old);
    let updater = world.start();
    let open = update(&updater, &["base"]).unwrap();
    let mut stream = open.stream("a").unwrap();
    world.publish(&new);
    assert_holds(&update(&updater.clone(), &["base"]).unwrap(), &new);
    assert_holds(&updater.installed(), &new);
    assert_holds(&open, &old);
    assert_eq!(stream.read_to_end(&mut Vec::new()).unwrap(), 90_000);
    drop(open);
    drop(stream);
    world.start();
    assert!(
        size_of_folder(&world.path("store")) < 2000,
        "what left the release is deleted"
    );
}

#[test]
fn packs_are_merged_when_there_are_too_many() {
    let world = World::new();
    let mut all = Files::new();
    for nth in 0..20 {
        all.insert(format!("{nth}"), noise(nth, 10_000));
        world.publish(&all);
        assert_holds(&update(&world.start(), &["base"]).unwrap(), &all);
        let mut packs = read_all(&world.path("store"));
        packs.remove("receipt");
        assert!(packs.len() <= 16);
    }
}

/// Else a boot flow would take a long merge for a stall, and cancel it at every start.
#[test]
fn what_a_merge_copies_counts_as_progress() {
    let world = World::new();
    let kept = ("kept", noise(1, 100_000));
    world.publish(&files([kept.clone(), ("gone", noise(2, 300_000))]));
    update(&world.start(), &["base"]).unwrap();
    world.publish(&files([kept, ("new", noise(3, 1000))]));
    let updater = world.start();
    let mut job = updater.download(plan_all(&updater));
    until(|| job.try_take().transpose().unwrap().is_some());
    let progress = job.progress();
    assert_eq!(progress.done, 101_000);
    assert_eq!(progress.total, 101_000);
}

#[test]
fn other_files_in_the_store_folder_are_left_alone() {
    let world = World::new();
    let theirs = files([("1.pack", vec![1]), ("save.dat", vec![2])]);
    write_all(&world.path("store"), &theirs);
    for seed in 0..2 {
        world.publish(&files([("a", noise(seed, 100))]));
        update(&world.start(), &["base"]).unwrap();
    }
    for name in theirs.keys() {
        assert!(world.path("store").join(name).exists());
    }
}

#[test]
fn a_game_can_bring_its_own_transport() {
    struct Memory(Files);
    impl Transport for Memory {
        fn get(&self, file: &str, _: Option<Range<u64>>) -> Result<Answer> {
            let body = std::io::Cursor::new(self.0[file].clone());
            Ok(Answer::new(body, 0, None))
        }
    }
    let world = World::new();
    let all = files([("a", prose(1, 5000))]);
    world.publish(&all);
    let updater = world
        .start_at("https://nowhere.invalid")
        .transport(Memory(read_all(&world.path("site"))));
    assert_holds(&update(&updater.connections(2), &["base"]).unwrap(), &all);
}

#[test]
fn a_half_read_answer_is_closed_before_another_file_is_asked_for() {
    /// A host that ignores `Range`, and serves one answer at a time.
    struct OneAtATime {
        files: Files,
        /// Each open answer holds a clone.
        token: Arc<()>,
    }
    struct Body {
        bytes: Vec<u8>,
        _token: Arc<()>,
    }
    impl AsRef<[u8]> for Body {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }
    impl Transport for OneAtATime {
        fn get(&self, file: &str, _: Option<Range<u64>>) -> Result<Answer> {
            assert_eq!(Arc::strong_count(&self.token), 1, "an answer is still open");
            let body = Body {
                bytes: self.files[file].clone(),
                _token: self.token.clone(),
            };
            Ok(Answer::new(std::io::Cursor::new(body), 0, None))
        }
    }

    // The player has `z`, which ends the first data file. `b` is in the second.
    let world = World::new();
    let mut all = files([("a", noise(1, 5000)), ("z", noise(2, 5000))]);
    world.publish(&all);
    all.insert("b".into(), noise(3, 5000));
    world.publish(&all);
    world.pack(&files([("z", noise(2, 5000))])).unwrap();
    let host = OneAtATime {
        files: read_all(&world.path("site")),
        token: Arc::new(()),
    };
    let updater = world.start().transport(host).connections(1);
    assert_holds(&update(&updater, &["base"]).unwrap(), &all);
}

#[test]
fn the_gap_between_two_blocks_of_one_request_counts_once_in_the_progress() {
    let world = World::new();
    let mut all = files([("a", noise(1, 900)), ("b", noise(2, 300))]);
    all.insert("c".into(), noise(3, 900));
    world.publish(&all);
    world.pack(&files([("b", noise(2, 300))])).unwrap();
    let updater = world.start();
    let plan = plan_all(&updater);
    assert_eq!(plan.download_size(), 2100);
    let mut job = updater.download(plan);
    until(|| job.try_take().is_some());
    assert_eq!(job.progress().done, 2100);
    assert_eq!(job.progress().total, 2100);
}
