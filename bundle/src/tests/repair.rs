//! Damage on a player's device: it is found, named and repaired.

use std::fs;
use std::io::{ErrorKind, Read};

use super::host::Host;
use super::world::*;
use crate::{Bundle, DamagedPart, Error, Status};

fn damaged_parts(bundle: &Bundle) -> Vec<DamagedPart> {
    let part = |fault| match fault {
        Error::Damaged { part, .. } => part,
        other => panic!("{other}"),
    };
    bundle
        .verify()
        .wait()
        .unwrap()
        .into_iter()
        .map(part)
        .collect()
}

#[test]
fn no_changed_byte_of_a_pack_gives_wrong_bytes_or_not_found() {
    let world = World::new();
    let all = files([("raw", noise(1, 60)), ("text", vec![b'a'; 300])]);
    world.pack(&all).unwrap();
    let pack = fs::read(world.path("game.pack")).unwrap();
    // The first eight bytes only tell a cut-off pack from another kind of file.
    for position in 8..pack.len() {
        let mut changed = pack.clone();
        changed[position] ^= 0x10;
        match Bundle::from_bytes(changed) {
            Err(error) => assert!(
                matches!(error, Error::Damaged { .. }),
                "byte {position}: {error}"
            ),
            Ok(bundle) => {
                for (name, bytes) in &all {
                    match bundle.read(name) {
                        Ok(read) => assert_eq!(read, bytes),
                        Err(error) => assert_says(&error.to_string(), &[name, "is damaged"]),
                    }
                }
                assert!(!matches!(bundle.contains("raw"), Ok(false)));
                assert!(!damaged_parts(&bundle).is_empty(), "byte {position}");
            }
        }
        assert!(matches!(
            Bundle::from_bytes(pack[..position].to_vec()),
            Err(Error::Damaged { .. })
        ));
    }
}

#[test]
fn a_damaged_page_of_the_index_fails_only_the_reads_that_use_it() {
    let world = World::new();
    let names = (0..900).map(|nth| format!("a-long-enough-name-{nth:03}"));
    let all: Files = names.map(|name| (name, vec![])).collect();
    world.pack(&all).unwrap();
    damage(&world.path("game.pack"), b"name-898a-long");
    let bundle = world.builtin().unwrap();
    bundle.read("a-long-enough-name-000").unwrap();
    let error = refusal(bundle.contains("a-long-enough-name-898"));
    assert_says(&error, &["name-898", "damaged"]);
    assert_says(&refusal(bundle.list("")), &["the catalog", "damaged"]);
    let Err(Error::Damaged { part, .. }) = bundle.read("a-long-enough-name-898") else {
        panic!("the damage went unnoticed");
    };
    assert_eq!(
        part,
        DamagedPart::CatalogEntry("a-long-enough-name-898".into())
    );
}

#[test]
fn a_stream_gives_the_blocks_before_the_damage() {
    let world = World::new();
    let film = noise(1, MIB + 100);
    world.pack(&files([("film", film.clone())])).unwrap();
    damage(&world.path("game.pack"), &film[MIB..]);
    let mut read = Vec::new();
    let mut stream = world.builtin().unwrap().stream("film").unwrap();
    let error = stream.read_to_end(&mut read).unwrap_err();
    assert!(error.kind() == ErrorKind::InvalidData);
    assert!(read == film[..MIB]);
    assert_says(&error.to_string(), &["film", "damaged"]);
}

/// A device with one asset built in and two downloaded, in two packs.
fn installed() -> (World, Host, Files) {
    let world = World::new();
    let mut all = files([("built-in", noise(1, 1000))]);
    world.ship(&all);
    for (name, bytes) in [("older", noise(2, 2000)), ("newer", noise(3, 4000))] {
        all.insert(name.into(), bytes);
        world.publish(&all);
        update(&world.start(), &["base"]).unwrap();
    }
    let host = Host::new(&world);
    (world, host, all)
}

/// Gives the bytes of data that the repair fetched.
#[track_caller]
fn repair(world: &World, host: &Host, all: &Files) -> usize {
    assert_holds(&update(&world.start_at(&host.url), &["base"]).unwrap(), all);
    assert!(damaged_parts(&world.start().installed()).is_empty());
    assert!(world.is_settled());
    host.take_data_sent()
}

#[test]
fn verify_and_an_update_fetch_just_the_damaged_asset() {
    for (file, name) in [
        ("game.pack", "built-in"),
        ("store/00000001.pack", "older"),
        ("store/00000002.pack", "newer"),
    ] {
        let (world, host, mut all) = installed();
        damage(&world.path(file), &all[name]);
        assert_eq!(
            damaged_parts(&Bundle::open_store(world.path("store"), world.builtin()).unwrap()),
            [DamagedPart::Asset(name.into())]
        );
        assert_eq!(repair(&world, &host, &all), all[name].len());
        // The repair lasts through later releases.
        all.insert("later".into(), noise(4, 100));
        world.publish(&all);
        assert_eq!(repair(&world, &host, &all), 100);
    }
}

