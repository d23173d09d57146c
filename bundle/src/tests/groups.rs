//! Groups and variants on a player's device.

use super::host::{Ending, Host};
use super::world::*;
use crate::Error;

const RULES: &str = "
[groups]
music = ['music']
[variants]
fr = ['**/fr']
ja = ['**/ja']
[builtin]
groups = ['base']
variants = []
";

/// Each file's size tells in a sum whether it was fetched.
fn game(seed: u64) -> Files {
    files([
        ("bundle.toml", RULES.into()),
        ("text/menu", noise(seed, 1000)),
        ("text/fr/menu", noise(seed + 1, 2000)),
        ("text/ja/menu", noise(seed + 2, 4000)),
        ("music/theme", noise(seed + 3, 8000)),
        ("music/ja/theme", noise(seed + 4, 16_000)),
    ])
}

fn shipped() -> (World, Host) {
    let world = World::new();
    world.ship(&game(10));
    let host = Host::new(&world);
    (world, host)
}

#[test]
fn a_group_that_is_not_here_is_named_and_comes_later() {
    let (world, host) = shipped();
    let updater = world.start_at(&host.url);
    let before = updater.installed();
    assert_eq!(before.groups(), ["base", "music"]);
    assert!(before.contains("music/theme").unwrap());
    assert!(!before.has_group("music"));
    let error = refusal(before.read("music/theme"));
    assert_says(&error, &["music/theme", "group \"music\""]);
    assert!(matches!(
        before.stream("music/theme"),
        Err(Error::NotDownloaded { .. })
    ));

    let plan = updater.plan_installed(["music"]).wait().unwrap();
    let after = updater.download(plan).wait().unwrap();
    assert!(after.has_group("music"));
    assert!(!before.has_group("music"));
    assert_eq!(after.read("music/theme").unwrap(), game(10)["music/theme"]);
    assert_eq!(host.take_sent(), 8000);
}

#[test]
fn a_variant_that_is_not_here_is_an_error_and_a_switch_fetches_only_it() {
    let (world, host) = shipped();
    update(&world.start(), &["music"]).unwrap();
    let french = world.start_at(&host.url).variants(["fr", "ja"]);
    assert!(matches!(
        french.installed().read("text/menu"),
        Err(Error::NotDownloaded { .. })
    ));
    assert!(!french.installed().has_group("base"));
    let bundle = update(&french, &[]).unwrap();
    assert_eq!(host.take_data_sent(), 2000 + 16_000);
    assert_eq!(bundle.read("text/menu").unwrap(), game(10)["text/fr/menu"]);
    assert_eq!(
        bundle.read("music/theme").unwrap(),
        game(10)["music/ja/theme"]
    );
    let plain = french.variants(NONE);
    let plan = plain.plan_installed(["music"]).wait().unwrap();
    assert!(plan.is_empty());
}

#[test]
fn an_update_covers_every_installed_group_and_no_other() {
    let (world, host) = shipped();
    world.publish(&game(20));
    update(&world.start_at(&host.url), &[]).unwrap();
    assert_eq!(host.take_data_sent(), 1000);
    update(&world.start(), &["music"]).unwrap();
    world.publish(&game(30));
    let bundle = update(&world.start_at(&host.url), &[]).unwrap();
    assert!(bundle.has_group("music"));
    assert_eq!(host.take_data_sent(), 1000 + 8000);
}

#[test]
fn a_player_gets_deltas_whatever_groups_and_variants_they_lack() {
    let world = World::new();
    let mut all = game(10);
    all.insert("text/credits".into(), noise(1, 32_000));
    world.publish(&all);
    update(&world.start().variants(["fr"]), &["base"]).unwrap();
    for (name, bytes) in &mut all {
        if name != "bundle.toml" {
            *bytes = edited(bytes);
        }
    }
    world.publish(&all);
    let host = Host::new(&world);
    update(&world.start_at(&host.url).variants(["fr"]), &[]).unwrap();
    assert!(host.take_data_sent() < 500);
}

#[test]
fn a_downloaded_group_outlives_a_new_app() {
    let (world, host) = shipped();
    update(&world.start(), &["music"]).unwrap();
    let mut next = game(10);
    next.insert("text/menu".into(), noise(99, 500));
    world.ship(&next);
    let installed = world.start().installed();
    assert!(installed.release() == 2);
    assert!(installed.has_group("music"));
    world.ship(&game(30));
    let bundle = update(&world.start_at(&host.url), &[]).unwrap();
    assert!(bundle.has_group("music"));
    assert_eq!(host.take_data_sent(), 8000);
}

#[test]
fn a_renamed_group_is_still_covered() {
    let (world, _) = shipped();
    update(&world.start(), &["music"]).unwrap();
    for seed in [20, 30] {
        let mut next = game(seed);
        next.insert(
            "bundle.toml".into(),
            RULES.replace("music =", "audio =").into(),
        );
        world.publish(&next);
        assert!(update(&world.start(), &[]).unwrap().has_group("audio"));
    }
}

