//! Which release wins: keys, numbers, and new versions of the app.

use std::fs;

use super::host::Host;
use super::world::*;
use crate::{Bundle, Error, PublishOptions, Status, Updater};

fn release(seed: u64) -> Files {
    files([("changing", noise(seed, 5000)), ("lasting", noise(0, 5000))])
}

fn start_with(world: &World, keys: &[u8], app: u64) -> Updater {
    let keys = keys.iter().map(|&seed| key(seed).public());
    Updater::new(
        world.builtin(),
        world.path("store"),
        &world.site(),
        keys,
        app,
    )
    .unwrap()
}

#[test]
fn a_head_signed_by_another_key_is_refused_and_a_spare_key_is_taken() {
    let world = World::new();
    world.ship(&release(1));
    world
        .publish_with(&release(2), &key(2), PublishOptions::default())
        .unwrap();
    let error = world.start().check().wait().unwrap_err();
    assert!(matches!(error, Error::Untrusted { .. }), "{error}");
    assert!(!error.is_retryable(), "{error}");
    let updated = update(&start_with(&world, &[1, 2], APP), &["base"]).unwrap();
    assert_holds(&updated, &release(2));
}

#[test]
fn an_app_with_the_wrong_key_finds_out_on_its_own_release() {
    let world = World::new();
    world.ship(&release(1));
    let checked = start_with(&world, &[2], APP).check().wait();
    assert!(matches!(checked, Err(Error::Untrusted { .. })));
}

#[test]
fn no_changed_or_missing_byte_of_a_head_passes() {
    let world = World::new();
    world.publish(&release(1));
    let head = read_all(&world.path("site")).remove("head").unwrap();
    let updater = world.start().retries(0);
    for position in 0..head.len() {
        let mut changed = head.clone();
        changed[position] ^= 1;
        for bytes in [&changed, &head[..position]] {
            fs::write(world.path("site/head"), bytes).unwrap();
            assert!(updater.check().wait().is_err(), "byte {position}");
        }
    }
}

#[test]
fn there_is_no_unsigned_mode_and_a_bad_key_is_not_echoed() {
    let new = |keys: &[&str]| Updater::new(None, "store", ".", keys, APP);
    assert_says(&refusal(new(&[])), &["at least one"]);
    let error = refusal(new(&[&key(1).public(), "sortie-secret-key-1:0123"]));
    assert!(error.contains("public key 2"), "{error}");
    assert!(!error.contains("0123"), "{error}");
    new(&[&format!("\u{feff}{}\r\n", key(1).public().to_uppercase())]).unwrap();
}

#[test]
fn a_site_that_is_restored_or_differs_is_told_and_its_next_higher_release_installs() {
    let world = World::new();
    world.ship(&release(1));
    let backup = read_all(&world.path("site"));
    world.publish(&release(2));
    let updater = world.start();
    update(&updater, &["base"]).unwrap();
    let plays = |status, content| {
        assert_eq!(updater.check().wait().unwrap().status(), status);
        assert_holds(&update(&updater, &["base"]).unwrap(), &release(content));
    };
    plays(Status::UpToDate, 2);
    write_all(&world.path("site"), &backup);
    plays(Status::Behind, 2);
    world.publish(&release(20));
    plays(Status::Differs, 2);
    world.publish(&release(3));
    plays(Status::Newer, 3);
}

#[test]
fn a_plan_does_not_replace_a_release_of_its_number_that_came_meanwhile() {
    let world = World::new();
    world.ship(&release(1));
    let backup = read_all(&world.path("site"));
    let updater = world.start();
    world.publish(&release(2));
    let stale_plan = plan_all(&updater);
    write_all(&world.path("site"), &backup);
    world.publish(&release(20));
    update(&updater, &["base"]).unwrap();
    assert_holds(&updater.download(stale_plan).wait().unwrap(), &release(20));
}

/// A player on release 50 of app 1's site, who upgrades to app 2, whose own site is at release 2.
fn upgraded_to_another_site() -> World {
    let world = World::new();
    let publish = |number, min_app, builtin| {
        let options = PublishOptions {
            min_app: Some(min_app),
            builtin,
            ..numbered(number)
        };
        world
            .publish_with(&release(number), &key(1), options)
            .unwrap();
    };
    publish(1, 1, Some(world.path("game.pack")));
    publish(50, 1, None);
    update(&start_with(&world, &[1], 1), &["base"]).unwrap();
    fs::remove_dir_all(world.path("site")).unwrap();
    publish(2, 2, Some(world.path("game.pack")));
    world
}

#[test]
fn a_new_app_with_its_own_site_never_reads_the_old_apps_release_and_reuses_its_bytes() {
    let world = upgraded_to_another_site();
    let host = Host::new(&world);
    let updater = world.start_at(&host.url);
    assert_holds(&updater.installed(), &release(2));
    let opened = Bundle::open_store(world.path("store"), world.builtin());
    assert_holds(&opened.unwrap(), &release(2));
    world.publish(&release(50));
    let bundle = update(&updater, &["base"]).unwrap();
    assert_eq!(bundle.release(), 3);
    assert_eq!(host.take_data_sent(), 0);
    assert_holds(&bundle, &release(50));
}

