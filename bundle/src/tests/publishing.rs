//! What `publish` refuses, tells and writes, and checking and describing a site.

use std::fs;

use super::world::*;
use crate::{Allow, Error, PublishOptions, Published, prune, publish, verify_site};

pub(super) fn release(seed: u64) -> Files {
    files([("changing", noise(seed, 5000)), ("lasting", noise(0, 5000))])
}

#[test]
fn an_empty_source_does_not_wipe_a_live_site() {
    let world = World::new();
    world.publish(&release(1));
    let error = refusal(world.publish_with(&Files::new(), &key(1), numbered(2)));
    assert_says(&error, &["no files"]);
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
        let error = refusal(world.publish_with(&release(2), &key(1), numbered(2)));
        assert_says(&error, &[lost]);
        assert_eq!(read_all(&world.path("site"))["head"], site["head"]);
    }
}

#[test]
fn a_release_is_never_built_on_damaged_data() {
    let world = World::new();
    let mut all = files([("kept", noise(1, 1000))]);
    world.publish(&all);
    let site = read_all(&world.path("site"));
    let data = site.keys().find(|name| name.ends_with(".data")).unwrap();
    damage(&world.path("site").join(data), &all["kept"]);
    all.insert("added".into(), noise(2, 1000));
    let published = world.publish_with(&all, &key(1), PublishOptions::default());
    assert_says(&refusal(published), &[data, "damaged"]);
}

/// Publishes `files` with exactly these `options`.
fn try_publish(
    world: &World,
    files: &Files,
    signer: u8,
    options: PublishOptions,
) -> crate::Result<Published> {
    publish(
        world.source(files),
        world.path("site"),
        &key(signer),
        options,
    )
    .wait()
}

fn four_names_and_a_group() -> Files {
    let names = ["a", "b", "c", "music/d"].map(|name| (name, name.repeat(99).into()));
    let mut all = files(names);
    all.insert("bundle.toml".into(), "groups.music = ['music']".into());
    all
}

#[test]
fn each_likely_mistake_is_refused_until_it_is_allowed() {
    use Allow::{Group, Key, Removal};
    let all = four_names_and_a_group();
    let without = |names: &[&str]| {
        let mut rest = all.clone();
        rest.retain(|name, _| !names.contains(&name.as_str()));
        rest
    };
    for (files, signer, needed, words) in [
        (all.clone(), 2, Key, ["--allow key", &key(1).public()]),
        (
            without(&["bundle.toml"]),
            1,
            Group,
            ["--allow group", "music"],
        ),
        (
            without(&["a", "b", "c"]),
            1,
            Removal,
            ["--allow removal", "3 of its 4"],
        ),
    ] {
        let world = World::new();
        world.publish(&all);
        let before = read_all(&world.path("site"));
        let mut options = PublishOptions {
            allow: vec![Key, Group, Removal],
            ..PublishOptions::default()
        };
        options.allow.retain(|&allow| allow != needed);
        let error = refusal(try_publish(&world, &files, signer, options.clone()));
        assert_says(&error, &words);
        assert!(read_all(&world.path("site")) == before);
        options.allow = vec![needed];
        assert!(try_publish(&world, &files, signer, options).unwrap().added);
    }
    let world = World::new();
    world.publish(&all);
    try_publish(&world, &without(&["a", "b"]), 1, PublishOptions::default()).unwrap();
}

