//! What a small change may cost in a large game, and what a very large game may cost in memory.

use std::cell::LazyCell;
use std::fs::{self, File};
use std::io::Write;

use fastrand::Rng;
use harness::content::{media, text, write};
use harness::{Host, Studio, update};

use crate::{check::bound, meter::*};

const MB: usize = 1_000_000;
const SMALL_FILE: usize = 2000;
/// The assets of the 1 GB game.
const ASSETS: usize = 2000;
/// Room in the index for an asset's name, hash, checksum, and locations on the site and on the disk.
const INDEX_PER_ASSET: usize = 128;

pub fn check() {
    let name = "bundle/one-change-in-100000-assets";
    bound(name, "bytes downloaded", 64_000, downloaded);
    let limit = (SMALL_FILE + ASSETS * INDEX_PER_ASSET) as u64;
    bound("bundle/one-change-in-1-gb", "bytes written", limit, written);
    let heaps = LazyCell::new(heaps);
    for (step, name) in ["pack", "publish", "update", "extract"].iter().enumerate() {
        let name = format!("bundle/2-gb-game/{name}");
        bound(&name, "bytes of heap", 512 * MB as u64, || heaps[step]);
    }
}

fn downloaded() -> u64 {
    let (mut studio, rng) = (Studio::default(), &mut Rng::with_seed(5));
    let source = studio.path("source");
    for index in 0..100_000 {
        let (name, size) = (format!("{}/{index}.png", index / 500), rng.usize(50..300));
        write(&source, &name, &media(rng, size));
    }
    studio.publish(&source);
    let changed = media(rng, SMALL_FILE);
    write(&source, "100/50000.png", &changed);
    studio.publish(&source);
    studio.download_size(|assets| assert!(assets.read("100/50000.png").unwrap() == changed))
}

/// A gigabyte in `count` files, a tenth of it text.
fn gigabyte(studio: &Studio, count: usize, rng: &mut Rng) {
    for index in 0..count {
        let make = if index % 10 == 0 { text } else { media };
        let bytes = make(rng, 1000 * MB / count);
        write(&studio.path("source"), &format!("{count}/{index}"), &bytes);
    }
}

fn written() -> u64 {
    let (mut studio, rng) = (Studio::default(), &mut Rng::with_seed(6));
    let [source, site, store] = ["source", "site", "store"].map(|name| studio.path(name));
    gigabyte(&studio, ASSETS, rng);
    write(&source, "small", &media(rng, SMALL_FILE));
    studio.publish(&source);
    // The whole game is in the store, where it could be rewritten. The site is read as a folder,
    // so that nothing but the update writes anything.
    let updater = studio.updater(None, &store, site.to_str().unwrap());
    update(&updater);
    let changed = media(rng, SMALL_FILE);
    write(&source, "small", &changed);
    studio.publish(&source);

    let written = || proc_figure("self/io", "wchar:").expect("this bound needs Linux");
    let before = written();
    assert!(update(&updater).read("small").unwrap() == changed);
    written() - before
}

/// Peak heaps of the program. The large file grows between two releases, so that `publish` and
/// `update` meet it both new and changed.
fn heaps() -> [u64; 4] {
    let (studio, rng) = (Studio::default(), &mut Rng::with_seed(7));
    gigabyte(&studio, 100, rng);
    let mut film = File::create(studio.path("source/film")).unwrap();
    (0..1000).for_each(|_| film.write_all(&media(rng, MB)).unwrap());

    let run = |words: &str| {
        let (mut meter, mut command) = (Meter::default(), harness::sortie_bundle());
        meter.run(command.current_dir(studio.path(".")).args(words.split(' ')));
        meter.heap
    };
    let (pack, mut publish, mut update) = (run("pack source pack"), 0, 0);
    fs::remove_file(studio.path("pack")).unwrap();
    let url = Host::serve(&studio.path("site")).unwrap().url();
    let key = studio.key.public();
    for n in 1..=2 {
        film.write_all(b"one more frame").unwrap();
        publish = run(&format!("publish source site --key secret --release {n}")).max(publish);
        update = run(&format!("update {url} store --public-key {key}")).max(update);
    }
    let extract = run("extract store out");
    let size = |file: &str| studio.path(file).metadata().unwrap().len();
    assert_eq!(size("out/film"), size("source/film"));
    [pack, publish, update, extract]
}