#[test]
fn a_rollback_that_lowers_the_least_app_version_installs_and_stays() {
    let world = upgraded_to_another_site();
    let options = with_min_app(1);
    world.publish_with(&release(3), &key(1), options).unwrap();
    update(&world.start(), &["base"]).unwrap();
    assert_holds(&world.start().installed(), &release(3));
}

#[test]
fn a_head_or_a_pack_in_a_newer_format_is_named_and_the_game_plays() {
    let world = World::new();
    world.ship(&release(1));
    fs::write(world.path("site/head"), b"SRTHEAD\x09 and so on").unwrap();
    write_all(
        &world.path("store"),
        &files([("00000001.pack", b"SRTPACK\x09 and so on".into())]),
    );
    for error in [
        world.start().check().wait().unwrap_err(),
        Bundle::open(world.path("store/00000001.pack")).unwrap_err(),
    ] {
        let is_newer = matches!(error, Error::NewerFormat { found: 9, .. });
        assert!(is_newer, "{error}");
        assert!(!error.is_retryable(), "{error}");
    }
    assert!(world.start().is_playable(["base"]));
}

#[test]
fn an_older_head_is_behind_and_never_a_downgrade() {
    let world = World::new();
    world.publish(&release(1));
    let first = fs::read(world.path("site/head")).unwrap();
    let updater = world.start();
    let stale_plan = plan_all(&updater);
    world.ship(&release(2));
    update(&updater, &["base"]).unwrap();
    assert_holds(&updater.download(stale_plan).wait().unwrap(), &release(2));
    fs::write(world.path("site/head"), first).unwrap();
    let fresh = Updater::new(
        world.builtin(),
        world.path("other"),
        &world.site(),
        [key(1).public()],
        APP,
    );
    for updater in [updater, fresh.unwrap()] {
        assert_eq!(updater.check().wait().unwrap().status(), Status::Behind);
        assert_holds(&update(&updater, &["base"]).unwrap(), &release(2));
    }
}

#[test]
fn a_release_for_a_newer_app_is_told_and_not_installed() {
    let world = World::new();
    world.ship(&release(1));
    let options = with_min_app(APP + 1);
    world.publish_with(&release(2), &key(1), options).unwrap();
    world.publish(&release(3));
    let head = world.start().check().wait().unwrap();
    assert_eq!(head.status(), Status::NeedsNewerApp);
    assert_eq!(head.release(), 3);
    assert_eq!(head.min_app(), APP + 1);
    let error = refusal(world.start().plan_all(head).wait());
    assert_says(&error, &["version 11", "version 10"]);
    let updated = update(&start_with(&world, &[1], APP + 1), &["base"]).unwrap();
    assert_holds(&updated, &release(3));
    // The player goes back to the older app, and keeps the store.
    assert_holds(&world.start().installed(), &release(1));
}

#[test]
fn a_newer_built_in_release_wins_and_the_next_update_empties_the_store() {
    let world = World::new();
    world.ship(&release(1));
    world.publish(&release(2));
    update(&world.start(), &["base"]).unwrap();
    world.ship(&release(3));
    assert_holds(&world.start().installed(), &release(3));
    assert_holds(&update(&world.start(), &["base"]).unwrap(), &release(3));
    world.start();
    assert!(size_of_folder(&world.path("store")) < 2000);
}

/// A store on release 3, which takes `lasting` from release 1, under an app with `second` built in.
fn app_update_behind_the_store(second: &Files) -> World {
    let world = World::new();
    world.ship(&release(1));
    let options = PublishOptions {
        builtin: Some(world.path("next.pack")),
        ..PublishOptions::default()
    };
    world.publish_with(second, &key(1), options).unwrap();
    world.publish(&release(3));
    update(&world.start(), &["base"]).unwrap();
    fs::rename(world.path("next.pack"), world.path("game.pack")).unwrap();
    world
}

#[test]
fn a_newer_store_wins_over_a_new_app_that_has_its_bytes_anywhere() {
    let world =
        app_update_behind_the_store(&files([("a", noise(7, 333)), ("moved", noise(0, 5000))]));
    let updater = world.start();
    assert_holds(&updater.installed(), &release(3));
    let plan = updater.plan_installed(NONE).wait().unwrap();
    assert!(!plan.is_empty());
    assert_eq!(plan.download_size(), 0);
    assert_holds(&updater.download(plan).wait().unwrap(), &release(3));
    assert!(world.is_settled());
}

