//! Files in format 1, as first released. Every later version must go on reading them.

use std::fs;
use std::path::Path;

use super::host::Host;
use super::world::*;
use crate::format::head::{ManifestDelta, Signed};
use crate::{Bundle, SecretKey};

const RULES: &str = "groups.music = ['music']\nvariants.fr = ['fr']\nbuiltin.groups = ['base']";

/// `game.pack` holds release 1. The store is on 2, and has begun to download 3, the site's newest.
fn release(number: usize) -> Files {
    let mut menu = prose(2, 600);
    for _ in 1..number {
        menu = edited(&menu);
    }
    files([
        ("bundle.toml", RULES.into()),
        ("empty", Vec::new()),
        ("fr/menu", prose(1, 300)),
        ("menu", menu),
        ("music/theme", noise(number as u64, 200)),
        ("two blocks", vec![7; MIB + 1]),
    ])
}

/// What a player with no variants reads.
fn plain(number: usize) -> Files {
    let mut all = release(number);
    all.remove("fr/menu");
    all
}

fn pinned() -> World {
    let world = World::new();
    let pinned = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1");
    for folder in ["site", "store"] {
        write_all(&world.path(folder), &read_all(&pinned.join(folder)));
    }
    for file in ["game.pack", "test.key"] {
        fs::copy(pinned.join(file), world.path(file)).unwrap();
    }
    world
}

#[test]
fn the_built_in_file_opens() {
    let bundle = pinned().builtin().unwrap();
    assert_eq!(bundle.release(), 1);
    assert!(!bundle.has_group("music"));
    for name in ["empty", "menu", "two blocks"] {
        assert!(bundle.read(name).unwrap() == release(1)[name]);
    }
    assert_eq!(
        bundle.variants(["fr"]).read("menu").unwrap(),
        release(1)["fr/menu"]
    );
}

#[test]
fn the_store_opens_and_its_download_resumes_from_the_site() {
    let world = pinned();
    assert_holds(
        &Bundle::open_store(world.path("store"), world.builtin()).unwrap(),
        &plain(2),
    );
    let host = Host::new(&world);
    assert_holds(&update(&world.start_at(&host.url), &[]).unwrap(), &plain(3));
    assert_eq!(
        host.take_data_sent(),
        200,
        "the menu had come, and the music had not"
    );
}

#[test]
fn the_site_takes_another_release_under_the_key() {
    let world = pinned();
    let key = SecretKey::load(world.path("test.key")).unwrap();
    world
        .publish_with(&release(4), &key, crate::PublishOptions::default())
        .unwrap();
    assert_eq!(crate::prune(world.path("site"), 3).unwrap().kept, [2, 3, 4]);
    assert_holds(&update(&world.start(), &[]).unwrap(), &plain(4));
}

/// Release 70 of a site that has had 10, 20 and so on.
#[test]
fn a_head_with_a_chain_leads_from_each_earlier_manifest() {
    let head = Signed::parse(include_bytes!("../../tests/format-1/head-with-chain"));
    let claims = head.unwrap().claims;
    assert_eq!(claims.earlier, [10, 20, 30, 40, 50, 60]);
    let length = |delta: ManifestDelta| claims.chain_from(delta.base).unwrap().len();
    assert!(claims.manifest_deltas().map(length).eq([2, 2, 1, 1, 1, 1]));
}