#[test]
fn a_group_that_the_release_has_dropped_is_named_and_stops_nobody() {
    let (world, _) = shipped();
    update(&world.start(), &["music"]).unwrap();
    let next = files([("text/menu", noise(20, 1000))]);
    let dropping = World::new();
    dropping.publish_with(&next, &key(1), numbered(2)).unwrap();

    let old_player = world.start_at(&dropping.site());
    let new_player = dropping.start();
    assert!(!new_player.is_playable(["base", "music"]));
    let plan = new_player.plan_installed(["base"]).wait().unwrap();
    assert!(plan.is_empty());
    for updater in [old_player, new_player] {
        for is_installed in [false, true] {
            let head = updater.check().wait().unwrap();
            let plan = updater.plan(head, ["base", "music"]).wait().unwrap();
            assert_eq!(plan.missing_groups(), ["music"]);
            assert_eq!(plan.is_empty(), is_installed);
            assert_holds(&updater.download(plan).wait().unwrap(), &next);
        }
        assert!(updater.is_playable(["base", "music"]));
        assert_holds(&updater.remove_group("music").wait().unwrap(), &next);
    }
}

#[test]
fn a_game_is_playable_once_its_groups_are_here_in_its_language() {
    let (world, _) = shipped();
    let updater = world.start();
    assert!(updater.is_playable(["base"]));
    assert!(!updater.is_playable(["base", "music"]));
    let updater = updater.variants(["ja"]).language("de").language("fr");
    assert!(!updater.is_playable(["base"]));
    let bundle = update(&updater, &["music"]).unwrap();
    assert!(updater.is_playable(["base", "music"]));
    let read = |name| bundle.read(name).unwrap();
    assert_eq!(read("text/menu"), game(10)["text/fr/menu"]);
    assert_eq!(read("music/theme"), game(10)["music/ja/theme"]);
}

#[test]
fn a_removed_language_frees_its_space_and_the_one_in_use_is_refused() {
    let (world, host) = shipped();
    update(&world.start().language("ja"), &["music"]).unwrap();
    let french = world.start_at(&host.url).language("fr");
    update(&french, &[]).unwrap();
    host.take_log();
    let before = size_of_folder(&world.path("store"));
    let error = refusal(french.remove_variant("FR").wait());
    assert_says(&error, &["FR", "uses"]);
    assert_says(&refusal(french.remove_variant("").wait()), &["uses"]);
    french.remove_variant("JA").wait().unwrap();
    assert!(size_of_folder(&world.path("store")) < before - 20_000);
    assert!(french.is_playable(["base", "music"]));
    assert!(host.take_log().is_empty());
    assert!(!french.language("ja").is_playable(["base"]));
}

#[test]
fn removing_a_group_after_an_unfinished_merge_keeps_the_other_groups() {
    let (world, _) = shipped();
    let updater = world.start().language("fr");
    update(&updater, &["music"]).unwrap();
    // A merge that is killed leaves copies of stored blocks in the journal.
    let pack = world.path("store/00000001.pack");
    let journal = world.path("store/download.part");
    std::fs::copy(pack, journal).unwrap();
    let bundle = updater.remove_group("music").wait().unwrap();
    assert!(bundle.has_group("base"));
    assert!(!bundle.has_group("music"));
    assert!(size_of_folder(&world.path("store")) < 5000);
}

#[test]
fn a_removed_group_frees_its_space_and_stays_away() {
    let (world, host) = shipped();
    let mut next = game(20);
    next.insert("text/large".into(), noise(99, 50_000));
    world.publish(&next);
    let updater = world.start_at(&host.url);
    update(&updater, &["music"]).unwrap();
    let before = size_of_folder(&world.path("store"));
    let bundle = updater.remove_group("music").wait().unwrap();
    assert!(bundle.has_group("base"));
    assert!(!bundle.has_group("music"));
    assert!(size_of_folder(&world.path("store")) < before - 7900);
    assert!(!update(&updater, &[]).unwrap().has_group("music"));
    assert_says(&refusal(updater.remove_group("base").wait()), &["built-in"]);
}

#[test]
fn removing_a_group_drops_its_unfinished_download() {
    let (world, host) = shipped();
    let mut next = game(10);
    next.extend((0..2).map(|nth| (format!("music/{nth}"), noise(nth, 100_000))));
    world.publish(&next);
    let updater = world.start_at(&host.url).connections(1).retries(0);
    update(&updater, &[]).unwrap();
    host.misbehave_on_data(usize::MAX, |request, reply| match &request.range {
        Some(range) if range.start > 100_000 => reply.set(404, &[], b""),
        _ => reply.ending = Ending::Drop(150_000),
    });
    let error = update(&updater, &["music"]).unwrap_err();
    let size = size_of_folder(&world.path("store"));
    assert!(size > 100_000, "{size} bytes after: {error}");
    updater.remove_group("music").wait().unwrap();
    assert!(size_of_folder(&world.path("store")) < 5000);
}

#[test]
fn a_group_planned_before_a_newer_release_came_is_fetched_for_that_release() {
    let (world, _) = shipped();
    let updater = world.start();
    let music = updater.plan_installed(["music"]).wait().unwrap();
    world.publish(&game(20));
    update(&updater, &[]).unwrap();
    let bundle = updater.download(music).wait().unwrap();
    assert_eq!(bundle.read("music/theme").unwrap(), game(20)["music/theme"]);
}

#[test]
fn a_group_left_out_of_a_packed_game_is_on_no_site() {
    let world = World::new();
    world.pack(&game(10)).unwrap();
    std::fs::create_dir(world.path("site")).unwrap();
    let error = refusal(world.start().plan_installed(["music"]).wait());
    assert_says(&error, &["music/theme", "no site"]);
}