#[test]
fn a_newer_store_loses_to_a_new_app_that_lacks_its_bytes_and_only_those_are_fetched() {
    let second = files([("a", noise(7, 333))]);
    let world = app_update_behind_the_store(&second);
    let host = Host::new(&world);
    let updater = world.start_at(&host.url);
    assert_holds(&updater.installed(), &second);
    assert!(
        !updater.is_playable(["base"]),
        "the save may need release 3"
    );
    assert_holds(&update(&updater, &["base"]).unwrap(), &release(3));
    assert_eq!(host.take_data_sent(), 5000);
}

#[test]
fn a_store_whose_key_is_no_longer_trusted_does_not_count() {
    let world = World::new();
    world.ship(&release(1));
    let options = numbered(u64::MAX);
    let honest = read_all(&world.path("site"));
    world.publish_with(&release(66), &key(1), options).unwrap();
    update(&world.start(), &["base"]).unwrap();

    write_all(&world.path("site"), &honest);
    world
        .publish_with(&release(2), &key(2), PublishOptions::default())
        .unwrap();
    let updater = start_with(&world, &[2], APP);
    assert_holds(&updater.installed(), &release(1));
    assert_holds(&update(&updater, &["base"]).unwrap(), &release(2));
}

#[test]
fn a_game_that_was_only_packed_can_begin_to_update() {
    let world = World::new();
    world.pack(&release(1)).unwrap();
    world.publish(&release(2));
    let host = Host::new(&world);
    let updated = update(&world.start_at(&host.url), &["base"]).unwrap();
    assert_holds(&updated, &release(2));
    assert_eq!(host.take_data_sent(), 5000);
}

#[test]
fn a_store_opens_for_tools_or_says_what_it_lacks() {
    let world = World::new();
    let open = |builtin: Option<Bundle>| Bundle::open_store(world.path("store"), builtin);
    assert!(matches!(open(None), Err(Error::Io { .. })));
    fs::create_dir(world.path("store")).unwrap();
    assert_says(&refusal(open(None)), &["no release"]);
    world.ship(&release(1));
    world.publish(&release(2));
    let installed = update(&world.start(), &["base"]).unwrap();
    assert_holds(&open(world.builtin()).unwrap(), &release(2));
    assert_says(&refusal(open(None)), &["built-in file"]);
    let error = refusal(Bundle::open(world.path("store/00000001.pack")));
    assert_says(&error, &["of a store"]);
    for wrong in [installed, Bundle::loose(world.path("source")).unwrap()] {
        assert_says(&refusal(open(Some(wrong))), &["built-in file"]);
    }
}

#[test]
fn a_new_app_that_was_only_packed_plays_offline() {
    let world = World::new();
    world.pack(&release(1)).unwrap();
    world.publish(&release(2));
    update(&world.start(), &["base"]).unwrap();
    let next = files([("changing", noise(3, 5000)), ("lasting", noise(4, 5000))]);
    world.pack(&next).unwrap();
    let updater = world.start();
    assert!(updater.is_playable(["base"]));
    assert_holds(&updater.installed(), &next);
}

#[test]
fn a_newer_store_plays_offline_without_a_group_that_a_new_app_leaves_out() {
    let world = World::new();
    let with_music = |seed, rules: &str| {
        let mut all = release(seed);
        let rules = format!("{rules}\n[groups]\nmusic = ['music']").into();
        all.extend(files([("music", noise(9, 700)), ("bundle.toml", rules)]));
        all
    };
    world.ship(&with_music(1, ""));
    let options = PublishOptions {
        builtin: Some(world.path("next.pack")),
        ..PublishOptions::default()
    };
    let smaller = with_music(2, "[builtin]\ngroups = ['base']");
    world.publish_with(&smaller, &key(1), options).unwrap();
    world.publish(&with_music(3, ""));
    update(&world.start(), &["base"]).unwrap();
    fs::rename(world.path("next.pack"), world.path("game.pack")).unwrap();

    let host = Host::new(&world);
    let updater = world.start_at(&host.url);
    assert!(updater.is_playable(["base"]));
    assert!(!updater.is_playable(["music"]));
    assert_eq!(updater.installed().release(), 3);
    assert_holds(&update(&updater, &["base"]).unwrap(), &with_music(3, ""));
    assert_eq!(host.take_data_sent(), 700);
}

#[test]
fn a_receipt_does_not_count_once_an_app_of_version_0_1_has_changed_the_store() {
    let world = World::new();
    world.ship(&release(1));
    let options = with_min_app(APP + 1);
    world.publish_with(&release(2), &key(1), options).unwrap();
    update(&start_with(&world, &[1], APP + 1), &["base"]).unwrap();
    let receipt = fs::read(world.path("store/receipt")).unwrap();

    // The older app saves the release that it can play, and leaves the receipt alone.
    let older = world.start();
    let plan = older.plan_installed(["base"]).wait().unwrap();
    assert_holds(&older.download(plan).wait().unwrap(), &release(1));
    fs::write(world.path("store/receipt"), receipt).unwrap();
    assert!(start_with(&world, &[1], APP + 1).is_playable(["base"]));
}