#[test]
fn a_failed_read_is_enough_to_get_a_repair() {
    let (world, host, all) = installed();
    damage(&world.path("store/00000001.pack"), &all["older"]);
    let error = refusal(world.start().installed().read("older"));
    assert_says(&error, &["older", "00000001.pack"]);
    assert_eq!(repair(&world, &host, &all), 2000);
}

#[test]
fn a_deleted_pack_is_fetched_again() {
    let (world, host, all) = installed();
    fs::remove_file(world.path("store/00000001.pack")).unwrap();
    assert_eq!(repair(&world, &host, &all), 2000);
}

#[test]
fn a_store_whose_catalog_is_damaged_anywhere_is_rebuilt_from_its_own_blocks() {
    // The manifest, the index, and the summary.
    for needle in [&b"\x05older"[..], b"newerolder", b"SRTHEAD"] {
        let (world, host, all) = installed();
        damage(&world.path("store/00000002.pack"), needle);
        match Bundle::open_store(world.path("store"), world.builtin()) {
            Ok(bundle) => assert!(damaged_parts(&bundle).contains(&DamagedPart::Catalog)),
            Err(error) => {
                assert!(matches!(error, Error::Damaged { .. }), "{error}");
                assert_eq!(
                    world.start().installed().release(),
                    1,
                    "the game still starts"
                );
            }
        }
        assert_eq!(repair(&world, &host, &all), 0);
    }
}

#[test]
fn a_built_in_file_whose_catalog_is_damaged_is_replaced_from_the_site() {
    let world = World::new();
    let all = files([("one", noise(1, 1000)), ("two", noise(2, 1000))]);
    world.ship(&all);
    damage(&world.path("game.pack"), b"onetwo");
    world.start().installed().read("one").unwrap_err();
    assert_eq!(repair(&world, &Host::new(&world), &all), 2000);
}

#[test]
fn a_delta_whose_base_is_damaged_is_fetched_whole() {
    let (world, host, mut all) = installed();
    damage(&world.path("store/00000002.pack"), &all["newer"]);
    all.insert("newer".into(), edited(&all["newer"]));
    world.publish(&all);
    let updated = update(&world.start_at(&host.url), &["base"]).unwrap();
    assert_holds(&updated, &all);
}

#[test]
fn a_merge_does_not_pass_damage_off_as_sound() {
    let world = World::new();
    let mut all = files([("dropped", noise(1, 9000)), ("kept", noise(2, 1000))]);
    world.publish(&all);
    update(&world.start(), &["base"]).unwrap();
    damage(&world.path("store/00000001.pack"), &all["kept"]);
    all.remove("dropped");
    world.publish(&all);
    let error = refusal(update(&world.start(), &["base"]).unwrap().read("kept"));
    assert_says(&error, &["damaged"]);
    assert_eq!(repair(&world, &Host::new(&world), &all), 1000);
}

#[test]
fn damage_that_a_running_game_meets_is_repaired_without_a_restart_or_a_head() {
    let (world, _, all) = installed();
    damage(&world.path("store/00000001.pack"), &all["older"]);
    fs::remove_file(world.path("site/head")).unwrap();
    let updater = world.start();
    updater.installed().read("older").unwrap_err();
    assert_eq!(updater.builtin().list("").unwrap(), ["built-in"]);
    let plan = updater.plan_installed(["base"]).wait().unwrap();
    updater.download(plan).wait().unwrap();
    assert_holds(&updater.installed(), &all);
}

/// Cuts the last byte off a pack or a receipt, so that it no longer tells its release.
fn lose_catalog(world: &World, pack: &str) {
    let bytes = fs::read(world.path(pack)).unwrap();
    fs::write(world.path(pack), &bytes[..bytes.len() - 1]).unwrap();
}

#[test]
fn the_built_in_release_does_not_pass_for_one_that_was_lost() {
    let (world, host, all) = installed();
    lose_catalog(&world, "store/00000002.pack");
    assert!(!world.start().is_playable(["base"]));
    lose_catalog(&world, "store/receipt");
    let updater = world.start();
    assert!(!updater.is_playable(["base"]));
    assert_says(&refusal(updater.plan_installed(NONE).wait()), &["damaged"]);
    assert_says(&refusal(updater.remove_group("any").wait()), &["damaged"]);
    assert_eq!(repair(&world, &host, &all), 0);
    assert!(world.start().is_playable(["base"]));
}

#[test]
fn a_lost_store_is_repaired_when_the_site_is_at_the_built_in_release() {
    let world = World::new();
    let all = files([("a", noise(1, 1000))]);
    world.ship(&all);
    write_all(&world.path("store"), &files([("00000001.pack", vec![])]));
    assert!(!world.start().is_playable(["base"]));
    assert_eq!(repair(&world, &Host::new(&world), &all), 0);
    assert!(world.start().is_playable(["base"]));
}

