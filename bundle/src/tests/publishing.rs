//! Keys, release numbers and pruning.

use std::fs;

use super::world::*;
use crate::{PublishOptions, SecretKey, prune, publish};

fn release(seed: u64) -> Files {
    files([("changing", noise(seed, 5000)), ("lasting", noise(0, 5000))])
}

fn numbered(release: u64) -> PublishOptions {
    PublishOptions {
        release: Some(release),
        ..PublishOptions::default()
    }
}

#[test]
fn a_key_is_saved_once_for_its_owner_and_never_shown() {
    let (world, key) = (World::new(), SecretKey::generate().unwrap());
    let path = world.path("secret");
    key.save(&path).unwrap();
    assert_says(
        &refusal(SecretKey::generate().unwrap().save(&path)),
        &["secret"],
    );
    assert_eq!(SecretKey::load(&path).unwrap().public(), key.public());
    assert_ne!(SecretKey::generate().unwrap().public(), key.public());
    assert!(!format!("{key:?}").contains(&hex::encode(key.0.as_bytes())));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap()) & 0o777,
        0o600
    );
}

#[test]
fn a_key_file_loads_as_any_editor_saves_it() {
    let (world, line) = (
        World::new(),
        format!("sortie-secret-key-1:{}", "ab".repeat(32)),
    );
    let load = |bytes: &[u8]| {
        fs::write(world.path("key"), bytes)
            .map(|()| SecretKey::load(world.path("key")))
            .unwrap()
    };
    let utf16: Vec<u8> = format!("\u{feff}{line}\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        utf16,
        format!("\u{feff}\n {line} \r\n\r\n").into(),
        line.to_uppercase().into(),
    ] {
        assert_eq!(load(&bytes).unwrap().public(), key(0xab).public());
    }
    assert_eq!(
        line.parse::<SecretKey>().unwrap().public(),
        key(0xab).public()
    );
    assert_says(
        &refusal(load(key(1).public().as_bytes())),
        &["not a secret key"],
    );
    let error = refusal(load(&line.as_bytes()[..70]));
    assert!(
        error.contains("64 hex digits") && !error.contains("abab"),
        "{error}"
    );
}

#[test]
fn the_number_is_required_at_first_and_must_rise() {
    let world = World::new();
    let unnumbered = publish(
        world.source(&release(1)),
        world.path("site"),
        &key(1),
        PublishOptions::default(),
    );
    assert_says(&refusal(unnumbered.wait()), &["empty", "must be given"]);
    assert_says(
        &refusal(world.publish_with(&release(1), &key(1), numbered(0))),
        &["start at 1"],
    );
    let first = world
        .publish_with(&release(1), &key(1), numbered(40))
        .unwrap();
    assert_eq!(
        (first.release, first.added, first.assets, first.update_size),
        (40, true, 2, None)
    );
    assert_eq!(
        first.upload_size,
        size_of_folder(&world.path("site")) as u64
    );
    assert_says(
        &refusal(world.publish_with(&release(2), &key(1), numbered(40))),
        &["rise", "40"],
    );
    assert_eq!(world.publish(&release(2)).release, 41);
}

#[test]
fn an_unchanged_source_adds_no_release_but_still_gives_the_built_in_file() {
    let world = World::new();
    world.publish(&release(1));
    let before = read_all(&world.path("site"));
    let again = world.ship(&release(1));
    assert_eq!(
        (again.release, again.added, again.upload_size),
        (1, false, 0)
    );
    assert!(read_all(&world.path("site")) == before);
    assert!(plan_all(&world.start()).is_empty());
    // A new key, or a new least app version, is a change.
    let rotated = world
        .publish_with(&release(1), &key(2), PublishOptions::default())
        .unwrap();
    assert!(rotated.added && rotated.new_key && !again.new_key);
    let options = PublishOptions {
        min_app: Some(3),
        ..PublishOptions::default()
    };
    assert!(
        world
            .publish_with(&release(1), &key(2), options)
            .unwrap()
            .added
    );
}

#[test]
fn an_empty_source_does_not_wipe_a_live_site() {
    let world = World::new();
    world.publish(&release(1));
    assert_says(
        &refusal(world.publish_with(&Files::new(), &key(1), numbered(2))),
        &["no files"],
    );
}

#[test]
fn every_file_but_the_head_is_named_by_its_hash_and_never_changes() {
    let world = World::new();
    for seed in 1..4 {
        world.publish(&release(seed));
    }
    for (name, bytes) in read_all(&world.path("site")) {
        assert!(
            name == "head" || name.starts_with(blake3::hash(&bytes).to_hex().as_str()),
            "{name}"
        );
    }
}

#[test]
fn a_site_that_lacks_a_file_is_not_built_on() {
    let world = World::new();
    world.publish(&release(1));
    let site = read_all(&world.path("site"));
    for lost in site.keys().filter(|name| !name.ends_with("head")) {
        write_all(&world.path("site"), &site);
        fs::remove_file(world.path("site").join(lost)).unwrap();
        assert_says(
            &refusal(world.publish_with(&release(2), &key(1), numbered(2))),
            &[lost],
        );
        assert_eq!(read_all(&world.path("site"))["head"], site["head"]);
    }
}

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
    assert!(
        pruned.removed_size > 5000 && pruned.removed_size == before - size_of_folder(&site) as u64
    );
    assert!(site.join("notes.data").exists() && !site.join(".part-0").exists());
    assert_eq!(prune(&site, 9).unwrap().removed_files, 0);
    for seed in 3..=5 {
        fs::write(site.join("head"), &heads[seed - 1]).unwrap();
        write_all(&world.path("store"), &Files::new());
        assert_holds(
            &update(&world.start(), &["base"]).unwrap(),
            &release(seed as u64),
        );
    }
    assert_says(&refusal(prune(world.path("source"), 2)), &["not a site"]);
}

#[test]
fn publish_and_prune_wait_for_one_lock() {
    let world = World::new();
    world.publish(&release(1));
    let site = world.path("site");
    let lock = crate::disk::Folder::new(&site)
        .try_lock(".lock")
        .unwrap()
        .unwrap();
    let mut publishing = publish(
        world.source(&release(2)),
        &site,
        &key(1),
        PublishOptions::default(),
    );
    let pruning = std::thread::spawn(|| prune(site, 2));
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(publishing.try_take().is_none() && !pruning.is_finished());
    drop(lock);
    assert_eq!(publishing.wait().unwrap().release, 2);
    pruning.join().unwrap().unwrap();
}

#[test]
fn a_release_is_never_built_on_damaged_data() {
    let (world, mut all) = (World::new(), files([("kept", noise(1, 1000))]));
    world.publish(&all);
    let site = read_all(&world.path("site"));
    let data = site.keys().find(|name| name.ends_with(".data")).unwrap();
    damage(&world.path("site").join(data), &all["kept"]);
    all.insert("added".into(), noise(2, 1000));
    let published = world.publish_with(&all, &key(1), PublishOptions::default());
    assert_says(&refusal(published), &[data, "damaged"]);
}