#[test]
fn a_dry_run_writes_nothing_and_tells_what_the_real_run_does() {
    let world = World::new();
    let mut all = four_names_and_a_group();
    let dry_run = |all: &Files, release| {
        let mut options = numbered(release);
        options.dry_run = true;
        options.builtin = Some(world.path("game.pack"));
        try_publish(&world, all, 1, options).unwrap()
    };
    let first = dry_run(&all, 1);
    assert!(!world.path("site").exists());
    assert!(!world.path("game.pack").exists());
    assert_eq!(first, world.publish(&all));

    all.remove("a");
    let rules = "groups.music = ['music', 'c']\nvariants.fr = ['*/fr']";
    all.extend(files([("b", noise(1, 700)), ("music/fr/d", noise(2, 300))]));
    all.insert("bundle.toml".into(), rules.into());
    let before = read_all(&world.path("site"));
    let second = dry_run(&all, 2);
    assert!(read_all(&world.path("site")) == before);
    assert_eq!(second, world.publish(&all));
    assert_eq!(second.changes.added, ["music/d (fr)"]);
    assert_eq!(second.changes.changed, ["b"]);
    assert_eq!(second.changes.removed, ["a"]);
    assert_eq!(
        second.changes.moved,
        [("c".into(), "base".into(), "music".into())]
    );
    assert_eq!(
        second.group_sizes,
        [("base".into(), 700), ("music".into(), 300)].into()
    );
}

#[test]
fn a_url_is_no_site_and_the_built_in_file_stays_out_of_the_site() {
    let world = World::new();
    let source = world.source(&release(1));
    let to_url = publish(&source, "https://127.0.0.1/site", &key(1), numbered(1));
    let error = refusal(to_url.wait());
    assert_says(&error, &["https://127.0.0.1/site", "folder"]);
    for file in [
        "site/game.pack",
        "site/app/game.pack",
        "source/../site/head",
        "new/../site/x",
    ] {
        let mut options = numbered(1);
        options.builtin = Some(world.path(file));
        let error = refusal(try_publish(&world, &release(1), 1, options));
        assert_says(&error, &["inside the site"]);
    }
    assert!(!world.path("site").exists());
}

#[test]
fn data_files_stay_under_25_mib() {
    let world = World::new();
    let published = world.publish(&files([("film", noise(1, 26 * MIB))]));
    assert!(published.upload_size > 26 * MIB as u64);
    let site = read_all(&world.path("site"));
    assert!(site.values().all(|file| file.len() < 25 * MIB));
}

#[test]
fn verifying_a_site_names_any_file_that_is_damaged_or_missing() {
    let world = World::new();
    let mut bytes = prose(1, 5000);
    for _ in 0..3 {
        bytes = edited(&bytes);
        world.publish(&files([("a", bytes.clone()), ("b", noise(1, 900))]));
    }
    let site = world.path("site");
    let sound = read_all(&world.path("site"));
    let faults = || {
        verify_site(&site)
            .wait()
            .unwrap_or_else(|error| vec![error])
    };
    assert!(faults().is_empty());
    for (name, bytes) in &sound {
        let is_named =
            |faults: Vec<Error>| matches!(&faults[..], [one] if one.to_string().contains(name));
        let mut damaged = bytes.clone();
        damaged[bytes.len() / 2] ^= 1;
        fs::write(site.join(name), damaged).unwrap();
        assert!(is_named(faults()), "{name}");
        fs::remove_file(site.join(name)).unwrap();
        assert!(name.ends_with(".head") || is_named(faults()), "{name}");
        fs::write(site.join(name), bytes).unwrap();
    }
}

#[test]
fn a_site_is_described_alike_as_a_folder_and_on_its_host() {
    let world = World::new();
    for release in 1..=4 {
        let mut options = numbered(release * 10);
        options.min_app = Some(release);
        world
            .publish_with(&four_names_and_a_group(), &key(release as u8), options)
            .unwrap();
    }
    prune(world.path("site"), 3).unwrap();
    let host = super::host::Host::new(&world);
    let info = crate::site_info(&host.url).wait().unwrap();
    assert_eq!(info, crate::site_info(&world.site()).wait().unwrap());
    assert_eq!(info.live.release, 40);
    assert_eq!(&info.live.key, &key(4).public());
    let history = info
        .history
        .iter()
        .map(|entry| (entry.release, entry.min_app));
    assert_eq!(history.collect::<Vec<_>>(), [(40, 4), (30, 3), (20, 2)]);
    assert_eq!(
        info.groups,
        [("base".into(), (3, 297)), ("music".into(), (1, 693))].into()
    );
}