#[test]
fn no_older_release_passes_for_one_whose_packs_were_deleted() {
    for (packs, fetched) in [(&[2][..], 4000), (&[1, 2], 6000)] {
        let (world, host, all) = installed();
        for pack in packs {
            fs::remove_file(world.path(&format!("store/0000000{pack}.pack"))).unwrap();
        }
        assert!(!world.start().is_playable(["base"]));
        let opened = Bundle::open_store(world.path("store"), world.builtin());
        assert_says(&refusal(opened), &["a pack that is gone"]);
        assert_eq!(repair(&world, &host, &all), fetched);
        assert!(world.start().is_playable(["base"]));
    }
}

#[test]
fn a_restored_site_does_not_take_a_player_whose_catalog_is_lost_back() {
    let world = World::new();
    let release = |seed| files([("a", noise(seed, 1000))]);
    world.ship(&release(1));
    world.publish(&release(2));
    let backup = read_all(&world.path("site"));
    world.publish(&release(3));
    update(&world.start(), &["base"]).unwrap();
    lose_catalog(&world, "store/00000001.pack");
    write_all(&world.path("site"), &backup);
    let updater = world.start();
    assert_eq!(updater.check().wait().unwrap().status(), Status::Behind);
    update(&updater, &["base"]).unwrap_err();
    assert!(!updater.is_playable(["base"]));
    for seed in [30, 4] {
        world.publish(&release(seed));
    }
    assert_holds(&update(&updater, &["base"]).unwrap(), &release(4));
}

#[test]
fn a_player_who_is_held_back_by_the_least_app_version_gets_a_lost_release_again() {
    let (world, _, all) = installed();
    let options = with_min_app(APP + 1);
    let next = files([("other", noise(9, 100))]);
    world.publish_with(&next, &key(1), options).unwrap();
    lose_catalog(&world, "store/00000002.pack");
    let updater = world.start();
    let plan = updater.plan_installed(["base"]).wait().unwrap();
    assert_eq!(plan.release(), 3);
    assert_eq!(plan.download_size(), 0);
    assert_holds(&updater.download(plan).wait().unwrap(), &all);
    assert!(updater.is_playable(["base"]));
}

#[test]
fn a_receipt_that_is_missing_or_damaged_is_written_at_the_next_start() {
    let (world, ..) = installed();
    let path = world.path("store/receipt");
    let sound = read_all(&world.path("store"));
    let assert_restored = || {
        assert!(world.start().is_playable(["base"]));
        assert!(read_all(&world.path("store")) == sound);
    };
    fs::remove_file(&path).unwrap();
    assert_restored();
    fs::write(&path, "junk").unwrap();
    assert_restored();
}

/// Version 0.1 writes no receipt, and a power cut may come before one is written.
#[test]
fn a_receipt_of_an_older_pack_does_not_tell_which_release_was_lost() {
    let (world, host, mut all) = installed();
    let stale = fs::read(world.path("store/receipt")).unwrap();
    all.insert("newest".into(), noise(4, 100));
    world.publish(&all);
    update(&world.start(), &["base"]).unwrap();
    fs::write(world.path("store/receipt"), stale).unwrap();
    lose_catalog(&world, "store/00000003.pack");
    let updater = world.start();
    assert!(!updater.is_playable(["base"]));
    assert_says(&refusal(updater.plan_installed(NONE).wait()), &["damaged"]);
    assert_eq!(repair(&world, &host, &all), 0);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_pack_that_is_gone_counts_as_a_deleted_pack() {
    let (world, host, all) = installed();
    let pack = world.path("store/00000001.pack");
    fs::remove_file(&pack).unwrap();
    std::os::unix::fs::symlink(world.path("another-drive"), pack).unwrap();
    assert_eq!(repair(&world, &host, &all), 2000);
}

#[test]
fn a_downloaded_group_of_the_built_in_release_comes_back_after_its_pack_was_deleted() {
    let rules = b"[groups]\nmusic = ['music']\n[builtin]\ngroups = ['base']".to_vec();
    let mut all = files([("a", noise(1, 100)), ("music", noise(2, 700))]);
    all.insert("bundle.toml".into(), rules);
    let world = World::new();
    world.ship(&all);
    update(&world.start(), &["music"]).unwrap();
    fs::remove_file(world.path("store/00000001.pack")).unwrap();
    assert!(world.start().is_playable(["base"]));
    assert_eq!(repair(&world, &Host::new(&world), &all), 700);
}

#[test]
fn an_update_does_not_change_a_hard_linked_backup_of_the_receipt() {
    let (world, _, mut all) = installed();
    fs::hard_link(world.path("store/receipt"), world.path("backup")).unwrap();
    let before = fs::read(world.path("backup")).unwrap();
    all.insert("newest".into(), noise(4, 100));
    world.publish(&all);
    update(&world.start(), &["base"]).unwrap();
    assert!(fs::read(world.path("backup")).unwrap() == before);
}
