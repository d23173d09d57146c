//! Keys, release numbers, refusals and pruning.

use std::fs;

use super::world::*;
use crate::{Allow, Error, PublishOptions, Published, SecretKey, prune, publish, verify_site};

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
        rest.retain(|name, _| !names.contains(&&**name));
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
        let mut options = PublishOptions::default();
        options.allow.extend(
            [Key, Group, Removal]
                .iter()
                .filter(|&&allow| allow != needed),
        );
        assert_says(
            &refusal(try_publish(&world, &files, signer, options.clone())),
            &words,
        );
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
    let (world, mut all) = (World::new(), four_names_and_a_group());
    let dry_run = |all: &Files, release| {
        let mut options = numbered(release);
        (options.dry_run, options.builtin) = (true, Some(world.path("game.pack")));
        try_publish(&world, all, 1, options).unwrap()
    };
    let first = dry_run(&all, 1);
    assert!(!world.path("site").exists() && !world.path("game.pack").exists());
    assert_eq!(first, world.publish(&all));

    all.remove("a");
    let rules = "groups.music = ['music', 'c']\nvariants.fr = ['fr']";
    all.extend(files([("b", noise(1, 700)), ("music/fr/d", noise(2, 300))]));
    all.insert(
        "bundle.toml".into(),
        rules.replace("['fr']", "['*/fr']").into(),
    );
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
    assert_says(
        &refusal(to_url.wait()),
        &["https://127.0.0.1/site", "folder"],
    );
    for file in [
        "site/game.pack",
        "site/app/game.pack",
        "source/../site/head",
        "new/../site/x",
    ] {
        let mut options = numbered(1);
        options.builtin = Some(world.path(file));
        assert_says(
            &refusal(try_publish(&world, &release(1), 1, options)),
            &["inside the site"],
        );
    }
    assert!(!world.path("site").exists());
}

#[test]
fn a_number_that_is_given_is_published_though_nothing_has_changed() {
    let world = World::new();
    world.publish(&release(1));
    let published = world
        .publish_with(&release(1), &key(1), numbered(9))
        .unwrap();
    assert_eq!((published.release, published.added), (9, true));
    assert_eq!(update(&world.start(), &["base"]).unwrap().release(), 9);
}

#[test]
fn with_an_old_head_put_back_no_number_is_reused_and_no_newer_file_is_deleted() {
    let (world, mut heads) = (World::new(), Vec::new());
    let (site, head) = (world.path("site"), world.path("site/head"));
    for seed in 1..=6 {
        world.publish(&release(seed));
        heads.push(fs::read(&head).unwrap());
    }
    fs::write(&head, &heads[2]).unwrap();
    assert_eq!(prune(&site, 2).unwrap().kept, [2, 3, 4, 5, 6]);
    assert!(verify_site(&site).wait().unwrap().is_empty());
    assert_says(
        &refusal(world.publish_with(&release(7), &key(1), numbered(6))),
        &["rise", "6"],
    );
    // Neither the live release's content nor the newest one's counts as unchanged.
    for (seed, number) in [(6, 7), (3, 8)] {
        fs::write(&head, &heads[2]).unwrap();
        assert_eq!(world.publish(&release(seed)).release, number);
        assert_holds(&update(&world.start(), &["base"]).unwrap(), &release(seed));
    }
}

#[test]
fn a_site_that_two_machines_gave_one_number_takes_a_sound_next_release() {
    let world = World::new();
    world.publish(&release(1));
    let (site, first) = (world.path("site"), read_all(&world.path("site")));
    let mut merged = Files::new();
    for seed in [2, 3] {
        write_all(&site, &first);
        world.publish(&release(seed));
        merged.extend(read_all(&site));
    }
    write_all(&site, &merged);
    let both = files([("2", noise(2, 5000)), ("3", noise(3, 5000))]);
    assert_eq!(world.publish(&both).release, 3);
    assert_holds(&update(&world.start(), &["base"]).unwrap(), &both);
}

#[test]
fn a_pruned_site_is_within_three_times_its_blocks_though_each_file_keeps_a_live_one() {
    let (world, mut all) = (World::new(), Files::new());
    for release in 0..20 {
        // Each release is the last to change one more of the files.
        all.extend((release..20).map(|n| (format!("{n}"), noise(release * 100 + n, 5000))));
        world.publish(&all);
    }
    prune(world.path("site"), 2).unwrap();
    let size = size_of_folder(&world.path("site"));
    assert!(size < 3 * 21 * 5000, "{size}");
    assert_holds(&update(&world.start(), &["base"]).unwrap(), &all);
}

#[test]
fn data_files_stay_under_25_mib() {
    let world = World::new();
    let published = world.publish(&files([("film", noise(1, 26 * MIB))]));
    assert!(published.upload_size > 26 * MIB as u64);
    assert!(
        read_all(&world.path("site"))
            .values()
            .all(|file| file.len() < 25 * MIB)
    );
}

#[test]
fn verifying_a_site_names_any_file_that_is_damaged_or_missing() {
    let (world, mut bytes) = (World::new(), prose(1, 5000));
    for _ in 0..3 {
        bytes = edited(&bytes);
        world.publish(&files([("a", bytes.clone()), ("b", noise(1, 900))]));
    }
    let (site, sound) = (world.path("site"), read_all(&world.path("site")));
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
    assert_eq!((info.live.release, &info.live.key), (40, &key(4).public()));
    let history = info
        .history
        .iter()
        .map(|entry| (entry.release, entry.min_app));
    assert_eq!(Vec::from_iter(history), [(40, 4), (30, 3), (20, 2)]);
    assert_eq!(
        info.groups,
        [("base".into(), (3, 297)), ("music".into(), (1, 693))].into()
    );
}
